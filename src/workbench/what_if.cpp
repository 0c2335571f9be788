#include "limpid/workbench/what_if.hpp"

#include <algorithm>

#include "limpid/data/decimal.hpp"
#include "limpid/data/split.hpp"
#include "limpid/data/text.hpp"
#include "limpid/prune/study.hpp"
#include "limpid/workbench/appraisal.hpp"

namespace limpid::workbench {
namespace {

constexpr std::size_t most_rows_sampled = 1000;

Case::Dial dial_for(const Column& sample) {
  Case::Dial dial{sample.spec, missing_number};
  if (!sample.numeric()) {
    std::vector<std::size_t> counts(sample.missing_code() + 1);
    for (const std::uint32_t code : sample.codes) ++counts[code];
    dial.high = sample.missing_code() - 1.0;
    if (dial.high >= 0) dial.value = std::max_element(counts.begin(), counts.end() - 1) - counts.begin();
    return dial;
  }
  std::vector<double> values = sample.numbers;
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return dial;
  std::ranges::sort(values);
  std::tie(dial.low, dial.value, dial.high) = std::tuple{values.front(), values[values.size() / 2], values.back()};
  const bool is_whole = std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
  if (dial.high > dial.low) dial.precision = leading_power(dial.high / 2 - dial.low / 2) - 2;
  if (is_whole) dial.precision = std::max(dial.precision, 0);
  return dial;
}

}  // namespace

Case::Case(Shared<Model> model, const State& state, std::optional<Row> row) : model_{std::move(model)} {
  const Table& table = state.table();
  const Rows rows = spaced(state.data->open_rows(), most_rows_sampled);
  for (const std::string& name : model_->inputs()) {
    const Column& column = table.at(name);
    Dial& dial = dials.emplace_back(dial_for(sample_.emplace_back(take(column, rows))));
    if (row && *row < table.rows())
      dial.value = column.missing(*row) ? missing_number : column.numeric() ? column.numbers[*row] : column.codes[*row];
  }
}

Table Case::with_case() const {
  std::vector<Column> columns = sample_;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    Column& column = columns[i];
    const double value = dials[i].value;
    column.spec.has_missing |= std::isnan(value);
    if (column.numeric()) {
      column.numbers.push_back(value);
    } else {
      column.codes.push_back(std::isnan(value) ? column.missing_code() : static_cast<std::uint32_t>(value));
    }
  }
  const std::size_t rows = columns.empty() ? 1 : columns[0].size();
  return {std::move(columns), rows};
}

std::vector<std::string> Case::answers() const {
  const Table table = with_case();
  const std::vector<Answers> all = predict(*model_, table, Rows{static_cast<Row>(table.rows() - 1)}, Chances::with);
  std::vector<std::string> texts;
  for (std::size_t t = 0; t < all.size(); ++t) {
    const Target& target = model_->targets[t];
    texts.push_back(std::format("{} is {}", target.name, answer_text(target, all[t], 0)));
    if (!all[t].chances.empty())
      texts.back() += std::format(" (chance {})", format_percent(all[t].chances[all[t].classes[0]]));
  }
  return texts;
}

Chart Case::response(std::span<const std::string> columns, bool on_average) const {
  const Table table = with_case();
  Rows rows = table.all_rows();
  rows.erase(on_average ? rows.end() - 1 : rows.begin(), on_average ? rows.end() : rows.end() - 1);
  const Table curves = what_if(*model_, table, rows, columns);
  return chart_of(curves, columns.size(),
                  curves.columns().size() == columns.size() + 1 ? curves.columns().back().spec.name : "");
}

}  // namespace limpid::workbench
