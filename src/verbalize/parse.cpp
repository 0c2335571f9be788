#include <algorithm>
#include <utility>

#include "arithmetic.hpp"
#include "limpid/core/levels.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "operand_parser.hpp"
#include "tokens.hpp"

namespace limpid {
namespace {

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_{text}, operands_{tokens_, model_.network} {}

  Model parse(bool needs_answer) && {
    while (tokens_.peek().type != Token::Type::end_of_text) statement();
    require_no_points();
    if (model_.targets.empty() && needs_answer)
      throw tokens_.peek().error(
          "the rules give no answer. End with a line such as: x is \"yes\" if points >= 1, otherwise \"no\"");
    model_.schema = operands_.schema();
    for (ColumnSpec& column : model_.schema) column.missing_spellings = missing_spellings_;
    if (!model_.targets.empty()) validate(model_);
    return std::move(model_);
  }

 private:
  /// A table of points that waits for the statement that turns it into an answer.
  struct Points {
    const Token* start;
    const Token* label;
    UnitId unit;
  };

  void statement() {
    const Token& first = tokens_.peek();
    if (first.is_name() && tokens_.peek(1).is("is")) return answer();
    if (first.is_name() && tokens_.peek(1).is("=")) return formula();
    if (first.is("if")) return rule_list({});
    if (tokens_.accept("syndrome")) return syndrome(first);
    if (tokens_.accept("the odds")) return odds(first);
    if (tokens_.accept("points")) {
      const Token* label = tokens_.accept("for") ? &tokens_.expect_text() : nullptr;
      points_.push_back({&first, label, sum_block()});
    } else if (tokens_.accept("score")) {
      const Token& name = tokens_.expect_name();
      operands_.define(name, sum_block());
    } else if (tokens_.accept("count")) {
      const Token& name = tokens_.expect_name();
      operands_.define(name, model_.network.add({.links = condition_block(first)}));
    } else if (first.type == Token::Type::text) {
      missing_spellings_.push_back(tokens_.take().text);
      tokens_.expect("means missing");
      tokens_.expect_end_of_line();
    } else if (tokens_.accept("column")) {
      column();
    } else if (tokens_.accept("level")) {
      level(first);
    } else if (tokens_.accept("the answer is undecided")) {
      undecided(first);
    } else {
      throw tokens_.expected(
          "a statement, such as 'syndrome', 'points for' or 'if' (the conditions of a syndrome are indented)");
    }
  }

  void column() {
    const Token& name = tokens_.expect_name();
    if (tokens_.accept("=")) {
      const Derived derived{name.text, parse_arithmetic(tokens_)};
      try {
        declare(model_.network.derived, derived);
      } catch (const Error& error) {
        throw name.error(error.what());
      }
      for (const std::string& source : derived.sources())
        operands_.note_column({.text = source, .line = name.line, .column = name.column}, Kind::number);
      operands_.note_column(name, Kind::number);
    } else {
      tokens_.expect("holds dates");
      operands_.note_column(name, Kind::date);
    }
    tokens_.expect_end_of_line();
  }

  void level(const Token& start) {
    const double number = tokens_.expect_number();
    if (model_.targets.size() != 1 || !model_.targets[0].certainties.empty())
      throw start.error("a level belongs after the answer of a single target that is given by points or a sum.");
    const Target& target = model_.targets[0];
    tokens_.expect("adds to");
    std::size_t output = 0;
    if (!tokens_.accept("the points")) {
      if (const Token& name = tokens_.expect_name(); name.text != target.name || target.task == Task::classes)
        throw name.error("a level adds to the number above, or to 'the points'.");
    } else if (target.task == Task::classes) {
      tokens_.expect("for");
      const Token& label = tokens_.expect_text();
      output = std::ranges::find(target.classes, label.text) - target.classes.begin() - (target.has_cutoff() ? 1 : 0);
      if (output >= target.outputs.size()) throw label.error("there are no points for this class above.");
    }
    const std::vector<Link>& links = model_.network[target.outputs[output]].links;
    const std::size_t before = std::max<std::size_t>(links.empty() ? 0 : model_.network[links.back().source].level, 1);
    if (number != std::floor(number) || number <= before || number > most_levels)
      throw start.error(std::format("this level needs a whole number from {} to {}.", before + 1, most_levels));
    attach_level(model_.network, target.outputs[output], sum_block(), number);
  }

  void undecided(const Token& start) {
    if (model_.targets.empty() || model_.targets.back().task != Task::classes || model_.targets.back().least_lead > 0)
      throw start.error("this line belongs, once, after an answer that chooses a class by points.");
    tokens_.expect("if its lead is under");
    model_.targets.back().least_lead = tokens_.expect_positive();
    if (!tokens_.accept("point")) tokens_.expect("points");
    tokens_.expect_end_of_line();
  }

  UnitId sum_block() {
    tokens_.expect(":");
    tokens_.expect_end_of_line();
    Unit unit;
    do {
      const double weight = tokens_.expect_number();
      if (tokens_.accept("always")) {
        unit.bias += weight;
      } else if (tokens_.accept("if")) {
        unit.links.push_back({.source = operands_.condition(), .weight = weight});
      } else if (tokens_.accept("per")) {
        unit.links.push_back({.source = operands_.amount_where(), .weight = weight});
      } else {
        throw tokens_.expected("'if', 'per' or 'always'");
      }
      tokens_.expect_end_of_line();
    } while (tokens_.peek().is("+") || tokens_.peek().is("-") || tokens_.peek().type == Token::Type::number);
    return model_.network.add(std::move(unit));
  }

  std::vector<Link> condition_block(const Token& header) {
    tokens_.expect("of :");
    tokens_.expect_end_of_line();
    std::vector<Link> links;
    while (tokens_.peek().column > header.column && tokens_.peek().type != Token::Type::end_of_text) {
      links.push_back({.source = operands_.condition()});
      tokens_.expect_end_of_line();
    }
    if (links.empty()) throw tokens_.expected("an indented condition");
    return links;
  }

  void syndrome(const Token& header) {
    const Token& name = tokens_.expect_name();
    tokens_.expect("if");
    const Token& quorum = tokens_.peek();
    const bool counted_quorum = tokens_.accept("at least");
    if (!counted_quorum && !((quorum.is("all") || quorum.is("any")) && tokens_.peek(1).is("of"))) {
      operands_.define(name, operands_.condition());
      return tokens_.expect_end_of_line();
    }
    const bool all = !counted_quorum && tokens_.take().is("all");
    double needed = counted_quorum ? tokens_.expect_number() : 1;
    std::vector<Link> links = condition_block(header);
    const auto size = static_cast<double>(links.size());
    if (all) needed = size;
    if (needed < 1 || needed > size || needed != std::floor(needed)) {
      throw quorum.error(std::format("the syndrome has {}, so 'at least' needs a whole number from 1 to {}.",
                                     counted(links.size(), "condition"), size));
    }
    operands_.define(name,
                     model_.network.add({.activation = Activation::step, .bias = -needed, .links = std::move(links)}));
  }

  UnitId activated_sum() {
    const Token& word = tokens_.take();
    const auto activation = activation_names.find(word.text);
    if (!activation) {
      const std::vector<std::string> known(activation_names.words.begin(), activation_names.words.end());
      throw word.error(std::format("there is no function {}. {}", in_quotes(word.text), suggestion(word.text, known)));
    }
    Unit unit{.activation = *activation};
    tokens_.expect("(");
    do {
      const double sign = tokens_.accept("-") ? -1 : 1;
      if (sign > 0) tokens_.accept("+");
      const bool weighted = tokens_.peek().type == Token::Type::number;
      const double weight = sign * (weighted ? tokens_.take().value : 1);
      if (weighted && !tokens_.accept("*")) {
        unit.bias += weight;
      } else {
        unit.links.push_back({.source = operands_.bracketed(), .weight = weight});
      }
    } while (tokens_.peek().is("+") || tokens_.peek().is("-"));
    if (takes_shape(*activation) && tokens_.accept(",")) unit.shape = tokens_.expect_positive();
    tokens_.expect(")");
    return model_.network.add(std::move(unit));
  }

  void formula() {
    const Token& name = tokens_.take();
    tokens_.expect("=");
    const bool is_call = tokens_.peek().is_name() && tokens_.peek(1).is("(");
    operands_.define(name, is_call ? activated_sum() : operands_.bracketed());
    tokens_.expect_end_of_line();
  }

  void require_no_points() const {
    if (!points_.empty())
      throw points_.back().start->error(
          "no statement turns these points into an answer. Add one below them, or remove them.");
  }

  void add_target(const Token& name, Target target) {
    if (std::ranges::count(model_.targets, name.text, &Target::name) > 0) {
      throw name.error(std::format("{} already has an answer above.", in_quotes(name.text)));
    }
    if (target.task == Task::classes && target.classes.size() < 2) {
      throw name.error("an answer needs two or more different classes.");
    }
    target.name = name.text;
    model_.targets.push_back(std::move(target));
  }

  Points take_points(const Token& statement) {
    if (points_.empty())
      throw statement.error("there are no points above this line. Add a table that starts with 'points'.");
    const Points points = points_.back();
    points_.pop_back();
    require_no_points();
    return points;
  }

  static std::size_t class_index(Target& target, const std::string& label) {
    const std::size_t index = target.find_class(label);
    if (index == target.classes.size()) target.classes.push_back(label);
    return index;
  }

  Target contest() {
    Target target;
    for (const Points& points : std::exchange(points_, {})) {
      if (points.label == nullptr || class_index(target, points.label->text) != target.outputs.size()) {
        throw points.start->error("each table of points needs a class of its own, as in: points for \"setosa\":");
      }
      target.outputs.push_back(points.unit);
    }
    return target;
  }

  Target cutoff(const Token& name) {
    const Token& label = tokens_.expect_text();
    const Points points = take_points(name);
    if (points.label != nullptr && points.label->text != label.text) {
      throw label.error(std::format("the points above are for {}, not for this class.", in_quotes(points.label->text)));
    }
    tokens_.expect("if points >=");
    Target target{.outputs = {points.unit}, .cutoff = tokens_.expect_number()};
    tokens_.expect(", otherwise");
    class_index(target, tokens_.expect_text().text);
    class_index(target, label.text);
    return target;
  }

  Target growing_number(const Token& name) {
    Growth growth{.base = tokens_.expect_positive()};
    tokens_.expect(", doubled for every");
    growth.doubling = tokens_.expect_positive();
    if (!tokens_.accept("point")) tokens_.expect("points");
    tokens_.expect(", at most");
    growth.most = tokens_.expect_positive();
    return {.task = Task::numbers, .outputs = {take_points(name).unit}, .growth = growth};
  }

  void answer() {
    const Token& name = tokens_.take();
    tokens_.expect("is");
    if (tokens_.accept("the sum of")) {
      require_no_points();
      return add_target(name, {.task = Task::numbers, .outputs = {sum_block()}});
    }
    if (tokens_.accept("one of")) {
      Target target{.name = name.text};
      do {
        class_index(target, tokens_.expect_text().text);
      } while (tokens_.accept(","));
      tokens_.expect_end_of_line();
      return rule_list(std::move(target));
    }
    if (tokens_.peek().type == Token::Type::number) {
      add_target(name, growing_number(name));
    } else if (tokens_.peek().is("the")) {
      tokens_.expect("the one with the most points");
      add_target(name, contest());
    } else {
      add_target(name, cutoff(name));
    }
    tokens_.expect_end_of_line();
  }

  /// `target` has a name and classes if the line before declared them.
  void rule_list(Target target) {
    require_no_points();
    const std::size_t declared = target.classes.size();
    const Token* name = nullptr;
    IfThenList list;
    const auto outcome = [&] {
      name = &tokens_.expect_name();
      if (!target.name.empty() && target.name != name->text)
        throw name->error(std::format("these rules are about {}.", in_quotes(target.name)));
      target.name = name->text;
      tokens_.expect("is");
      const Token& label = tokens_.expect_text();
      const std::size_t index = class_index(target, label.text);
      if (declared > 0 && index >= declared) throw label.error("this class is not among those listed above.");
      const Token& chance = tokens_.peek();
      const bool stated = tokens_.accept("( chance");
      if (!list.rules.empty() && stated == target.certainties.empty())
        throw chance.error("give a chance for every rule, or for none.");
      if (stated) {
        target.certainties.push_back(tokens_.expect_number());
        if (target.certainties.back() < 0 || target.certainties.back() > 100)
          throw chance.error("a chance lies between 0% and 100%.");
        tokens_.expect("% )");
      }
      tokens_.expect_end_of_line();
      return index;
    };
    while (tokens_.accept(list.rules.empty() ? "if" : "else if")) {
      if (list.rules.size() == IfThenList::most_rules)
        throw tokens_.peek().error(std::format("a list has at most {} rules.", IfThenList::most_rules));
      const UnitId condition = operands_.condition();
      tokens_.expect("then");
      list.rules.push_back({condition, outcome()});
    }
    if (!list.rules.empty() && !tokens_.accept("otherwise")) throw tokens_.expected("'else if' or 'otherwise'");
    list.otherwise = outcome();
    target.outputs = add_outputs(model_.network, list, target.classes.size());
    add_target(*name, std::move(target));
  }

  void odds(const Token& start) {
    if (model_.targets.empty() || model_.targets.back().task != Task::classes ||
        !model_.targets.back().certainties.empty()) {
      throw start.error("odds belong after an answer that chooses a class by points.");
    }
    Target& target = model_.targets.back();
    if (target.odds && !target.has_cutoff() && tokens_.accept("of")) {
      const Token& label = tokens_.expect_text();
      const std::size_t index = std::ranges::find(target.classes, label.text) - target.classes.begin();
      if (index == target.classes.size())
        throw label.error("there is no such class. " + suggestion(label.text, target.classes));
      tokens_.expect("count");
      target.odds->factors.resize(target.classes.size(), 1);
      target.odds->factors[index] = tokens_.expect_positive();
      tokens_.expect("times");
    } else if (target.odds) {
      throw start.error("the odds are already stated above.");
    } else {
      Odds stated;
      if (target.has_cutoff()) {
        tokens_.expect("are even at");
        stated.even_at = tokens_.expect_number();
        tokens_.expect("points and");
      }
      tokens_.expect("double every");
      stated.doubling = tokens_.expect_positive();
      if (tokens_.accept("points") || tokens_.accept("point")) tokens_.accept("of lead");
      target.odds = stated;
    }
    tokens_.expect_end_of_line();
  }

  Model model_;
  Tokens tokens_;
  OperandParser operands_;
  std::vector<Points> points_;
  std::vector<std::string> missing_spellings_;
};

}  // namespace

Model parse_rules(std::string_view text) { return Parser{text}.parse(true); }

Model parse_fragments(std::string_view text) { return Parser{text}.parse(false); }

}  // namespace limpid
