#include <algorithm>

#include "dialogs.hpp"
#include "limpid/data/text.hpp"
#include "rule_pieces.hpp"
#include "tabs/tabs.hpp"

namespace limpid::editor {
namespace {

class GalleryTab {
 public:
  void draw(Desk& desk) {
    const std::vector<Shared<Sheet>>& sheets = desk.state().sheets;
    std::erase_if(cards_, [&](const auto& card) { return std::ranges::count(sheets, card.first, &Sheet::model) == 0; });
    ImGui::BeginChild("cards", {}, 0, ImGuiWindowFlags_HorizontalScrollbar);
    for (const Shared<Sheet>& sheet : sheets) {
      ImGui::PushID(static_cast<int>(sheet->id));
      ImGui::PushStyleColor(ImGuiCol_Border, sheet == desk.pane().sheet ? palette().accent : palette().line);
      panel("card", {em(23), 0}, [&] { draw_card(desk, *sheet); });
      ImGui::PopStyleColor();
      ImGui::PopID();
      ImGui::SameLine();
    }
    ImGui::EndChild();
  }

 private:
  struct Card {
    std::size_t terms = 0;
    std::vector<RuleLine> lines;
  };

  static Card card_of(const Model& model) {
    constexpr std::size_t most_terms = 100;
    Card card{model.terms()};
    if (card.terms <= most_terms) card.lines = to_rule_lines(model);
    std::erase_if(card.lines, [](const RuleLine& line) { return line.statement.empty(); });
    return card;
  }

  void draw_card(Desk& desk, const Sheet& sheet) {
    if (!cards_.contains(sheet.model)) cards_[sheet.model] = card_of(*sheet.model);
    const Card& card = cards_[sheet.model];
    const Shared<Appraisal> appraisal = desk.scores(sheet.model).appraisal;
    const auto link = [](const char* words, std::string_view help) {
      const bool pressed = ImGui::TextLink(words);
      tip(help);
      ImGui::SameLine(0, em(0.7F));
      return pressed;
    };
    {
      const InFace bold{Face::bold};
      if (link(literal(fitted(sheet.name, em(7))).c_str(), "Show it on the canvas.")) desk.show(sheet.id, desk.active);
    }
    if (sheet.id != desk.pane().sheet->id && link("beside", "Show it beside the other."))
      desk.show(sheet.id, 1 - desk.active);
    if (sheet.id == desk.pane().sheet->id && !sheet.findings->report.empty() &&
        link("report", "What the search found: what recurs, and where they disagree."))
      open_report_dialog(desk, sheet.name, sheet.findings->report);
    right_aligned(counted(card.terms, "term") + (appraisal && !appraisal->test.rows.empty()
                                                     ? ", test " + score_text(appraisal->test.score(), *sheet.model)
                                                     : ""),
                  palette().faint);
    if (card.lines.empty()) faint("Too long to show here.");
    const InFace mono{Face::mono, 0.93F};
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 1);
    for (const Piece& piece : broken(card.lines, ImGui::GetContentRegionAvail().x)) {
      ImGui::SetCursorPosX(ImGui::GetCursorPosX() + piece.indent);
      text(piece.words);
    }
    ImGui::PopStyleVar();
  }

  std::map<Shared<Model>, Card> cards_;
};

class HistoryTab {
 public:
  void draw(Desk& desk) {
    const Project& project = desk.session.project();
    table("steps", {{"step"}, {"Click a step to go back or forward to it", -1}, {"notes", -1}}, project.steps.size(),
          [&](std::size_t i) {
            // The latest comes first.
            const std::size_t number = project.steps.size() - i;
            const Step& step = *project.steps[number - 1];
            if (list_item(std::to_string(number), number == project.done, ImGuiSelectableFlags_SpanAllColumns))
              desk.act([&desk, number] {
                desk.leave_draft();
                desk.session.go_to(number);
              });
            landmark(std::format("Step {}", number));
            ImGui::TableNextColumn();
            text(fitted(step.label, ImGui::GetContentRegionAvail().x),
                 number > project.done ? palette().faint : palette().text);
            ImGui::TableNextColumn();
            faint(fitted(joined(step.notes, " "), ImGui::GetContentRegionAvail().x));
            tip(joined(step.notes, "\n"));
          },
          {0, -ImGui::GetFrameHeightWithSpacing()});
    if (field("##Surgery", script_, "Type any edit of limpid surgery, such as: cut input age", -FLT_MIN))
      desk.edit(
          [script = script_](const Sheet& sheet, const Selection& /*selection*/) { return Edit{sheet.id, script}; });
  }

 private:
  std::string script_;
};

}  // namespace

View gallery_tab() { return view_of<GalleryTab>(); }

View history_tab() { return view_of<HistoryTab>(); }

}  // namespace limpid::editor
