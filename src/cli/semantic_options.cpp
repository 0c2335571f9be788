#include "limpid/data/lists.hpp"
#include "options.hpp"

namespace limpid::cli {
namespace {

void add_names(CLI::App& command, const std::string& name, const std::string& type, const std::string& help,
               std::vector<std::string>& names) {
  add_each(command, name, type, help,
           [&names](const std::string& text) { std::ranges::move(split_at(text, ",;"), std::back_inserter(names)); });
}

void add_reading(CLI::App& command, Request& request) {
  workbench::StudyRequest& study = request.study;
  command.option_defaults()->group("Reading the study");
  for (const auto& [name, column, help] :
       {std::tuple{"--respondent", &study.design.respondent, "Who gave a row's ratings"},
        {"--concept", &study.design.notion, "What they are of"},
        {"--scale", &study.design.scale, "Which scale they are on"},
        {"--group", &study.design.group, "Compares different people"},
        {"--occasion", &study.design.occasion, "Compares the same people, as before and after"}})
    command.add_option(name, *column, help)->type_name("COLUMN");
  add_each(command, "--rating", "COLUMN", "The rating, where a row has one",
           [&](const std::string& name) { study.design.columns = {{name}}; });
  add_each(command, "--range", "1..7", "The lowest and the highest rating", [&](const std::string& text) {
    study.design.range = semantic::parse_range(text);
    if (study.design.range.empty())
      throw CLI::ValidationError{std::format("{} is not a range such as 1..7 or -3..3.", in_quotes(text))};
  });
  add_names(command, "--reverse", "SCALES", "Swap the numbers and the poles of these, named in full or by a pole",
            study.reversed);
  add_names(command, "--exclude", "NAMES", "Leave these respondents out", study.design.excluded_people);
  add_list(command, "--where", "TEST", "Use only rows that pass a test, such as 'Finished = 1'", study.design.filters);
  command.add_option("--encoding", study.encoding, "The files' encoding, if it is not UTF-8")->type_name("NAME");
  command.add_option("--save-design", request.saved_design, "Save how the file was understood, to correct it")
      ->type_name("FILE");
  command.add_option("--design", request.rules, "Read the file as this design says")->type_name("FILE");
}

void add_analysing(CLI::App& command, Request& request) {
  semantic::AnalysisOptions& options = request.study.options;
  command.option_defaults()->group("Analysing");
  add_number<std::size_t>(command, "--factors", options.factors, 1, "Default: as parallel analysis suggests");
  add_choice(command, "--matrix", semantic::matrix_names,
             "Correlate every person's rows (default), concept means, or rows centred by person",
             [&](semantic::Matrix matrix) { options.matrix = matrix; });
  add_each(command, "--key", "NAME=POLES", "A score of your own, such as evaluation=good,clean,kind",
           [&](const std::string& text) {
             if (!options.add_key(text))
               throw CLI::ValidationError{std::format("{} is not a name, = and some poles.", in_quotes(text))};
           });
  add_names(command, "--scales", "SCALES", "Also judge this set, such as good,strong,active", options.named);
  add_number<std::size_t>(command, "--max-k", options.most, 1, "The largest set of determining scales (default: 8)");
  add_number(command, "--tolerance", options.tolerance, 0.0,
             "Find the smallest set with this RMS error (default: the least, plus 10%)");
  add_number<std::size_t>(command, "--k", options.personal, 1,
                          "The size of people's own sets, and of the one drawn (default: 3)");
  add_number<std::uint64_t>(command, "--seed", options.seed, 0, "For the resamples (default: 0)");
  add_number<std::size_t>(command, "--threads", request.threads, 1,
                          "Default: all cores; the result does not depend on it");
}

}  // namespace

void add_semantic_options(CLI::App& command, Request& request) {
  CLI::Option* file =
      command
          .add_option("FILE", request.table, "CSV, SPSS, an OpenRepGrid grid, or a folder with a file for each person")
          ->type_name("");
  command.add_option("--report", request.report, "Write the whole report as one page")->type_name("PAGE.html");
  command.add_flag("--json", request.json, "Print the figures as JSON instead of a summary");
  command.add_option("-o,--output", request.output, "Write tidy CSV tables and the networks into this folder")
      ->type_name("FOLDER");
  add_reading(command, request);
  add_analysing(command, request);

  command.option_defaults()->group("Collecting");
  CLI::Option* form =
      command.add_option("--questionnaire", request.form, "Write a form instead, rated -10..10 or by --range")
          ->type_name("FORM.html")
          ->excludes(file);
  command.add_option("--concept-list", request.concept_list, "One to a line (default: the template's 42)")
      ->type_name("FILE")
      ->needs(form);
  command.add_option("--scale-list", request.scale_list, "One to a line, as cold - hot (default: the template's 27)")
      ->type_name("FILE")
      ->needs(form);
  add_choice(command, "--language", language_names, "Of the form and the template (default: en)",
             [&](Language language) { request.language = language; })
      ->needs(form);
  command.parse_complete_callback([=] {
    if (file->count() + form->count() == 0) throw CLI::RequiredError{"FILE"};
  });
}

}  // namespace limpid::cli
