#include "arguments.hpp"

#include "options.hpp"

namespace limpid::cli {
namespace {

constexpr int bad_usage = 2;

class Commands {
 public:
  Commands(CLI::App& app, Invocation& invocation) : app_{app}, invocation_{invocation}, request_{invocation.request} {}

  void add_all() {
    add_fit_options(with_table(add("fit", run_fit, "Find short rules for a column of a table",
                                   "  limpid fit examples/churn.csv --target churn -o churn.limpid\n"
                                   "  limpid fit examples/penguins.csv --target species --form logic --max-terms 4\n"
                                   "  limpid fit examples/churn.csv --target churn --levels 88,92,95")),
                    request_);

    CLI::App& predict =
        with_table(with_model(add("predict", run_predict, "Answer for each row of a table, as CSV",
                                  "  limpid predict churn.limpid examples/churn.csv --chances -o answers.csv")));
    predict.add_flag("--chances", request_.chances, "Add a column for the chance of each class");
    add_level(predict, request_);
    add_output(predict);
    add_spelling_options(predict, request_.reading);

    CLI::App& rules = with_model(
        add("rules", run_rules, "Print a model as rules, or draw it",
            "  limpid rules churn.limpid > churn.txt\n  limpid rules churn.limpid --format svg -o churn.svg"));
    add_choice(rules, "--format", format_names, "Rule text (default), score against size, or the graph",
               [this](Format format) { request_.format = format; });
    add_level(rules, request_);
    add_output(rules);

    CLI::App& compile = add("compile", run_compile, "Turn rule text, printed or written by hand, into a model",
                            "  limpid compile churn.txt -o edited.limpid");
    compile.add_option("RULES", request_.rules, "A text file of rules")->type_name("")->required();
    compile.add_option("-o,--output", request_.output, "Save the model here")->type_name("MODEL")->required();
    compile.add_option("--encoding", request_.reading.encoding, "The file's encoding, if it is not UTF-8")
        ->type_name("NAME");

    CLI::App& explain =
        with_table(with_model(add("explain", run_explain, "Say why a row gets its answer, and what would turn it",
                                  "  limpid explain churn.limpid examples/churn.csv --row 11")));
    add_number<Row>(explain, "--row", request_.row, 1, "1 is the first row below the header")->required();
    add_level(explain, request_);
    add_spelling_options(explain, request_.reading);

    CLI::App& evaluate =
        with_table(with_model(add("evaluate", run_evaluate, "Compare a model's answers with the truth",
                                  "  limpid evaluate churn.limpid examples/churn.csv --where 'state = OH'")));
    add_filter(evaluate, request_);
    add_level(evaluate, request_);
    evaluate.add_flag("--json", request_.json, "Print the figures as JSON");
    add_spelling_options(evaluate, request_.reading);

    CLI::App& schema =
        add("schema", run_schema, "Show how the columns of a table are understood",
            "  limpid schema examples/perm_flats.csv --type condition=ordered\n  limpid schema churn.limpid");
    schema.add_option("FILE", request_.table, "A CSV file, or a model whose name ends in .limpid")
        ->type_name("")
        ->required();
    add_schema_options(schema, request_.reading);
    add_method();
    add_semantic_options(
        add("semantic", run_semantic, "Analyse a semantic-differential study, or write its questionnaire",
            "  limpid semantic examples/semantic/synthetic_study.csv --scales good,strong,active --report study.html\n"
            "  limpid semantic --questionnaire form.html --language ru"),
        request_);
    add_projects();
  }

 private:
  void add_method() {
    add_train_options(with_table(add("train", run_train, "Design and train a dense network",
                                     "  limpid train examples/perm_flats.csv --target price_usd_per_m2 --layers 8 "
                                     "--chart curves.svg -o flats.limpid\n"
                                     "  limpid train examples/penguins.csv --target species --sweep")),
                      request_);
    add_prune_options(
        with_table(with_model(
            add("prune", run_prune, "Contrast a model by a recipe",
                "  limpid prune flats.limpid examples/perm_flats.csv -p 'keep 90% of rows within 300; remove inputs; "
                "remove links'\n\n"
                "Passes:     remove inputs|units|links|biases; limit fan-in to N; snap weights to -1, 0, 1;\n"
                "            use ramps|steps; merge units; regrow N; retrain\n"
                "Condition:  keep held-out loss within 5%; keep 95% of rows [per class] [within X] [by a margin of X]\n"
                "Ranking:    rank by sensitivity|maximum|magnitude|surgeon|ablation\n"
                "Demands:    require|forbid|rising|falling COLUMN; cost COLUMN X; protect|freeze UNIT"))),
        request_);
    add_suspects_options(
        with_table(add("suspects", run_suspects, "Find the rows that do not fit",
                       "  limpid suspects examples/concrete.csv --target compressive_strength --leave-one-out\n"
                       "  limpid suspects examples/penguins.csv --target sex --exclude")),
        request_);
    add_regimes_options(
        with_table(add("regimes", run_regimes, "Find where the dependence changes form, and fit rules on each side",
                       "  limpid regimes examples/penguins.csv --target body_mass_g")),
        request_);
    add_theories_options(
        with_table(add("theories", run_theories, "Find several different short rules for one table",
                       "  limpid theories examples/penguins.csv --target species --form logic -o penguins")),
        request_);
    add_decide_options(
        with_table(with_model(add("decide", run_decide,
                                  "Set a model's cut-off by costs or a recall, or leave doubtful rows undecided",
                                  "  limpid decide churn.limpid examples/churn.csv --cost yes=5 -o careful.limpid"))),
        request_);
    add_surgery_options(
        add("surgery", run_surgery, "Cut, rename, rewire, merge and graft the parts of a model",
            "  limpid surgery churn.limpid examples/churn.csv -e 'cut input total_night_minutes' -o cut.limpid\n\n"
            "A part is a name, [a condition], (an amount), points or points for \"class\".\n"
            "  cut PART [in UNIT]; cut input COLUMN; cut everything; rename PART to NAME; merge PART into PART\n"
            "  link PART to UNIT [with weight X]; replace PART in UNIT by PART; set weight of PART in UNIT to X\n"
            "  set threshold|bias of PART to X; add NAME if CONDITION; add NAME if at least 2 of PART, PART, PART\n"
            "  add NAME = sum|tanh|... of PART, PART; extract PART [as NAME]; make PART frozen|trainable|prunable\n"
            "  from \"FILE\" PART|answer [\"class\"] [as NAME] [frozen|trainable|prunable]"),
        request_);
    add_study_options(
        with_table(with_model(add("study", run_study, "Show which inputs matter, or how the answer responds to them",
                                  "  limpid study churn.limpid examples/churn.csv\n"
                                  "  limpid study churn.limpid examples/churn.csv --what-if total_day_minutes "
                                  "--what-if international_plan --chart what_if.svg"))),
        request_);
  }

  void add_projects() {
    CLI::App& edit = add("edit", run_edit, "Open the visual editor",
                         "  limpid edit churn.limpid examples/churn.csv --screenshot churn.png\n\n"
                         "The arguments go to limpid-editor; see `limpid-editor --help`.");
    edit.prefix_command()->parse_complete_callback([this, &edit] { request_.editor_arguments = edit.remaining(); });

    CLI::App& replay = add("replay", run_replay, "Run the history of an editor's project again",
                           "  limpid replay examples/churn.limpid-project --list\n"
                           "  limpid replay examples/churn.limpid-project -o joined.limpid");
    replay.add_option("PROJECT", request_.project, "A project that the editor has saved")->type_name("")->required();
    CLI::Option* list = replay.add_flag("--list", request_.lists, "Only list the steps");
    for (CLI::Option* option :
         {replay.add_option("--table", request_.table, "Use this table instead")->type_name("FILE"),
          add_number<std::size_t>(replay, "--steps", request_.steps, 1, "Stop after this step"),
          replay.add_option("--model", request_.sheet, "The model to print (default: the one that changed last)")
              ->type_name("NAME"),
          replay.add_option("-o,--output", request_.output, "Save that model here")->type_name("MODEL")})
      list->excludes(option);
    add_number<std::size_t>(replay, "--threads", request_.threads, 1, "Default: all cores");
  }

  CLI::App& add(const std::string& name, void (*run)(const Request&), const std::string& summary,
                const std::string& examples) {
    return *app_.add_subcommand(name, summary)->footer("Examples:\n" + examples)->callback([this, run] {
      invocation_.command = run;
    });
  }

  CLI::App& with_model(CLI::App& command) {
    command.add_option("MODEL", request_.model, "A model file")->type_name("")->required();
    return command;
  }

  CLI::App& with_table(CLI::App& command) {
    command.add_option("TABLE", request_.table, "A CSV file, or - for standard input")->type_name("")->required();
    return command;
  }

  void add_output(CLI::App& command) {
    command.add_option("-o,--output", request_.output, "Write to this file")->type_name("FILE");
  }

  CLI::App& app_;
  Invocation& invocation_;
  Request& request_;
};

}  // namespace

Invocation parse_arguments(int count, char** arguments) {
  Invocation invocation;
  CLI::App app{"Limpid finds short, exact, readable rules in a table.", "limpid"};
  app.set_version_flag("--version", "limpid " LIMPID_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->enable_footer_formatting(false);
  app.get_formatter()->column_width(36);
  app.footer(
      "Examples:\n"
      "  limpid fit examples/churn.csv --target churn -o churn.limpid\n"
      "  limpid predict churn.limpid examples/churn.csv\n"
      "  limpid fit --help");
  Commands commands{app, invocation};
  commands.add_all();
  try {
    app.parse(count, arguments);
    if (invocation.command == nullptr) throw CLI::RequiredError{"A command"};
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return {.exit_status = app.exit(error)};
    const auto used = app.get_subcommands();
    std::cerr << std::format("error: {}\nSee `limpid {}--help`.\n", error.what(),
                             used.empty() ? "" : used[0]->get_name() + ' ');
    return {.exit_status = bad_usage};
  }
  return invocation;
}

}  // namespace limpid::cli
