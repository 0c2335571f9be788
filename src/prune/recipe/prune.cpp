#include <algorithm>
#include <array>

#include "budget.hpp"
#include "calibrate.hpp"
#include "design/sets.hpp"
#include "limpid/core/surgery.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "recipe/passes.hpp"
#include "validation.hpp"

namespace limpid {
namespace {

constexpr std::size_t most_tries = 1000;
constexpr std::size_t least_rows_for_odds = 100;

void check(const Model& model, const Keep& keep) {
  const bool has_classes = std::ranges::count(model.targets, Task::classes, &Target::task) > 0;
  const bool has_numbers = std::ranges::count(model.targets, Task::numbers, &Target::task) > 0;
  if (!keep.quota) return;
  if (has_numbers != keep.standard.tolerance.has_value()) {
    throw has_numbers ? Error{"say when a number counts as solved, as in: keep 95% of rows within 2.5"}
                      : Error{"'within' is for numbers, but the target has classes."};
  }
  if (keep.per_class && model.targets[0].task == Task::numbers)
    throw Error{"a quota per class needs a target with classes."};
  if (keep.standard.margin > 0 && !has_classes) throw Error{"a margin is for classes, but the target is a number."};
}

struct Outcome {
  Model model;
  std::vector<Snapshot> history;
  std::optional<Snapshot> after_demands;
  bool holds = true;

  /// Why the recipe could not be followed; empty if it could.
  std::string refusal;

  /// Lower is better: what is unfinished, the cost of the inputs, and the links.
  std::tuple<std::size_t, double, std::size_t> merit;
};

class Try {
 public:
  Try(const Model& start, const Problem& problem, const Sets& sets, const Recipe& recipe, const std::stop_token& stop)
      : recipe_{recipe}, pruner_{start, problem, sets, recipe, stop} {}

  /// `reference` is the starting model's loss on the test rows. A `random` source shakes the weights first.
  Outcome run(const Verdict& reference, double decay, std::optional<Random> random,
              const std::function<void()>& advance) && {
    std::tie(pruner_.reference, pruner_.held_out_decay) = std::pair{reference, decay};
    pruner_.set_condition(recipe_.passes[0].keep);
    Outcome outcome{.history = {snapshot(recipe_.passes[0], 0)}};
    outcome.refusal = begin(random);
    if (!outcome.refusal.empty()) return outcome;
    if (recipe_.has_demands()) outcome.after_demands = snapshot(recipe_.passes[0], 0);
    std::size_t unfinished = 0;
    for (std::size_t i = 0; i < recipe_.passes.size() && !pruner_.stopped(); ++i) {
      pruner_.set_condition(recipe_.passes[i].keep);
      if (i > 0 && recipe_.passes[i].keep != recipe_.passes[i - 1].keep)
        outcome.refusal = establish(recipe_.passes[i].keep);
      if (!outcome.refusal.empty()) return outcome;
      const std::size_t left = run_pass(i);
      outcome.history.push_back(snapshot(recipe_.passes[i], left));
      unfinished += left;
      advance();
    }
    outcome.holds = pruner_.holds(pruner_.model);
    // A try that was cut short has not failed at anything yet, but has not done it either.
    unfinished += 1'000'000 * (recipe_.passes.size() + 1 - outcome.history.size()) + (outcome.holds ? 0 : 1);
    polish(pruner_);
    double cost = 0;
    for (const std::string& input : pruner_.model.inputs())
      cost += recipe_.costs.contains(input) ? recipe_.costs.at(input) : 1;
    outcome.merit = {unfinished, cost, pruner_.model.terms()};
    outcome.model = std::move(pruner_.model);
    return outcome;
  }

 private:
  /// Retrains a model that misses a quota. Returns why that is not enough, if it is not.
  std::string establish(const Keep& keep) {
    Model trial = pruner_.model;
    if (!keep.quota || pruner_.holds(trial)) return "";
    if ((pruner_.mend(trial, 3) || pruner_.stopped()) && pruner_.constraints.lost(trial).empty()) {
      pruner_.model = std::move(trial);
      return "";
    }
    const auto solved = [&](const Model& model) {
      return share_solved(shortfalls(model, *pruner_.problem.table, pruner_.sets.training, keep.standard));
    };
    return std::format(
        "even retrained, the model solves only {} of the training rows, which misses the quota of {}{}. Lower it, or "
        "start from a larger network; `limpid suspects` finds rows that stand in the way.",
        format_percent(std::max(solved(trial), solved(pruner_.model)), 1), format_percent(keep.quota.value_or(0), 1),
        keep.per_class ? " per class" : "");
  }

  /// Brings the model within the constraints and the condition, and takes out the costly columns that it can spare.
  std::string begin(std::optional<Random>& random) {
    Model& model = pruner_.model;
    const Model given = model;
    const Survey survey = pruner_.tuner.survey(model);
    for (const std::string& column : recipe_.forbidden) survey.remove_column(model, column);
    const bool has_new_links = std::ranges::any_of(model.outputs(), [&](UnitId id) {
      return std::ranges::count(model.network[id].links, 0.0, &Link::weight) > 0;
    });
    if (has_new_links) pruner_.tuner.retrain(model);
    pruner_.constraints.enforce_directions(model, [&] { return pruner_.tuner.survey(model); });
    if (model != given) {
      pruner_.recover(model);
      // The constraints are not up for discussion, so what they cost is not held against the passes.
      if (!pruner_.sets.test.empty())
        pruner_.reference =
            std::ranges::max(pruner_.reference, judge(pruner_.problem, model, pruner_.sets.test), {}, &Verdict::loss);
    }
    if (random) {
      pruner_.tuner.shake(model, random->uniform(0.5, 2.5), *random);
      pruner_.tuner.retrain(model, 3);
      if (!pruner_.mend(model, 3)) return "a shaken network was not mended.";
    }
    if (const std::string lost = pruner_.constraints.lost(model); !lost.empty())
      return std::format("the forbidden columns or the stated directions would cut {}. Drop one of these demands.",
                         lost);
    if (std::string refusal = establish(recipe_.passes[0].keep); !refusal.empty()) return refusal;
    std::vector<std::pair<std::string, double>> costs{recipe_.costs.begin(), recipe_.costs.end()};
    std::ranges::stable_sort(costs, std::greater{}, &std::pair<std::string, double>::second);
    for (const auto& [column, cost] : costs) {
      Model trial = model;
      pruner_.tuner.survey(trial).remove_column(trial, column);
      if (cost > 1 && trial != model && pruner_.mend(trial, 3) && pruner_.constraints.lost(trial).empty())
        model = std::move(trial);
    }
    return "";
  }

  std::size_t run_pass(std::size_t index) {
    const Pass& pass = recipe_.passes[index];
    const auto hardens = [](const Pass& later) {
      return later.kind == Pass::Kind::ramps || later.kind == Pass::Kind::steps;
    };
    if (pass.kind == Pass::Kind::snap)
      return snap_weights(pruner_, pass, std::ranges::any_of(std::span{recipe_.passes}.subspan(index), hardens));
    if (hardens(pass)) return harden_units(pruner_, pass);
    if (pass.kind == Pass::Kind::fan_in) {
      most_fan_in_ = pass.count;
      return limit_fan_in(pruner_, pass);
    }
    if (pass.kind == Pass::Kind::retrain) {
      retrain_model(pruner_);
    } else if (pass.kind == Pass::Kind::regrow) {
      regrow_links(pruner_, pass, most_fan_in_);
    } else {
      (pass.kind == Pass::Kind::merge ? merge_units : remove_parts)(pruner_, pass);
    }
    return 0;
  }

  [[nodiscard]] Snapshot snapshot(const Pass& pass, std::size_t unfinished) const {
    const Model& model = pruner_.model;
    const auto score = [&](const Rows& rows) {
      return rows.empty() ? missing_number : score_of(pruner_.problem, model, rows, pass.keep.standard.tolerance);
    };
    Snapshot result{model.inputs().size(),        hidden_units(model).size(), 0,
                    score(pruner_.sets.training), score(pruner_.sets.test),   unfinished};
    for (const UnitId id : computing_units(model)) result.links += model.network[id].links.size();
    return result;
  }

  const Recipe& recipe_;
  Pruner pruner_;
  std::size_t most_fan_in_ = std::numeric_limits<std::size_t>::max();
};

bool keeps_held_out_loss(const Recipe& recipe) {
  return std::ranges::any_of(recipe.passes, [](const Pass& pass) { return !pass.keep.quota; });
}

/// The model's own sets if it knows the table. Where test rows are needed and it has none, some training rows become
/// such.
Sets choose_sets(const Model& model, const Problem& problem, const FitOptions& options, const Recipe& recipe,
                 const Shares& shares, Notes& notes) {
  const bool needs_test = keeps_held_out_loss(recipe);
  Sets sets = recorded_sets(problem, model);
  if (sets.training.size() < 2) {
    notes.emplace_back(other_table_note);
    sets = divide(problem, options, {needs_test ? shares.test : 0, shares.confirmation});
  } else if (needs_test && sets.test.empty()) {
    Sets parts = divide(problem.of_rows(sets.training), options, {shares.test, 0});
    std::tie(sets.training, sets.test) = std::pair{std::move(parts.training), std::move(parts.test)};
    notes.push_back(std::format(
        "The model had no test rows, so {} of its training rows serve as such, and it was retrained without them.",
        sets.test.size()));
  }
  if (needs_test && sets.test.empty())
    throw Error{
        "there are no test rows whose loss could be kept. Hold some out, or state a quota, as in: keep 95% of rows"};
  return sets;
}

/// The penalty under which retraining does the test rows most good. Early stopping may have been all that kept
/// the model from overfitting.
double choose_decay(const Model& model, const Problem& problem, const Sets& sets) {
  constexpr std::array decays{0.5, 3.0, 15.0};
  std::array<double, decays.size()> losses{};
  parallel_for(decays.size(), [&](std::size_t i) {
    Model trial = model;
    Tuner tuner{trial, problem, sets.training};
    tuner.penalty.l2 = decays.at(i);
    tuner.retrain(trial, 3);
    losses.at(i) = judge(problem, trial, sets.test).loss * (1 + 0.02 * i);
  });
  return decays.at(std::ranges::min_element(losses) - losses.begin());
}

/// About a second's worth of work. Without a goal or a quota, choosing among tries would only fit the test rows.
std::size_t usual_tries(const Model& model, const Sets& sets, const Recipe& recipe) {
  if (std::ranges::none_of(recipe.passes, [](const Pass& pass) { return pass.has_goal() || pass.keep.quota; }))
    return 1;
  return std::clamp(1e6 / ((sets.training.size() + 100.0) * (model.terms() + 10.0)), 1.0, 64.0);
}

}  // namespace

PruneResult prune(Model model, const Table& table, FitOptions options, const Recipe& recipe, const PruneOptions& how,
                  const Work& work) {
  validate(model);
  if (recipe.passes.empty()) throw Error{"the recipe has no pass."};
  if (how.tries > most_tries) throw Error{"the limit is {} tries.", most_tries};
  for (const Pass& pass : recipe.passes) check(model, pass.keep);
  PruneResult result;
  const Problem problem = pose_for(model, table, options, result.notes);
  const std::vector<Target> given = model.targets;
  if (make_trainable(model))
    result.notes.emplace_back(
        "The answer is now the likeliest class. To set costs, a recall or a band of undecided rows again, use `limpid "
        "decide`.");
  const Sets sets = choose_sets(model, problem, options, recipe, how.shares, result.notes);
  prepare(model, problem, sets.training, recipe);
  if (!sets.test.empty() && find_trained(model.seen, *problem.table)[sets.test[0]])
    Tuner{model, problem, sets.training}.retrain(model, 10);
  const Verdict reference = judge(problem, model, sets.test);

  result.tries = how.tries.value_or(usual_tries(model, sets, recipe));
  std::vector<Outcome> outcomes(std::max<std::size_t>(result.tries, 1));
  Progress progress{work, outcomes.size() * recipe.passes.size()};
  with_threads(work.threads, [&] {
    const double decay = keeps_held_out_loss(recipe) ? choose_decay(model, problem, sets) : 0;
    parallel_for(outcomes.size(), [&](std::size_t index) {
      if (index > 0 && work.stop.stop_requested()) return void(outcomes[index].refusal = stopped_note);
      outcomes[index] = Try{model, problem, sets, recipe, work.stop}.run(
          reference, decay, index == 0 ? std::nullopt : std::optional{Random{options.seed, index}},
          [&] { progress.advance(); });
    });
  });
  Outcome& best = *std::ranges::min_element(
      outcomes, {}, [](const Outcome& each) { return std::pair{!each.refusal.empty(), each.merit}; });
  if (!best.refusal.empty()) throw Error{"{}", best.refusal};
  if (work.stop.stop_requested()) result.notes.emplace_back(stopped_note);

  if (!best.holds) result.notes.emplace_back("The last condition of the recipe does not hold for these rules.");

  result.history = std::move(best.history);
  result.after_demands = best.after_demands;
  result.model = std::move(best.model);
  for (std::size_t t = 0; t < given.size(); ++t) {
    if (!given[t].has_chances()) result.model.targets[t].odds.reset();
  }
  // Quotas and snapping leave the odds at any scale. Few test rows would set them worse than the training rows do.
  refit_odds(result.model, problem, sets.test.size() >= least_rows_for_odds ? sets.test : sets.training);
  record_sets(result.model, problem, sets);
  result.scores = score_sets(result.model, problem, sets, recipe.passes.back().keep.standard);
  return result;
}

}  // namespace limpid
