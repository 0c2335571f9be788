#include "reading/headings.hpp"

#include <algorithm>
#include <set>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"

namespace limpid::semantic {
namespace {

using Halves = std::pair<std::string, std::string>;

struct Pattern {
  /// By column; empty halves where it does not apply.
  std::vector<Halves> halves;
  std::size_t fitting = 0;
  /// The share of the first and of the second halves that show poles.
  std::pair<double, double> poles;
};

Halves halve(const std::string& heading, std::string_view separator, bool at_last) {
  const std::size_t at = at_last ? heading.rfind(separator) : heading.find(separator);
  if (at == std::string::npos) return {};
  std::string_view second = trimmed(std::string_view{heading}.substr(at + separator.size()));
  if ((separator == "[" && second.ends_with(']')) || (separator == "(" && second.ends_with(')')))
    second.remove_suffix(1);
  Halves halves{trimmed(std::string_view{heading}.substr(0, at)), trimmed(second)};
  return halves.first.empty() || halves.second.empty() ? Halves{} : halves;
}

/// A column fits if its first half comes with several second halves, and the other way round.
Pattern try_pattern(const std::vector<std::string>& headings, std::string_view separator, bool at_last) {
  Pattern pattern;
  std::map<std::string, std::set<std::string>> seconds;
  std::map<std::string, std::set<std::string>> firsts;
  for (const std::string& heading : headings) {
    const auto& [first, second] = pattern.halves.emplace_back(halve(heading, separator, at_last));
    seconds[first].insert(second);
    firsts[second].insert(first);
  }
  std::set<std::string> crossed;
  for (const auto& [first, second] : pattern.halves) {
    if (seconds[first].size() > 1 && firsts[second].size() > 1) crossed.insert(first);
  }
  std::size_t regular = 0;
  for (Halves& halves : pattern.halves) {
    // A misspelt scale stays with its concept.
    if (!crossed.contains(halves.first)) halves = {};
    if (halves.first.empty()) continue;
    ++pattern.fitting;
    regular += firsts[halves.second].size() > 1 ? 1 : 0;
    pattern.poles.first += shows_poles(halves.first) ? 1 : 0;
    pattern.poles.second += shows_poles(halves.second) ? 1 : 0;
  }
  pattern.poles = {pattern.poles.first / (pattern.fitting + 1), pattern.poles.second / (pattern.fitting + 1)};
  pattern.fitting = regular;
  return pattern;
}

Pattern best_pattern(const std::vector<std::string>& headings) {
  Pattern best;
  const auto merit = [](const Pattern& pattern) {
    return std::pair{pattern.fitting, std::abs(pattern.poles.second - pattern.poles.first)};
  };
  for (const std::string_view separator : {"[", " - ", " – ", " — ", ":", "|", "(", "_", ".", "-", "/", " "}) {
    for (const bool at_last : {true, false}) {
      Pattern pattern = try_pattern(headings, separator, at_last);
      if (merit(pattern) > merit(best)) best = std::move(pattern);
    }
  }
  return best;
}

/// The word for an occasion at either end, and the rest.
Halves occasion_in(const std::string& heading) {
  static const std::set<std::string> words{"pre", "post", "before", "after", "t0", "t1", "t2", "t3", "до", "после"};
  constexpr std::string_view marks = "_.-: ()";
  const std::size_t end = heading.find_last_not_of(marks) + 1;
  const std::size_t first = heading.find_first_of(marks);
  if (first >= end) return {};
  const std::size_t last = heading.find_last_of(marks, end - 1);
  if (const std::string word = folded(heading.substr(0, first)); words.contains(word))
    return {word, heading.substr(heading.find_first_not_of(marks, first))};
  if (const std::string word = folded(heading.substr(last + 1, end - last - 1)); words.contains(word))
    return {word, heading.substr(0, heading.find_last_not_of(marks, last) + 1)};
  return {};
}

/// Where a form asks the same scales in each section, and the export does not say of what.
Pattern numbered_sections(const std::vector<std::string>& headings) {
  Pattern pattern;
  std::map<std::string, int> uses;
  for (const std::string& heading : headings) {
    const bool fits = shows_poles(heading) && std::ranges::count(headings, heading) > 1;
    pattern.halves.push_back(fits ? Halves{std::format("section {}", ++uses[heading]), heading} : Halves{});
    pattern.fitting += fits ? 1 : 0;
  }
  return pattern;
}

/// Where the items have only codes, a block of another length than most is another questionnaire.
void drop_other_questionnaires(std::vector<RatingColumn>& columns) {
  if (!std::ranges::all_of(columns, [](const RatingColumn& each) {
        return std::isdigit(static_cast<unsigned char>(each.scale.back())) != 0;
      }))
    return;
  std::map<std::string, std::set<std::string>> items;
  for (const RatingColumn& column : columns) items[column.notion].insert(column.scale);
  std::map<std::size_t, std::size_t> blocks;
  for (const auto& [notion, scales] : items) ++blocks[scales.size()];
  for (const auto& [length, count] : blocks) {
    if (2 * count > items.size())
      std::erase_if(columns, [&](const RatingColumn& each) { return items[each.notion].size() != length; });
  }
}

}  // namespace

std::vector<std::string> take_occasions(std::vector<std::string>& headings) {
  std::vector<Halves> halves;
  std::map<std::string, std::set<std::string>> occasions_of;
  for (const std::string& heading : headings) {
    const auto& [occasion, rest] = halves.emplace_back(occasion_in(heading));
    occasions_of[rest].insert(occasion);
  }
  const auto is_repeated = [&](const Halves& each) { return occasions_of[each.second].size() > 1; };
  std::vector<std::string> occasions(headings.size());
  if (2 * std::ranges::count_if(halves, is_repeated) <= std::ssize(halves)) return occasions;
  for (std::size_t i = 0; i < halves.size(); ++i) {
    if (!halves[i].first.empty()) std::tie(occasions[i], headings[i]) = halves[i];
  }
  return occasions;
}

bool shows_poles(std::string_view heading) { return !parse_scale(heading).left.empty(); }

std::string heading_of(const WrittenColumn& column) {
  std::string heading = column.label.empty() ? column.name : column.label;
  std::map<double, std::string> labels;
  for (const auto& [value, label] : column.value_labels) {
    if (const auto number = parse_number(value); number && std::abs(*number) < 50 && !parse_number(label))
      labels[*number] = label;
  }
  if (labels.size() < 2 || shows_poles(heading) || heading.find(labels.begin()->second) != std::string::npos)
    return heading;
  return std::format("{} - {}:{}", heading, labels.begin()->second, labels.rbegin()->second);
}

std::vector<std::string> without_common_words(std::vector<std::string> headings) {
  if (std::set(headings.begin(), headings.end()).size() < 2) return headings;
  const auto is_break = [](char c) { return std::string_view{" [](\"'?.:"}.find(c) != std::string_view::npos; };
  const std::string first = headings[0];
  std::size_t start = first.size();
  std::size_t end = first.size();
  std::size_t shortest = first.size();
  for (const std::string& heading : headings) {
    start = std::min<std::size_t>(start, std::ranges::mismatch(first, heading).in1 - first.begin());
    end = std::min<std::size_t>(
        end, std::mismatch(first.rbegin(), first.rend(), heading.rbegin(), heading.rend()).first - first.rbegin());
    shortest = std::min(shortest, heading.size());
  }
  while (start > 0 && !is_break(first[start - 1])) --start;
  while (end > 0 && !is_break(first[first.size() - end])) --end;
  if (start + end >= shortest) return headings;
  std::vector<std::string> cores;
  for (const std::string& heading : headings)
    cores.emplace_back(trimmed(heading.substr(start, heading.size() - start - end)));
  // "Friend 1" and "Friend 2" say more than their numbers do.
  return std::ranges::any_of(cores, [](const std::string& core) { return core.size() < 2 || parse_number(core); })
             ? headings
             : cores;
}

std::vector<RatingColumn> split_headings(std::span<const WrittenColumn* const> columns) {
  std::vector<std::string> headings;
  std::vector<std::string> names;
  for (const WrittenColumn* column : columns) {
    headings.push_back(heading_of(*column));
    names.push_back(column->name);
  }
  std::vector<std::string> occasions = take_occasions(names);
  for (std::size_t i = 0; const std::string& occasion : take_occasions(headings)) {
    if (!occasion.empty()) occasions[i] = occasion;
    ++i;
  }
  Pattern pattern = best_pattern(headings);
  const auto is_renamed = [](const WrittenColumn* column) {
    return !column->label.empty() && column->name.starts_with(column->label + " (");
  };
  if (2 * pattern.fitting < columns.size() && std::ranges::any_of(columns, is_renamed))
    pattern = numbered_sections(headings);
  if (2 * pattern.fitting < columns.size()) {
    // The names may tell the concepts apart where the labels give only the scales.
    pattern = best_pattern(names);
    std::vector<std::size_t> labelled;
    std::vector<std::string> labels;
    for (std::size_t i = 0; i < pattern.halves.size(); ++i) {
      if (columns[i]->label.empty() || std::ranges::count(headings, headings[i]) == 1) continue;
      labelled.push_back(i);
      labels.push_back(headings[i]);
    }
    labels = without_common_words(std::move(labels));
    for (std::size_t i = 0; i < labels.size(); ++i) pattern.halves[labelled[i]].second = labels[i];
  }
  if (2 * pattern.fitting < columns.size()) return {};
  const bool is_scale_first = pattern.poles.first > pattern.poles.second + 0.3;
  std::vector<RatingColumn> split;
  std::vector<std::string> concepts;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    auto [notion, scale] = pattern.halves[i];
    if (notion.empty()) continue;
    if (is_scale_first) std::swap(notion, scale);
    split.push_back({columns[i]->name, "", scale, occasions[i]});
    concepts.push_back(notion);
  }
  concepts = without_common_words(std::move(concepts));
  for (std::size_t i = 0; i < split.size(); ++i) split[i].notion = concepts[i];
  drop_other_questionnaires(split);
  return split;
}

}  // namespace limpid::semantic
