#include "rule_list.hpp"

#include <algorithm>
#include <numeric>

#include "network_builder.hpp"
#include "orient.hpp"

namespace limpid {
namespace {

struct Peel {
  std::size_t condition = 0;
  bool holds = true;
  std::uint32_t answer = 0;
  std::size_t rows = 0;
};

/// A condition, as it stands if possible, on one side of which all the remaining rows have the same answer.
std::optional<Peel> next_peel(std::span<const float* const> conditions, const Rows& remaining,
                              std::span<const std::uint32_t> answers) {
  for (const bool holds : {true, false}) {
    std::optional<Peel> best;
    for (std::size_t i = 0; i < conditions.size(); ++i) {
      Peel peel{i, holds};
      const bool pure = std::ranges::all_of(remaining, [&](Row row) {
        if ((conditions[i][row] != 0) != holds) return true;
        if (peel.rows++ == 0) peel.answer = answers[row];
        return peel.answer == answers[row];
      });
      if (pure && peel.rows > (best ? best->rows : 0)) best = peel;
    }
    if (best) return best;
  }
  return std::nullopt;
}

/// In percent, by Laplace's rule, which keeps a few lucky rows from promising certainty.
double certainty(const Sample& sample, std::span<const Row> decided, std::uint32_t answer) {
  double right = 1;
  double total = 2;
  for (const Row row : decided) {
    const Row table_row = sample.rows[row];
    total += sample.problem->weights[table_row];
    right += sample.problem->targets[0].column.codes[table_row] == answer ? sample.problem->weights[table_row] : 0;
  }
  const double percent = 100 * right / total;
  return percent > 99.5 ? std::min(std::round(10 * percent) / 10, 99.9) : std::round(percent);
}

}  // namespace

std::optional<Model> as_rule_list(Workshop& shop, Rounded rounded, const Target& target,
                                  std::span<const std::uint32_t> answers) {
  const std::vector<Slot> slots = output_conditions(rounded.plan);
  shop.run(rounded.plan);
  std::vector<const float*> conditions;
  conditions.reserve(slots.size());
  for (const Slot slot : slots) conditions.push_back(shop.values(rounded.plan.term(slot)));

  Model model{.targets = {{.name = target.name, .classes = target.classes}}};
  std::vector<Peel> peels;
  Rows remaining(answers.size());
  std::iota(remaining.begin(), remaining.end(), 0);
  while (std::ranges::any_of(remaining, [&](Row row) { return answers[row] != answers[remaining[0]]; })) {
    const auto peel = next_peel(conditions, remaining, answers);
    if (!peel || peels.size() == IfThenList::most_rules) return std::nullopt;
    const auto decided = std::ranges::stable_partition(
        remaining, [&](Row row) { return (conditions[peel->condition][row] != 0) != peel->holds; });
    model.targets[0].certainties.push_back(certainty(shop.sample, decided, peel->answer));
    remaining.erase(decided.begin(), decided.end());
    peels.push_back(*peel);
  }
  IfThenList list{.otherwise = answers[remaining[0]]};
  model.targets[0].certainties.push_back(certainty(shop.sample, remaining, list.otherwise));

  for (std::size_t i = 0; i < slots.size(); ++i)
    rounded.plan.term(slots[i]).cut = std::ranges::count(peels, i, &Peel::condition) == 0;
  for (const Peel& peel : peels) {
    if (!peel.holds) flip(shop, rounded.plan, slots[peel.condition]);
  }
  // Flipping adds only counts and their gates, whose weights need no rounding.
  rounded.list_new_weights();
  NetworkBuilder builder{shop.sample, rounded, model.network};
  for (const Peel& peel : peels)
    list.rules.push_back({builder.source(rounded.plan.term(slots[peel.condition])), peel.answer});
  model.targets[0].outputs = add_outputs(model.network, list, target.classes.size());
  return model;
}

}  // namespace limpid
