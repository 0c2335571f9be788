#include <algorithm>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/metrics_text.hpp"
#include "plots.hpp"
#include "tabs/tabs.hpp"

namespace limpid::editor {
namespace {

class SizeTab {
 public:
  void draw(Desk& desk) {
    Pane& pane = desk.pane();
    const Sheet& sheet = *pane.sheet;
    const std::vector<Shared<Model>>& sizes = sheet.findings->sizes;
    if (std::exchange(findings_, sheet.findings) != sheet.findings) curve_ = size_curve(sheet);
    const std::vector<double>& terms = curve_.x.numbers;
    if (terms.empty())
      return paragraph(
          "Only Find rules, without levels, keeps the best rules of every size. To shorten this model, see the tabs "
          "Cuts, Recipe and Levels.");
    if (!begin_plot("##size",
                    std::format("terms, with the cross-validated score of each size{}",
                                sizes.empty() ? "" : ". Drag along the curve to take another."),
                    curve_.y_label))
      return;
    const std::vector<double>& scores = curve_.series[0].values;
    const auto nearest = [&](double place) -> std::size_t {
      return std::ranges::min_element(terms, {}, [&](double each) { return std::abs(each - place); }) - terms.begin();
    };
    ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle);
    ImPlot::PlotLine("##path", terms.data(), scores.data(), static_cast<int>(terms.size()));
    const double shown = pane.portrait.terms;
    ImPlot::SetNextLineStyle(to_vector(palette().lowering), em(0.1F));
    ImPlot::PlotInfLines("##shown", &shown, 1, ImPlotItemFlags_NoFit);

    const bool is_hovered = ImPlot::IsPlotHovered();
    const std::size_t at = nearest(is_hovered || is_scrubbing_ ? ImPlot::GetPlotMousePos().x : shown);
    if (is_hovered || is_scrubbing_ || (terms[at] == shown && (pane.ghost || sizes.empty() || sheet.is_as_found()))) {
      ImPlot::Annotation(terms[at], scores[at], to_vector(palette().panel), {em(0.5F), em(0.7F)}, true, "%s: %s",
                         counted(terms[at], "term").c_str(), format_number(round_to_digits(scores[at], 3)).c_str());
    }
    for (std::size_t i = 0; i < terms.size(); ++i)
      landmark(std::format("Size {}", terms[i]), ImPlot::PlotToPixels(terms[i], scores[i]),
               ImPlot::PlotToPixels(terms[i], scores[i]));
    ImPlot::EndPlot();
    offer_export(desk, curve_);

    is_scrubbing_ = !sizes.empty() && !desk.draft &&
                    (is_scrubbing_ || (is_hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left)));
    if (!is_scrubbing_) return;
    pane.ghost = sizes[at];
    if (ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
    is_scrubbing_ = false;
    pane.ghost.reset();
    desk.run(Resize{sheet.id, at});
  }

 private:
  Shared<Findings> findings_;
  Chart curve_;
  bool is_scrubbing_ = false;
};

void draw_confusion(const Metrics& metrics, const Target& target) {
  std::vector<Heading> headings{{"actual \\ answer"}};
  constexpr std::size_t most_classes = 60;
  const std::size_t classes = std::min(target.classes.size(), most_classes);
  for (std::size_t k = 0; k < classes; ++k)
    headings.push_back({fitted(target.classes[k], em(8)), std::clamp(width_of(target.classes[k]) / em(), 3.0F, 8.0F),
                        target.classes[k]});
  headings.push_back({"found", 0, "The share of the class's rows that get the right answer."});
  table("confusion", headings, metrics.classes.size(),
        [&](std::size_t truth) {
          text(fitted(metrics.classes[truth], em(10)));
          for (std::size_t k = 0; k < classes; ++k) {
            ImGui::TableNextColumn();
            const std::size_t count = metrics.confusion[truth][k];
            if (count > 0) {
              const float share = static_cast<float>(count) / metrics.rows_of_class(truth);
              ImGui::TableSetBgColor(ImGuiTableBgTarget_CellBg,
                                     faded(k == truth ? palette().raising : palette().lowering, 0.12F + 0.3F * share));
            }
            text(std::to_string(count), count == 0 ? palette().faint : palette().text);
          }
          ImGui::TableNextColumn();
          text(format_score(metrics.recall(truth), Task::classes));
        },
        {0, metrics.undecided > 0 ? -em(1.5F) : 0});
  if (metrics.undecided > 0) faint(counted(metrics.undecided, "undecided row") + " count by their leaning.");
}

class AnswersTab {
 public:
  void draw(Desk& desk) {
    const Shared<Appraisal> appraisal = need_appraisal(desk);
    if (!appraisal) return;
    const std::vector<Target>& targets = desk.pane().portrait.model->targets;
    target_ = std::min(target_, targets.size() - 1);
    if (targets.size() > 1) {
      target_ = pick(
                    "##Target", targets[target_].name,
                    [&] {
                      std::vector<std::string> names;
                      for (const Target& target : targets) names.push_back(target.name);
                      return names;
                    },
                    em(14))
                    .value_or(target_);
    }
    const Target& target = targets[target_];
    const std::array sets{std::pair{"Training", &appraisal->training}, std::pair{"Test", &appraisal->test}};
    if (target.task == Task::numbers) return draw_scatter(desk, *appraisal, target);
    const float width = (ImGui::GetContentRegionAvail().x - em()) / 2;
    for (const auto& [name, marks] : sets) {
      if (marks->rows.empty()) continue;
      ImGui::BeginChild(name, {width, 0});
      heading(std::format("{}: {}", name, counted(marks->metrics[target_].rows, "row")));
      draw_confusion(marks->metrics[target_], target);
      ImGui::EndChild();
      ImGui::SameLine(0, em());
    }
  }

 private:
  void draw_scatter(Desk& desk, const Appraisal& appraisal, const Target& target) const {
    constexpr std::size_t most_dots = 1500;
    const Column& truth = desk.state().table().at(target.name);
    if (!begin_plot("##scatter", "predicted " + target.name, "actual")) return;
    std::optional<Row> nearest;
    float least = em(0.6F);
    std::array ends{DBL_MAX, -DBL_MAX};
    for (const Marks* marks : {&appraisal.training, &appraisal.test}) {
      std::vector<double> answers;
      std::vector<double> actual;
      for (std::size_t i = 0; i < marks->rows.size(); i += marks->rows.size() / most_dots + 1) {
        const Row row = marks->rows[i];
        if (truth.missing(row)) continue;
        answers.push_back(marks->answers[target_].numbers[i]);
        actual.push_back(truth.numbers[row]);
        ends = {std::min(ends[0], answers.back()), std::max(ends[1], answers.back())};
        const ImVec2 dot = ImPlot::PlotToPixels(answers.back(), actual.back());
        const ImVec2 away = dot - ImGui::GetMousePos();
        if (std::hypot(away.x, away.y) < least) std::tie(least, nearest) = std::pair{std::hypot(away.x, away.y), row};
        if (row == desk.pane().selection.row)
          ImPlot::GetPlotDrawList()->AddCircle(dot, em(0.45F), palette().text, 0, 2);
      }
      if (answers.empty()) continue;
      const bool is_test = marks == &appraisal.test;
      const ImVec4 colour = to_vector(is_test ? palette().lowering : faded(palette().raising, 0.45F));
      ImPlot::SetNextMarkerStyle(is_test ? ImPlotMarker_Diamond : ImPlotMarker_Square, em(is_test ? 0.22F : 0.17F),
                                 colour, 0, colour);
      const std::string label = std::format("{}: RMS error {}", is_test ? "test" : "training",
                                            format_number(round_to_digits(marks->metrics[target_].rmse, 3)));
      ImPlot::PlotScatter(label.c_str(), answers.data(), actual.data(), static_cast<int>(answers.size()));
    }
    ImPlot::SetNextLineStyle(to_vector(palette().neutral), 1);
    ImPlot::PlotLine("##exact", ends.data(), ends.data(), 2);
    if (nearest && ImPlot::IsPlotHovered()) {
      ImGui::SetTooltip("Row %u", *nearest + 1);
      if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) desk.select({.row = nearest});
    }
    ImPlot::EndPlot();
  }

  std::size_t target_ = 0;
};

void draw_learning(Desk& desk) {
  const Findings& findings = *desk.pane().sheet->findings;
  if (findings.charts.empty() && findings.report.empty())
    return paragraph(
        "A dense network shows its learning curves here, and why it has not learned more. Train one from the Model "
        "menu.");
  const float width = ImGui::GetContentRegionAvail().x * (findings.charts.size() == 1 ? 0.55F : 0.38F);
  for (const Chart& chart : findings.charts) {
    draw_chart(desk, ("##" + chart.x.spec.name).c_str(), chart, {width, -1});
    ImGui::SameLine();
  }
  report("report", findings.report);
}

}  // namespace

void draw_waiting(const std::string& error, double progress) {
  if (!error.empty()) return paragraph(sentence(error));
  if (progress > 0) ImGui::ProgressBar(progress, {em(16), em(0.5F)}, "");
}

Shared<Appraisal> need_appraisal(Desk& desk) {
  const Desk::Scores scores = desk.scores(desk.pane().portrait.model);
  if (!scores.appraisal) draw_waiting(scores.error);
  return scores.appraisal;
}

View size_tab() { return view_of<SizeTab>(); }

View answers_tab() { return view_of<AnswersTab>(); }

View learning_tab() { return draw_learning; }

}  // namespace limpid::editor
