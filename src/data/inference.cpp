#include "limpid/data/inference.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "limpid/data/text.hpp"

namespace limpid {
namespace {

/// Fewer cells than this can all differ by chance.
constexpr std::size_t fewest_to_judge = 20;

struct Scale {
  Kind kind;
  std::vector<std::string_view> words;
};

const std::vector<Scale>& known_scales() {
  static const std::vector<Scale> scales{
      {Kind::yes_no, {"no", "yes"}},
      {Kind::yes_no, {"false", "true"}},
      {Kind::yes_no, {"n", "y"}},
      {Kind::yes_no, {"нет", "да"}},
      {Kind::ordered, {"none", "very low", "low", "medium", "moderate", "high", "very high"}},
      {Kind::ordered, {"very small", "small", "medium", "large", "very large"}},
      {Kind::ordered, {"none", "mild", "moderate", "severe"}},
      {Kind::ordered, {"never", "rarely", "sometimes", "often", "very often", "always"}},
      {Kind::ordered, {"very poor", "poor", "fair", "average", "good", "very good", "excellent"}},
      {Kind::ordered, {"strongly disagree", "disagree", "neutral", "agree", "strongly agree"}},
  };
  return scales;
}

bool named_as_identifier(const std::string& name) {
  constexpr std::array<std::string_view, 10> names{"id",    "#",     "№",   "no.",   "row",
                                                   "index", "rowid", "key", "номер", "n°"};
  const std::string word = folded(name);
  return std::ranges::find(names, word) != names.end() || word.ends_with("_id") || word.ends_with(" id") ||
         word.ends_with(".id") || word.starts_with("id_") || word.starts_with("№") || name.ends_with("Id") ||
         name.ends_with("ID") || word.starts_with("unnamed");
}

std::string judge_numbers(const Column& column) {
  // Most columns show within a few cells that they vary and are not whole.
  std::vector<double> values;
  bool varies = false;
  bool whole = column.spec.kind == Kind::number;
  for (const double value : column.numbers) {
    if (std::isnan(value)) continue;
    values.push_back(value);
    varies |= value != values.front();
    whole &= value == std::floor(value) && (values.size() == 1 || value != values.front());
    if (varies && !whole) return "";
  }
  if (values.empty()) return "it is empty";
  if (!varies) return column.spec.has_missing ? "" : "it is constant";

  std::ranges::sort(values);
  if (std::ranges::adjacent_find(values) != values.end()) return "";
  if (named_as_identifier(column.spec.name)) return "it looks like an identifier";
  const bool counts_rows = values.size() >= fewest_to_judge && (values.front() == 0 || values.front() == 1) &&
                           values.back() - values.front() + 1 == static_cast<double>(values.size());
  return counts_rows ? "it numbers the rows" : "";
}

std::string judge_categories(const Column& column) {
  const std::vector<std::string>& labels = column.spec.labels;
  if (labels.empty()) return "it is empty";
  if (labels.size() == 1) return column.spec.has_missing ? "" : "it is constant";

  const std::size_t cells = column.codes.size() - std::ranges::count(column.codes, column.missing_code());
  std::size_t spaces = 0;
  for (const std::string& label : labels) spaces += std::ranges::count(label, ' ');
  if (cells >= fewest_to_judge && 2 * labels.size() > cells && spaces >= 4 * labels.size()) return "it is free text";
  const bool all_but_unique = 10 * labels.size() > 9 * cells;
  const bool judged = cells >= fewest_to_judge || named_as_identifier(column.spec.name);
  return all_but_unique && judged ? "it looks like an identifier" : "";
}

}  // namespace

void recognise_scale(Column& column) {
  const std::size_t count = column.spec.labels.size();
  for (const Scale& scale : known_scales()) {
    if (count > scale.words.size() || count < (scale.kind == Kind::yes_no ? 2U : 3U)) continue;
    std::vector<std::string> order;
    for (const std::string_view word : scale.words) {
      for (const std::string& label : column.spec.labels) {
        std::string spaced = folded(label);
        std::ranges::replace(spaced, '_', ' ');
        if (spaced == word) order.push_back(label);
      }
    }
    if (order.size() == count) {
      reorder(column, order);
      column.spec.kind = scale.kind;
      return;
    }
  }
}

std::string reason_to_set_aside(const Column& column) {
  return column.numeric() ? judge_numbers(column) : judge_categories(column);
}

}  // namespace limpid
