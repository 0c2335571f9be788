#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "limpid/data/error.hpp"

namespace limpid {

/// Words that can be a name only in backticks.
[[nodiscard]] bool is_reserved(std::string_view word);

struct Token {
  enum class Type { word, quoted_name, text, number, date, symbol, end_of_line, end_of_text };

  Type type = Type::end_of_text;

  /// Without quotes and escapes.
  std::string text;
  double value = 0;
  std::size_t line = 1;
  std::size_t column = 1;

  [[nodiscard]] bool is(std::string_view spelling) const {
    return (type == Type::word || type == Type::symbol) && text == spelling;
  }
  [[nodiscard]] bool is_name() const { return type == Type::quoted_name || (type == Type::word && !is_reserved(text)); }
  [[nodiscard]] Error error(std::string_view message) const {
    return Error{"line {}, column {}: {}", line, column, message};
  }
};

/// Rule text as a stream of tokens. Comments and blank lines are gone, and so are line ends inside
/// brackets, after a comma and before `then`.
class Tokens {
 public:
  /// In a recipe, `;` also ends a line, and commas may stand between digits.
  enum class Dialect { rules, recipe };

  /// Throws Error on text that is no token.
  explicit Tokens(std::string_view text, Dialect dialect = Dialect::rules);

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  const Token& take();

  /// Takes the words or symbols, given with spaces between them, only if all of them come next.
  bool accept(std::string_view words);

  /// These throw Error, saying what was expected and what was found.
  void expect(std::string_view words);
  const Token& expect_name();
  const Token& expect_text();
  double expect_number();
  double expect_positive();
  void expect_end_of_line();
  [[nodiscard]] Error expected(std::string_view what) const;

 private:
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
};

}  // namespace limpid
