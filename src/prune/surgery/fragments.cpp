// The edits that treat a unit and all that feeds it as one.
#include <algorithm>
#include <set>

#include "limpid/core/graph.hpp"
#include "limpid/core/surgery.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/text.hpp"
#include "limpid/prune/surgery.hpp"
#include "surgery/evidence.hpp"

namespace limpid {
namespace {

void adopt_columns(Model& model, const Schema& columns) {
  for (const ColumnSpec& column : columns) {
    const auto known = std::ranges::find(model.schema, column.name, &ColumnSpec::name);
    if (std::ranges::count(model.targets, column.name, &Target::name) > 0)
      throw Error{"that reads the target {}, which would give the answer away.", in_quotes(column.name)};
    if (std::ranges::count(model.network.units(), column.name, &Unit::name) > 0)
      throw Error{"that reads a column {}, but a unit has this name here. Rename the unit.", in_quotes(column.name)};
    if (known == model.schema.end()) {
      model.schema.push_back(column);
      continue;
    }
    if (is_numeric(known->kind) != is_numeric(column.kind)) {
      throw Error{"column {} holds {} in this model, but is read as {} there.", in_quotes(column.name),
                  is_numeric(known->kind) ? "numbers" : "categories",
                  is_numeric(column.kind) ? "numbers" : "categories"};
    }
    if (known->labels.empty()) known->labels = column.labels;
    known->set_aside.clear();
    std::ranges::copy_if(
        column.missing_spellings, std::back_inserter(known->missing_spellings),
        [&](const std::string& spelling) { return std::ranges::count(known->missing_spellings, spelling) == 0; });
  }
}

void give_freedom(Network& network, UnitId root, Freedom freedom) {
  for (const UnitId id : feeding_order(network, {&root, 1})) {
    if (network[id].is_leaf()) continue;
    for (Link& link : network[id].links)
      std::tie(link.frozen, link.is_protected) = std::pair{freedom == Freedom::frozen, freedom != Freedom::prunable};
  }
}

}  // namespace

std::string free_name(const Model& model, const std::string& wanted) {
  std::string name = wanted;
  for (int number = 2; std::ranges::count(model.network.units(), name, &Unit::name) +
                           std::ranges::count(model.schema, name, &ColumnSpec::name) >
                       0;
       ++number)
    name = std::format("{}_{}", wanted, number);
  return name;
}

void Surgeon::rename(UnitId id, const std::string& name) {
  if (is_output(model_, id) || model_.network[id].reads_number())
    throw Error{"columns and targets have the table's names, which cannot be changed here."};
  if (trimmed(name).empty()) throw Error{"a name cannot be empty."};
  if (name != model_.network[id].name && free_name(model_, name) != name)
    throw Error{"the name {} is taken by a unit or a column.", in_quotes(name)};
  edit([&](Model& copy) { copy.network[id].name = name; });
}

void Surgeon::set_freedom(UnitId id, Freedom freedom) {
  edit([&](Model& copy) { give_freedom(copy.network, id, freedom); });
}

void Surgeon::with_units(Network extended, const Schema& columns, const std::function<void()>& use) {
  Model before = model_;
  try {
    adopt_columns(model_, columns);
    model_.network = std::move(extended);
    use();
    edit([](Model& /*copy*/) {});
  } catch (...) {
    model_ = std::move(before);
    throw;
  }
}

UnitId Surgeon::graft(const Model& from, UnitId root, const std::string& name, std::optional<Freedom> freedom) {
  UnitId copied{};
  edit([&](Model& copy) {
    Model fragment = from;
    fragment.targets.clear();
    keep_only(fragment, {&root, 1});
    std::set<std::string> columns;
    for (const Unit& unit : fragment.network.units()) {
      if (!unit.input) continue;
      const Derived* theirs = fragment.network.find_derived(unit.input->column);
      const Derived* own = copy.network.find_derived(unit.input->column);
      if (own != nullptr && (theirs == nullptr || *own != *theirs))
        throw Error{"column {} is derived in another way in this model.", in_quotes(own->name)};
      if (theirs != nullptr && own == nullptr) {
        if (std::ranges::any_of(copy.network.units(),
                                [&](const Unit& each) { return each.input && each.input->column == theirs->name; }))
          throw Error{"column {} is derived there, but is the table's own in this model.", in_quotes(theirs->name)};
        copy.network.derived.push_back(*theirs);
      }
      columns.insert(unit.input->column);
      std::ranges::copy(fragment.network.sources_of(unit.input->column), std::inserter(columns, columns.end()));
    }
    for (const std::string& column : columns) adopt_columns(copy, {from.column(column)});

    if (freedom) give_freedom(fragment.network, root, *freedom);
    if (name.empty() || fragment.network[root].reads_number())
      throw Error{"a fragment needs a name, and cannot be a bare column."};
    if (free_name(copy, name) != name)
      throw Error{"the name {} is taken in this model. Give the fragment another with 'as'.", in_quotes(name)};
    Model named = copy;
    named.network.add({.name = name});
    for (const Unit& each : fragment.network.units()) {
      Unit& unit = fragment.network[each.id];
      unit.level = 0;
      unit.name = unit.id == root ? name : unit.name.empty() ? "" : free_name(named, unit.name);
      named.network.add({.name = unit.name});
    }
    copied = limpid::graft(copy.network, fragment.network, {&root, 1})[0];
    std::ranges::copy_if(from.seen, std::back_inserter(copy.seen),
                         [&](const SeenRows& record) { return std::ranges::count(model_.seen, record) == 0; });
  });
  return copied;
}

void Surgeon::extract(UnitId id, const std::string& name) {
  if (is_output(model_, id)) throw Error{"the points of an answer are the whole model already."};
  edit([&](Model& copy) {
    copy.network[id].level = 0;
    Target target{.name = name, .task = Task::numbers, .outputs = {copy.network.add({.links = {{id}}})}};
    if (copy.network[id].is_condition())
      std::tie(target.task, target.classes, target.cutoff) =
          std::tuple{Task::classes, std::vector<std::string>{"no", "yes"}, 1};
    copy.targets = {target};
    keep_only(copy, target.outputs);
  });
}

UnitId add_answer(Model& model, const std::optional<std::string>& label) {
  if (model.targets.empty()) throw Error{"those rules give no answer. Name a unit instead."};
  const Target& target = model.targets[0];
  if (model.targets.size() > 1 || target.growth)
    throw Error{
        "only the answer of a single target that does not grow by factors can be a fragment. Name a unit instead."};
  if (target.task == Task::numbers) return target.outputs[0];
  const std::size_t found = target.find_class(label.value_or(""));
  if (found == target.classes.size())
    throw Error{"say which of its classes the fragment stands for. {}", suggestion(label.value_or(""), target.classes)};
  return add_ballots(model.network, target, target.outputs)[found];
}

}  // namespace limpid
