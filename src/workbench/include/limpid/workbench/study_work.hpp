#pragma once

// A semantic-differential study, from its file to its report and into a project.

#include "limpid/report/page.hpp"
#include "limpid/semantic/analysis.hpp"
#include "limpid/workbench/commands.hpp"

namespace limpid::workbench {

struct StudyRequest {
  std::filesystem::path file;
  std::string encoding;
  /// What is known beforehand.
  semantic::Design design;
  /// Scales or poles, besides those that the design reverses.
  std::vector<std::string> reversed;
  semantic::AnalysisOptions options;

  bool operator==(const StudyRequest&) const = default;
};

struct ReadStudy {
  /// Complete.
  semantic::Design design;
  semantic::Study study;
  /// All the file's.
  std::vector<std::string> columns;
};

/// Throws Error, naming the file, on bad input.
[[nodiscard]] ReadStudy read_study(const StudyRequest& request);

/// Which columns were taken for what, in a sentence.
[[nodiscard]] std::string layout_words(const semantic::Design& design);

[[nodiscard]] std::string title_of(const StudyRequest& request);

/// The tidy tables and the networks, each with the name of its file.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> study_files(const semantic::Analysis& analysis);

/// For one of the study's networks, once `Study::table` is saved as CSV in this file. Concepts are held out together.
[[nodiscard]] Setup setup_for(const Page::Rules& rules, const semantic::Study& study,
                              const std::filesystem::path& ratings);

}  // namespace limpid::workbench
