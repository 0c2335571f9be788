#pragma once

// Lines of a form: words at the left, and a control for a value at the right.

#include "limpid/data/lists.hpp"
#include "limpid/workbench/commands.hpp"
#include "widgets.hpp"

namespace limpid::editor {

/// Returns the width for the control, which comes next.
float form_line(std::string_view words, std::string_view help);

/// A number as it is typed, which turns red, and keeps its last good value, while it cannot be read.
/// An empty field is nothing, and shows what that means.
void ask_number(const std::string& words, std::optional<double>& value, std::string_view if_empty,
                std::string_view help);
void ask_count(const std::string& words, std::optional<std::size_t>& value, std::string_view if_empty,
               std::string_view help);
void ask_count(const std::string& words, std::size_t& value, std::string_view help);
/// The value is a share.
void ask_percent(const std::string& words, std::optional<double>& value, std::string_view if_empty,
                 std::string_view help);
void ask_percent(const std::string& words, double& value, std::string_view help);
/// Several, with spaces between them.
void ask_numbers(const std::string& words, std::vector<double>& values, std::string_view if_empty,
                 std::string_view help, double unit = 1);
/// Several, with semicolons between them.
void ask_texts(const std::string& words, std::vector<std::string>& values, std::string_view example,
               std::string_view help);
void ask_flag(const std::string& words, bool& value, std::string_view help);

/// Returns the index of a choice that the user has just made.
std::optional<std::size_t> ask_choice(const std::string& words, std::string_view current,
                                      std::vector<std::string> choices, std::string_view help);

template <typename Enum, std::size_t Count>
void ask_word(const std::string& words, Enum& value, const EnumNames<Enum, Count>& names, std::string_view help) {
  if (const auto index = ask_choice(words, names[value], {names.words.begin(), names.words.end()}, help))
    value = static_cast<Enum>(*index);
}

template <typename Enum, std::size_t Count>
void ask_word(const std::string& words, std::optional<Enum>& value, const EnumNames<Enum, Count>& names,
              std::string_view help) {
  std::vector<std::string> choices{"automatic"};
  choices.insert(choices.end(), names.words.begin(), names.words.end());
  if (const auto index = ask_choice(words, value ? names[*value] : choices[0], choices, help))
    value = *index == 0 ? std::nullopt : std::optional{static_cast<Enum>(*index - 1)};
}

void ask_search(workbench::Search& search);
/// For a target with these classes.
void ask_decision(Decision& decision, const std::vector<std::string>& classes);

}  // namespace limpid::editor
