#include "files.hpp"

#include <iostream>

#include "limpid/core/levels.hpp"
#include "limpid/core/model_file.hpp"
#include "limpid/data/atomic_file.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "limpid/workbench/model_tables.hpp"

namespace limpid::cli {

void show(const Notes& notes) {
  for (const std::string& note : notes) std::cerr << "note: " << note << '\n';
}

void print(std::string_view text) {
  if (!(std::cout << text << std::flush)) throw Error{"cannot write to standard output. Check the free space."};
}

void check_outputs(const Request& request, const std::vector<std::filesystem::path>& outputs) {
  for (const std::filesystem::path& output : outputs) {
    if (output.empty()) continue;
    std::error_code unknown;
    for (const auto& input : {request.table, request.model, request.rules, request.project}) {
      if (std::filesystem::equivalent(output, input, unknown))
        throw Error{"the output {} is also an input, and would be lost. Choose another name.", output.string()};
    }
    const auto place = [](const std::filesystem::path& path) {
      return path.empty() ? path : std::filesystem::absolute(path).lexically_normal();
    };
    if (std::ranges::count(outputs, place(output), place) > 1)
      throw Error{"two outputs are both named {}.", output.string()};
    const auto folder = std::filesystem::absolute(output).parent_path();
    if (!std::filesystem::is_directory(folder, unknown))
      throw Error{"cannot write {}: there is no folder {}. Create it first.", output.string(), folder.string()};
  }
}

void save(const Request& request, const Model& model) {
  if (!request.output.empty()) save_model(model, request.output);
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

Table read_for(const Request& request, const Model& model, Purpose purpose, const std::vector<std::string>& further) {
  const bool needs_targets = purpose != Purpose::predicting && purpose != Purpose::editing;
  ReadOptions options = workbench::reading_for(model, request.reading, needs_targets);
  std::vector<std::string> needed = needs_targets ? model.inputs_and_targets() : model.inputs();
  const FitOptions& roles = request.fitting;
  for (const auto& role : {roles.weight, roles.group, roles.time}) {
    if (role) needed.push_back(*role);
  }
  std::ranges::copy_if(further, std::back_inserter(needed),
                       [&](const std::string& name) { return model.network.find_derived(name) == nullptr; });
  const bool resumes_roles = purpose == Purpose::retraining && model.roles != RowRoles{.balance = model.roles.balance};
  if (request.fitting.filters.empty() && !resumes_roles && purpose != Purpose::editing) options.only = needed;
  return read(request, options);
}

Json model_summary(const Model& model, const Notes& notes) {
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
    if (!estimate.recalls.empty()) target["recalls"] = estimate.recalls;
    if (model.targets[t].least_lead > 0)
      target.update({{"undecided", estimate.undecided}, {"decided_estimate", estimate.decided_score}});
    summary["estimate"] = mean += estimate.score / model.targets.size();
  }
  summary.update({{"rows", measured.training_rows}, {"validation", measured.validation}, {"path", Json::array()}});
  for (const PathPoint& point : measured.path)
    summary["path"].push_back({{"terms", point.terms}, {"score", point.score}});
  for (std::size_t level = 1; level <= measured.levels.size(); ++level) {
    summary["levels"].push_back(
        {{"terms", up_to_level(model, level).terms()}, {"estimate", measured.levels[level - 1].score}});
  }
  summary.update({{"notes", notes}, {"rules", to_rule_text(model)}});
  return summary;
}

}  // namespace limpid::cli
