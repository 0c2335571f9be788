#include <algorithm>

#include "limpid/core/graph.hpp"
#include "limpid/data/text.hpp"
#include "limpid/prune/recipe.hpp"
#include "limpid/prune/regimes.hpp"
#include "limpid/verbalize/network_report.hpp"
#include "limpid/verbalize/recipe_text.hpp"
#include "limpid/verbalize/row_report.hpp"
#include "outcomes.hpp"

namespace limpid::workbench {
namespace {

FitOptions options_for(const State& state, const Search& search) {
  FitOptions options = state.options();
  std::tie(options.form, options.effort, options.max_terms, options.seed) =
      std::tie(search.form, search.effort, search.max_terms, search.seed);
  return options;
}

/// The project has reserved its own confirmation rows.
Shares shares_for(const State& state) { return {state.data->setup.shares.test, 0}; }

Outcome adding(std::string label, std::string name, Model model, Findings findings, Notes notes) {
  return {std::move(label),
          [name = std::move(name), model = lettered(std::move(model)),
           findings = share(std::move(findings))](State& state) { state.add(name, model, findings); },
          std::move(notes)};
}

/// Pruning drops what no answer uses, but the user may yet have a use for it.
void keep_waiting_units(Model& pruned, const Model& before) {
  const std::vector<UnitId> used = feeding_order(before.network, before.outputs());
  std::set<UnitId> waiting;
  for (const Unit& unit : before.network.units()) {
    if (!unit.name.empty() && std::ranges::count(used, unit.id) == 0) waiting.insert(unit.id);
  }
  if (waiting.empty()) return;
  const Fragment fragment = copy_fragment(before, waiting, "");
  Surgeon surgeon{pruned};
  paste(surgeon, fragment, std::nullopt);
  pruned = surgeon.model();
}

}  // namespace

Outcome learn(const FindRules& command, const State& state, const Work& work, const Glimpse& glimpse) {
  FitOptions options = options_for(state, command.search);
  std::tie(options.levels, options.decision, options.keeps_sizes) = std::tuple{command.levels, command.decision, true};
  options.glimpse = glimpse;
  FitResult result = fit(state.table(), options, work);
  Findings findings;
  for (const Model& size : result.sizes)
    findings.sizes.push_back(lettered(size.terms() == result.model.terms() ? result.model : size));
  const std::string label = std::format("Find rules: {}", counted(result.model.terms(), "term"));
  return adding(label, command.levels ? "Levels" : "Rules", std::move(result.model), std::move(findings),
                std::move(result.notes));
}

Outcome learn(const FindTheories& command, const State& state, const Work& work) {
  TheoryOptions how = command.options;
  how.held_out = 0;
  TheoriesResult result = find_theories(state.table(), options_for(state, command.search), how, work);
  const Shared<Findings> findings = share(Findings{compare_theories(result)});
  std::vector<std::pair<std::string, Shared<Model>>> models;
  for (Theory& theory : result.theories)
    models.emplace_back(std::format("Theory {}", models.size() + 1), lettered(std::move(theory.model)));
  const std::size_t count = models.size();
  if (count > 2) models.emplace_back("Vote", lettered(std::move(result.vote)));
  return {count == 1 ? "Find 1 theory" : std::format("Find {} theories", count),
          [=](State& next) {
            for (const auto& [name, model] : models) next.add(name, model, findings);
          },
          std::move(result.notes)};
}

Outcome learn(const FindRegimes& command, const State& state, const Work& work) {
  const RegimesResult result = find_regimes(state.table(), options_for(state, command.search), work);
  return adding(
      result.conditions.empty() ? "Find regimes: none" : "Find " + counted(result.conditions.size(), "regime"),
      "Regimes", result.model, {to_text(result)}, result.notes);
}

Outcome learn(const TrainNetwork& command, const State& state, const Work& work) {
  const FitOptions options = options_for(state, {.seed = command.seed});
  Design design = command.design;
  design.shares = shares_for(state);
  const DesignResult result = design_and_train(state.table(), options, design, work);
  Findings findings{to_text(result, design), {chart_of(curve_table(result), 1, "error")}};
  if (design.sweeps) findings.charts.push_back(chart_of(sweep_table(result), 1, "error"));
  // A file cannot hold the errors of a network that has blown up.
  for (Chart& chart : findings.charts) {
    std::erase_if(chart.series, [](const Chart::Series& series) {
      return !std::ranges::all_of(series.values, [](double value) { return std::isfinite(value); });
    });
  }
  return adding("Train a network of " + counted(result.weights, "weight"), "Network", result.model, std::move(findings),
                result.notes);
}

Outcome learn(const ExcludeUntilLearned& command, const State& state, const Work& work) {
  const ExclusionResult result =
      exclude_hard_rows(state.table(), options_for(state, command.search), command.options, work);
  return {"Exclude " + counted(result.excluded.size(), "hard row"),
          [excluded = excluded_after(state, {result.excluded}), model = lettered(result.model),
           cluster = result.cluster ? lettered(result.cluster->rule) : nullptr,
           findings = share(Findings{to_text(result)})](State& next) {
            next.excluded = excluded;
            next.add("Without hard rows", model, findings);
            if (cluster) next.add("Cluster", cluster, findings);
          },
          result.notes};
}

Outcome learn(const Prune& command, const State& state, const Work& work) {
  const Model& model = *state.sheet(command.sheet).model;
  const Recipe recipe = parse_recipe(command.recipe);
  const FitOptions options = options_for(state, {.seed = command.seed});
  PruneResult result = prune(model, state.table(), options, recipe, {shares_for(state), command.tries}, work);
  const bool only_retrains = recipe.passes.size() == 1 && recipe.passes[0].kind == Pass::Kind::retrain;
  const std::string label =
      only_retrains ? "Retrain"
                    : std::format("Prune from {} to {}", model.terms(), counted(result.model.terms(), "term"));
  const std::string report = describe_passes(result, recipe);
  keep_waiting_units(result.model, model);
  Sheet sheet = revised(state, command.sheet, std::move(result.model));
  sheet.pruning = report;
  return replacing(label, std::move(sheet), std::move(result.notes));
}

}  // namespace limpid::workbench
