#include <algorithm>
#include <numeric>

#include "stages.hpp"

namespace limpid {
namespace {

using Shape = Feature::Shape;
using Signals = std::vector<std::shared_ptr<const Signal>>;

constexpr std::size_t most_members = 8;

/// How much of the variance of some values is explained by splitting the rows in two, with the higher side second.
class SplitScore {
 public:
  SplitScore(const float* values, std::size_t rows)
      : rows_(rows), total_{std::accumulate(values, values + rows, 0.0)} {}

  [[nodiscard]] double operator()(double high_rows, double high_total) const {
    const double excess = high_total - high_rows * total_ / rows_;
    return high_rows == 0 || high_rows == rows_ ? 0
                                                : excess * std::abs(excess) * rows_ / (high_rows * (rows_ - high_rows));
  }

 private:
  double rows_;
  double total_;
};

/// The threshold on an amount's column that best tells where `values` are high, given which way the amount pushes them.
Feature as_threshold(const Workshop& shop, const Feature& amount, bool raises, const float* values) {
  const SampleColumn& column = shop.sample.columns[amount.column];
  const bool upper = raises == (amount.shape != Shape::below);
  std::vector<std::pair<double, double>> by_rank(column.values.size() + 1);
  for (std::size_t row = 0; row < column.ranks.size(); ++row) {
    ++by_rank[column.ranks[row]].first;
    by_rank[column.ranks[row]].second += values[row];
  }
  const SplitScore score{values, column.ranks.size()};
  std::pair<double, std::uint32_t> best{std::numeric_limits<double>::lowest(), 0};
  std::pair<double, double> side;
  for (std::uint32_t step = 1; step < column.values.size(); ++step) {
    const std::uint32_t rank = upper ? column.values.size() - step : step - 1;
    side = {side.first + by_rank[rank].first, side.second + by_rank[rank].second};
    best = std::max(best, {score(side.first, side.second), upper ? rank : rank + 1});
  }
  return {amount.column, upper ? Shape::at_least : Shape::less_than, column.values[best.second]};
}

/// The syndrome most like a gate: its strongest terms as conditions, and how many of them must hold.
struct Likeness {
  Signals members;
  std::size_t quorum = 1;
  double score = -1;
};

Likeness most_like(Workshop& shop, const Plan& plan, std::size_t gate) {
  const std::size_t rows = shop.sample.rows.size();
  const float* values = shop.engine.values(gate);
  const float direction = plan.nodes[gate].terms[0].weight;
  std::vector<Term> terms = plan.nodes[sum_behind(plan, gate)].terms;
  std::ranges::stable_sort(terms, std::greater{}, [](const Term& term) {
    return std::abs(term.weight) * (leaf_of(term).feature.is_condition() ? 0.5 : 1);
  });
  terms.resize(std::min(terms.size(), most_members));

  const SplitScore score{values, rows};
  Likeness best;
  Signals members;
  std::vector<std::uint8_t> counts(rows);
  for (const Term& term : terms) {
    const Feature& feature = leaf_of(term).feature;
    const bool raises = direction * term.weight > 0;
    members.push_back(shop.leaf(!feature.is_condition() ? as_threshold(shop, feature, raises, values)
                                : raises                ? feature
                                                        : negated(feature, shop.sample)));
    std::vector<std::pair<double, double>> by_count(members.size() + 1);
    for (std::size_t row = 0; row < rows; ++row) {
      counts[row] += static_cast<std::uint8_t>(members.back()->values[row]);
      ++by_count[counts[row]].first;
      by_count[counts[row]].second += values[row];
    }
    std::pair<double, double> side;
    for (std::size_t quorum = members.size(); quorum > 0; --quorum) {
      side = {side.first + by_count[quorum].first, side.second + by_count[quorum].second};
      // One more member has to make a difference.
      if (const double explained = score(side.first, side.second); explained > best.score * 1.02)
        best = {members, quorum, explained};
    }
  }
  return best;
}

/// Multiplies the outputs' weights from a node by how much its old values rise where the new ones are 1.
void replace_gate(Workshop& shop, Plan& plan, std::size_t gate, const Likeness& likeness) {
  const std::size_t rows = shop.sample.rows.size();
  const float* values = shop.engine.values(gate);
  std::array<double, 2> totals{};
  std::array<double, 2> sizes{1e-9, 1e-9};
  for (std::size_t row = 0; row < rows; ++row) {
    float count = 0;
    for (const auto& member : likeness.members) count += member->values[row];
    const std::size_t side = count >= likeness.quorum ? 1 : 0;
    totals[side] += values[row];
    ++sizes[side];
  }
  const std::size_t syndrome = add_gate(plan, add_count(plan, likeness.members), Activation::step, likeness.quorum);
  for (std::size_t output = 0; output < plan.outputs; ++output) {
    for (Term& term : plan.nodes[output].terms) {
      if (term.signal || term.node != gate) continue;
      plan.nodes[output].bias += term.weight * totals[0] / sizes[0];
      term.weight *= totals[1] / sizes[1] - totals[0] / sizes[0];
      term.node = syndrome;
    }
  }
}

void harden_slopes(Workshop& shop, Plan& plan) {
  for (std::size_t output = 0; output < plan.outputs; ++output) {
    for (Term& term : plan.nodes[output].terms) {
      if (!term.signal) {
        term.cut = is_sum(plan, term.node);
      } else if (const Leaf& amount = leaf_of(term); !amount.feature.is_condition()) {
        term.signal = shop.leaf(as_threshold(shop, amount.feature, true, amount.values.data()));
      }
    }
  }
}

bool is_soft_gate(const Plan& plan, std::size_t node) {
  return !is_sum(plan, node) && !is_step(plan.nodes[node].activation);
}

}  // namespace

Draft harden_all(Workshop& shop, const Draft& draft) {
  Plan plan = draft.plan;
  shop.run(draft.plan);
  for (std::size_t node = plan.outputs; node < draft.plan.nodes.size(); ++node) {
    if (is_soft_gate(plan, node)) replace_gate(shop, plan, node, most_like(shop, plan, node));
  }
  if (shop.settings.form == Form::logic) harden_slopes(shop, plan);
  return retune(shop, shop.keep(shop.refit(std::move(plan), 10)));
}

Draft harden_some(Workshop& shop, Draft draft) {
  const double price = shop.price(draft.terms);
  const std::size_t nodes = draft.plan.nodes.size();
  for (std::size_t node = draft.plan.outputs; node < nodes && !shop.stopped(); ++node) {
    if (!is_soft_gate(draft.plan, node)) continue;
    Plan plan = draft.plan;
    shop.run(draft.plan);
    replace_gate(shop, plan, node, most_like(shop, plan, node));
    Draft trial = shop.refit(std::move(plan), 4);
    if (trial.cost() + price * trial.terms < draft.cost() + price * draft.terms) draft = std::move(trial);
  }
  return shop.keep(std::move(draft));
}

}  // namespace limpid
