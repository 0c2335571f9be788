#include "limpid/prune/suspects.hpp"

#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "limpid/core/predict.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;

/// The penguins, with each species' name replaced by what `relabel` gives.
Table penguins(const std::function<std::string(const std::string&)>& relabel) {
  std::vector<Column> columns = example("penguins").columns();
  std::vector<std::string> cells;
  for (Row row = 0; row < columns[0].size(); ++row) cells.push_back(relabel(columns[0].text(row)));
  columns[0] = category_column("species", cells);
  return Table{columns};
}

Table noisy_penguins(Random random, double share) {
  return penguins([&](const std::string& own) {
    std::vector<std::string> others{"Adelie", "Chinstrap", "Gentoo"};
    std::erase(others, own);
    return random.uniform() < share ? others[random.below(2)] : own;
  });
}

Table line_with(const std::function<void(std::vector<Column>&)>& damage) {
  std::vector<Column> columns =
      Synthetic{.rows = 300}
          .numbers([](auto x, Random& random) { return 100 + x[0] + 2 * x[1] + random.uniform(-5, 5); })
          .columns();
  damage(columns);
  return Table{columns};
}

}  // namespace

TEST_CASE("changed labels are flagged, with the true one expected and a reason", "[prune]") {
  const Table truth = example("penguins");
  const Table table = noisy_penguins(Random{1}, 0.08);
  const SuspectsResult result = find_suspects(table, {.targets = {"species"}}, {.leaves_one_out = true});
  REQUIRE(result.suspects.size() == table.rows());
  double changed = 0;
  double found = 0;
  double helped = 0;
  for (const Suspect& suspect : result.suspects) {
    const std::string real = truth.at("species").text(suspect.row);
    if (real == suspect.given) continue;
    ++changed;
    found += suspect.flagged && suspect.expected == real && suspect.reason.find(real) != std::string::npos ? 1 : 0;
    helped += suspect.error_change.value_or(0) < 0 ? 1 : 0;
  }
  CHECK(found >= 0.9 * changed);
  CHECK(std::ranges::count(result.suspects, true, &Suspect::flagged) <= changed + 4);
  CHECK(helped >= 0.7 * changed);
  CHECK(result.parzen_score > 0.85);
}

TEST_CASE("wrong numbers and stray cells are flagged, and nothing else", "[prune]") {
  const Table table = line_with([](std::vector<Column>& columns) {
    columns.back().numbers[10] *= 10;
    columns.back().numbers[20] += 40;
    columns[4].numbers[30] = 5400;
  });
  const SuspectsResult result = find_suspects(table, {.targets = {"y"}}, {.leaves_one_out = true});
  std::map<Row, Suspect> flagged;
  for (const Suspect& suspect : result.suspects) {
    if (suspect.flagged) flagged[suspect.row] = suspect;
  }
  REQUIRE(flagged.size() == 3);
  CHECK_THAT(flagged.at(10).reason, says("slipped decimal mark"));
  CHECK(flagged.at(10).error_change.value_or(0) < -0.5);
  CHECK(std::stod(flagged.at(20).expected) == Catch::Approx(table.at("y").numbers[20] - 40).margin(12));
  CHECK_THAT(flagged.at(30).reason, says("x4 is 5400"));
}

TEST_CASE("rows with the same inputs and different answers are listed", "[prune]") {
  const Table table = from_csv("a,b,y\n1,x,yes\n2,x,no\n1,x,no\n2,x,no\n,z,yes\n,z,no\n1,x,yes\n3,z,yes\n");
  const std::vector<Contradiction> groups = find_suspects(table, {.targets = {"y"}}).contradictions;
  REQUIRE(groups.size() == 2);
  CHECK(groups[0].rows == Rows{2, 0, 6});
  CHECK(groups[0].unsolvable == 1);
  CHECK(groups[1].rows == Rows{5, 4});
}

TEST_CASE("Chinstraps under the other two names come back as a cluster", "[prune]") {
  Random random{GENERATE(1U, 2U, 3U)};
  const Table table = penguins([&](const std::string& own) {
    return own != "Chinstrap" ? own : random.below(2) == 0 ? "Adelie" : "Gentoo";
  });
  const Rows rows = exclude_hard_rows(table, {.targets = {"species"}}).cluster.value_or(Cluster{}).rows;
  const Column truth = example("penguins").at("species");
  const Column relabelled = with_new_class(table, "species", rows, "Chinstrap").at("species");
  const Rows all = table.all_rows();
  CHECK(std::ranges::count_if(all, [&](Row row) { return relabelled.text(row) != truth.text(row); }) <= 10);
}

TEST_CASE("a target that is pure noise has no cluster", "[prune]") {
  CHECK_FALSE(exclude_hard_rows(
                  Synthetic{.rows = 200}.classes([](auto, Random& random) { return yes_if(random.below(2) == 0); }),
                  {.targets = {"y"}})
                  .cluster);
}

TEST_CASE("excluding random noise gives simpler rules, no cluster, and no better score than noise allows", "[prune]") {
  const double share = GENERATE(0.1, 0.2);
  const Table table = noisy_penguins(Random{GENERATE(1U, 2U)}, share);
  const ExclusionResult result = exclude_hard_rows(table, {.targets = {"species"}});
  CHECK_FALSE(result.cluster);
  CHECK_FALSE(result.steps.front().learned);
  CHECK(result.steps.back().learned);
  CHECK(result.model.terms() <= 6);
  CHECK(result.steps.back().estimate.value_or(Estimate{}).score == Catch::Approx(1 - share).margin(0.07));
}

}  // namespace limpid
