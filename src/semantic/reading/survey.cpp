#include "reading/survey.hpp"

#include <algorithm>
#include <set>

#include "limpid/data/decimal.hpp"
#include "limpid/data/filter.hpp"
#include "limpid/data/text.hpp"
#include "reading/poles.hpp"

namespace limpid::semantic {

double parse_rating(std::string_view cell) {
  if (const auto number = parse_number(cell)) return *number;
  std::string text{trimmed(cell)};
  for (const std::string_view minus : {"−", "–"}) {
    if (text.starts_with(minus)) text.replace(0, minus.size(), "-");
  }
  for (const std::string_view start : {"'", "+", "AO", "A"}) {
    if (text.starts_with(start)) text.erase(0, start.size());
  }
  for (const std::string_view words : {" (", " - ", " = ", " – ", ": ", ". "})
    text.resize(std::min(text.size(), text.find(words)));
  std::ranges::replace(text, ',', '.');
  return parse_number(text).value_or(missing_number);
}

std::vector<double> ratings_of(const WrittenColumn& column) {
  std::vector<double> ratings;
  for (const std::string& spelling : column.spellings) ratings.push_back(parse_rating(spelling));
  return ratings;
}

bool means_nothing(std::string_view cell) {
  static const std::set<std::string, std::less<>> spellings{"",     "NA", "N/A", "n/a", "nan",  "NaN",   "NULL",
                                                            "null", "-",  ".",   "?",   "#N/A", "#NULL!"};
  return spellings.contains(cell);
}

std::string words_of(const WrittenColumn& column, std::uint32_t spelling) {
  const std::string& cell = column.spellings[spelling];
  if (const auto label = column.value_labels.find(cell); label != column.value_labels.end()) return label->second;
  return cell.starts_with('\'') && cell.find_first_of("=+-@") == 1 ? cell.substr(1) : cell;
}

bool is_address(std::string_view cell) {
  const bool is_numbered =
      std::ranges::count(cell, '.') == 3 && cell.find_first_not_of("0123456789.") == std::string_view::npos;
  const bool is_hexadecimal =
      std::ranges::count(cell, ':') > 2 && cell.find_first_not_of("0123456789abcdefABCDEF:") == std::string_view::npos;
  const auto digits = std::ranges::count_if(cell, [](char c) { return c >= '0' && c <= '9'; });
  const bool is_phone =
      digits >= 10 && digits < std::ssize(cell) && cell.find_first_not_of("0123456789+-() ") == std::string_view::npos;
  return cell.find('@') != std::string_view::npos || is_numbered || is_hexadecimal || is_phone;
}

bool is_bookkeeping(const std::string& name) {
  static const std::set<std::string> names{
      // Qualtrics
      "startdate", "enddate", "status", "ipaddress", "progress", "durationinseconds", "finished", "recordeddate",
      "responseid", "recipientlastname", "recipientfirstname", "recipientemail", "externalreference",
      "locationlatitude", "locationlongitude", "distributionchannel", "userlanguage",
      // LimeSurvey
      "id", "submitdate", "lastpage", "startlanguage", "seed", "datestamp", "token", "ipaddr", "refurl",
      "interviewtime", "datesubmitted", "datestarted", "datelastaction",
      // Google Forms, Limpid's own form, and experiments
      "timestamp", "emailaddress", "email", "username", "отметкавремени", "адресэлектроннойпочты", "lowest", "highest",
      "flipped", "position", "order", "trial", "rt", "age", "sex", "gender", "возраст", "пол"};
  return names.contains(letters_of(name));
}

const WrittenColumn* column_named(const WrittenTable& table, const std::string& name) {
  if (name.empty()) return nullptr;
  std::vector<std::string> names;
  for (const WrittenColumn& column : table) {
    if (column.name == name) return &column;
    names.push_back(column.name);
  }
  const auto alike = std::ranges::find(names, folded(name), folded);
  if (alike != names.end()) return &table[alike - names.begin()];
  if (std::ranges::count(table, name, &WrittenColumn::label) == 1)
    return &*std::ranges::find(table, name, &WrittenColumn::label);
  throw Error{"there is no column {}. {}", in_quotes(name), suggestion(name, names)};
}

Rows rows_passing(const WrittenTable& table, const Design& design) {
  std::vector<Column> columns;
  for (const WrittenColumn& column : design.filters.empty() ? std::span<const WrittenColumn>{} : table) {
    std::vector<std::string> words;
    for (std::uint32_t i = 0; i < column.spellings.size(); ++i)
      words.push_back(means_nothing(column.spellings[i]) ? "" : words_of(column, i));
    if (!std::ranges::all_of(words, [](const std::string& each) { return each.empty() || parse_number(each); })) {
      columns.push_back(category_column(column.name, words, column.cells));
      continue;
    }
    std::vector<double> numbers;
    for (const std::uint32_t cell : column.cells) numbers.push_back(parse_number(words[cell]).value_or(missing_number));
    columns.push_back(number_column(column.name, std::move(numbers)));
  }
  return rows_where({std::move(columns), table[0].cells.size()}, design.filters);
}

std::string scale_in_row(const WrittenColumn& scale, const WrittenColumn* right_pole, Row row) {
  if (means_nothing(scale.at(row))) return "";
  return words_of(scale, scale.cells[row]) +
         (right_pole == nullptr ? "" : " : " + words_of(*right_pole, right_pole->cells[row]));
}

}  // namespace limpid::semantic
