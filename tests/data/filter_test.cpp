#include "limpid/data/filter.hpp"

#include <catch2/catch_test_macros.hpp>

#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid {

using namespace testing;

TEST_CASE("a filter keeps the rows that pass every test", "[data]") {
  const Table table = from_csv(
      "year,town,a>b,day\n1970,Perm,low,2020-01-01\n1980,Omsk,high,2020-06-01\n,Perm,medium,2021-01-01\n1990,,low,2022-"
      "01-01\n");
  const auto where = [&](const std::vector<std::string>& tests) { return rows_where(table, tests); };
  CHECK(where({"year <= 1980"}) == Rows{0, 1});
  CHECK(where({"year>1970", "town != Perm"}) == Rows{1});
  CHECK(where({"town == \"perm\""}) == Rows{0, 2});
  CHECK(where({"a>b >= medium"}) == Rows{1, 2});
  CHECK(where({"day < 2021-01-01"}) == Rows{0, 1});
  CHECK(where({"year ="}) == Rows{2});
  CHECK_THROWS_WITH(where({"yaer < 1"}), says("Did you mean \"year\"?"));
  CHECK_THROWS_WITH(where({"town = Pern"}), says("Did you mean \"Perm\"?"));
  CHECK_THROWS_WITH(where({"town < Perm"}), says("no order"));
  CHECK_THROWS_WITH(where({"year > 2000"}), says("no row is left"));
  CHECK_THROWS_WITH(where({"year"}), says("COLUMN >= VALUE"));
}

}  // namespace limpid
