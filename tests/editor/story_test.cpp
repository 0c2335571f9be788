#include <catch2/catch_test_macros.hpp>

#include "limpid/core/evaluator.hpp"
#include "limpid/data/atomic_file.hpp"
#include "support/projects.hpp"
#include "support/robot.hpp"
#include "support/scratch.hpp"

namespace limpid::workbench {

using namespace testing;

namespace {

/// Cuts the first syndrome on the canvas out of a theory, and returns what it gave in each row there.
std::vector<double> cut_syndrome(Robot& robot, const std::string& theory) {
  robot.click("Model: " + theory);
  const Model before = *robot.state().sheet(theory).model;
  const Diagram diagram = diagram_of(before);
  const auto node = std::ranges::find(diagram.nodes, Diagram::Role::inner, &Diagram::Node::role);
  REQUIRE(node != diagram.nodes.end());
  robot.click(node->label);
  robot.press(ImGuiMod_Ctrl | ImGuiKey_X);
  const Model& after = *robot.state().sheet(theory).model;
  CHECK(after.terms() < before.terms());
  const UnitId gone = *topmost(before, added_units(before, after)).begin();
  const Table& table = robot.state().table();
  return unit_values(before.network, {&gone, 1}, table, table.all_rows())[0];
}

}  // namespace

TEST_CASE("syndromes of two theories are joined, retrained, pruned, undone, redone, saved and exported", "[editor]") {
  const Scratch scratch;
  const std::string folder = scratch.path().string();
  State finished;
  {
    Robot robot{scratch.path() / "home"};
    robot.click("Open a table…");
    robot.enter("File name", (examples() / "churn.csv").string());
    robot.click("Target: churn");
    robot.click("Only open it");
    robot.click("Theories…");
    robot.enter("Theories:", "2");
    robot.click("Form:");
    robot.click("logic");
    robot.enter("Most terms:", "10");
    robot.click("Find theories");
    REQUIRE(robot.state().sheets.size() == 2);
    robot.click("Tab: History");

    robot.click("New network");
    const auto model = [&]() -> const Model& { return *robot.state().sheet("New network").model; };
    std::vector<std::vector<double>> at_home;
    for (const char* theory : {"Theory 1", "Theory 2"}) {
      at_home.push_back(cut_syndrome(robot, theory));
      robot.click("Model: New network");
      robot.press(ImGuiMod_Ctrl | ImGuiKey_V);
    }
    robot.press(ImGuiMod_Ctrl | ImGuiKey_A);
    robot.click("Join…");
    robot.click("Join");
    robot.choose("Part/Freeze");
    const Unit joined = model().network[named(model(), "joined")];
    const Table& table = robot.state().table();
    for (std::size_t i = 0; i < 2; ++i) {
      CHECK(unit_values(model().network, {&joined.links.at(i).source, 1}, table, table.all_rows())[0] == at_home[i]);
      CHECK(joined.links[i].frozen);
    }

    const Network untrained = model().network;
    robot.click("Retrain");
    CHECK(model().network != untrained);
    robot.click("Prune");
    CHECK(model().network[joined.id] == joined);
    robot.press(ImGuiKey_F2);
    robot.type("группа_риска");
    robot.press(ImGuiKey_Enter);
    CHECK(robot.sees("Rule: syndrome группа_риска if any of:"));
    CHECK(robot.editor.error().empty());

    finished = robot.state();
    const std::size_t steps = robot.editor.session().project().done;
    CHECK(steps == 12);
    for (std::size_t step = 0; step < steps; ++step) robot.press(ImGuiMod_Ctrl | ImGuiKey_Z);
    CHECK(robot.sees("Examples"));
    for (std::size_t step = 0; step < steps; ++step) robot.press(ImGuiMod_Ctrl | ImGuiKey_Y);
    CHECK(is_same(robot.state(), finished));

    robot.press(ImGuiMod_Ctrl | ImGuiKey_S);
    robot.enter("File name", folder + "/story");
    robot.press(ImGuiMod_Ctrl | ImGuiKey_Q);
    CHECK(robot.editor.is_closing());
  }
  Robot robot{scratch.path() / "home"};
  robot.click("story.limpid-project");
  CHECK(is_same(robot.state(), finished));
  robot.choose("File/Export rules…");
  robot.enter("File name", folder + "/rules");
  CHECK(read_bytes(scratch.path() / "rules.txt") == to_rule_text(*finished.sheet("New network").model));
  robot.click("Undo");
  CHECK(robot.sees("Rule: syndrome joined if any of:"));
}

TEST_CASE("unsaved work is asked about, and comes back after a crash", "[editor]") {
  const Scratch scratch;
  State lost;
  {
    Robot robot{scratch.path()};
    robot.click("Penguins");
    robot.click("Find rules");
    lost = robot.state();
    robot.press(ImGuiMod_Ctrl | ImGuiKey_Q);
    CHECK(robot.sees("Unsaved work"));
    robot.click("Cancel");
    robot.drop(examples() / "churn.csv");
    robot.press(ImGuiKey_Escape);
    CHECK_FALSE(robot.editor.is_closing());
    CHECK(is_same(robot.state(), lost));
  }
  {
    Robot robot{scratch.path()};
    robot.click("Recover");
    CHECK(is_same(robot.state(), lost));
    robot.press(ImGuiMod_Ctrl | ImGuiKey_Q);
    robot.click("Discard them");
    CHECK(robot.editor.is_closing());
  }
  CHECK_FALSE(Robot{scratch.path()}.sees("Recover"));
}

TEST_CASE("a file is replaced only when the user says so, and the table never", "[editor]") {
  const Scratch scratch;
  const std::string csv = read_bytes(examples() / "penguins.csv");
  const std::filesystem::path table = scratch.write("t.csv", csv);
  const std::filesystem::path old = scratch.write("old.txt", "mine");
  Robot robot;
  robot.editor.open({table, scratch.write("gentoo.txt", gentoo_rules)});
  robot.settle();
  robot.choose("File/Export rules…");
  robot.enter("File name", old.string());
  CHECK(read_bytes(old) == "mine");
  robot.click("Replace");
  CHECK_THAT(read_bytes(old), says("syndrome big"));
  robot.choose("File/Save");
  robot.enter("File name", table.string());
  robot.click("Replace");
  CHECK_THAT(robot.editor.error(), says("would be lost"));
  CHECK(read_bytes(table) == csv);
}

}  // namespace limpid::workbench
