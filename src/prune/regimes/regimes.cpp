#include "limpid/prune/regimes.hpp"

#include <algorithm>
#include <atomic>

#include "budget.hpp"
#include "limpid/core/evaluator.hpp"
#include "limpid/core/surgery.hpp"
#include "network_builder.hpp"
#include "recipe/edits.hpp"
#include "regimes/breaks.hpp"
#include "run.hpp"
#include "search.hpp"
#include "validation.hpp"

namespace limpid {
namespace {

constexpr std::size_t most_rows_surveyed = 2000;
constexpr std::size_t deepest = 2;

/// Each class has its own pair of networks, whose cost grows as the cube.
constexpr std::size_t most_classes = 6;

struct Regime {
  /// Units of the finder's network, all of which hold in it.
  std::vector<UnitId> tests;
  Rows rows;
};

class RegimeFinder {
 public:
  RegimeFinder(const Problem& problem, const FitOptions& options, const Work& work, std::uint64_t seed)
      : problem_{problem}, options_{options}, settings_{settings_for(problem, options, work)}, seed_{seed} {
    divide({.rows = problem.rows});
  }

  [[nodiscard]] bool found_any() const { return regimes_.size() > 1; }

  /// That of the first break; empty if there is none.
  [[nodiscard]] std::string column() const {
    return found_any() ? column_of(tests_, tests_[regimes_[0].tests[0]]) : "";
  }

  /// The rules with regimes, and one set for all rows.
  [[nodiscard]] std::vector<Model> models() const { return {joined(), single()}; }

 private:
  [[nodiscard]] Model single() const { return rules_for(problem_.rows, 1); }

  [[nodiscard]] Model joined() const {
    if (!found_any()) return single();
    std::vector<Model> parts(regimes_.size());
    parallel_for(parts.size(), [&](std::size_t i) { parts[i] = rules_for(regimes_[i].rows, regimes_.size()); });
    Model model{.targets = parts[0].targets};
    Target& target = model.targets[0];
    target.cutoff = 0;
    if (target.odds) target.odds->even_at = 0;
    std::vector<Unit> outputs(target.outputs.size());
    Network& network = model.network;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const UnitId condition = add_condition(network, regimes_[i]);
      const std::vector<UnitId> scores = graft(network, parts[i].network, parts[i].outputs());
      for (std::size_t k = 0; k < scores.size(); ++k) {
        Unit& score = network[scores[k]];
        score.bias -= parts[i].targets[0].cutoff;
        if (score.links.empty()) {
          if (score.bias != 0) outputs[k].links.push_back({condition, score.bias});
          continue;
        }
        score.name = unused_name(std::format("regime_{}{}", i + 1, scores.size() > 1 ? "_" + target.classes[k] : ""));
        outputs[k].links.push_back(
            {network.add({.links = {{scores[k]}, {condition}}, .combination = Combination::product})});
      }
    }
    for (std::size_t k = 0; k < outputs.size(); ++k) target.outputs[k] = network.add(std::move(outputs[k]));
    return model;
  }

  void divide(Regime regime) {
    if (regime.tests.size() < deepest) {
      const Problem part = thinned(problem_.of_rows(regime.rows), most_rows_surveyed, seed_);
      Sample sample{part, rank_columns(part), part.rows, seed_};
      Workshop shop{sample, settings_};
      if (const std::optional<Feature> condition = find_break(shop, seed_ + regimes_.size())) {
        const UnitId high = add_feature(tests_, sample, *condition);
        const std::vector<double> holds = unit_values(tests_, {&high, 1}, *problem_.table, regime.rows)[0];
        std::array sides{Regime{regime.tests}, Regime{regime.tests}};
        // The exact opposite, so that any row, with a gap or a new category too, has one regime.
        sides[0].tests.push_back(add_opposite(tests_, high));
        sides[1].tests.push_back(high);
        for (std::size_t i = 0; i < holds.size(); ++i) sides.at(holds[i]).rows.push_back(regime.rows[i]);
        for (Regime& side : sides) divide(std::move(side));
        return;
      }
    }
    regimes_.push_back(std::move(regime));
  }

  UnitId add_condition(Network& network, const Regime& regime) const {
    std::vector<Link> tests;
    for (const UnitId test : graft(network, tests_, regime.tests)) tests.push_back({test});
    return add_syndrome(network, std::move(tests), regime.tests.size());
  }

  [[nodiscard]] std::string unused_name(std::string name) const {
    while (problem_.table->find(name) != nullptr) name += '_';
    return name;
  }

  [[nodiscard]] Model rules_for(const Rows& rows, std::size_t sharers) const {
    const Problem part = thinned(problem_.of_rows(rows), budget_for(options_.effort).rows, seed_);
    Run run{part, rank_columns(part), part.rows, settings_, seed_};
    run.search();
    const std::size_t for_tests = sharers > 2 ? 2 * sharers : sharers > 1 ? 2 : 0;
    return run.model(run.thrifty((std::max(options_.max_terms.value_or(1000), for_tests) - for_tests) / sharers));
  }

  const Problem& problem_;
  const FitOptions& options_;
  Settings settings_;
  std::uint64_t seed_;
  Network tests_;
  std::vector<Regime> regimes_;
};

std::vector<UnitId> conditions_of(const Model& model) {
  std::vector<UnitId> conditions;
  for (const UnitId output : model.outputs()) {
    for (const Link& link : model.network[output].links) {
      const Unit& source = model.network[link.source];
      conditions.push_back(source.is_product() ? source.links[1].source : source.id);
    }
  }
  std::ranges::sort(conditions);
  conditions.erase(std::ranges::unique(conditions).begin(), conditions.end());
  return conditions;
}

}  // namespace

RegimesResult find_regimes(const Table& table, const FitOptions& options, const Work& work) {
  RegimesResult result;
  Problem problem = pose_problem(table, options, result.notes);
  problem.require_one_target("Regimes");
  if (problem.targets[0].outputs() > most_classes)
    throw Error{"regimes are found for a number or for up to {} classes.", most_classes};
  problem.is_addable = true;
  problem.may_grow = false;
  with_threads(work.threads, [&] {
    const RegimeFinder on_all_rows{problem, options, work, options.seed};
    std::atomic<std::size_t> agreeing = 0;
    const auto procedure = [&](const Problem& part, std::uint64_t seed, Notes& /*notes*/) {
      const RegimeFinder finder{part, options, work, seed};
      agreeing += finder.column() == on_all_rows.column() ? 1 : 0;
      return finder.models();
    };
    const Validated validated =
        on_all_rows.found_any() ? cross_validate(problem, options, work, procedure, on_all_rows.models()) : Validated{};
    // A break that few folds find again is a quirk of one search.
    if (!on_all_rows.found_any() || 5 * agreeing < 2 * validated.folds.size()) {
      FitResult plain = fit(table, options, work);
      std::tie(result.model, result.notes) = std::pair{std::move(plain.model), std::move(plain.notes)};
      return;
    }
    std::ranges::copy(validated.notes, std::back_inserter(result.notes));
    result.model =
        conclude(validated.models[0], problem, options, validated.held_out(0), {.validation = validated.description});
    result.conditions = conditions_of(result.model);
    result.single_terms = validated.models[1].terms();
    if (!validated.folds.empty()) result.single_estimate = estimates_on(problem, validated.held_out(1))[0];
  });
  return result;
}

}  // namespace limpid
