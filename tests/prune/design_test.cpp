#include "limpid/prune/design.hpp"

#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "limpid/core/metrics.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;
using Catch::Approx;

const Table& wave() {
  static const Table table =
      Synthetic{.rows = 600, .columns = 2}.numbers([](auto x, Random&) { return std::sin(x[0] / 10) + x[1] / 50; });
  return table;
}

Cause::Kind likeliest_cause(const Table& table, const Design& design) {
  const DesignResult result = design_and_train(table, {.targets = {"y"}}, design);
  REQUIRE_FALSE(result.causes.empty());
  return result.causes[0].kind;
}

std::vector<std::size_t> fan_ins(const Model& model) {
  std::vector<std::size_t> counts;
  for (const Unit& unit : model.network.units()) {
    if (!unit.is_leaf()) counts.push_back(unit.links.size());
  }
  return counts;
}

}  // namespace

TEST_CASE("the suggested size for the Perm flats is that of the course", "[prune]") {
  const SuggestedSize size = design_and_train(example("perm_flats"), {.targets = {"price_usd_per_m2"}}, {}).suggested;
  CHECK(size.least == Approx(1.4).margin(0.05));
  CHECK(size.most == Approx(14.6).margin(0.05));
}

TEST_CASE("layers feed the next one, and a cascade all later units", "[prune]") {
  const auto built = [](const Design& design) {
    return fan_ins(design_and_train(wave(), {.targets = {"y"}}, design).model);
  };
  CHECK(built({.layers = {{3, 2}}, .epochs = 1, .quota = 0}) == std::vector<std::size_t>{2, 2, 2, 3, 3, 2});
  CHECK(built({.layers = {{3}}, .cascade = true, .epochs = 1, .quota = 0}) == std::vector<std::size_t>{2, 3, 4, 5});
}

TEST_CASE("every activation learns a wave, at any slope", "[prune]") {
  using enum Activation;
  const Design design{.layers = {{10}},
                      .activation = GENERATE(logistic, tanh, softsign, ramp, hinge),
                      .slope = GENERATE(1.0, 3.0),
                      .restarts = 1};
  CAPTURE(activation_names[design.activation], design.slope);
  CHECK(design_and_train(wave(), {.targets = {"y"}}, design).scores.confirmation.scores[0] > 0.9);
}

TEST_CASE("the confirmation rows have no say in the weights", "[prune]") {
  // Time fixes the sets, whatever the target's values are.
  std::vector<double> times(wave().rows());
  std::ranges::copy(wave().all_rows(), times.begin());
  std::vector<Column> columns = with_column(wave(), number_column("time", times)).columns();
  const FitOptions options{.targets = {"y"}, .time = "time"};
  const DesignResult honest = design_and_train(Table{columns}, options, {.quota = 0});
  REQUIRE(honest.scores.confirmation.rows == 90);
  for (Column& column : std::span{columns}.first(3)) std::fill(column.numbers.end() - 90, column.numbers.end(), 1e6);
  CHECK(design_and_train(Table{columns}, options, {.quota = 0}).model.network == honest.model.network);
  CHECK(std::ranges::count(find_seen(honest.model.seen, with_column(wave(), number_column("time", times))), false) ==
        90);
}

TEST_CASE("the learning curve at the kept epoch shows the model's own errors", "[prune]") {
  const DesignResult result =
      design_and_train(wave(), {.targets = {"y"}}, {.layers = {{2}}, .shakes = GENERATE(0U, 3U)});
  const ErrorSizes kept = result.curves[0].training.at(result.kept_epoch);
  CHECK(kept.rms == Approx(result.scores.training.rms_errors[0]).epsilon(0.02));
  CHECK(result.curves[0].held_out.at(result.kept_epoch).rms == Approx(result.scores.test.rms_errors[0]).epsilon(0.02));
  CHECK(kept.worst > kept.rms);
}

TEST_CASE("a sweep keeps no hidden units for a plane, and several for a wave", "[prune]") {
  const Table plane = Synthetic{}.numbers([](auto x, Random& random) { return x[0] - x[1] + random.uniform(-9, 9); });
  CHECK(design_and_train(plane, {.targets = {"y"}}, {.sweeps = true}).layers.empty());
  CHECK(design_and_train(wave(), {.targets = {"y"}}, {.sweeps = true}).layers.at(0) >= 3);
}

TEST_CASE("shakes and restarts lead out of local minima", "[prune]") {
  const Table parity = Synthetic{.rows = 160, .columns = 4, .levels = 2}.classes(
      [](auto x, Random&) { return yes_if(std::fmod(x[0] + x[1] + x[2] + x[3], 2) == 1); });
  const auto successes = [&](std::size_t restarts, std::size_t shakes) {
    int count = 0;
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
      const Design design{
          .layers = {{3}}, .decay = 0.01, .quota = 0, .restarts = restarts, .shakes = shakes, .shares = {0, 0}};
      count +=
          design_and_train(parity, {.targets = {"y"}, .seed = seed}, design).scores.training.scores[0] == 1 ? 1 : 0;
    }
    return count;
  };
  const int plain = successes(0, 0);
  CHECK(successes(8, 0) >= plain + 3);
  CHECK(successes(0, 8) >= plain + 3);
}

TEST_CASE("a network that will not learn is told why", "[prune]") {
  using enum Cause::Kind;
  CHECK(design_and_train(wave(), {.targets = {"y"}}, {.layers = {{8}}}).causes.empty());
  CHECK(likeliest_cause(wave(), {.layers = {{1}}}) == too_small);
  CHECK(likeliest_cause(wave(), {.layers = {{8}}, .method = Method::momentum, .rate = GENERATE(1e-5, 20.0)}) ==
        step_size);
  CHECK(likeliest_cause(wave(), {.layers = {{8}}, .epochs = 3}) == too_few_epochs);
  CHECK(likeliest_cause(Synthetic{.columns = 2, .levels = 3}.classes(
                            [](auto x, Random& r) { return yes_if((x[0] > 0) != (r.below(5) == 0)); }),
                        {}) == contradictions);
  CHECK(likeliest_cause(
            Synthetic{}.numbers([](auto x, Random& r) { return x[0] + r.uniform() + (r.below(50) == 0 ? 300 : 0); }),
            {}) == outliers);
  CHECK(likeliest_cause(Synthetic{.rows = 2000}.numbers([](auto x, Random& r) { return x[0] + r.uniform(-50, 50); }),
                        {}) == noise);
}

TEST_CASE("a network learns numbers of any size", "[prune]") {
  const double size = GENERATE(1e-290, 1e297);
  const Table table = Synthetic{.columns = 2}.numbers([&](auto x, Random&) { return size * (x[0] - x[1]); });
  CHECK(design_and_train(table, {.targets = {"y"}}, {}).scores.confirmation.scores[0] > 0.99);
}

TEST_CASE("a design that cannot work is refused with the reason", "[prune]") {
  const auto refused = [](const Design& design) { return design_and_train(wave(), {.targets = {"y"}}, design); };
  CHECK_THROWS_WITH(refused({.layers = {{100'000'000}}}), says("the limits are"));
  CHECK_THROWS_WITH(refused({.standard = {.margin = 1}}), says("give a tolerance"));
  CHECK_THROWS_WITH(refused({.method = Method::lbfgs, .rate = 0.1}), says("finds its own step size"));
  CHECK_THROWS_WITH(refused({.shares = {0.5, 0.5}}), says("at most 90%"));
}

}  // namespace limpid
