#include "options.hpp"

#include <ranges>

#include "limpid/verbalize/rule_text.hpp"

namespace limpid::cli {
namespace {

std::pair<std::string, std::string> split_assignment(const std::string& text, std::size_t equals) {
  if (equals == std::string::npos)
    throw CLI::ValidationError{std::format("{} has no = after the name.", in_quotes(text))};
  return {text.substr(0, equals), text.substr(equals + 1)};
}

}  // namespace

double parse_percent(std::string_view text) {
  const double percent = parse_at_least(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)), 0.0);
  // 0.95 is far likelier to mean 95% than what it says.
  if (percent > 100 || (percent > 0 && percent < 1 && !text.ends_with('%')))
    throw CLI::ValidationError{std::format("{} is not a percentage up to 100. For 95%, write 95.", in_quotes(text))};
  return percent / 100;
}

std::vector<std::string> split_at_commas(std::string_view text) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(text, ',')) parts.emplace_back(part.begin(), part.end());
  if (parts.empty()) throw CLI::ValidationError{"the list is empty."};
  return parts;
}

CLI::Option* add_each(CLI::App& app, const std::string& name, const std::string& type, const std::string& help,
                      const std::function<void(const std::string&)>& take) {
  return app.add_option(name, help)->type_name(type)->type_size(1)->expected(1)->take_all()->each(take);
}

CLI::Option* add_list(CLI::App& app, const std::string& name, const std::string& type, const std::string& help,
                      std::vector<std::string>& values) {
  return add_each(app, name, type, help, [&values](const std::string& value) { values.push_back(value); });
}

void add_spelling_options(CLI::App& command, ReadOptions& options) {
  enum class Mark { point, comma };
  command.option_defaults()->group("Reading the table");
  command.add_option("--encoding", options.encoding, "The file's encoding, if it is not UTF-8")->type_name("NAME");
  add_choice(command, "--decimal", EnumNames<Mark, 2>{{"point", "comma"}},
             "The decimal mark, where the file leaves it open",
             [&](Mark mark) { options.decimal_mark = mark == Mark::point ? '.' : ','; });
  add_choice(command, "--dates", date_order_names, "How to read 03/04/2020",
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
             std::ranges::copy(split_at_commas(labels), std::back_inserter(options.orders[name]));
           });
  add_list(command, "--ignore", "COLUMN", "Set a column aside", options.ignored);
}

void add_filter(CLI::App& command, Request& request) {
  add_list(command, "--where", "TEST", "Use only rows that pass a test, such as 'year <= 1980'",
           request.fitting.filters);
}

void add_level(CLI::App& command, Request& request) {
  add_number<std::size_t>(command, "--level", request.level, 1, "Use the model's levels up to this one");
}

void add_target_options(CLI::App& command, FitOptions& options) {
  add_list(command, "-t,--target", "COLUMN", "The column to predict", options.targets)->required();
  add_choice(command, "--task", task_names, "How to treat a numeric target", [&](Task task) { options.task = task; });
  add_each(command, "--derive", "NAME=FORMULA", "A further input, such as 'ratio = water / cement'",
           [&](const std::string& text) {
             try {
               options.derived.push_back(parse_derived(text));
             } catch (const Error& error) {
               throw CLI::ValidationError{error.what()};
             }
           });
}

void add_search_options(CLI::App& command, FitOptions& options) {
  add_choice(command, "--form", form_names,
             "rules (default): conditions, points and slopes; logic: conditions only; formula: smooth units",
             [&](Form form) { options.form = form; });
  add_number<std::size_t>(command, "--max-terms", options.max_terms, 1,
                          "Find the most accurate rules of at most this size");
  add_choice(command, "--effort", effort_names, "How hard to search (default: normal)",
             [&](Effort effort) { options.effort = effort; });
}

void add_decision_options(CLI::App& command, Decision& decision) {
  command.option_defaults()->group("Deciding");
  add_each(command, "--cost", "CLASS=X", "What it costs to miss a row of a class; 1 for the others",
           [&](const std::string& text) {
             const auto [label, cost] = split_assignment(text, text.rfind('='));
             decision.costs[label] = parse_at_least(cost, 0.0);
           });
  add_each(command, "--recall", "CLASS=PERCENT", "Find at least this share of a class's rows",
           [&](const std::string& text) {
             const auto [label, share] = split_assignment(text, text.rfind('='));
             if (decision.recall)
               throw CLI::ValidationError{"only one class can have a recall. Give the others a --cost."};
             decision.recall = Decision::Recall{label, parse_percent(share)};
           });
  add_percent(command, "--undecided", decision.least_chance,
              "Answer \"undecided\" when the answer, weighed by any costs, is less sure than this");
}

void add_row_options(CLI::App& command, Request& request) {
  FitOptions& options = request.fitting;
  command.option_defaults()->group("Rows");
  add_filter(command, request);
  command.add_option("--weight", options.weight, "A column that says how much each row counts")->type_name("COLUMN");
  command.add_flag("--balance", options.balance, "Give every class the same total weight");
  command.add_option("--group", options.group, "Hold out rows with the same value together")->type_name("COLUMN");
  command.add_option("--time", options.time, "Hold out later rows, and train on earlier ones")->type_name("COLUMN");
}

void add_running_options(CLI::App& command, Request& request) {
  command.option_defaults()->group("Running");
  add_number<std::uint64_t>(command, "--seed", request.fitting.seed, 0,
                            "Another seed gives another search (default: 0)");
  add_number<std::size_t>(command, "--threads", request.threads, 1,
                          "Default: all cores; the result does not depend on it");
  add_number(command, "--time-limit", request.time_limit, 0.0, "Stop after this long and keep the best so far")
      ->type_name("SECONDS");
}

}  // namespace limpid::cli
