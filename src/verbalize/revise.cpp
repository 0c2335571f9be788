// Matches the units of edited rule text with those of the model that it was printed from.

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

#include "limpid/core/graph.hpp"
#include "limpid/core/surgery.hpp"
#include "limpid/verbalize/phrases.hpp"
#include "limpid/verbalize/rule_text.hpp"

namespace limpid {
namespace {

class Matcher {
 public:
  Matcher(const Model& old, const Model& revised) : old_{old}, revised_{revised}, old_phrases_{old}, phrases_{revised} {
    match_outputs();
    std::map<std::string, UnitId> by_name;
    for (const UnitId id : old_phrases_.defined()) {
      if (old.network[id].level == 0) by_name[old_phrases_.reference(id)] = id;
    }
    for (const Unit& unit : revised.network.units()) {
      const auto named = by_name.find(unit.name.empty() ? "" : format_name(unit.name));
      if (named != by_name.end()) pair(unit.id, named->second);
      const auto same = unit.reads_number() ? std::ranges::find(old.network.units(), unit.input, &Unit::input)
                                            : old.network.units().end();
      if (same != old.network.units().end()) pair(unit.id, same->id);
    }
    const std::vector<UnitId> order = feeding_order(revised.network, revised.roots());
    for (const UnitId id : std::views::reverse(order)) match_sources(id);
  }

  /// The old unit for each revised one that has one.
  std::map<UnitId, UnitId> twins;

 private:
  void pair(UnitId id, UnitId old) {
    if (!twins.contains(id) && taken_.insert(old).second) twins[id] = old;
  }

  void match_outputs() {
    for (const Target& target : revised_.targets) {
      const auto old = std::ranges::find(old_.targets, target.name, &Target::name);
      if (old == old_.targets.end() || old->outputs.size() != target.outputs.size()) continue;
      for (std::size_t k = 0; k < target.outputs.size(); ++k) {
        const std::size_t same = target.outputs.size() == 1 ? 0 : old->find_class(target.classes[k]);
        if (same < old->outputs.size()) pair(target.outputs[k], old->outputs[same]);
      }
    }
  }

  /// First by their words, and then by what they are, which finds a unit that was renamed or given another threshold.
  void match_sources(UnitId id) {
    const auto twin = twins.find(id);
    if (twin == twins.end()) return;
    const std::vector<Link>& links = revised_.network[id].links;
    const std::vector<Link>& old_links = old_.network[twin->second].links;
    const auto match_by = [&](auto key) {
      std::multimap<std::string, UnitId> free;
      for (const Link& link : old_links) {
        if (!taken_.contains(link.source)) free.emplace(key(old_.network, old_phrases_, link.source), link.source);
      }
      for (const Link& link : links) {
        if (twins.contains(link.source)) continue;
        const auto [first, end] = free.equal_range(key(revised_.network, phrases_, link.source));
        if (first == end) continue;
        pair(link.source, first->second);
        free.erase(first);
      }
    };
    match_by([](const Network& /*network*/, const Phrases& phrases, UnitId each) { return phrases.reference(each); });
    match_by([](const Network& network, const Phrases& /*phrases*/, UnitId each) {
      const Unit& unit = network[each];
      const auto& input = unit.is_cell_unit() ? network[unit.links[0].source].input : unit.input;
      return std::format("{} {} {}", unit.is_condition(), unit.level, input ? '=' + input->column : "");
    });
  }

  const Model& old_;
  const Model& revised_;
  Phrases old_phrases_;
  Phrases phrases_;
  std::set<UnitId> taken_;
};

void keep_flags(Unit& unit, const Unit& old) {
  unit.frozen_bias = old.frozen_bias;
  for (Link& link : unit.links) {
    const auto was = std::ranges::find(old.links, link.source, &Link::source);
    if (was == old.links.end()) continue;
    link = {link.source, link.weight, was->frozen, was->is_protected,
            link.weight == was->weight ? was->allowed : std::vector<double>{}};
  }
}

Schema merged(Schema known, const Schema& stated, bool respells) {
  for (ColumnSpec& column : known) {
    if (respells) column.missing_spellings.clear();
  }
  for (const ColumnSpec& column : stated) {
    const auto old = std::ranges::find(known, column.name, &ColumnSpec::name);
    if (old == known.end()) {
      known.push_back(column);
    } else if (is_numeric(old->kind) != is_numeric(column.kind)) {
      *old = column;
    } else if (respells) {
      old->missing_spellings = column.missing_spellings;
    }
  }
  return known;
}

}  // namespace

Model revise_rules(const Model& model, std::string_view text) {
  Model revised = parse_rules(text);
  keep_only(revised, revised.roots());
  if (to_rule_text(revised) == to_rule_text(parse_rules(to_rule_text(model)))) return model;

  const std::map<UnitId, UnitId> twins = Matcher{model, revised}.twins;
  std::map<UnitId, UnitId> ids = twins;
  auto last = static_cast<std::uint32_t>(model.network.units().back().id);
  std::vector<Unit> units = revised.network.units();
  for (const Unit& unit : units) {
    if (!ids.contains(unit.id)) ids[unit.id] = UnitId{++last};
  }
  for (Unit& unit : units) {
    for (Link& link : unit.links) link.source = ids.at(link.source);
    if (twins.contains(unit.id)) keep_flags(unit, model.network[ids.at(unit.id)]);
    unit.id = ids.at(unit.id);
  }

  Model result{.schema = merged(model.schema, revised.schema, model.missing_spellings() != revised.missing_spellings()),
               .network = Network{std::move(units)},
               .targets = revised.targets,
               .seen = model.seen,
               .roles = model.roles};
  result.network.derived = revised.network.derived;
  for (Target& target : result.targets) {
    for (UnitId& output : target.outputs) output = ids.at(output);
  }
  validate(result);
  return result;
}

}  // namespace limpid
