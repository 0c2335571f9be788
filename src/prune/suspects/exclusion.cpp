#include <algorithm>

#include "budget.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/inference.hpp"
#include "limpid/prune/suspects.hpp"
#include "run.hpp"
#include "suspects/panel.hpp"
#include "validation.hpp"

namespace limpid {
namespace {

/// Past this share, what is excluded is the table rather than its faults.
constexpr double most_excluded = 0.3;
constexpr std::size_t least_cluster = 6;

/// Of two classes, a row's own has a chance under 85% here.
constexpr float doubtful_suspicion = 0.055F;

struct Attempt {
  Model model;
  double solved = 0;
};

/// The shortest rules that solve the quota of a problem's rows or, if there are none, those that come nearest.
Attempt learn(const Problem& whole, const FitOptions& options, const Work& work, double quota,
              std::optional<double> tolerance, std::uint64_t seed) {
  const Problem problem = thinned(whole, budget_for(options.effort).rows, seed);
  Settings settings = settings_for(problem, options, work);
  // The aim is to solve rows, however little that is worth on new ones.
  std::tie(settings.thrift, settings.noise) = std::pair{settings.thrift / 3, 0.3};
  Run run{problem, rank_columns(problem), problem.rows, settings, seed};
  run.search();
  Attempt best{.solved = -1};
  for (const Draft* draft : run.plain_drafts(options.max_terms.value_or(settings.most_terms))) {
    Model model = run.model(*draft);
    if (const double solved = score_of(problem, model, problem.rows, tolerance); solved > best.solved)
      best = {std::move(model), solved};
    if (best.solved >= quota - 1e-9) break;
  }
  return best;
}

Rows hardest_first(const Problem& problem, const Panel& panel) {
  Rows rows;
  for (const std::size_t position : panel.ranking()) rows.push_back(problem.rows[position]);
  return rows;
}

Problem without_first(const Problem& problem, const Rows& hardest, std::size_t count) {
  Rows kept{hardest.begin() + std::min(count, hardest.size() - 1), hardest.end()};
  std::ranges::sort(kept);
  return problem.of_rows(std::move(kept));
}

/// Rows by whether they are inside a rule, then by whether they were excluded.
using Counts = std::array<std::array<double, 2>, 2>;

bool gathers(const Counts& counts) {
  const double inside = counts[1][0] + counts[1][1];
  const double outside = counts[0][0] + counts[0][1];
  return counts[1][1] >= std::max<double>({least_cluster, counts[0][1], 0.15 * inside}) && inside < outside &&
         counts[1][1] / inside >= 4 * counts[0][1] / outside;
}

/// Where answers are mixed, it is chance which rows get excluded, so the rule is sought for all the `doubtful` ones.
/// It counts if, on rows that it has not seen, it catches most excluded rows and few others.
std::optional<Cluster> find_cluster(const Problem& problem, const FitOptions& options, const Rows& excluded,
                                    const Rows& doubtful, const Work& work) {
  if (excluded.size() < least_cluster || excluded.size() + doubtful.size() > problem.rows.size() - least_cluster)
    return std::nullopt;
  std::vector<Column> columns;
  for (const Column* input : problem.inputs) columns.push_back(*input);
  std::string name = "cluster";
  while (problem.table->find(name) != nullptr) name += '_';
  Column marks{{.name = name, .kind = Kind::yes_no, .labels = {"no", "yes"}, .has_missing = true},
               {},
               Rows(problem.table->rows(), 2)};
  for (const Row row : problem.rows) marks.codes[row] = 0;
  for (const Row row : doubtful) marks.codes[row] = 1;
  std::vector<std::size_t> is_excluded(marks.size());
  for (const Row row : excluded) is_excluded[row] = marks.codes[row] = 1;
  columns.push_back(marks);
  const Table table{std::move(columns)};
  const FitOptions search{.targets = {name}, .form = Form::logic, .balance = true, .seed = options.seed};
  const Work quiet{.threads = work.threads, .stop = work.stop};

  Notes unsaid;
  const Problem posed = pose_problem(table, search, unsaid);
  const Validated validated = cross_validate(thinned(posed, budget_for(Effort::normal).rows, options.seed), search,
                                             quiet, [&](const Problem& part, std::uint64_t seed, Notes& /*notes*/) {
                                               // Only a broad region is of interest.
                                               Settings settings = settings_for(part, search, quiet);
                                               settings.thrift *= 15;
                                               Run run{part, rank_columns(part), part.rows, settings, seed};
                                               run.search();
                                               return std::vector{run.model(run.thrifty(3))};
                                             });
  Counts counts{};
  for (const HeldOut& fold : validated.held_out(0)) {
    const std::vector<std::uint32_t> inside = predict(*fold.model, table, fold.rows)[0].classes;
    for (std::size_t i = 0; i < inside.size(); ++i) ++counts.at(inside[i]).at(is_excluded[fold.rows[i]]);
  }
  if (!gathers(counts)) return std::nullopt;

  Cluster cluster{validated.models[0]};
  cluster.rule.schema = table.schema();
  for (ColumnSpec& spec : cluster.rule.schema) spec.has_missing = false;
  cluster.rule.network.derived = problem.derived;
  for (const Derived& derived : problem.derived) {
    for (const std::string& source : derived.sources()) {
      if (table.find(source) == nullptr) cluster.rule.schema.push_back(problem.table->at(source).spec);
    }
  }
  Target& target = cluster.rule.targets[0];
  target.odds.reset();
  target.certainties.clear();
  const std::vector<std::uint32_t> inside = predict(cluster.rule, *problem.table, problem.rows)[0].classes;
  counts = {};
  for (std::size_t i = 0; i < inside.size(); ++i) {
    if (inside[i] == 1) cluster.rows.push_back(problem.rows[i]);
    ++counts.at(inside[i]).at(is_excluded[problem.rows[i]]);
  }
  cluster.excluded_inside = counts[1][1];
  return gathers(counts) ? std::optional{cluster} : std::nullopt;
}

class Excluder {
 public:
  Excluder(const Problem& problem, const FitOptions& options, const ExclusionOptions& how, const Work& work,
           ExclusionResult& result)
      : problem_{problem}, options_{options}, how_{how}, work_{work}, quiet_{.stop = work.stop}, result_{result} {}

  void run() {
    const std::vector<Model> models = take_steps();
    // Each fold ranks its own rows, and excludes the same shares of them.
    const Validated validated = cross_validate(
        problem_, options_, work_,
        [&](const Problem& part, std::uint64_t seed, Notes& /*notes*/) {
          const Rows hardest = hardest_first(part, Panel{part, options_, quiet_});
          std::vector<Model> own;
          for (const ExclusionStep& step : result_.steps)
            own.push_back(learn(without_first(part, hardest, step.excluded * part.rows.size() / problem_.rows.size()),
                                options_, quiet_, how_.quota, result_.tolerance, seed)
                              .model);
          return own;
        },
        models);
    std::ranges::copy(validated.notes, std::back_inserter(result_.notes));
    for (std::size_t i = 0; i < result_.steps.size() && !validated.folds.empty(); ++i)
      result_.steps[i].estimate = estimates_on(problem_, validated.held_out(i))[0];
    result_.model = conclude(models.back(), problem_, options_, validated.held_out(models.size() - 1),
                             {.validation = validated.description});
    result_.cluster = find_cluster(problem_, options_, result_.excluded, doubtful_, work_);
  }

 private:
  /// All the flagged rows go, in two steps; further ones only while the rest cannot be learned.
  std::vector<Model> take_steps() {
    const Panel panel{problem_, options_, quiet_};
    Rows hardest = hardest_first(problem_, panel);
    result_.rows = hardest.size();
    for (std::size_t i = 0; i < hardest.size(); ++i) {
      if (panel.verdicts.suspicions[i] > doubtful_suspicion) doubtful_.push_back(problem_.rows[i]);
    }
    if (problem_.targets[0].task == Task::numbers)
      result_.tolerance = how_.tolerance.value_or(round_to_digits(3 * panel.usual_error(), 2));
    const std::size_t flagged =
        std::ranges::count_if(panel.verdicts.suspicions, [](float each) { return each >= flagging_suspicion; });
    const std::size_t most = most_excluded * hardest.size();
    std::vector<Model> models;
    for (std::size_t count = 0;;) {
      Attempt attempt = learn(without_first(problem_, hardest, count), options_, quiet_, how_.quota, result_.tolerance,
                              options_.seed);
      const bool learned = attempt.solved >= how_.quota - 1e-9;
      result_.steps.push_back({count, attempt.model.terms(), attempt.solved, learned});
      models.push_back(std::move(attempt.model));
      if ((learned && count >= flagged) || count >= most || work_.stop.stop_requested()) break;
      const std::size_t unsolved = (how_.quota - attempt.solved) * (hardest.size() - count) * (learned ? 0 : 1);
      count = std::min(most, count == 0 && flagged > 3 ? flagged / 2
                             : count < flagged ? flagged
                                               : count + std::max({unsolved, count / 4, hardest.size() / 100 + 1}));
    }
    hardest.resize(result_.steps.back().excluded);
    result_.excluded = std::move(hardest);
    return models;
  }

  const Problem& problem_;
  const FitOptions& options_;
  const ExclusionOptions& how_;
  const Work& work_;
  Work quiet_;
  ExclusionResult& result_;
  Rows doubtful_;
};

}  // namespace

ExclusionResult exclude_hard_rows(const Table& table, const FitOptions& options, const ExclusionOptions& how,
                                  const Work& work) {
  ExclusionResult result;
  const Problem problem = pose_problem(table, options, result.notes);
  problem.require_one_target("Suspects");
  if (problem.rows.size() < 2 * least_cluster)
    throw Error{"excluding rows needs at least {} of them.", 2 * least_cluster};
  if (!(how.quota > 0 && how.quota <= 1)) throw Error{"a quota lies above 0% and up to 100%."};
  if (how.tolerance && problem.targets[0].task == Task::classes)
    throw Error{"a tolerance is for numbers, but the target has classes. Leave it out."};
  with_threads(work.threads, [&] { Excluder{problem, affordable(problem, options), how, work, result}.run(); });
  return result;
}

}  // namespace limpid
