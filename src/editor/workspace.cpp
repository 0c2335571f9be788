#include <algorithm>

#include "canvas.hpp"
#include "tabs/tabs.hpp"

namespace limpid::editor {
namespace {

constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

struct Tab {
  std::string name;
  std::string_view help;
  View view;
  bool needs_table = true;
};

/// The gap between two panels. Returns how far the user has dragged it in this frame.
float splitter(const char* id, ImVec2 place, ImVec2 size) {
  const bool is_upright = size.y > size.x;
  ImGui::SetCursorPos(place);
  ImGui::InvisibleButton(id, {std::max(size.x, 1.0F), std::max(size.y, 1.0F)});
  landmark(id);
  if (ImGui::IsItemHovered() || ImGui::IsItemActive())
    ImGui::SetMouseCursor(is_upright ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
  const ImVec2 moved = ImGui::GetIO().MouseDelta;
  return !ImGui::IsItemActive() ? 0 : is_upright ? moved.x : moved.y;
}

class Workspace {
 public:
  void draw(Desk& desk) {
    const ImVec2 origin = ImGui::GetCursorPos();
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float gap = em(0.4F);
    const float left = std::round(left_ * room.x);
    const float right = std::round(right_ * room.x);
    const float top = std::round((1 - bottom_) * room.y);
    const float scores = em(7.8F);
    const float inspector = em(4.3F);
    const float middle = room.x - left - right - 2 * gap;
    const auto place = [&](const char* id, ImVec2 at, ImVec2 size, const View& view, ImGuiWindowFlags flags = fixed) {
      ImGui::SetCursorPos(origin + at);
      panel(id, {std::max(size.x, 1.0F), std::max(size.y, 1.0F)}, [&] { view(desk); }, flags);
      surround();
    };

    // First, so that a field which is left for another unit still makes its edit.
    place("inspector", {left + gap, top - inspector}, {middle, inspector}, draw_inspector);
    place("sidebar", {}, {left, top}, draw_sidebar, 0);
    const float width = desk.is_split ? std::round((middle - gap) / 2) : middle;
    place("first", {left + gap, 0}, {width, top - inspector - gap}, [&](Desk& own) { canvases_[0].draw(own); });
    if (desk.is_split)
      place("second", {left + 2 * gap + width, 0}, {middle - gap - width, top - inspector - gap},
            [&](Desk& own) { canvases_[1].draw(own); });
    place("scores", {room.x - right, 0}, {right, scores}, draw_scores);
    place("rules", {room.x - right, scores + gap}, {right, room.y - scores - gap}, rules_);
    place("tabs", {0, top + gap}, {room.x - right - gap, room.y - top - gap}, [&](Desk& own) { draw_tabs(own); });

    left_ = std::clamp(left_ + splitter("Left edge", origin + ImVec2{left, 0}, {gap, top}) / room.x, 0.05F, 0.3F);
    right_ =
        std::clamp(right_ - splitter("Right edge", origin + ImVec2{room.x - right - gap, 0}, {gap, room.y}) / room.x,
                   0.15F, 0.55F);
    bottom_ = std::clamp(
        bottom_ - splitter("Lower edge", origin + ImVec2{0, top}, {room.x - right - gap, gap}) / room.y, 0.07F, 0.7F);

    if (desk.carried && ImGui::IsMouseDown(ImGuiMouseButton_Left) && ImGui::BeginTooltip()) {
      text(desk.carried->title());
      ImGui::EndTooltip();
    }
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) desk.carried.reset();
  }

 private:
  void draw_tabs(Desk& desk) {
    if (!ImGui::BeginTabBar("tabs", ImGuiTabBarFlags_FittingPolicyScroll)) return;
    for (const Tab& tab : tabs_) {
      const bool is_wanted = desk.wanted == tab.name;
      if (is_wanted) desk.wanted.clear();
      const bool is_open =
          ImGui::BeginTabItem(tab.name.c_str(), nullptr, is_wanted ? ImGuiTabItemFlags_SetSelected : 0);
      landmark("Tab: " + tab.name);
      tip(tab.help);
      if (!is_open) continue;
      ImGui::BeginChild("content");
      if (tab.needs_table && !desk.has_table()) {
        paragraph(std::format("{} This needs the table.", tab.help));
      } else if (desk.pane().sheet && desk.pane().portrait.model) {
        tab.view(desk);
      }
      ImGui::EndChild();
      ImGui::EndTabItem();
    }
    ImGui::EndTabBar();
  }

  // Shares of the room.
  float left_ = 0.135F;
  float right_ = 0.29F;
  float bottom_ = 0.31F;

  std::array<Canvas, 2> canvases_{Canvas{0}, Canvas{1}};
  View rules_ = rules_panel();
  std::vector<Tab> tabs_{
      {"Size", "Score against size. Drag along the curve to take shorter or longer rules.", size_tab(), false},
      {"Answers", "Actual against predicted.", answers_tab()},
      {"Cuts", "The cuts and merges that cost least.", cuts_tab()},
      {"Inputs", "How much the score falls without each column.", inputs_tab()},
      {"What if", "Change a row's cells, and watch its answer.", what_if_tab()},
      {"Rows", "The training and test rows, and why each gets its answer.", rows_tab()},
      {"Hard rows", "The rows that do not fit, to exclude and restore.", hard_rows_tab()},
      {"Recipe", "Prune pass by pass, with quotas and demands.", recipe_tab()},
      {"Levels", "Main rules and their refinements.", levels_tab()},
      {"Learning", "Learning curves, and what the search reported.", learning_tab(), false},
      {"Theories", "All the project's models side by side.", gallery_tab(), false},
      {"History", "Every step, to go back to.", history_tab(), false}};
};

}  // namespace

View workspace() { return view_of<Workspace>(); }

}  // namespace limpid::editor
