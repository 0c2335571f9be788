#include <algorithm>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/prune/study.hpp"
#include "limpid/workbench/what_if.hpp"
#include "plots.hpp"
#include "tabs/tabs.hpp"

namespace limpid::editor {
namespace {

class InputsTab {
 public:
  void draw(Desk& desk) {
    const Pane& pane = desk.pane();
    if (!pane.is_editable()) return;
    const Shared<Model>& model = pane.sheet->model;
    const auto result = student_.get({model, desk.state().data, desk.state().excluded}, desk.waiting,
                                     [model, state = desk.state()](const Work& work) {
                                       return study(*model, state.table(), state.options(), work);
                                     });
    if (!result) return draw_waiting(student_.error(), student_.progress());
    double most = 1e-9;
    for (const Significance& input : result->inputs) most = std::max({most, input.shuffled, input.dropped});
    const std::string rows =
        std::format("On {} {}", result->rows, result->unseen ? "test rows" : "rows that it may have seen");
    table("inputs",
          {{rows, -1},
           {"Score lost when it is shuffled", -1, "Its cells are shuffled among the rows."},
           {"and when it is cut out", -1, "The other weights are retrained, so other columns may stand in."}},
          result->inputs.size(), [&](std::size_t i) {
            const Significance& input = result->inputs[i];
            if (list_item(fitted(input.column, ImGui::GetContentRegionAvail().x),
                          pane.light.columns.contains(input.column), ImGuiSelectableFlags_SpanAllColumns))
              desk.select({.column = input.column});
            for (const double loss : {input.shuffled, input.dropped}) {
              ImGui::TableNextColumn();
              const ImVec2 start = ImGui::GetCursorScreenPos() + ImVec2{em(3.6F), em(0.15F)};
              const float length = std::max(loss / most, 0.0) * (ImGui::GetContentRegionAvail().x - em(4));
              ImGui::GetWindowDrawList()->AddRectFilled(start, start + ImVec2{length, em(0.75F)},
                                                        faded(palette().raising, 0.7F), em(0.15F));
              text(change_text(-loss, *model));
            }
          });
  }

 private:
  Later<std::tuple<Shared<Model>, Shared<Dataset>, Shared<Rows>>, StudyResult> student_;
};

/// Returns whether the user has touched it.
bool draw_dial(Case::Dial& dial) {
  const ColumnSpec& column = dial.column;
  if (!is_numeric(column.kind)) {
    const auto index = pick(
        "##Dial: " + literal(column.name), std::isnan(dial.value) ? "missing" : column.labels[dial.value],
        [&] { return column.labels; }, -FLT_MIN);
    if (index) dial.value = *index;
    return index.has_value();
  }
  double value = std::isnan(dial.value) ? dial.low : dial.value;
  ImGui::SetNextItemWidth(-FLT_MIN);
  const std::string shown = std::isnan(dial.value) ? "missing" : format_cell(dial.value, column.kind);
  if (ImGui::SliderScalar("##dial", ImGuiDataType_Double, &value, &dial.low, &dial.high, shown.c_str(),
                          ImGuiSliderFlags_NoRoundToFormat | ImGuiSliderFlags_NoInput))
    dial.value = round_to_power(value, dial.precision);
  landmark("Dial: " + column.name);
  return ImGui::IsItemActive();
}

class WhatIfTab {
 public:
  void draw(Desk& desk) {
    const Pane& pane = desk.pane();
    if (!need_appraisal(desk)) return;
    const std::tuple basis{pane.portrait.model, desk.state().data, pane.selection.row};
    if (std::exchange(basis_, basis) != basis) case_.emplace(pane.portrait.model, desk.state(), pane.selection.row);
    if (!case_ || case_->dials.empty()) return paragraph("The rules read no column.");
    Case& own = *case_;
    const auto is_input = [&](const std::string& name) { return std::ranges::count(pane.portrait.inputs, name) > 0; };
    if (std::exchange(picked_, pane.selection.column) != pane.selection.column && is_input(picked_)) varied_ = picked_;
    if (!is_input(varied_)) varied_ = own.dials[0].column.name;
    if (!is_input(second_) || second_ == varied_) second_.clear();

    const std::string start = pane.selection.row ? std::format("Row {}", *pane.selection.row + 1) : "A typical row";
    table("dials", {{start, -1, "Select a row to start from it."}, {"", -1}}, own.dials.size(),
          [&](std::size_t i) {
            const std::string& name = own.dials[i].column.name;
            ImGui::AlignTextToFramePadding();
            if (list_item(fitted(name, ImGui::GetContentRegionAvail().x), name == varied_)) varied_ = name;
            ImGui::TableNextColumn();
            if (draw_dial(own.dials[i])) varied_ = name;
          },
          {ImGui::GetContentRegionAvail().x * 0.4F, 0});
    ImGui::SameLine(0, em());
    ImGui::BeginChild("response");
    draw_response(desk, own);
    ImGui::EndChild();
  }

 private:
  struct Response {
    std::string answers;
    Chart chart;
    std::string fault;
  };

  void draw_response(Desk& desk, const Case& own) {
    std::vector<std::string> key{varied_, second_, on_average_ ? "mean" : ""};
    for (const Case::Dial& dial : own.dials) key.push_back(std::format("{}", dial.value));
    std::vector<std::string> columns{varied_};
    if (!second_.empty()) columns.push_back(second_);
    std::ignore = responder_.get({std::get<0>(basis_), key}, desk.waiting,
                                 [own, columns, on_average = on_average_](const Work& /*work*/) {
                                   Response response{joined(own.answers(), "; ")};
                                   try {
                                     response.chart = own.response(columns, on_average);
                                   } catch (const Error& error) {
                                     response.fault = error.what();
                                   }
                                   return response;
                                 });
    const Shared<Response>& response = responder_.latest();
    if (!response) return draw_waiting(responder_.error());
    const float start = ImGui::GetContentRegionAvail().x - em(14.8F);
    ImGui::AlignTextToFramePadding();
    heading(fitted(response->answers, start));
    tip(response->answers);
    ImGui::SameLine(start);
    std::vector<std::string> choices = desk.pane().portrait.inputs;
    choices.insert(choices.begin(), "one curve");
    if (const auto index =
            pick("##Second input", second_.empty() ? choices[0] : second_, [&] { return choices; }, em(7.5F)))
      second_ = *index == 0 ? "" : choices[*index];
    tip("A curve for each value of a second input.");
    ImGui::SameLine();
    checkbox("Average", on_average_, "The mean over the rows, in place of this one row.");
    response->fault.empty() ? draw_chart(desk, "##response", response->chart) : draw_waiting(response->fault);
  }

  std::tuple<Shared<Model>, Shared<Dataset>, std::optional<Row>> basis_;
  std::optional<Case> case_;
  std::string picked_;
  std::string varied_;
  std::string second_;
  bool on_average_ = false;
  Later<std::pair<Shared<Model>, std::vector<std::string>>, Response> responder_;
};

}  // namespace

View inputs_tab() { return view_of<InputsTab>(); }

View what_if_tab() { return view_of<WhatIfTab>(); }

}  // namespace limpid::editor
