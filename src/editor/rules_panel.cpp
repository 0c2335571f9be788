#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "actions.hpp"
#include "limpid/data/text.hpp"
#include "panels.hpp"
#include "rule_pieces.hpp"

namespace limpid::editor {
namespace {

class RulesPanel {
 public:
  void draw(Desk& desk) {
    Pane& pane = desk.pane();
    const bool is_drafting = desk.draft && pane.sheet && desk.draft->sheet == pane.sheet->id;
    ImGui::AlignTextToFramePadding();
    heading("Rules");
    if (!pane.sheet || !pane.portrait.model) return;
    if (auto& draft = desk.draft; draft && is_drafting) return draw_draft(desk, *draft);
    ImGui::SameLine(ImGui::GetWindowWidth() - em(9.3F));
    action_button(desk, "Edit the rule text", "Edit text");
    ImGui::SameLine();
    if (button("Copy##rules", "Copy all the rules as text."))
      ImGui::SetClipboardText(to_rule_text(*pane.portrait.model).c_str());
    ImGui::BeginChild("lines", {}, 0, ImGuiWindowFlags_AlwaysVerticalScrollbar);
    draw_lines(desk, pane);
    ImGui::EndChild();
  }

 private:
  void draw_draft(Desk& desk, Rewrite& draft) {
    Pane& pane = desk.pane();
    const Shared<Model> parsed = parser_.get({pane.sheet->model, draft.rules}, desk.waiting,
                                             [draft, state = desk.state()](const Work& /*work*/) {
                                               State trial = state;
                                               if (const Outcome outcome = work_out(draft, state); outcome.change)
                                                 outcome.change(trial);
                                               return *trial.sheet(draft.sheet).model;
                                             });
    if (parsed) pane.ghost = parsed;
    if (parsed || !parser_.error().empty()) fault_ = sentence(parser_.error());
    ImGui::SameLine(ImGui::GetWindowWidth() - em(9.5F));
    if (main_button("Apply", "Ctrl+Enter", fault_.empty()) || ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | ImGuiKey_Enter))
      desk.act([&desk] { apply_draft(desk); });
    ImGui::SameLine();
    if (button("Discard")) {
      desk.act([&desk] {
        desk.draft.reset();
        desk.pane().ghost.reset();
      });
    }
    const float fault_height = ImGui::CalcTextSize(fault_.c_str(), nullptr, false, ImGui::GetContentRegionAvail().x).y;
    {
      const InFace mono{Face::mono};
      if (desk.wanted == "Rule text") {
        desk.wanted.clear();
        ImGui::SetKeyboardFocusHere();
      }
      ImGui::PushStyleColor(ImGuiCol_FrameBg, palette().column_fill);
      std::string typed = draft.rules;
      ImGui::InputTextMultiline("##text", &typed, {-FLT_MIN, -fault_height - ImGui::GetStyle().ItemSpacing.y},
                                ImGuiInputTextFlags_WordWrap);
      // Escape would throw away all that was typed.
      if (!ImGui::IsKeyPressed(ImGuiKey_Escape) && (ImGui::IsItemActive() || ImGui::IsItemEdited()))
        draft.rules = std::move(typed);
      ImGui::PopStyleColor();
      landmark("Rule text");
    }
    paragraph(fault_, palette().lowering);
  }

  static bool is_picked(const Selection& selection, const RuleLine& line) {
    if (!line.unit) return false;
    return selection.units.contains(*line.unit) || (line.user && selection.link == std::pair{*line.unit, *line.user});
  }

  void draw_lines(Desk& desk, const Pane& pane) {
    const InFace mono{Face::mono};
    const float width = ImGui::GetContentRegionAvail().x;
    const std::vector<RuleLine>& lines = pane.portrait.lines;
    const std::tuple key{pane.portrait.model, desk.state().data, width, ImGui::GetFontSize()};
    if (std::exchange(broken_for_, key) != key) pieces_ = broken(lines, width - em(0.3F));
    const float height = ImGui::GetTextLineHeight() + em(0.2F);

    if (std::exchange(shown_, pane.selection) != pane.selection && !ImGui::IsWindowHovered()) {
      const auto first = std::ranges::find_if(
          pieces_, [&](const Piece& piece) { return is_picked(pane.selection, lines[piece.line]); });
      const float top = (first - pieces_.begin()) * height;
      if (first != pieces_.end() &&
          (top < ImGui::GetScrollY() || top + height > ImGui::GetScrollY() + ImGui::GetWindowHeight()))
        ImGui::SetScrollY(top - 2 * height);
    }
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2{});
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(pieces_.size()), height);
    while (clipper.Step()) {
      for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
        ImGui::PushID(i);
        draw_piece(desk, pieces_[i], lines[pieces_[i].line], {std::max(width, 1.0F), height});
        ImGui::PopID();
      }
    }
    ImGui::PopStyleVar();
  }

  static void draw_piece(Desk& desk, const Piece& piece, const RuleLine& line, ImVec2 size) {
    const Pane& pane = desk.pane();
    const ImVec2 start = ImGui::GetCursorScreenPos();
    if (ImGui::InvisibleButton("line", size) && pane.is_editable()) {
      std::set<UnitId> units = ImGui::GetIO().KeyCtrl ? pane.selection.units : std::set<UnitId>{};
      if (line.unit) units.insert(*line.unit);
      desk.select({.units = units});
    }
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) desk.wanted = "Name";
    landmark("Rule: " + piece.words);
    if (!line.statement.empty() && piece.remark.empty()) tip(line.comment);

    const auto is_in = [&](const std::set<UnitId>& units) { return line.unit && units.contains(*line.unit); };
    const bool is_lit = is_in(pane.light.units) && (!line.user || pane.light.units.contains(*line.user));
    const Preview* lost = desk.greys_out ? desk.preview.get() : nullptr;
    const bool is_lost =
        lost != nullptr &&
        (is_in(lost->lost_units) || (line.unit && line.user && lost->lost_links.contains({*line.unit, *line.user})));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (lost == nullptr && (is_lit || (line.unit && ImGui::IsItemHovered())))
      list.AddRectFilled(start, start + size, is_picked(pane.selection, line) ? palette().picked : palette().lit);
    const ImVec2 first = start + ImVec2{piece.indent, em(0.1F)};
    list.AddText(first, line.statement.empty() || is_lost ? palette().faint : palette().text, piece.words.c_str());
    list.AddText({start.x + size.x - em(0.3F) - width_of(piece.remark), first.y}, palette().faint,
                 piece.remark.c_str());
    if (is_lost)
      list.AddLine({first.x, start.y + size.y / 2}, {first.x + width_of(piece.words), start.y + size.y / 2},
                   palette().faint);
  }

  std::tuple<Shared<Model>, Shared<Dataset>, float, float> broken_for_;
  std::vector<Piece> pieces_;
  Selection shown_;
  Later<std::pair<Shared<Model>, std::string>, Model> parser_;
  std::string fault_;
};

}  // namespace

View rules_panel() { return view_of<RulesPanel>(); }

}  // namespace limpid::editor
