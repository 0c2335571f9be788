#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "limpid/core/metrics.hpp"
#include "limpid/prune/fit.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;
using Catch::Approx;
using Words = std::vector<std::string>;

Measurements measured(const FitResult& result) { return result.model.measured.value_or(Measurements{}); }

/// Where x2 is below 50 the answer follows x0, and elsewhere x1.
Table two_regimes() {
  return Synthetic{.rows = 1000}.classes([](auto x, Random&) { return yes_if((x[2] < 50 ? x[0] : x[1]) >= 50); });
}

}  // namespace

TEST_CASE("a filter decides which rows teach, and the others stay unseen", "[prune]") {
  const Table table = two_regimes();
  const Model model = fit(table, {.targets = {"y"}, .filters = {"x2 < 50"}}).model;
  CHECK(model.inputs() == Words{"x0"});
  const std::vector<bool> seen = find_seen(model.seen, table);
  CHECK(
      std::ranges::all_of(table.all_rows(), [&](Row row) { return seen[row] == (table.at("x2").numbers[row] < 50); }));
}

TEST_CASE("row weights decide which rows count", "[prune]") {
  const Table table = two_regimes();
  std::vector<double> weights;
  for (const double x : table.at("x2").numbers) weights.push_back(x < 50 ? 1e-4 : 7);
  const FitResult result = fit(with_column(table, number_column("w", weights)), {.targets = {"y"}, .weight = "w"});
  CHECK(result.model.inputs() == Words{"x1"});
  CHECK(measured(result).estimates[0].score > 0.99);
}

TEST_CASE("grouped folds do not reward knowing the person", "[prune]") {
  // Each of 20 people has a trait of their own and an answer by chance, in 20 rows each.
  std::string csv = "person,trait,y\n";
  Random random{4};
  for (int person = 0; person < 20; ++person) {
    const std::string row = std::format("p{0},t{0},{1}\n", person, yes_if(random.uniform() < 0.5));
    for (int repeat = 0; repeat < 20; ++repeat) csv += row;
  }
  const Table table = from_csv(csv);
  CHECK(measured(fit(table, {.targets = {"y"}})).estimates[0].score > 0.99);
  CHECK(measured(fit(table, {.targets = {"y"}, .group = "person"})).estimates[0].score < 0.75);
}

TEST_CASE("folds in time do not reward knowing the future", "[prune]") {
  const Table table =
      Synthetic{.rows = 1000}.classes([](auto x, Random&) { return yes_if(static_cast<int>(x[0] / 10) % 2 == 0); });
  CHECK(measured(fit(table, {.targets = {"y"}})).estimates[0].score > 0.95);
  CHECK(measured(fit(table, {.targets = {"y"}, .time = "x0"})).estimates[0].score < 0.85);
}

TEST_CASE("several targets of different kinds are fitted at once", "[prune]") {
  const Table table = example("penguins");
  const FitResult result = fit(table, {.targets = {"species", "body_mass_g", "sex"}});
  const std::vector<Metrics> metrics = measure(parse_rules(to_rule_text(result.model)), table, table.all_rows());
  REQUIRE(metrics.size() == 3);
  CHECK(metrics[0].score > 0.95);
  CHECK(metrics[1].score > 0.72);
  CHECK(metrics[2].score > 0.8);
  CHECK(metrics[2].rows == 333);
}

TEST_CASE("a numeric target with few values is announced, and the task can be chosen", "[prune]") {
  const Table table = Synthetic{}.numbers([](auto x, Random&) { return std::floor(x[0] / 34); });
  const FitResult guessed = fit(table, {.targets = {"y"}});
  CHECK(guessed.model.targets[0].classes == Words{"0", "1", "2"});
  CHECK_THAT(guessed.notes.at(0), says("taken as classes") && says("--task numbers"));
  CHECK(fit(table, {.targets = {"y"}, .task = Task::numbers}).model.targets[0].task == Task::numbers);
}

TEST_CASE("a limit on terms holds, and the path runs up to it", "[prune]") {
  const FitResult result = fit(example("concrete"), {.targets = {"compressive_strength"}, .max_terms = 5});
  CHECK(result.model.terms() == 5);
  const std::vector<PathPoint> path = measured(result).path;
  REQUIRE(path.size() == 6);
  CHECK(path[0].score == Approx(0).margin(0.01));
  CHECK(std::ranges::is_sorted(path, {}, &PathPoint::score));
  CHECK(path[5].score == Approx(measured(result).estimates[0].score).margin(0.02));
}

TEST_CASE("a stopped fit returns the best rules so far and claims no estimate", "[prune]") {
  const Table table = example("churn");
  const std::stop_source stop;
  const FitResult result =
      fit(table, {.targets = {"churn"}},
          {.threads = 1, .progress = [&](double) { stop.request_stop(); }, .stop = stop.get_token()});
  CHECK(measured(result).estimates.empty());
  CHECK(measure(result.model, table, table.all_rows())[0].score > 0.9);
  CHECK_THAT(result.notes.at(0), says("stopped early"));
}

TEST_CASE("a model keeps no cell of a column that its rules do not read", "[prune]") {
  std::string csv = "name,town,x,y\n";
  for (int row = 0; row < 60; ++row)
    csv += std::format("person{},town{},{},{}\n", row, row % 7, row % 10, yes_if(row % 10 > 4));
  const Model model = fit(from_csv(csv), {.targets = {"y"}}).model;
  CHECK(model.column("name").labels.empty());
  CHECK(model.column("town").labels.empty());
}

TEST_CASE("a fit that cannot be made is refused with the remedy", "[prune]") {
  const Table table = from_csv("x,one,w,kind\n1,a,1,p\n2,a,-1,q\n3,a,1,p\n");
  CHECK_THROWS_WITH(fit(table, {.targets = {"kindd"}}), says("Did you mean \"kind\"?"));
  CHECK_THROWS_WITH(fit(table, {.targets = {"one"}}), says("only one class, \"a\""));
  CHECK_THROWS_WITH(fit(table, {.targets = {"kind"}, .weight = "w"}), says("row 2") && says("negative"));
  CHECK_THROWS_WITH(fit(table, {.targets = {"kind"}, .task = Task::numbers}), says("holds categories"));
  CHECK_THROWS_WITH(fit(table, {.targets = {"kind"}, .group = "one"}), says("no rows can be held out"));
  CHECK_THROWS_WITH(fit(from_csv("y\na\nb\n"), {.targets = {"y"}}), says("no column to predict from"));
  CHECK_THROWS_WITH(fit(from_csv("x,y\n"), {.targets = {"y"}}), says("0 rows"));
}

}  // namespace limpid
