#pragma once

// The shape that plans have during a search. An output's terms are leaves, gates or sums. A *sum* adds up leaves;
// it is a *count* if they are conditions with a fixed weight of 1. A *gate* bends or steps one sum, and has the bias.

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "feature.hpp"

namespace limpid {

/// A plan with its weights fitted.
struct Draft {
  Plan plan;

  /// In nats, with the penalty on weights.
  double loss = std::numeric_limits<double>::infinity();
  double charge = 0;
  std::size_t terms = 0;

  /// If not, it may lead to other drafts, but is never a result.
  bool readable = true;

  /// What drafts of one size are compared by; lower is better.
  [[nodiscard]] double cost() const { return loss + charge; }
};

struct Extent {
  std::size_t terms = 0;
  double charge = 0;

  /// Weighted sums beyond the few, and terms in one beyond the few, that a reader can follow.
  std::size_t excess = 0;
};

/// Terms as `count_terms` counts them in the finished network, and the charges for everything that was chosen freely.
/// Whatever is harder to read than its terms suggest is charged some more terms at `price`.
[[nodiscard]] Extent extent_of(const Plan& plan, double price);

/// What a leaf is charged for standing beside these terms, apart from itself.
[[nodiscard]] double company_charge(const Term& leaf, std::span<const Term> others, double price);

[[nodiscard]] inline bool is_sum(const Plan& plan, std::size_t node) {
  return node >= plan.outputs && plan.nodes[node].activation == Activation::linear;
}
[[nodiscard]] inline bool is_count(const Plan& plan, std::size_t node) {
  return is_sum(plan, node) && std::ranges::all_of(plan.nodes[node].terms, [](const Term& term) {
           return term.fixed && term.weight == 1 && leaf_of(term).feature.is_condition();
         });
}

[[nodiscard]] inline bool is_condition(const Plan& plan, const Term& term) {
  return term.signal ? leaf_of(term).feature.is_condition() : is_step(plan.nodes[term.node].activation);
}

/// The outputs' terms that are conditions, plain or syndromes.
[[nodiscard]] std::vector<Slot> output_conditions(const Plan& plan);

/// The sum that a node is, or that it gates.
[[nodiscard]] inline std::size_t sum_behind(const Plan& plan, std::size_t node) {
  return is_sum(plan, node) ? node : plan.nodes[node].terms[0].node;
}

/// The gates on a sum, whether or not they are still used.
[[nodiscard]] std::vector<std::size_t> gates_on(const Plan& plan, std::size_t sum);

std::size_t add_sum(Plan& plan, std::vector<Term> terms);
std::size_t add_count(Plan& plan, std::span<const std::shared_ptr<const Signal>> members);

/// activation(direction * (sum - at))
std::size_t add_gate(Plan& plan, std::size_t sum, Activation activation, float at, float direction = 1);

/// Cuts a member of a count, and moves the totals at which its gates turn by `shift`.
void cut_member(Plan& plan, Slot member, float shift);

/// The best draft of each size.
class Path {
 public:
  void offer(const Draft& draft);
  void merge(const Path& other);

  /// The best with at most this many terms, when each costs `price`. Some draft without terms must have been offered.
  [[nodiscard]] const Draft& within(std::size_t terms, double price) const;

 private:
  std::vector<Draft> by_terms_;
};

}  // namespace limpid
