#include "limpid/prune/suspects.hpp"

#include <algorithm>

#include "budget.hpp"
#include "choose.hpp"
#include "limpid/data/text.hpp"
#include "suspects/contradictions.hpp"
#include "suspects/reasons.hpp"

namespace limpid {
namespace {

constexpr std::size_t least_left_out = 20;
constexpr std::size_t most_left_out = 200;

/// Accuracy or R².
double score_of(const Problem& problem, const Opinion& opinion) {
  const TargetColumn& target = problem.targets[0];
  Tally tally;
  for (std::size_t i = 0; i < problem.rows.size(); ++i) {
    const Row row = problem.rows[i];
    const auto own = std::span{opinion}.subspan(i * target.outputs(), target.outputs());
    if (target.task == Task::numbers) {
      tally.add_number(problem, target, row, target.spread.mean + own[0] * target.spread.deviation);
    } else {
      tally.add(problem.weights[row], own[target.column.codes[row]] < std::ranges::max(own) ? 1 : 0);
    }
  }
  return to_estimate(tally, target.task).score;
}

void rank_rows(const Problem& problem, const FitOptions& options, const SuspectOptions& how, const Work& work,
               SuspectsResult& result) {
  Panel panel{problem, options, work};
  result.task = problem.targets[0].task;
  result.score = score_of(problem, panel.verdicts.expected);
  result.parzen_score = score_of(problem, panel.parzen);
  result.contradictions = find_contradictions(problem, problem.rows, panel.usual_error());

  const std::map<Row, StrayCell> strays = find_stray_cells(problem);
  const Reasons reasons{problem, panel, strays, result.contradictions};
  for (const std::size_t i : panel.ranking()) {
    const Row row = problem.rows[i];
    const double suspicion = std::max<double>(panel.verdicts.suspicions[i], strays.contains(row) ? 0.9 : 0);
    result.suspects.push_back({row, suspicion, suspicion >= flagging_suspicion, problem.targets[0].column.text(row),
                               reasons.answer(panel.verdicts.expected, i), reasons.answer(panel.parzen, i),
                               reasons.reason(i)});
  }
  if (!strays.empty()) std::ranges::stable_sort(result.suspects, std::greater{}, &Suspect::suspicion);
  if (!how.leaves_one_out) return;

  const std::size_t flagged = std::ranges::count(result.suspects, true, &Suspect::flagged);
  if (flagged > most_left_out)
    result.notes.push_back(std::format("Only the first {} rows were left out in turn.", most_left_out));
  panel.prepare_leave_one_out();
  parallel_for(std::min(std::clamp(flagged, least_left_out, most_left_out), result.suspects.size()),
               [&](std::size_t i) {
                 if (!work.stop.stop_requested())
                   result.suspects[i].error_change = panel.error_change_without(result.suspects[i].row);
               });
}

}  // namespace

SuspectsResult find_suspects(const Table& table, const FitOptions& options, const SuspectOptions& how,
                             const Work& work) {
  SuspectsResult result;
  const Problem problem = pose_problem(table, options, result.notes);
  problem.require_one_target("Suspects");
  with_threads(work.threads, [&] { rank_rows(problem, options, how, work, result); });
  if (work.stop.stop_requested()) result.notes.emplace_back(stopped_note);
  return result;
}

Table with_new_class(const Table& table, const std::string& target, std::span<const Row> rows,
                     const std::string& label) {
  std::vector<Column> columns = table.columns();
  Column& column = columns[&table.at(target) - table.columns().data()];
  column = as_categories(column);
  if (trimmed(label).empty() || std::ranges::count(column.spec.labels, category_key(label), category_key) > 0)
    throw Error{"the new class needs a name that {} does not have yet.", in_quotes(target)};
  std::ranges::replace(column.codes, column.missing_code(), column.missing_code() + 1);
  for (const Row row : rows) column.codes[row] = column.missing_code();
  column.spec.labels.push_back(label);
  column.spec.kind = Kind::category;
  return {std::move(columns), table.rows()};
}

}  // namespace limpid
