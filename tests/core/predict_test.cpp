#include "limpid/core/predict.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "limpid/core/metrics.hpp"
#include "limpid/files/csv_writer.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;
using Catch::Approx;

std::string answers(std::string_view rules, std::string_view csv, Chances chances = Chances::without) {
  return to_csv(prediction_table(parse_rules(rules), from_csv(csv), chances));
}

}  // namespace

TEST_CASE("each kind of amount gives what a pencil would, and nothing where the cell is missing", "[core]") {
  CHECK(answers("y is the sum of:\n +1000 always\n +2 per (x - 10)\n +10 per x above 12\n -5 per x below 6\n +100 per "
                "doubling of x above 4\n",
                "x,z\n16,1\n2,1\n,1\n") == "prediction\n1252\n964\n1000\n");
  CHECK(answers("points:\n +1 per x\ny is 100, doubled for every 2 points, at most 500\n", "x\n4\n-2\n9\n") ==
        "prediction\n400\n50\n500\n");
}

TEST_CASE("missing and unseen values do what the rules say", "[core]") {
  CHECK(answers("y is the sum of:\n +1 if x >= 5\n +2 if x < 5\n +4 if x >= 5 or missing\n +8 if x is missing\n",
                "x,z\n5,1\n4,1\n,1\n") == "prediction\n5\n2\n12\n");
  CHECK(answers("y is the sum of:\n +1 if c is \"red\"\n +2 if c is not \"red\"\n +4 if c is \"red\" or missing\n +8 "
                "if c is not missing\n",
                "c,z\nRED,1\nnew,1\n,1\n") == "prediction\n13\n10\n4\n");
}

TEST_CASE("a sum that reaches the cut-off on paper reaches it here", "[core]") {
  static_assert(0.1 + 0.7 < 0.8);
  CHECK(answers("points for \"yes\":\n +0.1 per a\n +0.7 per b\ny is \"yes\" if points >= 0.8, otherwise \"no\"\n",
                "a,b\n1,1\n0.999999,1\n") == "prediction\nyes\nno\n");
}

TEST_CASE("a tie goes to the class listed first, and chances follow the stated odds", "[core]") {
  const std::string rules =
      "points for \"b\":\n +1 per x\npoints for \"a\":\n +2 always\npoints for \"c\":\n 0 always\n"
      "y is the one with the most points\nthe odds double every 2 points of lead\n";
  CHECK(answers(rules, "x\n2\n", Chances::with) == "prediction,chance of a,chance of b,chance of c\nb,0.4,0.4,0.2\n");
  CHECK(answers("points:\n +1 per x\ny is \"p\" if points >= 9, otherwise \"q\"\nthe odds are even at 3 points and "
                "double every 0.5\n",
                "x\n4\n", Chances::with) == "prediction,chance of p,chance of q\nq,0.8,0.19999999999999996\n");
}

TEST_CASE("the first rule of a list that holds decides", "[core]") {
  CHECK(answers("if x > 5 then y is \"a\" (chance 75%)\nelse if x > 2 then y is \"b\" (chance 50%)\notherwise y is "
                "\"a\" (chance 100%)\n",
                "x\n9\n3\n0\n",
                Chances::with) == "prediction,chance of a,chance of b\na,0.75,0.25\nb,0.5,0.5\na,1,0\n");
}

TEST_CASE("metrics match figures worked out by hand", "[core]") {
  const Table table = from_csv("x,n,c\n1,2,a\n2,2,a\n3,2,b\n4,6,z\n5,,\n");
  const Model model = parse_rules("n is the sum of:\n +1 per x\nif x >= 2 then c is \"b\"\notherwise c is \"a\"\n");
  const std::vector<Metrics> metrics = measure(model, table, table.all_rows());
  CHECK(metrics[0].rows == 4);
  CHECK(metrics[0].score == Approx(0.5));
  CHECK(metrics[0].rmse == Approx(std::sqrt(1.5)));
  CHECK(metrics[0].relative_error.value_or(0) == Approx(1.0 / 3));
  CHECK(metrics[1].score == 0.5);
  CHECK(metrics[1].classes == std::vector<std::string>{"b", "a", "z"});
  CHECK(metrics[1].confusion == std::vector<std::vector<std::size_t>>{{1, 0}, {1, 1}, {1, 0}});
  CHECK(metrics[1].recall(1) == 0.5);
  CHECK(metrics[1].recall(2) == 0);
}

TEST_CASE("a model recognises the rows it has seen, however the table was saved", "[core]") {
  const std::vector<std::string> columns{"a", "b"};
  const Table table = from_csv("a,b\n1,yes\n2,no\n3,no\n");
  const std::vector some{record_seen(table, Rows{0, 2}, columns)};
  const std::vector all{record_seen(table, table.all_rows(), columns)};
  CHECK(find_seen(some, from_csv("b;c;a\nYES;0;1,0\nno;0;2\nno;0;3\nno;0;4\n")) ==
        std::vector{true, false, true, false});
  CHECK(find_seen(all, from_csv("a,b\n3,no\n1,yes\n2,no\n")) == std::vector{true, true, true});
  CHECK(find_seen(all, from_csv("a,b\n1,yes\n2,no\n4,no\n")) == std::vector{false, false, false});

  CHECK(find_seen(some, from_csv("a,b\n3,no\n1,yes\n2,no\n")) == std::vector{true, true, true});

  const Table wider = from_csv("a,b,c\n1,yes,5\n2,no,6\n3,no,8\n");
  const std::vector records{record_seen(wider, Rows{0, 2}, std::vector<std::string>{"a", "b", "c"})};
  CHECK(find_seen(records, from_csv("a,b,c\n1,yes,5\n2,yes,6\n3,no,8\n")) == std::vector{true, false, true});
}

}  // namespace limpid
