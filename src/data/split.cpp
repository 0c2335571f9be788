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

std::vector<Rows> deal_rows(const Rows& rows, std::size_t folds) {
  std::vector<Rows> held_out(folds);
  for (std::size_t i = 0; i < rows.size(); ++i) held_out[i % folds].push_back(rows[i]);
  return held_out;
}

std::vector<Rows> deal_groups(Rows rows, const Column& column, std::size_t folds, Random& random) {
  sort_by(column, rows);
  std::vector<Rows> groups;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i == 0 || sort_key(column, rows[i]) != sort_key(column, rows[i - 1])) groups.emplace_back();
    groups.back().push_back(rows[i]);
  }
  random.shuffle(groups);
  std::ranges::stable_sort(groups, std::greater{}, &Rows::size);
  std::vector<Rows> held_out(folds);
  for (const Rows& group : groups) {
    Rows& smallest = *std::ranges::min_element(held_out, {}, &Rows::size);
    smallest.insert(smallest.end(), group.begin(), group.end());
  }
  return held_out;
}

std::vector<Split> split_in_time(Rows rows, const SplitOptions& options) {
  const Column& time = *options.time;
  if (time.spec.kind == Kind::category) {
    throw Error{
        "column {} cannot order the rows in time: it holds neither numbers nor dates. Give its order with --order.",
        in_quotes(time.spec.name)};
  }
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
    if (options.groups != nullptr) {
      Rows held = split.held_out;
      sort_by(*options.groups, held);
      const auto group = [&](Row row) { return sort_key(*options.groups, row); };
      std::erase_if(split.training, [&](Row row) { return std::ranges::binary_search(held, group(row), {}, group); });
    }
    std::ranges::sort(split.training);
    std::ranges::sort(split.held_out);
    splits.push_back(std::move(split));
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
  for (const Column* column : {options.groups, options.time}) {
    if (column != nullptr) require_values(*column, rows);
  }
  const auto split = options.time != nullptr ? split_in_time : split_at_random;
  std::vector<Split> splits = split({rows.begin(), rows.end()}, options);
  std::erase_if(splits, [](const Split& each) { return each.training.empty() || each.held_out.empty(); });
  return splits;
}

}  // namespace limpid
