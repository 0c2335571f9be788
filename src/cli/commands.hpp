#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

#include "limpid/files/read_table.hpp"
#include "limpid/prune/fit.hpp"

namespace limpid::cli {

enum class Format { text, path, dot, svg };
inline constexpr EnumNames<Format, 4> format_names{{"text", "path", "dot", "svg"}};

/// Everything that the command line can say; each command uses its part.
struct Request {
  std::filesystem::path table;
  std::filesystem::path model;
  std::filesystem::path rules;

  /// Empty for standard output or, for `fit`, for no model file.
  std::filesystem::path output;

  ReadOptions reading;
  FitOptions fitting;
  std::optional<std::size_t> threads;
  std::optional<double> time_limit;

  Format format = Format::text;
  std::size_t row = 1;
  bool json = false;
  bool chances = false;
};

// Results go to standard output and notes to standard error. Each throws Error on bad input.
void run_fit(const Request& request);
void run_predict(const Request& request);
void run_rules(const Request& request);
void run_compile(const Request& request);
void run_explain(const Request& request);
void run_evaluate(const Request& request);
void run_schema(const Request& request);

}  // namespace limpid::cli
