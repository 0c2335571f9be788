#include "limpid/verbalize/explain.hpp"

#include <catch2/catch_test_macros.hpp>

#include "limpid/verbalize/rule_text.hpp"
#include "support/random_model.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;

Table with_first_row(const std::string& first) {
  std::string csv = "a,b,c\n" + first + '\n';
  for (int row = 0; row < 100; ++row) csv += std::format("{},{},{}\n", row, 99 - row, row % 2 == 0 ? "red" : "blue");
  return from_csv(csv);
}

std::string turn_of(const std::string& rules, const std::string& first_row) {
  const auto turn = smallest_turn(parse_rules(rules + "y is \"yes\" if points >= 10, otherwise \"no\"\n"), 0,
                                  with_first_row(first_row), 0);
  std::string text;
  for (const auto& change : turn.value_or(Turn{}).changes)
    text += std::format("{}:{}>{} ", change.column, change.from, change.to);
  return text;
}

}  // namespace

TEST_CASE("the smallest change that turns an answer is the one found by hand", "[verbalize]") {
  CHECK(turn_of("points:\n +0.1 per a\n +0.3 per b\n", "20,20,red") == "b:20>27 ");
  CHECK(turn_of("points:\n +10 if a > 60\n +10 if b <= 15\n", "20,20,red") == "b:20>15 ");
  CHECK(turn_of("points:\n +10 if c is \"red\"\n", "20,20,red") == "c:red>blue ");
  CHECK(turn_of("points:\n +10 if a >= 50 and b >= 70 and c is \"blue\"\n", "20,20,red") ==
        "a:20>50 b:20>70 c:red>blue ");
  CHECK(turn_of("points:\n +1 if a > 60\n", "20,20,red").empty());
}

TEST_CASE("an explanation names the points, the cells behind them and the syndrome's members", "[verbalize]") {
  const Model model = parse_rules(
      "syndrome s if at least 2 of:\n a > 10\n b > 50\n c is \"red\"\n"
      "points for \"yes\":\n +3 if s\n +0.5 per a above 16\n +9 if b > 90\n"
      "y is \"yes\" if points >= 5, otherwise \"no\"\nthe odds are even at 3 points and double every 1\n");
  CHECK(explain(model, with_first_row("20,20,red"), 0) == R"(Row 1: y is "yes", with a chance of 80%.

Points for "yes": 5
   +3  because s
   +2  at +0.5 per a above 16  (a is 20)
   0   from 1 other term
That reaches the cut-off of 5.

s holds. It needs at least 2 of:
   yes  a > 10  (a is 20)
   no   b > 50  (b is 20)
   yes  c is "red"

The smallest change that turns the answer to "no":
   a from 20 to 19
)");
  CHECK_THROWS_WITH(explain(model, with_first_row("20,20,red"), 101), says("no row 102"));
}

TEST_CASE("a row of any model can be explained", "[verbalize]") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const auto [model, table] = random_specimen(seed, 1);
    CHECK(explain(model, table, 4).starts_with("Row 5: "));
  }
}

}  // namespace limpid
