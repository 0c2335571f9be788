#include <algorithm>
#include <set>

#include "limpid/core/graph.hpp"
#include "limpid/core/model.hpp"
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

/// Products and levels have a place in rule text only as lines of a sum.
void validate_parts(const Model& model, std::span<const std::size_t> uses) {
  const Network& network = model.network;
  const std::vector<UnitId> outputs = model.outputs();
  const auto is_plain_sum = [](const Unit& unit) { return !unit.is_leaf() && unit.activation == Activation::linear; };
  for (const Unit& unit : network.units()) {
    const bool is_output = std::ranges::count(outputs, unit.id) > 0;
    if (unit.is_product() || unit.level > 0) {
      require(is_plain_sum(unit) && unit.name.empty() && !is_output && uses[network.index(unit.id)] <= 1,
              "a product or a level", "must be linear, have no name and be used once");
    }
    if (unit.is_product()) {
      require(unit.links.size() == 2 && unit.bias == 0 && unit.level == 0 &&
                  std::ranges::count(unit.links, 1.0, &Link::weight) == 2 &&
                  !network[unit.links[0].source].is_condition() && network[unit.links[1].source].is_condition(),
              "a product", "must be of an amount and a condition");
    }
    std::size_t level = 0;
    for (const Link& link : unit.links) {
      const Unit& source = network[link.source];
      require(!source.is_product() || (is_plain_sum(unit) && !unit.is_product()), "a product", "can only feed a sum");
      if (source.level == 0 && level == 0) continue;
      require(is_output && model.targets.size() == 1 && link.weight == 1 &&
                  source.level > std::max<std::size_t>(level, 1) && source.level <= most_levels,
              "levels", "must come last in the outputs of a single target, in order from 2");
      level = source.level;
    }
  }
  for (const Derived& derived : network.derived) {
    validate(derived);
    require(std::ranges::count(network.derived, derived.name, &Derived::name) == 1 &&
                model.column(derived.name).kind == Kind::number &&
                std::ranges::count(model.targets, derived.name, &Target::name) == 0,
            "the derived column " + in_quotes(derived.name), "must be a number, declared once, and no target");
    for (const std::string& source : derived.sources()) {
      require(is_numeric(model.column(source).kind) && network.find_derived(source) == nullptr,
              "the derived column " + in_quotes(derived.name), "can only read a table's own numbers and dates");
    }
  }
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
  require(target.least_lead == 0 ||
              (is_positive(target.least_lead) && target.task == Task::classes && target.certainties.empty()),
          subject, "has an impossible band of undecided rows");
  require(target.least_lead == 0 || std::ranges::count(target.classes, undecided_label, folded) == 0, subject,
          "cannot leave rows undecided, because one of its classes has that name");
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
  std::vector<std::string> columns = model.inputs();
  for (const Derived& derived : model.network.derived) columns.push_back(derived.name);
  for (const std::string& input : columns) {
    require(!names.contains(input), "the name " + in_quotes(input), "is given to both a unit and a column");
  }
  std::vector<std::size_t> uses = count_uses(model.network, everything);
  validate_parts(model, uses);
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

}  // namespace limpid
