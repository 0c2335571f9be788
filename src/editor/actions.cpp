#include "actions.hpp"

#include <imgui_internal.h>

#include <algorithm>

#include "dialogs.hpp"
#include "file_actions.hpp"

namespace limpid::editor {
namespace {

struct Action {
  std::string_view menu;
  /// Empty for a line between groups.
  std::string_view label;
  ImGuiKeyChord keys = 0;
  std::string_view help;
  bool (*is_enabled)(const Desk&) = nullptr;
  void (*run)(Desk&) = nullptr;
};

constexpr ImGuiKeyChord ctrl = ImGuiMod_Ctrl;
constexpr ImGuiKeyChord ctrl_shift = ImGuiMod_Ctrl | ImGuiMod_Shift;

bool always(const Desk& /*desk*/) { return true; }
bool has_project(const Desk& desk) { return !desk.session.project().steps.empty(); }
bool has_model(const Desk& desk) { return desk.shows_project() && !desk.draft && desk.pane().is_editable(); }
bool can_learn(const Desk& desk) { return desk.shows_project() && desk.has_table() && desk.session.activity().empty(); }
bool can_train(const Desk& desk) { return can_learn(desk) && has_model(desk); }
bool has_part(const Desk& desk) { return has_model(desk) && desk.pane().selection.has_part(); }
bool has_units(const Desk& desk) { return has_model(desk) && !desk.pane().selection.units.empty(); }
bool has_one(const Desk& desk) { return has_model(desk) && desk.pane().selection.units.size() == 1; }
bool has_two(const Desk& desk) { return has_model(desk) && desk.pane().selection.units.size() == 2; }
bool has_several(const Desk& desk) { return has_model(desk) && desk.pane().selection.units.size() > 1; }

void copy(Desk& desk) {
  desk.copied = copy_selection(desk);
  ImGui::SetClipboardText(to_fragment_text(desk.copied->parts).c_str());
  desk.session.messages.push_back({std::format("Copied {}.", desk.copied->title())});
}

void cut_out(Desk& desk) {
  copy(desk);
  desk.session.run(cut(*desk.pane().sheet, desk.pane().selection));
}

/// Our own copy knows more than its text does: which rows it has seen.
void paste_clipboard(Desk& desk) {
  const char* text = ImGui::GetClipboardText();
  if (text == nullptr) throw Error{"the clipboard holds no text. Copy a syndrome first."};
  const bool is_ours = desk.copied && to_fragment_text(desk.copied->parts) == text;
  try {
    paste_fragment(desk, is_ours ? desk.copied : share(fragment_of(parse_fragments(text))));
  } catch (const Error& error) {
    throw Error{"the clipboard holds no rule text: {}", error.what()};
  }
}

/// The first press shows what would go, and the second does it.
void propose_cut(Desk& desk) {
  const Edit edit = cut(*desk.pane().sheet, desk.pane().selection);
  if (desk.proposal && desk.proposal->script.empty()) return desk.session.run(edit);
  desk.proposal = Edit{edit.sheet};
}

void propose_merge(Desk& desk) {
  const std::set<UnitId>& units = desk.pane().selection.units;
  const Edit one_way = merge(*desk.pane().sheet, *units.rbegin(), *units.begin());
  const bool turns = desk.proposal && desk.proposal->script == one_way.script;
  desk.proposal = turns ? merge(*desk.pane().sheet, *units.begin(), *units.rbegin()) : one_way;
}

template <Freedom Wanted>
void make(Desk& desk) {
  desk.session.run(set_freedom(*desk.pane().sheet, desk.pane().selection.units, Wanted));
}

void select_all(Desk& desk) {
  Selection all;
  for (const Diagram::Node& node : desk.pane().portrait.diagram.nodes) all.units.insert(node.id);
  desk.select(all);
}

void enlarge(Desk& desk, double by) {
  desk.home.preferences.zoom = std::clamp(desk.home.preferences.zoom + by, 0.5, 3.0);
  desk.home.save_preferences();
}

void add_file_actions(std::vector<Action>& all) {
  all.insert(
      all.end(),
      {{"File", "Open…", ctrl | ImGuiKey_O, "A table, a model, rule text or a project.", always, choose_and_open},
       {"File", "Open a study…", 0, "The ratings of a semantic-differential study: a file, or a folder of them.",
        always, choose_study},
       {"File", "Table settings…", 0, "The columns, the target and the rows that are held out.",
        [](const Desk& desk) { return desk.state().data != nullptr; },
        [](Desk& desk) { desk.setup = desk.state().data->setup; }},
       {"File"},
       {"File", "Save", ctrl | ImGuiKey_S, "The project, with all its models and its history.", has_project,
        [](Desk& desk) { save(desk); }},
       {"File", "Save as…", ctrl_shift | ImGuiKey_S, "", has_project, [](Desk& desk) { save_as(desk); }},
       {"File"},
       {"File", "Export rules…", ctrl | ImGuiKey_E, "As text that `limpid compile` reads.", has_model, export_rules},
       {"File", "Export model…", 0, "For `limpid predict` and the other commands.", has_model, export_model},
       {"File", "Export network…", 0, "As it lies on the canvas: SVG or PNG, by the name's ending. DOT too.", has_model,
        export_network},
       {"File", "Export window…", 0, "As a PNG picture.", always, export_window},
       {"File"},
       {"File", "Predict a table…", 0, "Write the model's answers for any table as CSV.", has_model, predict_table},
       {"File", "Evaluate on a table…", 0, "Compare its answers with the truth in another table.", has_model,
        evaluate_table},
       {"File"},
       {"File", "Close project", ctrl | ImGuiKey_W, "", has_project, close_project},
       {"File", "Quit", ctrl | ImGuiKey_Q, "", always, quit}});
}

void add_editing_actions(std::vector<Action>& all) {
  all.insert(
      all.end(),
      {{"Edit", "Undo", ctrl | ImGuiKey_Z, "If work under way is the latest step, it is cancelled.",
        [](const Desk& desk) {
          return desk.shows_project() && (desk.session.project().done > 0 || !desk.session.activity().empty());
        },
        [](Desk& desk) {
          desk.leave_draft();
          desk.session.undo();
        }},
       {"Edit", "Redo", ctrl | ImGuiKey_Y, "",
        [](const Desk& desk) {
          return desk.shows_project() && desk.session.project().done < desk.session.project().steps.size();
        },
        [](Desk& desk) {
          desk.leave_draft();
          desk.session.redo();
        }},
       {"Edit"},
       {"Edit", "Select all", ctrl | ImGuiKey_A, "", has_model, select_all},
       {"Edit", "Search", ctrl | ImGuiKey_F, "", has_model, [](Desk& desk) { desk.wanted = "Search"; }},
       {"Edit", "Edit the rule text", ctrl | ImGuiKey_T, "The network follows as you type.", has_model,
        [](Desk& desk) {
          desk.draft_start = to_rule_text(*desk.pane().sheet->model);
          desk.draft = {desk.pane().sheet->id, desk.draft_start};
          desk.wanted = "Rule text";
        }},
       {"Part", "Cut", ctrl | ImGuiKey_X, "Take it out, with all that feeds it, to paste elsewhere.", has_units,
        cut_out},
       {"Part", "Copy", ctrl | ImGuiKey_C, "With all that feeds it. Other programs get it as rule text.", has_units,
        copy},
       {"Part", "Paste", ctrl | ImGuiKey_V, "A part that was copied, or rule text from anywhere.", has_model,
        paste_clipboard},
       {"Part", "Remove…", ImGuiKey_Delete, "Shows what would go first.", has_part, propose_cut},
       {"Part"},
       {"Part", "Rename", ImGuiKey_F2, "", has_one, [](Desk& desk) { desk.wanted = "Name"; }},
       {"Part", "Join…", ctrl | ImGuiKey_J, "Add a unit that the selected ones feed.", has_several, open_join_dialog},
       {"Part", "Merge…", ctrl | ImGuiKey_M,
        "Let one of two units stand in for the other. Again for the other way round.", has_two, propose_merge},
       {"Part", "Add a condition…", 0, "", has_model, open_condition_dialog},
       {"Part"},
       {"Part", "Freeze", 0, "Training and pruning leave it, and all that feeds it, as it is.", has_units,
        make<Freedom::frozen>},
       {"Part", "Make trainable", 0, "Its weights may be retrained, but its links stay.", has_units,
        make<Freedom::trainable>},
       {"Part", "Make prunable", 0, "It may be retrained and pruned.", has_units, make<Freedom::prunable>},
       {"Part"},
       {"Part", "Put on the shelf", 0, "Keep a copy with the project.", has_units,
        [](Desk& desk) { desk.session.run(Shelve{copy_selection(desk)}); }},
       {"Part", "Extract as a model", 0, "A new model that answers with this unit alone.", has_one,
        [](Desk& desk) { desk.session.run(extract(*desk.pane().sheet, *desk.pane().selection.units.begin())); }}});
}

void add_model_actions(std::vector<Action>& all) {
  all.insert(
      all.end(),
      {{"Model", "Find rules…", 0, "Train a network, and prune it into short rules.", can_learn, open_rules_dialog},
       {"Model", "Theories…", 0, "Find several different short rules for the table.", can_learn, open_theories_dialog},
       {"Model", "Regimes…", 0, "Find where the dependence changes form, and fit rules on each side.", can_learn,
        open_regimes_dialog},
       {"Model", "Train a network…", 0, "Design and train a dense network, to prune by hand or by a recipe.", can_learn,
        open_training_dialog},
       {"Model", "New network", ctrl | ImGuiKey_N, "An empty model with the same target, to paste parts into.",
        has_model, [](Desk& desk) { desk.session.run(new_network(*desk.pane().sheet)); }},
       {"Model", "Duplicate", ctrl | ImGuiKey_D, "", has_model,
        [](Desk& desk) { desk.session.run(Branch{desk.pane().sheet->id, desk.pane().sheet->name}); }},
       {"Model"},
       {"Model", "Retrain", ctrl | ImGuiKey_R, "Fit the weights that are not frozen to the training rows.", can_train,
        [](Desk& desk) { desk.session.run(Prune{desk.pane().sheet->id, "retrain"}); }},
       {"Model", "Prune", ctrl | ImGuiKey_P, "Remove the inputs, units and links that the test rows can do without.",
        can_train, [](Desk& desk) { desk.session.run(Prune{desk.pane().sheet->id}); }},
       {"Model", "Decide…", 0, "Set the cut-off by costs or a recall, or leave doubtful rows undecided.", can_train,
        open_decision_dialog},
       {"Model"},
       {"Model", "Rename model…", 0, "", has_model, open_naming_dialog},
       {"Model", "Close model", 0, "Undo brings it back.", has_model,
        [](Desk& desk) { desk.session.run(CloseSheet{desk.pane().sheet->id}); }},
       {"View", "The study", ctrl | ImGuiKey_U, "Go between the semantic-differential study and the models.",
        [](const Desk& desk) { return desk.study && !desk.draft; },
        [](Desk& desk) { desk.shows_study = !desk.shows_study; }},
       {"View", "Side by side", ctrl | ImGuiKey_B, "Show two models, to drag or paste parts between them.", has_model,
        [](Desk& desk) { desk.is_split = !desk.is_split; }},
       {"View", "Fit the network", ImGuiKey_F, "", has_model,
        [](Desk& desk) { desk.pane().follows = desk.pane().needs_fit = true; }},
       {"View"},
       {"View", "Light or dark", 0, "", always,
        [](Desk& desk) {
          desk.home.preferences.is_dark = !desk.home.preferences.is_dark;
          desk.home.save_preferences();
        }},
       {"View", "Larger", ctrl | ImGuiKey_Equal, "", always, [](Desk& desk) { enlarge(desk, 0.125); }},
       {"View", "Smaller", ctrl | ImGuiKey_Minus, "", always, [](Desk& desk) { enlarge(desk, -0.125); }},
       {"View"},
       {"View", "How to use the canvas", ImGuiKey_F1, "", always, open_help_dialog}});
}

const std::vector<Action>& actions() {
  static const std::vector<Action> table = [] {
    std::vector<Action> all;
    for (const auto add : {add_file_actions, add_editing_actions, add_model_actions}) add(all);
    return all;
  }();
  return table;
}

void perform(Desk& desk, const Action& action) {
  // An earlier action of the same frame may have changed what is possible.
  desk.act([&desk, &action] {
    if (action.is_enabled(desk)) action.run(desk);
  });
}

std::string keys_of(const Action& action) {
  if (action.keys == 0) return "";
  const std::string name = ImGui::GetKeyChordName(action.keys);
  return name == "Ctrl+Equal" ? "Ctrl+=" : name == "Ctrl+Minus" ? "Ctrl+-" : name;
}

}  // namespace

Shared<Fragment> copy_selection(const Desk& desk) {
  return share(copy_fragment(*desk.pane().sheet->model, desk.pane().selection.units, desk.pane().sheet->name));
}

void paste_fragment(Desk& desk, const Shared<Fragment>& fragment) {
  if (!desk.pane().is_editable()) return;
  desk.act([&desk, fragment, sheet = desk.pane().sheet] {
    desk.session.run(Paste{sheet->id, fragment});
    const Model& model = *desk.state().sheet(sheet->id).model;
    desk.select({.units = topmost(model, added_units(model, *sheet->model))});
  });
}

void apply_draft(Desk& desk) {
  try {
    if (const auto& draft = desk.draft; draft && desk.has_typed()) desk.session.run(*draft);
  } catch (const Error& error) {
    throw Error{"mend or discard the rule text first: {}", error.what()};
  }
  desk.draft.reset();
  for (Pane& pane : desk.panes) pane.ghost.reset();
}

void draw_menu_items(Desk& desk, std::string_view menu) {
  for (const Action& action : actions()) {
    if (action.menu != menu) continue;
    if (action.label.empty()) {
      ImGui::Separator();
      continue;
    }
    if (ImGui::MenuItem(std::string{action.label}.c_str(), keys_of(action).c_str(), false, action.is_enabled(desk)))
      perform(desk, action);
    landmark(std::format("{}/{}", menu, action.label));
    tip(action.help);
  }
}

void action_button(Desk& desk, std::string_view label, const std::string& words) {
  const Action& action = *std::ranges::find(actions(), label, &Action::label);
  const std::string keys = keys_of(action);
  const std::string help =
      keys.empty() || action.help.empty() ? std::string{action.help} + keys : std::format("{} ({})", action.help, keys);
  if (button(words.empty() ? std::string{label} : words, help, action.is_enabled(desk))) perform(desk, action);
}

void draw_menu_bar(Desk& desk) {
  for (const char* menu : {"File", "Edit", "Part", "Model", "View"}) {
    ImGui::PushStyleColor(ImGuiCol_Button, 0);
    const bool is_pressed = button(menu);
    ImGui::PopStyleColor();
    const ImVec2 below{ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y};
    // With one menu open, the pointer opens its neighbours.
    const bool is_passed = ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenBlockedByPopup) &&
                           !ImGui::IsPopupOpen(menu) && ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId) &&
                           !desk.dialog;
    if (is_pressed || is_passed) ImGui::OpenPopup(menu);
    ImGui::SetNextWindowPos(below);
    if (ImGui::BeginPopup(menu)) {
      draw_menu_items(desk, menu);
      ImGui::EndPopup();
    }
    ImGui::SameLine(0, 0);
  }
  if (!desk.shows_project() || !has_project(desk)) return ImGui::NewLine();
  for (const auto& group : {std::vector{"Undo", "Redo"},
                            {"Find rules…", "Theories…", "New network"},
                            {"Retrain", "Prune"},
                            {"Side by side"}}) {
    for (const char* label : group) {
      ImGui::SameLine(0, label == group[0] ? em(1.4F) : em(0.25F));
      action_button(desk, label);
    }
  }
  if (!desk.study) return;
  ImGui::SameLine(0, em(0.25F));
  action_button(desk, "The study");
}

void handle_keys(Desk& desk) {
  if (desk.dialog || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
  const bool is_typing = ImGui::GetIO().WantTextInput;
  for (const Action& action : actions()) {
    const bool is_free = !is_typing || action.menu == "File";
    const bool is_pressed = (action.keys != 0 && ImGui::IsKeyChordPressed(action.keys)) ||
                            (action.label == "Redo" && ImGui::IsKeyChordPressed(ctrl_shift | ImGuiKey_Z));
    if (!is_free || !is_pressed) continue;
    // What is being typed in a field is taken in first.
    if (is_typing && !desk.draft) ImGui::ClearActiveID();
    is_typing ? desk.act([&desk, &action] { perform(desk, action); }) : perform(desk, action);
  }
  if (is_typing || !ImGui::IsKeyPressed(ImGuiKey_Escape, false)) return;
  if (!desk.proposal) desk.pane().selection = {};
  desk.proposal.reset();
}

}  // namespace limpid::editor
