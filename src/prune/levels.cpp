#include "levels.hpp"

#include <algorithm>
#include <array>

#include "budget.hpp"
#include "limpid/core/levels.hpp"
#include "limpid/core/surgery.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "run.hpp"
#include "validation.hpp"

namespace limpid {
namespace {

/// Automatic levels go this far from the constant answer's score to that of the best rules, and then all the way.
constexpr std::array automatic_shares{0.55, 0.85};

/// The model with another level, whose points are those of `addition` less its cut-off. A growing number keeps its
/// base.
Model with_level(Model model, const Model& addition) {
  const std::size_t level = count_levels(model) + 1;
  const auto& growth = model.targets[0].growth;
  const auto& own_growth = addition.targets[0].growth;
  const double shift = growth && own_growth
                           ? round_to_power(growth->doubling * std::log2(own_growth->base / growth->base), -1)
                           : -addition.targets[0].cutoff;
  const std::vector<UnitId> sums = graft(model.network, addition.network, addition.outputs());
  for (std::size_t k = 0; k < sums.size(); ++k) {
    Unit& sum = model.network[sums[k]];
    sum.bias += shift;
    if (sum.bias != 0 || !sum.links.empty()) attach_level(model.network, model.targets[0].outputs[k], sums[k], level);
  }
  drop_unused(model);
  return model;
}

void check(const Problem& problem, const Levels& levels) {
  problem.require_one_target("Levels");
  if (!levels.tolerances.empty() && problem.targets[0].task == Task::classes)
    throw Error{"a tolerance is for numbers, but the target has classes. Leave it out."};
  if (levels.quotas.size() > 1 && levels.tolerances.size() > 1 && levels.quotas.size() != levels.tolerances.size())
    throw Error{"there are {} but {}. Give one tolerance, or one for each level.",
                counted(levels.quotas.size(), "level"), counted(levels.tolerances.size(), "tolerance")};
  if (levels.quotas.empty() && levels.tolerances.size() > 1) throw Error{"automatic levels take one tolerance."};
  if (std::max(levels.quotas.size(), levels.tolerances.size()) > most_levels)
    throw Error{"the limit is {} levels.", most_levels};
  if (!std::ranges::all_of(levels.quotas, [](double quota) { return quota > 0 && quota <= 1; }))
    throw Error{"a level's quota lies above 0% and up to 100%."};
  if (!std::ranges::is_sorted(levels.quotas) || !std::ranges::is_sorted(levels.tolerances, std::greater{}))
    throw Error{"each level must be tighter than the last: quotas rise, and tolerances fall."};
}

class Leveller {
 public:
  Leveller(Problem problem, const Levels& levels, std::optional<std::size_t> max_terms, Settings settings,
           std::uint64_t seed, Notes& notes)
      : problem_{std::move(problem)},
        ranked_{rank_columns(problem_)},
        levels_{levels},
        max_terms_{max_terms.value_or(std::numeric_limits<std::size_t>::max())},
        settings_{std::move(settings)},
        seed_{seed},
        notes_{notes} {}

  Model build() && {
    const bool automatic = levels_.quotas.empty();
    const std::size_t count =
        automatic ? automatic_shares.size() + 1 : std::max(levels_.quotas.size(), levels_.tolerances.size());
    std::vector<double> quotas = levels_.quotas;
    if (!automatic) quotas.resize(count, quotas.back());
    for (; level_ < count && (level_ == 0 || !settings_.stop.stop_requested()); ++level_) {
      Run run{problem_, ranked_, problem_.rows, settings_, Random{seed_, level_}.bits()};
      run.search();
      if (level_ == 0) model_ = run.model(run.thrifty(0));
      const double before = score(model_);
      const std::size_t room = max_terms_ - model_.terms();
      const Model thrifty = extended(run, run.thrifty(room));
      for (std::size_t i = 0; automatic && level_ == 0 && i < automatic_shares.size(); ++i)
        quotas.push_back(std::lerp(before, score(thrifty), automatic_shares.at(i)));
      // An automatic quota that is met already would only give a level of one term.
      if (automatic && level_ > 0 && level_ < quotas.size() && quotas[level_] <= before) continue;

      std::optional<Model> found =
          level_ < quotas.size() ? smallest_reaching(run, quotas[level_], before) : std::nullopt;
      const bool reached = found || (level_ < quotas.size() && before >= quotas[level_]);
      if (!found && thrifty.terms() > model_.terms() && score(thrifty) > before) found = thrifty;
      if (found) model_ = std::move(*found);
      if (!automatic && !(found && reached))
        explain(quotas[level_], !found, run.thrifty(settings_.most_terms).terms > room);
      if (!found) break;
      problem_.base = &model_;
    }
    return std::move(model_);
  }

 private:
  /// The share of rows solved or, for a number without a tolerance, R².
  [[nodiscard]] double score(const Model& model) const {
    const std::vector<double>& tolerances = levels_.tolerances;
    return score_of(
        problem_, model, problem_.rows,
        tolerances.empty() ? std::nullopt : std::optional{tolerances[std::min(level_, tolerances.size() - 1)]});
  }

  [[nodiscard]] Model extended(const Run& run, const Draft& draft) const {
    Model addition = run.model(draft);
    return problem_.base == nullptr ? addition : with_level(model_, addition);
  }

  [[nodiscard]] std::optional<Model> smallest_reaching(const Run& run, double quota, double before) const {
    for (const Draft* draft : run.plain_drafts(max_terms_ - model_.terms())) {
      Model model = extended(run, *draft);
      if (const double reached = score(model);
          reached >= quota - 1e-9 && reached > before && model.terms() > model_.terms())
        return model;
    }
    return std::nullopt;
  }

  void explain(double quota, bool is_left_out, bool is_capped) {
    const std::string_view cause = is_capped ? "the limit on terms allows no more" : "more terms would fit noise";
    if (score(model_) >= quota) {
      notes_.push_back(std::format("The rules reach {} with {}, and {}.", format_percent(quota, 1),
                                   counted(count_levels(model_), "level"), cause));
      return;
    }
    notes_.push_back(std::format("{} {} on the training rows, {} {}: {}.",
                                 is_left_out ? "The levels end at" : std::format("Level {} reaches", level_ + 1),
                                 format_percent(std::max(score(model_), 0.0), 1),
                                 is_left_out ? "without one for" : "short of", format_percent(quota, 1), cause));
  }

  Problem problem_;
  std::vector<RankedColumn> ranked_;
  const Levels& levels_;
  std::size_t max_terms_;
  Settings settings_;
  std::uint64_t seed_;
  Notes& notes_;
  std::size_t level_ = 0;
  Model model_;
};

}  // namespace

Model fit_levels(Problem problem, const FitOptions& options, const Work& work, Notes& notes) {
  const Levels levels = options.levels.value_or(Levels{});
  check(problem, levels);
  if (options.decision.recall) throw Error{"{}", recall_with_levels};
  problem.is_addable = true;
  Settings settings = settings_for(problem, options, work);
  // A quota can ask for terms that would not otherwise earn their place.
  if (!levels.quotas.empty()) settings.thrift /= 3;
  const Validated validated =
      cross_validate(thinned(problem, budget_for(options.effort).rows, options.seed), options, work,
                     [&](const Problem& part, std::uint64_t seed, Notes& own) {
                       return std::vector{Leveller{part, levels, options.max_terms, settings, seed, own}.build()};
                     });
  std::ranges::copy(validated.notes, std::back_inserter(notes));
  return conclude(validated.models[0], problem, options, validated.held_out(0), {.validation = validated.description});
}

}  // namespace limpid
