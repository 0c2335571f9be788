#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

#include "request.hpp"
#include "watch.hpp"

namespace limpid::cli {

using Json = nlohmann::ordered_json;

void show(const Notes& notes);
void print(std::string_view text);

/// Refuses before the work, rather than after it, a file that could not or must not be written. Empty paths pass.
void check_outputs(const Request& request, const std::vector<std::filesystem::path>& outputs);

/// To the request's output file, or else to standard output.
void deliver(const Request& request, std::string_view text);

/// If the request names an output file.
void save(const Request& request, const Model& model);

[[nodiscard]] Table read(const Request& request, const ReadOptions& options);

/// Judging needs the targets too, and retraining also the columns that chose and weighted the training rows.
/// Editing may come to need any column, and does without the targets.
enum class Purpose { predicting, judging, retraining, editing };

/// Reads the columns that the rules use, as the kinds that they had in training, and the `further` ones.
[[nodiscard]] Table read_for(const Request& request, const Model& model, Purpose purpose,
                             const std::vector<std::string>& further = {});

/// Runs `job` on the table from `read_table`, with progress, Ctrl-C and the time limit, and shows its result's notes.
auto run_watched(const Request& request, auto read_table, auto job) {
  auto result = [&] {
    Watch watch{request.time_limit};
    const Table& table = read_table();
    return job(table, watch.begin(request.threads));
  }();
  show(result.notes);
  return result;
}

auto run_watched(const Request& request, auto job) {
  return run_watched(request, [&] { return read(request, request.reading); }, job);
}

/// What every command that makes a model says of it in JSON.
[[nodiscard]] Json model_summary(const Model& model, const Notes& notes);

}  // namespace limpid::cli
