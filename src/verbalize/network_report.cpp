#include "limpid/verbalize/network_report.hpp"

#include <algorithm>
#include <array>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/metrics_text.hpp"
#include "limpid/verbalize/phrases.hpp"
#include "limpid/verbalize/recipe_text.hpp"
#include "limpid/verbalize/rule_text.hpp"

namespace limpid {
namespace {

std::string brief(double value) { return format_number(round_to_digits(value, 3)); }

std::string scores_text(const SetScores& scores, const Model& model) {
  Cells cells{{"set", "rows"}};
  for (const Target& target : model.targets) {
    const std::string suffix = model.targets.size() > 1 ? " for " + format_name(target.name) : "";
    cells[0].push_back((target.task == Task::classes ? "right" : "R²") + suffix);
    if (target.task == Task::numbers) cells[0].push_back("RMS error" + suffix);
  }
  if (scores.training.solved) cells[0].emplace_back("solved");
  for (const auto& [name, set] :
       {std::pair{"training", &scores.training}, {"test", &scores.test}, {"confirmation", &scores.confirmation}}) {
    if (set->rows == 0) continue;
    std::vector<std::string>& row = cells.emplace_back(std::vector<std::string>{name, std::to_string(set->rows)});
    for (std::size_t t = 0; t < model.targets.size(); ++t) {
      row.push_back(format_score(set->scores[t], model.targets[t].task));
      if (model.targets[t].task == Task::numbers) row.push_back(brief(set->rms_errors[t]));
    }
    if (set->solved) row.push_back(format_percent(*set->solved, 1));
  }
  return to_columns(cells) +
         (scores.confirmation.rows > 0 ? "Only the confirmation rows had no say in the model.\n" : "");
}

std::string curve_text(const DesignResult& result) {
  const Table curve = curve_table(result);
  Rows epochs{static_cast<Row>(std::min(result.kept_epoch, curve.rows() - 1)), static_cast<Row>(curve.rows() - 1), 0};
  for (Row epoch = 1; epoch < curve.rows(); epoch = epoch % 3 == 0 ? epoch / 3 * 10 : 3 * epoch)
    epochs.push_back(epoch);
  std::ranges::sort(epochs);
  epochs.erase(std::ranges::unique(epochs).begin(), epochs.end());
  Cells cells = to_cells(curve.take(epochs), 3);
  for (std::size_t i = 0; i < epochs.size(); ++i) {
    cells[i + 1][0] = std::to_string(epochs[i]);
    if (epochs[i] == result.kept_epoch) cells[i + 1].emplace_back("<- kept");
  }
  return std::format(
      "Errors {}:\n{}",
      result.model.targets[0].task == Task::classes ? "in the chance of the right class" : "in the target's units",
      to_columns(cells, 0));
}

}  // namespace

Table curve_table(const DesignResult& result) {
  std::vector<Column> columns{{{"epoch"}}};
  for (std::size_t epoch = 0; epoch < result.curves[0].training.size(); ++epoch) columns[0].numbers.push_back(epoch);
  for (std::size_t t = 0; t < result.curves.size(); ++t) {
    const std::string suffix = result.curves.size() > 1 ? " for " + result.model.targets[t].name : "";
    for (const auto& [set, errors] :
         {std::pair{"training", &result.curves[t].training}, {"test", &result.curves[t].held_out}}) {
      for (const auto& [name, size] : {std::pair{"RMS", &ErrorSizes::rms}, {"worst", &ErrorSizes::worst}}) {
        if (errors->empty()) continue;
        Column& column = columns.emplace_back(ColumnSpec{std::format("{} {}{}", set, name, suffix)});
        for (const ErrorSizes& sizes : *errors) column.numbers.push_back(round_to_digits(sizes.*size, 5));
      }
    }
  }
  return Table{std::move(columns)};
}

Table sweep_table(const DesignResult& result) {
  std::vector<Column> columns{{{"units"}}, {{"training error"}}, {{"test error"}}};
  for (const SweepPoint& point : result.sweep) {
    columns[0].numbers.push_back(point.units);
    columns[1].numbers.push_back(round_to_digits(point.training_error, 5));
    columns[2].numbers.push_back(round_to_digits(point.test_error, 5));
  }
  return Table{std::move(columns)};
}

std::string to_text(const DesignResult& result, const Design& design) {
  std::vector<std::string> sizes{std::to_string(result.inputs)};
  for (const std::size_t units : result.layers) sizes.push_back(std::to_string(units));
  sizes.push_back(std::to_string(result.model.outputs().size()));
  std::string text = std::format(
      "A {} {}{} with {}, trained by {}.\nThe number of rows suggests {:.1f} to {:.1f} hidden units.\n\n",
      joined(sizes, "-"), design.cascade ? "cascade" : "network",
      result.layers.empty() ? "" : std::format(" of {} units", activation_names[design.activation]),
      counted(result.weights, "weight"), method_names[result.method], result.suggested.least, result.suggested.most);
  if (!result.sweep.empty()) {
    Cells cells = to_cells(sweep_table(result), 3);
    for (std::size_t i = 0; i < result.sweep.size(); ++i) {
      if (result.sweep[i].units == (result.layers.empty() ? 0 : result.layers[0])) cells[i + 1].emplace_back("<- kept");
    }
    text += std::format(
        "RMS error by size, {}:\n{}\n",
        result.model.targets[0].task == Task::classes ? "in the chances" : "in standard deviations of the target",
        to_columns(cells, 0));
  }
  text += curve_text(result) + '\n' + scores_text(result.scores, result.model);
  if (!result.causes.empty())
    text += std::format(
        "\nOn the training rows it falls short of {}{}. Likely why:\n",
        design.standard.is_stated() || result.model.targets[0].task == Task::classes ? "" : "an R² of ",
        format_score(design.aim(), design.standard.is_stated() ? Task::classes : result.model.targets[0].task));
  for (const Cause& cause : result.causes)
    text += wrapped(std::format("- {}: {}", cause_names[cause.kind], cause.text), "  ");
  return text;
}

std::string describe_passes(const PruneResult& result, const Recipe& recipe) {
  const bool has_test = result.scores.test.rows > 0;
  Cells cells{{"pass", "inputs", "units", "links", "training", has_test ? "test" : ""}};
  const auto add = [&](std::string name, const Snapshot& now, const Pass& pass) {
    const Task task = pass.keep.standard.tolerance ? Task::classes : result.model.targets[0].task;
    const std::string_view noun = pass.kind == Pass::Kind::fan_in ? "link"
                                  : pass.kind == Pass::Kind::snap ? "weight"
                                                                  : "unit";
    cells.push_back({std::move(name), std::to_string(now.inputs), std::to_string(now.units), std::to_string(now.links),
                     format_score(now.training, task), has_test ? format_score(now.test, task) : "",
                     now.unfinished > 0 ? counted(now.unfinished, noun) + " short" : ""});
  };
  add("at the start", result.history[0], recipe.passes[0]);
  if (result.after_demands) add("with the demands", *result.after_demands, recipe.passes[0]);
  for (std::size_t i = 0; i + 1 < result.history.size(); ++i) {
    const Pass& pass = recipe.passes[i];
    if (i == 0 || pass.keep != recipe.passes[i - 1].keep) cells.push_back({to_text(pass.keep)});
    add("  " + to_text(pass), result.history[i + 1], pass);
  }
  std::string text = to_columns(cells);
  if (result.tries > 1) text += std::format("The best of {} tries.\n", result.tries);
  if (std::ranges::any_of(result.history, [](const Snapshot& each) { return each.unfinished > 0; }))
    text +=
        "A pass fell short where the condition would have failed. Loosen that, add --tries, or end the pass with "
        "\"anyway\".\n";
  return text;
}

std::string to_text(const PruneResult& result, const Recipe& recipe) {
  return commented(describe_passes(result, recipe) + '\n' + scores_text(result.scores, result.model)) + '\n' +
         to_rule_text(result.model);
}

std::string to_text(const RegimesResult& result) {
  const Model& model = result.model;
  if (result.conditions.empty())
    return "# No regimes: no break in the dependence was found. These rules are for all rows.\n\n" +
           to_rule_text(model);
  const Phrases phrases{model};
  Cells cells;
  for (const UnitId id : result.conditions) {
    cells.push_back({" ", phrases.in_place(id).value_or(phrases.reference(id))});
    if (model.measured) cells.back().push_back(format_percent(model.measured->coverage.at(id)) + " of rows");
  }
  std::string text = "The dependence changes form between these regimes:\n" + to_columns(cells, 2);
  if (result.single_estimate) {
    text += std::format("One set of rules for all rows has {}, and scores {} on unseen rows.\n",
                        counted(result.single_terms, "term"),
                        (model.targets[0].task == Task::classes ? "" : "R² ") +
                            format_score(result.single_estimate->score, model.targets[0].task));
  }
  return commented(text) + '\n' + to_rule_text(model);
}

Table to_table(const StudyResult& result) {
  std::vector<std::string> names;
  std::vector<Column> columns{{}, {{"shuffled"}}, {{"dropped"}}, {{"swing"}}};
  for (const Significance& input : result.inputs) {
    names.push_back(input.column);
    columns[1].numbers.push_back(round_to_power(input.shuffled, -6) + 0.0);
    columns[2].numbers.push_back(round_to_power(input.dropped, -6) + 0.0);
    columns[3].numbers.push_back(round_to_digits(input.swing, 5));
  }
  columns[0] = text_column("input", std::move(names));
  return Table{std::move(columns)};
}

std::string to_text(const StudyResult& result, const Target& target) {
  const bool classes = target.task == Task::classes;
  const auto loss = [&](double value) {
    return classes ? std::format("{:.1f}", round_to_power(100 * value, -1) + 0.0)
                   : std::format("{:.3f}", round_to_power(value, -3) + 0.0);
  };
  Cells cells{{"input", "shuffled", "dropped", "swing"}};
  for (const Significance& input : result.inputs)
    cells.push_back({format_name(input.column), loss(input.shuffled), loss(input.dropped),
                     classes ? format_percent(input.swing, 1) : brief(input.swing)});
  return std::format(
      "{}: {} {} {}{}.\n\n{}\nshuffled: the {} lost when the column's cells are shuffled.\n"
      "dropped:  the same when it is cut out and the other weights are retrained.\nswing:    how far a shuffle moves "
      "{}, on average.\n",
      format_name(target.name),
      classes ? "right on " + format_score(result.score, target.task)
              : "R² is " + format_score(result.score, target.task),
      classes ? "of" : "on", counted(result.rows, "row"),
      result.unseen ? " that the model has not seen" : ", which the model may have been fitted to", to_columns(cells),
      classes ? "percentage points" : "R²", classes ? "the chances" : "the answer");
}

}  // namespace limpid
