#include "limpid/workbench/study_work.hpp"

#include <algorithm>

#include "limpid/core/model_file.hpp"
#include "limpid/data/text.hpp"
#include "limpid/files/csv_writer.hpp"
#include "limpid/files/read_written.hpp"

namespace limpid::workbench {

ReadStudy read_study(const StudyRequest& request) {
  WrittenTable written = read_written(request.file, request.encoding);
  try {
    Notes notes;
    const WrittenTable table = semantic::without_margins(std::move(written), notes);
    ReadStudy result{semantic::infer_design(table, request.design, notes)};
    for (const std::string& scale : request.reversed) reverse_scale(result.design, scale);
    result.study = make_study(table, result.design);
    result.study.notes.insert(result.study.notes.begin(), notes.begin(), notes.end());
    for (const WrittenColumn& column : table) result.columns.push_back(column.name);
    return result;
  } catch (const Error& error) {
    throw Error{"{}: {}", request.file.string(), error.what()};
  }
}

std::string layout_words(const semantic::Design& design) {
  std::vector<std::string> parts;
  for (const auto& [role, column] : {std::pair{"respondents", &design.respondent},
                                     {"concepts", &design.notion},
                                     {"scales", &design.scale},
                                     {"groups", &design.group},
                                     {"occasions", &design.occasion}}) {
    if (!column->empty()) parts.push_back(std::format("{} from {}", role, in_quotes(*column)));
  }
  const semantic::RatingColumn& first = design.columns.at(0);
  parts.push_back(first.notion.empty() && first.scale.empty()
                      ? "ratings from " + in_quotes(first.column)
                      : std::format("ratings from {}, one for each {}", counted(design.columns.size(), "column"),
                                    first.notion.empty()  ? "scale"
                                    : first.scale.empty() ? "concept"
                                                          : "concept and scale"));
  std::vector<std::string> concepts;
  for (const semantic::RatingColumn& column : design.columns) {
    if (!column.notion.empty() && std::ranges::count(concepts, column.notion) == 0) concepts.push_back(column.notion);
  }
  return std::format("Read {}.{}", joined(parts, ", "),
                     concepts.empty() ? "" : std::format(" The concepts: {}.", listed(concepts, 50)));
}

std::string title_of(const StudyRequest& request) {
  const std::filesystem::path whole = std::filesystem::absolute(request.file).lexically_normal();
  return "Semantic differential: " + (whole.has_filename() ? whole : whole.parent_path()).stem().string();
}

std::vector<std::pair<std::string, std::string>> study_files(const semantic::Analysis& analysis) {
  std::vector<std::pair<std::string, std::string>> files;
  for (const semantic::TidyTable& tidy : tidy_tables(analysis))
    files.emplace_back(tidy.name + ".csv", to_csv(tidy.table));
  const semantic::Spaces& spaces = analysis.spaces;
  for (const semantic::ScaleSet& set : spaces.sets)
    files.emplace_back(std::format("scales-{}.limpid", set.scales.size()), model_to_json(set.model));
  if (spaces.named) files.emplace_back("scales-named.limpid", model_to_json(spaces.named->model));
  for (const semantic::Individual& each : spaces.individuals.people) {
    if (each.model) files.emplace_back(std::format("person-{}.limpid", each.person + 1), model_to_json(*each.model));
  }
  return files;
}

Setup setup_for(const Page::Rules& rules, const semantic::Study& study, const std::filesystem::path& ratings) {
  Setup setup = setup_for(*rules.model, ratings);
  setup.task = Task::numbers;
  setup.reading.ignored = {"respondent", "concept"};
  if (study.groups.size() > 1) setup.reading.ignored.emplace_back("group");
  if (study.occasions.size() > 1) setup.reading.ignored.emplace_back("occasion");
  setup.reading.kinds["respondent"] = Kind::category;
  if (study.concepts.size() > 5) setup.roles.group = "concept";
  if (!rules.person.empty()) setup.roles.filters = {std::format("respondent = \"{}\"", rules.person)};
  return setup;
}

}  // namespace limpid::workbench
