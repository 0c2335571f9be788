#include "tokens.hpp"

#include <array>
#include <cctype>
#include <charconv>
#include <ranges>

#include "limpid/data/dates.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

using Type = Token::Type;

class Scanner {
 public:
  Scanner(std::string_view text, Tokens::Dialect dialect)
      : rest_{text}, is_recipe_{dialect == Tokens::Dialect::recipe} {}

  Token next() {
    skip_blanks();
    Token token{.line = line_, .column = column_};
    if (rest_.empty()) return token;
    if (rest_[0] == '\n' || rest_[0] == '\r') {
      advance(rest_.starts_with("\r\n") ? 2 : 1);
      ++line_;
      column_ = 1;
      token.type = Type::end_of_line;
    } else if (rest_[0] == ';' && is_recipe_) {
      advance(1);
      token.type = Type::end_of_line;
    } else if (rest_[0] == '"' || rest_[0] == '`' || rest_.starts_with("“")) {
      scan_quoted(token);
    } else if (is_digit(0) || (rest_[0] == '.' && is_digit(1))) {
      scan_number(token);
    } else if (const std::size_t length = word_length(rest_); length > 0) {
      token.type = Type::word;
      token.text = advance(length);
    } else {
      scan_symbol(token);
    }
    return token;
  }

 private:
  [[nodiscard]] bool is_digit(std::size_t at) const {
    return at < rest_.size() && std::isdigit(static_cast<unsigned char>(rest_[at])) != 0;
  }

  std::string_view advance(std::size_t bytes) {
    const std::string_view taken = rest_.substr(0, bytes);
    rest_.remove_prefix(taken.size());
    column_ += text_length(taken);
    return taken;
  }

  void skip_blanks() {
    while (rest_.starts_with(' ') || rest_.starts_with('\t') || rest_.starts_with("\u00a0")) {
      column_ += rest_[0] == '\t' ? 3 : 0;
      advance(rest_.starts_with("\u00a0") ? 2 : 1);
    }
    if (rest_.starts_with('#')) rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
  }

  char scan_escape(const Token& token) {
    const std::string_view letter = advance(1);
    if (letter == "n") return '\n';
    if (letter == "\\" || letter == "\"" || letter == "`") return letter[0];
    const std::string_view digits = advance(2);
    unsigned code = 0;
    if (letter != "x" || digits.size() != 2 ||
        std::from_chars(digits.begin(), digits.end(), code, 16).ptr != digits.end() || code > 0x7f) {
      throw token.error(R"(a backslash must start \\, \", \`, \n or \x00 to \x7f.)");
    }
    return static_cast<char>(code);
  }

  void scan_quoted(Token& token) {
    // Word processors curl the quotation marks.
    const std::string_view closing = rest_.starts_with("“") ? "”" : rest_.substr(0, 1);
    token.type = closing == "`" ? Type::quoted_name : Type::text;
    advance(closing.size());
    while (!rest_.starts_with(closing)) {
      if (rest_.empty() || rest_[0] == '\n' || rest_[0] == '\r')
        throw token.error(std::format("the closing {} is missing.", closing));
      const char c = advance(1)[0];
      token.text += c == '\\' ? scan_escape(token) : c;
    }
    advance(closing.size());
  }

  void scan_number(Token& token) {
    if (rest_.size() >= 10 && rest_.find_first_not_of("0123456789") == 4 && rest_[4] == '-' && rest_[7] == '-') {
      token.text = advance(rest_.find_first_not_of("0123456789-T:"));
      const auto days = parse_date(token.text);
      if (!days) throw token.error(std::format("{} is not a date. Write it as 2024-12-31.", token.text));
      token.type = Type::date;
      token.value = *days;
      return;
    }
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), token.value);
    token.type = Type::number;
    token.text = advance(end - rest_.begin());
    if (error != std::errc{}) throw token.error(std::format("the number {} is out of range.", token.text));
    if (rest_.starts_with(',') && is_digit(1) && !is_recipe_)
      throw token.error("write numbers with a decimal point and without commas.");
  }

  void scan_symbol(Token& token) {
    token.type = Type::symbol;
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> long_symbols{
        {{">=", ">="}, {"<=", "<="}, {"≥", ">="}, {"≤", "<="}, {"−", "-"}, {"–", "-"}}};
    for (const auto& [spelling, symbol] : long_symbols) {
      if (!rest_.starts_with(spelling)) continue;
      advance(spelling.size());
      token.text = symbol;
      return;
    }
    if (std::string_view{"+-*/^=<>()[]{}:,%"}.find(rest_[0]) == std::string_view::npos) {
      throw token.error(
          "this character has no meaning here. Put categories in \"double quotes\" and odd names in `backticks`.");
    }
    token.text = advance(1);
  }

  std::string_view rest_;
  bool is_recipe_;
  std::size_t line_ = 1;
  std::size_t column_ = 1;
};

}  // namespace

bool is_reserved(std::string_view word) {
  constexpr std::array<std::string_view, 7> reserved{"and", "if", "is", "missing", "not", "or", "then"};
  return std::ranges::binary_search(reserved, word);
}

Tokens::Tokens(std::string_view text, Dialect dialect) {
  Scanner scanner{text, dialect};
  std::vector<Token> open;
  for (Token token = scanner.next();; token = scanner.next()) {
    const bool at_line_start = tokens_.empty() || tokens_.back().type == Type::end_of_line;
    if (token.type == Type::end_of_text) {
      if (!open.empty()) throw open.back().error("this bracket is never closed.");
      if (!at_line_start) tokens_.push_back({.type = Type::end_of_line, .line = token.line, .column = token.column});
      tokens_.push_back(token);
      return;
    }
    if (token.type == Type::end_of_line && (at_line_start || !open.empty() || tokens_.back().is(","))) continue;
    if (token.is("then") && at_line_start && !tokens_.empty()) tokens_.pop_back();
    if (token.is("(") || token.is("[")) open.push_back(token);
    if ((token.is(")") || token.is("]")) && !open.empty()) open.pop_back();
    tokens_.push_back(std::move(token));
  }
}

const Token& Tokens::take() {
  const Token& token = peek();
  ++next_;
  return token;
}

bool Tokens::accept(std::string_view words) {
  std::size_t count = 0;
  for (const auto word : std::views::split(words, ' ')) {
    if (!peek(count++).is({word.begin(), word.end()})) return false;
  }
  next_ += count;
  return true;
}

Error Tokens::expected(std::string_view what) const {
  const Token& found = peek();
  const std::string spelling = found.type == Type::end_of_line ? "the end of the line"
                               : found.type == Type::end_of_text
                                   ? "the end of the text"
                                   : in_quotes(found.text, found.type == Type::text ? '"' : '\'');
  return found.error(std::format("expected {}, but found {}.", what, spelling));
}

void Tokens::expect(std::string_view words) {
  for (const auto word : std::views::split(words, ' ')) {
    if (!accept({word.begin(), word.end()})) throw expected(in_quotes({word.begin(), words.end()}, '\''));
  }
}

const Token& Tokens::expect_name() {
  if (!peek().is_name()) throw expected("a name");
  return take();
}

const Token& Tokens::expect_text() {
  if (peek().type != Type::text) throw expected("a category in double quotes");
  return take();
}

double Tokens::expect_number() {
  const bool negative = accept("-");
  if (!negative) accept("+");
  if (peek().type != Type::number) throw expected("a number");
  return negative ? -take().value : take().value;
}

double Tokens::expect_positive() {
  const Token& first = peek();
  const double number = expect_number();
  if (number <= 0) throw first.error("this number must be greater than 0.");
  return number;
}

void Tokens::expect_end_of_line() {
  if (peek().type != Type::end_of_line) throw expected("the end of the line");
  take();
}

}  // namespace limpid
