#include "limpid/report/chart.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;

}  // namespace

TEST_CASE("a chart has a line for each value of the second input, and names stay text", "[report]") {
  const Chart chart = chart_of(from_csv("x,<script>,y\n0,a&b,0\n10,a&b,100\n0,c,50\n10,c,50\n"), 2, "y");
  REQUIRE(chart.series.size() == 2);
  CHECK(chart.series[1].values == std::vector<double>{50, 50});
  const std::string svg = to_svg(chart);
  CHECK_THAT(svg, says("&lt;script&gt; = a&amp;b") && !says("<script>"));
  // Halfway up the plot, from one margin to the other.
  CHECK_THAT(svg, says("M94.0 180.0L594.0 180.0"));
}

TEST_CASE("a flat or a huge curve still has finite places", "[report]") {
  const double size = GENERATE(0.0, 1e-300, 1.5e308);
  CHECK_THAT(to_svg(Chart{"y", number_column("x", {1, 2}), {{"a", {-size, size}}}}), !says("nan") && !says("inf"));
}

}  // namespace limpid
