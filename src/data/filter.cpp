#include "limpid/data/filter.hpp"

#include <algorithm>

#include "limpid/data/dates.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

struct Test {
  const Column* column;
  std::string_view value;
  bool passes_less;
  bool passes_equal;
  bool passes_greater;
};

std::string_view unquoted(std::string_view text) {
  text = trimmed(text);
  const bool quoted = text.size() > 1 && text.front() == text.back() && text.find_first_of("\"'`") == 0;
  return quoted ? text.substr(1, text.size() - 2) : text;
}

Test parse_test(const Table& table, std::string_view text) {
  // A name may itself hold an operator's characters, so take the first split that names a column.
  constexpr std::string_view operators = "=!<>";
  const std::size_t first = text.find_first_of(operators);
  std::size_t at = first;
  while (at != std::string_view::npos && table.find(unquoted(text.substr(0, at))) == nullptr) {
    at = text.find_first_of(operators, at + 1);
  }
  if (at == std::string_view::npos) at = first;
  const std::string_view rest = text.substr(std::min(at, text.size()));
  const std::string_view sign = rest.substr(0, rest.size() > 1 && rest[1] == '=' ? 2 : 1);
  if (sign.empty() || sign == "!") {
    throw Error{"cannot read the filter {}. Write it as COLUMN >= VALUE, with one of = != < <= > >=.", in_quotes(text)};
  }
  return {.column = &table.at(unquoted(text.substr(0, at))),
          .value = unquoted(rest.substr(sign.size())),
          .passes_less = sign[0] == '<' || sign[0] == '!',
          .passes_equal = sign.back() == '=' && sign[0] != '!',
          .passes_greater = sign[0] == '>' || sign[0] == '!'};
}

/// The test's value as a number, or as the code of a category.
double position_of(const Test& test) {
  const ColumnSpec& spec = test.column->spec;
  if (is_numeric(spec.kind)) {
    const auto number = spec.kind == Kind::date ? parse_date(test.value) : parse_number(test.value);
    if (!number) {
      throw Error{"the filter compares column {} with {}, which is not a {}. Give each test its own --where.",
                  in_quotes(spec.name), in_quotes(test.value), kind_names[spec.kind]};
    }
    return *number;
  }
  if (test.passes_less != test.passes_greater && spec.kind == Kind::category) {
    throw Error{"the categories of column {} have no order. Filter with = or !=.", in_quotes(spec.name)};
  }
  const auto label = std::ranges::find(spec.labels, category_key(test.value), category_key);
  if (label == spec.labels.end()) {
    throw Error{"column {} has no value {}. {}", in_quotes(spec.name), in_quotes(test.value),
                suggestion(test.value, spec.labels)};
  }
  return static_cast<double>(label - spec.labels.begin());
}

}  // namespace

Rows rows_where(const Table& table, std::span<const std::string> tests) {
  Rows rows = table.all_rows();
  for (const std::string& text : tests) {
    const Test test = parse_test(table, text);
    const Column& column = *test.column;
    if (test.value.empty() && test.passes_less == test.passes_greater) {
      std::erase_if(rows, [&](Row row) { return column.missing(row) != test.passes_equal; });
    } else {
      const double position = position_of(test);
      std::erase_if(rows, [&](Row row) {
        if (column.missing(row)) return true;
        const double cell = column.numeric() ? column.numbers[row] : column.codes[row];
        return !(cell < position ? test.passes_less : cell > position ? test.passes_greater : test.passes_equal);
      });
    }
    if (rows.empty()) throw Error{"no row is left after the filter {}. Loosen it.", in_quotes(text)};
  }
  return rows;
}

}  // namespace limpid
