#include "limpid/prune/decide.hpp"

#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "limpid/core/metrics.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/prune/fit.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;
using Catch::Approx;

/// The chance of "yes" is x0 percent.
std::string graded(Synthetic::Cells x, Random& random) { return yes_if(random.uniform(0, 100) < x[0]); }

}  // namespace

TEST_CASE("costs make the answer the one that is cheapest by the model's own chances", "[prune]") {
  const Table table = Synthetic{}.classes(graded);
  const Model model =
      parse_rules(GENERATE("points for \"yes\":\n +1 per x0\ny is \"yes\" if points >= 50, otherwise \"no\"\nthe odds "
                           "are even at 50 points and double every 10\n",
                           "points for \"yes\":\n +1 per x0\npoints for \"no\":\n +1 per x1\npoints for \"other\":\n "
                           "+1 per x2\ny is the one with the most points\nthe odds double every 10 points\n"));
  const Model decided = decide(model, table, table.all_rows(), {.costs = {{"yes", 5}}});
  const Answers before = predict(model, table, table.all_rows(), Chances::with)[0];
  const Answers after = predict(decided, table, table.all_rows(), Chances::with)[0];
  const std::vector<std::string>& classes = model.targets[0].classes;
  for (Row row = 0; row < table.rows(); ++row) {
    std::vector<double> stakes;
    for (std::size_t k = 0; k < classes.size(); ++k) {
      REQUIRE(after.chances[row * classes.size() + k] == Approx(before.chances[row * classes.size() + k]).margin(1e-3));
      stakes.push_back(before.chances[row * classes.size() + k] * (classes[k] == "yes" ? 5 : 1));
    }
    REQUIRE(stakes[after.classes[row]] >= 0.99 * std::ranges::max(stakes));
  }
  CHECK(after.classes != before.classes);
}

TEST_CASE("a required recall holds on new rows, without giving up the other class", "[prune]") {
  const std::string label = GENERATE("yes", "no");
  const Model model =
      fit(Synthetic{.rows = 3000}.classes(graded), {.targets = {"y"}, .decision = {.recall = {{label, 0.95}}}}).model;
  const Table fresh = Synthetic{.rows = 20'000, .seed = 2}.classes(graded);
  const Metrics metrics = measure(model, fresh, fresh.all_rows())[0];
  const std::size_t own = label == "yes" ? 1 : 0;
  CHECK(metrics.recall(own) > 0.94);
  // The best possible is 40%.
  CHECK(metrics.recall(1 - own) > 0.3);
  CHECK(model.measured.value_or(Measurements{}).estimates.at(0).recalls.at(label) ==
        Approx(metrics.recall(own)).margin(0.03));
}

TEST_CASE("the doubtful rows are left undecided, in the model and in its text", "[prune]") {
  const Table table = Synthetic{.rows = 3000}.classes(graded);
  const Model model = fit(table, {.targets = {"y"}, .decision = {.least_chance = 0.8}}).model;
  const Table answers = prediction_table(parse_rules(to_rule_text(model)), table, Chances::with);
  for (Row row = 0; row < table.rows(); ++row) {
    const double lean = std::abs(answers.at("chance of yes").numbers[row] - 0.5);
    if (std::abs(lean - 0.3) > 0.01) REQUIRE((answers.at("prediction").text(row) == "undecided") == (lean < 0.3));
  }
  const Estimate estimate = model.measured.value_or(Measurements{}).estimates.at(0);
  CHECK(estimate.undecided == Approx(0.6).margin(0.08));
  CHECK(estimate.decided_score == Approx(0.9).margin(0.04));
}

TEST_CASE("a recall counts only the rows that are decided", "[prune]") {
  const Table table = Synthetic{.rows = 2000}.classes(graded);
  const Model model = fit(table, {.targets = {"y"}, .decision = {.recall = {{"yes", 0.9}}, .least_chance = 0.8}}).model;
  const Table answers = prediction_table(model, table, Chances::without);
  Rows rows = table.all_rows();
  std::erase_if(rows, [&](Row row) { return table.at("y").text(row) != "yes"; });
  CHECK(std::ranges::count_if(rows, [&](Row row) { return answers.at("prediction").text(row) == "yes"; }) >=
        0.9 * rows.size());
}

TEST_CASE("a decision that cannot apply is refused", "[prune]") {
  const Table table = Synthetic{}.classes(graded);
  CHECK_THROWS_WITH(fit(table, {.targets = {"y"}, .decision = {.costs = {{"yse", 2}}}}), says("has no class \"yse\""));
  CHECK_THROWS_WITH(fit(table, {.targets = {"x0"}, .decision = {.least_chance = 0.8}}), says("has classes"));
  CHECK_THROWS_WITH(decide(parse_rules("if x0 > 5 then y is \"yes\"\notherwise y is \"no\""), table, table.all_rows(),
                           {.least_chance = 0.8}),
                    says("no odds"));
}

}  // namespace limpid
