#include "regimes/breaks.hpp"

#include <algorithm>
#include <numeric>

#include "regimes/strain.hpp"

namespace limpid {
namespace {

/// In nats: what each weight is charged, and by how much more a break must win.
constexpr double weight_charge = 2;
constexpr double least_lead = 5;

/// In standard deviations of a number. Without noise, every flaw of a small network would look like a break.
constexpr double least_noise = 0.03;

/// The hidden units on each side, where straight lines do not do.
constexpr std::size_t bending_units = 3;

/// A blend runs over these shares of the rows on each side of the break.
constexpr std::array blend_widths{0.14F, 0.3F};

struct Fit {
  Plan plan;
  double cost = std::numeric_limits<double>::infinity();
};

/// Two networks, with the condition that chooses between them.
struct Pair {
  Feature condition;
  Fit fit;
};

class BreakFinder {
 public:
  BreakFinder(Workshop& shop, std::uint64_t seed)
      : shop_{shop}, rows_{shop.sample.rows.size()}, random_{seed}, strain_{survey_strain(shop, random_)} {}

  std::optional<Feature> find() {
    std::vector<Pair> straight;
    for (const Feature& candidate : strain_.candidates) straight.push_back(settled(candidate, 0));
    if (straight.empty()) return std::nullopt;
    std::vector<Pair> pairs = straight;
    for (std::size_t i = 0; i < straight.size() && !shop_.stopped(); ++i) {
      pairs.push_back(settled(strain_.candidates[i], bending_units));
      const bool leads = std::ranges::min_element(straight, {}, cost_of) == straight.begin() + i;
      if (leads && straight[i].condition != strain_.candidates[i])
        pairs.push_back(settled(straight[i].condition, bending_units));
    }
    std::ranges::stable_sort(pairs, {}, cost_of);
    const auto second =
        std::ranges::find_if(pairs, [&](const Pair& pair) { return pair.condition != pairs[0].condition; });
    if (const auto found = confirmed(pairs[0])) return found;
    return second != pairs.end() ? confirmed(*second) : std::nullopt;
  }

 private:
  std::optional<Feature> confirmed(Pair pair) {
    const double smooth = least_smooth_cost(pair.condition);
    const auto wins = [&](double rival) { return pair.fit.cost + least_lead + 0.003 * rows_ < rival; };
    // A further break on one side takes more units to follow.
    if (!wins(smooth)) pair = std::ranges::min(pair, settled(pair.condition, 2 * bending_units), {}, cost_of);
    pair.fit = fitted(std::move(pair.fit.plan), 25);
    if (!wins(smooth) || shop_.stopped()) return std::nullopt;
    for (const float width : is_gradual(pair.condition) ? std::span{blend_widths} : std::span<const float>{}) {
      if (!wins(fitted(gated(pair.fit.plan, blend(pair.condition, width)), 25).cost)) return std::nullopt;
    }
    return pair.condition;
  }

  [[nodiscard]] bool is_gradual(const Feature& condition) const {
    const SampleColumn& column = shop_.sample.columns[condition.column];
    return column.ordered() && column.values.size() > 4;
  }

  /// Of single networks that also see the condition's column. Between categories there is no smooth way,
  /// so there the column may only add a constant.
  double least_smooth_cost(const Feature& condition) {
    const auto is_own = [&](const auto& signal) {
      return signal && leaf_of({signal}).feature.column == condition.column;
    };
    const SampleColumn& column = shop_.sample.columns[condition.column];
    Signals signals = strain_.signals;
    if (!column.numeric() || std::ranges::none_of(signals, is_own))
      signals.push_back(
          shop_.leaf(column.numeric() ? Feature{condition.column, Feature::Shape::slope, column.centre} : condition));
    double least = std::numeric_limits<double>::infinity();
    for (const std::size_t units : {0, 2, 4, 8, 12}) {
      Plan plan = network(signals, units);
      for (Node& hidden : std::span{plan.nodes}.subspan(is_gradual(condition) ? plan.nodes.size() : plan.outputs))
        std::erase_if(hidden.terms, [&](const Term& term) { return is_own(term.signal); });
      least = std::min(least, fitted(std::move(plan), 40).cost);
    }
    return least;
  }

  static double cost_of(const Pair& pair) { return pair.fit.cost; }

  Plan network(const Signals& signals, std::size_t units) {
    return layered_plan(signals, {.hidden = std::vector(units > 0 ? 1 : 0, units), .skip_links = true},
                        shop_.goal.outputs(), random_);
  }

  Fit fitted(Plan plan, std::size_t steps) {
    shop_.engine.load(plan);
    double loss = optimise(shop_.engine, {.method = Method::levenberg_marquardt,
                                          .penalty = {.l2 = 0.3},
                                          .epochs = steps,
                                          .tolerance = 0.02,
                                          .damping = 0.1})
                      .loss;
    shop_.engine.store(plan);
    if (const Head& head = shop_.goal.heads[0]; head.predicts_number())
      loss = head.total_weight / 2 * std::log(std::exp(2 * loss / head.total_weight) + least_noise * least_noise);
    return {std::move(plan), loss + weight_charge * shop_.engine.movable().size()};
  }

  /// Each output is the sum of two products, of a network's output and a gate that `gated` supplies.
  Plan two_networks(std::size_t units) {
    const std::size_t outputs = shop_.goal.outputs();
    Plan plan{.nodes = std::vector<Node>(outputs, Node{.fixed_bias = true}), .outputs = outputs};
    for (int side = 0; side < 2; ++side) {
      const std::size_t first = plan.append(network(strain_.signals, units));
      for (std::size_t k = 0; k < outputs; ++k) {
        const std::size_t product = plan.add(
            {.fixed_bias = true, .terms = {{.node = first + k, .fixed = true}, {.fixed = true}}, .is_product = true});
        plan.nodes[k].terms.push_back({.node = product, .weight = 1, .fixed = true});
      }
    }
    return plan;
  }

  /// `shares` says how far each row belongs to the second network.
  [[nodiscard]] static Plan gated(Plan plan, const Floats& shares) {
    auto first = std::make_shared<Signal>(shares);
    for (float& share : first->values) share = 1 - share;
    const std::array<std::shared_ptr<const Signal>, 2> gates{first, std::make_shared<Signal>(shares)};
    for (const Node& output : std::span{plan.nodes}.first(plan.outputs)) {
      for (std::size_t side = 0; side < 2; ++side) plan.nodes[output.terms[side].node].terms[1].signal = gates.at(side);
    }
    return plan;
  }

  [[nodiscard]] Floats blend(const Feature& condition, float width) {
    const SampleColumn& column = shop_.sample.columns[condition.column];
    std::vector<float> below(column.missing_rank() + 2);
    for (const std::uint32_t rank : column.ranks) below[rank + 1] += 1.0F / rows_;
    std::partial_sum(below.begin(), below.end(), below.begin());
    Floats shares = shop_.leaf(condition)->values;
    float edge = 1;
    for (std::size_t row = 0; row < rows_; ++row) {
      if (shares[row] == 1 && column.ranks[row] != column.missing_rank())
        edge = std::min(edge, below[column.ranks[row]]);
    }
    for (std::size_t row = 0; row < rows_; ++row) {
      const std::uint32_t rank = column.ranks[row];
      if (rank != column.missing_rank())
        shares[row] = std::clamp(0.5F + (std::midpoint(below[rank], below[rank + 1]) - edge) / (2 * width), 0.0F, 1.0F);
    }
    return shares;
  }

  /// The condition on the same column that gives each row, as far as it can, to the network that suits it.
  Feature moved(const Pair& pair) {
    const SampleColumn& column = shop_.sample.columns[pair.condition.column];
    std::vector<double> savings(column.missing_rank() + 1);
    std::vector<std::size_t> sizes(savings.size());
    Engine engine{shop_.goal, Engine::Units::plain};
    for (const float side : {0.0F, 1.0F}) {
      const Plan plan = gated(pair.fit.plan, Floats(padded_rows(rows_), side));
      engine.load(plan);
      engine.forward();
      for (std::size_t row = 0; row < rows_; ++row)
        savings[column.ranks[row]] += (1 - 2 * side) * engine.losses(0)[row];
    }
    for (const std::uint32_t rank : column.ranks) ++sizes[rank];
    std::vector<std::size_t> order(column.values.size());
    std::iota(order.rbegin(), order.rend(), 0);
    if (!column.ordered())
      std::ranges::stable_sort(order, std::greater{}, [&](std::size_t rank) { return savings[rank]; });

    const bool if_missing = savings.back() > 0;
    std::size_t inside = if_missing ? sizes.back() : 0;
    double saved = 0;
    std::optional<std::pair<double, std::size_t>> best;
    for (std::size_t taken = 1; taken < order.size(); ++taken) {
      inside += sizes[order[taken - 1]];
      saved += savings[order[taken - 1]];
      if (std::min(inside, rows_ - inside) >= least_regime(rows_) && (!best || saved > best->first))
        best = {saved, taken};
    }
    if (!best) return pair.condition;
    if (column.numeric())
      return {.column = pair.condition.column,
              .shape = Feature::Shape::at_least,
              .at = column.values[order[best->second - 1]],
              .if_missing = if_missing};
    std::vector<bool> ranks(order.size());
    for (const std::size_t rank : std::span{order}.first(best->second)) ranks[rank] = true;
    return category_set(shop_.sample, pair.condition.column, ranks, if_missing);
  }

  /// Fits the networks and moves the condition in turn.
  Pair settled(const Feature& start, std::size_t units) {
    Pair pair{start, fitted(gated(two_networks(units), shop_.leaf(start)->values), 15)};
    for (int round = 0; round < 5; ++round) {
      const Feature condition = moved(pair);
      if (condition == pair.condition) break;
      pair = {condition, fitted(gated(std::move(pair.fit.plan), shop_.leaf(condition)->values), 6)};
    }
    return pair;
  }

  Workshop& shop_;
  std::size_t rows_;
  Random random_;
  Strain strain_;
};

}  // namespace

std::optional<Feature> find_break(Workshop& shop, std::uint64_t seed) {
  if (shop.sample.rows.size() < 2 * least_regime(shop.sample.rows.size()) || shop.stopped()) return std::nullopt;
  return BreakFinder{shop, seed}.find();
}

}  // namespace limpid
