#include <nlohmann/json.hpp>

#include "support/shell.hpp"

namespace limpid {

using namespace testing;

TEST_CASE("semantic gives the fixed fields, and tables and networks that other commands take", "[cli]") {
  const Shell shell;
  const nlohmann::json result =
      nlohmann::json::parse(shell.output_of("head -127 examples/semantic/synthetic_study.csv >s.csv; limpid semantic "
                                            "s.csv --respondent respondent --concept concept --max-k 3 --json -o out"));
  CHECK(result["eigenvalues"].size() == 27);
  const nlohmann::json& set = result["minimal_scales"][2];
  CHECK(set["k"] == 3);
  CHECK(set["scales"].size() == 3);
  CHECK(set["held_out_rmse"] < set["mean_held_out_rmse"]);
  CHECK(set["linear_held_out_rmse"] > 0);
  CHECK(std::ranges::count(shell.output_of("limpid predict out/scales-3.limpid out/ratings.csv"), '\n') == 127);
  CHECK(nlohmann::json::parse(shell.output_of("limpid semantic out/ratings.csv --max-k 3 --json")) == result);
  CHECK_THAT(shell.run("limpid semantic out/ratings.csv -o out").errors, says("would be lost"));
  CHECK_THAT(shell.run("limpid semantic s.csv --report s.csv").errors, says("would be lost"));
  CHECK(shell.run("limpid semantic").status == 2);
  CHECK(shell.run("limpid semantic s.csv --range 7..1").status == 2);
}

}  // namespace limpid
