#include "commands.hpp"
#include "files.hpp"
#include "limpid/data/atomic_file.hpp"
#include "limpid/data/lists.hpp"
#include "limpid/files/text_file.hpp"
#include "limpid/report/study_page.hpp"

namespace limpid::cli {
namespace {

namespace fs = std::filesystem;

void write_questionnaire(const Request& request) {
  check_outputs({.table = request.concept_list, .rules = request.scale_list}, {request.form});
  const auto list = [&](const fs::path& file) {
    std::vector<std::string> lines =
        file.empty() ? std::vector<std::string>{} : lines_of(read_text(file, request.study.encoding));
    if (lines.empty() && !file.empty()) throw Error{"{} lists nothing. Write one to a line.", file.string()};
    return lines;
  };
  Questionnaire questionnaire{request.language, list(request.concept_list), list(request.scale_list)};
  if (const std::vector<double>& range = request.study.design.range; !range.empty())
    std::tie(questionnaire.low, questionnaire.high) = std::pair{range[0], range[1]};
  write_atomically(request.form, to_html(std::move(questionnaire)));
}

/// Options on the command line win over the design file.
workbench::StudyRequest study_request(const Request& request) {
  workbench::StudyRequest study = request.study;
  study.file = request.table;
  if (request.rules.empty()) return study;
  const std::string text = read_text(request.rules);
  try {
    study.design = overlaid(semantic::design_from_json(text), request.study.design);
  } catch (const Error& error) {
    throw Error{"{}: {}", request.rules.string(), error.what()};
  }
  return study;
}

/// A folder's files are all read as answers, so nothing may be written among them but a page or a design.
void check_folders(const Request& request) {
  std::error_code unknown;
  if (fs::equivalent(request.output, request.table, unknown))
    throw Error{"{} is the study itself. Choose another folder for the tables.", request.output.string()};
  if (fs::exists(request.output) && !fs::is_directory(request.output))
    throw Error{"{} is no folder.", request.output.string()};
  for (const fs::path& output : {request.report, request.saved_design}) {
    const bool is_inside = fs::equivalent(fs::absolute(output, unknown).parent_path(), request.table, unknown);
    if (is_inside && output.extension() != ".html" && output.extension() != ".json")
      throw Error{"{} would be among the answers. Choose another place.", output.string()};
  }
}

}  // namespace

void run_semantic(const Request& request) {
  if (!request.form.empty()) return write_questionnaire(request);
  check_outputs(request, {request.report, request.saved_design});
  check_folders(request);
  const workbench::StudyRequest asked = study_request(request);
  workbench::ReadStudy read = read_study(asked);
  show({std::format("{}. {}", read.study.summary(), workbench::layout_words(read.design))});
  if (!request.saved_design.empty()) write_atomically(request.saved_design, design_to_json(read.design));

  const semantic::Analysis analysis = [&] {
    Watch watch{std::nullopt};
    return analyse(std::move(read.study), asked.options, watch.begin(request.threads));
  }();
  show(analysis.notes());
  if (!request.output.empty()) {
    const auto files = workbench::study_files(analysis);
    fs::create_directories(request.output);
    for (const auto& [name, bytes] : files) check_outputs(request, {request.output / name});
    for (const auto& [name, bytes] : files) write_atomically(request.output / name, bytes);
  }
  const Page page = study_page(analysis, title_of(asked));
  if (!request.report.empty()) write_atomically(request.report, to_html(page));
  print(request.json ? to_json(analysis) : to_text(page.sections[0]));
}

}  // namespace limpid::cli
