#include "commands.hpp"

#include <iostream>
#include <nlohmann/json.hpp>

#include "limpid/core/metrics.hpp"
#include "limpid/core/model_file.hpp"
#include "limpid/data/atomic_file.hpp"
#include "limpid/data/filter.hpp"
#include "limpid/data/text.hpp"
#include "limpid/files/csv_writer.hpp"
#include "limpid/files/text_file.hpp"
#include "limpid/report/picture.hpp"
#include "limpid/verbalize/explain.hpp"
#include "limpid/verbalize/metrics_text.hpp"
#include "limpid/verbalize/phrases.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "watch.hpp"

namespace limpid::cli {
namespace {

using Json = nlohmann::ordered_json;

void show(const Notes& notes) {
  for (const std::string& note : notes) std::cerr << "note: " << note << '\n';
}

void print(std::string_view text) {
  if (!(std::cout << text << std::flush)) throw Error{"cannot write to standard output. Check the free space."};
}

/// Refuses before the work, rather than after it, what could not or must not be written.
void check_output(const Request& request) {
  if (request.output.empty()) return;
  std::error_code unknown;
  for (const auto& input : {request.table, request.model, request.rules}) {
    if (std::filesystem::equivalent(request.output, input, unknown)) {
      throw Error{"the output {} is also an input, and would be lost. Choose another name.", request.output.string()};
    }
  }
  const auto folder = std::filesystem::absolute(request.output).parent_path();
  if (!std::filesystem::is_directory(folder, unknown)) {
    throw Error{"cannot write {}: there is no folder {}. Create it first.", request.output.string(), folder.string()};
  }
}

void deliver(const Request& request, std::string_view text) {
  if (request.output.empty()) return print(text);
  write_atomically(request.output, text);
}

Table read(const Request& request, const ReadOptions& options) {
  Notes notes;
  Table table{{}, 0};
  with_threads(request.threads, [&] { table = read_table(request.table, options, notes); });
  show(notes);
  return table;
}

/// Reads the columns that the rules use, as the kinds that they had in training.
Table read_for(const Request& request, const Model& model, bool with_targets) {
  ReadOptions options = request.reading;
  std::ranges::copy(model.missing_spellings(), std::back_inserter(options.missing));
  std::vector<std::string> needed = model.inputs();
  for (const std::string& name : needed) {
    const Kind kind = model.column(name).kind;
    options.kinds[name] = is_numeric(kind) ? kind : Kind::category;
  }
  for (const Target& target : with_targets ? std::span{model.targets} : std::span<const Target>{}) {
    const auto spec = std::ranges::find(model.schema, target.name, &ColumnSpec::name);
    const Kind known = spec != model.schema.end() && is_numeric(spec->kind) ? spec->kind : Kind::category;
    options.kinds.try_emplace(target.name, target.task == Task::numbers ? Kind::number : known);
    needed.push_back(target.name);
  }
  if (request.fitting.filters.empty()) options.only = needed;
  return read(request, options);
}

Json fit_summary(const FitResult& result) {
  const Model& model = result.model;
  const Measurements measured = model.measured.value_or(Measurements{});
  Json summary{{"terms", model.terms()}, {"estimate", nullptr}, {"inputs", model.inputs()}, {"targets", Json::array()}};
  double mean = 0;
  for (std::size_t t = 0; t < model.targets.size(); ++t) {
    Json& target = summary["targets"].emplace_back(
        Json{{"name", model.targets[t].name}, {"task", task_names[model.targets[t].task]}});
    if (measured.estimates.empty()) continue;
    const Estimate& estimate = measured.estimates[t];
    target.update(
        {{"estimate", estimate.score}, {"standard_error", estimate.standard_error}, {"baseline", estimate.baseline}});
    summary["estimate"] = mean += estimate.score / model.targets.size();
  }
  summary.update({{"rows", measured.training_rows}, {"validation", measured.validation}, {"path", Json::array()}});
  for (const PathPoint& point : measured.path)
    summary["path"].push_back({{"terms", point.terms}, {"score", point.score}});
  summary.update({{"notes", result.notes}, {"rules", to_rule_text(model)}});
  return summary;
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
  for (std::size_t k = 0; k < metrics.classes.size(); ++k) summary["recall"].push_back(metrics.recall(k));
  return summary;
}

}  // namespace

void run_fit(const Request& request) {
  check_output(request);
  FitResult result;
  {
    Watch watch{request.time_limit};
    const Table table = read(request, request.reading);
    result = fit(table, request.fitting, watch.begin(request.threads));
  }
  show(result.notes);
  if (!request.output.empty()) save_model(result.model, request.output);
  print(request.json ? fit_summary(result).dump() + '\n' : to_rule_text(result.model));
}

void run_predict(const Request& request) {
  check_output(request);
  const Model model = load_model(request.model);
  const Table table = read_for(request, model, false);
  show(unfamiliar_cells(model, table));
  deliver(request, to_csv(prediction_table(model, table, request.chances ? Chances::with : Chances::without)));
}

void run_rules(const Request& request) {
  check_output(request);
  constexpr std::array writers{to_rule_text, path_text, to_dot, to_svg};
  deliver(request, writers.at(static_cast<std::size_t>(request.format))(load_model(request.model)));
}

void run_compile(const Request& request) {
  check_output(request);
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
  const Model model = load_model(request.model);
  const Table table = read_for(request, model, false);
  const auto row = static_cast<Row>(request.row - 1);
  const std::string text = explain(model, table, row);
  show(unfamiliar_cells(model, table.take({&row, 1})));
  print(text);
}

void run_evaluate(const Request& request) {
  const Model model = load_model(request.model);
  const Table table = read_for(request, model, true);
  show(unfamiliar_cells(model, table));
  const Rows rows = rows_where(table, request.fitting.filters);
  const std::vector<bool> was_seen = find_seen(model.seen, table);
  std::vector<std::string> texts;
  Json summaries = Json::array();
  for (const bool seen : {false, true}) {
    Rows part = rows;
    std::erase_if(part, [&](Row row) { return was_seen[row] != seen; });
    const std::vector<Metrics> metrics = measure(model, table, part);
    for (std::size_t t = 0; t < metrics.size(); ++t) {
      if (metrics[t].rows == 0) continue;
      const Target& target = model.targets[t];
      const std::string_view which = seen                 ? " that the model was trained on, which flatters it"
                                     : model.seen.empty() ? " (the model does not record which rows it has seen)"
                                                          : " that the model has not seen";
      texts.push_back(std::format("{}, on {}{}:\n{}", format_name(target.name), counted(metrics[t].rows, "row"), which,
                                  to_text(metrics[t], target.task)));
      summaries.push_back(metrics_summary(metrics[t], target, seen));
    }
  }
  if (texts.empty())
    throw Error{"no row of {} has a value for the target, so there is nothing to compare with.",
                request.table.string()};
  print(request.json ? summaries.dump() + '\n' : joined(texts, "\n"));
}

void run_schema(const Request& request) {
  const bool is_model = request.table.extension() == ".limpid";
  print(to_text(is_model ? load_model(request.table).schema : read(request, request.reading).schema()));
}

}  // namespace limpid::cli
