#include <algorithm>
#include <array>
#include <format>
#include <set>
#include <utility>

#include "arithmetic.hpp"
#include "limpid/core/graph.hpp"
#include "limpid/core/levels.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/metrics_text.hpp"
#include "limpid/verbalize/phrases.hpp"
#include "limpid/verbalize/rule_text.hpp"

namespace limpid {
namespace {

constexpr std::size_t page_width = 100;

using Line = RuleLine;
using Paragraph = std::vector<Line>;

/// Breaks a long statement where the parser lets it run on: after a comma, or inside a formula's brackets.
void add_wrapped(Paragraph& lines, Line whole) {
  const std::string_view statement = whole.statement;
  std::string line;
  std::size_t start = 0;
  const auto take_until = [&](std::size_t end) {
    const std::string_view piece = statement.substr(start, end - start);
    if (start > 0 && text_length(line) + text_length(piece) > page_width) {
      lines.push_back({line, std::exchange(whole.comment, ""), whole.unit, whole.user});
      line = std::string(statement.find_first_not_of(' ') + 7, ' ');
    }
    line += piece;
    start = end;
  };
  char quote = 0;
  int depth = 0;
  for (std::size_t i = 0; i < statement.size(); ++i) {
    const char c = statement[i];
    if (quote != 0) {
      i += c == '\\' ? 1 : 0;
      if (c == quote) quote = 0;
      continue;
    }
    if (c == '"' || c == '`') quote = c;
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    const bool in_formula = depth == 1 && statement.find(" * ", i) != std::string_view::npos && statement[0] != ' ';
    if (c == ',') take_until(i + 1);
    if (in_formula && (statement.substr(i, 3) == " + " || statement.substr(i, 3) == " - ")) take_until(i);
  }
  take_until(statement.size());
  lines.push_back({line, std::move(whole.comment), whole.unit, whole.user});
}

std::string render(const Paragraph& lines) {
  std::size_t column = 0;
  for (const Line& line : lines) {
    const std::size_t length = text_length(line.statement);
    if (!line.comment.empty() && length <= page_width - 16) column = std::max(column, length);
  }
  std::string text;
  for (const Line& line : lines) {
    if (line.comment.empty()) {
      text += line.statement + '\n';
    } else {
      text += (line.statement.empty() ? "" : padded(line.statement, column) + "  ") + "# " + line.comment + '\n';
    }
  }
  return text;
}

std::string render(const std::vector<Paragraph>& paragraphs) {
  std::vector<std::string> texts;
  for (const Paragraph& paragraph : paragraphs) {
    if (!paragraph.empty()) texts.push_back(render(paragraph));
  }
  return joined(texts, "\n");
}

class Printer {
 public:
  explicit Printer(const Model& model) : model_{model}, network_{model.network}, phrases_{model} {}

  [[nodiscard]] std::vector<Paragraph> whole() const {
    std::vector<Paragraph> paragraphs{heading(), declarations()};
    std::set<UnitId> printed;
    for (std::size_t level = 1; level <= count_levels(model_); ++level) add_level(level, printed, paragraphs);
    for (bool is_first = true; const UnitId id : phrases_.defined()) {
      if (network_[id].level > 0 || printed.contains(id)) continue;
      if (std::exchange(is_first, false)) paragraphs.push_back({{.comment = "No answer uses these:"}});
      paragraphs.push_back(definition(network_[id]));
    }
    paragraphs.push_back(missing_values());
    return paragraphs;
  }

  [[nodiscard]] std::vector<Paragraph> definitions() const {
    std::vector<Paragraph> paragraphs{declarations()};
    for (const UnitId id : phrases_.defined()) paragraphs.push_back(definition(network_[id]));
    return paragraphs;
  }

 private:
  [[nodiscard]] Paragraph declarations() const {
    Paragraph lines;
    for (const std::string& column : phrases_.undeclared_dates()) {
      lines.push_back({std::format("column {} holds dates", format_name(column))});
    }
    for (const std::string& spelling : model_.missing_spellings())
      lines.push_back({in_quotes(spelling) + " means missing"});
    for (const Derived& derived : network_.derived) {
      lines.push_back(
          {std::format("column {} = {}", format_name(derived.name), format_arithmetic(derived.operations))});
    }
    return lines;
  }

  /// Each unit is defined at the first level that needs it.
  void add_level(std::size_t level, std::set<UnitId>& printed, std::vector<Paragraph>& paragraphs) const {
    const Model so_far = up_to_level(model_, level);
    if (count_levels(model_) > 1) {
      const std::size_t before = level == 1 ? 0 : up_to_level(model_, level - 1).terms();
      paragraphs.push_back(
          {{.comment = level == 1 ? std::format("Level 1, the main rules: {}", counted(so_far.terms(), "term"))
                                  : std::format("Level {}: {}, {} in all", level,
                                                counted(so_far.terms() - before, "more term"), so_far.terms())}});
      if (model_.measured && level <= model_.measured->levels.size())
        paragraphs.back().push_back({.comment = to_text(model_.measured->levels[level - 1], model_.targets[0].task)});
    }
    const std::vector<UnitId> needed = feeding_order(so_far.network, so_far.outputs());
    for (const UnitId id : phrases_.defined()) {
      if (network_[id].level == 0 && std::ranges::count(needed, id) > 0 && printed.insert(id).second)
        paragraphs.push_back(definition(network_[id]));
    }
    for (const Target& target : model_.targets)
      std::ranges::move(level == 1 ? section(target) : additions(target, level), std::back_inserter(paragraphs));
  }

  [[nodiscard]] std::vector<Paragraph> additions(const Target& target, std::size_t level) const {
    std::vector<Paragraph> paragraphs;
    for (std::size_t k = 0; k < target.outputs.size(); ++k) {
      const std::string place = target.task == Task::classes
                                    ? "the points for " + in_quotes(target.classes[target.has_cutoff() ? 1 : k])
                                : target.growth ? "the points"
                                                : format_name(target.name);
      for (const Link& link : network_[target.outputs[k]].links) {
        if (network_[link.source].level == level)
          paragraphs.push_back(sum_block(std::format("level {} adds to {}:", level, place), network_[link.source]));
      }
    }
    return paragraphs;
  }

  [[nodiscard]] Paragraph heading() const {
    std::vector<std::string> names;
    names.reserve(model_.targets.size());
    for (const Target& target : model_.targets) names.push_back(format_name(target.name));
    const std::size_t used = model_.columns_read().size();
    const auto& measured = model_.measured;
    const std::string columns = measured ? std::format("{} of {}", used, counted(measured->columns_offered, "column"))
                                         : counted(used, "column");
    Paragraph lines{
        {.comment = std::format("{}, from {}, in {}", joined(names, ", "), columns, counted(model_.terms(), "term"))}};
    if (!measured) return lines;
    if (measured->estimates.empty()) lines.push_back({.comment = "Not measured on unseen rows."});
    for (std::size_t t = 0; t < measured->estimates.size(); ++t) {
      lines.push_back({.comment = (names.size() > 1 ? names[t] + ": " : "") +
                                  to_text(measured->estimates[t], model_.targets[t].task)});
      for (std::string& line : decision_lines(measured->estimates[t])) lines.push_back({.comment = std::move(line)});
    }
    if (model_.terms() == 0 && !measured->estimates.empty()) {
      lines.push_back({.comment = "No rule was found that does better than a constant answer."});
    }
    return lines;
  }

  [[nodiscard]] std::string coverage(UnitId id) const {
    if (!model_.measured) return "";
    const auto share = model_.measured->coverage.find(id);
    return share == model_.measured->coverage.end() ? "" : format_percent(share->second) + " of rows";
  }

  [[nodiscard]] Paragraph sum_block(std::string header, Unit unit) const {
    std::erase_if(unit.links, [&](const Link& link) { return network_[link.source].level > 0; });
    std::vector<std::string> weights{format_signed(unit.bias)};
    for (const Link& link : unit.links) weights.push_back(format_signed(link.weight));
    const bool shows_bias = unit.bias != 0 || unit.links.empty();
    const std::size_t width = std::ranges::max(weights, {}, &std::string::size).size();
    Paragraph lines{{std::move(header), "", unit.id}};
    if (shows_bias) lines.push_back({std::format("    {:{}} always", weights[0], width), "", unit.id});
    for (std::size_t i = 0; i < unit.links.size(); ++i) {
      const UnitId source = unit.links[i].source;
      add_wrapped(lines, {std::format("    {:{}} {}", weights[i + 1], width, phrases_.term(source)),
                          coverage(network_[source].is_product() ? network_[source].links[1].source : source), source,
                          unit.id});
    }
    return lines;
  }

  [[nodiscard]] Paragraph condition_block(Line header, const Unit& unit) const {
    header.unit = unit.id;
    Paragraph lines{std::move(header)};
    for (const Link& link : unit.links)
      add_wrapped(lines, {"    " + phrases_.reference(link.source), coverage(link.source), link.source, unit.id});
    return lines;
  }

  /// An operand of a formula: a name, [a condition] or (anything else).
  [[nodiscard]] std::string bracketed(const Unit& unit, const std::string& text) const {
    if (unit.is_condition()) return '[' + text + ']';
    return unit.activation == Activation::linear ? text : '(' + text + ')';
  }

  [[nodiscard]] std::string formula(const Unit& unit) const {
    std::string sum = format_number(unit.bias);
    for (const Link& link : unit.links) {
      const std::string source = phrases_.reference(link.source);
      sum += std::format(" {} {} * {}", link.weight < 0 ? '-' : '+', format_number(std::abs(link.weight)),
                         phrases_.is_defined(link.source) ? source : bracketed(network_[link.source], source));
    }
    if (takes_shape(unit.activation) && (unit.shape != 1 || unit.activation == Activation::softsign))
      sum += ", " + format_number(unit.shape);
    return std::format("{}({})", activation_names[unit.activation], sum);
  }

  [[nodiscard]] Paragraph definition(const Unit& unit) const {
    const std::string name = phrases_.reference(unit.id);
    if (phrases_.quorum(unit)) {
      return condition_block({std::format("syndrome {} if {}:", name, phrases_.quorum_words(unit)), coverage(unit.id)},
                             unit);
    }
    if (phrases_.is_count(unit)) return condition_block({std::format("count {} of:", name)}, unit);
    Paragraph lines;
    if (const auto phrase = phrases_.in_place(unit.id)) {
      const bool holds = unit.is_condition();
      add_wrapped(lines,
                  {holds ? std::format("syndrome {} if {}", name, *phrase) : name + " = " + bracketed(unit, *phrase),
                   coverage(unit.id), unit.id});
    } else if (unit.activation == Activation::linear) {
      lines = sum_block(std::format("score {}:", name), unit);
    } else {
      add_wrapped(lines, {name + " = " + formula(unit), "", unit.id});
    }
    return lines;
  }

  [[nodiscard]] Paragraph rule_list(const Target& target, const IfThenList& list) const {
    const std::string name = format_name(target.name);
    const auto answer = [&](std::size_t answer_class, std::size_t rule) {
      const std::string chance =
          target.certainties.empty() ? "" : std::format(" (chance {}%)", format_number(target.certainties[rule]));
      return std::format("{} is {}{}", name, in_quotes(target.classes[answer_class]), chance);
    };
    std::set answered{list.otherwise};
    for (const auto& rule : list.rules) answered.insert(rule.answer);
    Paragraph lines;
    if (answered.size() < target.classes.size()) {
      add_wrapped(lines, {std::format("{} is one of {}", name, listed(target.classes, target.classes.size()))});
    }
    for (std::size_t i = 0; i < list.rules.size(); ++i) {
      const auto& [condition, answer_class] = list.rules[i];
      const UnitId output = target.outputs[answer_class];
      add_wrapped(lines, {(i == 0 ? "if " : "else if ") + phrases_.reference(condition), coverage(condition), condition,
                          output});
      lines.push_back({"    then " + answer(answer_class, i), "", condition, output});
    }
    lines.push_back({(list.rules.empty() ? "" : "otherwise ") + answer(list.otherwise, list.rules.size()), "",
                     target.outputs[list.otherwise]});
    return lines;
  }

  /// The chance at a few totals that can occur.
  [[nodiscard]] Paragraph chance_table(const Target& target, const Odds& odds) const {
    const Unit& output = network_[target.outputs[0]];
    double least = output.bias;
    double most = output.bias;
    for (const Link& link : output.links) {
      if (network_[link.source].is_condition()) {
        (link.weight < 0 ? least : most) += link.weight;
      } else {
        least = -(most = std::numeric_limits<double>::infinity());
      }
    }
    const bool whole =
        std::isfinite(least) && output.bias == std::floor(output.bias) &&
        std::ranges::all_of(output.links, [](const Link& link) { return link.weight == std::floor(link.weight); });
    std::set<double> totals;
    for (int step = 0; whole && most - least <= 8 && step <= most - least; ++step) totals.insert(least + step);
    for (const double doublings : {-5.0, -3.0, -1.5, 0.0, 1.5, 3.0, 5.0}) {
      const double total = round_to_power(odds.even_at + doublings * odds.doubling,
                                          whole ? 0 : std::min(0, leading_power(8 * odds.doubling)));
      totals.insert(std::clamp(total, least, most));
    }
    Paragraph lines{{.comment = "points"}, {.comment = "chance"}};
    for (const double total : totals) {
      std::array<double, 2> chances{};
      chances_of(target, {&total, 1}, chances);
      const std::string points = format_number(total);
      const std::size_t width = std::max<std::size_t>(points.size() + 2, 6);
      lines[0].comment += std::format("{:>{}}", points, width);
      lines[1].comment += std::format("{:>{}}", std::format("{:.0f}%", std::clamp(100 * chances[1], 1.0, 99.0)), width);
    }
    return lines;
  }

  [[nodiscard]] Paragraph cutoff_decision(const Target& target) const {
    Paragraph lines{
        {std::format("{} is {} if points >= {}, otherwise {}", format_name(target.name), in_quotes(target.classes[1]),
                     format_number(target.cutoff), in_quotes(target.classes[0]))}};
    if (const auto& odds = target.odds) {
      lines.push_back({std::format("the odds are even at {} points and double every {}", format_number(odds->even_at),
                                   format_number(odds->doubling))});
      std::ranges::move(chance_table(target, *odds), std::back_inserter(lines));
    }
    return lines;
  }

  [[nodiscard]] static Paragraph contest_decision(const Target& target) {
    Paragraph lines{{format_name(target.name) + " is the one with the most points", "a tie goes to the first"}};
    if (const auto& odds = target.odds) {
      lines.push_back({std::format("the odds double every {} of lead", format_points(odds->doubling))});
      for (std::size_t k = 0; k < odds->factors.size(); ++k) {
        lines.push_back({std::format("the odds of {} count {} times", in_quotes(target.classes[k]),
                                     format_number(odds->factors[k]))});
      }
    }
    return lines;
  }

  [[nodiscard]] std::vector<Paragraph> section(const Target& target) const {
    const std::string name = format_name(target.name);
    const Unit& first = network_[target.outputs[0]];
    if (const auto& growth = target.growth) {
      return {sum_block("points:", first), {{name + " is " + format_growth(*growth)}}};
    }
    if (target.task == Task::numbers) return {sum_block(name + " is the sum of:", first)};
    if (const auto list = if_then_list(network_, target); list && !target.odds && target.least_lead == 0)
      return {rule_list(target, *list)};

    std::vector<Paragraph> paragraphs;
    for (std::size_t k = 0; k < target.outputs.size(); ++k) {
      const std::string& label = target.classes[target.has_cutoff() ? 1 : k];
      paragraphs.push_back(sum_block(std::format("points for {}:", in_quotes(label)), network_[target.outputs[k]]));
    }
    paragraphs.push_back(target.has_cutoff() ? cutoff_decision(target) : contest_decision(target));
    if (target.least_lead > 0)
      paragraphs.back().insert(paragraphs.back().begin() + 1,
                               {"the answer is undecided if its lead is under " + format_points(target.least_lead)});
    return paragraphs;
  }

  [[nodiscard]] Paragraph missing_values() const {
    std::vector<std::string> names;
    for (const std::string& input : model_.columns_read()) {
      if (model_.column(input).has_missing) names.push_back(format_name(input));
    }
    if (names.empty()) return {};
    return {{.comment = std::format("Missing in some training rows: {}.", joined(names, ", "))},
            {.comment = "A missing value adds no points, and fails any test that does not say \"missing\"."}};
  }

  const Model& model_;
  const Network& network_;
  Phrases phrases_;
};

}  // namespace

std::string to_rule_text(const Model& model) {
  validate(model);
  return render(Printer{model}.whole());
}

std::vector<RuleLine> to_rule_lines(const Model& model) {
  std::vector<RuleLine> lines;
  for (Paragraph& paragraph : Printer{model}.whole()) {
    if (!lines.empty() && !paragraph.empty()) lines.emplace_back();
    std::ranges::move(paragraph, std::back_inserter(lines));
  }
  return lines;
}

std::string to_fragment_text(const Model& model) { return render(Printer{model}.definitions()); }

}  // namespace limpid
