#include "operand_parser.hpp"

#include "limpid/data/text.hpp"

namespace limpid {

OperandParser::OperandParser(Tokens& tokens, Network& network) : tokens_{tokens}, network_{network} {
  for (const Unit& unit : network.units()) {
    if (!unit.name.empty()) units_[unit.name] = unit.id;
    if (unit.input && unit.reads_number()) numbers_[unit.input->column] = unit.id;
  }
}

void OperandParser::define(const Token& name, UnitId id) {
  if (units_.contains(name.text))
    throw name.error(std::format("{} is defined twice. Rename one.", in_quotes(name.text)));
  if (columns_.contains(name.text)) {
    throw name.error(std::format("{} has been used as a column. Define it before its first use, or rename it.",
                                 in_quotes(name.text)));
  }
  if (name.text.empty()) throw name.error("a name cannot be empty.");
  if (network_[id].name.empty() && !network_[id].reads_number()) network_[id].name = name.text;
  units_[name.text] = id;
}

void OperandParser::note_column(const Token& name, std::optional<Kind> kind) {
  if (units_.contains(name.text))
    throw name.error(std::format("{} is defined above, so it is not a column.", in_quotes(name.text)));
  std::optional<Kind>& known = columns_[name.text];
  if (known && kind && is_numeric(*known) != is_numeric(*kind)) {
    throw name.error(
        std::format("column {} is used both as numbers and as categories. Keep to one.", in_quotes(name.text)));
  }
  if (kind && known != Kind::date) known = kind;
}

Schema OperandParser::schema() const {
  Schema schema;
  for (const auto& [name, kind] : columns_) schema.push_back({.name = name, .kind = kind.value_or(Kind::category)});
  return schema;
}

UnitId OperandParser::source(const Token& name) {
  if (const auto unit = units_.find(name.text); unit != units_.end()) return unit->second;
  note_column(name, Kind::number);
  const auto [input, added] = numbers_.try_emplace(name.text);
  if (added) input->second = network_.add({.input = Input{.column = name.text}});
  return input->second;
}

double OperandParser::threshold(const Token& name) {
  if (tokens_.peek().type != Token::Type::date) return tokens_.expect_number();
  note_column(name, Kind::date);
  return tokens_.take().value;
}

UnitId OperandParser::gate(const Token& name, Activation activation, double direction) {
  Unit unit{.activation = activation, .links = {{.source = source(name), .weight = direction}}};
  if (network_[unit.links[0].source].is_condition()) {
    throw name.error(std::format("{} is a syndrome, not a number. If a column has that name, rename the syndrome.",
                                 in_quotes(name.text)));
  }
  const Token& value = tokens_.peek();
  if (activation == Activation::doublings) {
    unit.shape = threshold(name);
    if (unit.shape <= 0) throw value.error("doublings are counted from a number greater than 0.");
  } else {
    unit.bias = -direction * threshold(name);
  }
  if (network_[unit.links[0].source].reads_number()) {
    unit.if_missing = is_step(activation) && tokens_.accept("or missing") ? 1 : 0;
  }
  return network_.add(std::move(unit));
}

UnitId OperandParser::presence_test(const Token& name, Input::Reading reading, std::optional<Kind> kind) {
  note_column(name, kind);
  return network_.add({.input = Input{.column = name.text, .reading = reading}});
}

UnitId OperandParser::category_test(const Token& name) {
  if (tokens_.accept("missing")) return presence_test(name, Input::Reading::missing, std::nullopt);
  if (tokens_.accept("not missing")) return presence_test(name, Input::Reading::present, std::nullopt);
  note_column(name, Kind::category);
  const bool negated = tokens_.accept("not") || tokens_.accept("none of");
  if (!negated) tokens_.accept("one of");
  Input input{.column = name.text, .reading = negated ? Input::Reading::not_among : Input::Reading::among};
  const auto more_follow = [&] {
    return tokens_.peek(1).type == Token::Type::text && (tokens_.accept(",") || (!negated && tokens_.accept("or")));
  };
  do {
    input.categories.push_back(tokens_.expect_text().text);
  } while (more_follow());
  const bool or_missing = tokens_.accept("or missing") || tokens_.accept(", or missing");
  return network_.add({.input = std::move(input), .if_missing = or_missing ? std::optional{1.0} : std::nullopt});
}

UnitId OperandParser::test() {
  const bool negated = tokens_.accept("not");
  const Token& name = tokens_.expect_name();
  if (!negated) {
    if (tokens_.accept("is")) return category_test(name);
    if (tokens_.accept(">=")) return gate(name, Activation::step, 1);
    if (tokens_.accept(">")) return gate(name, Activation::strict_step, 1);
    if (tokens_.accept("<=")) return gate(name, Activation::step, -1);
    if (tokens_.accept("<")) return gate(name, Activation::strict_step, -1);
    if (tokens_.accept("has no number")) return presence_test(name, Input::Reading::missing, Kind::number);
    if (tokens_.accept("has no date")) return presence_test(name, Input::Reading::missing, Kind::date);
    if (tokens_.accept("has a number")) return presence_test(name, Input::Reading::present, Kind::number);
    if (tokens_.accept("has a date")) return presence_test(name, Input::Reading::present, Kind::date);
  }
  const auto unit = units_.find(name.text);
  if (unit == units_.end() || !network_[unit->second].is_condition()) {
    const Token& next = tokens_.peek();
    const bool stands_alone =
        next.type == Token::Type::end_of_line || next.is("and") || next.is("or") || next.is("then") || next.is("]");
    if (!negated && (!stands_alone || unit != units_.end())) throw tokens_.expected("'is', '>=', '>', '<=' or '<'");
    std::vector<std::string> names;
    for (const auto& [known, id] : units_) names.push_back(known);
    throw name.error(
        std::format("no syndrome {} is defined above. {}", in_quotes(name.text),
                    names.empty() ? "For a column, write a test such as x is \"yes\"." : suggestion(name.text, names)));
  }
  if (!negated) return unit->second;
  return network_.add(
      {.activation = Activation::strict_step, .bias = 1, .links = {{.source = unit->second, .weight = -1}}});
}

UnitId OperandParser::condition() {
  Unit chain{.activation = Activation::step, .links = {{.source = test()}}};
  const bool all = tokens_.peek().is("and");
  while (tokens_.accept(all ? "and" : "or")) chain.links.push_back({.source = test()});
  if (tokens_.peek().is("and") || tokens_.peek().is("or")) {
    throw tokens_.peek().error("'and' and 'or' cannot be mixed. Name one part as a syndrome.");
  }
  if (chain.links.size() == 1) return chain.links[0].source;
  chain.bias = all ? -static_cast<double>(chain.links.size()) : -1;
  return network_.add(std::move(chain));
}

UnitId OperandParser::centred(const Token& name) {
  if (tokens_.accept("-")) return gate(name, Activation::linear, 1);
  tokens_.expect("+");
  const UnitId id = gate(name, Activation::linear, 1);
  network_[id].bias *= -1;
  return id;
}

UnitId OperandParser::amount_of(const Token& name) {
  if (tokens_.accept("above") || tokens_.accept("after")) return gate(name, Activation::hinge, 1);
  if (tokens_.accept("below") || tokens_.accept("before")) return gate(name, Activation::hinge, -1);
  return source(name);
}

UnitId OperandParser::amount() {
  const bool in_brackets = tokens_.accept("(");
  UnitId id{};
  if (tokens_.accept("doubling of")) {
    const Token& name = tokens_.expect_name();
    tokens_.expect("above");
    id = gate(name, Activation::doublings, 1);
  } else {
    const Token& name = tokens_.expect_name();
    id = in_brackets && (tokens_.peek().is("-") || tokens_.peek().is("+")) ? centred(name) : amount_of(name);
  }
  if (in_brackets) tokens_.expect(")");
  return id;
}

UnitId OperandParser::amount_where() {
  const Token& start = tokens_.peek();
  const UnitId id = amount();
  if (!tokens_.accept("if")) return id;
  if (network_[id].is_condition()) throw start.error("this is a syndrome, not an amount. Join the two with 'and'.");
  return network_.add({.links = {{.source = id}, {.source = condition()}}, .combination = Combination::product});
}

UnitId OperandParser::bracketed() {
  if (tokens_.peek().is("(")) return amount();
  if (!tokens_.accept("[")) return source(tokens_.expect_name());
  const UnitId id = condition();
  tokens_.expect("]");
  return id;
}

}  // namespace limpid
