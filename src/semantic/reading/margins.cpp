// The rows above and below the answers.

#include <algorithm>
#include <cmath>
#include <format>
#include <set>

#include "limpid/data/text.hpp"
#include "reading/poles.hpp"
#include "reading/survey.hpp"

namespace limpid::semantic {
namespace {

bool is_rating(const std::string& cell) { return !std::isnan(parse_rating(cell)); }

void erase_row(WrittenTable& table, std::size_t row) {
  for (WrittenColumn& column : table) {
    const std::uint32_t cell = column.cells[row];
    column.cells.erase(column.cells.begin() + row);
    if (std::ranges::count(column.cells, cell) == 0) column.spellings[cell].clear();
  }
}

/// Qualtrics has the question texts in the first row, and may have identifiers in the second.
std::size_t survey_headers(const WrittenTable& table) {
  const auto is_in_row = [&](std::size_t row, std::string_view words) {
    return row < table[0].cells.size() &&
           std::ranges::any_of(table, [&](const WrittenColumn& column) { return column.at(row).starts_with(words); });
  };
  if (is_in_row(1, R"({"ImportId")")) return 2;
  return is_in_row(0, "Start Date") || is_in_row(0, "ResponseID") ? 1 : 0;
}

bool has_second_header(const WrittenTable& table) {
  std::set<std::string> headings;
  for (const WrittenColumn& column : table) {
    if (is_rating(column.at(0)) || column.cells.size() < 2) return false;
    if (!means_nothing(column.at(0)) && is_rating(column.at(1)) &&
        std::ranges::count(column.cells, column.cells[0]) == 1)
      headings.insert(column.at(0));
  }
  return headings.size() > 1;
}

/// The upper heading, which spans the blanks to its right, is needed where the lower one repeats.
void join_headers(WrittenTable& table) {
  std::multiset<std::string> lower;
  for (const WrittenColumn& column : table) lower.insert(column.at(0));
  std::string upper;
  for (WrittenColumn& column : table) {
    if (!column.name.empty() && !column.name.starts_with("unnamed ")) upper = column.name;
    if (column.at(0).empty()) continue;
    column.name = lower.count(column.at(0)) > 1 ? std::format("{} [{}]", upper, column.at(0)) : column.at(0);
  }
  erase_row(table, 0);
}

/// "Mean" is also a pole, so the numbers must be unlike those above.
bool ends_with_summary(const WrittenTable& table) {
  static const std::set<std::string> words{"total", "totals", "sum",   "mean",  "average", "sd",
                                           "stdev", "итого",  "всего", "сумма", "среднее"};
  const std::size_t last = table[0].cells.size() - 1;
  const auto is_unlike = [&](const WrittenColumn& column) {
    const double value = parse_rating(column.at(last));
    const std::vector<double> ratings = ratings_of(column);
    return !std::isnan(value) && (value != std::round(value) || std::abs(value) > 10) &&
           std::ranges::count(column.cells, value, [&](std::uint32_t cell) { return ratings[cell]; }) == 1;
  };
  return last > 0 &&
         std::ranges::any_of(
             table, [&](const WrittenColumn& column) { return words.contains(letters_of(column.at(last))); }) &&
         std::ranges::any_of(table, is_unlike);
}

}  // namespace

WrittenTable without_margins(WrittenTable table, Notes& notes) {
  if (table.empty() || table[0].cells.empty()) throw Error{"the file has no rows. It needs a header row and ratings."};
  const std::size_t headers = survey_headers(table);
  if (headers == 0 && has_second_header(table)) join_headers(table);
  std::map<std::string, int> uses;
  for (WrittenColumn& column : table) {
    if (const int use = ++uses[column.name]; use > 1) {
      if (column.label.empty()) column.label = column.name;
      column.name += std::format(" ({})", use);
    }
    if (headers > 0) column.label = column.at(0);
  }
  for (std::size_t row = 0; row < headers; ++row) erase_row(table, 0);
  if (table[0].cells.empty()) throw Error{"the export has no answers yet."};
  std::size_t summaries = 0;
  for (; ends_with_summary(table); ++summaries) erase_row(table, table[0].cells.size() - 1);
  if (summaries > 0)
    notes.push_back(std::format("Left out, as totals or means: the last {}.", counted(summaries, "row")));
  return table;
}

}  // namespace limpid::semantic
