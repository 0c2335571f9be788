#include "limpid/data/derived.hpp"

#include <algorithm>

#include "limpid/data/error.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

using Code = Operation::Code;

/// Operations with one operand take the right one.
double apply(Code code, double left, double right) {
  switch (code) {
    case Code::negate:
      return -right;
    case Code::abs:
      return std::abs(right);
    case Code::sqrt:
      return std::sqrt(right);
    case Code::log:
      return std::log(right);
    case Code::exp:
      return std::exp(right);
    case Code::add:
      return left + right;
    case Code::subtract:
      return left - right;
    case Code::multiply:
      return left * right;
    case Code::divide:
      return left / right;
    default:
      return std::isnan(left + right) ? missing_number : std::pow(left, right);
  }
}

}  // namespace

std::vector<std::string> Derived::sources() const {
  std::vector<std::string> names;
  for (const Operation& operation : operations) {
    if (operation.code == Code::column && std::ranges::count(names, operation.column) == 0)
      names.push_back(operation.column);
  }
  return names;
}

void validate(const Derived& derived) {
  const auto refuse = [&](std::string_view fault) {
    throw Error{"the derived column {} {}.", in_quotes(derived.name), fault};
  };
  if (derived.operations.size() > Derived::most_operations)
    refuse(std::format("has more than {} operations", Derived::most_operations));
  std::size_t depth = 0;
  for (const Operation& operation : derived.operations) {
    if (depth < operation.operands() || !std::isfinite(operation.number)) refuse("has a broken formula");
    depth = depth - operation.operands() + 1;
  }
  if (depth != 1) refuse("has a broken formula");
  if (derived.sources().empty()) refuse("reads no column");
  if (std::ranges::count(derived.sources(), derived.name) > 0) refuse("reads itself. Give it a name of its own");
}

void declare(std::vector<Derived>& declared, const Derived& derived) {
  validate(derived);
  Derived written_out{derived.name};
  for (const Operation& operation : derived.operations) {
    const auto earlier = std::ranges::find(declared, operation.column, &Derived::name);
    if (operation.code == Code::column && earlier != declared.end()) {
      std::ranges::copy(earlier->operations, std::back_inserter(written_out.operations));
    } else {
      written_out.operations.push_back(operation);
    }
  }
  validate(written_out);
  for (const Derived& earlier : declared) {
    if (earlier.name == derived.name || std::ranges::count(earlier.sources(), derived.name) > 0)
      throw Error{"the name {} is in use before it is derived. Choose another.", in_quotes(derived.name)};
  }
  declared.push_back(std::move(written_out));
}

Column compute(const Derived& derived, const Table& table) {
  std::vector<const Column*> columns;
  for (const Operation& operation : derived.operations) {
    const Column* column = columns.emplace_back(operation.code == Code::column ? &table.at(operation.column) : nullptr);
    if (column != nullptr && !column->numeric()) {
      throw Error{"{} is derived from column {}, which holds categories. Only numbers and dates can be used.",
                  in_quotes(derived.name), in_quotes(operation.column)};
    }
  }
  std::vector<double> numbers(table.rows());
  std::vector<double> stack(columns.size() + 1);
  for (Row row = 0; row < table.rows(); ++row) {
    std::size_t top = 0;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const Operation& operation = derived.operations[i];
      const double value = operation.operands() > 0 ? apply(operation.code, stack[top - 1], stack[top])
                           : columns[i] != nullptr  ? columns[i]->numbers[row]
                                                    : operation.number;
      top = top + 1 - operation.operands();
      stack[top] = std::isfinite(value) ? value : missing_number;
    }
    numbers[row] = stack[top];
  }
  return number_column(derived.name, std::move(numbers));
}

Table with_derived(const Table& table, std::span<const Derived> derived) {
  std::vector<Column> columns;
  std::ranges::copy_if(table.columns(), std::back_inserter(columns), [&](const Column& column) {
    return std::ranges::count(derived, column.spec.name, &Derived::name) == 0;
  });
  for (const Derived& each : derived) columns.push_back(compute(each, table));
  return {std::move(columns), table.rows()};
}

}  // namespace limpid
