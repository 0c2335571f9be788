#include "limpid/verbalize/phrases.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "limpid/core/graph.hpp"
#include "limpid/data/dates.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/table.hpp"
#include "limpid/data/text.hpp"
#include "tokens.hpp"

namespace limpid {
namespace {

/// A longer chain of `and` or `or` reads better as a syndrome, a condition to a line.
constexpr std::size_t longest_chain = 84;

std::string letters(std::size_t index) {
  return (index < 26 ? "" : letters(index / 26 - 1)) + static_cast<char>('A' + index % 26);
}

}  // namespace

double threshold_of(const Unit& unit) {
  return unit.activation == Activation::doublings ? unit.shape : -unit.bias * unit.links[0].weight;
}

std::string format_name(std::string_view name) {
  const bool plain = !name.empty() && word_length(name) == name.size() && !is_reserved(name);
  return plain ? std::string{name} : in_quotes(name, '`');
}

std::string format_signed(double value) { return (value > 0 ? "+" : "") + format_number(value); }

std::string format_points(double points) { return format_number(points) + (points == 1 ? " point" : " points"); }

std::string format_growth(const Growth& growth) {
  return std::format("{}, doubled for every {}, at most {}", format_number(growth.base), format_points(growth.doubling),
                     format_number(growth.most));
}

Phrases::Phrases(const Model& model) : model_{&model}, network_{&model.network}, names_(model.network.units().size()) {
  const std::vector<UnitId> outputs = model.outputs();
  const std::vector<UnitId> roots = model.roots();
  order_ = feeding_order(*network_, roots);
  std::vector<std::size_t> uses = count_uses(*network_, roots);
  std::set<std::string> taken;
  for (const ColumnSpec& column : model.schema) taken.insert(column.name);
  for (const Target& target : model.targets) taken.insert(target.name);
  std::set<UnitId> gated;
  for (const UnitId id : order_) {
    const Unit& unit = (*network_)[id];
    taken.insert(unit.name);
    if (is_gate(unit)) gated.insert(unit.links[0].source);
  }

  std::size_t next_letter = 0;
  for (const UnitId id : order_) {
    const Unit& unit = (*network_)[id];
    const std::size_t index = network_->index(id);
    if (unit.reads_number() || (uses[index] == 0 && unit.name.empty()) || unit.is_product() ||
        std::ranges::count(outputs, id) > 0)
      continue;
    if (unit.level > 0) {
      names_[index] = std::format("level {}", unit.level);
      defined_.push_back(id);
      continue;
    }
    const bool repeats = uses[index] > 1 && unit.links.size() > 1;
    if (unit.name.empty() && !repeats && !gated.contains(id) && in_place(id)) continue;
    names_[index] = unit.name;
    while (names_[index].empty() || (unit.name.empty() && taken.contains(names_[index])))
      names_[index] = letters(next_letter++);
    defined_.push_back(id);
  }
}

bool Phrases::is_gate(const Unit& unit) const {
  if (unit.is_cell_unit()) return true;
  if (unit.links.size() != 1 || std::abs(unit.links[0].weight) != 1) return false;
  const Unit& source = (*network_)[unit.links[0].source];
  // The only test of a condition is "not".
  if (source.is_condition())
    return unit.activation == Activation::strict_step && unit.links[0].weight < 0 && unit.bias == 1;
  return !source.reads_number() && (is_step(unit.activation) || unit.activation == Activation::hinge);
}

bool Phrases::adds_up_conditions(const Unit& unit) const {
  return !unit.links.empty() && unit.level == 0 && std::ranges::all_of(unit.links, [&](const Link& link) {
    return link.weight == 1 && (*network_)[link.source].is_condition();
  });
}

std::optional<std::size_t> Phrases::quorum(const Unit& unit) const {
  const double needed = -unit.bias;
  if (unit.activation != Activation::step || !adds_up_conditions(unit) || needed != std::floor(needed) || needed < 1 ||
      needed > static_cast<double>(unit.links.size())) {
    return std::nullopt;
  }
  return static_cast<std::size_t>(needed);
}

std::string Phrases::quorum_words(const Unit& unit) const {
  const std::size_t needed = quorum(unit).value_or(0);
  return needed == unit.links.size() ? "all of" : needed == 1 ? "any of" : std::format("at least {} of", needed);
}

bool Phrases::is_count(const Unit& unit) const {
  return unit.activation == Activation::linear && unit.bias == 0 && unit.links.size() > 1 && adds_up_conditions(unit);
}

std::string Phrases::input_phrase(const Unit& unit, const Input& input) const {
  std::string name = format_name(input.column);
  if (unit.reads_number()) return name;
  if (input.tests_presence()) {
    // "NA" is a gap among numbers but a label among categories, so the text must show which the column holds.
    const Kind kind = model_->column(input.column).kind;
    const bool kind_is_shown = !is_numeric(kind) || std::ranges::any_of(order_, [&](UnitId id) {
      return (*network_)[id].input == Input{.column = input.column};
    });
    const bool missing = input.reading == Input::Reading::missing;
    if (kind_is_shown) return name + (missing ? " is missing" : " is not missing");
    return std::format("{} has {} {}", name, missing ? "no" : "a", kind_names[kind]);
  }
  std::vector<std::string> values;
  values.reserve(input.categories.size());
  for (const std::string& category : input.categories) values.push_back(in_quotes(category));
  const bool among = input.reading == Input::Reading::among;
  const std::string_view verb = values.size() == 1 ? (among ? "is" : "is not") : (among ? "is one of" : "is none of");
  return std::format("{} {} {}{}", name, verb, joined(values, ", "),
                     unit.if_missing != 1 ? ""
                     : among              ? " or missing"
                                          : ", or missing");
}

std::string Phrases::gate_phrase(const Unit& unit) const {
  const Unit& source = (*network_)[unit.links[0].source];
  const std::string name = reference(source.id);
  const Kind kind = source.reads_number() ? model_->column(source.input.value_or(Input{}).column).kind : Kind::number;
  const bool rises = unit.links[0].weight > 0;
  const double at = threshold_of(unit);
  const std::string value = format_cell(at, kind);
  if (unit.activation == Activation::doublings) return std::format("doubling of {} above {}", name, value);
  if (unit.activation == Activation::hinge) {
    return std::format("{} {} {}", name,
                       kind == Kind::date ? (rises ? "after" : "before") : (rises ? "above" : "below"), value);
  }
  if (unit.activation == Activation::linear) {
    return at < 0 && kind == Kind::number ? std::format("({} + {})", name, format_number(-at))
                                          : std::format("({} - {})", name, value);
  }
  const bool strict = unit.activation == Activation::strict_step;
  if (source.is_condition()) return "not " + name;
  return std::format("{} {}{} {}{}", name, rises ? '>' : '<', strict ? "" : "=", value,
                     unit.if_missing == 1 ? " or missing" : "");
}

std::optional<std::string> Phrases::chain_phrase(const Unit& unit) const {
  const auto needed = quorum(unit);
  if (!needed || unit.links.size() == 1 || (needed != 1 && needed != unit.links.size())) return std::nullopt;
  std::vector<std::string> parts;
  for (const Link& link : unit.links) {
    const Unit& member = (*network_)[link.source];
    const bool has_own_conjunction = member.if_missing == 1 || member.links.size() > 1;
    if (has_own_conjunction && !is_defined(member.id)) return std::nullopt;
    parts.push_back(reference(member.id));
  }
  std::string chain = joined(parts, needed == 1 ? " or " : " and ");
  return text_length(chain) <= longest_chain ? std::optional{std::move(chain)} : std::nullopt;
}

std::optional<std::string> Phrases::in_place(UnitId id) const {
  const Unit& unit = (*network_)[id];
  if (unit.input) return input_phrase(unit, *unit.input);
  if (unit.is_product()) return reference(unit.links[0].source) + " if " + reference(unit.links[1].source);
  return is_gate(unit) ? gate_phrase(unit) : chain_phrase(unit);
}

std::string Phrases::reference(UnitId id) const {
  if ((*network_)[id].level > 0) return names_[network_->index(id)];
  return is_defined(id) ? format_name(names_[network_->index(id)]) : in_place(id).value_or("");
}

std::string Phrases::term(UnitId id) const { return ((*network_)[id].is_condition() ? "if " : "per ") + reference(id); }

std::vector<std::string> Phrases::undeclared_dates() const {
  std::vector<std::string> columns;
  for (const UnitId id : order_) {
    const auto& input = (*network_)[id].input;
    if (!(*network_)[id].reads_number() || !input || model_->column(input->column).kind != Kind::date) continue;
    const bool shown = std::ranges::any_of(order_, [&](UnitId other) {
      const Unit& unit = (*network_)[other];
      return unit.is_cell_unit() && unit.links[0].source == id && format_date(threshold_of(unit));
    });
    if (!shown) columns.push_back(input->column);
  }
  for (const Derived& derived : network_->derived) {
    std::ranges::copy_if(derived.sources(), std::back_inserter(columns), [&](const std::string& name) {
      return model_->column(name).kind == Kind::date && std::ranges::count(columns, name) == 0;
    });
  }
  return columns;
}

void name_units(Model& model) {
  const Phrases phrases{model};
  for (const UnitId id : phrases.defined()) {
    Unit& unit = model.network[id];
    if (unit.name.empty() && unit.level == 0) unit.name = phrases.reference(id);
  }
}

}  // namespace limpid
