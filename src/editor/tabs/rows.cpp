#include <algorithm>

#include "dialogs.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/explain.hpp"
#include "tabs/tabs.hpp"

namespace limpid::editor {
namespace {

constexpr EnumNames<RowChoice, 5> choice_names{
    {"all rows", "wrong answers", "where the selection holds", "that the cut would flip", "excluded rows"}};
constexpr std::size_t most_columns_shown = 40;

bool is_excluded(const Desk& desk, Row row) { return std::ranges::binary_search(*desk.state().excluded, row); }

/// The row's number, which selects it.
void row_item(Desk& desk, Row row, ImGuiSelectableFlags flags = 0) {
  Selection& selection = desk.pane().selection;
  if (list_item(std::to_string(std::size_t{row} + 1), selection.row == row,
                ImGuiSelectableFlags_SpanAllColumns | flags))
    selection.row = selection.row == row ? std::nullopt : std::optional{row};
  landmark(std::format("Row {}", row + 1));
}

void cell(std::string_view words, ImU32 colour = palette().text) {
  ImGui::TableNextColumn();
  text(fitted(words, em(12)), colour);
}

class RowsTab {
 public:
  void draw(Desk& desk) {
    const Pane& pane = desk.pane();
    const Shared<Appraisal> appraisal = need_appraisal(desk);
    if (!appraisal) return;
    const Selection part{pane.selection.units, pane.selection.link, pane.selection.column};
    if (std::exchange(part_, part) != part && choice_ == RowChoice::all && !part.units.empty())
      choice_ = RowChoice::selected;
    if (choice_ == RowChoice::selected && !part.has_part()) choice_ = RowChoice::all;
    if (std::exchange(desk.lists_flipped_rows, false)) choice_ = RowChoice::flipped;
    const Shared<Preview> preview = choice_ == RowChoice::flipped ? desk.preview : nullptr;
    const Shared<Model>& model = pane.portrait.model;
    const auto listed =
        lister_.get({appraisal, desk.state().excluded, choice_, part, preview}, desk.waiting,
                    [=, state = desk.state(), choice = choice_](const Work& /*work*/) {
                      return list_rows(state, *model, *appraisal, choice, part, preview ? preview->flipped : Rows{});
                    });

    ImGui::BeginChild("list", {pane.selection.row ? ImGui::GetContentRegionAvail().x * 0.52F : 0, 0});
    if (const auto index = pick(
            "##Which rows", choice_names[choice_],
            [] { return std::vector<std::string>{choice_names.words.begin(), choice_names.words.end()}; }, em(14)))
      choice_ = static_cast<RowChoice>(*index);
    if (listed) {
      ImGui::SameLine();
      faint(counted(listed->size(), "row"));
      tip("The confirmation rows are not shown.");
      draw_exclusion(desk);
      draw_rows(desk, *listed, *appraisal, preview && preview->after ? &*preview->after : nullptr);
    }
    ImGui::EndChild();
    if (const auto row = pane.selection.row) draw_reasons(desk, *row);
  }

 private:
  static void draw_exclusion(Desk& desk) {
    const auto row = desk.pane().selection.row;
    if (!row || !std::ranges::binary_search(desk.state().data->sets.training, *row)) return;
    ImGui::SameLine();
    const bool restores = is_excluded(desk, *row);
    if (button(restores ? "Restore" : "Exclude", "An excluded row leaves training, but stays in the scores."))
      desk.run(Exclude{{*row}, restores});
  }

  static void draw_rows(Desk& desk, const std::vector<ListedRow>& listed, const Appraisal& appraisal,
                        const Appraisal* after) {
    const Pane& pane = desk.pane();
    const Table& data = desk.state().table();
    const Target& target = pane.portrait.model->targets[0];
    std::vector<Heading> headings{{"row"}, {"set"}, {fitted(target.name, em(8)), 0, target.name}, {"answer"}};
    if (after != nullptr) headings.push_back({"would be"});
    // The columns behind the selection come first.
    std::vector<std::string> inputs = pane.portrait.inputs;
    if (pane.selection.has_part())
      std::ranges::stable_partition(inputs, [&](const std::string& name) { return pane.light.columns.contains(name); });
    inputs.resize(std::min(inputs.size(), most_columns_shown));
    for (const std::string& name : inputs) headings.push_back({name});
    table("rows", headings, listed.size(), [&](std::size_t i) {
      const auto& [row, is_test, index, is_wrong] = listed[i];
      const auto set = is_test ? &Appraisal::test : &Appraisal::training;
      row_item(desk, row);
      cell(is_test ? "test" : is_excluded(desk, row) ? "excluded" : "training", palette().faint);
      cell(data.at(target.name).text(row));
      cell(answer_text(target, (appraisal.*set).answers[0], index), is_wrong ? palette().lowering : palette().text);
      if (after != nullptr) cell(answer_text(target, (after->*set).answers[0], index));
      for (const std::string& name : inputs)
        cell(data.at(name).text(row),
             pane.selection.has_part() && pane.light.columns.contains(name) ? palette().accent : palette().text);
    });
  }

  void draw_reasons(Desk& desk, Row row) {
    const Shared<Model>& model = desk.pane().portrait.model;
    const auto words =
        explainer_.get({model, desk.state().data, row}, desk.waiting,
                       [=, state = desk.state()](const Work& /*work*/) { return explain(*model, state.table(), row); });
    ImGui::SameLine(0, em(0.7F));
    report("reasons", words ? *words : sentence(explainer_.error()));
  }

  RowChoice choice_ = RowChoice::all;
  Selection part_;
  Later<std::tuple<Shared<Appraisal>, Shared<Rows>, RowChoice, Selection, Shared<Preview>>, std::vector<ListedRow>>
      lister_;
  Later<std::tuple<Shared<Model>, Shared<Dataset>, Row>, std::string> explainer_;
};

class HardRowsTab {
 public:
  void draw(Desk& desk) {
    const State& state = desk.state();
    // The ranking ignores what is excluded, so that those rows stay in it.
    const auto result = finder_.get({state.data, leaves_one_out_}, desk.waiting,
                                    [data = state.data, leaves = leaves_one_out_](const Work& work) {
                                      return find_suspects(*data->table, data->options({}), {leaves}, work);
                                    });
    if (!result) return draw_waiting(finder_.error(), finder_.progress());
    Rows flagged;
    std::vector<const Suspect*> shown;
    for (const Suspect& suspect : result->suspects) {
      if (suspect.flagged) flagged.push_back(suspect.row);
      if (suspect.flagged || shown.size() < 20 || is_excluded(desk, suspect.row)) shown.push_back(&suspect);
    }
    if (button(std::format("Exclude the {} flagged###flagged", flagged.size()),
               "They leave training, but stay in the scores.", !flagged.empty()))
      desk.run(Exclude{flagged});
    landmark("Exclude the flagged");
    ImGui::SameLine();
    if (button("Restore all", "", !state.excluded->empty())) desk.run(Exclude{*state.excluded, true});
    ImGui::SameLine();
    if (button("Until it learns…",
               "Exclude the hardest rows until the rest can be learned, and look for a cluster among them.",
               desk.session.activity().empty()))
      desk.act([&desk] { open_exclusion_dialog(desk); });
    ImGui::SameLine();
    checkbox("Leave-one-out test", leaves_one_out_,
             "Test whether dropping each suspect makes the error on other rows fall.");
    ImGui::SameLine(0, em());
    faint(fitted(std::format("{} excluded. Judged by {}.", state.excluded->size(), state.data->setup.targets[0]),
                 ImGui::GetContentRegionAvail().x));

    std::vector<Heading> headings{
        {"row"}, {"exclude"}, {"suspicion", 0, "Rows are flagged from 50% up."}, {"given"}, {"expected"}};
    if (leaves_one_out_) headings.push_back({"error without it"});
    headings.push_back({"why", -1});
    ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, 0);
    table("suspects", headings, shown.size(), [&](std::size_t i) { draw_suspect(desk, *shown[i]); });
    ImGui::PopStyleVar();
  }

 private:
  void draw_suspect(Desk& desk, const Suspect& suspect) const {
    row_item(desk, suspect.row, ImGuiSelectableFlags_AllowOverlap);
    ImGui::TableNextColumn();
    bool is_out = is_excluded(desk, suspect.row);
    if (checkbox(std::format("##Exclude row {}", suspect.row + 1), is_out)) desk.run(Exclude{{suspect.row}, !is_out});
    cell(format_percent(suspect.suspicion), suspect.flagged ? palette().lowering : palette().faint);
    cell(suspect.given);
    cell(suspect.expected);
    if (leaves_one_out_) cell(suspect.error_change ? std::format("{:+.1f}%", 100 * *suspect.error_change) : "");
    ImGui::TableNextColumn();
    faint(fitted(suspect.reason, ImGui::GetContentRegionAvail().x));
    tip(suspect.reason);
  }

  bool leaves_one_out_ = false;
  Later<std::pair<Shared<Dataset>, bool>, SuspectsResult> finder_;
};

}  // namespace

View rows_tab() { return view_of<RowsTab>(); }

View hard_rows_tab() { return view_of<HardRowsTab>(); }

}  // namespace limpid::editor
