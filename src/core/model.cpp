#include "limpid/core/model.hpp"

#include <algorithm>
#include <set>

#include "limpid/core/graph.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

void require(bool holds, std::string_view subject, std::string_view fault) {
  if (!holds) throw Error{"{} {}.", subject, fault};
}

bool is_positive(double value) { return std::isfinite(value) && value > 0; }

/// Whether the unit has one of the shapes that rule text writes in place, such as `age above 54`.
bool is_sound_cell_unit(const Network& network, const Unit& unit) {
  if (unit.links.size() != 1 || !network[unit.links[0].source].reads_number()) return false;
  const double weight = unit.links[0].weight;
  if (is_step(unit.activation)) return std::abs(weight) == 1;
  if (unit.if_missing != 0) return false;
  if (unit.activation == Activation::hinge) return std::abs(weight) == 1;
  return weight == 1 &&
         (unit.activation == Activation::linear || (unit.activation == Activation::doublings && unit.bias == 0));
}

void validate_unit(const Model& model, const Unit& unit) {
  const std::string subject = std::format("unit {}", static_cast<std::uint32_t>(unit.id));
  const bool finite = std::ranges::all_of(unit.links, [](const Link& link) { return std::isfinite(link.weight); });
  require(finite && std::isfinite(unit.bias), subject, "has a weight that is not a finite number");
  require(is_positive(unit.shape), subject, "has a shape that is not positive");
  require(unit.if_missing.value_or(0) == 0 || (unit.if_missing == 1 && unit.is_condition()), subject,
          "has an impossible value for a missing cell");
  if (!unit.input) {
    require(!unit.if_missing || is_sound_cell_unit(model.network, unit), subject,
            "cannot have a value for a missing cell");
    return;
  }
  require(unit.links.empty(), subject, "reads a column, so it cannot have links");
  const bool numeric = is_numeric(model.column(unit.input->column).kind);
  const bool tests_categories = !unit.reads_number() && !unit.input->tests_presence();
  require(tests_categories == !unit.input->categories.empty(), subject, "has the wrong list of categories");
  require(tests_categories || !unit.if_missing, subject, "cannot have a value for a missing cell");
  require(numeric ? !tests_categories : !unit.reads_number(), subject, "reads its column as the wrong kind");
}

void validate_target(const Model& model, const Target& target) {
  const std::string subject = "target " + in_quotes(target.name);
  const std::size_t classes = target.classes.size();
  if (target.task == Task::numbers) {
    require(target.outputs.size() == 1 && classes == 0 && !target.has_chances(), subject,
            "needs one output and no classes");
  } else {
    require(classes >= 2 && std::set(target.classes.begin(), target.classes.end()).size() == classes, subject,
            "needs two or more different classes");
    require(target.outputs.size() == classes || (classes == 2 && target.has_cutoff()), subject,
            "needs an output for each class");
    require(!target.growth && std::isfinite(target.cutoff), subject, "has an impossible cut-off");
  }
  if (const auto& growth = target.growth) {
    require(is_positive(growth->base) && is_positive(growth->doubling) && is_positive(growth->most), subject,
            "needs a positive base, doubling and limit");
  }
  if (const auto& odds = target.odds) {
    const bool sized = odds->factors.empty() || (odds->factors.size() == classes && !target.has_cutoff());
    require(is_positive(odds->doubling) && std::isfinite(odds->even_at) && sized &&
                std::ranges::all_of(odds->factors, is_positive),
            subject, "has impossible odds");
  }
  if (!target.certainties.empty()) {
    const auto list = if_then_list(model.network, target);
    const bool in_range =
        std::ranges::all_of(target.certainties, [](double percent) { return percent >= 0 && percent <= 100; });
    require(!target.odds && list && list->rules.size() + 1 == target.certainties.size() && in_range, subject,
            "has chances that do not match its rules");
  }
}

}  // namespace

std::vector<UnitId> Model::outputs() const {
  std::vector<UnitId> all;
  for (const Target& target : targets) all.insert(all.end(), target.outputs.begin(), target.outputs.end());
  return all;
}

std::size_t Model::terms() const { return count_terms(network, outputs()); }

std::vector<std::string> Model::inputs() const {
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

void validate(const Model& model) {
  require(!model.targets.empty(), "the model", "has no target");
  std::vector<UnitId> everything;
  std::set<std::string_view> names;
  for (const Unit& unit : model.network.units()) {
    validate_unit(model, unit);
    everything.push_back(unit.id);
    require(unit.name.empty() || names.insert(unit.name).second, "the name " + in_quotes(unit.name),
            "is given to two units");
  }
  for (const std::string& input : model.inputs()) {
    require(!names.contains(input), "the name " + in_quotes(input), "is given to both a unit and a column");
  }
  std::vector<std::size_t> uses = count_uses(model.network, everything);
  for (const UnitId id : model.outputs()) {
    const Unit& unit = model.network[id];
    require(!unit.input && !unit.if_missing && unit.activation == Activation::linear &&
                uses[model.network.index(id)]++ == 0,
            "an output", "must be a linear unit that nothing else uses");
  }
  names.clear();
  for (const Target& target : model.targets) {
    require(names.insert(target.name).second, "target " + in_quotes(target.name), "is given twice");
    validate_target(model, target);
  }
  for (const SeenRows& seen : model.seen) {
    for (const auto& [first, end] : seen.runs)
      require(first <= end && end <= seen.table_rows, "a seen row", "is outside its table");
  }
  if (model.measured) {
    const std::size_t estimates = model.measured->estimates.size();
    require(estimates == 0 || estimates == model.targets.size(), "the model", "needs one estimate for each target");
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
