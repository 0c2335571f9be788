#include "limpid/data/split.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <numeric>
#include <set>

#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;

Table table_with_rare_class() {
  return Synthetic{.rows = 403, .levels = 30}.classes([](auto x, Random&) { return yes_if(x[0] < 3); });
}

std::set<double> values_of(const Column& column, const Rows& rows) {
  std::set<double> values;
  for (const Row row : rows) values.insert(column.numbers[row]);
  return values;
}

}  // namespace

TEST_CASE("stratified folds hold out every row once and share out each class", "[data]") {
  const Table table = table_with_rare_class();
  const Column& classes = table.at("y");
  Rows held_out;
  for (const Split& split : make_splits(table.all_rows(), {.strata = &classes})) {
    const double rare = std::ranges::count_if(split.held_out, [&](Row row) { return classes.codes[row] == 1; });
    CHECK(std::abs(rare - std::ranges::count(classes.codes, 1) / 5.0) < 1);
    Rows both;
    std::ranges::merge(split.training, split.held_out, std::back_inserter(both));
    CHECK(both == table.all_rows());
    std::ranges::copy(split.held_out, std::back_inserter(held_out));
  }
  std::ranges::sort(held_out);
  CHECK(held_out == table.all_rows());
}

TEST_CASE("a group is never on both sides of a split", "[data]") {
  const Table table = table_with_rare_class();
  const Column& groups = table.at("x1");
  const std::vector<Split> splits = make_splits(table.all_rows(), {.groups = &groups});
  REQUIRE(splits.size() == 5);
  for (const Split& split : splits)
    CHECK(values_of(groups, split.training).size() + values_of(groups, split.held_out).size() == 30);
}

TEST_CASE("splits in time train only on strictly earlier rows", "[data]") {
  const Table table = table_with_rare_class();
  const Column& time = table.at("x2");
  const std::vector<Split> splits = make_splits(table.all_rows(), {.time = &time});
  REQUIRE(splits.size() == 5);
  for (const Split& split : splits)
    CHECK(*values_of(time, split.training).rbegin() < *values_of(time, split.held_out).begin());
}

TEST_CASE("a held-out share is stratified, keeps groups together, or is the latest", "[data]") {
  std::vector<double> values(200);
  std::iota(values.begin(), values.end(), 0);
  const Column time = number_column("time", values);
  std::ranges::transform(values, values.begin(), [](double value) { return std::floor(value / 20); });
  const Column tenth = number_column("tenth", values);
  const Rows rows = Table{{time}}.all_rows();
  const auto held_by_tenth = [&](const SplitOptions& options) {
    std::vector<int> counts(10);
    for (const Row row : hold_out(rows, 0.2, options).held_out) ++counts[row / 20];
    return counts;
  };
  CHECK(held_by_tenth({.strata = &tenth}) == std::vector(10, 4));
  CHECK(std::ranges::count(held_by_tenth({.groups = &tenth}), 20) == 2);
  CHECK(held_by_tenth({.time = &time}) == std::vector{0, 0, 0, 0, 0, 0, 0, 0, 20, 20});
}

}  // namespace limpid
