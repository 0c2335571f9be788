#include "limpid/verbalize/metrics_text.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/phrases.hpp"

namespace limpid {
namespace {

std::string one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' '; }, ' ');
  return text;
}

std::string class_metrics(const Metrics& metrics) {
  const std::size_t commonest = metrics.commonest_class();
  const std::size_t answers = metrics.confusion[0].size();
  Cells rows{{"truth \\ answer"}};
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
  const std::string undecided =
      metrics.undecided == 0
          ? ""
          : std::format("\n{} undecided, and counted above by the class that they lean to.{}\n",
                        counted(metrics.undecided, "row") + (metrics.undecided == 1 ? " is" : " are"),
                        metrics.undecided == metrics.rows
                            ? ""
                            : " Right on " + format_percent(metrics.decided_score(), 1) + " of the others.");
  return std::format("Right on {}. Always answering {} gets {}.\n\n{}{}{}", format_percent(metrics.score, 1),
                     in_quotes(metrics.classes[commonest]),
                     format_percent(static_cast<double>(metrics.rows_of_class(commonest)) / metrics.rows, 1),
                     to_columns(rows), warning, undecided);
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

std::string to_columns(const Cells& rows, std::size_t left_aligned) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    // A row of one cell is a heading, which may run across the columns.
    for (std::size_t i = 0; i < row.size() && row.size() > 1; ++i) widths[i] = std::max(widths[i], text_length(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string gap(widths[i] - std::min(widths[i], text_length(row[i])), ' ');
      line += (i < left_aligned ? row[i] + gap : gap + row[i]) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

Cells to_cells(const Table& table, int digits, std::size_t exact) {
  Cells cells(table.rows() + 1);
  for (const Column& column : table.columns()) {
    const bool is_cut = column.numeric() && cells[0].size() >= exact;
    cells[0].push_back(one_line(column.spec.name));
    for (Row row = 0; row < table.rows(); ++row)
      cells[row + 1].push_back(is_cut && !column.missing(row)
                                   ? format_number(round_to_digits(column.numbers[row], digits))
                                   : one_line(column.text(row)));
  }
  return cells;
}

std::string wrapped(std::string_view text, std::string_view indent) {
  constexpr std::size_t page_width = 100;
  std::string lines;
  std::size_t length = 0;
  for (const auto part : std::views::split(text, ' ')) {
    const std::string_view word{part.begin(), part.end()};
    const bool breaks = length > 0 && length + 1 + text_length(word) > page_width;
    lines += breaks ? '\n' + std::string{indent} : lines.empty() ? "" : " ";
    lines += word;
    length = (breaks ? indent.size() : length + 1) + text_length(word);
  }
  return lines + '\n';
}

std::string commented(std::string_view text) {
  std::string comments;
  for (const auto line : std::views::split(text.substr(0, text.find_last_not_of('\n') + 1), '\n'))
    comments += (line.empty() ? "#" : "# ") + one_line({line.begin(), line.end()}) + '\n';
  return comments;
}

std::string format_score(double score, Task task) {
  if (std::isnan(score)) return "-";
  return task == Task::classes ? format_percent(score, 1) : std::format("{:.3f}", round_to_power(score, -3) + 0.0);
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

std::vector<std::string> decision_lines(const Estimate& estimate) {
  std::vector<std::string> lines;
  std::vector<std::string> recalls;
  for (const auto& [label, recall] : estimate.recalls)
    recalls.push_back(std::format("{} of {}", format_percent(recall, 1), in_quotes(label)));
  if (!recalls.empty()) lines.push_back(std::format("Of unseen rows it finds {}.", joined(recalls, ", ")));
  if (estimate.undecided > 0) {
    lines.push_back(std::format("It leaves {} of unseen rows undecided, which count above by their leaning.",
                                format_percent(estimate.undecided, 1)));
    if (estimate.undecided < 1)
      lines.push_back(std::format("It is right on {} of the others.", format_percent(estimate.decided_score, 1)));
  }
  return lines;
}

std::string to_text(const Metrics& metrics, Task task) {
  return task == Task::classes ? class_metrics(metrics) : number_metrics(metrics);
}

std::string to_text(const Schema& schema) {
  Cells rows{{"column", "kind", "details"}};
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
  Cells rows{{"terms", "score"}};
  for (auto point = path.begin(); point != path.end(); ++point) {
    rows.push_back(
        {std::to_string(point->terms), std::format("{:.3f}", point->score), point == own ? "<- this model" : ""});
  }
  return std::format("Accuracy or R² on held-out rows ({}), by the most terms allowed:\n\n{}",
                     model.measured->validation, to_columns(rows, 0));
}

}  // namespace limpid
