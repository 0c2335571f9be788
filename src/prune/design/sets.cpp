#include "design/sets.hpp"

#include <algorithm>
#include <utility>

#include "limpid/core/metrics.hpp"
#include "limpid/data/text.hpp"
#include "record.hpp"
#include "validation.hpp"

namespace limpid {

namespace {

void resume_roles(const Model& model, const Table& table, FitOptions& options, Notes& notes) {
  const RowRoles& roles = model.roles;
  std::vector<std::string> resumed;
  for (const auto& [name, own, known] : {std::tuple{"weight", &options.weight, &roles.weight},
                                         {"group", &options.group, &roles.group},
                                         {"time", &options.time, &roles.time}}) {
    if (*own || table.find(known->value_or("")) == nullptr) continue;
    *own = *known;
    resumed.push_back(std::format("--{} {}", name, in_quotes(known->value_or(""))));
  }
  if (roles.balance && !std::exchange(options.balance, true)) resumed.emplace_back("--balance");
  if (options.filters.empty()) {
    options.filters = roles.filters;
    for (const std::string& filter : roles.filters) resumed.push_back("--where " + in_quotes(filter));
  }
  if (!resumed.empty()) notes.push_back(std::format("As in training: {}.", joined(resumed, " ")));
}

}  // namespace

Sets divide(const Problem& problem, const FitOptions& options, const Shares& shares) {
  if (!problem.test.empty())
    return shares.test > 0 ? Sets{problem.rows, problem.test} : Sets{problem.rows, {}, problem.test};
  return divide(problem.rows, split_options(problem, options), shares);
}

Sets divide(const Rows& rows, const SplitOptions& how, const Shares& shares) {
  if (!(shares.test >= 0 && shares.confirmation >= 0 && shares.test + shares.confirmation <= 0.9))
    throw Error{"the test and confirmation rows together can be at most 90% of all."};
  Split outer = hold_out(rows, shares.confirmation, how);
  Split inner = hold_out(outer.training, shares.test / (1 - shares.confirmation), how);
  if (inner.training.size() < 2)
    throw Error{"that leaves {} to train on. Hold out less.", counted(inner.training.size(), "row")};
  return {std::move(inner.training), std::move(inner.held_out), std::move(outer.held_out)};
}

Sets sets_by_record(const Model& model, const Table& table, const Rows& rows) {
  const std::vector<bool> trained = find_trained(model.seen, table);
  const std::vector<bool> seen = find_seen(model.seen, table);
  Sets sets;
  for (const Row row : rows) (trained[row] ? sets.training : seen[row] ? sets.test : sets.confirmation).push_back(row);
  return sets;
}

Sets recorded_sets(const Problem& problem, const Model& model) {
  return problem.test.empty() ? sets_by_record(model, *problem.table, problem.rows) : Sets{problem.rows, problem.test};
}

SetScores score_sets(const Model& model, const Problem& problem, const Sets& sets, const Standard& standard) {
  const auto score = [&](const Rows& rows) {
    SetScore result{rows.size()};
    if (rows.empty()) return result;
    const std::vector<Tally> tallies = judge(problem, model, rows).tallies;
    for (std::size_t t = 0; t < tallies.size(); ++t) {
      const TargetColumn& target = problem.targets[t];
      const bool is_defined = tallies[t].weight > 0 && (target.task == Task::classes || rows.size() > 1);
      result.scores.push_back(is_defined ? to_estimate(tallies[t], target.task).score : missing_number);
      result.rms_errors.push_back(std::sqrt(tallies[t].error / tallies[t].weight) * target.spread.deviation);
    }
    if (standard.is_stated()) result.solved = share_solved(shortfalls(model, *problem.table, rows, standard));
    return result;
  };
  return {score(sets.training), score(sets.test), score(sets.confirmation)};
}

void record_sets(Model& model, const Problem& problem, const Sets& sets) {
  record_split(model, *problem.table, {sets.training, sets.test});
  Measurements measured;
  // R² of a row or two says nothing.
  if (sets.confirmation.size() > 2) {
    const HeldOut fold{&model, sets.confirmation, sets.training};
    measured = {.validation = counted(sets.confirmation.size(), "confirmation row"),
                .estimates = estimates_on(problem, {&fold, 1})};
  }
  record_training(model, problem.of_rows(sets.training), std::move(measured));
}

Problem pose_for(const Model& model, const Table& table, FitOptions& options, Notes& notes) {
  resume_roles(model, table, options, notes);
  options.targets.clear();
  for (const Target& target : model.targets) options.targets.push_back(target.name);
  options.derived = model.network.derived;
  // Each target is as the model has it, however few values it takes.
  std::vector<Column> columns;
  for (const Column& column : table.columns()) {
    const auto target = std::ranges::find(model.targets, column.spec.name, &Target::name);
    if (target != model.targets.end() && target->task == Task::classes) {
      columns.push_back(as_categories(column));
    } else if (model.network.find_derived(column.spec.name) == nullptr) {
      columns.push_back(column);
    }
  }
  for (Column& column : columns) {
    const auto known = std::ranges::find(model.schema, column.spec.name, &ColumnSpec::name);
    column.spec.set_aside = known == model.schema.end() ? "" : known->set_aside;
    if (known == model.schema.end() || column.numeric() || is_numeric(known->kind) || known->kind == Kind::category)
      continue;
    const auto is_known = [&](const std::string& label) {
      return std::ranges::count(known->labels, category_key(label), category_key) > 0;
    };
    if (!std::ranges::all_of(column.spec.labels, is_known)) continue;
    reorder(column, known->labels);
    column.spec.kind = known->kind;
  }
  if (std::ranges::count(model.targets, Task::classes, &Target::task) == 0) options.task = Task::numbers;
  const auto typed = std::make_shared<Table>(std::move(columns), table.rows());
  Notes said;
  Problem problem = pose_problem(*typed, options, said);
  std::ranges::copy_if(said, std::back_inserter(notes),
                       [](const std::string& note) { return !note.starts_with("Set aside"); });
  if (!problem.extended) problem.extended = typed;

  for (std::size_t t = 0; t < model.targets.size(); ++t) {
    const Target& target = model.targets[t];
    TargetColumn& own = problem.targets[t];
    if (own.task != target.task) {
      own = {.task = Task::numbers, .column = truth_column(target, table)};
      own.spread = spread_of(take(own.column, problem.rows).numbers);
    }
    if (target.task == Task::numbers) continue;
    Column truth = known_truth(target, Table{{own.column}}, problem.rows);
    std::vector<double> weights(own.class_weights.empty() ? 0 : target.classes.size(), 1);
    for (const Row row : problem.rows) {
      if (!weights.empty() && !truth.missing(row)) weights[truth.codes[row]] = own.class_weights[own.column.codes[row]];
    }
    own = {.column = std::move(truth), .class_weights = std::move(weights)};
  }
  return problem;
}

}  // namespace limpid
