#include "regimes/strain.hpp"

#include <algorithm>
#include <numeric>

#include "stages.hpp"

namespace limpid {
namespace {

constexpr std::size_t hidden_units = 10;
constexpr std::size_t most_signals = 8;

struct Lead {
  double strength = 0;
  Feature condition;
};

/// For each signal and output, the derivative in each row, of a network with one tanh layer and skip links.
std::vector<Floats> derivatives_of(const Plan& plan, const Engine& engine, std::size_t signals, std::size_t rows) {
  std::vector<Floats> derivatives;
  for (std::size_t s = 0; s < signals; ++s) {
    for (const Node& output : std::span{plan.nodes}.first(plan.outputs)) {
      Floats& slope = derivatives.emplace_back(rows, output.terms[hidden_units + s].weight);
      for (const Term& term : std::span{output.terms}.first(hidden_units)) {
        const float weight = term.weight * plan.nodes[term.node].terms[s].weight;
        const float* values = engine.values(term.node);
        for (std::size_t row = 0; row < rows; ++row) slope[row] += weight * (1 - values[row] * values[row]);
      }
    }
  }
  return derivatives;
}

/// The split of one column that best tells apart the values in `series`. If `is_local`, the one beside which they
/// stand out most from the rest.
Lead best_split(const Sample& sample, std::size_t index, std::span<const Floats> series, bool is_local) {
  const SampleColumn& column = sample.columns[index];
  const std::size_t bins = column.bins.count;
  const std::size_t rows = sample.rows.size();
  std::vector<double> sizes(bins + 1);
  std::vector<std::vector<double>> sums(bins + 1, std::vector<double>(series.size()));
  std::vector<double> totals(series.size());
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t bin = std::ranges::upper_bound(column.starts, column.ranks[row]) - column.starts.begin() - 1;
    ++sizes[bin];
    for (std::size_t s = 0; s < series.size(); ++s) {
      sums[bin][s] += series[s][row];
      totals[s] += series[s][row];
    }
  }
  const auto contrast = [&](std::size_t first, std::size_t end) {
    const double size = std::reduce(sizes.begin() + first, sizes.begin() + end);
    double between = 0;
    for (std::size_t s = 0; s < series.size(); ++s) {
      double excess = -size * totals[s] / rows;
      for (std::size_t bin = first; bin < end; ++bin) excess += sums[bin][s];
      between += is_local && excess < 0 ? 0 : excess * excess;
    }
    return between / (size * (1 - size / rows) + 1);
  };
  Lead best;
  for (std::size_t bin = column.ordered() ? 1 : 0; bin < bins; ++bin) {
    const std::size_t end = column.ordered() ? bins : bin + 1;
    const double inside = std::reduce(sizes.begin() + bin, sizes.begin() + end);
    if (std::min(inside, rows - inside) < least_regime(rows)) continue;
    const double strength = is_local && column.ordered() ? contrast(bin - 1, bin + 1) : contrast(bin, end);
    if (strength <= best.strength) continue;
    std::vector<bool> ranks(column.values.size());
    std::fill(ranks.begin() + column.starts[bin], ranks.begin() + column.starts[end], true);
    best = {strength, column.numeric() ? Feature{index, Feature::Shape::at_least, column.values[column.starts[bin]]}
                                       : category_set(sample, index, ranks, false)};
  }
  return best;
}

void add_candidates(const Sample& sample, std::span<const Floats> series, bool is_local, std::size_t count,
                    std::vector<Feature>& candidates) {
  std::vector<Lead> leads;
  for (std::size_t column = 0; column < sample.columns.size(); ++column)
    leads.push_back(best_split(sample, column, series, is_local));
  std::ranges::stable_sort(leads, std::greater{}, &Lead::strength);
  for (const Lead& lead : std::span{leads}.first(std::min(count, leads.size()))) {
    if (lead.strength > 0 && std::ranges::count(candidates, lead.condition) == 0) candidates.push_back(lead.condition);
  }
}

}  // namespace

Strain survey_strain(Workshop& shop, Random& random) {
  const std::size_t rows = shop.sample.rows.size();
  const Signals signals = encode_columns(shop);
  Plan plan = layered_plan(signals, {.hidden = {hidden_units}, .skip_links = true}, shop.goal.outputs(), random);
  Engine engine{shop.goal, Engine::Units::plain};
  engine.load(plan);
  const double l1 = (shop.goal.heads[0].predicts_number() ? 0.004 : 0.02) * std::sqrt(rows);
  optimise(engine, {.penalty = {.l1 = l1}, .epochs = 1 + 80'000 / rows, .first_rate = 0.05, .seed = random.bits()});
  engine.store(plan);
  engine.forward();

  const std::vector<Floats> derivatives = derivatives_of(plan, engine, signals.size(), rows);
  std::vector<std::pair<double, std::size_t>> effects;
  for (std::size_t s = 0; s < signals.size(); ++s) {
    double squares = 0;
    for (const Floats& slope : std::span{derivatives}.subspan(s * plan.outputs, plan.outputs))
      squares += std::inner_product(slope.begin(), slope.end(), slope.begin(), 0.0);
    effects.emplace_back(std::sqrt(squares) * spread_of(signals[s]->values, rows).deviation, s);
  }
  std::ranges::sort(effects, std::greater{});
  Strain strain;
  std::vector<Floats> leading;
  for (const auto& [effect, s] : effects) {
    if (strain.signals.size() == most_signals || effect < 0.03 * effects[0].first) break;
    strain.signals.push_back(signals[s]);
    std::copy_n(&derivatives[s * plan.outputs], plan.outputs, std::back_inserter(leading));
  }
  add_candidates(shop.sample, leading, false, 3, strain.candidates);
  const Floats errors(engine.losses(0), engine.losses(0) + rows);
  add_candidates(shop.sample, {&errors, 1}, true, 2, strain.candidates);
  return strain;
}

}  // namespace limpid
