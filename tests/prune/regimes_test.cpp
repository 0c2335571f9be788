#include "limpid/prune/regimes.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/metrics.hpp"
#include "limpid/verbalize/phrases.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;

using Law = double (*)(Synthetic::Cells);

Table noisy(Law law, std::uint64_t seed) {
  return Synthetic{.rows = 800, .seed = seed}.numbers(
      [&](auto x, Random& random) { return law(x) + random.uniform(-4, 4); });
}

}  // namespace

TEST_CASE("the break in a piecewise table is found, and the rules on each side fit", "[prune]") {
  const Law law = GENERATE(
      as<Law>{}, [](Synthetic::Cells x) { return x[0] < 62 ? 2 * x[1] : 300 - 3 * x[2]; },
      [](Synthetic::Cells x) { return x[0] < 62 ? x[1] - 50 : 50 - x[1]; },
      [](Synthetic::Cells x) { return 3 * std::abs(x[0] - 62) + x[1]; });
  const Table table = noisy(law, 1);
  const RegimesResult result = find_regimes(table, {.targets = {"y"}});
  REQUIRE(result.conditions.size() == 2);
  CHECK_THAT(Phrases{result.model}.reference(result.conditions[0]), says("x0"));
  CHECK(threshold_of(result.model.network[result.conditions[0]]) == Catch::Approx(61.5).margin(1.5));
  const Table fresh = noisy(law, 2);
  CHECK(measure(parse_rules(to_rule_text(result.model)), fresh, fresh.all_rows())[0].score > 0.98);
}

TEST_CASE("a smooth table has no regimes", "[prune]") {
  const Law law = GENERATE(
      as<Law>{}, [](Synthetic::Cells x) { return x[0] - x[1]; }, [](Synthetic::Cells x) { return x[0] * x[1] / 40; },
      [](Synthetic::Cells x) { return 50 * std::sin(x[0] / 15) + x[1]; },
      [](Synthetic::Cells x) { return std::pow(x[0] - 50, 2) / 20; }, [](Synthetic::Cells /*x*/) { return 0.0; });
  CHECK(find_regimes(noisy(law, 1), {.targets = {"y"}}).conditions.empty());
}

TEST_CASE("regimes of classes give every row just one regime, with gaps and new categories too", "[prune]") {
  Random random{4};
  std::string csv = "kind,x,y\n";
  for (int row = 0; row < 600; ++row) {
    const char kind = "abcd"[random.below(4)];
    const double x = random.below(100);
    csv += std::format("{},{},{}\n", kind, x, yes_if((x + random.uniform(-20, 20) > 50) == (kind < 'c')));
  }
  const RegimesResult result = find_regimes(from_csv(csv), {.targets = {"y"}});
  REQUIRE(result.conditions.size() == 2);
  CHECK(result.model.measured.value_or(Measurements{}).estimates.at(0).score > 0.85);
  const Table odd = from_csv("kind,x\na,1\nd,2\nz,3\n,4\n", {.kinds = {{"kind", Kind::category}}});
  const auto holds = unit_values(result.model.network, result.conditions, odd, odd.all_rows());
  for (Row row = 0; row < odd.rows(); ++row) CHECK(holds[0][row] + holds[1][row] == 1);
}

}  // namespace limpid
