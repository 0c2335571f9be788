#include "limpid/core/surgery.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/graph.hpp"

namespace limpid {

namespace {

Unit opposite_of(Unit leaf) {
  using Reading = Input::Reading;
  leaf.name.clear();
  if (auto& input = leaf.input; input && input->tests_presence()) {
    input->reading = input->reading == Reading::missing ? Reading::present : Reading::missing;
    return leaf;
  }
  if (auto& input = leaf.input) {
    input->reading = input->reading == Reading::among ? Reading::not_among : Reading::among;
  } else {
    leaf.activation = leaf.activation == Activation::step ? Activation::strict_step : Activation::step;
    std::tie(leaf.bias, leaf.links[0].weight) = std::pair{0.0 - leaf.bias, -leaf.links[0].weight};
  }
  leaf.if_missing = 1 - leaf.if_missing.value_or(0);
  return leaf;
}

/// Holds where a rule for this answer does, and no earlier rule for another.
UnitId add_list_ballot(Network& network, const IfThenList& list, std::size_t answer) {
  std::vector<Link> passed;
  std::vector<Link> ways;
  for (const IfThenList::Rule& rule : list.rules) {
    if (rule.answer == answer) {
      std::vector<Link> members = passed;
      members.push_back({rule.condition});
      ways.push_back({add_syndrome(network, members, members.size())});
    } else {
      passed.push_back({add_opposite(network, rule.condition)});
    }
  }
  if (list.otherwise == answer) ways.push_back({add_syndrome(network, passed, passed.size())});
  return add_syndrome(network, std::move(ways), 1);
}

}  // namespace

UnitId add_syndrome(Network& network, std::vector<Link> members, double needed) {
  return members.size() == 1
             ? members[0].source
             : network.add({.activation = Activation::step, .bias = 0.0 - needed, .links = std::move(members)});
}

UnitId add_opposite(Network& network, UnitId condition) {
  const Unit& unit = network[condition];
  if (unit.is_leaf() && unit.name.empty()) return network.add(opposite_of(unit));
  const bool negates = unit.activation == Activation::strict_step && unit.bias == 1 && unit.links.size() == 1 &&
                       unit.links[0].weight == -1 && network[unit.links[0].source].is_condition();
  if (negates) return unit.links[0].source;
  return network.add({.activation = Activation::strict_step, .bias = 1, .links = {{condition, -1}}});
}

bool is_structural(const Network& network, const Unit& unit, const Link& link) {
  const bool tests_one = unit.links.size() == 1 && std::abs(link.weight) == 1 && unit.activation == Activation::hinge;
  return unit.is_product() || unit.is_cell_unit() || tests_one || network[link.source].level > 0;
}

void cut_link(Unit& unit, UnitId source, double value) {
  std::erase_if(unit.links, [&](const Link& link) {
    if (link.source == source) unit.bias += link.weight * value;
    return link.source == source;
  });
}

void replace_source(Network& network, UnitId old, UnitId by, double scale, double shift) {
  for (const Unit& user : network.units()) {
    Unit& unit = network[user.id];
    for (std::size_t i = unit.links.size(); i-- > 0;) {
      Link& link = unit.links[i];
      if (link.source != old) continue;
      unit.bias += link.weight * shift;
      link.weight *= scale;
      // Links that carry a mark stay apart, so that the mark keeps its meaning.
      const auto twin = std::ranges::find_if(unit.links, [&](const Link& other) {
        return &other != &link && other == Link{by, other.weight} && link == Link{old, link.weight};
      });
      link.source = by;
      if (twin == unit.links.end()) continue;
      twin->weight += link.weight;
      unit.links.erase(unit.links.begin() + i);
    }
  }
}

void fold_constants(Model& model) {
  Network& network = model.network;
  for (const UnitId id : feeding_order(network, model.outputs())) {
    Unit& unit = network[id];
    if (unit.is_product()) continue;
    for (const Link& link : std::vector{unit.links}) {
      const Unit& source = network[link.source];
      if (source.input || !source.links.empty() || source.level > 0) continue;
      double value = source.bias;
      activate(source, {&value, 1});
      cut_link(unit, source.id, value);
    }
  }
}

std::vector<UnitId> graft(Network& into, const Network& from, std::span<const UnitId> roots) {
  std::map<UnitId, UnitId> copies;
  for (const UnitId id : feeding_order(from, roots)) {
    Unit unit = from[id];
    for (Link& link : unit.links) link.source = copies.at(link.source);
    if (std::ranges::count(into.units(), unit.name, &Unit::name) > 0) unit.name.clear();
    copies[id] = unit.input && unit.reads_number() ? into.number_input(unit.input->column) : into.add(std::move(unit));
  }
  std::vector<UnitId> copied;
  for (const UnitId root : roots) copied.push_back(copies.at(root));
  return copied;
}

std::vector<UnitId> add_ballots(Network& network, const Target& target, std::span<const UnitId> points) {
  if (const auto list = if_then_list(network, {.classes = target.classes, .outputs = {points.begin(), points.end()}})) {
    std::vector<UnitId> ballots;
    for (std::size_t answer = 0; answer < points.size(); ++answer)
      ballots.push_back(add_list_ballot(network, *list, answer));
    return ballots;
  }
  if (target.has_cutoff()) {
    return {network.add({.activation = Activation::strict_step, .bias = target.cutoff, .links = {{points[0], -1}}}),
            network.add({.activation = Activation::step, .bias = 0.0 - target.cutoff, .links = {{points[0]}}})};
  }
  std::vector<std::vector<Link>> wins(points.size());
  for (std::size_t k = 0; k < points.size(); ++k) {
    for (std::size_t later = k + 1; later < points.size(); ++later) {
      const UnitId lead = network.add({.links = {{points[k]}, {points[later], -1}}});
      wins[k].push_back({network.add({.activation = Activation::step, .links = {{lead}}})});
      wins[later].push_back({network.add({.activation = Activation::strict_step, .links = {{lead, -1}}})});
    }
  }
  std::vector<UnitId> ballots;
  for (std::vector<Link>& leads : wins) ballots.push_back(add_syndrome(network, std::move(leads), points.size() - 1));
  return ballots;
}

void keep_only(Model& model, std::span<const UnitId> roots) {
  std::vector<Unit> units;
  std::set<std::string> read;
  for (const UnitId id : feeding_order(model.network, roots)) {
    if (const auto& input = units.emplace_back(model.network[id]).input) read.insert(input->column);
  }
  std::vector<Derived> derived = std::move(model.network.derived);
  std::erase_if(derived, [&](const Derived& each) { return !read.contains(each.name); });
  model.network = Network{std::move(units)};
  model.network.derived = std::move(derived);
}

void drop_unused(Model& model) {
  keep_only(model, model.outputs());
  // Tables are read for the columns that the rules need, so only those can identify one.
  const std::vector<std::string> needed = model.inputs_and_targets();
  for (SeenRows& seen : model.seen) {
    for (auto* checksums : {&seen.checksums, &seen.unordered_checksums})
      std::erase_if(*checksums, [&](const auto& entry) { return std::ranges::count(needed, entry.first) == 0; });
  }
  if (!model.measured) return;
  std::erase_if(model.measured->coverage, [&](const auto& entry) {
    return !std::ranges::binary_search(model.network.units(), entry.first, {}, &Unit::id);
  });
}

}  // namespace limpid
