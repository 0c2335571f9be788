#include "limpid/prune/recipe.hpp"

#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <numeric>

#include "limpid/core/metrics.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/prune/design.hpp"
#include "limpid/verbalize/recipe_text.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;

Model trained(const Table& table, std::vector<std::size_t> layers, Shares shares = {},
              const std::string& target = "y") {
  return design_and_train(table, {.targets = {target}}, {.layers = std::move(layers), .quota = 0, .shares = shares})
      .model;
}

PruneResult pruned(const Model& model, const Table& table, std::string_view recipe) {
  return prune(model, table, {}, parse_recipe(recipe), {.tries = 4});
}

std::vector<std::string> sorted_inputs(const Model& model) {
  std::vector<std::string> inputs = model.inputs();
  std::ranges::sort(inputs);
  return inputs;
}

std::vector<Unit> computing_units(const Model& model) {
  std::vector<Unit> units = model.network.units();
  std::erase_if(units, [](const Unit& unit) { return unit.is_leaf(); });
  return units;
}

const Unit& named(const Model& model, const std::string& name) {
  const auto found = std::ranges::find(model.network.units(), name, &Unit::name);
  REQUIRE(found != model.network.units().end());
  return *found;
}

const Table& two_of_five() {
  static const Table table = Synthetic{}.numbers(
      [](auto x, Random& random) { return 30 * std::tanh((x[0] - x[3]) / 30) + random.uniform(-3, 3); });
  return table;
}

using Names = std::vector<std::string>;

}  // namespace

TEST_CASE("every ranking prunes a network to the inputs that matter", "[prune]") {
  const std::string ranking = GENERATE("sensitivity", "maximum", "magnitude", "surgeon", "ablation");
  CAPTURE(ranking);
  const PruneResult result =
      pruned(trained(two_of_five(), {6}), two_of_five(), "keep held-out loss within 20%; rank by " + ranking);
  CHECK(sorted_inputs(result.model) == Names{"x0", "x3"});
  CHECK(result.model.terms() <= 4);
  CHECK(result.scores.confirmation.scores[0] > 0.98);
}

TEST_CASE("the held-out loss stays within its slack, on the rows that training held out", "[prune]") {
  const Table table = example("concrete");
  const DesignResult start = design_and_train(table, {.targets = {"compressive_strength"}}, {.quota = 0});
  const PruneResult result = pruned(start.model, table, "keep held-out loss within 10%");
  CHECK(result.model.terms() < start.model.terms());
  CHECK(std::pow(result.scores.test.rms_errors[0] / start.scores.test.rms_errors[0], 2) <= 1.1001);
  CHECK(find_seen(result.model.seen, table) == find_seen(start.model.seen, table));
}

TEST_CASE("a quota per class keeps the rare class that a plain quota gives up", "[prune]") {
  const Table table = Synthetic{.rows = 800}.classes([](auto x, Random&) {
    return x[1] > 96 ? "rare" : x[0] > 50 ? "high" : "low";
  });
  const Model start = trained(table, {6}, {0, 0});
  const auto least_recall = [&](std::string_view recipe) {
    const Metrics metrics = measure(pruned(start, table, recipe).model, table, table.all_rows())[0];
    CHECK(metrics.score >= 0.9);
    return std::min({metrics.recall(0), metrics.recall(1), metrics.recall(2)});
  };
  CHECK(least_recall("keep 90% of rows") < 0.5);
  CHECK(least_recall("keep 90% of rows per class") >= 0.9);
}

TEST_CASE("fan-in, snapping and steps recover an at-least rule", "[prune]") {
  const auto truth = [](auto x, Random&) { return yes_if(x[0] + x[1] + (1 - x[2]) >= 2 && x[3] == 1); };
  const Table table = Synthetic{.rows = 300, .columns = 7, .levels = 2}.classes(truth);
  const Model model =
      prune(trained(table, {4}), table, {},
            parse_recipe("keep 100%; remove inputs; limit fan-in to 3; snap weights to {-1, 0, 1}; use steps"))
          .model;
  for (const Unit& unit : computing_units(model)) {
    CHECK(unit.links.size() <= 3);
    CHECK((is_step(unit.activation) || unit.id == model.outputs()[0]));
    for (const Link& link : unit.links) CHECK(std::abs(link.weight) == 1);
  }
  const Table fresh = Synthetic{.columns = 7, .levels = 2, .seed = 9}.classes(truth);
  CHECK(measure(parse_rules(to_rule_text(model)), fresh, fresh.all_rows())[0].score == 1);
}

TEST_CASE("the elections up to 1980 come down to a few keys, weights of one and steps", "[prune]") {
  const char* const folder = std::getenv("LIMPID_REFERENCE_DATA");
  if (folder == nullptr) SKIP("LIMPID_REFERENCE_DATA is not set");
  Notes notes;
  const Table table = read_table(std::string{folder} + "/examples/us_elections.csv", {.ignored = {"year"}}, notes);
  const FitOptions options{.targets = {"winner"}, .filters = {"year <= 1980"}, .seed = GENERATE(0U, 1U, 2U, 3U)};
  const Model start = design_and_train(table, options, {.layers = {{GENERATE(2U, 10U)}}, .shares = {0, 0}}).model;
  const PruneResult result =
      prune(start, table, options, parse_recipe("keep 100%; limit fan-in to 3; snap weights to -1, 1; use steps"));
  CHECK(result.scores.training.rows == 30);
  CHECK(result.scores.training.scores[0] == 1);
  CHECK(result.model.inputs().size() <= 6);
  for (const Snapshot& each : result.history) CHECK(each.unfinished == 0);
}

TEST_CASE("snapping finds whole weights in the user's units", "[prune]") {
  const Table table =
      Synthetic{}.numbers([](auto x, Random& random) { return 2 * x[0] - x[2] + random.uniform(-4, 4); });
  CHECK_THAT(to_rule_text(pruned(trained(table, {}), table, "snap weights to -2,-1,0,1,2").model),
             says("+2  per (x0 - 50)") && says("-1  per (x2 - 50)") && says("in 2 terms"));
}

TEST_CASE("a pass that falls short says so, unless it is told to go on anyway", "[prune]") {
  const Table table = Synthetic{}.numbers([](auto x, Random&) { return x[0] + x[1] + x[2]; });
  const Model start = trained(table, {});
  CHECK(pruned(start, table, "keep 90% within 1; limit fan-in to 2").history.back().unfinished == 1);
  CHECK(pruned(start, table, "keep 90% within 1; limit fan-in to 2 anyway").model.terms() == 2);
}

TEST_CASE("ramps, merging, biases and regrowing each do their part", "[prune]") {
  const Table& table = two_of_five();
  const Model twins = parse_rules(
      "a = tanh(0.03 * x0 - 0.03 * x3)\nb = tanh(0.1 - 0.035 * x0 + 0.034 * x3)\ny is the sum of:\n +1 always\n +15 "
      "per a\n -15 per b\n");
  const std::string keep = "keep 90% within 5; ";
  CHECK(computing_units(pruned(twins, table, keep + "merge units").model).size() == 2);
  CHECK(std::ranges::count(computing_units(pruned(twins, table, keep + "use ramps").model), Activation::ramp,
                           &Unit::activation) == 2);
  CHECK(std::ranges::count(computing_units(pruned(twins, table, keep + "remove biases").model), 0, &Unit::bias) == 3);

  const Model start = trained(table, {2});
  const std::string cut = "keep held-out loss within 10%; limit fan-in to 1 anyway; limit fan-in to 9; ";
  CHECK(pruned(start, table, cut).scores.confirmation.scores[0] < 0.7);
  CHECK(pruned(start, table, cut + "keep held-out loss within 9000%; regrow 2").scores.confirmation.scores[0] > 0.9);
}

TEST_CASE("frozen and protected parts come through every pass", "[prune]") {
  const Model start = parse_rules(
      "a = tanh(0.03 * x0 - 0.03 * x3)\nidle = tanh(0.123456 + 0.0123456 * x1)\nspare = tanh(0.01 * x2)\ny is the sum "
      "of:\n +30 per a\n +0.1 per idle\n +0.1 per spare\n +0.001 per x4\n");
  const std::string passes =
      "keep 80% within 6; remove inputs; remove units; remove links; merge units; remove biases; use ramps";
  CHECK(sorted_inputs(pruned(start, two_of_five(), passes).model) == Names{"x0", "x3"});
  const Model model = pruned(start, two_of_five(), "freeze idle; protect spare, x4; " + passes).model;
  CHECK(model.inputs().size() == 5);
  CHECK(named(model, "idle").activation == Activation::tanh);
  CHECK(named(model, "idle").bias == 0.123456);
  CHECK(named(model, "idle").links[0].weight == 0.0123456);
  CHECK(pruned(model, two_of_five(), passes).model.inputs().size() == 5);
}

TEST_CASE("required, forbidden and costly inputs hold in the result", "[prune]") {
  const Table base =
      Synthetic{.columns = 2}.numbers([](auto x, Random& random) { return x[0] + random.uniform(-5, 5); });
  const Table table = with_column(base, number_column("twin", base.at("x0").numbers));
  const Model start = trained(table, {3});
  const auto inputs = [&](const std::string& demands) {
    return sorted_inputs(pruned(start, table, "keep 95% within 6; " + demands).model);
  };
  CHECK(inputs("forbid x0") == Names{"twin"});
  CHECK(inputs("cost x0 5") == Names{"twin"});
  CHECK(inputs("cost twin 5; require x1") == Names{"x0", "x1"});
  CHECK(pruned(parse_rules("y is the sum of:\n +1 per x0\n"), table, "require x1").model.inputs().size() == 2);
  const Model dead_end = parse_rules("dead = hinge(-500 + 0.001 * x1)\ny is the sum of:\n +1 per x0\n +1 per dead\n");
  CHECK_THAT(to_rule_text(pruned(dead_end, table, "require x1; remove units").model), !says("hinge") && says("x1"));
  CHECK_THROWS_WITH(inputs("forbid x0, twin"), says("misses the quota"));
  CHECK_THROWS_WITH(inputs("forbid x0; protect x0"), says("Drop one of these demands"));
}

TEST_CASE("a stated direction holds everywhere, even against the data", "[prune]") {
  const auto truth = [](auto x, Random&) { return x[0] / 40 + std::sin(x[0] / 9) + x[1] * x[2] / 3000; };
  const Table table = Synthetic{.columns = 3}.numbers(truth);
  const Model start = trained(table, GENERATE(std::vector<std::size_t>{8}, std::vector<std::size_t>{5, 3}));
  const auto worst_fall = [&](const Model& model) {
    // Far outside the training range too.
    const Table probe = Synthetic{.rows = 3000, .columns = 3, .levels = 200, .seed = 5}.numbers(truth);
    std::vector<Column> raised = probe.columns();
    for (double& cell : raised[0].numbers) cell += 3;
    const std::vector<double> before = predict(model, probe, probe.all_rows())[0].numbers;
    const std::vector<double> after = predict(model, Table{raised}, probe.all_rows())[0].numbers;
    double fall = 0;
    for (std::size_t i = 0; i < before.size(); ++i) fall = std::max(fall, before[i] - after[i]);
    return fall;
  };
  CHECK(worst_fall(start) > 0.05);
  const PruneResult result =
      pruned(start, table, "rising x0; keep held-out loss within 30%; remove links; regrow 2; use ramps");
  CHECK(worst_fall(result.model) <= 1e-12);
  CHECK(result.scores.confirmation.scores[0] > 0.5);
}

TEST_CASE("a demand that the data agree with costs a noisy table little", "[prune]") {
  const Table table = Synthetic{.rows = 700, .columns = 8}.classes(
      [](auto x, Random& random) { return yes_if(x[0] + x[1] / 2 + random.uniform(-60, 60) > 75); });
  const DesignResult start = design_and_train(table, {.targets = {"y"}}, {.quota = 0});
  CHECK(pruned(start.model, table, "rising x0").scores.confirmation.scores[0] >
        start.scores.confirmation.scores[0] - 0.07);
}

TEST_CASE("a quota that comes late in a recipe is met or refused", "[prune]") {
  const Table table = Synthetic{}.classes([](auto x, Random&) { return yes_if(x[0] + x[1] > 100); });
  CHECK_THROWS_WITH(pruned(trained(table, {2}), table, "keep 65%; remove inputs; keep 97%; remove units"),
                    says("misses the quota of 97"));
}

TEST_CASE("pruning goes on with the rows, weights and balance of the training", "[prune]") {
  // The two halves follow opposite laws.
  const Table base =
      Synthetic{}.numbers([](auto x, Random& random) { return (x[4] < 50 ? x[0] : -x[0]) + random.uniform(); });
  std::vector<double> weights;
  for (const double cell : base.at("x4").numbers) weights.push_back(cell < 50 ? 1 : 1e-6);
  const Table table = with_column(base, number_column("w", weights));
  const FitOptions options =
      GENERATE(FitOptions{.targets = {"y"}, .weight = "w"}, FitOptions{.targets = {"y"}, .filters = {"x4 < 50"}});
  const PruneResult result = pruned(design_and_train(table, options, {.layers = std::vector<std::size_t>{}}).model,
                                    table, "keep held-out loss within 50%");
  CHECK(result.scores.confirmation.scores[0] > 0.99);
  CHECK_THAT(result.notes.at(0), says("As in training"));
}

TEST_CASE("a pruned model's chances add up to the real counts, whatever moved its answers", "[prune]") {
  const Table table = example("penguins");
  FitOptions options{.targets = {"species"}, .max_terms = 2, .balance = GENERATE(false, true)};
  if (!options.balance) options.decision = {.costs = {{"Chinstrap", 20}}, .least_chance = 0.8};
  const PruneResult result = pruned(fit(table, options).model, table, GENERATE("keep 50%; merge units", "keep 1%"));
  const std::vector<double> chances =
      prediction_table(result.model, table, Chances::with).at("chance of Chinstrap").numbers;
  CHECK(std::reduce(chances.begin(), chances.end()) == Catch::Approx(68).margin(8));
  CHECK_THAT(result.notes.at(0), says(options.balance ? "--balance" : "limpid decide"));
}

TEST_CASE("a fitted model's frozen weights survive the search for test rows", "[prune]") {
  const Table table = example("penguins");
  const Model start = fit(table, {.targets = {"sex"}}).model;
  const auto weight = [](const Model& model) {
    const std::string text = to_rule_text(model);
    const std::size_t line = text.rfind('\n', text.find("per (body_mass_g"));
    return std::stod(text.substr(line));
  };
  CHECK(weight(pruned(start, table, "freeze body_mass_g; remove links").model) == weight(start));
}

TEST_CASE("a faulty recipe is refused with its place", "[prune]") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"remove links\nremove lnks", "line 2, column 1: this is no statement"},
      {"remove links; keep 95%", "applies to the passes after it"},
      {"keep 195%", "between 1% and 100%"},
      {"keep 95", "expected '%'"},
      {"rank by surgon", "Did you mean \"surgeon\"?"},
      {"limit fan-in to 2.5", "whole number"},
      {"snap weights to 0", "one that is not 0"},
      {"rising a; falling a", "both rising and falling"},
      {"keep 95%", "say when a number counts as solved"},
      {"require x9", "x9"},
      {"freeze h9", "no unit or input \"h9\""},
      {"require y", "names the target"},
  }));
  CHECK_THROWS_WITH(pruned(parse_rules("y is the sum of:\n +1 per x0\n"), two_of_five(), text), says(message));
}

}  // namespace limpid
