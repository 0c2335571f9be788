#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

#include "limpid/files/read_table.hpp"
#include "limpid/prune/design.hpp"
#include "limpid/prune/fit.hpp"
#include "limpid/prune/recipe.hpp"
#include "limpid/prune/suspects.hpp"
#include "limpid/prune/theories.hpp"
#include "limpid/report/questionnaire.hpp"
#include "limpid/workbench/study_work.hpp"

namespace limpid::cli {

enum class Format { text, path, dot, svg };
inline constexpr EnumNames<Format, 4> format_names{{"text", "path", "dot", "svg"}};

/// Everything that the command line can say; each command uses its part.
struct Request {
  std::filesystem::path table;
  std::filesystem::path model;

  /// Rule text, a recipe, a script of edits or a study's design.
  std::filesystem::path rules;

  /// Empty for standard output or, where it is a model, for no file.
  std::filesystem::path output;

  /// A picture if the name ends in .svg, and else CSV.
  std::filesystem::path chart;

  ReadOptions reading;
  FitOptions fitting;
  std::optional<std::size_t> threads;
  std::optional<double> time_limit;

  Format format = Format::text;
  std::optional<std::size_t> row;
  std::optional<std::size_t> level;
  bool json = false;
  bool csv = false;
  bool chances = false;

  Design design;

  /// Lines of a recipe or a script, which follow those of the file.
  std::vector<std::string> passes;
  PruneOptions pruning;

  bool all = false;
  SuspectOptions suspecting;
  bool excludes = false;
  ExclusionOptions exclusion;
  std::filesystem::path relabelled;
  std::string new_class = "new class";

  TheoryOptions theorising;
  std::vector<std::string> varied;

  std::vector<std::string> editor_arguments;
  std::filesystem::path project;
  /// The name of one of its models.
  std::optional<std::string> sheet;
  std::optional<std::size_t> steps;
  bool lists = false;

  workbench::StudyRequest study;
  std::filesystem::path report;
  std::filesystem::path saved_design;
  std::filesystem::path form;
  std::filesystem::path concept_list;
  std::filesystem::path scale_list;
  Language language = Language::english;
};

}  // namespace limpid::cli
