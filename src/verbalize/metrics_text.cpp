#include "limpid/verbalize/metrics_text.hpp"

#include <algorithm>
#include <format>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/phrases.hpp"

namespace limpid {
namespace {

std::string class_metrics(const Metrics& metrics) {
  const std::size_t commonest = metrics.commonest_class();
  const std::size_t answers = metrics.confusion[0].size();
  std::vector<std::vector<std::string>> rows{{"truth \\ answer"}};
  for (std::size_t k = 0; k < answers; ++k) rows[0].push_back(in_quotes(metrics.classes[k]));
  rows[0].emplace_back("recall");
  for (std::size_t k = 0; k < metrics.classes.size(); ++k) {
    if (k >= answers && metrics.rows_of_class(k) == 0) continue;
    std::vector<std::string>& row = rows.emplace_back(1, in_quotes(metrics.classes[k]));
    for (const std::size_t count : metrics.confusion[k]) row.push_back(std::to_string(count));
    row.push_back(metrics.rows_of_class(k) == 0 ? "-" : format_percent(metrics.recall(k), 1));
  }
  const auto strangers = std::span{metrics.classes}.subspan(answers);
  const std::string warning =
      rows.size() > answers + 1
          ? std::format("\nThe rules do not know {}, so those rows count as wrong.\n", listed(strangers))
          : "";
  return std::format("Right on {}. Always answering {} gets {}.\n\n{}{}", format_percent(metrics.score, 1),
                     in_quotes(metrics.classes[commonest]),
                     format_percent(static_cast<double>(metrics.rows_of_class(commonest)) / metrics.rows, 1),
                     to_columns(rows), warning);
}

std::string number_metrics(const Metrics& metrics) {
  const auto rounded = [](double value) { return format_number(round_to_digits(value, 4)); };
  return to_columns(
      {{"R²", std::isnan(metrics.score) ? "undefined: the truth does not vary" : std::format("{:.3f}", metrics.score)},
       {"RMSE", rounded(metrics.rmse)},
       {"mean absolute error", rounded(metrics.mean_absolute_error)},
       {"mean relative error",
        metrics.relative_error ? format_percent(*metrics.relative_error, 1) : "undefined: some truth is 0"}},
      2);
}

}  // namespace

std::string to_columns(const std::vector<std::vector<std::string>>& rows, std::size_t left_aligned) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], text_length(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string gap(widths[i] - text_length(row[i]), ' ');
      line += (i < left_aligned ? row[i] + gap : gap + row[i]) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string to_text(const Estimate& estimate, Task task) {
  if (task == Task::numbers) {
    return std::format("R² is {:.3f} (± {:.3f}) on unseen rows. Always answering the mean gets {:.3f}.", estimate.score,
                       estimate.standard_error, round_to_power(estimate.baseline, -3));
  }
  return std::format("Right on {} (± {:.1f}) of unseen rows. Always answering {} gets {}.",
                     format_percent(estimate.score, 1), 100 * estimate.standard_error,
                     in_quotes(estimate.baseline_answer), format_percent(estimate.baseline, 1));
}

std::string to_text(const Metrics& metrics, Task task) {
  return task == Task::classes ? class_metrics(metrics) : number_metrics(metrics);
}

std::string to_text(const Schema& schema) {
  std::vector<std::vector<std::string>> rows{{"column", "kind", "details"}};
  for (const ColumnSpec& column : schema) {
    std::vector<std::string> details;
    if (!column.set_aside.empty()) {
      details.push_back(column.set_aside);
    } else {
      if (!column.labels.empty()) details.push_back(listed(column.labels));
      if (column.has_missing) details.emplace_back("some missing");
    }
    rows.push_back({format_name(column.name),
                    std::string{column.set_aside.empty() ? kind_names[column.kind] : "set aside"},
                    joined(details, "; ")});
  }
  return to_columns(rows, 3);
}

std::string path_text(const Model& model) {
  if (!model.measured || model.measured->path.empty()) {
    throw Error{"the model has no scores by size. Only a model that `limpid fit` has validated has them."};
  }
  const std::vector<PathPoint>& path = model.measured->path;
  const auto own = std::ranges::find(path, model.measured->chosen_size, &PathPoint::terms);
  std::vector<std::vector<std::string>> rows{{"terms", "score"}};
  for (auto point = path.begin(); point != path.end(); ++point) {
    rows.push_back(
        {std::to_string(point->terms), std::format("{:.3f}", point->score), point == own ? "<- this model" : ""});
  }
  return std::format("Accuracy or R² on held-out rows ({}), by the most terms allowed:\n\n{}",
                     model.measured->validation, to_columns(rows, 0));
}

}  // namespace limpid
