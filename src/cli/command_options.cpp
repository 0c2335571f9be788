// The options of each command that learns from a table.
#include "options.hpp"

namespace limpid::cli {
namespace {

CLI::Option* add_model_output(CLI::App& command, Request& request, const std::string& help = "Save the model here") {
  return command.add_option("-o,--output", request.output, help)->type_name("MODEL");
}

CLI::Option* add_json(CLI::App& command, Request& request) {
  return command.add_flag("--json", request.json, "Print a summary as JSON instead");
}

CLI::Option* add_format(CLI::App& command, Request& request, const std::string& help) {
  return add_choice(command, "--format", EnumNames<bool, 2>{{"text", "csv"}}, help,
                    [&](bool csv) { request.csv = csv; });
}

void add_shares(CLI::App& command, Shares& shares, const std::string& when = "") {
  add_percent(command, "--test", shares.test,
              "Rows that decide when to stop and what to keep" + when + " (default: 15)");
  add_percent(command, "--confirm", shares.confirmation,
              "Rows that decide nothing, for the final score" + when + " (default: 15)");
}

void add_table_options(CLI::App& command, Request& request) {
  add_running_options(command, request);
  add_schema_options(command, request.reading);
}

}  // namespace

void add_fit_options(CLI::App& command, Request& request) {
  FitOptions& options = request.fitting;
  add_target_options(command, options);
  add_model_output(command, request);
  add_search_options(command, options);
  add_json(command, request);
  const auto levels = [&]() -> Levels& { return options.levels ? *options.levels : options.levels.emplace(); };
  CLI::Option* quotas = add_each(
      command, "--levels", "80,90,95|auto",
      "Main rules and refinements, by the percent of rows to solve or of R² to reach", [=](const std::string& text) {
        levels().quotas.clear();
        for (const std::string& quota : text == "auto" ? std::vector<std::string>{} : split_at_commas(text))
          levels().quotas.push_back(parse_percent(quota));
      });
  add_each(command, "--tolerance", "X,Y,Z", "With levels: how far off a number may be, in all of them or in each",
           [=](const std::string& text) {
             for (const std::string& tolerance : split_at_commas(text))
               levels().tolerances.push_back(parse_at_least(tolerance, 0.0));
           })
      ->needs(quotas);
  add_decision_options(command, options.decision);
  add_row_options(command, request);
  add_running_options(command, request);
  add_choice(command, "--without", stage_names, "Leave out a stage of the method, to see what it is worth",
             [&](Stage stage) { options.without.insert(stage); });
  add_schema_options(command, request.reading);
}

void add_train_options(CLI::App& command, Request& request) {
  Design& design = request.design;
  add_target_options(command, request.fitting);
  add_model_output(command, request);
  command.add_option("--chart", request.chart, "Save the learning curves, or the sweep, as .svg or .csv")
      ->type_name("FILE");
  add_json(command, request);

  command.option_defaults()->group("The network");
  CLI::Option* layers = add_each(
      command, "--layers", "8,4", "Units in each hidden layer; 0 for none (default: one layer of the suggested size)",
      [&](const std::string& text) {
        std::vector<std::size_t> sizes;
        for (const std::string& size : text == "0" ? std::vector<std::string>{} : split_at_commas(text))
          sizes.push_back(parse_at_least<std::size_t>(size, 1));
        design.layers = std::move(sizes);
      });
  command.add_flag("--cascade", design.cascade, "Let the inputs and each unit feed all later units");
  command.add_flag("--sweep", design.sweeps, "Try a range of sizes, and keep the smallest good one")->excludes(layers);
  add_choice(command, "--activation",
             EnumNames<std::size_t, 6>{{"linear", "logistic", "tanh", "softsign", "ramp", "hinge"}}, "Default: tanh",
             [&](std::size_t index) { design.activation = static_cast<Activation>(index); });
  add_number(command, "--slope", design.slope, 0.001, "The activation's steepness (default: 1)");

  command.option_defaults()->group("Training");
  add_choice(command, "--optimiser", method_names, "By default lbfgs, or adam on large tables",
             [&](Method method) { design.method = method; });
  add_number(command, "--rate", design.rate, 1e-12, "The step size, for optimisers that take one");
  add_number<std::size_t>(command, "--epochs", design.epochs, 1, "The most passes over the rows (default: 300)");
  add_number(command, "--decay", design.decay, 0.0, "The penalty on squared weights");
  add_number(command, "--tolerance", design.standard.tolerance, 0.0,
             "A number this close counts as solved, and has no loss");
  add_number(command, "--margin", design.standard.margin, 0.0,
             "A class that leads by this many points counts as solved, and has no loss");
  add_percent(command, "--quota", design.quota,
              "Say why if fewer rows are solved, or R² is lower (default: 95, or 100 with either of the last two)");
  add_number<std::size_t>(command, "--restarts", design.restarts, 0, "Further starts from new weights");
  add_number<std::size_t>(command, "--shakes", design.shakes, 0,
                          "How often to shake each start's weights and train on");
  add_row_options(command, request);
  add_shares(command, design.shares);
  add_table_options(command, request);
}

void add_prune_options(CLI::App& command, Request& request) {
  add_list(command, "-p,--passes", "TEXT", "Statements of a recipe, with ; between them", request.passes);
  command.add_option("--recipe", request.rules, "A file of them, which comes first")->type_name("FILE");
  add_number<std::size_t>(command, "--tries", request.pruning.tries, 1,
                          "Run the recipe this often, from shaken weights, and keep the best");
  add_model_output(command, request);
  add_json(command, request);
  add_row_options(command, request);
  add_shares(command, request.pruning.shares, ", if the model has none");
  add_running_options(command, request);
  add_spelling_options(command, request.reading);
}

void add_suspects_options(CLI::App& command, Request& request) {
  add_target_options(command, request.fitting);
  const std::array ranking_only{
      command.add_flag("--all", request.all, "List every row, not only the flagged ones"),
      add_format(command, request, "Default: text"),
      command.add_flag("--leave-one-out", request.suspecting.leaves_one_out,
                       "Test whether dropping each suspect makes the error on other rows fall")};
  command.add_option("-o,--output", request.output, "Write the list, or with --exclude the model, to this file")
      ->type_name("FILE");

  command.option_defaults()->group("Excluding rows");
  CLI::Option* exclude = command.add_flag(
      "--exclude", request.excludes, "Exclude the hardest rows until the rest can be learned, and look for a cluster");
  for (CLI::Option* option : ranking_only) exclude->excludes(option);
  add_percent(command, "--quota", request.exclusion.quota, "The rows that rules must then solve (default: 99)")
      ->needs(exclude);
  add_number(command, "--tolerance", request.exclusion.tolerance, 0.0,
             "How far off a number may be (default: three times its usual error)")
      ->needs(exclude);
  CLI::Option* relabel =
      command
          .add_option("--relabel", request.relabelled, "Write a copy of the table in which a cluster is a new class")
          ->type_name("FILE")
          ->needs(exclude);
  command.add_option("--new-class", request.new_class, "The name of that class")->type_name("NAME")->needs(relabel);
  add_json(command, request)->needs(exclude);
  add_search_options(command, request.fitting);
  add_row_options(command, request);
  add_table_options(command, request);
}

void add_regimes_options(CLI::App& command, Request& request) {
  add_target_options(command, request.fitting);
  add_model_output(command, request);
  add_search_options(command, request.fitting);
  add_json(command, request);
  add_row_options(command, request);
  add_table_options(command, request);
}

void add_theories_options(CLI::App& command, Request& request) {
  TheoryOptions& options = request.theorising;
  add_target_options(command, request.fitting);
  add_model_output(command, request, "Save them as NAME-1.limpid and so on, and their vote as NAME-vote.limpid")
      ->type_name("NAME");
  add_number<std::size_t>(command, "--count", options.count, 1, "The most theories to show (default: 5)");
  add_number<std::size_t>(command, "--starts", options.starts, 1, "Independent searches (default: 12)");
  add_number<std::size_t>(command, "--generations", options.generations, 0, "Rounds of breeding (default: 8)");
  add_search_options(command, request.fitting);
  add_format(command, request, "csv lists every row on which they disagree")->excludes(add_json(command, request));
  add_row_options(command, request);
  add_percent(command, "--confirm", options.held_out, "Rows that only score the theories (default: 25)");
  add_table_options(command, request);
}

void add_decide_options(CLI::App& command, Request& request) {
  add_model_output(command, request);
  add_filter(command, request);
  add_decision_options(command, request.fitting.decision);
  add_spelling_options(command, request.reading);
}

void add_surgery_options(CLI::App& command, Request& request) {
  command.add_option("MODEL", request.model, "A model, or a file of rule text")->type_name("")->required();
  command.add_option("TABLE", request.table, "A CSV file, to soften cuts by their means and to score the result")
      ->type_name("")
      ->check(
          CLI::Validator{[](const std::string& name) { return name == "-" ? "the table must be a file." : ""; }, ""});
  add_list(command, "-e,--edits", "TEXT", "Edits, with ; between them", request.passes);
  command.add_option("--script", request.rules, "A file of them, which comes first")->type_name("FILE");
  add_model_output(command, request);
  add_spelling_options(command, request.reading);
}

void add_study_options(CLI::App& command, Request& request) {
  CLI::Option* varied = add_list(command, "--what-if", "COLUMN",
                                 "Show the answer as this input varies; repeat it for two", request.varied);
  add_number<Row>(command, "--row", request.row, 1, "Vary this row, instead of taking the mean over all")
      ->needs(varied);
  command.add_option("--chart", request.chart, "Save the curves as .svg or .csv")->type_name("FILE")->needs(varied);
  add_format(command, request, "Default: text");
  command.add_option("-o,--output", request.output, "Write to this file")->type_name("FILE");
  add_filter(command, request);
  add_running_options(command, request);
  add_spelling_options(command, request.reading);
}

}  // namespace limpid::cli
