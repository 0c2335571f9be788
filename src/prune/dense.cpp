#include <algorithm>
#include <array>
#include <numeric>

#include "scan.hpp"
#include "stages.hpp"

namespace limpid {
namespace {

using Shape = Feature::Shape;
using Signals = std::vector<std::shared_ptr<const Signal>>;

constexpr std::size_t most_inputs = 100;
constexpr std::size_t hidden_units = 16;

struct Phase {
  /// Of the training steps.
  double share;

  /// Times the square root of the rows, which is how the noise in a gradient grows.
  double l1;
  double first_rate;
  double last_rate;

  /// On a logarithmic scale, how much of the links' surplus is left after the phase.
  double surplus_left;
};

/// The penalty comes late, or it would silence the hidden units before they had found anything.
constexpr std::array<Phase, 5> phases{{{0.2, 0.004, 0.06, 0.06, 1},
                                       {0.35, 0.04, 0.06, 0.03, 0.6},
                                       {0.15, 0.04, 0.03, 0.018, 0.35},
                                       {0.15, 0.04, 0.03, 0.018, 0.15},
                                       {0.15, 0.04, 0.03, 0.012, 0}}};

constexpr std::size_t most_categories_apart = 8;

void encode_column(Workshop& shop, const Finding& finding, Signals& signals) {
  const SampleColumn& column = shop.sample.columns[finding.axis];
  const std::size_t count = column.values.size();
  if (count < 2) return;
  if (column.numeric()) {
    signals.push_back(shop.leaf(count == 2           ? Feature{finding.axis, Shape::at_least, column.values[1]}
                                : column.long_tailed ? Feature{finding.axis, Shape::doublings, column.least_positive}
                                                     : Feature{finding.axis, Shape::slope, column.centre}));
    return;
  }
  if (count > most_categories_apart && finding.gain > 0)
    signals.push_back(shop.leaf(to_feature(finding, shop.sample, finding.axis)));
  const std::size_t first = column.ordered() || count == 2 ? 1 : 0;
  for (std::size_t rank = first; rank < std::min(count, most_categories_apart); ++rank) {
    std::vector<bool> members(count);
    std::fill_n(members.begin() + rank, column.ordered() ? count - rank : 1, true);
    signals.push_back(shop.leaf(category_set(shop.sample, finding.axis, members, false)));
  }
}

/// Cuts all but the `kept` links that carry most to the outputs. The signals are centred.
void cut_weakest(Engine& engine, Plan& plan, std::size_t kept) {
  const Batch batch{0, std::min<std::size_t>(engine.all_rows().rows, 2048)};
  engine.forward(batch);
  std::map<const float*, Spread> spreads;
  const auto spread = [&](const Term& term) {
    const float* values = term.signal ? term.signal->values.data() : engine.values(term.node);
    const auto [entry, added] = spreads.try_emplace(values);
    if (added) entry->second = spread_of({values, batch.rows}, batch.rows);
    return entry->second;
  };
  std::vector<double> reach(plan.nodes.size());
  std::vector<std::pair<double, Slot>> strengths;
  for (std::size_t node = 0; node < plan.nodes.size(); ++node) {
    for (std::size_t place = 1; place <= plan.nodes[node].terms.size(); ++place) {
      const Term& term = plan.term({node, place});
      const double strength = std::abs(term.weight) * spread(term).deviation;
      // A hidden unit passes on only part of what it is given.
      if (!term.signal && strength > 0) reach[term.node] = std::hypot(reach[term.node], 0.6 * term.weight);
      strengths.emplace_back(node < plan.outputs ? strength : strength * reach[node], Slot{node, place});
    }
  }
  std::ranges::sort(strengths, std::greater{});
  for (std::size_t i = 0; i < strengths.size(); ++i) {
    if (i < kept && strengths[i].first > 1e-3) continue;
    Term& term = plan.term(strengths[i].second);
    plan.nodes[strengths[i].second.node].bias += term.weight * spread(term).mean;
    term.cut = true;
  }
  plan.compact();
}

/// A leaf with its mean taken off, which gradient descent needs. Conditions are stretched to the size of amounts.
struct Centred : Signal {
  std::shared_ptr<const Signal> leaf;
  float mean = 0;
  float stretch = 1;
};

std::shared_ptr<const Signal> centred(const std::shared_ptr<const Signal>& leaf, std::size_t rows) {
  auto signal = std::make_shared<Centred>(*leaf, leaf, kernels().sum(leaf->values.data(), leaf->values.size()) / rows,
                                          leaf_of({.signal = leaf}).feature.is_condition() ? 2 : 1);
  for (float& value : std::span{signal->values}.first(rows)) value = (value - signal->mean) * signal->stretch;
  return signal;
}

void restore_leaves(Plan& plan) {
  for (Node& node : plan.nodes) {
    for (Term& term : node.terms) {
      if (!term.signal) continue;
      const auto& signal = static_cast<const Centred&>(*term.signal);
      term.weight *= signal.stretch;
      node.bias -= term.weight * signal.mean;
      term.signal = signal.leaf;
    }
  }
}

/// One hidden layer, with skip links, over the most promising columns.
Plan dense_plan(Workshop& shop, Random& random) {
  Signals signals = encode_columns(shop);
  for (auto& signal : signals) signal = centred(signal, shop.sample.rows.size());
  const Layers layers{.hidden = {hidden_units},
                      .activation = shop.settings.form == Form::formula ? Activation::tanh : Activation::hinge,
                      .skip_links = true};
  return layered_plan(signals, layers, shop.goal.outputs(), random);
}

/// Whole epochs that make at least `steps` steps.
OptimiserOptions adam_for(const Workshop& shop, double steps, Random& random) {
  const std::size_t rows = shop.sample.rows.size();
  const std::size_t batch_rows = std::clamp<std::size_t>(padded_rows(rows / 8), row_block, 128);
  return {.epochs = static_cast<std::size_t>(std::ceil(steps * batch_rows / rows)),
          .batch_rows = batch_rows,
          .seed = random.bits(),
          .after_epoch = [&shop] { return !shop.stopped(); }};
}

std::size_t count_links(const Plan& plan) {
  return std::accumulate(plan.nodes.begin(), plan.nodes.end(), std::size_t{0},
                         [](std::size_t sum, const Node& node) { return sum + node.terms.size(); });
}

/// Gives each hidden unit the shape of a draft: a sum, and a gate on it.
void split_units(Plan& plan) {
  for (std::size_t node = plan.outputs, end = plan.nodes.size(); node < end; ++node) {
    const std::size_t sum = add_sum(plan, std::move(plan.nodes[node].terms));
    plan.nodes[node].terms = {{.node = sum, .weight = 1, .fixed = true}};
  }
}

}  // namespace

Signals encode_columns(Workshop& shop) {
  Signals signals;
  for (const Finding& finding : screen_columns(shop)) {
    if (signals.size() < most_inputs) encode_column(shop, finding, signals);
  }
  return signals;
}

Plan train_teacher(Workshop& shop, double sparsity, std::uint64_t seed) {
  Random random{seed};
  Plan plan = dense_plan(shop, random);
  Engine engine{shop.goal, Engine::Units::plain};
  engine.load(plan);
  OptimiserOptions options = adam_for(shop, 400, random);
  options.penalty = {.l1 = sparsity * std::sqrt(shop.sample.rows.size()), .l2 = 4};
  options.first_rate = 0.03;
  optimise(engine, options);
  engine.store(plan);
  restore_leaves(plan);
  return plan;
}

Draft train_network(Workshop& shop, std::size_t links, std::uint64_t seed) {
  Random random{seed};
  Plan plan = dense_plan(shop, random);
  const double steps = shop.settings.effort == Effort::quick ? 300 : 600;
  const double surplus = std::max(static_cast<double>(count_links(plan)) / links, 1.0);
  Engine engine{shop.goal, Engine::Units::plain};
  for (const Phase& phase : phases) {
    OptimiserOptions options = adam_for(shop, phase.share * steps, random);
    options.penalty.l1 = phase.l1 * std::sqrt(shop.sample.rows.size());
    options.first_rate = phase.first_rate;
    options.last_rate = phase.last_rate;
    engine.load(plan);
    optimise(engine, options);
    engine.store(plan);
    if (phase.surplus_left < 1) cut_weakest(engine, plan, links * std::pow(surplus, phase.surplus_left));
  }
  restore_leaves(plan);
  split_units(plan);
  return shop.refit(std::move(plan), 4);
}

}  // namespace limpid
