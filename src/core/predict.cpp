#include "limpid/core/predict.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "limpid/core/evaluator.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

void append_numbers(const Target& target, std::span<const double> points, std::vector<double>& numbers) {
  if (const auto& growth = target.growth) {
    for (const double each : points)
      numbers.push_back(std::min(growth->base * std::exp2(each / growth->doubling), growth->most));
  } else {
    numbers.insert(numbers.end(), points.begin(), points.end());
  }
}

void choose_classes(const Target& target, const Evaluator& evaluator, std::span<std::uint32_t> classes) {
  const auto first = evaluator.values(target.outputs[0]);
  if (target.has_cutoff()) {
    for (std::size_t i = 0; i < classes.size(); ++i) classes[i] = first[i] - target.cutoff >= -sum_tolerance ? 1 : 0;
    return;
  }
  std::vector<double> most(first.begin(), first.end());
  for (std::uint32_t k = 1; k < target.outputs.size(); ++k) {
    const auto points = evaluator.values(target.outputs[k]);
    for (std::size_t i = 0; i < classes.size(); ++i) {
      const bool leads = points[i] - most[i] > sum_tolerance;
      classes[i] = leads ? k : classes[i];
      most[i] = leads ? points[i] : most[i];
    }
  }
}

/// Whatever needs all the points of a row at once.
void weigh_points(const Target& target, const Evaluator& evaluator, std::size_t first, Answers& answers) {
  std::vector<std::span<const double>> outputs;
  outputs.reserve(target.outputs.size());
  for (const UnitId id : target.outputs) outputs.push_back(evaluator.values(id));
  std::vector<double> points(outputs.size());
  const std::size_t classes = target.classes.size();
  for (std::size_t row = first; row < first + outputs[0].size(); ++row) {
    for (std::size_t k = 0; k < outputs.size(); ++k) points[k] = outputs[k][row - first];
    if (!answers.chances.empty())
      chances_of(target, points, std::span{answers.chances}.subspan(row * classes, classes));
    if (!answers.points.empty()) std::ranges::copy(points, &answers.points[row * points.size()]);
    if (!answers.undecided.empty())
      answers.undecided[row] = lead_of(target, points, answers.classes[row]) < target.least_lead - sum_tolerance;
  }
}

/// Rules written by hand have no training table to vouch for their spelling.
void note_absent_categories(const Model& model, const Column& column, Notes& notes) {
  std::set<std::string> keys;
  for (const std::string& label : column.spec.labels) keys.insert(category_key(label));
  std::vector<std::string> absent;
  for (const Unit& unit : model.network.units()) {
    if (!unit.input || unit.input->column != column.spec.name) continue;
    std::ranges::copy_if(unit.input->categories, std::back_inserter(absent),
                         [&](const auto& named) { return keys.insert(category_key(named)).second; });
  }
  if (absent.empty() || column.size() < 2) return;
  notes.push_back(std::format("The rules name {} in column {}, which no row has. {}", listed(absent),
                              in_quotes(column.spec.name), suggestion(absent[0], column.spec.labels)));
}

}  // namespace

void chances_of(const Target& target, std::span<const double> points, std::span<double> chances) {
  const auto most = std::ranges::max_element(points);
  if (!target.odds) {
    // The first rule that holds gives the highest power of two.
    const double certainty = target.certainties[target.certainties.size() - 1 - std::ilogb(*most)] / 100;
    std::ranges::fill(chances, (1 - certainty) / static_cast<double>(chances.size() - 1));
    chances[most - points.begin()] = certainty;
    return;
  }
  const Odds& odds = *target.odds;
  if (target.has_cutoff()) {
    chances[1] = 1 / (1 + std::exp2((odds.even_at - points[0]) / odds.doubling));
    chances[0] = 1 - chances[1];
    return;
  }
  for (std::size_t k = 0; k < points.size(); ++k) {
    chances[k] = std::exp2((points[k] - *most) / odds.doubling) * (odds.factors.empty() ? 1 : odds.factors[k]);
  }
  const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
  for (double& chance : chances) chance /= total;
}

double lead_of(const Target& target, std::span<const double> points, std::size_t answer) {
  if (target.has_cutoff()) return (answer == 1 ? 1 : -1) * (points[0] - target.cutoff);
  double lead = std::numeric_limits<double>::infinity();
  for (std::size_t k = 0; k < points.size(); ++k) {
    if (k != answer) lead = std::min(lead, points[answer] - points[k]);
  }
  return lead;
}

std::vector<Answers> predict(const Model& model, const Table& table, std::span<const Row> rows, Chances chances) {
  std::vector<Answers> answers(model.targets.size());
  for (std::size_t t = 0; t < answers.size(); ++t) {
    const Target& target = model.targets[t];
    if (target.task == Task::numbers) {
      answers[t].numbers.reserve(rows.size());
    } else {
      answers[t].classes.resize(rows.size());
      if (chances == Chances::with && target.has_chances())
        answers[t].chances.resize(rows.size() * target.classes.size());
      if (chances == Chances::with_points) answers[t].points.resize(rows.size() * target.outputs.size());
      if (target.least_lead > 0) answers[t].undecided.resize(rows.size());
    }
  }
  Evaluator evaluator{model.network, model.outputs(), table};
  evaluator.run_blocks(rows, [&](std::size_t first, std::size_t count) {
    for (std::size_t t = 0; t < answers.size(); ++t) {
      const Target& target = model.targets[t];
      if (target.task == Task::numbers) {
        append_numbers(target, evaluator.values(target.outputs[0]), answers[t].numbers);
        continue;
      }
      choose_classes(target, evaluator, std::span{answers[t].classes}.subspan(first, count));
      if (chances != Chances::without || target.least_lead > 0) weigh_points(target, evaluator, first, answers[t]);
    }
  });
  return answers;
}

Table prediction_table(const Model& model, const Table& table, Chances chances) {
  if (chances == Chances::with && std::ranges::none_of(model.targets, &Target::has_chances)) {
    throw Error{"the rules state no chances. Leave out --chances."};
  }
  std::vector<Answers> answers = predict(model, table, table.all_rows(), chances);
  std::vector<Column> columns;
  for (std::size_t t = 0; t < answers.size(); ++t) {
    const Target& target = model.targets[t];
    const std::string suffix = answers.size() > 1 ? " for " + target.name : "";
    std::vector<std::string> labels = target.classes;
    if (target.least_lead > 0) labels.emplace_back(undecided_label);
    for (std::size_t row = 0; row < answers[t].undecided.size(); ++row) {
      if (answers[t].undecided[row]) answers[t].classes[row] = target.classes.size();
    }
    columns.push_back({{"prediction" + (t == 0 ? "" : suffix),
                        target.task == Task::numbers ? Kind::number : Kind::category, std::move(labels)},
                       std::move(answers[t].numbers),
                       std::move(answers[t].classes)});
    if (chances == Chances::without || !target.has_chances()) continue;
    // By name, since the order of a model's classes can change when it is refitted or compiled.
    std::map<std::string_view, std::size_t> classes;
    for (const std::string& label : target.classes) classes.emplace(label, classes.size());
    for (const auto& [label, k] : classes) {
      Column& column = columns.emplace_back(ColumnSpec{.name = std::format("chance of {}{}", label, suffix)});
      for (Row row = 0; row < table.rows(); ++row)
        column.numbers.push_back(answers[t].chances[row * target.classes.size() + k]);
    }
  }
  return {std::move(columns), table.rows()};
}

Notes unfamiliar_cells(const Model& model, const Table& table) {
  Notes notes;
  for (const std::string& name : model.columns_read()) {
    const ColumnSpec& known = model.column(name);
    const Derived* derived = model.network.find_derived(name);
    const Column computed = derived != nullptr ? compute(*derived, table) : Column{};
    const Column& column = derived != nullptr ? computed : table.at(name);
    if (model.measured && column.spec.has_missing && !known.has_missing) {
      const Rows rows = table.all_rows();
      const std::size_t count = std::ranges::count_if(rows, [&](Row row) { return column.missing(row); });
      notes.push_back(std::format(
          "Column {} is missing in {}, but never was in training. There its tests fail and it adds no points.",
          in_quotes(name), counted(count, "row")));
    }
    if (column.numeric()) continue;
    if (known.labels.empty()) {
      note_absent_categories(model, column, notes);
      continue;
    }

    std::set<std::string> keys;
    for (const std::string& label : known.labels) keys.insert(category_key(label));
    std::vector<std::size_t> uses(column.missing_code() + 1);
    for (const std::uint32_t code : column.codes) ++uses[code];
    std::vector<std::string> unseen;
    std::size_t count = 0;
    for (std::uint32_t code = 0; code < column.missing_code(); ++code) {
      if (uses[code] == 0 || keys.contains(category_key(column.spec.labels[code]))) continue;
      unseen.push_back(column.spec.labels[code]);
      count += uses[code];
    }
    if (count > 0) {
      notes.push_back(std::format(
          "Column {} has categories not seen in training in {}: {}. They match no category that the rules name.",
          in_quotes(name), counted(count, "row"), listed(unseen)));
    }
  }
  return notes;
}

}  // namespace limpid
