#include "commands.hpp"

#include "files.hpp"
#include "limpid/core/levels.hpp"
#include "limpid/core/metrics.hpp"
#include "limpid/core/model_file.hpp"
#include "limpid/data/filter.hpp"
#include "limpid/data/text.hpp"
#include "limpid/files/csv_writer.hpp"
#include "limpid/files/text_file.hpp"
#include "limpid/report/picture.hpp"
#include "limpid/verbalize/explain.hpp"
#include "limpid/verbalize/metrics_text.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "limpid/workbench/model_tables.hpp"

namespace limpid::cli {
namespace {

Model load_at_level(const Request& request) {
  Model model = load_model(request.model);
  return request.level ? up_to_level(std::move(model), *request.level) : model;
}

Json metrics_summary(const Metrics& metrics, const Target& target, bool seen) {
  Json summary{{"target", target.name}, {"seen", seen}, {"rows", metrics.rows}};
  if (target.task == Task::numbers) {
    summary.update({{"r2", metrics.score},
                    {"rmse", metrics.rmse},
                    {"mean_absolute_error", metrics.mean_absolute_error},
                    {"relative_error", metrics.relative_error.value_or(missing_number)}});
    return summary;
  }
  summary.update({{"accuracy", metrics.score}, {"classes", metrics.classes}, {"confusion", metrics.confusion}});
  if (target.least_lead > 0)
    summary.update({{"undecided", metrics.undecided}, {"decided_accuracy", metrics.decided_score()}});
  for (std::size_t k = 0; k < metrics.classes.size(); ++k) summary["recall"].push_back(metrics.recall(k));
  return summary;
}

}  // namespace

void run_fit(const Request& request) {
  check_outputs(request, {request.output});
  const FitResult result =
      run_watched(request, [&](const Table& table, const Work& work) { return fit(table, request.fitting, work); });
  save(request, result.model);
  print(request.json ? model_summary(result.model, result.notes).dump() + '\n' : to_rule_text(result.model));
}

void run_predict(const Request& request) {
  check_outputs(request, {request.output});
  const Model model = load_at_level(request);
  const Table table = read_for(request, model, Purpose::predicting);
  show(unfamiliar_cells(model, table));
  deliver(request, to_csv(prediction_table(model, table, request.chances ? Chances::with : Chances::without)));
}

void run_rules(const Request& request) {
  check_outputs(request, {request.output});
  constexpr std::array<std::string (*)(const Model&), 4> writers{to_rule_text, path_text, to_dot,
                                                                 [](const Model& model) { return to_svg(model); }};
  deliver(request, writers.at(static_cast<std::size_t>(request.format))(load_at_level(request)));
}

void run_compile(const Request& request) {
  check_outputs(request, {request.output});
  const std::string text = read_text(request.rules, request.reading.encoding);
  Model model;
  try {
    model = parse_rules(text);
  } catch (const Error& error) {
    throw Error{"{}: {}", request.rules.string(), error.what()};
  }
  save_model(model, request.output);
  show({std::format("Compiled {} on {}.", counted(model.terms(), "term"),
                    model.inputs().empty() ? "no columns" : listed(model.inputs(), 20))});
}

void run_explain(const Request& request) {
  const Model model = load_at_level(request);
  const Table table = read_for(request, model, Purpose::predicting);
  const auto row = static_cast<Row>(request.row.value_or(1) - 1);
  const std::string text = explain(model, table, row);
  show(unfamiliar_cells(model, table.take({&row, 1})));
  print(text);
}

std::string evaluation(const Request& request, const Model& model, const Table& table) {
  show(unfamiliar_cells(model, table));
  const std::vector<workbench::Evaluation> evaluations =
      workbench::evaluate(model, table, rows_where(table, request.fitting.filters));
  if (!request.json) return to_text(evaluations, model);
  Json summaries = Json::array();
  for (const auto& [target, seen, metrics] : evaluations) summaries.push_back(metrics_summary(metrics, *target, seen));
  return summaries.dump() + '\n';
}

void run_evaluate(const Request& request) {
  const Model model = load_at_level(request);
  print(evaluation(request, model, read_for(request, model, Purpose::judging)));
}

void run_schema(const Request& request) {
  const bool is_model = request.table.extension() == ".limpid";
  print(to_text(is_model ? load_model(request.table).schema : read(request, request.reading).schema()));
}

}  // namespace limpid::cli
