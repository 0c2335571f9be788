#include <imgui_internal.h>

#include "actions.hpp"
#include "file_actions.hpp"
#include "limpid/data/text.hpp"
#include "panels.hpp"

namespace limpid::editor {
namespace {

namespace fs = std::filesystem;

struct Example {
  const char* file;
  const char* target;
  const char* title;
  const char* words;
};

constexpr std::array examples{
    Example{"penguins.csv", "species", "Penguins", "Three species, from bills and flippers. 344 rows."},
    Example{"churn.csv", "churn", "Churn", "Which customers leave. 5,000 synthetic rows."},
    Example{"concrete.csv", "compressive_strength", "Concrete", "Strength, from the mix and its age. 1,030 rows."},
    Example{"car_prices.csv", "price", "Car prices", "Used cars, by make and mileage. 804 rows."},
    Example{"perm_flats.csv", "price_usd_per_m2", "Flats in Perm", "The price of a square metre. 57 rows."}};

/// Two lines that are one button.
bool card(const std::string& title, const std::string& words) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const bool pressed = ImGui::Selectable(("##" + literal(title + words)).c_str(), false, 0, {0, em(2.4F)});
  landmark(title);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddText(font(Face::bold), ImGui::GetFontSize(), start + ImVec2{0, em(0.1F)}, palette().accent,
               fitted(title, width * 0.95F).c_str());
  list.AddText(start + ImVec2{0, em(1.25F)}, palette().faint, fitted(words, width).c_str());
  return pressed;
}

void draw_examples(Desk& desk) {
  heading("Examples");
  for (const Example& example : examples) {
    if (!card(example.title, example.words)) continue;
    desk.act([&desk, example] {
      open_file(desk, fs::path{LIMPID_EXAMPLES} / example.file);
      if (auto& setup = desk.setup) setup->targets = {example.target};
    });
  }
  if (card("Semantic differential", "A synthetic study: 12 people, 42 concepts, 27 scales."))
    desk.act([&desk] { open_study(desk, fs::path{LIMPID_EXAMPLES} / "semantic/synthetic_study.csv"); });
}

void draw_recent(Desk& desk) {
  heading("Recent files");
  if (desk.home.preferences.recent.empty()) faint("The files that you open will be listed here.");
  for (const fs::path& file : desk.home.preferences.recent) {
    if (card(file.filename().string(), file.parent_path().string())) desk.act([&desk, file] { open_file(desk, file); });
  }
}

/// Moves to where a box of this size is in the middle, and returns the size that there is room for.
ImVec2 centred(ImVec2 wanted) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const ImVec2 size = ImMin(room, wanted);
  ImGui::SetCursorPos(ImGui::GetCursorPos() + ImFloor((room - size) * ImVec2{0.5F, 0.4F}));
  return size;
}

/// A project that has no model yet.
void draw_first_step(Desk& desk) {
  const State& state = desk.state();
  {
    const InFace large{Face::bold, 1.3F};
    text(state.data
             ? fitted(joined(state.data->setup.targets, ", ") + ", from " + state.data->setup.file.filename().string(),
                      ImGui::GetContentRegionAvail().x)
             : "There is no model yet");
  }
  if (!desk.has_table()) {
    paragraph(state.data ? sentence(state.data->trouble) : "Open a table or a model. Any fragments wait on the shelf.");
    return action_button(desk, "Open…");
  }
  const Sets& sets = state.data->sets;
  paragraph(std::format("{} train the models, {} test them, and {} are reserved to confirm the result.",
                        counted(sets.training.size(), "row"), sets.test.size(), sets.confirmation.size()));
  ImGui::Dummy({0, em(0.5F)});
  if (!desk.session.activity().empty()) {
    draw_progress(desk, ImGui::GetContentRegionAvail().x - em(16));
    if (const std::string rules = desk.session.glimpse(); !rules.empty()) {
      faint("The best so far, before its size is chosen:");
      report("glimpse", rules);
    }
    return;
  }
  for (const char* label : {"Find rules…", "Theories…", "Regimes…", "Train a network…"}) {
    action_button(desk, label);
    ImGui::SameLine();
  }
  const Project& project = desk.session.project();
  if (project.done < project.steps.size() &&
      main_button("Redo " + counted(project.steps.size() - project.done, "step")))
    desk.act([&desk] { desk.session.go_to(desk.session.project().steps.size()); });
}

void draw_start(Desk& desk) {
  if (desk.session.project().done > 0) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2{em(1.5F), em(1.2F)});
    panel("first step", centred({em(46), em(desk.session.glimpse().empty() ? 7.8F : 32)}),
          [&] { draw_first_step(desk); });
    return ImGui::PopStyleVar();
  }
  const ImVec2 size = centred({em(52), em(27.8F)});
  ImGui::BeginChild("start", size);
  {
    const InFace large{Face::bold, 2.6F};
    text("Limpid", palette().accent);
  }
  {
    const InFace large{Face::plain, 1.15F};
    text("Trains a neural network on a table, and prunes it until it reads as rules.");
  }
  ImGui::Dummy({0, em(0.4F)});
  if (main_button("Open a table…", "Or a model, rule text or a project (Ctrl+O).", true, {em(10), em(2.2F)}))
    desk.act([&desk] { choose_and_open(desk); });
  ImGui::SameLine();
  if (ImGui::Button("Open a study…", {em(9), em(2.2F)})) desk.act([&desk] { choose_study(desk); });
  tip("The ratings of a semantic-differential study.");
  ImGui::SameLine(0, em());
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + em(0.3F));
  faint("or drop a CSV file, a model or a project on this window");
  ImGui::Dummy({0, em(0.4F)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2{em(), em(0.8F)});
  panel("examples", {(size.x - ImGui::GetStyle().ItemSpacing.x) / 2, 0}, [&] { draw_examples(desk); });
  ImGui::SameLine();
  panel("recent", {}, [&] { draw_recent(desk); });
  ImGui::PopStyleVar();
  ImGui::EndChild();
}

}  // namespace

View start_screen() { return draw_start; }

}  // namespace limpid::editor
