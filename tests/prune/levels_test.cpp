#include "limpid/core/levels.hpp"

#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "limpid/core/metrics.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/core/solved.hpp"
#include "limpid/prune/fit.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;

std::string with_exceptions(Synthetic::Cells x, Random& /*random*/) {
  return yes_if(x[2] > 95 || (x[0] >= 50 && x[1] >= 16));
}

Model levelled(const Table& table, Levels levels) {
  return fit(table, {.targets = {"y"}, .levels = std::move(levels)}).model;
}

}  // namespace

TEST_CASE("each level reaches its quota, and its estimate holds on new rows", "[prune]") {
  const Table table = Synthetic{.rows = 2000}.classes(with_exceptions);
  const Table fresh = Synthetic{.rows = 4000, .seed = 2}.classes(with_exceptions);
  const std::vector quotas{0.85, 0.95, 0.99};
  const Model model = levelled(table, {quotas});
  REQUIRE(count_levels(model) == 3);
  CHECK(up_to_level(model, 1).inputs() == std::vector<std::string>{"x0"});
  for (std::size_t level = 1; level <= 3; ++level) {
    const Model part = up_to_level(model, level);
    CHECK(measure(part, table, table.all_rows())[0].score >= quotas[level - 1]);
    CHECK(part.measured.value_or(Measurements{}).estimates.at(0).score ==
          Catch::Approx(measure(part, fresh, fresh.all_rows())[0].score).margin(0.025));
  }
  CHECK_THROWS_WITH(up_to_level(model, 4), says("the model has 3 levels"));
}

TEST_CASE("a later level leaves the earlier ones as they are", "[prune]") {
  const Table table = Synthetic{.rows = 1000}.classes(with_exceptions);
  const Model one = levelled(table, {{0.85}});
  const Model two = levelled(table, {{0.85, 0.95}});
  REQUIRE(count_levels(two) == 2);
  CHECK(up_to_level(two, 1).network == one.network);
  CHECK(predict(up_to_level(parse_rules(to_rule_text(two)), 1), table, table.all_rows())[0].classes ==
        predict(one, table, table.all_rows())[0].classes);
}

TEST_CASE("levels of a number tighten its tolerance", "[prune]") {
  const Table table =
      Synthetic{}.numbers([](auto x, Random& random) { return 10 * x[0] + x[1] + x[2] / 10 + random.uniform() - 700; });
  const std::vector<double> tolerances{70, 8, 1.5};
  const Model model = levelled(table, {{0.95}, tolerances});
  for (std::size_t level = 1; level <= 3; ++level) {
    CHECK(up_to_level(model, level).inputs().size() == level);
    CHECK(share_solved(shortfalls(up_to_level(model, level), table, table.all_rows(), {tolerances[level - 1]})) >=
          0.95);
  }
}

TEST_CASE("automatic levels improve on each other, for many classes and for growth", "[prune]") {
  const Table table =
      GENERATE(Synthetic{}.classes([](auto x, Random&) {
        return x[0] > 60 ? "a" : x[1] > 40 ? "b" : x[2] > 70 ? "a" : "c";
      }),
               Synthetic{}.numbers([](auto x, Random&) { return std::exp(x[0] / 30 + x[1] / 50 + x[2] / 100); }));
  const std::vector<Estimate> levels = levelled(table, {}).measured.value_or(Measurements{}).levels;
  REQUIRE(levels.size() >= 2);
  CHECK(std::ranges::is_sorted(levels, {}, &Estimate::score));
  CHECK(levels.back().score > 0.97);
}

TEST_CASE("a quota that only noise could meet is reported, not chased", "[prune]") {
  const Table table = Synthetic{.rows = 1000}.classes(
      [](auto x, Random& random) { return yes_if((x[0] > 50) != (random.below(5) == 0)); });
  const FitResult result = fit(table, {.targets = {"y"}, .levels = Levels{{0.7, 0.99}}});
  CHECK(result.model.terms() <= 3);
  CHECK_THAT(result.notes.at(0), says("99.0%"));
  CHECK_THROWS_WITH(levelled(table, {{0.9, 0.8}}), says("quotas rise"));
}

}  // namespace limpid
