#include "surgery/evidence.hpp"

#include <algorithm>
#include <utility>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/surgery.hpp"
#include "limpid/core/training/goal.hpp"
#include "limpid/data/decimal.hpp"

namespace limpid {
namespace {

/// Enough digits for a change of this size.
double moved_by(double value, double change) {
  return change == 0 ? value
                     : round_to_power(value + change,
                                      std::min(leading_power(change) - 1, value == 0 ? 400 : leading_power(value) - 2));
}

}  // namespace

bool is_output(const Model& model, UnitId id) { return std::ranges::count(model.outputs(), id) > 0; }

bool is_syndrome(const Network& network, const Unit& unit) {
  return unit.activation == Activation::step && !unit.is_leaf() && unit.bias == std::floor(unit.bias) &&
         std::ranges::all_of(unit.links,
                             [&](const Link& link) { return link.weight == 1 && network[link.source].is_condition(); });
}

std::vector<double> Evidence::values(UnitId id) const {
  return rows_.empty() ? std::vector<double>{} : unit_values(model_.network, {&id, 1}, *table_, rows_)[0];
}

void Evidence::cut(Model& copy, UnitId source, UnitId id) const {
  Unit& unit = copy.network[id];
  if (std::ranges::count(unit.links, source, &Link::source) == 0) return;
  if (!is_output(copy, id) && (unit.is_product() || unit.is_cell_unit() ||
                               std::ranges::count(unit.links, source, &Link::source) == std::ssize(unit.links)))
    return remove(copy, id);
  const bool counts = is_syndrome(copy.network, unit);
  if (counts && assumes_) {
    limpid::cut_link(unit, source, std::round(spread_of(values(source)).mean));
    if (unit.bias >= 0 || -unit.bias > std::ssize(unit.links)) remove(copy, id);
    return;
  }
  const bool is_list = std::ranges::any_of(model_.targets, [&](const Target& target) {
    return !target.odds && std::ranges::count(target.outputs, id) > 0 && if_then_list(model_.network, target);
  });
  const double before = std::exchange(unit.bias, 0);
  limpid::cut_link(unit, source, counts || is_list || unit.frozen_bias ? 0 : spread_of(values(source)).mean);
  unit.bias = counts ? std::max<double>(before, -std::ssize(unit.links)) : moved_by(before, unit.bias);
}

void Evidence::remove(Model& copy, UnitId id) const {
  copy.network[id].name.clear();
  for (const Unit& user : model_.network.units()) cut(copy, id, user.id);
}

}  // namespace limpid
