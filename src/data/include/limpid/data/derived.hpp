#pragma once

#include <span>
#include <string>
#include <vector>

#include "limpid/data/named.hpp"
#include "limpid/data/table.hpp"

namespace limpid {

/// One step of a calculation on a stack.
struct Operation {
  enum class Code { number, column, negate, abs, sqrt, log, exp, add, subtract, multiply, divide, power };

  Code code = Code::number;
  double number = 0;
  std::string column;

  [[nodiscard]] std::size_t operands() const { return code >= Code::add ? 2 : code >= Code::negate ? 1 : 0; }

  bool operator==(const Operation&) const = default;
};

inline constexpr EnumNames<Operation::Code, 12> operation_names{
    {"number", "column", "negate", "abs", "sqrt", "log", "exp", "+", "-", "*", "/", "^"}};

/// A column of numbers worked out from a table's own columns. It is missing where the result is not a finite number.
struct Derived {
  static constexpr std::size_t most_operations = 500;

  std::string name;

  /// In postfix order.
  std::vector<Operation> operations;

  /// In the order of first use.
  [[nodiscard]] std::vector<std::string> sources() const;

  bool operator==(const Derived&) const = default;
};

/// Throws Error unless the operations leave one value, and read a column but not the derived one itself.
void validate(const Derived& derived);

/// Appends a column, with any earlier derived one that it reads written out. Throws Error if it is not valid.
void declare(std::vector<Derived>& declared, const Derived& derived);

/// Throws Error if the table lacks a source, or has it as categories.
[[nodiscard]] Column compute(const Derived& derived, const Table& table);

/// The derived columns replace any that have their names.
[[nodiscard]] Table with_derived(const Table& table, std::span<const Derived> derived);

}  // namespace limpid
