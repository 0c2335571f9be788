#pragma once

#include <map>
#include <optional>
#include <string>

#include "limpid/core/model.hpp"
#include "tokens.hpp"

namespace limpid {

/// Reads the conditions and amounts inside statements into units, and keeps track of what each name means.
class OperandParser {
 public:
  /// The units that the network has already are known by their names.
  OperandParser(Tokens& tokens, Network& network);

  /// One test, or several joined by `and` or by `or`.
  UnitId condition();

  /// What follows `per`: a name, `(x - 3)`, `x above 3`, `x below 3` or `doubling of x above 3`.
  UnitId amount();

  /// An amount, which `if` and a condition may follow.
  UnitId amount_where();

  /// An operand of a formula: a name, `[condition]` or `(amount)`.
  UnitId bracketed();

  /// From here on, `name` means the unit.
  void define(const Token& name, UnitId id);

  /// Notes what a column holds. Throws Error if the text has already treated it as something else.
  void note_column(const Token& name, std::optional<Kind> kind);

  /// The columns met so far.
  [[nodiscard]] Schema schema() const;

 private:
  UnitId test();
  UnitId presence_test(const Token& name, Input::Reading reading, std::optional<Kind> kind);
  UnitId category_test(const Token& name);
  UnitId source(const Token& name);
  double threshold(const Token& name);
  UnitId gate(const Token& name, Activation activation, double direction);
  UnitId centred(const Token& name);
  UnitId amount_of(const Token& name);

  Tokens& tokens_;
  Network& network_;
  std::map<std::string, UnitId> units_;
  std::map<std::string, UnitId> numbers_;
  std::map<std::string, std::optional<Kind>> columns_;
};

}  // namespace limpid
