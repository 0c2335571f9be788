#include "forms.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/workbench/edits.hpp"

namespace limpid::editor {
namespace {

/// `read` takes the text at each keystroke, and says whether it is sound.
void ask_typed(const std::string& words, std::string shown, std::string_view hint, std::string_view help,
               const std::function<bool(const std::string&)>& read) {
  const std::string label = "##" + literal(words);
  ImGui::SetNextItemWidth(form_line(words, help));
  bool* is_unsound = ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(label.c_str()));
  ImGui::PushStyleColor(ImGuiCol_Text, *is_unsound ? palette().lowering : palette().text);
  if (ImGui::InputTextWithHint(label.c_str(), std::string{hint}.c_str(), &shown, ImGuiInputTextFlags_AutoSelectAll))
    *is_unsound = !read(shown);
  ImGui::PopStyleColor();
  *is_unsound &= ImGui::IsItemActive();
  landmark(words + ':');
  tip(help);
}

std::string spelled(double value, double unit) { return format_number(round_to_digits(value / unit, 12)); }

std::optional<double> typed_number(std::string_view typed) {
  if (typed.ends_with('%')) typed.remove_suffix(1);
  const auto number = workbench::parse_typed_number(typed);
  return number >= 0 && number <= 1e15 ? number : std::nullopt;
}

void ask_scaled(const std::string& words, std::optional<double>& value, std::string_view if_empty,
                std::string_view help, double unit) {
  ask_typed(words, value ? spelled(*value, unit) : "", if_empty, help, [&](const std::string& typed) {
    const auto number = typed_number(trimmed(typed));
    if (number || trimmed(typed).empty())
      value = number ? std::optional{round_to_digits(*number * unit, 15)} : std::nullopt;
    return number.has_value();
  });
}

}  // namespace

float form_line(std::string_view words, std::string_view help) {
  const float start = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  text(fitted(words, em(9.2F)));
  tip(help);
  ImGui::SameLine();
  ImGui::SetCursorPosX(start + em(9.5F));
  return em(12);
}

void ask_number(const std::string& words, std::optional<double>& value, std::string_view if_empty,
                std::string_view help) {
  ask_scaled(words, value, if_empty, help, 1);
}

void ask_count(const std::string& words, std::optional<std::size_t>& value, std::string_view if_empty,
               std::string_view help) {
  std::optional<double> number = value;
  ask_number(words, number, if_empty, help);
  value = number ? std::optional<std::size_t>{std::llround(*number)} : std::nullopt;
}

void ask_count(const std::string& words, std::size_t& value, std::string_view help) {
  std::optional given = value;
  ask_count(words, given, "", help);
  value = given.value_or(value);
}

void ask_percent(const std::string& words, std::optional<double>& value, std::string_view if_empty,
                 std::string_view help) {
  ask_scaled(words + ", %", value, if_empty, help, 0.01);
}

void ask_percent(const std::string& words, double& value, std::string_view help) {
  std::optional given = value;
  ask_percent(words, given, "", help);
  value = given.value_or(value);
}

void ask_numbers(const std::string& words, std::vector<double>& values, std::string_view if_empty,
                 std::string_view help, double unit) {
  std::vector<std::string> shown;
  for (const double value : values) shown.push_back(spelled(value, unit));
  ask_typed(words, joined(shown, " "), if_empty, help, [&](const std::string& typed) {
    std::vector<double> numbers;
    for (std::string part : split_at(typed, " ")) {
      if (part.ends_with(',')) part.pop_back();
      const auto number = part.find(',') == std::string::npos ? typed_number(part) : std::nullopt;
      if (!number) return false;
      numbers.push_back(round_to_digits(*number * unit, 15));
    }
    values = std::move(numbers);
    return true;
  });
}

void ask_texts(const std::string& words, std::vector<std::string>& values, std::string_view example,
               std::string_view help) {
  const float width = form_line(words, help);
  if (const auto typed = edited("##" + words + ':', joined(values, "; "), width, example))
    values = split_at(*typed, ";");
  tip(help);
}

void ask_flag(const std::string& words, bool& value, std::string_view help) {
  form_line(words, help);
  checkbox("##" + words + ':', value, help);
}

std::optional<std::size_t> ask_choice(const std::string& words, std::string_view current,
                                      std::vector<std::string> choices, std::string_view help) {
  const float width = form_line(words, help);
  const auto picked = pick("##" + words + ':', current, [&] { return choices; }, width);
  tip(help);
  return picked;
}

void ask_search(workbench::Search& search) {
  ask_word("Form", search.form, form_names,
           "rules: conditions, points and slopes\nlogic: yes/no conditions only\nformula: smooth units");
  ask_count("Most terms", search.max_terms, "as many as pay",
            "With a limit, the most accurate rules within it are found.");
  ask_word("Effort", search.effort, effort_names, "How hard to search.");
  ask_count("Seed", search.seed, "Another seed gives another search.");
}

void ask_decision(Decision& decision, const std::vector<std::string>& classes) {
  constexpr std::size_t most_costs = 12;
  for (const std::string& label : std::span{classes}.first(std::min(classes.size(), most_costs))) {
    std::optional<double> cost = decision.costs.contains(label) ? std::optional{decision.costs[label]} : std::nullopt;
    ask_number("Cost of " + label, cost, "1", "What it costs to miss a row of this class.");
    decision.costs.erase(label);
    if (cost) decision.costs[label] = *cost;
  }
  std::vector<std::string> choices{"no class"};
  choices.insert(choices.end(), classes.begin(), classes.end());
  if (const auto index = ask_choice("Make sure of", decision.recall ? decision.recall->label : choices[0], choices,
                                    "A class of which a given share must be found."))
    decision.recall = *index == 0 ? std::nullopt : std::optional{Decision::Recall{choices[*index], 0.9}};
  if (auto& recall = decision.recall) ask_percent("Recall", recall->share, "The least share of its rows to find.");
  ask_percent("Undecided below", decision.least_chance, "always decide",
              "An answer that is less sure than this is left undecided.");
}

}  // namespace limpid::editor
