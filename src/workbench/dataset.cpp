#include "limpid/workbench/dataset.hpp"

#include <algorithm>
#include <ranges>

#include "limpid/data/filter.hpp"
#include "limpid/data/split.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "limpid/workbench/model_tables.hpp"

namespace limpid::workbench {
namespace {

Rows rows_of(const SeenRows& record) {
  Rows rows;
  for (const auto& [first, end] : record.runs) {
    for (Row row = first; row < end; ++row) rows.push_back(row);
  }
  return rows;
}

Rows without(Rows rows, const Rows& others) {
  std::erase_if(rows, [&](Row row) { return std::ranges::binary_search(others, row); });
  return rows;
}

Rows united(const Rows& a, const Rows& b) {
  Rows rows;
  std::ranges::set_union(a, b, std::back_inserter(rows));
  return rows;
}

void read(Dataset& data, const Dataset* other, Notes& notes) {
  std::error_code unknown;
  data.written = std::filesystem::last_write_time(data.setup.file, unknown);
  const bool is_at_hand = other != nullptr && other->table && other->setup.file == data.setup.file &&
                          other->setup.reading == data.setup.reading && other->written == data.written;
  data.table =
      is_at_hand ? other->table : std::make_shared<const Table>(read_table(data.setup.file, data.setup.reading, notes));
}

/// Whether the reserved rows are still where they were.
bool recognises(const Dataset& data, const Table& table) {
  return std::ranges::all_of(std::array{&data.test, &data.confirmation}, [&](const SeenRows* record) {
    const auto found = static_cast<std::size_t>(std::ranges::count(find_seen({record, 1}, table), true));
    return table.rows() >= record->table_rows && found == rows_of(*record).size();
  });
}

bool holds_out_alike(const Setup& a, const Setup& b) {
  return std::tie(a.roles.group, a.roles.time, a.shares.test, a.shares.confirmation, a.seed) ==
         std::tie(b.roles.group, b.roles.time, b.shares.test, b.shares.confirmation, b.seed);
}

/// The sets that the first model with unseen rows in this table was made with.
std::optional<Sets> inherited_sets(const Setup& setup, const Table& table, const Rows& rows,
                                   std::span<const Model* const> models) {
  for (const Model* model : models) {
    if (model->roles.group != setup.roles.group || model->roles.time != setup.roles.time ||
        setup.shares.confirmation == 0)
      continue;
    Sets sets = sets_by_record(*model, table, rows);
    if (sets.training.size() >= rows.size() / 2 &&
        sets.confirmation.size() >= std::max<std::size_t>(rows.size() / 20, 1))
      return sets;
  }
  return std::nullopt;
}

/// The `models` are those whose own sets may be taken over.
void reserve(Dataset& data, std::span<const Model* const> models, Notes& notes) {
  const Setup& setup = data.setup;
  const Table& table = *data.table;
  const Column& target = table.at(setup.targets[0]);
  Rows rows = rows_where(table, setup.roles.filters);
  std::erase_if(rows, [&](Row row) { return target.missing(row); });
  const SplitOptions how{.strata = &target,
                         .groups = setup.roles.group ? &table.at(*setup.roles.group) : nullptr,
                         .time = setup.roles.time ? &table.at(*setup.roles.time) : nullptr,
                         .seed = setup.seed};
  const std::optional<Sets> inherited = inherited_sets(setup, table, rows, models);
  Sets sets = inherited ? *inherited : divide(rows, how, setup.shares);
  if (inherited) notes.emplace_back("The rows that the model has not seen are its confirmation rows here too.");
  if (inherited && sets.test.empty() && setup.shares.test > 0) {
    Split halves = hold_out(sets.confirmation, 0.5, how);
    std::tie(sets.test, sets.confirmation) = std::pair{std::move(halves.training), std::move(halves.held_out)};
    notes.back() = "The rows that the model has not seen are shared out as test and confirmation rows.";
  }
  std::vector<std::string> columns;
  for (const Column& column : table.columns()) columns.push_back(column.spec.name);
  data.test = record_seen(table, sets.test, columns);
  data.confirmation = record_seen(table, sets.confirmation, columns);
  data.apart = record_seen(table, without(rows, united(sets.training, united(sets.test, sets.confirmation))), {});
}

void share_out(Dataset& data) {
  const Rows passing = rows_where(*data.table, data.setup.roles.filters);
  const Rows failing = without(data.table->all_rows(), passing);
  const Rows test = rows_of(data.test);
  data.sealed = united(rows_of(data.confirmation), rows_of(data.apart));
  data.sets = {without(passing, united(test, data.sealed)), without(test, failing),
               without(rows_of(data.confirmation), failing)};
}

}  // namespace

Rows Dataset::open_rows() const { return united(sets.training, sets.test); }

Rows Dataset::unsealed_rows(const Table& other) const {
  const std::vector<bool> is_sealed = find_seen({&confirmation, 1}, other);
  Rows rows = other.all_rows();
  std::erase_if(rows, [&](Row row) { return is_sealed[row]; });
  return rows;
}

FitOptions Dataset::options(const Rows& excluded) const {
  FitOptions result{.targets = setup.targets,
                    .task = setup.task,
                    .filters = setup.roles.filters,
                    .weight = setup.roles.weight,
                    .group = setup.roles.group,
                    .time = setup.roles.time,
                    .balance = setup.roles.balance,
                    .reserved = {rows_of(test), sealed, excluded}};
  for (const std::string& text : setup.derived) result.derived.push_back(parse_derived(text));
  return result;
}

Dataset open_dataset(Setup setup, const Dataset* before, std::span<const Model* const> models, Notes& notes) {
  if (setup.targets.empty()) throw Error{"no target is given. Name the column to predict."};
  setup.file = std::filesystem::absolute(setup.file).lexically_normal();
  Dataset data{std::move(setup)};
  read(data, before, notes);
  const bool is_known = before != nullptr && !models.empty() && recognises(*before, *data.table);
  if (is_known && holds_out_alike(before->setup, data.setup)) {
    std::tie(data.test, data.confirmation, data.apart) = std::tie(before->test, before->confirmation, before->apart);
  } else {
    reserve(data, is_known ? models.first(0) : models, notes);
    if (is_known)
      notes.emplace_back(
          "Other rows are reserved now. The models so far are not scored on rows that they, or you, have seen.");
  }
  share_out(data);
  // A fault in a derived column shows now, and not at every fit.
  std::ignore = data.options({});
  return data;
}

Dataset reopen_dataset(Dataset saved, const Dataset* other) {
  try {
    Notes unsaid;
    read(saved, other, unsaid);
    if (!recognises(saved, *saved.table) || saved.apart.table_rows > saved.table->rows())
      throw Error{"{} no longer has the rows that it had.", saved.setup.file.string()};
    share_out(saved);
  } catch (const Error& error) {
    saved.table.reset();
    saved.trouble = error.what();
  }
  return saved;
}

std::vector<std::string> likely_targets(const Table& table) {
  for (const Column& column : std::views::reverse(table.columns())) {
    if (column.spec.set_aside.empty() && column.spec.kind != Kind::date) return {column.spec.name};
  }
  return {};
}

std::string summary_of(const Column& column) {
  std::size_t missing = 0;
  double low = missing_number;
  double high = missing_number;
  for (Row row = 0; row < column.size(); ++row) missing += column.missing(row) ? 1 : 0;
  for (const double number : column.numbers)
    std::tie(low, high) = std::pair{std::fmin(low, number), std::fmax(high, number)};
  if (missing == column.size()) return "empty";
  const std::string values = column.numeric()
                                 ? format_cell(low, column.spec.kind) + " to " + format_cell(high, column.spec.kind)
                                 : listed(column.spec.labels);
  return missing == 0 ? values : std::format("{}; {} missing", values, missing);
}

Setup setup_for(const Model& model, const std::filesystem::path& file) {
  Setup setup{.file = file, .reading = reading_for(model, {}, true), .roles = model.roles};
  for (const Target& target : model.targets) setup.targets.push_back(target.name);
  for (const ColumnSpec& column : model.schema) {
    if (column.set_aside == ignored_on_request) setup.reading.ignored.push_back(column.name);
  }
  return setup;
}

}  // namespace limpid::workbench
