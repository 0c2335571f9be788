#include "limpid/prune/surgery.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "limpid/core/graph.hpp"
#include "limpid/core/surgery.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/text.hpp"
#include "limpid/prune/sets.hpp"
#include "recipe/edits.hpp"
#include "surgery/evidence.hpp"

namespace limpid {
namespace {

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

Surgeon::Surgeon(Model model, const Table* table, std::span<const Row> rows) : model_{std::move(model)}, table_{table} {
  constexpr std::size_t most_rows_averaged = 5000;
  validate(model_);
  if (table == nullptr) return;
  const Rows trained = rows.empty() ? sets_by_record(model_, *table, table->all_rows()).training : Rows{};
  rows_ = !rows.empty() ? spaced(rows, most_rows_averaged)
                        : spaced(trained.empty() ? table->all_rows() : trained, most_rows_averaged);
}

void Surgeon::edit(const std::function<void(Model&)>& change) {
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
    Evidence{model_, table_, rows_}.cut(copy, source, unit);
  });
}

void Surgeon::cut_unit(UnitId id) {
  if (is_output(model_, id)) throw Error{"the points of an answer cannot be cut, only what feeds them."};
  edit([&](Model& copy) { Evidence{model_, table_, rows_}.remove(copy, id); });
}

void Surgeon::cut_input(const std::string& column) {
  edit([&](Model& copy) {
    const Evidence evidence{model_, table_, rows_, true};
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

void Surgeon::merge(UnitId old, UnitId kept) {
  if (is_output(model_, old)) throw Error{"the points of an answer cannot be merged."};
  require_no_cycle(model_, kept, old);
  for (const Unit& user : model_.network.units()) {
    if (user.is_cell_unit() && user.links[0].source == old)
      throw Error{"the rules have thresholds on this column, which cannot move to another. Cut the input instead."};
  }
  edit([&](Model& copy) {
    const Evidence evidence{model_, table_, rows_};
    const std::vector<double> stand_in = evidence.values(kept);
    const std::vector<double> own = evidence.values(old);
    const Line line = fit_line(stand_in, own);
    const std::size_t agreeing =
        std::inner_product(own.begin(), own.end(), stand_in.begin(), std::size_t{0}, std::plus{}, std::equal_to{});
    // One condition stands in for another as it is or, if they mostly disagree, for its opposite.
    const bool as_it_is = table_ == nullptr || (copy.network[old].is_condition() && copy.network[kept].is_condition());
    copy.network[old].name.clear();
    if (as_it_is) {
      replace_source(copy.network, old, 2 * agreeing >= own.size() ? kept : add_opposite(copy.network, kept));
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

}  // namespace limpid
