// Follows the editor's tutorial, and saves its pictures and its project in the folder that is given.

#include <iostream>

#include "support/robot.hpp"

namespace {

using limpid::testing::Robot;

void tour(const std::filesystem::path& folder) {
  Robot robot{"", 1400, 800};
  const auto picture = [&](const std::string& name) {
    robot.point({-1, -1});
    robot.settle();
    robot.take_picture(folder / ("editor-" + name + ".png"));
  };
  robot.click("Churn");
  robot.click("Form:");
  robot.click("logic");
  robot.enter("Most terms:", "10");
  picture("table");
  robot.click("Find rules");
  robot.click("Tab: Cuts");
  robot.click("Suggestion 3");
  picture("cut");
  robot.click("Leave it");

  robot.click("Theories…");
  robot.enter("Theories:", "2");
  robot.click("Find theories");
  robot.click("New network");
  for (const auto& [theory, rule, name] : {std::tuple{"Theory 1", "Rule: else if total_day_minutes <*", "complainer"},
                                           {"Theory 1", "Rule: *total_intl_calls <= 2", "seldom_abroad"},
                                           {"Theory 1", "Rule: *total_intl_charge >= 3.53", "costly_abroad"},
                                           {"Theory 2", "Rule: +4 if voice_mail_plan*", "heavy_user"}}) {
    robot.click(std::string{"Model: "} + theory);
    robot.click(rule);
    robot.press(ImGuiMod_Ctrl | ImGuiKey_C);
    robot.click("Model: New network");
    robot.press(ImGuiMod_Ctrl | ImGuiKey_V);
    robot.enter("Name", name);
  }
  robot.click("Side by side");
  robot.press(ImGuiMod_Ctrl | ImGuiKey_A);
  robot.click("Join…");
  robot.enter("Name:", "at_risk");
  robot.choose("Part/Freeze");
  robot.click("Retrain");
  picture("join");

  robot.click("Side by side");
  robot.press(ImGuiKey_Escape);
  robot.click("Reveal");
  robot.click("Tab: Rows");
  robot.click("heavy_user\nall of");
  robot.click("Row 16");
  robot.choose("View/Light or dark");
  picture("row");
  robot.press(ImGuiMod_Ctrl | ImGuiKey_S);
  robot.enter("File name", (std::filesystem::absolute(folder) / "churn").string());
}

}  // namespace

int main(int count, char** arguments) {
  try {
    tour(count > 1 ? arguments[1] : ".");
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
