#include "budget.hpp"

#include <algorithm>
#include <array>

namespace limpid {
namespace {

constexpr std::size_t most_classes_in_depth = 20;

/// One for a number or two classes, and one more for each further class.
std::size_t count_distinctions(const Problem& problem) {
  std::size_t count = 0;
  for (const TargetColumn& target : problem.targets)
    count += std::max<std::size_t>(target.column.spec.labels.size(), 2) - 1;
  return count;
}

}  // namespace

Budget budget_for(Effort effort) {
  const std::array budgets{Budget{8'000, 300, 3}, Budget{24'000, 1000, 5}, Budget{80'000, 4000, 7}};
  return budgets.at(static_cast<std::size_t>(effort));
}

FitOptions affordable(const Problem& problem, FitOptions options) {
  if (count_distinctions(problem) >= most_classes_in_depth)
    options.effort = options.effort == Effort::thorough ? Effort::normal : Effort::quick;
  return options;
}

Settings settings_for(const Problem& problem, const FitOptions& options, const Work& work) {
  const std::size_t natural = std::clamp<std::size_t>(9 * count_distinctions(problem), 40, 200);
  return {.form = options.form,
          .effort = options.effort,
          .without = options.without,
          // Growing past the limit and pruning back finds better rules than stopping at it.
          .most_terms = options.max_terms ? std::min<std::size_t>(*options.max_terms, 400) * 5 / 4 + 8 : natural,
          .thrift = 0.005 * (options.max_terms ? 0.3 : 1),
          .stop = work.stop};
}

}  // namespace limpid
