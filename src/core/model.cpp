#include "limpid/core/model.hpp"

#include <algorithm>
#include <set>

#include "limpid/core/graph.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/text.hpp"

namespace limpid {

std::size_t Target::find_class(std::string_view label) const {
  return std::ranges::find(classes, category_key(label), category_key) - classes.begin();
}

std::vector<UnitId> Model::outputs() const {
  std::vector<UnitId> all;
  for (const Target& target : targets) all.insert(all.end(), target.outputs.begin(), target.outputs.end());
  return all;
}

std::vector<UnitId> Model::roots() const {
  std::vector<UnitId> all = outputs();
  for (const Unit& unit : network.units()) {
    if (!unit.name.empty()) all.push_back(unit.id);
  }
  return all;
}

std::size_t Model::terms() const { return count_terms(network, outputs()); }

std::vector<std::string> Model::inputs() const {
  std::vector<std::string> names;
  std::set<std::string> met;
  for (const std::string& column : columns_read()) {
    std::ranges::copy_if(network.sources_of(column), std::back_inserter(names),
                         [&](const std::string& name) { return met.insert(name).second; });
  }
  return names;
}

std::vector<std::string> Model::inputs_and_targets() const {
  std::vector<std::string> names = inputs();
  for (const Target& target : targets) names.push_back(target.name);
  return names;
}

std::vector<std::string> Model::columns_read() const {
  std::vector<std::string> names;
  std::set<std::string_view> met;
  for (const UnitId id : feeding_order(network, outputs())) {
    const auto& input = network[id].input;
    if (input && met.insert(input->column).second) names.push_back(input->column);
  }
  return names;
}

std::vector<std::string> Model::missing_spellings() const {
  std::set<std::string> spellings;
  for (const ColumnSpec& spec : schema) spellings.insert(spec.missing_spellings.begin(), spec.missing_spellings.end());
  return {spellings.begin(), spellings.end()};
}

const ColumnSpec& Model::column(const std::string& name) const {
  const auto found = std::ranges::find(schema, name, &ColumnSpec::name);
  if (found == schema.end()) throw Error{"the model's schema has no column {}.", in_quotes(name)};
  return *found;
}

void record_split(Model& model, const Table& table, const Split& split) {
  for (const bool held_out : {false, true}) {
    Rows rows = held_out ? split.held_out : split.training;
    std::ranges::sort(rows);
    SeenRows record = record_seen(table, rows, model.inputs_and_targets());
    record.held_out = held_out;
    if (!rows.empty() && std::ranges::count(model.seen, record) == 0) model.seen.push_back(std::move(record));
  }
}

std::vector<UnitId> add_outputs(Network& network, const IfThenList& list, std::size_t classes) {
  std::vector<Unit> units(classes);
  units[list.otherwise].bias = 1;
  int power = static_cast<int>(list.rules.size());
  for (const auto& rule : list.rules) {
    units[rule.answer].links.push_back({.source = rule.condition, .weight = std::ldexp(1.0, power--)});
  }
  std::vector<UnitId> outputs;
  outputs.reserve(classes);
  for (Unit& unit : units) outputs.push_back(network.add(std::move(unit)));
  return outputs;
}

std::optional<IfThenList> if_then_list(const Network& network, const Target& target) {
  if (target.task != Task::classes || target.has_cutoff()) return std::nullopt;
  std::map<double, IfThenList::Rule, std::greater<>> by_points;
  std::vector<std::size_t> biased;
  for (std::size_t answer = 0; answer < target.outputs.size(); ++answer) {
    const Unit& output = network[target.outputs[answer]];
    if (output.bias != 0) biased.push_back(answer);
    for (const Link& link : output.links) {
      if (!network[link.source].is_condition() || !by_points.try_emplace(link.weight, link.source, answer).second) {
        return std::nullopt;
      }
    }
  }
  if (biased.size() != 1 || network[target.outputs[biased[0]]].bias != 1 || by_points.size() > IfThenList::most_rules) {
    return std::nullopt;
  }
  IfThenList list{.otherwise = biased[0]};
  for (const auto& [points, rule] : by_points) {
    if (points != std::ldexp(1.0, static_cast<int>(by_points.size() - list.rules.size()))) return std::nullopt;
    list.rules.push_back(rule);
  }
  return list;
}

}  // namespace limpid
