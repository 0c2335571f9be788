#include "suspects/panel.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "budget.hpp"
#include "limpid/data/text.hpp"
#include "network_builder.hpp"
#include "search.hpp"
#include "stages.hpp"
#include "suspects/forest.hpp"
#include "teach.hpp"
#include "validation.hpp"

namespace limpid {
namespace {

constexpr std::size_t rows_at_once = 8192;
constexpr std::size_t most_rows_judging = 2000;
constexpr std::size_t most_rows_in_depth = 20'000;
constexpr std::size_t most_rows_learned = 12'000;

/// What a plan, with its leaves worked out for these rows, expects of them.
Opinion expectations(const Sample& sample, const Plan& plan, std::span<const Row> rows) {
  const TargetColumn& target = sample.problem->targets[0];
  const Head& head = sample.goal.heads[0];
  const Goal goal{rows.size(), {make_head(head.response, target.column, rows, {})}};
  Engine engine{goal, Engine::Units::plain};
  engine.load(plan);
  engine.forward();
  Opinion opinion;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (head.response == Response::two_classes) opinion.push_back(1 - engine.expected(0)[i]);
    for (std::size_t k = 0; k < plan.outputs; ++k) {
      const double value = engine.expected(k)[i];
      opinion.push_back(head.predicts_number()
                            ? std::clamp(value * (head.scale / target.spread.deviation) +
                                             (head.centre - target.spread.mean) / target.spread.deviation,
                                         -1e6, 1e6)
                            : value);
    }
  }
  return opinion;
}

Plan refitted(const Goal& goal, Plan plan, std::size_t steps) {
  Engine engine{goal, Engine::Units::nats};
  engine.load(plan);
  optimise(engine, {.method = Method::levenberg_marquardt,
                    .penalty = {.l2 = 0.3},
                    .epochs = steps,
                    .tolerance = 1e-6,
                    .damping = 0});
  engine.store(plan);
  return plan;
}

}  // namespace

Panel::Panel(const Problem& problem, const FitOptions& options, const Work& work)
    : neighbours(problem.rows.size()),
      problem_{problem},
      settings_{settings_for(problem, {.effort = Effort::quick}, work)},
      trust_(problem.table->rows(), 1) {
  // Terms come cheap, since these rules are averaged and never read.
  settings_.noise = 0.4;
  const bool is_large = problem.rows.size() > most_rows_in_depth;
  // Small tables need more rounds to steady the verdicts, and can afford them.
  const std::size_t usual_rounds = std::clamp(140 / std::sqrt(problem.rows.size()), 2.0, 6.0);
  const std::size_t rounds =
      options.effort == Effort::quick ? 1 : usual_rounds * (options.effort == Effort::thorough ? 3 : 1);
  SplitOptions how = split_options(problem, options);
  std::tie(how.folds, how.time) = std::pair{is_large ? 2 : 5, nullptr};
  Progress progress{work, rounds * how.folds};
  std::vector<Opinion> means;
  for (std::size_t round = 0; round < rounds && (round == 0 || !work.stop.stop_requested()); ++round) {
    // Other folds each time, so that no row's verdict hangs on the company that it was held out in.
    how.seed = Random{options.seed, round}.bits();
    const std::vector<Split> splits = make_splits(problem.rows, how);
    if (splits.size() < 2)
      throw Error{"no rows can be held out, because {} has too few different values.",
                  in_quotes(options.group.value_or(""))};
    folds_.clear();
    folds_.resize(splits.size());
    std::vector<Opinion> opinions(3, Opinion(problem.rows.size() * problem.targets[0].outputs()));
    parallel_for(folds_.size(), [&](std::size_t index) {
      Fold& fold = folds_[index];
      const std::uint64_t seed = Random{how.seed, index}.bits();
      fold.held_out = splits[index].held_out;
      fold.learned =
          std::make_unique<Problem>(thinned(problem.of_rows(splits[index].training), most_rows_learned, seed));
      fold.sample = std::make_unique<Sample>(*fold.learned, rank_columns(*fold.learned), fold.learned->rows, seed);
      choose_responses(*fold.sample, settings_);
      consult(fold, seed, round == 0 || !is_large, opinions);
      progress.advance();
    });
    opinions.push_back(parzen_answers(problem, neighbours, trust_));
    if (round == 0) parzen = opinions.back();
    means.resize(opinions.size(), Opinion(opinions[0].size()));
    for (std::size_t member = 0; member < means.size(); ++member) {
      for (std::size_t i = 0; i < means[member].size(); ++i)
        means[member][i] += (opinions[member][i] - means[member][i]) / (round + 1);
    }
    verdicts = weigh_opinions(problem, means);
    for (std::size_t i = 0; i < problem.rows.size(); ++i)
      trust_[problem.rows[i]] = std::max(1 - verdicts.suspicions[i], 0.02F);
  }
}

std::size_t Panel::position_of(Row row) const {
  return std::ranges::lower_bound(problem_.rows, row) - problem_.rows.begin();
}

void Panel::consult(Fold& fold, std::uint64_t seed, bool finds_neighbours, std::span<Opinion> opinions) {
  const Sample& sample = *fold.sample;
  Goal trusted = sample.goal;
  Head& head = trusted.heads[0];
  for (std::size_t i = 0; i < sample.rows.size(); ++i) head.weights[i] *= trust_[sample.rows[i]];
  head.total_weight = kernels().sum(head.weights.data(), head.weights.size());
  Workshop shop{sample, settings_, &trusted};
  const Plan network = train_teacher(shop, 0.03, seed);
  fold.rules = bagged_rules(shop, 0.7, 1, seed);

  const std::size_t outputs = problem_.targets[0].outputs();
  for (std::size_t first = 0; first < fold.held_out.size(); first += rows_at_once) {
    const auto rows = std::span{fold.held_out}.subspan(first, std::min(rows_at_once, fold.held_out.size() - first));
    const std::array own{expectations(sample, on_rows(network, sample, rows), rows),
                         expectations(sample, on_rows(fold.rules, sample, rows), rows),
                         forest_answers(sample, head.weights, rows, Random{seed, 1})};
    const std::vector<Neighbours> nearest = finds_neighbours ? find_neighbours(shop, rows) : std::vector<Neighbours>{};
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::size_t position = position_of(rows[i]);
      for (std::size_t member = 0; member < own.size(); ++member)
        std::copy_n(&own[member][i * outputs], outputs, &opinions[member][position * outputs]);
      if (finds_neighbours) neighbours[position] = nearest[i];
    }
  }
}

double Panel::usual_error() const {
  std::vector<float> errors = verdicts.errors;
  if (errors.empty()) return 0;
  std::ranges::nth_element(errors, errors.begin() + errors.size() / 2);
  return errors[errors.size() / 2] * problem_.targets[0].spread.deviation;
}

std::vector<std::size_t> Panel::ranking() const {
  std::vector<std::size_t> order(problem_.rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return verdicts.suspicions[i]; });
  return order;
}

// Suspect rows judge for less, or a model would gain by sharing their faults.
double Panel::held_out_error(const Fold& fold, const Plan& rules) const {
  Plan plan = fold.rules_held_out;
  for (std::size_t node = 0; node < plan.nodes.size(); ++node) {
    for (std::size_t place = 0; place <= plan.nodes[node].terms.size(); ++place)
      plan.weight({node, place}) = rules.weight({node, place});
  }
  const TargetColumn& target = problem_.targets[0];
  const Opinion opinion = expectations(*fold.sample, plan, fold.held_out);
  double error = 0;
  for (std::size_t i = 0; i < fold.held_out.size(); ++i)
    error += trust_[fold.held_out[i]] *
             target.squared_error(fold.held_out[i], std::span{opinion}.subspan(i * target.outputs(), target.outputs()));
  return error;
}

void Panel::prepare_leave_one_out() {
  parallel_for(folds_.size(), [&](std::size_t index) {
    Fold& fold = folds_[index];
    Random{index}.shuffle(fold.held_out);
    fold.held_out.resize(std::min(fold.held_out.size(), most_rows_judging));
    fold.sample->goal.heads[0].outlier_loss.reset();
    fold.rules = refitted(fold.sample->goal, std::move(fold.rules), 50);
    fold.rules_held_out = on_rows(fold.rules, *fold.sample, fold.held_out);
    fold.error = held_out_error(fold, fold.rules);
  });
}

double Panel::error_change_without(Row row) const {
  double with = 1e-12;
  double without = 1e-12;
  for (const Fold& fold : folds_) {
    const std::size_t place = std::ranges::find(fold.sample->rows, row) - fold.sample->rows.begin();
    if (place == fold.sample->rows.size()) continue;
    Goal goal = fold.sample->goal;
    goal.heads[0].total_weight -= std::exchange(goal.heads[0].weights[place], 0);
    with += fold.error;
    without += held_out_error(fold, refitted(goal, fold.rules, 4));
  }
  return without / with - 1;
}

}  // namespace limpid
