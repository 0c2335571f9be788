#pragma once

#include "limpid/editor/editor.hpp"
#include "limpid/editor/landmarks.hpp"

namespace limpid::testing {

/// Works the real editor in an offscreen window, with nothing but a pointer and keys.
/// It finds things by their words, in which one `*` stands for any, and throws if it cannot.
class Robot {
 public:
  explicit Robot(const std::filesystem::path& home = {}, int width = 1280, int height = 720);

  editor::Window window;
  editor::Editor editor;

  [[nodiscard]] const workbench::State& state() const { return editor.session().state(); }

  /// A few frames, or as many as it takes for all to be at rest.
  void frames(int count = 2);
  void settle();

  [[nodiscard]] bool sees(std::string_view words) const { return !find(words).empty(); }
  /// Of several, the one that was drawn last.
  [[nodiscard]] editor::Landmarks::Box box(std::string_view words) const;
  [[nodiscard]] ImVec2 place(std::string_view words) const;
  [[nodiscard]] std::vector<std::string> all_words() const;

  void point(ImVec2 to);
  void click(ImVec2 at, ImGuiKeyChord modifiers = 0, ImGuiMouseButton button = ImGuiMouseButton_Left);
  void click(std::string_view words, ImGuiKeyChord modifiers = 0) { click(place(words), modifiers); }
  /// Such as "File/Save".
  void choose(const std::string& menu_item);
  void hold(ImVec2 from, ImVec2 to, ImGuiMouseButton button = ImGuiMouseButton_Left);
  void release(ImGuiMouseButton button = ImGuiMouseButton_Left);
  void drag(ImVec2 from, ImVec2 to, ImGuiMouseButton button = ImGuiMouseButton_Left);
  void press(ImGuiKeyChord keys);
  void type(const std::string& text);
  /// Replaces the text of a field, and presses Enter.
  void enter(std::string_view field, const std::string& text);
  void drop(const std::filesystem::path& file);

  void take_picture(const std::filesystem::path& file);

  /// Whether each action waits for all to be at rest.
  bool is_patient = true;

 private:
  [[nodiscard]] std::vector<editor::Landmarks::Box> find(std::string_view words) const;
  void finish() { is_patient ? settle() : frames(); }

  editor::Landmarks landmarks_;
};

}  // namespace limpid::testing
