#include <catch2/catch_test_macros.hpp>

#include "limpid/data/atomic_file.hpp"
#include "support/gentoo_editor.hpp"

namespace limpid::workbench {

using namespace testing;

TEST_CASE_METHOD(GentooEditor, "a cut is shown before it is made, and moves nothing", "[editor]") {
  const ImVec2 place = robot.place("long_bill\n*");
  robot.click("big\nall of");
  robot.press(ImGuiKey_Delete);
  CHECK(robot.sees("4 → 2 terms"));
  robot.click("Flipped rows");
  CHECK(robot.sees("would be"));
  CHECK(model().terms() == 4);
  robot.press(ImGuiKey_Escape);
  CHECK_FALSE(robot.sees("Do it"));
  robot.press(ImGuiKey_Delete);
  robot.press(ImGuiKey_Enter);
  CHECK(model().terms() == 2);
  CHECK(robot.place("long_bill\n*").x == place.x);
  CHECK(robot.place("long_bill\n*").y == place.y);
}

TEST_CASE_METHOD(GentooEditor, "units are linked by dragging, and a cycle is refused with the reason", "[editor]") {
  const auto dot = [&](std::string_view unit) { return ImVec2{robot.box(unit).high.x - 1, robot.place(unit).y}; };
  robot.drag(dot("long_bill\n*"), robot.place("big\nall of"));
  CHECK(model().network[named(model(), "big")].links.size() == 3);
  const Model before = model();
  robot.drag(dot("big\nall of"), robot.place("long_bill\n*"));
  CHECK_FALSE(robot.editor.error().empty());
  CHECK(model() == before);
}

TEST_CASE_METHOD(GentooEditor, "a weight and a threshold are set in the inspector", "[editor]") {
  robot.click("+4");
  robot.enter("Weight", "3,5");
  CHECK_THAT(rules(), says("+3.5 if big"));
  robot.click("Rule: body_mass_g >= 4000");
  robot.enter("Threshold", "4200");
  CHECK_THAT(rules(), says("body_mass_g >= 4200"));

  // Leaving a field for another unit keeps what was typed, for the unit that it was typed for.
  robot.click("Threshold");
  robot.type("4300");
  robot.click("long_bill\n*");
  CHECK_THAT(rules(), says("body_mass_g >= 4300") && says("bill_length_mm >= 44"));
}

TEST_CASE_METHOD(GentooEditor, "parts are dragged to the other canvas and to the shelf, and pasted from text",
                 "[editor]") {
  robot.click("New network");
  robot.click("Side by side");
  robot.drag(robot.place("big\nall of"), robot.place("Shelf"));
  robot.drag(robot.place("long_bill\n*"), robot.place("Canvas 1"));
  robot.drag(robot.place("Fragment: big"), robot.place("Canvas 1"));
  ImGui::SetClipboardText("syndrome light if body_mass_g < 3000");
  robot.press(ImGuiMod_Ctrl | ImGuiKey_V);
  CHECK_THAT(to_rule_text(model("New network")),
             says("syndrome big") && says("syndrome long_bill") && says("syndrome light"));
  CHECK(model().terms() == 4);
  robot.press(ImGuiMod_Ctrl | ImGuiKey_C);
  CHECK(std::string{ImGui::GetClipboardText()} == "syndrome light if body_mass_g < 3000\n");
}

TEST_CASE_METHOD(GentooEditor, "the view pans, zooms, fits and finds, and units are boxed and moved", "[editor]") {
  const ImVec2 start = robot.place("big\nall of");
  const auto [low, high] = robot.box("Canvas 1");
  robot.drag({low.x + 5, low.y + 5}, {low.x + 45, low.y + 25}, ImGuiMouseButton_Right);
  CHECK(robot.place("big\nall of").x == start.x + 40);
  ImGui::GetIO().AddMouseWheelEvent(0, -3);
  robot.settle();
  CHECK(robot.place("big\nall of").x < start.x);
  robot.press(ImGuiKey_F);
  CHECK(robot.place("big\nall of").x == start.x);

  robot.drag({low.x + 2, low.y + 2}, {high.x - 2, high.y - 2});
  CHECK(robot.sees("8 units"));
  robot.enter("Search", "BODY");
  CHECK(robot.sees("Threshold"));
  robot.click("Fit");
  robot.drag(start, {start.x + 10, start.y - 30});
  CHECK(robot.place("big\nall of").y == start.y - 30);
  robot.click("Tidy");
  CHECK(robot.place("big\nall of").y == start.y);
}

TEST_CASE_METHOD(GentooEditor, "the network is exported as SVG and PNG", "[editor]") {
  for (const char* name : {"net.svg", "net.png"}) {
    robot.choose("File/Export network…");
    robot.enter("File name", (scratch.path() / name).string());
  }
  robot.choose("File/Export window…");
  robot.enter("File name", (scratch.path() / "window").string());
  CHECK_THAT(read_bytes(scratch.path() / "net.svg"), says(">long_bill</text>"));
  CHECK(read_bytes(scratch.path() / "net.png").starts_with("\x89PNG"));
  CHECK(read_bytes(scratch.path() / "window.png").starts_with("\x89PNG"));
}

}  // namespace limpid::workbench
