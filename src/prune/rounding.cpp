#include "rounding.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

#include "limpid/data/decimal.hpp"

namespace limpid {
namespace {

/// What the largest condition may be worth, tried in this order.
constexpr std::array<double, 18> top_points{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30, 50, 100, 1000};
constexpr std::array<double, 7> doubling_points{1, 5, 10, 20, 50, 100, 1000};

class Rounder {
 public:
  /// `tolerance` is the loss, in nats, that rounding may add.
  Rounder(Workshop& shop, const Plan& plan, double tolerance)
      : shop_{shop}, result_{plan}, tolerance_{tolerance}, weight_count_{shop.extent(plan).terms} {
    result_.list_new_weights();
  }

  Rounded round() && {
    if (std::ranges::any_of(plan().order(),
                            [&](std::size_t node) { return is_sum(plan(), node) && !is_count(plan(), node); })) {
      Neighbourhood near = survey(true);
      for (std::size_t node = plan().outputs; node < plan().nodes.size(); ++node) {
        if (is_sum(plan(), node) && !is_count(plan(), node)) round_sum(near, node);
      }
      near.apply(plan());
      plan() = shop_.refit(plan()).plan;
    }
    start_one_class_at_zero();
    Neighbourhood near = survey(false);
    for (std::size_t node = plan().outputs; node < plan().nodes.size(); ++node) {
      if (!is_sum(plan(), node)) round_each(near, indices_of(near, node, node + 1));
    }
    std::size_t output = 0;
    for (const Head& head : shop_.goal.heads) {
      round_head(near, head, output);
      output += head.truth.size();
    }
    near.apply(plan());
    return std::move(result_);
  }

 private:
  Plan& plan() { return result_.plan; }

  /// While sums are rounded, the weights on them stay: the two could trade scale without limit.
  Neighbourhood survey(bool for_sums) {
    Neighbourhood near = shop_.settled_neighbourhood(plan());
    for (std::size_t i = 0; i < near.slots.size(); ++i) {
      if (!for_sums || near.slots[i].is_bias() || plan().term(near.slots[i]).signal) near.quadratic.release(i);
    }
    return near;
  }

  static std::vector<std::size_t> indices_of(const Neighbourhood& near, std::size_t first_node, std::size_t end_node) {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < near.slots.size(); ++i) {
      if (near.slots[i].node >= first_node && near.slots[i].node < end_node) indices.push_back(i);
    }
    // Biases last, since they can make up for the most.
    std::ranges::stable_partition(indices, [&](std::size_t i) { return !near.slots[i].is_bias(); });
    return indices;
  }

  /// The weight in the user's units is this times the plan's.
  double factor(Slot slot) {
    const double own = result_.scales[slot.node];
    if (slot.is_bias()) return own;
    const Term& term = plan().term(slot);
    return own / (term.signal ? leaf_of(term).scale : result_.scales[term.node]);
  }

  void settle(Neighbourhood& near, std::size_t index, double weight, double offset = 0) {
    const Slot slot = near.slots[index];
    near.quadratic.hold(index, (weight - offset) / factor(slot));
    result_.weights[slot.node][slot.place] = weight;
    (slot.is_bias() ? plan().nodes[slot.node].fixed_bias : plan().term(slot).fixed) = true;
  }

  /// Gives each weight the fewest digits that stay within its share of the tolerance.
  void round_each(Neighbourhood& near, std::span<const std::size_t> indices, double bias_offset = 0) {
    const double allowance = 1.5 * tolerance_ / (weight_count_ + 1);
    for (const std::size_t index : indices) {
      const Slot slot = near.slots[index];
      const double offset = slot.is_bias() ? bias_offset : 0;
      const double exact = near.quadratic.weight(index) * factor(slot) + offset;
      const auto is_close = [&](double weight) {
        return near.quadratic.cost(index, (weight - offset) / factor(slot)) <= allowance;
      };
      double weight = slot.is_bias() && is_close(0) ? 0 : round_to_digits(exact, 1);
      for (int digits = 2; digits <= 12 && !is_close(weight); ++digits) weight = round_to_digits(exact, digits);
      settle(near, index, weight, offset);
    }
  }

  /// Takes the first of the scales at which whole numbers for `indices` stay within `allowance`.
  void round_to_points(Neighbourhood& near, std::vector<std::size_t> indices, std::span<const double> scales,
                       double allowance, auto set_scale) {
    std::ranges::stable_sort(indices, std::greater{}, [&](std::size_t i) {
      return near.slots[i].is_bias() ? 0 : near.quadratic.cost(i, near.quadratic.weight(i) + 1);
    });
    for (const double scale : scales) {
      set_scale(scale);
      Quadratic trial = near.quadratic;
      const auto within = [&] {
        return trial.change() - near.quadratic.change() <= allowance || scale == scales.back();
      };
      std::vector<double> points;
      for (std::size_t i = 0; i < indices.size() && within(); ++i) {
        const double per_weight = factor(near.slots[indices[i]]);
        trial.hold(indices[i],
                   points.emplace_back(std::round(trial.weight(indices[i]) * per_weight) + 0.0) / per_weight);
      }
      if (!within()) continue;
      for (std::size_t i = 0; i < indices.size(); ++i) settle(near, indices[i], points[i]);
      return;
    }
  }

  /// Moves the conditions out of `indices`.
  std::vector<std::size_t> take_conditions(const Neighbourhood& near, std::vector<std::size_t>& indices) {
    std::vector<std::size_t> conditions;
    std::erase_if(indices, [&](std::size_t i) {
      if (near.slots[i].is_bias() || !is_condition(plan(), plan().term(near.slots[i]))) return false;
      conditions.push_back(i);
      return true;
    });
    return conditions;
  }

  static std::vector<double> scales_for(const Neighbourhood& near, std::span<const std::size_t> conditions) {
    double largest = 1e-3;
    for (const std::size_t i : conditions) largest = std::max(largest, std::abs(near.quadratic.weight(i)));
    std::vector<double> scales;
    scales.reserve(top_points.size());
    for (const double points : top_points) scales.push_back(points / largest);
    return scales;
  }

  void round_sum(Neighbourhood& near, std::size_t sum) {
    const std::vector<std::size_t> gates = gates_on(plan(), sum);
    const auto set_scale = [&](double scale) {
      result_.scales[sum] = scale;
      for (const std::size_t gate : gates) result_.scales[gate] = scale;
    };
    std::vector<std::size_t> indices = indices_of(near, sum, sum + 1);
    // A hinge passes any scale on to its weight, so the scale can be chosen for short numbers.
    if (!indices.empty() && shop_.settings.form != Form::formula) {
      if (const std::vector<std::size_t> conditions = take_conditions(near, indices); !conditions.empty()) {
        round_to_points(near, conditions, scales_for(near, conditions), tolerance_ * conditions.size() / weight_count_,
                        set_scale);
      } else {
        const auto strongest =
            std::ranges::max(indices, {}, [&](std::size_t i) { return std::abs(near.quadratic.weight(i)); });
        set_scale(1 / std::max(std::abs(near.quadratic.weight(strongest) * factor(near.slots[strongest])),
                               std::numeric_limits<double>::min()));
      }
    }
    round_each(near, indices);
  }

  void round_head(Neighbourhood& near, const Head& head, std::size_t first) {
    const std::size_t end = first + head.truth.size();
    const auto set_scale = [&](double scale) {
      std::fill(result_.scales.begin() + first, result_.scales.begin() + end, scale);
    };
    std::vector<std::size_t> indices = indices_of(near, first, end);
    if (head.response == Response::number) {
      set_scale(head.scale);
      return round_each(near, indices, head.centre);
    }
    std::vector<std::size_t> whole = take_conditions(near, indices);
    if (shop_.sample.problem->is_addable) {
      if (std::ranges::all_of(indices, [&](std::size_t i) { return near.slots[i].is_bias(); }))
        std::ranges::copy(std::exchange(indices, {}), std::back_inserter(whole));
      round_to_points(near, whole, std::array{addable_doubling(head.response) / std::numbers::ln2}, 0, set_scale);
      return round_each(near, indices);
    }
    std::vector<double> scales = scales_for(near, whole);
    if (head.response == Response::growth || whole.empty()) {
      scales.clear();
      for (const double points : doubling_points) scales.push_back(points / std::numbers::ln2);
    }
    const bool only_conditions = std::ranges::all_of(indices, [&](std::size_t i) { return near.slots[i].is_bias(); });
    // Beside slopes, a point that doubled the odds many times over would leave them tiny weights.
    while (!only_conditions && scales.size() > 1 && scales[0] * std::numbers::ln2 < 0.5) scales.erase(scales.begin());
    if (head.response == Response::many_classes && only_conditions && !whole.empty()) {
      std::ranges::copy(std::exchange(indices, {}), std::back_inserter(whole));
    }
    round_to_points(near, whole, scales, tolerance_ * (only_conditions ? 1 : 0.6), set_scale);
    // A growing number's bias becomes its base, which is rounded there. So does the point of even odds.
    if (head.response == Response::growth || (head.response == Response::two_classes && only_conditions)) {
      result_.weights[first][0] = near.quadratic.weight(indices.back()) * result_.scales[first];
      indices.pop_back();
    }
    round_each(near, indices);
  }

  /// Only differences between classes matter, so one of them needs no starting points.
  void start_one_class_at_zero() {
    std::size_t first = 0;
    for (const Head& head : shop_.goal.heads) {
      const auto outputs =
          std::span{plan().nodes}.subspan(std::exchange(first, first + head.truth.size()), head.truth.size());
      if (head.response != Response::many_classes) continue;
      Node& barest = *std::ranges::min_element(outputs, {}, [](const Node& node) { return node.terms.size(); });
      const float shift = barest.bias;
      for (Node& output : outputs) output.bias -= shift;
      barest.fixed_bias = true;
      result_.weights[&barest - plan().nodes.data()][0] = 0;
    }
  }

  Workshop& shop_;
  Rounded result_;
  double tolerance_;
  std::size_t weight_count_;
};

}  // namespace

void Rounded::list_new_weights() {
  for (const Node& node : std::span{plan.nodes}.subspan(weights.size())) {
    std::vector<double>& own = weights.emplace_back(1, node.bias);
    for (const Term& term : node.terms) own.push_back(term.weight);
    scales.push_back(1);
  }
}

Rounded round_weights(Workshop& shop, const Plan& plan) {
  const auto loss_of = [&](const Plan& each) {
    shop.engine.load(each);
    return shop.engine.forward();
  };
  const double before = loss_of(plan);
  // A small share of what the terms have gained, or of the loss that is left if that is less.
  double stake = loss_of(shop.constant().plan) - before;
  if (shop.goal.heads[0].predicts_number()) {
    stake = std::min(stake, 0.3 * shop.sample.rows.size());
  } else if (std::ranges::none_of(shop.goal.heads, &Head::predicts_number)) {
    stake = std::min(stake, before);
  }
  const double tolerance = shop.settings.has(Stage::round) ? 0.4 + 0.005 * std::max(stake, 0.0) : 1e-6;
  // The quadratic can be too hopeful, so its result is checked.
  for (const double share : {1.0, 0.2, 0.02}) {
    Rounded rounded = Rounder{shop, plan, share * tolerance}.round();
    if (loss_of(rounded.plan) <= before + 3 * tolerance + 0.5) return rounded;
  }
  return Rounder{shop, plan, 1e-3 * tolerance}.round();
}

}  // namespace limpid
