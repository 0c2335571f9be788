// The commands of the knowledge engineer's method.
#include "commands.hpp"
#include "files.hpp"
#include "limpid/core/model_file.hpp"
#include "limpid/data/atomic_file.hpp"
#include "limpid/data/filter.hpp"
#include "limpid/data/text.hpp"
#include "limpid/files/csv_writer.hpp"
#include "limpid/files/text_file.hpp"
#include "limpid/report/chart.hpp"
#include "limpid/verbalize/metrics_text.hpp"
#include "limpid/verbalize/network_report.hpp"
#include "limpid/verbalize/phrases.hpp"
#include "limpid/verbalize/recipe_text.hpp"
#include "limpid/verbalize/row_report.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "limpid/verbalize/surgery_text.hpp"
#include "limpid/workbench/model_tables.hpp"

namespace limpid::cli {
namespace {

void write_chart(const Request& request, const Table& table, std::size_t inputs, const std::string& y_label) {
  if (request.chart.empty()) return;
  write_atomically(request.chart, folded(request.chart.extension().string()) == ".svg"
                                      ? to_svg(chart_of(table, inputs, y_label))
                                      : to_csv(table));
}

Json sets_summary(const SetScores& scores) {
  Json summary = Json::object();
  for (const auto& [name, set] :
       {std::pair{"training", &scores.training}, {"test", &scores.test}, {"confirmation", &scores.confirmation}}) {
    summary[name] = {{"rows", set->rows}, {"scores", set->scores}, {"solved", set->solved.value_or(missing_number)}};
  }
  return summary;
}

/// Counted from 1.
Json numbered(const auto& indices) {
  Json numbers = Json::array();
  for (const std::size_t index : indices) numbers.push_back(index + 1);
  return numbers;
}

/// Calls `run` with the request's file and further lines as one text, and names them in any fault that it finds.
auto run_script(const Request& request, std::string_view what, auto run) {
  std::vector<std::string> lines = request.passes;
  if (!request.rules.empty()) lines.insert(lines.begin(), read_text(request.rules));
  if (!request.rules.empty() && trimmed(lines[0]).empty()) throw Error{"{} {} is empty.", what, request.rules.string()};
  try {
    return run(joined(lines, "\n"));
  } catch (const Error& error) {
    throw Error{"{}: {}", request.rules.empty() ? std::string{what} : request.rules.string(), error.what()};
  }
}

void run_exclusion(const Request& request) {
  check_outputs(request, {request.output, request.relabelled});
  const Table table = read(request, request.reading);
  const ExclusionResult result = run_watched(
      request, [&]() -> const Table& { return table; },
      [&](const Table& rows, const Work& work) {
        return exclude_hard_rows(rows, request.fitting, request.exclusion, work);
      });
  if (!request.relabelled.empty() && result.cluster && result.model.targets[0].task == Task::classes) {
    write_atomically(request.relabelled, to_csv(with_new_class(table, request.fitting.targets[0], result.cluster->rows,
                                                               request.new_class)));
  } else if (!request.relabelled.empty()) {
    show({std::format("There is no cluster to make a class of, so {} was not written.", request.relabelled.string())});
  }
  save(request, result.model);
  if (!request.json) return print(to_text(result));
  Json summary = model_summary(result.model, result.notes);
  summary.update({{"steps", Json::array()}, {"excluded", numbered(result.excluded)}, {"cluster", nullptr}});
  for (const ExclusionStep& step : result.steps) {
    summary["steps"].push_back({{"excluded", step.excluded},
                                {"terms", step.terms},
                                {"solved", step.solved},
                                {"learned", step.learned},
                                {"estimate", step.estimate ? step.estimate->score : missing_number}});
  }
  if (const auto& cluster = result.cluster)
    summary["cluster"] = {{"rule", to_rule_text(cluster->rule)}, {"rows", numbered(cluster->rows)}};
  print(summary.dump() + '\n');
}

std::filesystem::path theory_path(const Request& request, const std::string& name) {
  std::filesystem::path stem = request.output;
  if (stem.extension() == ".limpid") stem.replace_extension();
  return request.output.empty() ? stem : stem.concat('-' + name + ".limpid");
}

}  // namespace

void run_train(const Request& request) {
  check_outputs(request, {request.output, request.chart});
  const DesignResult result = run_watched(request, [&](const Table& table, const Work& work) {
    return design_and_train(table, request.fitting, request.design, work);
  });
  save(request, result.model);
  write_chart(request, request.design.sweeps ? sweep_table(result) : curve_table(result), 1, "error");
  if (!request.json) return print(to_text(result, request.design));
  Json summary = model_summary(result.model, result.notes);
  summary.update({{"layers", result.layers},
                  {"weights", result.weights},
                  {"suggested_units", {result.suggested.least, result.suggested.most}},
                  {"optimiser", method_names[result.method]},
                  {"epochs", result.curves[0].training.size() - 1},
                  {"kept_epoch", result.kept_epoch},
                  {"sets", sets_summary(result.scores)},
                  {"sweep", Json::array()},
                  {"causes", Json::array()}});
  for (const SweepPoint& point : result.sweep)
    summary["sweep"].push_back(
        {{"units", point.units}, {"training_error", point.training_error}, {"test_error", point.test_error}});
  for (const Cause& cause : result.causes)
    summary["causes"].push_back({{"cause", cause_names[cause.kind]}, {"text", cause.text}});
  print(summary.dump() + '\n');
}

void run_prune(const Request& request) {
  check_outputs(request, {request.output});
  Model model = load_model(request.model);
  name_units(model);
  const Recipe recipe = run_script(request, "the recipe", parse_recipe);
  std::vector<std::string> named = recipe.required;
  named.insert(named.end(), recipe.forbidden.begin(), recipe.forbidden.end());
  for (const auto& [column, cost] : recipe.costs) named.push_back(column);
  for (const auto& [column, direction] : recipe.directions) named.push_back(column);
  const PruneResult result = run_watched(
      request, [&] { return read_for(request, model, Purpose::retraining, named); },
      [&](const Table& table, const Work& work) {
        return prune(model, table, request.fitting, recipe, request.pruning, work);
      });
  save(request, result.model);
  if (!request.json) return print(to_text(result, recipe));
  Json summary = model_summary(result.model, result.notes);
  summary.update({{"sets", sets_summary(result.scores)}, {"tries", result.tries}, {"passes", Json::array()}});
  for (std::size_t i = 0; i < result.history.size(); ++i) {
    const Snapshot& now = result.history[i];
    summary["passes"].push_back({{"pass", i == 0 ? "start" : to_text(recipe.passes[i - 1])},
                                 {"inputs", now.inputs},
                                 {"units", now.units},
                                 {"links", now.links},
                                 {"training", now.training},
                                 {"test", now.test},
                                 {"unfinished", now.unfinished}});
  }
  print(summary.dump() + '\n');
}

void run_suspects(const Request& request) {
  if (request.excludes) return run_exclusion(request);
  check_outputs(request, {request.output});
  const SuspectsResult result = run_watched(request, [&](const Table& table, const Work& work) {
    return find_suspects(table, request.fitting, request.suspecting, work);
  });
  deliver(request, request.csv ? to_csv(to_table(result, request.all)) : to_text(result, request.all));
}

void run_regimes(const Request& request) {
  check_outputs(request, {request.output});
  const RegimesResult result = run_watched(
      request, [&](const Table& table, const Work& work) { return find_regimes(table, request.fitting, work); });
  save(request, result.model);
  if (!request.json) return print(to_text(result));
  Json summary = model_summary(result.model, result.notes);
  summary.update({{"regimes", Json::array()},
                  {"single_estimate", result.single_estimate ? result.single_estimate->score : missing_number}});
  const Phrases phrases{result.model};
  for (const UnitId id : result.conditions)
    summary["regimes"].push_back(phrases.in_place(id).value_or(phrases.reference(id)));
  print(summary.dump() + '\n');
}

void run_theories(const Request& request) {
  std::vector paths{theory_path(request, "vote")};
  for (std::size_t t = 1; t <= std::min(request.theorising.count, TheoryOptions::most); ++t)
    paths.push_back(theory_path(request, std::to_string(t)));
  check_outputs(request, paths);
  const TheoriesResult result = run_watched(request, [&](const Table& table, const Work& work) {
    return find_theories(table, request.fitting, request.theorising, work);
  });
  for (std::size_t t = 0; t <= result.theories.size() && !request.output.empty(); ++t)
    save_model(t == 0 ? result.vote : result.theories[t - 1].model, paths[t]);
  if (!request.json) return print(request.csv ? to_csv(to_table(result)) : to_text(result));
  Json summary{{"theories", Json::array()},
               {"vote", model_summary(result.vote, {})["estimate"]},
               {"inputs", Json::object()},
               {"disputed_rows", Json::array()},
               {"notes", result.notes}};
  for (const Theory& theory : result.theories)
    summary["theories"].emplace_back(model_summary(theory.model, {}))["merit"] = theory.merit;
  for (const auto& [input, theories] : result.inputs) summary["inputs"][input] = numbered(theories);
  for (const Dispute& dispute : result.disputes) summary["disputed_rows"].push_back(dispute.row + 1);
  print(summary.dump() + '\n');
}

void run_decide(const Request& request) {
  check_outputs(request, {request.output});
  const Model model = load_model(request.model);
  const Table table = read_for(request, model, Purpose::judging);
  const Model decided = decide(model, table, rows_where(table, request.fitting.filters), request.fitting.decision);
  save(request, decided);
  print(commented(evaluation(request, decided, table)) + '\n' + to_rule_text(decided));
}

void run_surgery(const Request& request) {
  check_outputs(request, {request.output});
  const auto open = [&](const std::filesystem::path& path) {
    if (std::error_code unknown; std::filesystem::equivalent(path, request.output, unknown))
      throw Error{"{} is also the output, and would be lost. Choose another name.", path.string()};
    return workbench::read_model_or_rules(path);
  };
  const Model model = open(request.model);
  const std::optional<Table> table =
      request.table.empty() ? std::nullopt : std::optional{read_for(request, model, Purpose::editing)};
  const Model edited = run_script(request, "the edits", [&](const std::string& script) {
    return limpid::run_surgery(model, script, table ? &*table : nullptr, open);
  });
  const bool is_judged = table && std::ranges::all_of(edited.targets, [&](const Target& target) {
                           return table->find(target.name) != nullptr;
                         });
  const std::string scores =
      is_judged ? commented(evaluation(request, edited, read_for(request, edited, Purpose::judging))) + '\n' : "";
  save(request, edited);
  print(scores + to_rule_text(edited));
}

void run_study(const Request& request) {
  check_outputs(request, {request.output, request.chart});
  const Model model = load_model(request.model);
  if (request.varied.empty()) {
    const StudyResult result = run_watched(
        request, [&] { return read_for(request, model, Purpose::retraining); },
        [&](const Table& table, const Work& work) { return study(model, table, request.fitting, work); });
    return deliver(request, request.csv ? to_csv(to_table(result)) : to_text(result, model.targets[0]));
  }
  const Table table = read_for(request, model, Purpose::predicting);
  if (request.row > table.rows())
    throw Error{"there is no row {}: the table has {}, counted from 1.", request.row.value_or(0),
                counted(table.rows(), "row")};
  const Table curves = what_if(
      model, table, request.row ? Rows{static_cast<Row>(*request.row - 1)} : rows_where(table, request.fitting.filters),
      request.varied);
  write_chart(request, curves, request.varied.size(),
              curves.columns().size() == request.varied.size() + 1 ? curves.columns().back().spec.name : "");
  deliver(request, request.csv ? to_csv(curves) : to_columns(to_cells(curves, 4, request.varied.size()), 0));
}

}  // namespace limpid::cli
