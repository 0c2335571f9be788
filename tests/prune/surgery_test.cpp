#include "limpid/prune/surgery.hpp"

#include <rapidcheck.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/model_file.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/prune/fit.hpp"
#include "limpid/verbalize/recipe_text.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "limpid/verbalize/surgery_text.hpp"
#include "support/random_model.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;

const char* const clinic = R"(syndrome frail if all of:
    age >= 80
    falls >= 1
    lives is "alone"
score strain:
    +2 per pulse
    -1 per age
points for "yes":
    +3 if frail
    +2 if age >= 80
    +1 if strain >= 50
risk is "yes" if points >= 3, otherwise "no"
)";

/// A fragment's file name is its rule text.
Model edited(const std::string& rules, const std::string& script, const Table* table = nullptr) {
  return run_surgery(parse_rules(rules), script, table, [](const std::string& text) { return parse_fragments(text); });
}

void edit_at_random(Surgeon& surgeon, const Model& donor, Random& random) {
  const auto any = [&](const Model& model) {
    return model.network.units()[random.below(model.network.units().size())].id;
  };
  const UnitId a = any(surgeon.model());
  const UnitId b = any(surgeon.model());
  const std::vector<Link>& links = surgeon.model().network[b].links;
  const UnitId source = links.empty() ? a : links[random.below(links.size())].source;
  const std::string name = "n" + std::to_string(random.below(20));
  const std::vector<std::function<void()>> edits{
      [&] { surgeon.cut_link(source, b); },
      [&] { surgeon.cut_unit(a); },
      [&] { surgeon.cut_input(donor.schema[random.below(donor.schema.size())].name); },
      [&] { surgeon.set_weight(a, b, random.below(5) - 2.0); },
      [&] { surgeon.rewire(source, b, a); },
      [&] { surgeon.set_threshold(a, random.below(4)); },
      [&] { surgeon.set_bias(a, random.uniform()); },
      [&] { surgeon.rename(a, name); },
      [&] { surgeon.merge(a, b); },
      [&] { surgeon.graft(donor, any(donor), name, Freedom::frozen); },
      [&] { random.below(5) == 0 ? surgeon.extract(a, name) : surgeon.set_freedom(a, Freedom::prunable); }};
  edits[random.below(edits.size())]();
}

}  // namespace

TEST_CASE("any edit leaves a model that prints and saves exactly, or is refused and changes nothing", "[prune]") {
  const bool passes = rc::check([](std::uint64_t seed) {
    const auto [model, table] = random_specimen(seed, 1);
    Random random{seed, 1};
    Surgeon surgeon{model, seed % 2 == 0 ? &table : nullptr};
    for (int step = 0; step < 12; ++step) {
      const Model before = surgeon.model();
      try {
        edit_at_random(surgeon, model, random);
      } catch (const Error&) {
        RC_ASSERT(surgeon.model() == before);
      }
    }
    const Model& result = surgeon.model();
    RC_LOG() << to_rule_text(result);
    RC_ASSERT(model_from_json(model_to_json(result)) == result);
    const Table own = prediction_table(result, table, Chances::without);
    const Table reread = prediction_table(parse_rules(to_rule_text(result)), table, Chances::without);
    for (Row row = 0; row < table.rows(); ++row) RC_ASSERT(own.columns()[0].text(row) == reread.columns()[0].text(row));
  });
  CHECK(passes);
}

TEST_CASE("a grafted fragment computes exactly what it did at home", "[prune]") {
  const bool passes = rc::check([](std::uint64_t seed) {
    const auto [donor, table] = random_specimen(seed, 1e3);
    const Unit& root = donor.network.units()[seed % donor.network.units().size()];
    if (root.reads_number() || root.is_product()) return;
    Surgeon surgeon{donor};
    const UnitId copy = surgeon.graft(donor, root.id, "fragment", Freedom::frozen);
    RC_ASSERT(unit_values(surgeon.model().network, {&copy, 1}, table, table.all_rows()) ==
              unit_values(donor.network, {&root.id, 1}, table, table.all_rows()));
  });
  CHECK(passes);
}

TEST_CASE("a model's answer, as a fragment, holds just where the model gives it", "[prune]") {
  const bool passes = rc::check([](std::uint64_t seed) {
    auto [model, table] = random_specimen(seed, 1);
    model.targets.resize(1);
    const std::vector<std::uint32_t> answers = predict(model, table, table.all_rows())[0].classes;
    for (std::uint32_t k = 0; k < model.targets[0].classes.size(); ++k) {
      const UnitId ballot = add_answer(model, model.targets[0].classes[k]);
      const std::vector<double> holds = unit_values(model.network, {&ballot, 1}, table, table.all_rows())[0];
      for (Row row = 0; row < table.rows(); ++row) RC_ASSERT((holds[row] == 1) == (answers[row] == k));
    }
  });
  CHECK(passes);
}

TEST_CASE("each edit of a script does what it says", "[prune]") {
  const auto [script, present, absent] = GENERATE(table<std::string, std::string, std::string>({
      {"cut [falls >= 1] in frail", "frail if all of:\n    age >= 80\n    lives", "falls"},
      {"cut [age >= 80] in points", "in 5 terms", "+2 if"},
      {"cut frail", "in 3 terms", "frail"},
      {"cut frail in points", "# No answer uses these:\n\nsyndrome frail", "+3 if"},
      {"cut input age", "in 1 term", "frail"},
      {"cut [falls >= 1]; cut [lives is \"alone\"]", "frail if all of:\n    age >= 80\n\n", "step"},
      {"link [pulse > 99] to frail", "all of:", "at least"},
      {"cut everything", "in 0 terms", "frail"},
      {"rename frail to `at risk`", "+3 if `at risk`", "frail"},
      {"set threshold of frail to 2; set threshold of [age >= 80] in frail to 75", "at least 2 of:\n    age >= 75",
       "all of"},
      {"set threshold of points to 5; set bias of points to 1", "points >= 5", "points >= 3"},
      {"set weight of pulse in strain to 0.5", "+0.5 per pulse", "+2 per"},
      {"link [weight < 50] to points with weight -4", "-4 if weight < 50", "No answer uses"},
      {"replace [falls >= 1] in frail by [strain >= 9]", "    strain >= 9", "falls"},
      {"merge [age >= 80] in points into frail", "+5 if frail", "+2 if"},
      {"add both if frail and pulse > 99; link both to points", "+1 if both", "No answer uses"},
      {"add two if at least 2 of frail, [pulse > 99], [falls >= 3]", "syndrome two if at least 2 of", "if two"},
      {"add mix = tanh of strain, frail; link mix to risk", "mix = tanh(0 + 1 * strain + 1 * frail)", "No answer uses"},
      {"extract frail", "frail is \"yes\" if points >= 1", "strain"},
      {R"(from "column b = w / 2\nsyndrome frail if b < 9" frail as thin; link thin to points)", "column b = w / 2",
       "No answer uses"},
  }));
  CAPTURE(script);
  CHECK_THAT(to_rule_text(edited(clinic, script)), says(present) && !says(absent));
}

TEST_CASE("an edit that cannot be made is refused with its line and the reason", "[prune]") {
  const auto [script, message] = GENERATE(table<std::string, std::string>({
      {"link frail to strain\nlink strain to frail", "line 2, column 1: that would make a cycle"},
      {"link points to strain", "cannot feed anything"},
      {"cut [age >= 80]", "stands in 2 places"},
      {"cut [age >= 81]", "no such condition"},
      {"cut frial", "Did you mean \"frail\"?"},
      {"cut strain in frail", "no link between"},
      {"rename frail to age", "is taken"},
      {"set threshold of frail to 4", "from 1 to 3"},
      {"link [lives > 3] to points", "holds categories in this model"},
      {"link [risk is \"yes\"] to points", "give the answer away"},
      {"link [age >= 80] to points", "linked already"},
      {R"(from "syndrome frail if b < 9" frail)", "is taken in this model"},
      {"merge age into pulse", "thresholds on this column"},
      {"splice frail", "this is no edit"},
  }));
  CHECK_THROWS_WITH(edited(clinic, script), says(message));
}

TEST_CASE("with a table, a cut keeps the mean answer and a merge the size", "[prune]") {
  const Table table = from_csv("a,b\n0,0\n10,30\n20,60\n");
  const std::string rules = "y is the sum of:\n +2 per a\n +1 per b\n";
  CHECK(predict(edited(rules, "cut input b", &table), table, table.all_rows())[0].numbers ==
        std::vector<double>{30, 50, 70});
  CHECK(predict(edited(rules, "merge b into a", &table), table, table.all_rows())[0].numbers ==
        std::vector<double>{0, 50, 100});
}

TEST_CASE("the lines of a later level are edited through its name", "[prune]") {
  CHECK_THAT(to_rule_text(edited("y is the sum of:\n +1 per a\nlevel 2 adds to y:\n +2 per b\n",
                                 "set weight of b in level 2 to 7")),
             says("level 2 adds to y:\n    +7 per b"));
}

TEST_CASE("cutting a rule from a list leaves a list, without the chances that no longer hold", "[prune]") {
  const std::string list =
      "if a > 1 then y is \"p\" (chance 90%)\nelse if b > 1 then y is \"q\" (chance 80%)\notherwise y is \"r\" (chance "
      "70%)\n";
  CHECK_THAT(to_rule_text(edited(list, "cut [b > 1]")), says("if a > 1\n    then y is \"p\"\notherwise y is \"r\""));
  CHECK_THAT(to_rule_text(edited(list, "rename [b > 1] to big")), says("chance 80%"));
}

TEST_CASE("fragments of two models, joined and retrained, do what neither could, and keep what they have seen",
          "[prune]") {
  const Table table = Synthetic{.rows = 1000}.classes(
      [](auto x, Random&) { return yes_if((x[0] > 60 && x[1] > 50) || (x[2] > 70 && x[3] > 40)); });
  const Model first = fit(table, {.targets = {"y"}, .form = Form::logic, .filters = {"x2 <= 70", "x4 < 70"}}).model;
  const Model second = fit(table, {.targets = {"y"}, .form = Form::logic, .filters = {"x0 <= 60", "x4 < 70"}}).model;
  Model joined = run_surgery(
      first,
      R"(cut everything; from "1" answer "yes" as one frozen; from "2" answer "yes" as two frozen; link one to points with weight 0; link two to points with weight 0)",
      nullptr, [&](const std::string& name) { return name == "1" ? first : second; });
  const std::vector<bool> seen = find_seen(joined.seen, table);
  for (Row row = 0; row < table.rows(); ++row)
    REQUIRE(seen[row] == (table.at("x4").numbers[row] < 70 &&
                          (table.at("x2").numbers[row] <= 70 || table.at("x0").numbers[row] <= 60)));
  const PruneResult result = prune(joined, table, {}, parse_recipe("retrain; remove links"));
  CHECK(result.scores.confirmation.rows > 250);
  CHECK(result.scores.confirmation.scores[0] > 0.97);
}

}  // namespace limpid
