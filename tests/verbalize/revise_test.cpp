#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "limpid/core/predict.hpp"
#include "limpid/files/csv_writer.hpp"
#include "limpid/verbalize/surgery_text.hpp"
#include "support/projects.hpp"
#include "support/random_model.hpp"

namespace limpid {

using namespace testing;

namespace {

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace

TEST_CASE("edited text keeps the identity and flags of the units that it still has", "[verbalize]") {
  Model model = run_surgery(parse_rules(gentoo_rules), "make big frozen", nullptr, {});
  model.seen = {{.table_rows = 9, .runs = {{0, 4}}}};
  const UnitId big = named(model, "big");
  const std::string text = to_rule_text(model);
  CHECK(revise_rules(model, "# A remark\n" + text) == model);

  const Model revised = revise_rules(
      model, "syndrome small if body_mass_g < 3000\n" + replaced(replaced(text, "207", "210"), "big", "large"));
  CHECK(named(revised, "large") == big);
  CHECK(revised.network[big].links == model.network[big].links);
  CHECK(revised.network[revised.network[big].links[0].source].bias == -210);
  CHECK(revised.outputs() == model.outputs());
  CHECK(named(revised, "small") > model.network.units().back().id);
  CHECK(revised.seen == model.seen);
}

TEST_CASE("revised rules answer as the text says, whatever model they were before", "[verbalize]") {
  const std::uint64_t seed = GENERATE(range(0, 100));
  const Specimen wanted = random_specimen(seed, 1);
  const Model revised = revise_rules(random_specimen(seed + 1, 1).model, to_rule_text(wanted.model));
  CHECK(to_csv(prediction_table(revised, wanted.table, Chances::without)) ==
        to_csv(prediction_table(wanted.model, wanted.table, Chances::without)));
}

TEST_CASE("each line of rules knows its unit, and a fragment's text reads back", "[verbalize]") {
  const Model model = parse_rules(gentoo_rules);
  const std::vector<RuleLine> lines = to_rule_lines(model);
  const auto use = std::ranges::find(lines, "    +4   if big", &RuleLine::statement);
  REQUIRE(use != lines.end());
  CHECK(use->unit == named(model, "big"));
  CHECK(use->user == model.outputs()[2]);
  CHECK(to_fragment_text(parse_fragments(to_fragment_text(model))) ==
        "syndrome long_bill if bill_length_mm >= 44\n\nsyndrome big if all of:\n    flipper_length_mm >= 207\n    "
        "body_mass_g >= 4000\n");
}

}  // namespace limpid
