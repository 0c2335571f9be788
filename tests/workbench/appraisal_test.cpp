#include <catch2/catch_test_macros.hpp>

#include "limpid/workbench/edits.hpp"
#include "limpid/workbench/portrait.hpp"
#include "limpid/workbench/what_if.hpp"
#include "support/projects.hpp"
#include "support/scratch.hpp"

namespace limpid::workbench {

using namespace testing;

TEST_CASE("a preview names what would go, and the rows that would flip", "[workbench]") {
  const Project project = penguin_project();
  const State& state = project.state();
  const Sheet& sheet = *state.sheets[0];
  const Appraisal before = appraise(*sheet.model, state);
  const UnitId long_bill = named(*sheet.model, "long_bill");
  const Preview result = preview(cut(sheet, {.units = {long_bill}}), state, &before);

  CHECK(result.lost_units == std::set{long_bill, sheet.model->network[long_bill].links[0].source});
  CHECK(result.terms == 3);
  const auto cell = [&](const char* column, Row row) { return state.table().at(column).numbers[row]; };
  Rows were_chinstraps = state.data->open_rows();
  std::erase_if(were_chinstraps, [&](Row row) {
    return !(cell("bill_length_mm", row) >= 44) ||
           (cell("flipper_length_mm", row) >= 207 && cell("body_mass_g", row) >= 4000);
  });
  // The half of the rows that had its 2 points leave about 1 in the bias, which may or may not beat Adelie's.
  Project done = project;
  done.run(result.edit);
  const double bias = done.state().sheets[0]->model->network[sheet.model->outputs()[1]].bias;
  CHECK((bias <= 1 ? result.flipped == were_chinstraps
                   : !std::ranges::binary_search(result.flipped, were_chinstraps[0])));
  CHECK(result.after.value_or(Appraisal{}).test.score() ==
        appraise(*done.state().sheets[0]->model, done.state()).test.score());
  CHECK(result.after.value_or(Appraisal{}).test.score() < before.test.score());
}

TEST_CASE("the useless term and the twin are suggested first, and a frozen part never", "[workbench]") {
  Project project = penguin_project();
  project.run(Edit{SheetId{1},
                   "add longer if bill_length_mm >= 44.05; link longer to points for \"Chinstrap\" with weight 0.5; "
                   "make big frozen"});
  const State& state = project.state();
  const std::vector<Preview> found = suggest(state, SheetId{1}, appraise(*state.sheets[0]->model, state));
  std::set<std::string> free;
  for (const Preview& each : found) {
    CHECK_FALSE(each.edit.label.ends_with("from big"));
    if (each.flipped.empty()) free.insert(each.edit.label);
  }
  CHECK(free.contains("Cut sex is \"male\" from the points for \"Gentoo\""));
  CHECK(free.contains("Merge longer into long_bill"));
  CHECK(found.front().flipped.size() < 5);
  CHECK(found.back().flipped.size() > 50);
}

TEST_CASE("two rare conditions that never meet are not each other's opposites", "[workbench]") {
  Project project = penguin_project();
  project.run(Edit{SheetId{1},
                   "add light if body_mass_g < 3000; add heavy if body_mass_g > 5800; link light to points for "
                   "\"Adelie\"; merge light into heavy"});
  CHECK_THAT(to_rule_text(*project.state().sheets[0]->model), says("+1 if heavy"));
}

TEST_CASE("a unit lights its sources and its answer, and a row the conditions that it meets", "[workbench]") {
  const Project project = penguin_project();
  const Model& model = *project.state().sheets[0]->model;
  const Table& table = project.state().table();
  const UnitId big = named(model, "big");
  const Light around = light_up(model, {.units = {big}}, nullptr);
  CHECK(around.columns == std::set<std::string>{"flipper_length_mm", "body_mass_g"});
  CHECK(around.units.contains(model.outputs()[2]));
  CHECK_FALSE(around.units.contains(model.outputs()[1]));

  const Row gentoo =
      std::ranges::find(table.at("flipper_length_mm").numbers, 230) - table.at("flipper_length_mm").numbers.begin();
  CHECK(light_up(model, {.row = gentoo}, &table).units.contains(big));
  CHECK(light_up(model, {.row = 0}, &table).units == std::set{model.outputs()[0]});

  const Appraisal appraisal = appraise(model, project.state());
  for (const ListedRow& listed :
       list_rows(project.state(), model, appraisal, RowChoice::selected, {.units = {big}}, {}))
    REQUIRE(table.at("flipper_length_mm").numbers[listed.row] >= 207);
  CHECK(list_rows(project.state(), model, appraisal, RowChoice::all, {}, {}).size() ==
        344 - project.state().data->sealed.size());
}

TEST_CASE("a case answers as its dials say", "[workbench]") {
  const Project project = penguin_project();
  Case first{project.state().sheets[0]->model, project.state(), 0};
  CHECK_THAT(first.answers()[0], says("species is Adelie"));
  const auto bill =
      std::ranges::find(first.dials, "bill_length_mm", [](const Case::Dial& dial) { return dial.column.name; });
  CHECK(bill->value == 39.1);
  bill->value = 44;
  CHECK_THAT(first.answers()[0], says("species is Chinstrap"));
}

TEST_CASE("units stay put after a cut, and new ones find room among those placed by hand", "[workbench]") {
  Project project = penguin_project();
  const auto arranged = [&](Arrangement arrangement) {
    const Diagram diagram = diagram_of(*project.state().sheets[0]->model);
    arrange(arrangement, diagram, std::vector<Point>(diagram.nodes.size(), {100, 30}));
    return arrangement;
  };
  Arrangement first = arranged({});
  project.run(Edit{SheetId{1}, "cut long_bill"});
  CHECK(arranged(first).places == first.places);

  first.is_by_hand = true;
  project.run(Edit{SheetId{1}, "add light if body_mass_g < 3000; link light to points for \"Gentoo\""});
  const Places after = arranged(first).places;
  const UnitId light = named(*project.state().sheets[0]->model, "light");
  for (const Diagram::Node& node : diagram_of(*project.state().sheets[0]->model).nodes) {
    if (node.id == light) continue;
    CHECK(after.at(node.id) == first.places.at(node.id));
    CHECK((std::abs(after.at(node.id).x - after.at(light).x) >= 100 ||
           std::abs(after.at(node.id).y - after.at(light).y) >= 30));
  }
}

TEST_CASE("names and numbers that are typed stay what they are", "[workbench]") {
  Project project = penguin_project();
  const auto sheet = [&]() -> const Sheet& { return *project.state().sheets[0]; };
  const UnitId big = named(*sheet().model, "big");
  project.run(rename(sheet(), big, "a`; cut everything # b"));
  CHECK(sheet().model->network[big].name == "a`; cut everything # b");
  project.run(set_weight(sheet(), big, sheet().model->outputs()[2], " 2,5 "));
  CHECK(sheet().model->network[sheet().model->outputs()[2]].links[0].weight == 2.5);
  CHECK_THROWS_WITH(set_bias(sheet(), big, "1,500"), says("not a plain number"));
  CHECK_THROWS_WITH(project.run(link(sheet(), big, big)), Catch::Matchers::StartsWith("that would make a cycle"));
  CHECK_THROWS_WITH(project.run(add_condition(sheet(), "body_mas_g > 1", {"x", {}, {}, big})), says("Did you mean"));
}

}  // namespace limpid::workbench
