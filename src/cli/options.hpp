#pragma once

// The options that several commands share, and the means of declaring others.

#include <CLI/CLI.hpp>

#include "limpid/data/text.hpp"
#include "request.hpp"

namespace limpid::cli {

template <typename Enum, std::size_t Count>
Enum parse_word(const EnumNames<Enum, Count>& names, const std::string& word) {
  if (const auto value = names.find(word)) return *value;
  const std::vector<std::string> choices(names.words.begin(), names.words.end());
  throw CLI::ValidationError{std::format("{} is not a choice. {}", in_quotes(word), suggestion(word, choices))};
}

template <typename Number>
Number parse_at_least(std::string_view text, Number least) {
  Number number{};
  text = trimmed(text);
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end() || !(number >= least) || std::isinf(static_cast<double>(number))) {
    throw CLI::ValidationError{std::format("{} is not a {}number of {} or more.", in_quotes(text),
                                           std::is_integral_v<Number> ? "whole " : "", least)};
  }
  return number;
}

/// "95" or "95%" as 0.95.
[[nodiscard]] double parse_percent(std::string_view text);

[[nodiscard]] std::vector<std::string> split_at_commas(std::string_view text);

/// An option that may be repeated, and that hands each of its values to `take`.
CLI::Option* add_each(CLI::App& app, const std::string& name, const std::string& type, const std::string& help,
                      const std::function<void(const std::string&)>& take);

CLI::Option* add_list(CLI::App& app, const std::string& name, const std::string& type, const std::string& help,
                      std::vector<std::string>& values);

template <typename Enum, std::size_t Count>
CLI::Option* add_choice(CLI::App& app, const std::string& name, const EnumNames<Enum, Count>& names,
                        const std::string& help, auto take) {
  const std::vector<std::string> choices(names.words.begin(), names.words.end());
  return add_each(app, name, Count > 6 ? "NAME" : joined(choices, "|"),
                  Count > 6 ? help + ": " + joined(choices, ", ") : help,
                  [=](const std::string& word) { take(parse_word(names, word)); });
}

template <typename Number>
CLI::Option* add_number(CLI::App& app, const std::string& name, auto& value, Number least, const std::string& help) {
  return add_each(app, name, std::is_integral_v<Number> ? "N" : "X", help,
                  [&value, least](const std::string& text) { value = parse_at_least(text, least); });
}

CLI::Option* add_percent(CLI::App& app, const std::string& name, auto& share, const std::string& help) {
  return add_each(app, name, "PERCENT", help, [&share](const std::string& text) { share = parse_percent(text); });
}

void add_spelling_options(CLI::App& command, ReadOptions& options);
void add_schema_options(CLI::App& command, ReadOptions& options);
void add_filter(CLI::App& command, Request& request);
void add_level(CLI::App& command, Request& request);

/// The target, its task and derived columns.
void add_target_options(CLI::App& command, FitOptions& options);

/// The form, size and effort of rules.
void add_search_options(CLI::App& command, FitOptions& options);

void add_decision_options(CLI::App& command, Decision& decision);
void add_row_options(CLI::App& command, Request& request);
void add_running_options(CLI::App& command, Request& request);

void add_fit_options(CLI::App& command, Request& request);
void add_train_options(CLI::App& command, Request& request);
void add_prune_options(CLI::App& command, Request& request);
void add_suspects_options(CLI::App& command, Request& request);
void add_regimes_options(CLI::App& command, Request& request);
void add_theories_options(CLI::App& command, Request& request);
void add_decide_options(CLI::App& command, Request& request);
void add_study_options(CLI::App& command, Request& request);
void add_surgery_options(CLI::App& command, Request& request);
void add_semantic_options(CLI::App& command, Request& request);

}  // namespace limpid::cli
