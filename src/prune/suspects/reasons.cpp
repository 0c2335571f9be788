#include "suspects/reasons.hpp"

#include <algorithm>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

constexpr std::size_t neighbours_named = 5;
constexpr std::size_t most_cells_counted = 2'000'000;

std::vector<double> present_values(const Column& column, std::span<const Row> rows, std::size_t stride) {
  std::vector<double> values;
  for (std::size_t i = 0; i < rows.size(); i += stride) {
    if (!column.missing(rows[i])) values.push_back(column.numbers[rows[i]]);
  }
  return values;
}

}  // namespace

std::map<Row, StrayCell> find_stray_cells(const Problem& problem) {
  std::map<Row, StrayCell> strays;
  for (const Column* column : problem.inputs) {
    if (!column->numeric()) continue;
    std::vector<double> values = present_values(*column, problem.rows, 1);
    // Up to this many at each end can be strays, so that two like typing errors do not hide each other.
    const std::size_t few = std::min<std::size_t>(values.size() / 30, 3);
    if (few == 0) continue;
    std::ranges::nth_element(values, values.begin() + few);
    const double low = values[few];
    std::ranges::nth_element(values, values.end() - 1 - few);
    const double high = values[values.size() - 1 - few];
    // In a column with a long tail, a far value is no surprise.
    const std::size_t inner = std::ranges::count_if(
        values, [&](double value) { return value > std::lerp(low, high, 0.25) && value < std::lerp(low, high, 0.75); });
    if (20 * inner < values.size()) continue;
    for (const Row row : problem.rows) {
      const double value = column->numbers[row];
      if (value > high + 2 * (high - low) || value < low - 2 * (high - low)) strays.try_emplace(row, column, low, high);
    }
  }
  return strays;
}

std::size_t Reasons::Bands::of(const Column& column, Row row) const {
  if (!column.numeric()) return column.codes[row];
  return column.missing(row) ? starts.size() + 1
                             : std::ranges::upper_bound(starts, column.numbers[row]) - starts.begin();
}

Reasons::Reasons(const Problem& problem, const Panel& panel, const std::map<Row, StrayCell>& strays,
                 std::span<const Contradiction> contradictions)
    : problem_{problem}, target_{problem.targets[0]}, panel_{panel}, strays_{strays}, class_sizes_(target_.outputs()) {
  for (const Contradiction& group : contradictions) {
    const std::string lowest = target_.column.text(group.rows.front());
    for (const Row row : group.rows)
      rivals_[row] = target_.column.text(row) == lowest ? group.rows.back() : group.rows.front();
  }
  if (target_.task == Task::numbers) return;
  for (const Row row : problem.rows) ++class_sizes_[target_.column.codes[row]];
  for (const Column* column : problem.inputs) {
    Bands& bands = bands_.emplace_back();
    if (column->numeric()) {
      std::vector<double> values = present_values(*column, problem.rows, 1 + problem.rows.size() / 500);
      std::ranges::sort(values);
      constexpr std::size_t count = 8;
      for (std::size_t band = 1; band < count && !values.empty(); ++band)
        bands.starts.push_back(values[band * values.size() / count]);
    }
    const std::size_t cells =
        (column->numeric() ? bands.starts.size() + 2 : column->missing_code() + 1) * target_.outputs();
    if (cells > most_cells_counted) continue;
    bands.counts.resize(cells);
    for (const Row row : problem.rows)
      ++bands.counts[bands.of(*column, row) * target_.outputs() + target_.column.codes[row]];
  }
}

std::string Reasons::spelled(const Column& column, Row row) const {
  return column.missing(row) ? "missing" : column.numeric() ? column.text(row) : in_quotes(column.text(row));
}

std::string Reasons::answer(const Opinion& opinion, std::size_t position) const {
  const auto own = std::span{opinion}.subspan(position * target_.outputs(), target_.outputs());
  if (target_.task == Task::classes) return target_.column.spec.labels[std::ranges::max_element(own) - own.begin()];
  const double error = panel_.verdicts.errors[position] * target_.spread.deviation;
  return format_number(round_to_power(target_.spread.mean + own[0] * target_.spread.deviation,
                                      leading_power(std::max(error, 1e-300)) - 1));
}

std::string Reasons::telling_cell(Row row, std::uint32_t expected) const {
  const std::uint32_t given = target_.column.codes[row];
  // Twice as common for the expected class, at the least.
  double strongest = 2;
  std::string text;
  for (std::size_t c = 0; c < bands_.size(); ++c) {
    if (bands_[c].counts.empty()) continue;
    const Column& column = *problem_.inputs[c];
    const std::uint32_t* counts = &bands_[c].counts[bands_[c].of(column, row) * target_.outputs()];
    const double odds = counts[expected] / class_sizes_[expected] / ((counts[given] + 1.0) / class_sizes_[given]);
    if (odds <= strongest) continue;
    strongest = odds;
    text = std::format("{} is {}, {} in {} {} rows and {} other {}", column.spec.name, spelled(column, row),
                       column.numeric() ? "much as" : "as", counts[expected],
                       in_quotes(target_.column.spec.labels[expected]), counts[given] - 1,
                       in_quotes(target_.column.spec.labels[given]));
  }
  return text;
}

std::vector<std::string> Reasons::class_reasons(std::size_t position) const {
  const Row row = problem_.rows[position];
  const auto chances = std::span{panel_.verdicts.expected}.subspan(position * target_.outputs(), target_.outputs());
  const std::uint32_t expected = std::ranges::max_element(chances) - chances.begin();
  if (expected == target_.column.codes[row]) return {};
  std::vector<std::string> parts;
  if (std::string cell = telling_cell(row, expected); !cell.empty()) parts.push_back(std::move(cell));
  const Neighbours& nearest = panel_.neighbours[position];
  const auto named = std::span{nearest.rows}.first(std::min(nearest.count, neighbours_named));
  const std::size_t alike =
      std::ranges::count_if(named, [&](Row other) { return target_.column.codes[other] == expected; });
  if (2 * alike > named.size())
    parts.push_back(std::format("{} of {} similar rows are {}", alike, named.size(),
                                in_quotes(target_.column.spec.labels[expected])));
  if (parts.empty())
    parts.push_back(std::format("its columns together give {} a chance of {}", spelled(target_.column, row),
                                format_percent(chances[target_.column.codes[row]])));
  return parts;
}

std::vector<std::string> Reasons::number_reasons(std::size_t position) const {
  const Row row = problem_.rows[position];
  const Verdicts& verdicts = panel_.verdicts;
  const double errors = (target_.standardised(row) - verdicts.expected[position]) / verdicts.errors[position];
  if (std::abs(errors) < 2) return {};
  std::vector<std::string> parts{std::format("{} times the usual error too {}",
                                             format_number(round_to_digits(std::abs(errors), 2)),
                                             errors > 0 ? "high" : "low")};
  const double ratio =
      target_.column.numbers[row] / (target_.spread.mean + verdicts.expected[position] * target_.spread.deviation);
  if (const double power = ratio > 0 ? std::log10(ratio) : 0;
      std::abs(power) > 0.85 && std::abs(power - std::round(power)) < 0.15 && std::abs(errors) > 4)
    parts.emplace_back("perhaps a slipped decimal mark");
  const Neighbours& nearest = panel_.neighbours[position];
  if (nearest.count == 0) return parts;
  const auto [low, high] = std::ranges::minmax(std::span{nearest.rows}.first(std::min(nearest.count, neighbours_named)),
                                               {}, [&](Row other) { return target_.column.numbers[other]; });
  parts.push_back(std::format("similar rows have {} to {}", target_.column.text(low), target_.column.text(high)));
  return parts;
}

std::string Reasons::reason(std::size_t position) const {
  const Row row = problem_.rows[position];
  std::vector<std::string> parts = target_.task == Task::classes ? class_reasons(position) : number_reasons(position);
  if (const auto rival = rivals_.find(row); rival != rivals_.end())
    parts.insert(parts.begin(), std::format("row {} has the same inputs and {}", rival->second + 1,
                                            spelled(target_.column, rival->second)));
  if (const auto stray = strays_.find(row); stray != strays_.end()) {
    const auto& [column, low, high] = stray->second;
    parts.insert(parts.begin(),
                 std::format("{} is {}, where nearly all rows have {} to {}", column->spec.name, column->text(row),
                             format_cell(low, column->spec.kind), format_cell(high, column->spec.kind)));
  }
  return joined(parts, "; ");
}

}  // namespace limpid
