#include "limpid/prune/surgery.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/graph.hpp"
#include "limpid/core/surgery.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/text.hpp"
#include "recipe/edits.hpp"

namespace limpid {
namespace {

constexpr std::size_t most_rows_averaged = 5000;

bool is_output(const Model& model, UnitId id) { return std::ranges::count(model.outputs(), id) > 0; }

Unit& computing_unit(Model& model, UnitId id) {
  Unit& unit = model.network[id];
  if (unit.is_leaf())
    throw Error{"a test of a column has no links of its own to change. Set its threshold, or cut it."};
  if (unit.is_product()) throw Error{"an amount with a condition is one term. Cut it, and add another."};
  return unit;
}

Link& link_from(Unit& unit, UnitId source) {
  const auto link = std::ranges::find(unit.links, source, &Link::source);
  if (link == unit.links.end()) throw Error{"there is no link between these two."};
  return *link;
}

void require_no_cycle(const Model& model, UnitId source, UnitId unit) {
  if (is_output(model, source)) throw Error{"the points of an answer cannot feed anything."};
  if (std::ranges::count(feeding_order(model.network, {&source, 1}), unit) > 0)
    throw Error{"that would make a cycle: the unit feeds this source already."};
}

/// Whether it holds if so many of its conditions do.
bool is_syndrome(const Network& network, const Unit& unit) {
  return unit.activation == Activation::step && !unit.is_leaf() && unit.bias == std::floor(unit.bias) &&
         std::ranges::all_of(unit.links,
                             [&](const Link& link) { return link.weight == 1 && network[link.source].is_condition(); });
}

/// Enough digits for a change of this size.
double moved_by(double value, double change) {
  return change == 0 ? value
                     : round_to_power(value + change,
                                      std::min(leading_power(change) - 1, value == 0 ? 400 : leading_power(value) - 2));
}

/// What units give on the rows that may be learned from.
class Evidence {
 public:
  /// A syndrome that loses a condition does without it or, if it `assumes`, takes it to be as it mostly is.
  Evidence(const Model& model, const Table* table, bool assumes = false)
      : model_{model}, table_{table}, assumes_{assumes} {
    if (table == nullptr) return;
    std::vector<SeenRows> records = model.seen;
    std::erase_if(records, [](const SeenRows& record) { return record.held_out; });
    const std::vector<bool> trained = find_seen(records, *table);
    rows_ = table->all_rows();
    if (std::ranges::count(trained, true) > 0) std::erase_if(rows_, [&](Row row) { return !trained[row]; });
    rows_ = spaced(rows_, most_rows_averaged);
  }

  /// Empty without a table.
  [[nodiscard]] std::vector<double> values(UnitId id) const {
    return rows_.empty() ? std::vector<double>{} : unit_values(model_.network, {&id, 1}, *table_, rows_)[0];
  }

  /// Cuts the link in a copy of the model. A unit that is left without links goes too, and so does a product.
  void cut(Model& copy, UnitId source, UnitId id) const {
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

  void remove(Model& copy, UnitId id) const {
    copy.network[id].name.clear();
    for (const Unit& user : model_.network.units()) cut(copy, id, user.id);
  }

 private:
  const Model& model_;
  const Table* table_;
  bool assumes_;
  Rows rows_;
};

void adopt_columns(Model& model, const Schema& columns) {
  for (const ColumnSpec& column : columns) {
    const auto known = std::ranges::find(model.schema, column.name, &ColumnSpec::name);
    if (std::ranges::count(model.targets, column.name, &Target::name) > 0)
      throw Error{"that reads the target {}, which would give the answer away.", in_quotes(column.name)};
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

std::string free_name(const Model& model, const std::string& wanted) {
  std::string name = wanted;
  for (int number = 2; std::ranges::count(model.network.units(), name, &Unit::name) +
                           std::ranges::count(model.schema, name, &ColumnSpec::name) >
                       0;
       ++number)
    name = std::format("{}_{}", wanted, number);
  return name;
}

void give_freedom(Network& network, UnitId root, Freedom freedom) {
  for (const UnitId id : feeding_order(network, {&root, 1})) {
    if (network[id].is_leaf()) continue;
    for (Link& link : network[id].links)
      std::tie(link.frozen, link.is_protected) = std::pair{freedom == Freedom::frozen, freedom != Freedom::prunable};
  }
}

/// Keeps a list's outputs in the form of one, and each rule's chance only if no rule has changed.
void keep_lists(Model& model, const Model& before) {
  for (std::size_t t = 0; t < model.targets.size() && t < before.targets.size(); ++t) {
    Target& target = model.targets[t];
    if (target.odds || !if_then_list(before.network, before.targets[t]) || target.outputs != before.targets[t].outputs)
      continue;
    const auto is_unchanged = [&](UnitId id) {
      const Unit& unit = model.network[id];
      const auto known = std::ranges::find(before.network.units(), id, &Unit::id);
      return known != before.network.units().end() && unit.bias == known->bias && unit.shape == known->shape &&
             std::ranges::equal(unit.links, known->links, [](const Link& a, const Link& b) {
               return a.source == b.source && a.weight == b.weight;
             });
    };
    if (!std::ranges::all_of(feeding_order(model.network, target.outputs), is_unchanged)) target.certainties.clear();
    std::map<double, Link*, std::greater<>> rules;
    bool is_list = true;
    for (const UnitId output : target.outputs) {
      for (Link& link : model.network[output].links) {
        is_list &= link.weight >= 2 && link.weight == std::exp2(std::ilogb(link.weight)) &&
                   model.network[link.source].is_condition() && rules.try_emplace(link.weight, &link).second;
      }
      is_list &= model.network[output].bias == before.network[output].bias;
    }
    int power = static_cast<int>(rules.size());
    for (const auto& [weight, link] : is_list ? rules : decltype(rules){}) link->weight = std::ldexp(1.0, power--);
  }
}

}  // namespace

Surgeon::Surgeon(Model model, const Table* table) : model_{std::move(model)}, table_{table} { validate(model_); }

template <typename Edit>
void Surgeon::edit(Edit change) {
  Model copy = model_;
  change(copy);
  copy.measured.reset();
  keep_only(copy, copy.roots());
  keep_lists(copy, model_);
  validate(copy);
  model_ = std::move(copy);
}

void Surgeon::cut_link(UnitId source, UnitId unit) {
  edit([&](Model& copy) {
    link_from(computing_unit(copy, unit), source);
    Evidence{model_, table_}.cut(copy, source, unit);
  });
}

void Surgeon::cut_unit(UnitId id) {
  if (is_output(model_, id)) throw Error{"the points of an answer cannot be cut, only what feeds them."};
  edit([&](Model& copy) { Evidence{model_, table_}.remove(copy, id); });
}

void Surgeon::cut_input(const std::string& column) {
  edit([&](Model& copy) {
    const Evidence evidence{model_, table_, true};
    bool found = false;
    for (const Unit& unit : model_.network.units()) {
      if (!reads(model_.network, unit, column)) continue;
      evidence.remove(copy, unit.id);
      found = true;
    }
    if (!found) throw Error{"the rules do not read {}. {}", in_quotes(column), suggestion(column, model_.inputs())};
  });
}

void Surgeon::cut_all() {
  edit([&](Model& copy) {
    copy.network = {};
    for (Target& target : copy.targets) {
      target = {.name = target.name,
                .task = target.task,
                .classes = target.classes,
                .cutoff = target.classes.size() == 2 ? 1.0 : 0.0};
      if (target.task == Task::classes) target.odds = Odds{.even_at = target.cutoff / 2};
      do {
        target.outputs.push_back(copy.network.add({}));
      } while (target.classes.size() > 2 && target.outputs.size() < target.classes.size());
    }
    // Nothing is left of what the rows taught it.
    copy.seen.clear();
    copy.roles = {};
  });
}

void Surgeon::set_weight(UnitId source, UnitId unit, double weight) {
  edit([&](Model& copy) {
    Unit& user = computing_unit(copy, unit);
    std::vector<Link>& links = user.links;
    auto link = std::ranges::find(links, source, &Link::source);
    if (link == links.end()) {
      require_no_cycle(copy, source, unit);
      const bool needs_all = is_syndrome(copy.network, user) && -user.bias == std::ssize(links);
      if (needs_all && weight == 1 && copy.network[source].is_condition()) --user.bias;
      link = links.insert(
          std::ranges::find_if(links, [&](const Link& each) { return copy.network[each.source].level > 0; }), {source});
    }
    link->weight = weight;
    link->allowed.clear();
  });
}

void Surgeon::rewire(UnitId source, UnitId unit, UnitId new_source) {
  edit([&](Model& copy) {
    require_no_cycle(copy, new_source, unit);
    link_from(computing_unit(copy, unit), source).source = new_source;
  });
}

void Surgeon::set_threshold(UnitId id, double value) {
  edit([&](Model& copy) {
    Unit& unit = copy.network[id];
    const auto target = std::ranges::find_if(
        copy.targets, [&](const Target& each) { return each.has_cutoff() && each.outputs[0] == id; });
    if (target != copy.targets.end()) {
      target->cutoff = value;
    } else if (unit.activation == Activation::doublings) {
      unit.shape = value;
    } else if (unit.input || (!is_step(unit.activation) && unit.activation != Activation::hinge)) {
      throw Error{
          "this has no threshold. Only conditions on numbers, syndromes, hinges and the points of two classes do."};
    } else if (unit.links.size() > 1 && is_syndrome(copy.network, unit) &&
               (value < 1 || value > unit.links.size() || value != std::floor(value))) {
      throw Error{"the syndrome has {}, so it needs a whole number from 1 to {}.",
                  counted(unit.links.size(), "condition"), unit.links.size()};
    } else {
      unit.bias = 0.0 - value * (unit.links.size() == 1 ? unit.links[0].weight : 1);
    }
  });
}

void Surgeon::set_bias(UnitId id, double value) {
  edit([&](Model& copy) { computing_unit(copy, id).bias = value; });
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

void Surgeon::merge(UnitId old, UnitId kept) {
  if (is_output(model_, old)) throw Error{"the points of an answer cannot be merged."};
  require_no_cycle(model_, kept, old);
  for (const Unit& user : model_.network.units()) {
    if (user.is_cell_unit() && user.links[0].source == old)
      throw Error{"the rules have thresholds on this column, which cannot move to another. Cut the input instead."};
  }
  edit([&](Model& copy) {
    const Evidence evidence{model_, table_};
    const Line line = fit_line(evidence.values(kept), evidence.values(old));
    // One condition stands in for another as it is, or for its opposite.
    const bool as_it_is = table_ == nullptr || (copy.network[old].is_condition() && copy.network[kept].is_condition());
    copy.network[old].name.clear();
    if (as_it_is) {
      replace_source(copy.network, old, line.slope >= 0 ? kept : add_opposite(copy.network, kept));
    } else {
      replace_source(copy.network, old, kept, round_to_digits(line.slope, 3), round_to_digits(line.intercept, 3));
    }
    // Sums and products of short decimals leave dust in the last digits.
    for (const Unit& user : model_.network.units()) {
      if (std::ranges::count(user.links, old, &Link::source) == 0) continue;
      Unit& unit = copy.network[user.id];
      if (unit.bias != user.bias) unit.bias = round_to_digits(unit.bias, 8);
      for (Link& link : unit.links) link.weight = link.source == kept ? round_to_digits(link.weight, 8) : link.weight;
    }
  });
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

UnitId Surgeon::graft(const Model& from, UnitId root, const std::string& name, Freedom freedom) {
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

    give_freedom(fragment.network, root, freedom);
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
  const auto found = std::ranges::find(target.classes, category_key(label.value_or("")), category_key);
  if (found == target.classes.end())
    throw Error{"say which of its classes the fragment stands for. {}", suggestion(label.value_or(""), target.classes)};
  return add_ballots(model.network, target, target.outputs)[found - target.classes.begin()];
}

}  // namespace limpid
