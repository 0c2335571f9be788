#include "support/robot.hpp"

#include "limpid/data/atomic_file.hpp"
#include "limpid/data/text.hpp"

namespace limpid::testing {
namespace {

void set_modifiers(ImGuiKeyChord keys, bool are_down) {
  for (const ImGuiKey modifier : {ImGuiMod_Ctrl, ImGuiMod_Shift}) {
    if ((keys & modifier) != 0) ImGui::GetIO().AddKeyEvent(modifier, are_down);
  }
}

}  // namespace

Robot::Robot(const std::filesystem::path& home, int width, int height)
    : window{{width, height, true}}, editor{window, home} {
  ImGui::GetIO().UserData = &landmarks_;
  // Frames come far faster than a person's clicks do.
  ImGui::GetIO().MouseDoubleClickTime = 0.06F;
  settle();
}

void Robot::frames(int count) {
  for (int i = 0; i < count; ++i) {
    landmarks_.boxes.clear();
    editor.frame();
  }
}

void Robot::settle() {
  editor.settle();
  frames(1);
}

std::vector<editor::Landmarks::Box> Robot::find(std::string_view words) const {
  const std::size_t star = words.find('*');
  std::vector<editor::Landmarks::Box> boxes;
  for (const auto& [name, each] : landmarks_.boxes) {
    if (name == words || (star != std::string_view::npos && name.starts_with(words.substr(0, star)) &&
                          name.ends_with(words.substr(star + 1))))
      boxes.push_back(each);
  }
  return boxes;
}

std::vector<std::string> Robot::all_words() const {
  std::vector<std::string> words;
  for (const auto& [name, each] : landmarks_.boxes) words.push_back(name);
  return words;
}

editor::Landmarks::Box Robot::box(std::string_view words) const {
  const std::vector<editor::Landmarks::Box> boxes = find(words);
  if (boxes.empty()) throw Error{"the screen has no {}, but {}.", in_quotes(words), listed(all_words(), 300)};
  return boxes.back();
}

ImVec2 Robot::place(std::string_view words) const {
  const auto [low, high] = box(words);
  return {std::min((low.x + high.x) / 2, low.x + 60), (low.y + high.y) / 2};
}

void Robot::point(ImVec2 to) {
  ImGui::GetIO().AddMousePosEvent(to.x, to.y);
  frames();
}

void Robot::click(ImVec2 at, ImGuiKeyChord modifiers, ImGuiMouseButton button) {
  set_modifiers(modifiers, true);
  point(at);
  ImGui::GetIO().AddMouseButtonEvent(button, true);
  frames(1);
  ImGui::GetIO().AddMouseButtonEvent(button, false);
  frames(1);
  set_modifiers(modifiers, false);
  finish();
}

void Robot::choose(const std::string& menu_item) {
  click(std::string_view{menu_item}.substr(0, menu_item.find('/')));
  click(menu_item);
}

void Robot::hold(ImVec2 from, ImVec2 to, ImGuiMouseButton button) {
  point(from);
  ImGui::GetIO().AddMouseButtonEvent(button, true);
  frames(1);
  point({(from.x + to.x) / 2, (from.y + to.y) / 2});
  point(to);
  finish();
}

void Robot::release(ImGuiMouseButton button) {
  ImGui::GetIO().AddMouseButtonEvent(button, false);
  finish();
}

void Robot::drag(ImVec2 from, ImVec2 to, ImGuiMouseButton button) {
  hold(from, to, button);
  release(button);
}

void Robot::press(ImGuiKeyChord keys) {
  const auto key = static_cast<ImGuiKey>(keys & ~ImGuiMod_Mask_);
  set_modifiers(keys, true);
  ImGui::GetIO().AddKeyEvent(key, true);
  frames(1);
  ImGui::GetIO().AddKeyEvent(key, false);
  set_modifiers(keys, false);
  finish();
}

void Robot::type(const std::string& text) {
  ImGui::GetIO().AddInputCharactersUTF8(text.c_str());
  finish();
}

void Robot::enter(std::string_view field, const std::string& text) {
  click(field);
  press(ImGuiMod_Ctrl | ImGuiKey_A);
  text.empty() ? press(ImGuiKey_Backspace) : type(text);
  press(ImGuiKey_Enter);
}

void Robot::drop(const std::filesystem::path& file) {
  window.dropped.push_back(file);
  finish();
}

void Robot::take_picture(const std::filesystem::path& file) {
  std::string picture;
  landmarks_.boxes.clear();
  editor.frame(&picture);
  write_atomically(file, picture);
}

}  // namespace limpid::testing
