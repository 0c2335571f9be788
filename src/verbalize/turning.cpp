#include <algorithm>
#include <set>

#include "limpid/core/predict.hpp"
#include "limpid/core/training/goal.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/explain.hpp"
#include "limpid/verbalize/phrases.hpp"

namespace limpid {
namespace {

constexpr std::size_t most_changes = 8;
constexpr std::size_t trials_per_round = 200'000;
constexpr std::size_t rows_for_a_range = 20;

/// A column that may change. Its values are numbers, or codes into `spec.labels`.
struct Lever {
  ColumnSpec spec;
  double own = 0;
  std::vector<double> choices;
  double spread = 1;
  /// Numbers are multiples of 10 to this power.
  int precision = 0;

  /// A new category, or a number in place of a gap, counts as one spread.
  [[nodiscard]] double distance(double value) const {
    return is_numeric(spec.kind) && !std::isnan(value - own) ? std::abs(value - own) / spread : 1;
  }
};

Lever category_lever(const Model& model, const Column& column, Row row) {
  // The categories that the rules name, and one that they do not.
  std::vector<std::string> cells{column.text(row)};
  for (const Unit& unit : model.network.units()) {
    if (unit.input && unit.input->column == column.spec.name)
      std::ranges::copy(unit.input->categories, std::back_inserter(cells));
  }
  std::set<std::string> named;
  for (std::size_t i = 1; i < cells.size(); ++i) named.insert(category_key(cells[i]));
  for (const auto* labels : {&column.spec.labels, &model.column(column.spec.name).labels}) {
    const auto other =
        std::ranges::find_if(*labels, [&](const auto& label) { return !named.contains(category_key(label)); });
    if (other != labels->end()) cells.push_back(*other);
  }
  const Column merged = category_column(column.spec.name, cells);
  Lever lever{.spec = merged.spec, .own = static_cast<double>(merged.codes[0])};
  for (std::uint32_t code = 0; code < merged.missing_code(); ++code) {
    if (code != merged.codes[0]) lever.choices.push_back(code);
  }
  return lever;
}

Lever number_lever(const Model& model, const Column& column, Row row) {
  Lever lever{.spec = column.spec, .own = column.numbers[row]};
  std::vector<double> thresholds;
  for (const Unit& unit : model.network.units()) {
    if (!unit.is_cell_unit() || model.network[unit.links[0].source].input != Input{.column = column.spec.name})
      continue;
    thresholds.push_back(threshold_of(unit));
  }
  std::vector<double> values = column.numbers;
  std::erase_if(values, [](double value) { return std::isnan(value); });
  const bool has_range = values.size() >= rows_for_a_range;
  if (!has_range) values.insert(values.end(), thresholds.begin(), thresholds.end());
  if (values.empty()) return lever;
  std::ranges::sort(values);

  const double size = std::max({std::abs(values.front()), std::abs(values.back()), std::numeric_limits<double>::min()});
  lever.spread = std::max(has_range ? spread_of(values).deviation : size, size * 1e-9);
  const int finest = leading_power(lever.spread) - 3;
  lever.precision = std::max(finest, std::min(0, leading_power(size)));
  for (const double value : values) {
    while (lever.precision > finest && round_to_power(value, lever.precision) != value) --lever.precision;
  }

  std::set<double> choices;
  const auto offer = [&](double value) { choices.insert(round_to_power(value, lever.precision)); };
  constexpr std::size_t steps = 10;
  for (std::size_t i = 0; i <= steps; ++i)
    offer(has_range ? values[(values.size() - 1) * i / steps] : 2 * size * i / steps + std::min(values[0], 0.0) * 2);
  for (const double threshold : thresholds) {
    for (const double side : {-1, 0, 1}) {
      const double value = threshold + side * std::pow(10.0, lever.precision);
      if (!has_range || (value >= values.front() && value <= values.back())) offer(value);
    }
  }
  std::ranges::copy_if(choices, std::back_inserter(lever.choices), [&](double value) { return value != lever.own; });
  return lever;
}

struct Trial {
  /// Levers in ascending order, each with its new value.
  std::vector<std::pair<std::size_t, double>> changes;
  double distance = 0;
  /// How far the original answer still leads, in points.
  double lead = 0;
  std::uint32_t answer = 0;
};

class TurnSearch {
 public:
  TurnSearch(Model model, std::size_t target, const Table& table, Row row) : model_{std::move(model)} {
    model_.targets = {model_.targets[target]};
    for (const std::string& name : model_.inputs()) {
      const Column& column = table.at(name);
      levers_.push_back(column.numeric() ? number_lever(model_, column, row) : category_lever(model_, column, row));
    }
    original_ = predict(model_, table, {&row, 1})[0].classes[0];
  }

  [[nodiscard]] std::optional<Turn> run() const {
    std::vector<Trial> beam(1);
    for (std::size_t depth = 0; depth < most_changes && !beam.empty(); ++depth) {
      beam = extend(beam);
      evaluate(beam);
      std::ranges::stable_sort(beam, {}, [&](const Trial& trial) {
        return std::pair{trial.answer == original_ ? trial.lead : -1, trial.distance};
      });
      if (!beam.empty() && beam[0].answer != original_) return describe(smallest(beam));
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::vector<Trial> extend(const std::vector<Trial>& beam) const {
    std::vector<Trial> longer;
    for (const Trial& trial : beam) {
      for (std::size_t i = 0; i < levers_.size() && longer.size() < trials_per_round; ++i) {
        if (std::ranges::count(trial.changes, i, &std::pair<std::size_t, double>::first) > 0) continue;
        for (const double value : levers_[i].choices) {
          Trial& next = longer.emplace_back(trial.changes, trial.distance + levers_[i].distance(value));
          next.changes.emplace_back(i, value);
          std::ranges::sort(next.changes);
        }
      }
    }
    std::ranges::sort(longer, {}, &Trial::changes);
    longer.erase(std::ranges::unique(longer, {}, &Trial::changes).begin(), longer.end());
    return longer;
  }

  [[nodiscard]] Table to_table(std::span<const Trial> trials) const {
    std::vector<std::vector<double>> cells;
    cells.reserve(levers_.size());
    for (const Lever& lever : levers_) cells.emplace_back(trials.size(), lever.own);
    for (std::size_t row = 0; row < trials.size(); ++row) {
      for (const auto& [lever, value] : trials[row].changes) cells[lever][row] = value;
    }
    std::vector<Column> columns;
    for (std::size_t i = 0; i < levers_.size(); ++i) {
      Column& column = columns.emplace_back(levers_[i].spec);
      if (column.numeric()) {
        column.numbers = std::move(cells[i]);
      } else {
        column.codes.assign(cells[i].begin(), cells[i].end());
      }
    }
    return {std::move(columns), trials.size()};
  }

  void evaluate(std::span<Trial> trials) const {
    const Table table = to_table(trials);
    const Rows rows = table.all_rows();
    const Target& target = model_.targets[0];
    const Answers answers = predict(model_, table, rows, Chances::with_points)[0];
    const std::size_t outputs = target.outputs.size();
    for (std::size_t i = 0; i < trials.size(); ++i) {
      // An undecided row has not turned yet.
      trials[i].answer = !answers.undecided.empty() && answers.undecided[i] ? original_ : answers.classes[i];
      trials[i].lead = std::max(
          lead_of(target, std::span{answers.points}.subspan(i * outputs, outputs), original_) + target.least_lead, 0.0);
    }
  }

  /// Moves each changed number back towards the row's own for as long as the answer stays turned.
  void shrink(Trial& trial) const {
    trial.distance = 0;
    for (std::size_t i = 0; i < trial.changes.size(); ++i) {
      const Lever& lever = levers_[trial.changes[i].first];
      for (double near = lever.own; is_numeric(lever.spec.kind) && !std::isnan(near);) {
        Trial halfway = trial;
        const double far = trial.changes[i].second;
        const double middle = halfway.changes[i].second = round_to_power(near / 2 + far / 2, lever.precision);
        if (middle <= std::min(near, far) || middle >= std::max(near, far)) break;
        evaluate({&halfway, 1});
        if (halfway.answer == original_) {
          near = middle;
        } else {
          trial = halfway;
        }
      }
      trial.distance += lever.distance(trial.changes[i].second);
    }
  }

  [[nodiscard]] Trial smallest(std::vector<Trial>& trials) const {
    constexpr std::size_t most_shrunk = 100;
    std::erase_if(trials, [&](const Trial& trial) { return trial.answer == original_; });
    trials.resize(std::min(trials.size(), most_shrunk));
    for (Trial& trial : trials) shrink(trial);
    return std::ranges::min(trials, {}, &Trial::distance);
  }

  [[nodiscard]] Turn describe(const Trial& trial) const {
    const Table before_and_after = to_table(std::vector{Trial{}, trial});
    Turn turn{.answer = model_.targets[0].classes[trial.answer]};
    for (const auto& [lever, value] : trial.changes) {
      const Column& column = before_and_after.columns()[lever];
      turn.changes.push_back({column.spec.name, column.text(0), column.text(1)});
    }
    return turn;
  }

  Model model_;
  std::vector<Lever> levers_;
  std::uint32_t original_ = 0;
};

}  // namespace

std::optional<Turn> smallest_turn(const Model& model, std::size_t target, const Table& table, Row row) {
  if (model.targets.at(target).task != Task::classes) return std::nullopt;
  return TurnSearch{model, target, table, row}.run();
}

}  // namespace limpid
