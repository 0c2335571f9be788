#include <algorithm>
#include <array>
#include <numeric>

#include "limpid/data/decimal.hpp"
#include "stages.hpp"

namespace limpid {
namespace {

using Shape = Feature::Shape;

/// In nats: what a rounder threshold may lose, and what another set of categories has to gain.
constexpr double worth_of_roundness = 0.7;
constexpr double worth_of_a_change = 1;

/// For each rank of the column, how much more its rows lose with the condition on than off.
std::vector<double> cost_of_holding(const SampleColumn& column, const Leaf& leaf, const Floats& turned_on,
                                    const Floats& turned_off) {
  std::vector<double> costs(column.values.size() + 1);
  for (std::size_t row = 0; row < column.ranks.size(); ++row) {
    const float holds = leaf.values[row];
    costs[column.ranks[row]] += (1 - holds) * turned_on[row] - holds * turned_off[row];
  }
  return costs;
}

/// The rank from which an ordered column's condition should hold, or, with `direction` -1, stop holding.
std::uint32_t best_split(const SampleColumn& column, std::span<const double> costs, double direction,
                         double tolerance) {
  const std::size_t count = column.values.size();
  std::vector<double> totals(count);
  for (std::size_t rank = 1; rank < count; ++rank) totals[rank] = totals[rank - 1] - direction * costs[rank - 1];
  const std::size_t best = std::min_element(totals.begin() + 1, totals.end()) - totals.begin();
  if (column.source->spec.kind != Kind::number) return best;

  // Of the thresholds that the data can hardly tell from the best, the roundest.
  std::size_t low = best;
  std::size_t high = best;
  while (low > 1 && totals[low - 1] <= totals[best] + tolerance) --low;
  while (high + 1 < count && totals[high + 1] <= totals[best] + tolerance) ++high;
  return std::clamp<std::size_t>(column.rank_of(roundest_between(column.values[low - 1], column.values[high])), low,
                                 high);
}

std::vector<bool> best_members(const SampleColumn& column, const Feature& set, std::span<const double> costs) {
  const std::size_t count = column.values.size();
  std::vector<bool> members(count + 1);
  if (column.ordered()) {
    const bool upper = set.members[column.values.back()];
    const std::uint32_t split = best_split(column, costs, upper ? 1 : -1, 0);
    for (std::size_t rank = 0; rank < count; ++rank) members[rank] = (rank >= split) == upper;
    members[count] = costs[count] < 0;
    return members;
  }
  std::vector<std::size_t> sorted(count + (column.has_missing ? 1 : 0));
  std::iota(sorted.begin(), sorted.end(), 0);
  std::ranges::stable_sort(sorted, {}, [&](std::size_t rank) { return costs[rank]; });
  std::pair<double, std::size_t> best{std::numeric_limits<double>::infinity(), 0};
  double total = 0;
  for (std::size_t size = 1; size < sorted.size(); ++size) {
    total += costs[sorted[size - 1]];
    best = std::min(best, {total + column.set_charges[size], size});
  }
  // A set stays as it is unless the change is worth something.
  double present = 0;
  for (std::size_t rank = 0; rank <= count; ++rank) {
    members[rank] = rank < count ? set.members[column.values[rank]] : set.if_missing && column.has_missing;
    present += members[rank] ? costs[rank] : 0;
  }
  if (best.first > present + column.set_charges[std::ranges::count(members, true)] - worth_of_a_change) return members;
  members.assign(count + 1, false);
  for (std::size_t i = 0; i < best.second; ++i) members[sorted[i]] = true;
  return members;
}

Feature retuned(const Workshop& shop, const Leaf& leaf, std::span<const ShiftEffect> effects) {
  Feature feature = leaf.feature;
  const SampleColumn& column = shop.sample.columns[feature.column];
  const std::vector<double> costs = cost_of_holding(column, leaf, effects[0].change, effects[1].change);
  if (feature.shape == Shape::among) {
    const std::vector<bool> members = best_members(column, feature, costs);
    return category_set(shop.sample, feature.column, members, members.back());
  }
  feature.at = column.values[best_split(column, costs, feature.shape == Shape::at_least ? 1 : -1, worth_of_roundness)];
  if (column.has_missing) feature.if_missing = costs.back() < (feature.if_missing ? 0.1 : -0.1);
  return feature;
}

bool can_move(const Sample& sample, const Term& term) {
  if (!term.signal) return false;
  const Feature& feature = leaf_of(term).feature;
  const SampleColumn& column = sample.columns[feature.column];
  return (feature.is_threshold() || feature.shape == Shape::among) &&
         column.values.size() > (column.has_missing ? 1 : 2);
}

}  // namespace

Draft retune(Workshop& shop, Draft draft) {
  if (!shop.settings.has(Stage::polish)) return draft;
  Plan plan = draft.plan;
  bool changed = false;
  std::vector<ShiftEffect> effects;
  shop.run(plan);
  for (std::size_t node = 0; node < plan.nodes.size() && !shop.stopped(); ++node) {
    // The members of a count share one probe, until one of them moves.
    std::optional<float> probed;
    for (Term& term : plan.nodes[node].terms) {
      if (!can_move(shop.sample, term)) continue;
      if (probed != term.weight)
        shop.engine.probe(std::array{Shift{node, term.weight}, Shift{node, -term.weight}}, effects);
      probed = term.weight;
      const Feature feature = retuned(shop, leaf_of(term), effects);
      if (feature == leaf_of(term).feature) continue;
      term.signal = shop.leaf(feature);
      changed = true;
      probed.reset();
      shop.run(plan);
    }
  }
  if (!changed) return draft;
  Draft tuned = shop.refit(std::move(plan));
  return tuned.cost() < draft.cost() + 1 ? shop.keep(std::move(tuned)) : draft;
}

}  // namespace limpid
