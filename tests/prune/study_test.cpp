#include "limpid/prune/study.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "limpid/prune/fit.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;
using Catch::Approx;

}  // namespace

TEST_CASE("shuffling shows what the rules use, and dropping what cannot be replaced", "[prune]") {
  const Table base = Synthetic{.rows = 2000, .columns = 2}.numbers([](auto x, Random&) { return 2 * x[0] + x[1]; });
  const Table table = with_column(base, number_column("twin", base.at("x0").numbers));
  const StudyResult result =
      study(parse_rules("y is the sum of:\n +1.5 per x0\n +0.5 per twin\n +1 per x1\n"), table, {});
  REQUIRE(result.inputs.size() == 3);
  // Shuffling a column of weight w adds 2w² of its variance to the error, and the target has 5 of it.
  CHECK(result.inputs[0].column == "x0");
  CHECK(result.inputs[0].shuffled == Approx(0.9).margin(0.08));
  CHECK(result.inputs[0].dropped == Approx(0).margin(0.01));
  CHECK(result.inputs[1].column == "x1");
  CHECK(result.inputs[1].shuffled == Approx(0.4).margin(0.05));
  CHECK(result.inputs[1].dropped == Approx(0.2).margin(0.03));
  CHECK(result.inputs[1].swing == Approx(100.0 / 3).margin(2));
  CHECK_FALSE(result.unseen);
}

TEST_CASE("what-if curves are the rules' own answers, for a row or on average", "[prune]") {
  const Table table = from_csv("dose,sex,age\n1,m,20\n2,f,40\n3,f,90\n");
  const Model model = parse_rules("y is the sum of:\n +10 per dose if sex is \"m\"\n +1 per age\n");
  const std::vector<std::string> columns{"dose", "sex"};
  CHECK(what_if(model, table, Rows{0}, std::span{columns}.first(1)).at("y").numbers == std::vector<double>{30, 40, 50});
  const Table both = what_if(model, table, table.all_rows(), columns);
  REQUIRE(both.rows() == 6);
  for (Row row = 0; row < 6; ++row)
    CHECK(both.at("y").numbers[row] == 50 + (both.at("sex").text(row) == "m" ? 10 * both.at("dose").numbers[row] : 0));
  CHECK_THROWS_WITH(what_if(model, table, Rows{0}, std::vector<std::string>{"doze"}), says("Did you mean \"dose\"?"));
}

}  // namespace limpid
