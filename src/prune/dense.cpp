#include <algorithm>
#include <numeric>

#include "knob.hpp"
#include "scan.hpp"
#include "stages.hpp"

namespace limpid {
namespace {

using Shape = Feature::Shape;
using Signals = std::vector<std::shared_ptr<const Signal>>;

constexpr std::size_t most_categories_apart = 8;

/// For each column, its most promising finding on its own, best first.
std::vector<Finding> screen_columns(Workshop& shop) {
  shop.run(shop.constant().plan);
  std::vector<Floats> first;
  std::vector<Floats> second;
  shop.engine.row_derivatives(first, second);
  std::vector<Site> sites;
  for (std::size_t output = 0; output < first.size(); ++output) sites.push_back({std::move(first[output]), std::move(second[output])});
  std::vector<Axis> axes;
  std::vector<Finding> best;
  for (const SampleColumn& column : shop.sample.columns) {
    best.push_back({.axis = axes.size()});
    axes.push_back({&column.bins, &column});
  }
  for (Finding& finding : scan(sites, axes, shop.sample.rows.size())) {
    if (finding.gain > best[finding.axis].gain) best[finding.axis] = std::move(finding);
  }
  std::ranges::stable_sort(best, std::greater{}, &Finding::gain);
  return best;
}

void encode_column(Workshop& shop, const Finding& finding, Signals& signals) {
  const SampleColumn& column = shop.sample.columns[finding.axis];
  const std::size_t count = column.values.size();
  if (count < 2) return;
  if (column.numeric()) {
    signals.push_back(shop.leaf(count == 2             ? Feature{finding.axis, Shape::at_least, column.values[1]}
                                : column.long_tailed ? Feature{finding.axis, Shape::doublings, column.least_positive}
                                                     : Feature{finding.axis, Shape::slope, column.centre}));
    return;
  }
  if (count > most_categories_apart && finding.gain > 0) signals.push_back(shop.leaf(to_feature(finding, shop.sample, finding.axis)));
  const std::size_t first = column.ordered() || count == 2 ? 1 : 0;
  for (std::size_t rank = first; rank < std::min(count, most_categories_apart); ++rank) {
    std::vector<bool> members(count);
    std::fill_n(members.begin() + rank, column.ordered() ? count - rank : 1, true);
    signals.push_back(shop.leaf(category_set(shop.sample, finding.axis, members, false)));
  }
}

/// Cuts all but the `kept` links that carry most to the outputs.
void cut_weakest(Workshop& shop, Plan& plan, std::size_t kept) {
  shop.run(plan);
  const std::size_t rows = shop.engine.all_rows().rows;
  std::map<const float*, double> spreads;
  const auto spread = [&](const float* values) {
    const auto [entry, added] = spreads.try_emplace(values);
    if (added) {
      float squares = 0;
      kernels().cross({&values, 1}, {&values, 1}, rows, &squares, 1, false);
      const double mean = kernels().sum(values, rows) / rows;
      entry->second = std::sqrt(std::max(squares / rows - mean * mean, 0.0));
    }
    return entry->second;
  };
  std::vector<double> reach(plan.nodes.size());
  std::vector<std::pair<double, Slot>> strengths;
  for (std::size_t node = 0; node < plan.nodes.size(); ++node) {
    for (std::size_t place = 1; place <= plan.nodes[node].terms.size(); ++place) {
      const Term& term = plan.term({node, place});
      const double strength = std::abs(term.weight) * spread(term.signal ? term.signal->values.data() : shop.engine.values(term.node));
      // A hidden unit passes on only part of what it is given.
      if (!term.signal && strength > 0) reach[term.node] = std::hypot(reach[term.node], KNOB(pass, 0.6) * term.weight);
      strengths.emplace_back(node < plan.outputs ? strength : strength * reach[node], Slot{node, place});
    }
  }
  std::ranges::sort(strengths, std::greater{});
  for (std::size_t i = 0; i < strengths.size(); ++i) {
    if (i < kept && strengths[i].first > 1e-3) continue;
    Term& term = plan.term(strengths[i].second);
    const float* values = term.signal ? term.signal->values.data() : shop.engine.values(term.node);
    plan.nodes[strengths[i].second.node].bias += term.weight * kernels().sum(values, rows) / rows;
    term.cut = true;
  }
  plan.compact();
}

std::size_t count_links(const Plan& plan) {
  return std::accumulate(plan.nodes.begin(), plan.nodes.end(), std::size_t{0}, [](std::size_t sum, const Node& node) { return sum + node.terms.size(); });
}

/// Gives each hidden unit the shape of a draft: a sum, and a gate on it.
void split_units(Plan& plan) {
  for (std::size_t node = plan.outputs, end = plan.nodes.size(); node < end; ++node) {
    const std::size_t sum = add_sum(plan, std::move(plan.nodes[node].terms));
    plan.nodes[node].terms = {{.node = sum, .weight = 1, .fixed = true}};
  }
}

}  // namespace

Draft train_network(Workshop& shop, std::size_t links, std::uint64_t seed) {
  const std::size_t rows = shop.sample.rows.size();
  const std::size_t outputs = shop.sample.goal.outputs();
  Signals signals;
  for (const Finding& finding : screen_columns(shop)) {
    if (signals.size() < KNOB(inputs, 100)) encode_column(shop, finding, signals);
  }
  Random random{seed};
  const Layers layers{.hidden = {static_cast<std::size_t>(KNOB(hidden, 12))},
                      .activation = shop.settings.form == Form::formula ? Activation::tanh : Activation::hinge,
                      .skip_links = true};
  Plan plan = layered_plan(signals, layers, outputs, random);

  const std::size_t batch_rows = std::clamp<std::size_t>(padded_rows(rows / KNOB(batches, 8)), row_block, KNOB(maxbatch, 128));
  const double steps = KNOB(steps, 600);
  const auto epochs = [&](double share) { return static_cast<std::size_t>(std::ceil(share * steps * batch_rows / rows)); };
  OptimiserOptions options{.penalty = {.l1 = KNOB(l1, 0.06) * std::sqrt(rows)},
                           .first_rate = KNOB(rate, 0.04),
                           .batch_rows = batch_rows,
                           .after_epoch = [&] { return !shop.stopped(); }};
  Engine engine{shop.sample.goal, Engine::Units::plain};
  constexpr int phases = 4;
  const double first_links = count_links(plan);
  for (int phase = 1; phase <= phases && !shop.stopped(); ++phase) {
    options.epochs = epochs(phase == 1 ? KNOB(firstshare, 0.55) : (1 - KNOB(firstshare, 0.55)) / (phases - 1));
    options.last_rate = options.first_rate / 2;
    options.seed = random.bits();
    engine.load(plan);
    optimise(engine, options);
    engine.store(plan);
    options.first_rate = KNOB(rate, 0.04) / 2;
    const double halfway = std::sqrt(first_links * links);
    cut_weakest(shop, plan, links * std::pow(std::max(halfway / links, 1.0), (phases - phase) / (phases - 1.0)));
  }
  split_units(plan);
  return shop.refit(std::move(plan), 4);
}

}  // namespace limpid
