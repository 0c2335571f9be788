#include "support/tables.hpp"

#include "limpid/data/inference.hpp"
#include "support/scratch.hpp"

namespace limpid::testing {
namespace {

template <typename Answer>
std::pair<Table, std::vector<Answer>> generate(const Synthetic& shape,
                                               const std::function<Answer(Synthetic::Cells, Random&)>& answer) {
  Random random{shape.seed};
  std::vector<Column> columns(shape.columns);
  for (std::size_t i = 0; i < shape.columns; ++i) columns[i].spec.name = "x" + std::to_string(i);
  std::vector<Answer> answers;
  std::vector<double> cells(shape.columns);
  for (std::size_t row = 0; row < shape.rows; ++row) {
    for (std::size_t i = 0; i < shape.columns; ++i) columns[i].numbers.push_back(cells[i] = random.below(shape.levels));
    answers.push_back(answer(cells, random));
  }
  return {Table{columns}, answers};
}

}  // namespace

Table from_csv(std::string_view text, const ReadOptions& options) {
  Notes notes;
  return read_table(Scratch{}.write("table.csv", text), options, notes);
}

Table example(const std::string& name) {
  Notes notes;
  return read_table(LIMPID_SOURCE "/examples/" + name + ".csv", {}, notes);
}

Table with_column(const Table& table, Column column) {
  std::vector<Column> columns = table.columns();
  columns.push_back(std::move(column));
  return Table{columns};
}

Table Synthetic::numbers(const std::function<double(Cells, Random&)>& answer) const {
  const auto [table, answers] = generate(*this, answer);
  return with_column(table, number_column("y", answers));
}

Table Synthetic::classes(const std::function<std::string(Cells, Random&)>& answer) const {
  const auto [table, answers] = generate(*this, answer);
  Column column = category_column("y", answers);
  recognise_scale(column);
  return with_column(table, column);
}

}  // namespace limpid::testing
