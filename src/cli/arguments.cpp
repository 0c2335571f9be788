#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <ranges>

#include "limpid/data/text.hpp"

namespace limpid::cli {
namespace {

constexpr int bad_usage = 2;

template <typename Enum, std::size_t Count>
Enum parse_word(const EnumNames<Enum, Count>& names, const std::string& word) {
  if (const auto value = names.find(word)) return *value;
  const std::vector<std::string> choices(names.words.begin(), names.words.end());
  throw CLI::ValidationError{std::format("{} is not a choice. {}", in_quotes(word), suggestion(word, choices))};
}

/// An option that may be repeated, and that hands each of its values to `take`.
CLI::Option* add_each(CLI::App& app, const std::string& name, const std::string& type, const std::string& help,
                      const std::function<void(const std::string&)>& take) {
  return app.add_option(name, help)->type_name(type)->type_size(1)->expected(1)->take_all()->each(take);
}

template <typename Enum, std::size_t Count>
void add_choice(CLI::App& app, const std::string& name, const EnumNames<Enum, Count>& names, const std::string& help,
                auto take) {
  const std::vector<std::string> choices(names.words.begin(), names.words.end());
  add_each(app, name, joined(choices, "|"), help, [=](const std::string& word) { take(parse_word(names, word)); });
}

void add_list(CLI::App& app, const std::string& name, const std::string& type, const std::string& help,
              std::vector<std::string>& values) {
  add_each(app, name, type, help, [&values](const std::string& value) { values.push_back(value); });
}

template <typename Number>
CLI::Option* add_number(CLI::App& app, const std::string& name, auto& value, Number least, const std::string& help) {
  const auto take = [&value, least](const std::string& text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size() || !(number >= least)) {
      throw CLI::ValidationError{std::format("{} is not a {}number of {} or more.", in_quotes(text),
                                             std::is_integral_v<Number> ? "whole " : "", least)};
    }
    value = number;
  };
  return add_each(app, name, std::is_integral_v<Number> ? "N" : "SECONDS", help, take);
}

std::pair<std::string, std::string> split_assignment(const std::string& text, std::size_t equals) {
  if (equals == std::string::npos)
    throw CLI::ValidationError{std::format("{} has no = after the column's name.", in_quotes(text))};
  return {text.substr(0, equals), text.substr(equals + 1)};
}

void add_spelling_options(CLI::App& command, ReadOptions& options) {
  enum class Mark { point, comma };
  command.option_defaults()->group("Reading the table");
  command.add_option("--encoding", options.encoding, "The file's encoding, if it is not UTF-8")->type_name("NAME");
  add_choice(command, "--decimal", EnumNames<Mark, 2>{{"point", "comma"}},
             "The decimal mark, where the file leaves it open",
             [&](Mark mark) { options.decimal_mark = mark == Mark::point ? '.' : ','; });
  add_choice(command, "--dates", EnumNames<DateOrder, 2>{{"day-first", "month-first"}}, "How to read 03/04/2020",
             [&](DateOrder order) { options.date_order = order; });
  add_list(command, "--missing", "TEXT", "A further spelling of a missing value", options.missing);
}

void add_schema_options(CLI::App& command, ReadOptions& options) {
  add_spelling_options(command, options);
  add_each(command, "--type", "COLUMN=KIND", "Read a column as number, date, category, ordered or yes/no",
           [&](const std::string& text) {
             const auto [name, kind] = split_assignment(text, text.rfind('='));
             options.kinds[name] = parse_word(kind_names, kind);
           });
  add_each(command, "--order", "COLUMN=A,B,C", "A column's categories from lowest to highest",
           [&](const std::string& text) {
             const auto [name, labels] = split_assignment(text, text.find('='));
             for (const auto label : std::views::split(labels, ','))
               options.orders[name].emplace_back(label.begin(), label.end());
           });
  add_list(command, "--ignore", "COLUMN", "Set a column aside", options.ignored);
}

void add_filter(CLI::App& command, Request& request) {
  add_list(command, "--where", "TEST", "Use only rows that pass a test, such as 'year <= 1980'",
           request.fitting.filters);
}

void add_fit_options(CLI::App& fit, Request& request) {
  FitOptions& options = request.fitting;
  add_list(fit, "-t,--target", "COLUMN", "The column to predict; repeat it for several", options.targets);
  fit.get_option("--target")->required();
  fit.add_option("-o,--output", request.output, "Save the model here")->type_name("MODEL");
  add_choice(fit, "--form", form_names,
             "rules (default): conditions, points and slopes; logic: conditions only; formula: smooth units",
             [&](Form form) { options.form = form; });
  add_number<std::size_t>(fit, "--max-terms", options.max_terms, 1,
                          "Find the most accurate rules of at most this size");
  add_choice(fit, "--effort", effort_names, "How hard to search (default: normal)",
             [&](Effort effort) { options.effort = effort; });
  add_choice(fit, "--task", task_names, "How to treat a numeric target", [&](Task task) { options.task = task; });
  fit.add_flag("--json", request.json, "Print a summary as JSON instead of the rules");

  fit.option_defaults()->group("Rows");
  add_filter(fit, request);
  fit.add_option("--weight", options.weight, "A column that says how much each row counts")->type_name("COLUMN");
  fit.add_flag("--balance", options.balance, "Give every class the same total weight");
  fit.add_option("--group", options.group, "Hold out rows with the same value together")->type_name("COLUMN");
  fit.add_option("--time", options.time, "Hold out later rows, and train on earlier ones")->type_name("COLUMN");

  fit.option_defaults()->group("Running");
  add_number<std::uint64_t>(fit, "--seed", options.seed, 0, "Another seed gives another search (default: 0)");
  add_number<std::size_t>(fit, "--threads", request.threads, 1, "Default: all cores; the rules do not depend on it");
  add_number<double>(fit, "--time-limit", request.time_limit, 0, "Stop after this long and keep the best rules so far");
  add_choice(fit, "--without", stage_names, "Leave out a stage of the method, to see what it is worth",
             [&](Stage stage) { options.without.insert(stage); });
  add_schema_options(fit, request.reading);
}

class Commands {
 public:
  Commands(CLI::App& app, Invocation& invocation) : app_{app}, invocation_{invocation}, request_{invocation.request} {}

  void add_all() {
    add_fit_options(with_table(add("fit", run_fit, "Find short rules for a column of a table",
                                   "  limpid fit examples/churn.csv --target churn -o churn.limpid\n"
                                   "  limpid fit examples/penguins.csv --target species --form logic --max-terms 4")),
                    request_);

    CLI::App& predict =
        with_table(with_model(add("predict", run_predict, "Answer for each row of a table, as CSV",
                                  "  limpid predict churn.limpid examples/churn.csv --chances -o answers.csv")));
    predict.add_flag("--chances", request_.chances, "Add a column for the chance of each class");
    add_output(predict);
    add_spelling_options(predict, request_.reading);

    CLI::App& rules = with_model(
        add("rules", run_rules, "Print a model as rules, or draw it",
            "  limpid rules churn.limpid > churn.txt\n  limpid rules churn.limpid --format svg -o churn.svg"));
    add_choice(rules, "--format", format_names, "Rule text (default), score against size, or the graph",
               [this](Format format) { request_.format = format; });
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
    add_spelling_options(explain, request_.reading);

    CLI::App& evaluate =
        with_table(with_model(add("evaluate", run_evaluate, "Compare a model's answers with the truth",
                                  "  limpid evaluate churn.limpid examples/churn.csv --where 'state = OH'")));
    add_filter(evaluate, request_);
    evaluate.add_flag("--json", request_.json, "Print the figures as JSON");
    add_spelling_options(evaluate, request_.reading);

    CLI::App& schema =
        add("schema", run_schema, "Show how the columns of a table are understood",
            "  limpid schema examples/perm_flats.csv --type condition=ordered\n  limpid schema churn.limpid");
    schema.add_option("FILE", request_.table, "A CSV file, or a model whose name ends in .limpid")
        ->type_name("")
        ->required();
    add_schema_options(schema, request_.reading);
  }

 private:
  CLI::App& add(const std::string& name, void (*run)(const Request&), const std::string& summary,
                const std::string& examples) {
    return *app_.add_subcommand(name, summary)->footer("Examples:\n" + examples)->callback([this, run] {
      invocation_.command = run;
    });
  }

  CLI::App& with_model(CLI::App& command) {
    command.add_option("MODEL", request_.model, "A model from fit or compile")->type_name("")->required();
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
