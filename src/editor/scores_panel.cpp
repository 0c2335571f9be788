#include <algorithm>

#include "actions.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/metrics_text.hpp"
#include "panels.hpp"

namespace limpid::editor {
namespace {

Task task_of(const Model& model) {
  return std::ranges::count(model.targets, Task::numbers, &Target::task) > 0 ? Task::numbers : Task::classes;
}

void draw_mark(const Marks& marks, const Model& model, bool has_rows) {
  ImGui::TableNextColumn();
  const bool is_seen = marks.rows.empty() && has_rows;
  right_aligned(is_seen ? "seen" : score_text(marks.score(), model), is_seen ? palette().faint : palette().text);
  if (is_seen) tip("The model has learned from these rows, so they cannot judge it.");
  if (!marks.rows.empty()) tip("On " + counted(marks.rows.size(), "row") + '.');
}

void draw_line(Desk& desk, const char* name, const Shared<Model>& model, std::size_t terms, bool is_current) {
  const Pane& pane = desk.pane();
  const bool confirms = pane.sheet->is_confirmed && !(is_current && pane.ghost);
  const Sets& sets = desk.state().data->sets;
  const InFace face{is_current ? Face::bold : Face::plain};
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  text(name, is_current ? palette().text : palette().faint);
  if (!model) return;
  ImGui::TableNextColumn();
  right_aligned(std::to_string(terms));
  const Shared<Appraisal> appraisal = desk.scores(model, confirms).appraisal;
  if (!appraisal) return;
  draw_mark(appraisal->training, *model, false);
  draw_mark(appraisal->test, *model, !sets.test.empty());
  if (confirms || !appraisal->can_confirm)
    return draw_mark(appraisal->confirmation, *model, !sets.confirmation.empty());
  ImGui::TableNextColumn();
  if (!is_current || pane.ghost || sets.confirmation.empty()) return right_aligned("·", palette().faint);
  const InFace plain{Face::plain};
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - width_of("Reveal"));
  if (ImGui::TextLink("Reveal")) desk.run(Confirm{pane.sheet->id});
  landmark("Reveal");
  tip("Editing by the test score overfits the test rows. These rows have had no say, and stay fair for as long as "
      "you do not steer by them. Look when you are done.");
}

void draw_without_table(Desk& desk, const Model& model) {
  const auto& data = desk.state().data;
  if (data) paragraph(sentence(data->trouble), palette().lowering);
  if (!data && model.measured && !model.measured->estimates.empty())
    paragraph(to_text(model.measured->estimates[0], model.targets[0].task), palette().text);
  paragraph("Live scores, retraining and the rows need the table.");
  action_button(desk, "Open…", "Open the table…");
}

}  // namespace

std::string score_text(double score, const Model& model) { return format_score(score, task_of(model)); }

std::string change_text(double change, const Model& model) {
  if (std::isnan(change)) return "-";
  const bool is_share = task_of(model) == Task::classes;
  const double rounded = round_to_power(change, -3);
  return rounded == 0 ? "±0" : is_share ? std::format("{:+.1f}", 100 * rounded) : std::format("{:+.3f}", rounded);
}

ImU32 colour_of_change(double change) {
  return change >= 0.0005 ? palette().raising : change <= -0.0005 ? palette().lowering : palette().faint;
}

void draw_scores(Desk& desk) {
  const Pane& pane = desk.pane();
  if (!pane.sheet || !pane.portrait.model) return heading("Scores");
  const Model& model = *pane.portrait.model;
  if (!desk.has_table()) return draw_without_table(desk, model);
  const Desk::Scores current = desk.scores(pane.portrait.model);
  if (!current.error.empty())
    return paragraph("This model cannot be scored on the table: " + current.error, palette().lowering);
  if (!ImGui::BeginTable("scores", 5, ImGuiTableFlags_SizingStretchProp)) return;
  for (const float share : {4.6F, 3.0F, 4.0F, 3.4F, 6.2F}) ImGui::TableSetupColumn("", 0, share);
  ImGui::TableNextColumn();
  heading(model.targets.size() > 1 ? "Mean" : task_of(model) == Task::classes ? "Right" : "R²");
  if (model.targets.size() > 1) tip("Over the targets, of the share of rows right for classes and of R² for numbers.");
  for (const auto& [words, help] :
       {std::pair{"terms", "Each threshold, slope or set of categories."},
        {"training", "The rows that the weights are fitted to. This flatters the model."},
        {"test", "Held-out rows that guide pruning, and you."},
        {"confirmation", "Reserved before the first fit. Nothing looks at them until you ask."}}) {
    ImGui::TableNextColumn();
    right_aligned(words, palette().faint);
    tip(help);
  }
  const Shared<Model>& previous = pane.ghost ? pane.sheet->model : pane.sheet->previous;
  draw_line(desk, "original", pane.sheet->original, pane.sheet->original->terms(), false);
  draw_line(desk, "previous", previous, previous ? previous->terms() : 0, false);
  draw_line(desk, pane.ghost ? "shown" : "current", pane.portrait.model, pane.portrait.terms, true);
  ImGui::EndTable();
  if (!current.appraisal) return;
  const std::size_t looks = desk.session.project().looks;
  const std::size_t rows = current.appraisal->test.rows.size();
  const bool is_rough = rows > 0 && rows < 100;
  faint(fitted(std::format("A constant answer gets {}.{}", score_text(current.appraisal->baseline, model),
                           looks > 1  ? std::format(" Revealed {} times.", looks)
                           : is_rough ? std::format(" Only {}.", counted(rows, "test row"))
                                      : ""),
               ImGui::GetContentRegionAvail().x));
  if (is_rough && looks < 2)
    tip("So few rows give a rough score. That in the heading of new rules is cross-validated on all the training "
        "rows.");
  if (looks > 1) tip("Each look that changes your mind makes the confirmation rows a little less fair.");
}

}  // namespace limpid::editor
