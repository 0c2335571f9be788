#include "limpid/verbalize/rule_text.hpp"

#include <rapidcheck.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <map>

#include "limpid/core/predict.hpp"
#include "limpid/data/atomic_file.hpp"
#include "support/random_model.hpp"
#include "support/scratch.hpp"

namespace limpid {
namespace {

using namespace testing;

/// Every answer and chance in full precision, by the name of its column.
std::map<std::string, std::vector<std::string>> all_answers(const Model& model, const Table& table) {
  const bool has_chances = std::ranges::any_of(model.targets, &Target::has_chances);
  const Table answers = prediction_table(model, table, has_chances ? Chances::with : Chances::without);
  std::map<std::string, std::vector<std::string>> cells;
  for (const Column& column : answers.columns()) {
    for (Row row = 0; row < answers.rows(); ++row) cells[column.spec.name].push_back(column.text(row));
  }
  return cells;
}

}  // namespace

TEST_CASE("any network, printed and compiled back, predicts exactly the same", "[verbalize]") {
  const double scale = GENERATE(1e-6, 1e-3, 1.0, 1e3, 1e6);
  CAPTURE(scale);
  CHECK(rc::check([&](std::uint64_t seed) {
    const auto [model, table] = random_specimen(seed, scale);
    const std::string text = to_rule_text(model);
    RC_LOG() << text;
    const Model compiled = parse_rules(text);
    RC_ASSERT(all_answers(compiled, table) == all_answers(model, table));
    RC_ASSERT(compiled.terms() == model.terms());
    for (const std::string& input : model.inputs()) RC_ASSERT(compiled.column(input).kind == model.column(input).kind);
  }));
}

TEST_CASE("rules print as they were written", "[verbalize]") {
  const std::string text = R"(# churn, from 5 columns, in 6 terms

syndrome heavy_user if at least 2 of:
    day_minutes > 245
    `eve minutes` > 200 or missing
    plan is none of "gold", "silver"

points for "yes":
    +4   if heavy_user
    +3   if calls >= 4 and joined < 2020-03-01
    +0.2 per day_minutes above 12

churn is "yes" if points >= 4, otherwise "no"
the odds are even at 4 points and double every 2
# points    -6    -2     1     4     7    10    14
# chance    3%   11%   26%   50%   74%   89%   97%
)";
  CHECK(to_rule_text(parse_rules(text)) == text);
}

TEST_CASE("rules as people type them mean the same", "[verbalize]") {
  const Model clean = parse_rules(
      "points for \"a\":\n    -2 if x >= 1\n    +1 if c is one of \"p\", \"q\"\ny is \"a\" if points >= 0, otherwise "
      "\"b\"\n");
  CHECK(parse_rules("  points for “a” :\r\n\r\n\t− 2 if x≥1 # why\r\n1 if c is \"p\" or \"q\"\r\n y is \"a\" if "
                    "points>=0,\r\n otherwise \"b\"") == clean);
}

TEST_CASE("a fault in rule text is reported with its line and column", "[verbalize]") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"y is the sum of:\n  +1 if возраст >= x\n", "line 2, column 20: expected a number"},
      {"y is the sum of:\n  +1 if c is red\n", "line 2, column 14: expected a category in double quotes"},
      {"y is the sum of:\n  +1 if c is \"red\n", "line 2, column 14: the closing \" is missing"},
      {"y is the sum of:\n  +1,5 per x\n", "line 2, column 4: write numbers with a decimal point"},
      {"y is the sum of:\n  +1 if a > 1 and b > 1 or c > 1\n", "line 2, column 25: 'and' and 'or' cannot be mixed"},
      {"y is the sum of:\n  +1 if a > 1\n  +1 if a is \"x\"\n", "line 3, column 9: column \"a\" is used both"},
      {"syndrome heavy if a > 1\ny is the sum of:\n  +1 if haevy\n",
       "line 3, column 9: no syndrome \"haevy\" is defined above. Did you mean \"heavy\"?"},
      {"syndrome s if at least 3 of:\n  a > 1\n  b > 1\n", "line 1, column 15: the syndrome has 2 conditions"},
      {"y is the sum of:\n  +1 per s\nscore s:\n  +1 per x\n", "line 3, column 7: \"s\" has been used as a column"},
      {"syndrome age if a > 1\ny is the sum of:\n  +1 if age >= 50\n", "line 3, column 9: \"age\" is a syndrome"},
      {"h = tanh(1 + 2 * x\n", "line 1, column 9: this bracket is never closed"},
      {"points for \"a\":\n  +1 per x\n", "line 1, column 1: no statement turns these points into an answer"},
      {"if x > 1 then y is \"a\"\n", "line 2, column 1: expected 'else if' or 'otherwise'"},
      {"", "line 1, column 1: the rules give no answer"},
  }));
  CHECK_THROWS_WITH(parse_rules(text), says(message));
}

TEST_CASE("every example of rule text in the manual compiles", "[verbalize]") {
  const std::string page = read_bytes(LIMPID_SOURCE "/docs/rule-text.md");
  constexpr std::string_view fence = "```limpid\n";
  std::size_t examples = 0;
  for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at), ++examples) {
    at += fence.size();
    CHECK_NOTHROW(parse_rules(page.substr(at, page.find("```", at) - at)));
  }
  CHECK(examples >= 5);
}

}  // namespace limpid
