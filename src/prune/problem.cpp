#include "problem.hpp"

#include <algorithm>
#include <map>

#include "limpid/data/filter.hpp"
#include "limpid/data/inference.hpp"
#include "limpid/data/random.hpp"
#include "limpid/data/split.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

constexpr std::size_t most_classes = 500;
constexpr std::size_t few_values = 10;

void normalise_weights(Problem& problem) {
  double largest = 0;
  for (const Row row : problem.rows) largest = std::max(largest, problem.weights[row]);
  double mean = 0;
  for (const Row row : problem.rows) mean += (problem.weights[row] /= largest) / problem.rows.size();
  if (largest == 1 && std::abs(mean - 1) < 1e-9) return;
  for (const Row row : problem.rows) problem.weights[row] /= mean;
}

void read_weights(Problem& problem, const Column& column, Notes& notes) {
  if (column.spec.kind != Kind::number) {
    throw Error{"column {} cannot weight the rows, because it does not hold numbers.", in_quotes(column.spec.name)};
  }
  for (const Row row : problem.rows) {
    if (!(column.numbers[row] >= 0)) {
      throw Error{"row {}, column {}: the weight is {}. Give every row a weight of 0 or more.", row + 1,
                  in_quotes(column.spec.name), column.missing(row) ? "missing" : "negative"};
    }
  }
  problem.weights = column.numbers;
  if (const std::size_t dropped = std::erase_if(problem.rows, [&](Row row) { return column.numbers[row] == 0; });
      dropped > 0) {
    notes.push_back(std::format("Left out {} of weight 0.", counted(dropped, "row")));
  }
}

/// The distinct values, but no more than `most + 1` of them.
std::set<double> some_values(const Column& column, const Rows& rows, std::size_t most) {
  std::set<double> values;
  for (std::size_t i = 0; i < rows.size() && values.size() <= most; ++i) {
    if (!column.missing(rows[i])) values.insert(column.numbers[rows[i]]);
  }
  return values;
}

Task decide_task(const Column& column, const Rows& rows, std::optional<Task> asked, Notes& notes) {
  const std::string name = in_quotes(column.spec.name);
  if (column.spec.kind == Kind::date && asked != Task::classes) {
    throw Error{"the target {} holds dates. Predict a number of days instead, or add --task classes.", name};
  }
  if (!column.numeric()) {
    if (asked != Task::numbers) return Task::classes;
    throw Error{"the target {} holds categories ({}), so it cannot be predicted as a number. Leave out --task.", name,
                listed(column.spec.labels, 3)};
  }
  if (asked) return *asked;
  const std::set<double> values = some_values(column, rows, few_values);
  if (values.size() > few_values || values.size() < 2) return Task::numbers;
  const bool whole = std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
  const bool classes = values.size() == 2 || (whole && values.size() <= 5 && rows.size() >= 4 * values.size());
  notes.push_back(std::format("The target {} has only {} distinct values. It is taken as {}; --task {} overrides that.",
                              name, values.size(), classes ? "classes" : "a number", classes ? "numbers" : "classes"));
  return classes ? Task::classes : Task::numbers;
}

/// Drops the classes that the rows lack, and of two puts the "yes" or the rarer one second.
void settle_classes(TargetColumn& target, const Problem& problem, bool balance) {
  Column& column = target.column;
  std::vector<double> totals(column.missing_code() + 1);
  for (const Row row : problem.rows) totals[column.codes[row]] += problem.weights[row];
  std::vector<std::uint32_t> present;
  for (std::uint32_t code = 0; code < column.missing_code(); ++code) {
    if (totals[code] > 0) present.push_back(code);
  }
  const std::string name = in_quotes(column.spec.name);
  if (present.size() < 2) {
    throw Error{
        "the target {} has {}, so there is nothing to tell apart. Add rows of another class, or choose another target.",
        name, present.empty() ? "no values" : "only one class, " + in_quotes(column.spec.labels[present[0]])};
  }
  if (present.size() > most_classes || (present.size() > 20 && 2 * present.size() > problem.rows.size())) {
    throw Error{
        "the target {} has {} classes in {}; the limit is {} classes, with two rows each on average. Merge classes, or "
        "choose another target.",
        name, present.size(), counted(problem.rows.size(), "row"), most_classes};
  }
  if (present.size() == 2 && column.spec.kind == Kind::category && totals[present[0]] < totals[present[1]])
    std::swap(present[0], present[1]);

  std::vector<std::uint32_t> codes(totals.size(), present.size());
  std::vector<std::string> labels;
  double total = 0;
  for (const std::uint32_t code : present) {
    codes[code] = labels.size();
    labels.push_back(column.spec.labels[code]);
    total += totals[code];
  }
  for (const std::uint32_t code : present) {
    if (balance) target.class_weights.push_back(total / (present.size() * totals[code]));
  }
  for (std::uint32_t& code : column.codes) code = codes[code];
  column.spec.labels = std::move(labels);
}

/// "NA" among answers is a gap, not a class, when the other answers are yes and no.
Column without_na(Column column) {
  const auto na = std::ranges::find(column.spec.labels, "NA");
  if (column.numeric() || na == column.spec.labels.end() || column.spec.labels.size() != 3) return column;
  std::vector<std::string> spellings = column.spec.labels;
  spellings[na - column.spec.labels.begin()].clear();
  spellings.emplace_back();
  Column cleared = category_column(column.spec.name, spellings, column.codes);
  recognise_scale(cleared);
  return cleared.spec.kind == Kind::yes_no ? cleared : column;
}

void choose_inputs(Problem& problem, const FitOptions& options, Notes& notes) {
  std::map<std::string, std::vector<std::string>> set_aside;
  for (const Column& column : problem.table->columns()) {
    const std::string& name = column.spec.name;
    if (std::ranges::count(options.targets, name) > 0 || name == options.weight || name == options.group) continue;
    if (column.spec.set_aside.empty()) {
      problem.inputs.push_back(&column);
    } else {
      set_aside[column.spec.set_aside].push_back(name);
    }
  }
  Notes reasons;
  for (const auto& [reason, names] : set_aside)
    reasons.push_back(std::format("Set aside {}: {}.", listed(names),
                                  names.size() == 1 ? reason : "each" + reason.substr(reason.find(' '))));
  if (problem.inputs.empty()) {
    throw Error{"there is no column to predict from. {}",
                reasons.empty() ? "The table needs columns besides the target."
                                : joined(reasons, " ") + " To keep one, give it a kind with --type."};
  }
  notes.insert(notes.end(), reasons.begin(), reasons.end());
}

/// Takes the listed rows out of `rows`, and returns those that were there.
Rows take_out(Rows& rows, const Rows& listed) {
  Rows taken;
  std::ranges::set_intersection(rows, listed, std::back_inserter(taken));
  std::erase_if(rows, [&](Row row) { return std::ranges::binary_search(taken, row); });
  return taken;
}

void derive_columns(Problem& problem, const FitOptions& options) {
  for (const Derived& derived : options.derived) {
    if (problem.table->find(derived.name) != nullptr)
      throw Error{"the table has a column {} already. Give the derived one another name.", in_quotes(derived.name)};
    declare(problem.derived, derived);
    for (const std::string& target : options.targets) {
      if (target == derived.name)
        throw Error{"the target {} cannot be derived. Add it to the table.", in_quotes(target)};
      if (std::ranges::count(derived.sources(), target) > 0)
        throw Error{"{} is derived from the target, which would give the answer away.", in_quotes(derived.name)};
    }
  }
  if (problem.derived.empty()) return;
  problem.extended = std::make_shared<Table>(with_derived(*problem.table, problem.derived));
  problem.table = problem.extended.get();
}

}  // namespace

double TargetColumn::squared_error(Row row, std::span<const float> expected) const {
  if (task == Task::numbers) return std::pow(expected[0] - standardised(row), 2);
  double squares = 1 - 2 * expected[column.codes[row]];
  for (const float chance : expected) squares += chance * chance;
  return squares;
}

std::vector<double> Problem::row_weights() const {
  std::vector<double> balanced = weights;
  for (const Row row : rows) {
    if (!targets[0].column.missing(row)) balanced[row] = balanced_weight(targets[0], row);
  }
  return balanced;
}

Problem Problem::of_rows(Rows part) const {
  Problem problem = *this;
  problem.rows = std::move(part);
  problem.test.clear();
  problem.excluded.clear();
  return problem;
}

void Problem::require_one_target(std::string_view what) const {
  if (targets.size() > 1) throw Error{"{} need a single target. Take the targets one at a time.", what};
}

double Problem::balanced_weight(const TargetColumn& target, Row row) const {
  if (target.column.missing(row)) return 0;
  return weights[row] * (target.class_weights.empty() ? 1 : target.class_weights[target.column.codes[row]]);
}

Problem pose_problem(const Table& given, const FitOptions& options, Notes& notes) {
  if (options.targets.empty()) throw Error{"no target is given. Name the column to predict."};
  Problem problem{.table = &given, .form = options.form, .needs_odds = options.decision.is_stated()};
  problem.roles = {options.filters, options.weight, options.group, options.time, options.balance};
  derive_columns(problem, options);
  const Table& table = *problem.table;
  for (const std::string& name : options.targets) {
    if (std::ranges::count(options.targets, name) > 1) throw Error{"the target {} is given twice.", in_quotes(name)};
    problem.targets.push_back({.column = without_na(table.at(name))});
  }
  problem.rows = rows_where(table, options.filters);
  take_out(problem.rows, options.reserved.sealed);
  const std::size_t unanswered = std::erase_if(problem.rows, [&](Row row) {
    return std::ranges::all_of(problem.targets, [&](const TargetColumn& target) { return target.column.missing(row); });
  });
  if (unanswered > 0)
    notes.push_back(std::format("Left out {} with no value for the target.", counted(unanswered, "row")));
  if (options.weight) {
    read_weights(problem, table.at(*options.weight), notes);
  } else {
    problem.weights.assign(table.rows(), 1);
  }
  if (problem.rows.size() < 2) {
    throw Error{"the table has {} with a value for {}. At least 2 are needed.", counted(problem.rows.size(), "row"),
                listed(options.targets)};
  }
  normalise_weights(problem);

  for (TargetColumn& target : problem.targets) {
    target.task = decide_task(target.column, problem.rows, options.task, notes);
    if (target.task == Task::numbers) continue;
    target.column = as_categories(target.column);
    settle_classes(target, problem, options.balance);
  }
  if (options.balance && std::ranges::count(problem.targets, Task::classes, &TargetColumn::task) == 0) {
    throw Error{"--balance weights classes, but the target is a number. Leave it out, or add --task classes."};
  }
  if (const TargetColumn& first = problem.targets[0]; problem.needs_odds)
    check(options.decision, problem.targets.size(),
          {.name = first.column.spec.name, .task = first.task, .classes = first.column.spec.labels});
  choose_inputs(problem, options, notes);
  problem.test = take_out(problem.rows, options.reserved.test);
  problem.excluded = take_out(problem.rows, options.reserved.excluded);
  if (problem.rows.size() < 2)
    throw Error{"that leaves {} to train on. Hold out or exclude fewer.", counted(problem.rows.size(), "row")};
  for (TargetColumn& target : problem.targets) {
    if (target.task == Task::classes) continue;
    if (some_values(target.column, problem.rows, 1).size() < 2)
      throw Error{"the target {} has only one value, so there is nothing to predict. Choose another target.",
                  in_quotes(target.column.spec.name)};
    target.spread = spread_of(take(target.column, problem.rows).numbers);
  }
  return problem;
}

Problem thinned(Problem problem, std::size_t most, std::uint64_t seed) {
  if (problem.rows.size() <= most) return problem;
  const Column& first = problem.targets[0].column;
  std::vector<Rows> classes(first.numeric() ? 1 : first.missing_code() + 1);
  Random{seed}.shuffle(problem.rows);
  for (const Row row : problem.rows) classes[first.numeric() ? 0 : first.codes[row]].push_back(row);

  const double share = static_cast<double>(most) / problem.rows.size();
  const std::size_t spared = most / (4 * classes.size());
  problem.rows.clear();
  problem.excluded = spaced(problem.excluded, std::ceil(share * problem.excluded.size()));
  for (const Rows& members : classes) {
    const std::size_t kept = std::min(members.size(), std::max<std::size_t>(spared, share * members.size() + 1));
    for (const Row row : std::span{members}.first(kept)) {
      problem.weights[row] *= static_cast<double>(members.size()) / kept;
      problem.rows.push_back(row);
    }
  }
  std::ranges::sort(problem.rows);
  normalise_weights(problem);
  return problem;
}

}  // namespace limpid
