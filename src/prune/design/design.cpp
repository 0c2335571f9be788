#include "limpid/prune/design.hpp"

#include <algorithm>

#include "budget.hpp"
#include "calibrate.hpp"
#include "design/school.hpp"
#include "design/sets.hpp"
#include "limpid/data/decimal.hpp"

namespace limpid {
namespace {

constexpr std::size_t most_weights_for_curvature = 3000;
constexpr std::size_t most_starts = 1000;

void check(const Problem& problem, const Design& design) {
  const std::size_t numbers = std::ranges::count(problem.targets, Task::numbers, &TargetColumn::task);
  if (design.standard.tolerance && numbers == 0) throw Error{"a tolerance is for numbers. For classes, give a margin."};
  if (design.standard.margin > 0 && numbers == problem.targets.size())
    throw Error{"a margin is for classes. For numbers, give a tolerance."};
  if (design.method && design.rate && !usual_rate(*design.method))
    throw Error{"{} finds its own step size. Leave out the rate.", method_names[*design.method]};
  if (design.activation > Activation::hinge)
    throw Error{"{} units cannot be trained. Train smooth ones, and let a recipe turn them into steps.",
                activation_names[design.activation]};
  if (!(design.slope >= 1e-3 && design.slope <= 1e3)) throw Error{"the slope lies between 0.001 and 1000."};
  if (design.layers && std::ranges::count(*design.layers, 0) > 0) throw Error{"a layer needs at least one unit."};
  if (design.sweeps && design.layers) throw Error{"a sweep chooses the layer. Leave out the layers."};
  if (design.sweeps && design.shares.test == 0) throw Error{"a sweep judges by the test rows. Keep some."};
  if (design.restarts >= most_starts) throw Error{"the limit is {} starts.", most_starts};
}

/// Enough digits to change no answer that is not a near tie.
void shorten_weights(Network& network) {
  for (const Unit& each : network.units()) {
    Unit& unit = network[each.id];
    if (unit.is_leaf()) continue;
    unit.bias = round_to_digits(unit.bias, unit.activation == Activation::linear ? 7 : 4);
    for (Link& link : unit.links) link.weight = round_to_digits(link.weight, 4);
  }
}

class Designer {
 public:
  Designer(const Problem& problem, const FitOptions& options, const Design& design, const Work& work)
      : problem_{problem},
        design_{design},
        work_{work},
        seed_{options.seed},
        sets_{divide(problem, options, design.shares)},
        school_{problem, {sets_.training, sets_.test}, work.stop} {}

  void fill(DesignResult& result) {
    const DenseBuilder& builder = school_.builder;
    result.inputs = builder.inputs();
    result.method = school_.method_for(design_);
    result.suggested = suggest_size(problem_.rows.size(), problem_.inputs.size(), builder.outputs());
    const std::vector<std::vector<std::size_t>> shapes = shapes_to_try(result.suggested);
    if (builder.weights(shapes.back(), design_.cascade) > most_weights_for_curvature &&
        result.method == Method::levenberg_marquardt)
      throw Error{"levenberg-marquardt takes at most {} weights. Choose another optimiser.",
                  most_weights_for_curvature};

    const std::vector<Start> best = best_starts(shapes);
    std::size_t chosen = 0;
    for (std::size_t i = 0; i < shapes.size() && design_.sweeps; ++i) {
      const auto error = [&](const Rows& rows) {
        return std::sqrt(judge(problem_, best[i].result.model, rows).loss /
                         (builder.outputs() == 1 && problem_.targets[0].task == Task::numbers ? 1 : 2));
      };
      result.sweep.push_back({shapes[i].empty() ? 0 : shapes[i][0], error(sets_.training), error(sets_.test)});
    }
    while (design_.sweeps && result.sweep[chosen].test_error >
                                 1.03 * std::ranges::min(result.sweep, {}, &SweepPoint::test_error).test_error)
      ++chosen;

    const TrainResult& kept = best[chosen].result;
    result.layers = shapes[chosen];
    result.weights = builder.weights(result.layers, design_.cascade);
    result.curves = kept.curves;
    result.kept_epoch = kept.kept_epoch;
    result.model = finished(kept.model);
    result.scores = score_sets(result.model, problem_, sets_, design_.standard);
    if (school_.stopped()) {
      result.notes.emplace_back(stopped_note);
    } else if (!meets_quota(result.scores.training)) {
      result.causes = diagnose(school_, result.layers, design_, best[chosen].seed, kept);
    }
  }

 private:
  struct Start {
    TrainResult result;
    std::uint64_t seed = 0;
  };

  [[nodiscard]] std::vector<std::vector<std::size_t>> shapes_to_try(const SuggestedSize& suggested) const {
    if (design_.layers) return {*design_.layers};
    if (!design_.sweeps)
      return {{std::clamp<std::size_t>(std::round(std::sqrt(suggested.least * suggested.most)), 2, 12)}};
    std::vector<std::vector<std::size_t>> shapes{{}};
    for (std::size_t units = 1; units <= std::clamp(suggested.most, 4.0, 32.0); units += 1 + units / 3)
      shapes.push_back({units});
    return shapes;
  }

  [[nodiscard]] std::vector<Start> best_starts(std::span<const std::vector<std::size_t>> shapes) const {
    const std::size_t starts = design_.restarts + 1;
    std::vector<Start> best(shapes.size());
    Progress progress{work_, shapes.size() * starts + 1};
    std::mutex mutex;
    parallel_for(shapes.size() * starts, [&](std::size_t index) {
      if (index % starts > 0 && school_.stopped()) return;
      Start start{.seed = Random{seed_, index % starts}.bits()};
      start.result = school_.start(shapes[index / starts], design_, start.seed);
      progress.advance();
      // Seeds break ties, so that the order of finishing does not.
      const auto key = [](const Start& each) { return std::pair{School::loss_of(each.result), each.seed}; };
      const std::scoped_lock lock{mutex};
      Start& known = best[index / starts];
      if (known.result.model.targets.empty() || key(start) < key(known)) known = std::move(start);
    });
    return best;
  }

  [[nodiscard]] Model finished(Model model) const {
    shorten_weights(model.network);
    // A loss that ignores solved rows says nothing about chances.
    for (Target& target : model.targets) {
      if (design_.standard.margin > 0) target.odds.reset();
    }
    const HeldOut test{&model, sets_.test};
    calibrate(model, problem_, {&test, 1});
    model.seen.clear();
    record_sets(model, problem_, sets_);
    return model;
  }

  [[nodiscard]] bool meets_quota(const SetScore& training) const {
    if (training.solved) return *training.solved >= design_.aim();
    return std::ranges::all_of(training.scores, [&](double score) { return score >= design_.aim(); });
  }

  const Problem& problem_;
  const Design& design_;
  const Work& work_;
  std::uint64_t seed_;
  Sets sets_;
  School school_;
};

}  // namespace

SuggestedSize suggest_size(std::size_t rows, std::size_t inputs, std::size_t outputs) {
  const double q = rows;
  const double both = inputs + outputs;
  return {outputs * q / (1 + std::log2(q)) / both, (outputs * (q / inputs + 1) * (both + 1) + outputs) / both};
}

DesignResult design_and_train(const Table& table, const FitOptions& options, const Design& design, const Work& work) {
  DesignResult result;
  const Problem problem = pose_problem(table, options, result.notes);
  check(problem, design);
  with_threads(work.threads, [&] { Designer{problem, options, design, work}.fill(result); });
  return result;
}

}  // namespace limpid
