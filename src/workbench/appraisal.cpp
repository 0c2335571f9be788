#include "limpid/workbench/appraisal.hpp"

#include <algorithm>

#include "comparison.hpp"
#include "limpid/core/graph.hpp"
#include "limpid/core/training/goal.hpp"
#include "limpid/data/decimal.hpp"
#include "outcomes.hpp"

namespace limpid::workbench {
namespace {

double baseline_of(const Model& model, const Table& table, const Appraisal& appraisal) {
  const Rows& rows = appraisal.judge().rows;
  double mean = 0;
  for (std::size_t t = 0; t < model.targets.size(); ++t) {
    const Target& target = model.targets[t];
    const Column truth = truth_column(target, table);
    Answers constant;
    if (target.task == Task::numbers) {
      constant.numbers.assign(rows.size(), spread_of(take(truth, appraisal.training.rows).numbers).mean);
    } else {
      constant.classes.assign(rows.size(),
                              std::min(appraisal.training.metrics[t].commonest_class(), target.classes.size() - 1));
    }
    mean += measure(target, truth, rows, constant).score / model.targets.size();
  }
  return mean;
}

}  // namespace

Marks mark(const Model& model, const Table& table, Rows rows) {
  Marks marks{std::move(rows)};
  marks.answers = predict(model, table, marks.rows);
  for (std::size_t t = 0; t < model.targets.size(); ++t)
    marks.metrics.push_back(
        measure(model.targets[t], truth_column(model.targets[t], table), marks.rows, marks.answers[t]));
  return marks;
}

Rows flipped_rows(const Model& model, const Table& table, const Marks& before, const Marks& after) {
  std::vector<bool> flips(before.rows.size());
  for (std::size_t t = 0; t < before.answers.size() && t < after.answers.size(); ++t) {
    const Answers& was = before.answers[t];
    const Answers& is = after.answers[t];
    const double step =
        is.numbers.empty() ? 0 : spread_of(take(table.at(model.targets[t].name), before.rows).numbers).deviation / 10;
    for (std::size_t i = 0; i < std::min(was.classes.size(), is.classes.size()); ++i)
      flips[i] = flips[i] || was.classes[i] != is.classes[i];
    for (std::size_t i = 0; i < std::min(was.numbers.size(), is.numbers.size()); ++i)
      flips[i] = flips[i] || std::abs(was.numbers[i] - is.numbers[i]) > step;
  }
  Rows flipped;
  for (std::size_t i = 0; i < flips.size(); ++i) {
    if (flips[i]) flipped.push_back(before.rows[i]);
  }
  return flipped;
}

double Marks::score() const {
  double mean = metrics.empty() ? missing_number : 0;
  for (const Metrics& each : metrics) mean += each.score / metrics.size();
  return mean;
}

Appraisal appraise(const Model& model, const State& state, bool confirms) {
  const Table& table = state.table();
  const Sets& sets = state.data->sets;
  const Rows trained_on = sets_by_record(model, table, sets.test).training;
  Rows training;
  Rows test;
  std::ranges::merge(sets.training, trained_on, std::back_inserter(training));
  std::ranges::set_difference(sets.test, trained_on, std::back_inserter(test));
  Appraisal appraisal{mark(model, table, std::move(training)), mark(model, table, std::move(test))};
  const Rows unseen = sets_by_record(model, table, sets.confirmation).confirmation;
  appraisal.can_confirm = !unseen.empty();
  if (confirms) appraisal.confirmation = mark(model, table, unseen);
  appraisal.baseline = baseline_of(model, table, appraisal);
  return appraisal;
}

std::string answer_text(const Target& target, const Answers& answers, std::size_t index) {
  if (target.task == Task::numbers) return format_number(round_to_digits(answers.numbers[index], 5));
  return !answers.undecided.empty() && answers.undecided[index] ? std::string{undecided_label}
                                                                : target.classes[answers.classes[index]];
}

Preview preview(Edit edit, const State& state, const Appraisal* before) {
  const Model& model = *state.sheet(edit.sheet).model;
  const Model edited = workbench::edited(state, edit);
  Preview result{.edit = std::move(edit), .terms = edited.terms()};

  const std::vector<UnitId> order = feeding_order(edited.network, edited.outputs());
  const std::set<UnitId> used{order.begin(), order.end()};
  const std::vector<UnitId> was_used = feeding_order(model.network, model.outputs());
  for (const Unit& unit : model.network.units()) {
    const bool is_left = std::ranges::binary_search(edited.network.units(), unit.id, {}, &Unit::id);
    const bool is_lost = !is_left || (!used.contains(unit.id) && std::ranges::count(was_used, unit.id) > 0);
    if (is_lost) result.lost_units.insert(unit.id);
    for (const Link& link : unit.links) {
      if (is_lost || std::ranges::count(edited.network[unit.id].links, link.source, &Link::source) == 0)
        result.lost_links.emplace(link.source, unit.id);
    }
  }
  if (before == nullptr) return result;

  Appraisal after{mark(edited, state.table(), before->training.rows), mark(edited, state.table(), before->test.rows)};
  std::ranges::merge(flipped_rows(edited, state.table(), before->training, after.training),
                     flipped_rows(edited, state.table(), before->test, after.test), std::back_inserter(result.flipped));
  result.after = std::move(after);
  return result;
}

}  // namespace limpid::workbench
