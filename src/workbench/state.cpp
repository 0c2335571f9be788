#include "limpid/workbench/state.hpp"

#include <algorithm>

#include "limpid/core/evaluator.hpp"
#include "limpid/data/text.hpp"

namespace limpid::workbench {

bool Sheet::is_as_found() const {
  return std::ranges::any_of(findings->sizes, [&](const Shared<Model>& size) {
    return size->network == model->network && size->targets == model->targets;
  });
}

Shared<Sheet> State::find(SheetId id) const {
  const auto found = std::ranges::find(sheets, id, &Sheet::id);
  return found == sheets.end() ? nullptr : *found;
}

const Sheet& State::sheet(SheetId id) const {
  if (const Shared<Sheet> found = find(id)) return *found;
  throw Error{"the project has no such model."};
}

const Sheet& State::sheet(const std::string& name) const {
  std::vector<std::string> names;
  for (const Shared<Sheet>& each : sheets) {
    if (each->name == name) return *each;
    names.push_back(each->name);
  }
  throw Error{"the project has no model {}. {}", in_quotes(name), suggestion(name, names)};
}

const Table& State::table() const {
  if (!data) throw Error{"this needs a table. Open one first."};
  if (!data->table) throw Error{"{} Open the table again.", data->trouble};
  return *data->table;
}

FitOptions State::options() const {
  std::ignore = table();
  return data->options(*excluded);
}

const Table* State::table_for(const Model& model) const {
  try {
    const Evaluator trial{model.network, model.roots(), table()};
    return &table();
  } catch (const Error&) {
    return nullptr;
  }
}

void State::add(std::string name, const Shared<Model>& model, Shared<Findings> findings) {
  const std::string wanted = name;
  for (int number = 2; std::ranges::count(sheets, name, &Sheet::name) > 0; ++number)
    name = std::format("{} ({})", wanted, number);
  sheets.push_back(share(Sheet{SheetId{++sheets_made}, std::move(name), model, model, nullptr, std::move(findings)}));
}

void State::replace(Sheet sheet) {
  const auto place = std::ranges::find(sheets, sheet.id, &Sheet::id);
  *place = share(std::move(sheet));
}

}  // namespace limpid::workbench
