#include "limpid/data/split.hpp"

#include <algorithm>
#include <limits>

#include "limpid/data/error.hpp"
#include "limpid/data/random.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

double sort_key(const Column& column, Row row) {
  if (column.missing(row)) return std::numeric_limits<double>::infinity();
  return column.numeric() ? column.numbers[row] : column.codes[row];
}

void sort_by(const Column& column, Rows& rows) {
  std::ranges::stable_sort(rows, {}, [&](Row row) { return sort_key(column, row); });
}

void require_values(const Column& column, std::span<const Row> rows) {
  for (const Row row : rows) {
    if (column.missing(row)) {
      throw Error{
          "row {}: column {} is empty, but it decides which rows are held out. Fill it in, or leave such rows "
          "out with --where.",
          row + 1, in_quotes(column.spec.name)};
    }
  }
}

void check(const SplitOptions& options, std::span<const Row> rows) {
  for (const Column* column : {options.groups, options.time}) {
    if (column != nullptr) require_values(*column, rows);
  }
  if (options.time != nullptr && options.time->spec.kind == Kind::category) {
    throw Error{
        "column {} cannot order the rows in time: it holds neither numbers nor dates. Give its order with --order.",
        in_quotes(options.time->spec.name)};
  }
}

std::vector<Rows> deal_rows(const Rows& rows, std::size_t folds) {
  std::vector<Rows> held_out(folds);
  for (std::size_t i = 0; i < rows.size(); ++i) held_out[i % folds].push_back(rows[i]);
  return held_out;
}

/// In ascending order of the value.
std::vector<Rows> group_by(const Column& column, Rows rows) {
  sort_by(column, rows);
  std::vector<Rows> groups;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i == 0 || sort_key(column, rows[i]) != sort_key(column, rows[i - 1])) groups.emplace_back();
    groups.back().push_back(rows[i]);
  }
  return groups;
}

std::vector<Rows> deal_groups(Rows rows, const Column& column, std::size_t folds, Random& random) {
  std::vector<Rows> groups = group_by(column, std::move(rows));
  random.shuffle(groups);
  std::ranges::stable_sort(groups, std::greater{}, &Rows::size);
  std::vector<Rows> held_out(folds);
  for (const Rows& group : groups) {
    Rows& smallest = *std::ranges::min_element(held_out, {}, &Rows::size);
    smallest.insert(smallest.end(), group.begin(), group.end());
  }
  return held_out;
}

/// Takes the groups that are held out from the training rows too, and puts both in the table's order.
Split kept_apart(Split split, const SplitOptions& options) {
  if (options.groups != nullptr) {
    Rows held = split.held_out;
    sort_by(*options.groups, held);
    const auto group = [&](Row row) { return sort_key(*options.groups, row); };
    std::erase_if(split.training, [&](Row row) { return std::ranges::binary_search(held, group(row), {}, group); });
  }
  std::ranges::sort(split.training);
  std::ranges::sort(split.held_out);
  return split;
}

std::vector<Split> split_in_time(Rows rows, const SplitOptions& options) {
  const Column& time = *options.time;
  sort_by(time, rows);
  const auto block_start = [&](std::size_t block) {
    if (block == options.folds) return rows.end();
    const Row first = rows[rows.size() * (options.folds + block) / (2 * options.folds)];
    return std::ranges::lower_bound(rows, sort_key(time, first), {}, [&](Row row) { return sort_key(time, row); });
  };
  std::vector<Split> splits;
  // The latest block comes first: it is the best guide for a caller that uses only one.
  for (std::size_t block = options.folds; block-- > 0;) {
    Split split{{rows.begin(), block_start(block)}, {block_start(block), block_start(block + 1)}};
    splits.push_back(kept_apart(std::move(split), options));
  }
  return splits;
}

std::vector<Split> split_at_random(Rows rows, const SplitOptions& options) {
  std::ranges::sort(rows);
  Random random{options.seed};
  Rows shuffled = rows;
  random.shuffle(shuffled);
  if (options.strata != nullptr) sort_by(*options.strata, shuffled);
  std::vector<Rows> folds = options.groups != nullptr ? deal_groups(shuffled, *options.groups, options.folds, random)
                                                      : deal_rows(shuffled, options.folds);
  std::vector<Split> splits;
  for (Rows& held_out : folds) {
    Split& split = splits.emplace_back(Split{.held_out = std::move(held_out)});
    std::ranges::sort(split.held_out);
    std::ranges::set_difference(rows, split.held_out, std::back_inserter(split.training));
  }
  return splits;
}

}  // namespace

std::vector<Split> make_splits(std::span<const Row> rows, const SplitOptions& options) {
  if (rows.empty() || options.folds == 0) return {};
  check(options, rows);
  const auto split = options.time != nullptr ? split_in_time : split_at_random;
  std::vector<Split> splits = split({rows.begin(), rows.end()}, options);
  std::erase_if(splits, [](const Split& each) { return each.training.empty() || each.held_out.empty(); });
  return splits;
}

Rows spaced(std::span<const Row> rows, std::size_t most) {
  Rows some(std::min(rows.size(), most));
  for (std::size_t i = 0; i < some.size(); ++i) some[i] = rows[i * rows.size() / some.size()];
  return some;
}

Split hold_out(std::span<const Row> rows, double share, const SplitOptions& options) {
  if (share <= 0) return {{rows.begin(), rows.end()}, {}};
  check(options, rows);
  Random random{options.seed};
  Rows shuffled{rows.begin(), rows.end()};
  random.shuffle(shuffled);
  Split split;
  if (const Column* together = options.time != nullptr ? options.time : options.groups) {
    std::vector<Rows> groups = group_by(*together, shuffled);
    if (options.time == nullptr) random.shuffle(groups);
    for (std::size_t i = groups.size(); i-- > 0;) {
      Rows& side = i > 0 && split.held_out.size() < share * rows.size() ? split.held_out : split.training;
      side.insert(side.end(), groups[i].begin(), groups[i].end());
    }
  } else {
    if (options.strata != nullptr) sort_by(*options.strata, shuffled);
    for (std::size_t i = 0; i < shuffled.size(); ++i)
      (i > 0 && split.held_out.size() + 0.5 <= share * (i + 1) ? split.held_out : split.training)
          .push_back(shuffled[i]);
  }
  return kept_apart(std::move(split), options);
}

}  // namespace limpid
