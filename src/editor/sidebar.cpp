#include <algorithm>

#include "actions.hpp"
#include "limpid/data/text.hpp"
#include "panels.hpp"

namespace limpid::editor {
namespace {

/// A line of a list, with a figure at its right.
bool entry(std::string_view name, std::string_view figure, bool is_selected, ImU32 colour = palette().text) {
  const float width = ImGui::GetContentRegionAvail().x;
  const float figure_width = width_of(figure);
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const bool pressed = ImGui::Selectable("##entry", is_selected, ImGuiSelectableFlags_AllowDoubleClick);
  if (!ImGui::IsItemVisible()) return pressed;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddText(start, colour, fitted(name, width - figure_width - em(0.3F)).c_str());
  list.AddText(start + ImVec2{width - figure_width, 0}, palette().faint, std::string{figure}.c_str());
  return pressed;
}

void draw_model(Desk& desk, const Sheet& sheet) {
  const auto shows = [&](const Pane& pane) { return pane.sheet && pane.sheet->id == sheet.id; };
  const Shared<Appraisal> appraisal = desk.scores(sheet.model).appraisal;
  const std::string figure =
      appraisal && !appraisal->test.rows.empty() ? score_text(appraisal->test.score(), *sheet.model) : "";
  const std::size_t other = 1 - desk.active;
  if (entry(sheet.name, figure, shows(desk.pane()), shows(desk.panes.at(other)) ? palette().accent : palette().text))
    desk.show(sheet.id, ImGui::GetIO().KeyCtrl || shows(desk.panes.at(other)) ? other : desk.active);
  landmark("Model: " + sheet.name);
  tip(sheet.name + (figure.empty() ? "" : ", with its score on the test rows") +
      ".\nWith Ctrl, it opens beside the other.");
  if (!ImGui::BeginPopupContextItem()) return;
  if (ImGui::IsWindowAppearing()) desk.show(sheet.id, shows(desk.panes.at(other)) ? other : desk.active);
  draw_menu_items(desk, "Model");
  ImGui::EndPopup();
}

void draw_fragment(Desk& desk, std::size_t index) {
  const Shared<Fragment>& fragment = desk.state().shelf[index];
  if (entry(fragment->title(), fitted(fragment->origin, em(4.5F)), false) &&
      ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
    paste_fragment(desk, fragment);
  landmark("Fragment: " + fragment->title());
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left))
    std::tie(desk.carried, desk.carried_from) = std::pair{fragment, std::nullopt};
  if (ImGui::IsItemHovered() && !desk.carried)
    tip(to_fragment_text(fragment->parts) + "\nDrag it onto a canvas, or double-click.");
  if (!ImGui::BeginPopupContextItem()) return;
  if (list_item("Paste", false)) paste_fragment(desk, fragment);
  if (list_item("Copy as text", false))
    ImGui::SetClipboardText(to_fragment_text((desk.copied = fragment)->parts).c_str());
  if (list_item("Take off the shelf", false)) desk.run(Unshelve{index});
  ImGui::EndPopup();
}

void draw_shelf(Desk& desk) {
  ImGui::BeginGroup();
  heading("Shelf");
  for (std::size_t i = 0; i < desk.state().shelf.size(); ++i) {
    ImGui::PushID(static_cast<int>(i) - 1'000'000);
    draw_fragment(desk, i);
    ImGui::PopID();
  }
  if (desk.state().shelf.empty()) paragraph("Drag parts here to keep them.");
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, em(0.3F)});
  ImGui::EndGroup();
  if (!desk.carried || !desk.carried_from ||
      !ImGui::IsMouseHoveringRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax()))
    return;
  ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin() - ImVec2{3, 3}, ImGui::GetItemRectMax(), palette().accent,
                                      em(0.3F), 0, 2);
  if (ImGui::IsMouseReleased(ImGuiMouseButton_Left)) desk.run(Shelve{desk.carried});
}

void draw_columns(Desk& desk) {
  const Pane& pane = desk.pane();
  if (!pane.sheet || !pane.portrait.model) return;
  heading("Columns");
  const std::vector<std::string>& used = pane.portrait.inputs;
  std::vector<const std::string*> names;
  const std::set<std::string_view> is_used{used.begin(), used.end()};
  for (const std::string& name : used) names.push_back(&name);
  for (const ColumnSpec& column : pane.portrait.model->schema) {
    const bool is_target = std::ranges::count(pane.portrait.model->targets, column.name, &Target::name) > 0;
    if (!is_used.contains(column.name) && !is_target) names.push_back(&column.name);
  }
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(names.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const std::string& name = *names[i];
      const bool is_lit = pane.light.columns.contains(name);
      ImGui::PushID(i + 1'000'000);
      ImGui::PushStyleColor(ImGuiCol_Header, pane.selection.column == name ? palette().picked : palette().lit);
      if (entry(name, "", is_lit, is_used.contains(name) ? palette().text : palette().faint))
        desk.select({.column = pane.selection.column == name ? "" : name});
      ImGui::PopStyleColor();
      landmark("Column: " + name);
      tip(name + (is_used.contains(name) ? "" : "\nNo answer depends on it."));
      ImGui::PopID();
    }
  }
}

}  // namespace

void draw_sidebar(Desk& desk) {
  heading("Models");
  for (const Shared<Sheet>& sheet : desk.state().sheets) {
    ImGui::PushID(static_cast<int>(sheet->id));
    draw_model(desk, *sheet);
    ImGui::PopID();
  }
  ImGui::Dummy({0, em(0.3F)});
  draw_shelf(desk);
  draw_columns(desk);
}

}  // namespace limpid::editor
