// Sequential covering with a beam search over bitsets (Clark and Niblett's CN2, 1989).
#include <algorithm>
#include <bit>
#include <cstdint>

#include "scan.hpp"
#include "stages.hpp"

namespace limpid {
namespace {

using Shape = Feature::Shape;
using Bits = std::vector<std::uint64_t>;

constexpr std::size_t most_rows = 2048;
constexpr std::size_t most_atoms = 64;
constexpr std::size_t beam_width = 12;
constexpr std::size_t most_conditions = 4;

Bits to_bits(std::size_t rows, auto holds) {
  Bits bits((rows + 63) / 64);
  for (std::size_t row = 0; row < rows; ++row) bits[row / 64] |= std::uint64_t{holds(row)} << (row % 64);
  return bits;
}

#ifdef __x86_64__
[[gnu::target_clones("popcnt", "default")]]
#endif
std::size_t count_common(const Bits& a, const Bits& b) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < a.size(); ++i) count += std::popcount(a[i] & b[i]);
  return count;
}

Bits common(Bits a, const Bits& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] &= b[i];
  return a;
}

struct Atom {
  std::shared_ptr<const Signal> leaf;
  Bits rows;
};

/// Single categories, and each number's most telling threshold and its thirds.
std::vector<Atom> list_atoms(Workshop& shop, std::size_t rows) {
  std::vector<Atom> atoms;
  const auto add = [&](const Feature& feature, bool both_ways) {
    for (const Feature& each : {feature, negated(feature, shop.sample)}) {
      const auto leaf = shop.leaf(each);
      atoms.push_back({leaf, to_bits(rows, [&](std::size_t row) { return leaf->values[row] != 0; })});
      if (!both_ways) break;
    }
  };
  for (const Finding& finding : screen_columns(shop)) {
    const SampleColumn& column = shop.sample.columns[finding.axis];
    const std::size_t bins = column.bins.count;
    if (atoms.size() >= most_atoms || bins < 2) continue;
    if (column.numeric()) {
      for (const std::size_t bin :
           std::set{(bins + 1) / 3, (2 * bins + 1) / 3, finding.knot.value_or(bins / 3 - (bins > 2 ? 1 : 0)) + 1}) {
        add({finding.axis, Shape::at_least, column.values[column.starts[bin]]}, true);
      }
      continue;
    }
    constexpr std::size_t most_categories = 6;
    if (bins > most_categories && finding.gain > 0) add(to_feature(finding, shop.sample, finding.axis), true);
    for (std::size_t rank = 0; rank < std::min(bins, most_categories); ++rank) {
      std::vector<bool> members(column.values.size());
      members[rank] = true;
      add(category_set(shop.sample, finding.axis, members, false), false);
    }
  }
  return atoms;
}

struct Conjunction {
  std::vector<std::size_t> atoms;
  Bits wanted;
  Bits unwanted;
};

/// The conjunction that covers most wanted rows, when each unwanted one counts several times against it.
std::vector<std::size_t> best_conjunction(std::span<const Atom> atoms, const Bits& wanted, const Bits& unwanted,
                                          double least_worth) {
  const double all_wanted = count_common(wanted, wanted);
  const double all_unwanted = count_common(unwanted, unwanted);
  const double base_rate = all_wanted / (all_wanted + all_unwanted);
  const double intruder = std::max(2.0, 4 * all_wanted / all_unwanted);
  std::vector<std::size_t> best;
  double best_worth = least_worth;
  std::vector<Conjunction> beam{{{}, wanted, unwanted}};
  for (std::size_t length = 1; length <= most_conditions; ++length) {
    struct Step {
      double promise;
      std::size_t parent, atom;
      auto operator<=>(const Step&) const = default;
    };
    std::vector<Step> steps;
    for (std::size_t parent = 0; parent < beam.size(); ++parent) {
      for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
        const double hits = count_common(beam[parent].wanted, atoms[atom].rows);
        if (hits - length <= best_worth || std::ranges::count(beam[parent].atoms, atom) > 0) continue;
        const double misses = count_common(beam[parent].unwanted, atoms[atom].rows);
        if (const double worth = hits - intruder * misses - length; worth > best_worth) {
          best_worth = worth;
          (best = beam[parent].atoms).push_back(atom);
        }
        if (misses > 0) steps.push_back({hits * std::log(hits / (hits + misses) / base_rate), parent, atom});
      }
    }
    std::ranges::sort(steps, std::greater{});
    std::vector<Conjunction> longer;
    for (std::size_t i = 0; i < steps.size() && longer.size() < beam_width; ++i) {
      const Conjunction& parent = beam[steps[i].parent];
      std::vector<std::size_t> members = parent.atoms;
      members.insert(std::ranges::lower_bound(members, steps[i].atom), steps[i].atom);
      if (std::ranges::count(longer, members, &Conjunction::atoms) > 0) continue;
      longer.push_back({members, common(parent.wanted, atoms[steps[i].atom].rows),
                        common(parent.unwanted, atoms[steps[i].atom].rows)});
    }
    beam = std::move(longer);
  }
  return best;
}

}  // namespace

Draft cover(Workshop& shop, bool inverted) {
  const std::size_t rows = std::min(shop.sample.rows.size(), most_rows);
  const std::vector<Atom> atoms = list_atoms(shop, rows);
  const Head& head = shop.goal.heads[0];
  Plan plan = shop.constant().plan;
  for (std::size_t output = 0; output < head.truth.size(); ++output) {
    const auto rows_where = [&](bool truth) {
      return to_bits(
          rows, [&](std::size_t row) { return head.weights[row] > 0 && (head.truth[output][row] > 0.5) == truth; });
    };
    Bits wanted = rows_where(!inverted);
    const Bits unwanted = rows_where(inverted);
    const double least_worth = count_common(wanted, wanted) / 100.0;
    for (std::size_t terms = 0; terms < shop.settings.most_terms / head.truth.size();) {
      std::vector<std::shared_ptr<const Signal>> members;
      Bits covered = wanted;
      for (const std::size_t atom : best_conjunction(atoms, wanted, unwanted, least_worth)) {
        members.push_back(atoms[atom].leaf);
        covered = common(covered, atoms[atom].rows);
      }
      if (members.empty()) break;
      for (std::size_t i = 0; i < wanted.size(); ++i) wanted[i] &= ~covered[i];
      const std::size_t syndrome = add_gate(plan, add_count(plan, members), Activation::step, members.size());
      plan.nodes[output].terms.push_back({.node = syndrome});
      terms += members.size();
    }
  }
  return retune(shop, shop.keep(shop.refit(std::move(plan), 10)));
}

}  // namespace limpid
