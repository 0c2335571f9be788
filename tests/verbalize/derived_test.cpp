#include "limpid/data/derived.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "limpid/core/metrics.hpp"
#include "limpid/core/model_file.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/prune/fit.hpp"
#include "limpid/verbalize/explain.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;

}  // namespace

TEST_CASE("formulas follow the rules of arithmetic, and print so that they read back the same", "[verbalize]") {
  const auto [formula, value] = GENERATE(table<std::string, double>({{"a - b - 1", 3},
                                                                     {"a - (b - 1)", 5},
                                                                     {"a / b / 3", 1},
                                                                     {"a / (b * 3)", 1},
                                                                     {"-b ^ 2", -4},
                                                                     {"(-b) ^ 2", 4},
                                                                     {"b ^ 3 ^ 2", 512},
                                                                     {"(b ^ 3) ^ 2", 64},
                                                                     {"a * -b + b ^ -1", -11.5},
                                                                     {"sqrt(abs(b - a)) * exp(log(1))", 2},
                                                                     {"`last day` - 2020-01-01", 31}}));
  const Table table = from_csv("a,b,last day\n6,2,2020-02-01\n");
  const Model model =
      parse_rules("column `last day` holds dates\ncolumn d = " + formula + "\ny is the sum of:\n +1 per d\n");
  CHECK(predict(model, table, Rows{0})[0].numbers[0] == value);
  CHECK(parse_rules(to_rule_text(model)).network.derived == model.network.derived);
  CHECK(model_from_json(model_to_json(model)) == model);
}

TEST_CASE("a derived cell is missing where a source is, or the result is no number", "[verbalize]") {
  const Column column = compute(parse_derived("r = 1 / (a / b)"), from_csv("a,b\n1,0\n,2\n1,2\n"));
  CHECK(column.missing(0));
  CHECK(column.missing(1));
  CHECK(column.numbers[2] == 2);
}

TEST_CASE("a derived column travels with the model, which needs only its sources", "[verbalize]") {
  const auto truth = [](auto x, Random&) { return yes_if((x[0] + 1) / (x[1] + 1) >= 2); };
  const std::vector derived{parse_derived("top = x0 + 1"), parse_derived("ratio = top / (x1 + 1)"),
                            parse_derived("idle = x2 * x3")};
  const Model model = fit(Synthetic{}.classes(truth), {.targets = {"y"}, .derived = derived}).model;
  CHECK(model.terms() == 1);
  CHECK(model.inputs() == std::vector<std::string>{"x0", "x1"});
  const std::string text = to_rule_text(model);
  CHECK_THAT(text, says("column ratio = (x0 + 1) / (x1 + 1)") && !says("idle"));
  const Table fresh = Synthetic{.columns = 2, .seed = 2}.classes(truth);
  CHECK(measure(parse_rules(text), fresh, fresh.all_rows())[0].score > 0.99);
  CHECK_THAT(explain(model, fresh, 0), says("ratio is ") && says("The smallest change"));
}

TEST_CASE("a derived column that cannot be is refused", "[verbalize]") {
  const auto [formula, message] =
      GENERATE(table<std::string, std::string>({{"r = body_mass_g / 2", "give the answer away"},
                                                {"sex = bill_depth_mm", "already"},
                                                {"r = island * 2", "holds categories"},
                                                {"r = bill_dept_mm", "Did you mean"},
                                                {"r = 2 +", "expected a column or a number"},
                                                {"r = sin(bill_depth_mm)", "no function"},
                                                {"r = 3", "reads no column"},
                                                {"r = " + std::string(100'000, '-') + "bill_depth_mm", "too long"}}));
  CHECK_THROWS_WITH(fit(example("penguins"), {.targets = {"body_mass_g"}, .derived = {parse_derived(formula)}}),
                    says(message));
}

}  // namespace limpid
