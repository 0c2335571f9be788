#include <algorithm>

#include "actions.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "panels.hpp"

namespace limpid::editor {
namespace {

/// A field whose new text makes an edit.
void setting(Desk& desk, const std::string& words, const std::string& current, float width,
             const std::function<Edit(const Sheet&, const std::string&)>& make, std::string_view hint = "") {
  caption(words);
  if (desk.wanted == words) {
    desk.wanted.clear();
    ImGui::SetKeyboardFocusHere();
  }
  if (const auto typed = edited("##" + words, current, width, hint))
    desk.edit([=, value = *typed](const Sheet& sheet, const Selection& /*selection*/) { return make(sheet, value); });
  ImGui::SameLine(0, em(0.7F));
}

/// A list of the pane's units that pass a test. Returns the one that was just picked.
std::optional<UnitId> pick_unit(const Pane& pane, const std::string& label, std::string_view current, float width,
                                const std::function<bool(const Diagram::Node&)>& suits) {
  std::vector<UnitId> units;
  const auto index = pick(
      label, current,
      [&] {
        std::vector<std::string> words;
        for (const Diagram::Node& node : pane.portrait.diagram.nodes) {
          if (!suits(node)) continue;
          units.push_back(node.id);
          words.push_back(node.role == Diagram::Role::column ? node.label
                                                             : node.label.substr(0, node.label.find('\n')));
        }
        return words;
      },
      width);
  ImGui::SameLine(0, em(0.7F));
  return index ? std::optional{units[*index]} : std::nullopt;
}

std::string threshold_text(const Model& model, const Unit& unit, double threshold) {
  const auto& input = unit.is_cell_unit() ? model.network[unit.links[0].source].input : std::nullopt;
  return format_cell(threshold, input ? model.column(input->column).kind : Kind::number);
}

void draw_unit(Desk& desk, UnitId id) {
  const Model& model = *desk.pane().sheet->model;
  const Unit& unit = model.network[id];
  const bool is_answer = std::ranges::count(model.outputs(), id) > 0;
  if (!is_answer && !unit.reads_number() && !unit.is_product() && unit.level == 0)
    setting(
        desk, "Name", unit.name, em(8),
        [id](const Sheet& sheet, const std::string& name) { return rename(sheet, id, name); }, "none");
  const std::optional<double> threshold = threshold_in(model, id);
  if (threshold) {
    const bool counts = unit.links.size() > 1 &&
                        std::ranges::count(unit.links, 1.0, &Link::weight) == std::ssize(unit.links) && !is_answer;
    setting(desk, counts ? "Needs" : "Threshold", threshold_text(model, unit, *threshold), em(counts ? 2.5F : 5.5F),
            [id](const Sheet& sheet, const std::string& value) { return set_threshold(sheet, id, value); });
  }
  if (!unit.is_leaf() && !unit.is_product() && (!threshold || is_answer))
    setting(desk, "Always", format_number(unit.bias), em(4.5F),
            [id](const Sheet& sheet, const std::string& value) { return set_bias(sheet, id, value); });
  if (!unit.is_leaf() && !unit.links.empty()) {
    const std::optional<Freedom> freedom = freedom_of(model, id);
    if (const auto index = pick(
            "##Freedom", freedom ? freedom_names[*freedom] : "mixed",
            [] { return std::vector<std::string>{freedom_names.words.begin(), freedom_names.words.end()}; },
            em(6.6F))) {
      desk.edit([wanted = static_cast<Freedom>(*index)](const Sheet& sheet, const Selection& selection) {
        return set_freedom(sheet, selection.units, wanted);
      });
    }
    tip("What training and pruning may do to it and to all that feeds it: nothing, retrain, or also cut.");
    ImGui::SameLine(0, em(0.7F));
  }
  if (is_answer) return;
  if (const auto user = pick_unit(desk.pane(), "##Link to", "Link to", em(5.8F), [&](const Diagram::Node& node) {
        return node.role != Diagram::Role::column && node.id != id;
      }))
    desk.edit([id, to = *user](const Sheet& sheet, const Selection& /*selection*/) { return link(sheet, id, to); });
}

void draw_link(Desk& desk, UnitId source, UnitId id) {
  const Pane& pane = desk.pane();
  const std::vector<Link>& links = pane.sheet->model->network[id].links;
  setting(desk, "Weight", format_number(std::ranges::find(links, source, &Link::source)->weight), em(5.5F),
          [=](const Sheet& sheet, const std::string& value) { return set_weight(sheet, source, id, value); });
  caption("From");
  const std::string& label = std::ranges::find(pane.portrait.diagram.nodes, source, &Diagram::Node::id)->label;
  if (const auto other = pick_unit(pane, "##From", label, em(14), [&](const Diagram::Node& node) {
        return node.role != Diagram::Role::answer && node.id != id;
      }))
    desk.edit([=, from = *other](const Sheet& sheet, const Selection& /*selection*/) {
      return rewire(sheet, source, id, from);
    });
}

void draw_settings(Desk& desk) {
  const Selection& selection = desk.pane().selection;
  // A field that is left must not hand its text to the next unit's.
  ImGui::PushID(static_cast<int>(selection.link            ? selection.link->first
                                 : selection.units.empty() ? UnitId{}
                                                           : *selection.units.begin()));
  if (const auto& ends = selection.link) {
    draw_link(desk, ends->first, ends->second);
  } else if (selection.units.size() == 1) {
    draw_unit(desk, *selection.units.begin());
  } else if (selection.units.empty()) {
    caption(fitted("Column " + selection.column, em(20)), palette().text);
  } else {
    caption(counted(selection.units.size(), "unit"), palette().text);
    for (const char* label : {"Join…", "Merge…", "Freeze", "Copy"}) {
      action_button(desk, label);
      ImGui::SameLine();
    }
  }
  ImGui::PopID();
  action_button(desk, "Remove…");
  if (ImGui::IsItemHovered()) desk.hovered = Edit{desk.pane().sheet->id};
}

void draw_proposal(Desk& desk) {
  const Shared<Preview> preview = desk.preview;
  const bool is_entered = ImGui::IsKeyPressed(ImGuiKey_Enter, false) && !ImGui::GetIO().WantTextInput && !desk.dialog;
  if (main_button("Do it", "Enter") || is_entered) {
    desk.edit([edit = desk.proposal.value_or(Edit{})](const Sheet& sheet, const Selection& selection) {
      return edit.script.empty() ? cut(sheet, selection) : edit;
    });
  }
  ImGui::SameLine();
  if (button("Leave it", "Escape")) desk.proposal.reset();
  ImGui::SameLine(0, em(0.7F));
  ImGui::AlignTextToFramePadding();
  const InFace bold{Face::bold};
  text(preview ? fitted(preview->edit.label + '?', ImGui::GetContentRegionAvail().x) : "");
}

void draw_preview(Desk& desk) {
  if (!desk.refusal.empty())
    return text(fitted(sentence(desk.refusal), ImGui::GetContentRegionAvail().x),
                desk.proposal ? palette().lowering : palette().faint);
  const Shared<Preview> preview = desk.preview;
  if (!preview) return;
  const Pane& pane = desk.pane();
  if (!desk.greys_out && !pane.selection.row && !pane.selection.units.empty() &&
      std::ranges::none_of(pane.portrait.model->outputs(), [&](UnitId id) { return pane.light.units.contains(id); }))
    return faint("No answer uses this yet. Link it, or join it with another part.");
  faint(desk.greys_out ? "Then:" : "Without it:");
  ImGui::SameLine();
  text(std::format("{} → {}", pane.portrait.terms, counted(preview->terms, "term")));
  const Shared<Appraisal> before = desk.appraisal();
  if (!before || !preview->after) return;
  const Model& model = *pane.sheet->model;
  const double was = before->judge().score();
  const double is = preview->after->judge().score();
  ImGui::SameLine(0, em());
  text(std::format("{} {} → {}", before->test.rows.empty() ? "training" : "test", score_text(was, model),
                   score_text(is, model)));
  ImGui::SameLine();
  text(change_text(is - was, model), colour_of_change(is - was));
  ImGui::SameLine(0, em());
  if (preview->flipped.empty()) return faint("no row flips");
  const std::string flips =
      counted(preview->flipped.size(), "row") + (preview->flipped.size() == 1 ? " flips" : " flip");
  if (ImGui::TextLink(flips.c_str())) std::tie(desk.wanted, desk.lists_flipped_rows) = std::pair{"Rows", true};
  landmark("Flipped rows");
  tip("List the rows that get another class, or whose number moves by more than a tenth of the target's spread.");
}

}  // namespace

void draw_inspector(Desk& desk) {
  const Pane& pane = desk.pane();
  if (desk.wanted == "Name" && pane.selection.units.size() != 1) desk.wanted.clear();
  if (!pane.sheet) return;
  if (pane.ghost) {
    ImGui::AlignTextToFramePadding();
    return faint(desk.draft ? "The canvas follows the text. Apply it to keep it."
                            : "The best rules of " + counted(pane.portrait.terms, "term") + '.');
  }
  if (desk.proposal) {
    draw_proposal(desk);
  } else if (pane.selection.has_part()) {
    draw_settings(desk);
  } else {
    action_button(desk, "Add a condition…");
    ImGui::SameLine();
    action_button(desk, "Paste");
    if (!desk.preview)
      faint(
          fitted("Select a unit, a link, a rule, a column or a row. F1 shows how.", ImGui::GetContentRegionAvail().x));
  }
  if (desk.wanted == "Name") desk.wanted.clear();
  draw_preview(desk);
}

}  // namespace limpid::editor
