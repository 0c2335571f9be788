#include "arithmetic.hpp"

#include <utility>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/phrases.hpp"
#include "limpid/verbalize/rule_text.hpp"

namespace limpid {
namespace {

using Code = Operation::Code;

constexpr int sums = 1;
constexpr int products = 2;
constexpr int signs = 3;
constexpr int powers = 4;
constexpr int atoms = 5;

int binding_of(Code code) {
  if (code == Code::add || code == Code::subtract) return sums;
  if (code == Code::multiply || code == Code::divide) return products;
  return code == Code::negate ? signs : code == Code::power ? powers : atoms;
}

class ArithmeticParser {
 public:
  explicit ArithmeticParser(Tokens& tokens) : tokens_{tokens} {}

  std::vector<Operation> operations;

  /// Reads as far as the operators bind at least this tightly.
  void expression(int least) {
    if (++expressions_ > 2 * Derived::most_operations) throw tokens_.peek().error("the formula is too long.");
    operand();
    while (tokens_.peek().type == Token::Type::symbol) {
      const auto code = operation_names.find(tokens_.peek().text);
      if (!code || binding_of(*code) < least) return;
      tokens_.take();
      expression(*code == Code::power ? signs : binding_of(*code) + 1);
      operations.push_back({*code});
    }
  }

 private:
  void operand() {
    if (tokens_.accept("-")) {
      expression(signs);
      operations.push_back({Code::negate});
    } else if (tokens_.accept("(")) {
      expression(sums);
      tokens_.expect(")");
    } else if (tokens_.peek().type == Token::Type::number || tokens_.peek().type == Token::Type::date) {
      operations.push_back({Code::number, tokens_.take().value});
    } else if (!tokens_.peek().is_name()) {
      throw tokens_.expected("a column or a number");
    } else if (tokens_.peek(1).is("(")) {
      const Token& name = tokens_.take();
      const auto code = operation_names.find(name.text);
      if (!code || *code < Code::abs || *code > Code::exp)
        throw name.error(std::format("there is no function {}. Use abs, sqrt, log or exp.", in_quotes(name.text)));
      operand();
      operations.push_back({*code});
    } else {
      operations.push_back({.code = Code::column, .column = tokens_.take().text});
    }
  }

  Tokens& tokens_;
  std::size_t expressions_ = 0;
};

}  // namespace

std::vector<Operation> parse_arithmetic(Tokens& tokens) {
  ArithmeticParser parser{tokens};
  parser.expression(sums);
  return std::move(parser.operations);
}

std::string format_arithmetic(std::span<const Operation> operations) {
  std::vector<std::pair<std::string, int>> stack;
  const auto take = [&](int least) {
    const auto [text, binding] = stack.back();
    stack.pop_back();
    return binding < least ? '(' + text + ')' : text;
  };
  for (const Operation& operation : operations) {
    const int binding = operation.number < 0 ? signs : binding_of(operation.code);
    std::string text;
    if (operation.operands() == 2) {
      const std::string right = take(binding + 1);
      text = std::format("{} {} {}", take(binding == powers ? atoms : binding), operation_names[operation.code], right);
    } else if (operation.operands() == 1) {
      text = binding == signs ? '-' + take(powers) : std::format("{}({})", operation_names[operation.code], take(sums));
    } else {
      text = operation.code == Code::column ? format_name(operation.column) : format_number(operation.number);
    }
    stack.emplace_back(std::move(text), binding);
  }
  return take(sums);
}

Derived parse_derived(std::string_view text) {
  try {
    Tokens tokens{text};
    Derived derived{tokens.expect_name().text};
    tokens.expect("=");
    derived.operations = parse_arithmetic(tokens);
    tokens.expect_end_of_line();
    if (tokens.peek().type != Token::Type::end_of_text) throw tokens.expected("the end of the formula");
    return derived;
  } catch (const Error& error) {
    throw Error{"{}: {} Write it as NAME = FORMULA, with names that have spaces in `backticks`.", in_quotes(text),
                error.what()};
  }
}

}  // namespace limpid
