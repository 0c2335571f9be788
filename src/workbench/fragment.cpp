#include "limpid/workbench/fragment.hpp"

#include <algorithm>

#include "limpid/core/graph.hpp"
#include "limpid/core/surgery.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/phrases.hpp"

namespace limpid::workbench {
namespace {

/// A unit that can carry a name and gives what this one does, and a name for it.
std::pair<UnitId, std::string> stand_in(Model& model, UnitId id) {
  for (const Target& target : model.targets) {
    const std::size_t k = std::ranges::find(target.outputs, id) - target.outputs.begin();
    if (k == target.outputs.size()) continue;
    if (target.task == Task::numbers) return {add_answer(model, std::nullopt), "estimate"};
    const std::string& label = target.classes[target.has_cutoff() ? 1 : k];
    return {add_answer(model, label), "is_" + label};
  }
  const Unit& unit = model.network[id];
  if (unit.is_product()) return {model.network.add({.links = {{id}}}), "part"};
  return {id, unit.level > 0 ? std::format("level_{}", unit.level) : "part"};
}

}  // namespace

std::string Fragment::title() const {
  std::vector<std::string> names;
  for (const UnitId root : roots) names.push_back(parts.network[root].name);
  return joined(names, ", ");
}

void validate(const Fragment& fragment) {
  const auto is_named = [&](UnitId id) { return !fragment.parts.network[id].name.empty(); };
  if (fragment.roots.empty() || !std::ranges::all_of(fragment.roots, is_named))
    throw Error{"a fragment needs a named unit."};
  Model whole = fragment.parts;
  whole.targets = {{.task = Task::numbers, .outputs = {whole.network.add({})}}};
  limpid::validate(whole);
}

std::set<UnitId> topmost(const Model& model, std::set<UnitId> units) {
  std::vector<UnitId> sources;
  for (const UnitId id : units)
    std::ranges::transform(model.network[id].links, std::back_inserter(sources), &Link::source);
  for (const UnitId id : feeding_order(model.network, sources)) units.erase(id);
  return units;
}

std::set<UnitId> added_units(const Model& model, const Model& before) {
  std::set<UnitId> added;
  for (const Unit& unit : model.network.units()) added.insert(unit.id);
  for (const Unit& unit : before.network.units()) added.erase(unit.id);
  return added;
}

Fragment copy_fragment(Model model, const std::set<UnitId>& units, std::string origin) {
  name_units(model);
  Fragment fragment{.origin = std::move(origin)};
  for (const UnitId id : topmost(model, units)) {
    if (model.network[id].reads_number()) continue;
    const auto [root, name] = stand_in(model, id);
    if (model.network[root].name.empty()) model.network[root].name = free_name(model, name);
    fragment.roots.push_back(root);
  }
  if (fragment.roots.empty()) throw Error{"select a condition, a syndrome or an answer. A bare column is no fragment."};
  for (const UnitId root : fragment.roots) model.network[root].level = 0;
  model.targets.clear();
  model.measured.reset();
  keep_only(model, fragment.roots);
  fragment.parts = std::move(model);
  validate(fragment);
  return fragment;
}

Fragment fragment_of(Model parsed) {
  std::set<UnitId> named;
  for (const Unit& unit : parsed.network.units()) {
    if (!unit.name.empty()) named.insert(unit.id);
  }
  if (named.empty()) throw Error{"the text defines no unit. Write one such as: syndrome old if age >= 80"};
  return copy_fragment(std::move(parsed), named, "");
}

std::vector<std::string> paste(Surgeon& surgeon, const Fragment& fragment, std::optional<Freedom> freedom) {
  std::vector<std::string> names;
  for (const UnitId root : fragment.roots) {
    names.push_back(free_name(surgeon.model(), fragment.parts.network[root].name));
    surgeon.graft(fragment.parts, root, names.back(), freedom);
  }
  return names;
}

}  // namespace limpid::workbench
