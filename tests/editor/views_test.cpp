#include <imgui_internal.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "limpid/data/atomic_file.hpp"
#include "limpid/data/random.hpp"
#include "support/gentoo_editor.hpp"

namespace limpid::workbench {

using namespace testing;

TEST_CASE_METHOD(GentooEditor, "editing the text edits the network, and a fault loses none of it", "[editor]") {
  robot.click("Edit text");
  robot.type("syndrome light if body_mass_g <\n");
  CHECK(robot.sees("Line 1*"));
  robot.press(ImGuiKey_Escape);
  robot.click("Rule text");
  robot.press(ImGuiMod_Ctrl | ImGuiKey_Home);
  robot.press(ImGuiKey_End);
  robot.type(" 3000");
  CHECK(robot.sees("light\nbody_mass_g < 3000"));
  CHECK_THAT(rules(), !says("light"));
  robot.click("Undo");
  CHECK_THAT(robot.editor.error(), says("apply or discard"));
  robot.press(ImGuiMod_Ctrl | ImGuiKey_Enter);
  CHECK_THAT(rules(), says("syndrome light if body_mass_g < 3000"));
}

TEST_CASE("scrubbing shows other sizes, and takes the one that is let go of", "[editor]") {
  Robot robot;
  robot.editor.open({examples() / "concrete.csv"}, {"compressive_strength"});
  robot.settle();
  const Sheet fitted = *robot.state().sheets.at(0);
  const std::size_t terms = fitted.findings->sizes.at(2)->terms();
  robot.hold(robot.place(std::format("Size {}", fitted.model->terms())), robot.place(std::format("Size {}", terms)));
  CHECK(robot.sees(std::format("The best rules of {} terms.", terms)));
  CHECK(robot.state().sheets[0]->model == fitted.model);
  robot.release();
  CHECK(robot.state().sheets[0]->model->network == fitted.findings->sizes[2]->network);
}

TEST_CASE_METHOD(GentooEditor, "the tabs suggest, explain, exclude and restore", "[editor]") {
  robot.click("Tab: Cuts");
  robot.click("Suggestion 1");
  robot.click("Do it");
  CHECK(model().terms() == 3);

  robot.click("Tab: Rows");
  const Row first = robot.state().data->sets.training[0];
  robot.click(std::format("Row {}", first + 1));
  CHECK(robot.sees(std::format("Row {}: species is \"Adelie\"*", first + 1)));
  robot.click("Exclude");
  CHECK(*robot.state().excluded == Rows{first});
  robot.click("Tab: Hard rows");
  robot.click("Restore all");
  CHECK(robot.state().excluded->empty());

  robot.click("Tab: What if");
  CHECK(robot.sees("species is Adelie*"));
  const auto dial = robot.box("Dial: bill_length_mm");
  robot.click(ImVec2{dial.high.x - 3, dial.high.y - 5});
  CHECK(robot.sees("species is Chinstrap*"));
}

TEST_CASE_METHOD(GentooEditor, "the answers for another table are those of the rules", "[editor]") {
  robot.choose("File/Predict a table…");
  robot.enter(
      "File name",
      scratch
          .write("new.csv", "sex,body_mass_g,flipper_length_mm,bill_length_mm\nmale,5000,220,50\nfemale,3000,190,50\n")
          .string());
  robot.click("Save");
  CHECK_THAT(read_bytes(scratch.path() / "new-answers.csv"), says("\nGentoo,") && says("\nChinstrap,"));
}

TEST_CASE("a table in another encoding says so, and its names stay text", "[editor]") {
  const Scratch scratch;
  std::string csv = "\xE2\xE5\xF1;a##b %s;\xF6\xE5\xED\xE0\n";
  for (int row = 0; row < 60; ++row)
    csv += std::format("{},5;{};{}\n", row * 7 % 23, row % 5, 3 * (row * 7 % 23) + 9 * (row % 5));
  Robot robot;
  robot.drop(scratch.write("t.csv", csv));
  CHECK_FALSE(robot.sees("Target: цена"));
  robot.enter("Encoding:", "windows-1251");
  robot.click("Find rules");
  CHECK(robot.state().sheets.at(0)->model->targets[0].name == "цена");
  CHECK(robot.sees("Column: вес"));
  CHECK(robot.sees("Column: a##b %s"));
}

TEST_CASE_METHOD(GentooEditor, "no run of clicks, drags and keys upsets the interface", "[editor]") {
  Random random{GENERATE(1U, 2U, 3U)};
  int faults = 0;
  ImGui::GetCurrentContext()->ErrorCallbackUserData = &faults;
  ImGui::GetCurrentContext()->ErrorCallback = [](ImGuiContext* /*context*/, void* count, const char* /*message*/) {
    ++*static_cast<int*>(count);
  };
  robot.is_patient = false;
  for (int turn = 0; turn < 150; ++turn) {
    std::vector<std::string> words = robot.all_words();
    // It must write no file.
    std::erase(words, "File");
    const auto anywhere = [&] { return robot.place(words[random.below(words.size())]); };
    const std::array keys{ImGuiKeyChord{ImGuiKey_Delete}, ImGuiKeyChord{ImGuiKey_Enter}, ImGuiKeyChord{ImGuiKey_Escape},
                          ImGuiMod_Ctrl | ImGuiKey_X,     ImGuiMod_Ctrl | ImGuiKey_V,    ImGuiMod_Ctrl | ImGuiKey_Z,
                          ImGuiMod_Ctrl | ImGuiKey_Y};
    const std::size_t deed = robot.sees("File name") || robot.sees("Unsaved work") ? 10 : random.below(10);
    const ImVec2 from = anywhere();
    if (deed < 7) robot.click(from, deed == 0 ? ImGuiMod_Ctrl : 0);
    if (deed == 7) robot.drag(from, anywhere());
    if (deed > 7) robot.press(deed == 10 ? ImGuiKey_Escape : keys.at(random.below(keys.size())));
    for (const Shared<Sheet>& sheet : robot.state().sheets) REQUIRE_NOTHROW(validate(*sheet->model));
  }
  CHECK(faults == 0);
}

}  // namespace limpid::workbench
