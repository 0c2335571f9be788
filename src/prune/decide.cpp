#include "limpid/prune/decide.hpp"

#include <algorithm>

#include "limpid/core/levels.hpp"
#include "limpid/core/metrics.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

std::size_t class_index(const Target& target, const std::string& label) {
  if (const std::size_t index = target.find_class(label); index < target.classes.size()) return index;
  throw Error{"{} has no class {}. {}", in_quotes(target.name), in_quotes(label), suggestion(label, target.classes)};
}

/// Gives a class the roundest advantage from `low` to `high` points, and leaves the chances as they were.
void favour(Network& network, Target& target, Odds& odds, std::size_t answer, double low, double high) {
  if (target.has_cutoff()) {
    target.cutoff = 0.0 + (answer == 1 ? roundest_between(target.cutoff - high, target.cutoff - low)
                                       : roundest_between(target.cutoff + low, target.cutoff + high));
    return;
  }
  double& bias = network[target.outputs[answer]].bias;
  const double moved = roundest_between(bias + low, bias + high);
  odds.factors.resize(target.classes.size(), 1);
  odds.factors[answer] = round_to_digits(odds.factors[answer] * std::exp2((bias - moved) / odds.doubling), 4);
  bias = moved;
}

void apply_costs(Network& network, Target& target, Odds& odds, const std::map<std::string, double>& named) {
  std::vector<double> costs(target.classes.size(), 1);
  for (const auto& [label, cost] : named) costs[class_index(target, label)] = cost;
  const double leeway = odds.doubling / 100;
  if (target.has_cutoff()) {
    const double exact = odds.even_at - odds.doubling * std::log2(costs[1] / costs[0]);
    target.cutoff = roundest_between(exact - leeway, exact + leeway) + 0.0;
    return;
  }
  for (std::size_t k = 0; k < costs.size(); ++k) {
    const double exact = odds.doubling * std::log2(costs[k] * (odds.factors.empty() ? 1 : odds.factors[k]));
    if (exact != 0) favour(network, target, odds, k, exact - leeway, exact + leeway);
  }
}

void reach_recall(Model& model, Odds& odds, const Table& table, std::span<const Row> rows,
                  const Decision::Recall& recall) {
  Target& target = model.targets[0];
  const std::size_t answer = class_index(target, recall.label);
  const Column truth = truth_column(target, table);
  const std::vector<double> points = predict(model, table, rows, Chances::with_points)[0].points;
  std::vector<double> deficits;
  std::vector<double> own;
  for (std::size_t i = 0, outputs = target.outputs.size(); i < rows.size(); ++i) {
    deficits.push_back(target.least_lead - lead_of(target, std::span{points}.subspan(i * outputs, outputs), answer));
    if (truth.codes[rows[i]] == answer) own.push_back(deficits.back());
  }
  if (own.empty()) return;
  std::ranges::sort(own);
  const double share = recall.share + std::sqrt(recall.share * (1 - recall.share) / own.size());
  const double needed = own[std::min<std::size_t>(std::ceil(share * own.size()), own.size()) - 1];
  const bool wins_ties = (target.has_cutoff() && answer == 1) || target.least_lead > 0;
  if (needed < (wins_ties ? sum_tolerance : -sum_tolerance)) return;
  double next = needed + odds.doubling;
  for (const double deficit : deficits) {
    if (deficit > needed + 100 * sum_tolerance) next = std::min(next, deficit);
  }
  favour(model.network, target, odds, answer, std::lerp(needed, next, wins_ties ? 0 : 0.1) - sum_tolerance / 2,
         std::lerp(needed, next, 0.9));
}

}  // namespace

void check(const Decision& decision, std::size_t targets, const Target& first) {
  if (targets != 1 || first.task != Task::classes)
    throw Error{"costs, a recall and undecided rows need a single target that has classes."};
  for (const auto& [label, cost] : decision.costs) {
    std::ignore = class_index(first, label);
    if (!(cost >= 1e-6 && cost <= 1e6))
      throw Error{"the cost of {} must lie between 0.000001 and 1000000.", in_quotes(label)};
  }
  if (const auto& recall = decision.recall) {
    std::ignore = class_index(first, recall->label);
    if (!(recall->share > 0 && recall->share <= 1)) throw Error{"a recall lies above 0% and up to 100%."};
  }
  if (const auto chance = decision.least_chance; chance && !(*chance >= 0.5 && *chance < 1))
    throw Error{"the chance that an answer needs lies from 50% to below 100%."};
}

Model decide(Model model, const Table& table, std::span<const Row> rows, const Decision& decision) {
  check(decision, model.targets.size(), model.targets.at(0));
  Target& target = model.targets[0];
  if (!target.odds) {
    throw Error{
        "the rules state no odds to decide by. Give these options to `limpid fit`, which then finds rules that do."};
  }
  Odds& odds = *target.odds;
  if (!decision.costs.empty()) apply_costs(model.network, target, odds, decision.costs);
  if (const auto chance = decision.least_chance)
    target.least_lead = round_to_digits(odds.doubling * std::log2(*chance / (1 - *chance)), 3);
  if (decision.recall) {
    if (count_levels(model) > 1) throw Error{"{}", recall_with_levels};
    // Rows that the model has not seen stay that way, unless there are no others.
    const std::vector<bool> seen = find_seen(model.seen, table);
    Split used{.held_out = {rows.begin(), rows.end()}};
    const bool knows_some = std::ranges::any_of(rows, [&](Row row) { return seen[row]; });
    if (knows_some) std::erase_if(used.held_out, [&](Row row) { return !seen[row]; });
    reach_recall(model, odds, table, used.held_out, *decision.recall);
    if (!knows_some && !model.seen.empty()) record_split(model, table, used);
  }
  model.measured.reset();
  return model;
}

}  // namespace limpid
