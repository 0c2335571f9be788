#include "dialogs.hpp"

#include <algorithm>

#include "forms.hpp"
#include "limpid/data/text.hpp"

namespace limpid::editor {
namespace {

/// A dialog that makes one edit, and stays open with the reason if that is refused.
void open_edit_dialog(Desk& desk, const std::string& title, const std::string& verb, std::function<bool()> ask,
                      std::function<Edit(const Sheet&)> make) {
  desk.dialog = {title, [verb, ask = std::move(ask), make = std::move(make), sheet = desk.pane().sheet,
                         fault = std::string{}](Desk& asking) mutable {
                   const bool is_entered = ask();
                   ImGui::PushTextWrapPos(em(22));
                   if (!fault.empty()) text(fault, palette().lowering);
                   ImGui::PopTextWrapPos();
                   const Answer answer = dialog_buttons(verb);
                   if (!is_entered && answer != Answer::yes) return answer == Answer::none;
                   try {
                     const Edit edit = make(*sheet);
                     std::ignore = work_out(edit, asking.state());
                     asking.act([&asking, edit, sheet] {
                       asking.session.run(edit);
                       const Model& model = *asking.state().sheet(sheet->id).model;
                       asking.select({.units = topmost(model, added_units(model, *sheet->model))});
                     });
                     return false;
                   } catch (const Error& error) {
                     fault = sentence(error.what());
                     return true;
                   }
                 }};
}

/// Returns whether Enter was pressed.
bool ask_joint(Joint& joint, const Model& model) {
  const bool is_entered = field("##Name:", joint.name, "", form_line("Name", ""));
  std::vector<std::string> places{"nothing yet"};
  const std::vector<UnitId> outputs = model.outputs();
  for (const UnitId id : outputs) places.push_back(title_of(model, id));
  if (const auto index = ask_choice("Feeds", joint.feeds ? title_of(model, *joint.feeds) : places[0], places,
                                    "With a weight of 1, until it is retrained."))
    joint.feeds = *index == 0 ? std::nullopt : std::optional{outputs[*index - 1]};
  return is_entered;
}

std::shared_ptr<Joint> new_joint(const Model& model, const std::string& name) {
  const std::vector<UnitId> outputs = model.outputs();
  return std::make_shared<Joint>(
      Joint{.name = free_name(model, name), .feeds = outputs.size() == 1 ? std::optional{outputs[0]} : std::nullopt});
}

}  // namespace

Answer dialog_buttons(const std::string& yes, bool is_enabled) {
  ImGui::Dummy({0, em(0.2F)});
  const bool is_entered = ImGui::IsKeyPressed(ImGuiKey_Enter, false) && !ImGui::GetIO().WantTextInput;
  const bool agrees = main_button(yes, "", is_enabled) || (is_entered && is_enabled);
  ImGui::SameLine();
  const bool declines = button("Cancel") || (ImGui::IsKeyPressed(ImGuiKey_Escape, false) &&
                                             ImGui::IsWindowFocused(ImGuiFocusedFlags_ChildWindows));
  return agrees ? Answer::yes : declines ? Answer::no : Answer::none;
}

void draw_dialog(Desk& desk) {
  if (!desk.dialog) return;
  const std::string label = literal(desk.dialog->title);
  if (!ImGui::IsPopupOpen(label.c_str())) ImGui::OpenPopup(label.c_str());
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos(display / 2, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({em(18), 0}, display * 0.96F);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2{em(), em(0.8F)});
  const bool is_open =
      ImGui::BeginPopupModal(label.c_str(), nullptr,
                             ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  if (!is_open) return;
  {
    const InFace large{Face::bold, 1.15F};
    text(desk.dialog->title);
  }
  ImGui::Spacing();
  if (!desk.dialog->draw(desk)) {
    desk.dialog.reset();
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

void open_report_dialog(Desk& desk, std::string title, std::string words) {
  desk.dialog = {std::move(title), [words = std::move(words)](Desk& /*desk*/) {
                   {
                     const InFace mono{Face::mono};
                     text(words);
                   }
                   const bool closes = main_button("Close") || ImGui::IsKeyPressed(ImGuiKey_Escape, false);
                   ImGui::SameLine();
                   if (button("Copy")) ImGui::SetClipboardText(words.c_str());
                   return !closes;
                 }};
}

void open_help_dialog(Desk& desk) {
  open_report_dialog(desk, "How to use the canvas",
                     "Click                      select a unit or a link; with Ctrl, add to the selection\n"
                     "Drag the background        select all in a box\n"
                     "Drag a unit                move it; onto the other canvas or the shelf, copy it\n"
                     "Drag the dot at its right  link it to another unit\n"
                     "Double-click               rename\n"
                     "Right button               drag the view, or click for the Part menu\n"
                     "Wheel                      zoom\n"
                     "Delete                     show what a cut would do; again, or Enter, to make it\n"
                     "Escape                     drop the selection\n\n"
                     "Blue links raise a sum, orange ones lower it, and grey ones are only counted.\n"
                     "A thicker link moves its unit more. A hollow unit feeds no answer. ❄ is frozen.\n");
}

void open_naming_dialog(Desk& desk) {
  desk.dialog = {"Rename the model",
                 [command = RenameSheet{desk.pane().sheet->id, desk.pane().sheet->name}](Desk& asking) mutable {
                   if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
                   const bool is_entered = field("##Name:", command.name, "", em(18));
                   const Answer answer = dialog_buttons("Rename");
                   if (is_entered || answer == Answer::yes) asking.run(command);
                   return !is_entered && answer == Answer::none;
                 }};
}

void open_join_dialog(Desk& desk) {
  const Shared<Model> model = desk.pane().sheet->model;
  std::set<UnitId> units = desk.pane().selection.units;
  for (const UnitId id : model->outputs()) units.erase(id);
  units = topmost(*model, units);
  if (units.size() < 2) throw Error{"select two or more units of which none feeds another."};
  const auto joint = new_joint(*model, "joined");
  std::vector<std::pair<std::string, Joint>> ways;
  if (std::ranges::all_of(units, [&](UnitId id) { return model->network[id].is_condition(); })) {
    for (std::size_t needed = 1; needed <= units.size(); ++needed)
      ways.emplace_back(needed == 1              ? "any of them"
                        : needed == units.size() ? "all of them"
                                                 : std::format("at least {}", needed),
                        Joint{.needed = needed});
  }
  ways.emplace_back("their weighted sum", Joint{});
  for (const Activation activation : {Activation::tanh, Activation::logistic, Activation::ramp, Activation::hinge})
    ways.emplace_back(std::format("{} of their sum", activation_names[activation]), Joint{.activation = activation});
  open_edit_dialog(
      desk, "Join " + counted(units.size(), "unit"), "Join",
      [=, way = std::size_t{0}]() mutable {
        std::vector<std::string> words;
        for (const auto& each : ways) words.push_back(each.first);
        way = ask_choice("As", words[way], words, "").value_or(way);
        std::tie(joint->needed, joint->activation) = std::tie(ways[way].second.needed, ways[way].second.activation);
        if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
        return ask_joint(*joint, *model);
      },
      [=](const Sheet& sheet) { return join(sheet, units, *joint); });
}

void open_condition_dialog(Desk& desk) {
  const Shared<Model> model = desk.pane().sheet->model;
  const auto joint = new_joint(*model, "sign");
  const auto condition = std::make_shared<std::string>();
  open_edit_dialog(
      desk, "Add a condition", "Add",
      [=] {
        if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
        const bool is_entered = field("##Condition:", *condition, "age >= 80 and smoker is \"yes\"", em(21.5F));
        return ask_joint(*joint, *model) || is_entered;
      },
      [=](const Sheet& sheet) { return add_condition(sheet, *condition, *joint); });
}

}  // namespace limpid::editor
