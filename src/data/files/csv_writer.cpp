#include "limpid/files/csv_writer.hpp"

namespace limpid {
namespace {

/// Labels such as "-1", "+" or "-ve" are answers that must come back as they are. A formula that can do harm
/// starts with = or @, or calls something.
bool runs_as_formula(std::string_view text) {
  return text.size() > 1 &&
         (text[0] == '=' || text[0] == '@' ||
          ((text[0] == '+' || text[0] == '-') && text.find_first_of("(|!") != std::string_view::npos));
}

std::string to_cell(std::string text) {
  if (runs_as_formula(text)) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace

std::string to_csv(const Table& table) {
  std::string csv;
  std::vector<std::vector<std::string>> labels;
  for (const Column& column : table.columns()) {
    csv += (labels.empty() ? "" : ",") + to_cell(column.spec.name);
    std::vector<std::string>& cells = labels.emplace_back();
    for (const std::string& label : column.spec.labels) cells.push_back(to_cell(label));
    cells.emplace_back();
  }
  csv += '\n';
  for (Row row = 0; row < table.rows(); ++row) {
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const Column& column = table.columns()[i];
      if (i > 0) csv += ',';
      if (column.numeric()) {
        csv += column.text(row);
      } else {
        csv += labels[i][column.codes[row]];
      }
    }
    csv += '\n';
  }
  return csv;
}

}  // namespace limpid
