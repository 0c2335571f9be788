#include "limpid/prune/fit.hpp"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "limpid/core/metrics.hpp"
#include "limpid/core/model_file.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;
using Catch::Approx;

Model fit_y(const Table& table, Form form = Form::rules) { return fit(table, {.targets = {"y"}, .form = form}).model; }

double score_on(const Model& model, const Table& table) { return measure(model, table, table.all_rows())[0].score; }

const Estimate& estimate_of(const Model& model) {
  REQUIRE(model.measured.has_value());
  return model.measured.value().estimates.at(0);  // NOLINT(bugprone-unchecked-optional-access): required above
}

/// A fair coin whose odds double with every 10 of x0.
std::string logistic_coin(Synthetic::Cells x, Random& random) {
  return yes_if(random.uniform() < 1 / (1 + std::exp2((50 - x[0]) / 10)));
}

}  // namespace

TEST_CASE("a planted rule is recovered exactly from noisy rows", "[prune]") {
  const auto rule = [](auto x) { return (x[0] >= 62) + (x[1] >= 57) + (x[2] >= 71) >= 2 || x[3] < 13; };
  const Table table = Synthetic{.rows = 4000, .columns = 10}.classes(
      [&](auto x, Random& random) { return yes_if(rule(x) != (random.uniform() < 0.03)); });
  const Model model = fit_y(table, GENERATE(Form::rules, Form::logic));
  CAPTURE(to_rule_text(model));
  CHECK(model.terms() == 4);
  CHECK(score_on(model, Synthetic{.rows = 5000, .columns = 10, .seed = 2}.classes(
                            [&](auto x, Random&) { return yes_if(rule(x)); })) == 1);
}

TEST_CASE("bands of one column print as thresholds, not as slopes", "[prune]") {
  const Table table = Synthetic{.rows = 80, .columns = 1, .levels = 10}.classes([](auto x, Random&) {
    return x[0] < 3 ? "low" : x[0] < 6 ? "middle" : "high";
  });
  CHECK_THAT(to_rule_text(fit_y(table)), says("in 2 terms") && says("x0 >= 6") && says("otherwise"));
}

TEST_CASE("the network finds a rule that no single column hints at", "[prune]") {
  const auto parity = [](auto x, Random&) { return yes_if(static_cast<int>(x[0] + x[1] + x[2]) % 2 == 1); };
  const Model model = fit_y(Synthetic{.rows = 400, .columns = 8, .levels = 2}.classes(parity));
  CAPTURE(to_rule_text(model));
  CHECK(score_on(model, Synthetic{.columns = 8, .levels = 2, .seed = 2}.classes(parity)) == 1);
  CHECK(model.inputs().size() == 3);
}

TEST_CASE("an exact linear law comes back with its own short numbers at any scale", "[prune]") {
  const double scale = GENERATE(1e-290, 1e-6, 1.0, 1e6, 1e290);
  CAPTURE(scale);
  const auto law = [&](auto x, Random&) { return scale * (2.5 * x[0] - 3 * x[1] + 7); };
  const Model model = fit_y(Synthetic{}.numbers(law));
  CAPTURE(to_rule_text(model));
  REQUIRE(model.terms() == 2);
  const Table fresh = Synthetic{.levels = 1000, .seed = 2}.numbers(law);
  CHECK(measure(model, fresh, fresh.all_rows())[0].rmse < 1e-9 * scale);
}

TEST_CASE("a number that grows by factors is fitted as such", "[prune]") {
  const auto law = [](auto x, Random& random) {
    return 100 * std::exp2(x[0] / 25 + (x[1] >= 50)) * random.uniform(0.95, 1.05);
  };
  const Model model = fit_y(Synthetic{}.numbers(law));
  CAPTURE(to_rule_text(model));
  CHECK(model.targets[0].growth.has_value());
  CHECK(model.terms() == 2);
  CHECK(score_on(model, Synthetic{.seed = 2}.numbers(law)) > 0.99);
}

TEST_CASE("pure noise gives no rule, and says so", "[prune]") {
  const std::uint64_t seed = GENERATE(1, 2, 3);
  const Synthetic shape{.rows = 300, .columns = 10, .seed = seed};
  const Model model =
      fit_y(GENERATE(true, false) ? shape.classes([](auto, Random& random) { return yes_if(random.uniform() < 0.4); })
                                  : shape.numbers([](auto, Random& random) { return random.uniform(); }));
  CHECK(model.terms() == 0);
  CHECK_THAT(to_rule_text(model), says("No rule was found"));
}

TEST_CASE("the estimate is what fresh rows give", "[prune]") {
  const Model model = fit_y(Synthetic{.rows = 3000}.classes(logistic_coin));
  const Estimate& estimate = estimate_of(model);
  CHECK(estimate.score == Approx(score_on(model, Synthetic{.rows = 50'000, .seed = 2}.classes(logistic_coin)))
                              .margin(2.5 * estimate.standard_error));
  CHECK(estimate.standard_error < 0.012);
}

TEST_CASE("chances are the true ones, with or without balancing", "[prune]") {
  const auto chance = [](double x) { return 1 / (1 + std::exp2((80 - x) / 10)); };
  const Table table =
      Synthetic{.rows = 8000}.classes([&](auto x, Random& random) { return yes_if(random.uniform() < chance(x[0])); });
  const bool balance = GENERATE(false, true);
  const Model model = fit(table, {.targets = {"y"}, .balance = balance}).model;
  const Rows rows = table.all_rows();
  const Answers answers = predict(model, table, rows, Chances::with)[0];
  double error = 0;
  for (const Row row : rows)
    error += std::abs(answers.chances[2 * std::size_t{row} + 1] - chance(table.at("x0").numbers[row]));
  CHECK(error / rows.size() < 0.02);
  CHECK((measure(model, table, rows)[0].recall(1) > 0.75) == balance);
}

TEST_CASE("a rare class that a short rule singles out is not given up", "[prune]") {
  // 2% positives, all in a corner where they are still outnumbered two to one.
  const Table table = Synthetic{.rows = 5000}.classes(
      [](auto x, Random& random) { return yes_if(x[0] >= 70 && x[1] < 20 && random.uniform() < 0.34); });
  const FitResult result = fit(table, {.targets = {"y"}});
  CAPTURE(to_rule_text(result.model));
  CHECK(measure(result.model, table, table.all_rows())[0].recall(1) > 0.9);
  CHECK(result.model.terms() <= 3);
}

TEST_CASE("a class that is never the answer gets a note", "[prune]") {
  const Table table = Synthetic{}.classes(
      [](auto x, Random& random) { return random.uniform() < 0.03 ? "stray" : yes_if(x[0] >= 50); });
  const Notes notes = fit(table, {.targets = {"y"}}).notes;
  REQUIRE(notes.size() == 1);
  CHECK_THAT(notes[0], says("\"stray\""));
}

TEST_CASE("missing cells, sets of categories and dates are learned and printed as such", "[prune]") {
  std::string csv = "dose,town,day,y\n";
  Random random{1};
  for (int row = 0; row < 1500; ++row) {
    const bool gap = random.uniform() < 0.1;
    const std::size_t dose = random.below(100);
    const std::size_t town = random.below(9);
    const std::size_t day = 1 + random.below(28);
    csv += std::format("{},town {},2020-02-{:02},{}\n", gap ? "" : std::to_string(dose), town, day,
                       100 * (gap || dose >= 80) + 30 * (town % 4 == 1) + 7 * (day >= 15) + random.uniform());
  }
  CHECK_THAT(to_rule_text(fit_y(from_csv(csv))), says("in 3 terms") && says("dose >= 80 or missing") &&
                                                     says("town is one of \"town 1\", \"town 5\"") &&
                                                     says("day >= 2020-02-15"));
}

TEST_CASE("each form fits real tables, and its text predicts as the model does", "[prune]") {
  const Form form = GENERATE(Form::rules, Form::logic, Form::formula);
  const auto [name, target, least] = GENERATE(table<std::string, std::string, double>(
      {{"penguins", "species", 0.95}, {"concrete", "compressive_strength", 0.75}, {"churn", "churn", 0.91}}));
  const Table table = example(name);
  const Model model = fit(table, {.targets = {target}, .form = form}).model;
  const std::string text = to_rule_text(model);
  CAPTURE(text);
  CHECK(estimate_of(model).score > least);

  const Model compiled = parse_rules(text);
  CHECK(score_on(compiled, table) == score_on(model, table));
  CHECK(predict(compiled, table, table.all_rows())[0].numbers == predict(model, table, table.all_rows())[0].numbers);
  CHECK(compiled.terms() == model.terms());
  if (form == Form::logic) CHECK_THAT(text, !says(" per "));
  if (form == Form::formula && name != "penguins") CHECK_THAT(text, says("tanh("));
  for (const UnitId output : model.outputs()) {
    for (const Link& link : model.network[output].links) {
      if (name != "concrete" && model.network[link.source].is_condition())
        CHECK(link.weight == std::round(link.weight));
    }
  }
}

TEST_CASE("the seed, and not the number of threads, decides the model", "[prune]") {
  const Table table = example("concrete");
  const auto file = [&](std::uint64_t seed, std::size_t threads) {
    return model_to_json(fit(table, {.targets = {"compressive_strength"}, .seed = seed}, {.threads = threads}).model);
  };
  CHECK(file(7, 1) == file(7, 2));
  CHECK(file(7, 2) != file(8, 2));
}

TEST_CASE("the thresholds of a large table are tuned on all its rows", "[prune]") {
  const auto rule = [](auto x, Random&) { return yes_if(x[0] >= 61'234); };
  const Table table = Synthetic{.rows = 120'000, .columns = 2, .levels = 100'000}.classes(rule);
  const Model model = fit(table, {.targets = {"y"}, .effort = Effort::quick}).model;
  CHECK(model.terms() == 1);
  CHECK(score_on(model, table) == 1);
}

TEST_CASE("tiny and odd tables give a model that can be saved and printed", "[prune]") {
  const std::string csv =
      GENERATE(as<std::string>{}, "x,y\n1,a\n2,b\n", "x,y\n1,1.5\n2,2.5\n5,7\n", "x,z,y\n1,,a\n,,b\n1,u,a\n,,b\n,u,c\n",
               "x,twin,y\n1e300,1e300,a\n-1e300,-1e300,b\n1e-300,1e-300,a\n0,0,b\n");
  const Form form = GENERATE(Form::rules, Form::logic, Form::formula);
  const Table table = from_csv(csv);
  const Model model = model_from_json(model_to_json(fit_y(table, form)));
  CHECK(score_on(parse_rules(to_rule_text(model)), table) == score_on(model, table));
}

}  // namespace limpid
