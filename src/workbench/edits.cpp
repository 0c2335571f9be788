#include "limpid/workbench/edits.hpp"

#include <algorithm>
#include <ranges>

#include "limpid/core/graph.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/phrases.hpp"

namespace limpid::workbench {
namespace {

/// As a script names it.
std::string part(UnitId id) { return std::format("unit {}", static_cast<std::uint32_t>(id)); }

std::string name_in_script(std::string_view name) {
  if (trimmed(name).empty()) throw Error{"a name cannot be empty."};
  return in_quotes(trimmed(name), '`');
}

std::string number_in_script(std::string_view typed) {
  if (const auto number = parse_typed_number(typed)) return format_number(*number);
  throw Error{"{} is not a plain number. Write one such as 1500 or 0.25.", in_quotes(typed)};
}

std::string titles_of(const Model& model, const std::set<UnitId>& units) {
  return units.size() == 1 ? title_of(model, *units.begin()) : counted(units.size(), "unit");
}

std::string feeding(const Joint& joint) {
  return joint.feeds ? std::format("\nlink {} to {}", name_in_script(joint.name), part(*joint.feeds)) : "";
}

}  // namespace

std::optional<double> parse_typed_number(std::string_view typed) {
  std::string text{trimmed(typed)};
  if (text.starts_with('+')) text.erase(0, 1);
  const std::size_t comma = text.find(',');
  if (comma != std::string::npos && (text.size() - comma != 4 || text.starts_with('0'))) text[comma] = '.';
  return parse_number(text);
}

std::string title_of(const Model& model, UnitId id) {
  constexpr std::size_t longest = 70;
  for (const Target& target : model.targets) {
    const std::size_t k = std::ranges::find(target.outputs, id) - target.outputs.begin();
    if (k == target.outputs.size()) continue;
    return target.task == Task::numbers ? target.name
                                        : "the points for " + in_quotes(target.classes[target.has_cutoff() ? 1 : k]);
  }
  if (!model.network[id].name.empty()) return model.network[id].name;
  const std::string phrase = Phrases{model}.reference(id);
  const std::size_t space = phrase.find(' ', longest);
  return space == std::string::npos ? phrase : phrase.substr(0, space) + " …";
}

std::optional<double> threshold_in(const Model& model, UnitId id) {
  for (const Target& target : model.targets) {
    if (target.has_cutoff() && target.outputs[0] == id) return target.cutoff;
  }
  const Unit& unit = model.network[id];
  const bool compares = is_step(unit.activation) || unit.activation == Activation::hinge;
  if (unit.input || unit.links.empty() || !(compares || unit.activation == Activation::doublings)) return std::nullopt;
  if (unit.links.size() > 1) return 0.0 - unit.bias;
  if (model.network[unit.links[0].source].is_condition() || std::abs(unit.links[0].weight) != 1) return std::nullopt;
  return threshold_of(unit) + 0.0;
}

std::optional<Freedom> freedom_of(const Model& model, UnitId id) {
  std::set<Freedom> found;
  for (const UnitId each : feeding_order(model.network, {&id, 1})) {
    for (const Link& link : model.network[each].is_leaf() ? std::span<const Link>{} : model.network[each].links)
      found.insert(link.frozen ? Freedom::frozen : link.is_protected ? Freedom::trainable : Freedom::prunable);
  }
  return found.size() == 1 ? std::optional{*found.begin()} : std::nullopt;
}

Edit cut(const Sheet& sheet, const Selection& selection) {
  const Model& model = *sheet.model;
  if (const auto& ends = selection.link) {
    return {sheet.id, std::format("cut {} in {}", part(ends->first), part(ends->second)),
            std::format("Cut {} from {}", title_of(model, ends->first), title_of(model, ends->second))};
  }
  if (!selection.column.empty())
    return {sheet.id, "cut input " + in_quotes(selection.column, '`'), "Cut column " + selection.column};
  // Users go first, and may take others of the selection with them.
  Surgeon trial{model};
  std::vector<std::string> lines;
  std::set<UnitId> units;
  const std::vector<UnitId> order = feeding_order(model.network, model.roots());
  for (const UnitId id : std::views::reverse(order)) {
    if (!selection.units.contains(id) || std::ranges::count(model.outputs(), id) > 0) continue;
    if (!std::ranges::binary_search(trial.model().network.units(), id, {}, &Unit::id)) continue;
    if (selection.units.size() > 1) trial.cut_unit(id);
    lines.push_back("cut " + part(id));
    units.insert(id);
  }
  if (lines.empty()) throw Error{"an answer cannot be cut, only what feeds it."};
  return {sheet.id, joined(lines, "\n"), "Cut " + titles_of(model, units)};
}

Edit merge(const Sheet& sheet, UnitId old, UnitId kept) {
  return {sheet.id, std::format("merge {} into {}", part(old), part(kept)),
          std::format("Merge {} into {}", title_of(*sheet.model, old), title_of(*sheet.model, kept))};
}

Edit link(const Sheet& sheet, UnitId source, UnitId unit) {
  return {sheet.id, std::format("link {} to {}", part(source), part(unit)),
          std::format("Link {} to {}", title_of(*sheet.model, source), title_of(*sheet.model, unit))};
}

Edit rewire(const Sheet& sheet, UnitId source, UnitId unit, UnitId new_source) {
  return {sheet.id, std::format("replace {} in {} by {}", part(source), part(unit), part(new_source)),
          std::format("Replace {} by {}", title_of(*sheet.model, source), title_of(*sheet.model, new_source))};
}

Edit rename(const Sheet& sheet, UnitId id, std::string_view name) {
  return {sheet.id, std::format("rename {} to {}", part(id), name_in_script(name)),
          std::format("Rename {} to {}", title_of(*sheet.model, id), trimmed(name))};
}

Edit set_freedom(const Sheet& sheet, const std::set<UnitId>& units, Freedom freedom) {
  std::vector<std::string> lines;
  for (const UnitId id : units) lines.push_back(std::format("make {} {}", part(id), freedom_names[freedom]));
  return {sheet.id, joined(lines, "\n"),
          std::format("Make {} {}", titles_of(*sheet.model, units), freedom_names[freedom])};
}

Edit set_weight(const Sheet& sheet, UnitId source, UnitId unit, std::string_view number) {
  const std::string value = number_in_script(number);
  return {sheet.id, std::format("set weight of {} in {} to {}", part(source), part(unit), value),
          std::format("Set the weight of {} to {}", title_of(*sheet.model, source), value)};
}

Edit set_bias(const Sheet& sheet, UnitId id, std::string_view number) {
  const std::string value = number_in_script(number);
  return {sheet.id, std::format("set bias of {} to {}", part(id), value),
          std::format("Let {} start from {}", title_of(*sheet.model, id), value)};
}

Edit set_threshold(const Sheet& sheet, UnitId id, std::string_view number) {
  // Only with the year first, since 03/04/2020 has two meanings.
  const auto date = trimmed(number).find('-', 1) == 4 ? parse_date(trimmed(number)) : std::nullopt;
  return {sheet.id,
          std::format("set threshold of {} to {}", part(id), date ? format_number(*date) : number_in_script(number)),
          std::format("Set the threshold of {} to {}", title_of(*sheet.model, id), trimmed(number))};
}

Edit join(const Sheet& sheet, const std::set<UnitId>& units, const Joint& joint) {
  std::vector<std::string> parts;
  std::ranges::transform(units, std::back_inserter(parts), part);
  const std::string how =
      joint.needed
          ? std::format("if at least {}", *joint.needed)
          : std::format("= {}", joint.activation == Activation::linear ? "sum" : activation_names[joint.activation]);
  return {sheet.id,
          std::format("add {} {} of {}{}", name_in_script(joint.name), how, joined(parts, ", "), feeding(joint)),
          std::format("Join {} as {}", counted(units.size(), "unit"), trimmed(joint.name))};
}

Edit add_condition(const Sheet& sheet, std::string_view condition, const Joint& joint) {
  return {sheet.id, std::format("add {} if {}{}", name_in_script(joint.name), condition, feeding(joint)),
          std::format("Add {}", trimmed(joint.name))};
}

Branch new_network(const Sheet& sheet) { return {sheet.id, "New network", "cut everything"}; }

Branch extract(const Sheet& sheet, UnitId id) {
  const std::string& own = sheet.model->network[id].name;
  const std::string name = own.empty() ? free_name(*sheet.model, "part") : own;
  return {sheet.id, name, std::format("extract {} as {}", part(id), name_in_script(name))};
}

}  // namespace limpid::workbench
