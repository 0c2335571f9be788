#include "limpid/verbalize/recipe_text.hpp"

#include <algorithm>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "tokens.hpp"

namespace limpid {
namespace {

using Kind = Pass::Kind;

constexpr EnumNames<Kind, 11> pass_words{{"remove inputs", "remove units", "remove links", "remove biases",
                                          "limit fan-in to", "snap weights to", "use ramps", "use steps", "merge units",
                                          "regrow", "retrain"}};
constexpr std::size_t most_passes = 200;
constexpr std::size_t most_values = 100;

std::string percent(double share) { return format_number(round_to_digits(100 * share, 10)) + '%'; }

class RecipeParser {
 public:
  explicit RecipeParser(std::string_view text) : tokens_{text, Tokens::Dialect::recipe} {}

  Recipe parse() && {
    const Token* unused = nullptr;
    while (tokens_.peek().type != Token::Type::end_of_text) {
      const Token& first = tokens_.peek();
      if (tokens_.accept("keep")) {
        next_.keep = keep();
        unused = &first;
      } else if (tokens_.accept("rank by")) {
        next_.ranking = ranking();
        unused = &first;
      } else if (!constraint()) {
        pass();
        unused = nullptr;
      }
      tokens_.expect_end_of_line();
    }
    if (unused != nullptr && !recipe_.passes.empty())
      throw unused->error("this line applies to the passes after it, and there are none. Move it up.");
    if (recipe_.passes.empty()) {
      for (const Kind kind : {Kind::inputs, Kind::units, Kind::links}) recipe_.passes.emplace_back(next_).kind = kind;
    }
    return std::move(recipe_);
  }

 private:
  double share(double least, double most) {
    const Token& start = tokens_.peek();
    const double value = tokens_.expect_number();
    tokens_.expect("%");
    if (value < least || value > most) throw start.error(std::format("this lies between {}% and {}%.", least, most));
    return value / 100;
  }

  std::size_t count() {
    const Token& start = tokens_.peek();
    const double value = tokens_.expect_number();
    if (value < 1 || value > 1e6 || value != std::floor(value))
      throw start.error("this must be a whole number from 1 to 1000000.");
    return value;
  }

  Keep keep() {
    Keep result;
    if (tokens_.accept("held - out loss")) {
      if (tokens_.accept("within")) result.slack = share(0, 10'000);
      return result;
    }
    if (tokens_.peek().type != Token::Type::number)
      throw tokens_.expected("'held-out loss' or a quota such as '95% of rows'");
    result.quota = share(1, 100);
    tokens_.accept("of rows");
    tokens_.accept("solved");
    while (tokens_.peek().type != Token::Type::end_of_line) {
      if (tokens_.accept("per class")) {
        result.per_class = true;
      } else if (tokens_.accept("within")) {
        result.standard.tolerance = tokens_.expect_positive();
      } else if (tokens_.accept("by a margin of")) {
        result.standard.margin = tokens_.expect_positive();
      } else {
        throw tokens_.expected("'per class', 'within', 'by a margin of' or the end of the line");
      }
    }
    return result;
  }

  Ranking ranking() {
    const Token& word = tokens_.take();
    if (const auto found = ranking_names.find(word.text)) return *found;
    const std::vector<std::string> known(ranking_names.words.begin(), ranking_names.words.end());
    throw word.error(std::format("there is no ranking {}. {}", in_quotes(word.text), suggestion(word.text, known)));
  }

  std::vector<std::string> names() {
    std::vector<std::string> list;
    do {
      list.push_back((tokens_.peek().type == Token::Type::text ? tokens_.take() : tokens_.expect_name()).text);
    } while (tokens_.accept(","));
    return list;
  }

  bool constraint() {
    const Token& first = tokens_.peek();
    for (const auto& [word, list] : {std::pair{"require", &recipe_.required},
                                     {"forbid", &recipe_.forbidden},
                                     {"protect", &recipe_.protect},
                                     {"freeze", &recipe_.freeze}}) {
      if (!tokens_.accept(word)) continue;
      std::ranges::copy(names(), std::back_inserter(*list));
      return true;
    }
    if (tokens_.accept("cost")) {
      const std::vector<std::string> columns = names();
      const double cost = tokens_.expect_positive();
      for (const std::string& column : columns) recipe_.costs[column] = cost;
      return true;
    }
    const int direction = tokens_.accept("rising") ? 1 : tokens_.accept("falling") ? -1 : 0;
    for (const std::string& column : direction != 0 ? names() : std::vector<std::string>{}) {
      if (recipe_.directions.try_emplace(column, direction).first->second != direction)
        throw first.error(std::format("{} cannot be both rising and falling.", in_quotes(column)));
    }
    return direction != 0;
  }

  void pass() {
    const Token& first = tokens_.peek();
    if (recipe_.passes.size() == most_passes)
      throw first.error(std::format("a recipe has at most {} passes.", most_passes));
    const auto words =
        tokens_.accept("limit fan - in to")
            ? pass_words.words.begin() + static_cast<int>(Kind::fan_in)
            : std::ranges::find_if(pass_words.words, [&](std::string_view each) { return tokens_.accept(each); });
    if (words == pass_words.words.end()) {
      std::vector<std::string> known{"keep",   "rank by", "require", "forbid", "cost",
                                     "rising", "falling", "protect", "freeze"};
      known.insert(known.begin(), pass_words.words.begin(), pass_words.words.end());
      const bool has_second_word = first.is("remove") || first.is("use") || first.is("merge");
      throw first.error(
          std::format("this is no statement of a recipe. {} `limpid prune --help` lists them all.",
                      suggestion(first.text + (has_second_word ? ' ' + tokens_.peek(1).text : ""), known)));
    }
    Pass& added = recipe_.passes.emplace_back(next_);
    added.kind = static_cast<Kind>(words - pass_words.words.begin());
    if (added.kind == Kind::fan_in || added.kind == Kind::regrow) added.count = count();
    if (added.kind == Kind::regrow && !tokens_.accept("links")) tokens_.accept("link");
    if (added.kind == Kind::snap) {
      const bool braced = tokens_.accept("{");
      do {
        added.values.push_back(tokens_.expect_number() + 0.0);
      } while (tokens_.accept(","));
      if (braced) tokens_.expect("}");
      if (added.values.size() > most_values || std::ranges::count(added.values, 0.0) == std::ssize(added.values))
        throw first.error(std::format("give up to {} weights, and one that is not 0.", most_values));
      added.scaled = tokens_.accept("scaled");
    }
    added.anyway = added.has_goal() && tokens_.accept("anyway");
  }

  Tokens tokens_;
  Recipe recipe_;

  /// Has the condition and the ranking that are in force.
  Pass next_;
};

}  // namespace

Recipe parse_recipe(std::string_view text) { return RecipeParser{text}.parse(); }

std::string to_text(const Pass& pass) {
  std::vector<std::string> values;
  std::ranges::transform(pass.values, std::back_inserter(values), format_number);
  return std::format("{}{}{}{}{}", pass_words[pass.kind], pass.count > 0 ? std::format(" {}", pass.count) : "",
                     values.empty() ? "" : ' ' + joined(values, ", "), pass.scaled ? " scaled" : "",
                     pass.anyway ? " anyway" : "");
}

std::string to_text(const Keep& keep) {
  if (!keep.quota) return "keep held-out loss" + (keep.slack ? " within " + percent(*keep.slack) : "");
  const Standard& standard = keep.standard;
  return std::format("keep {} of rows{}{}{}", percent(*keep.quota), keep.per_class ? " per class" : "",
                     standard.tolerance ? " within " + format_number(*standard.tolerance) : "",
                     standard.margin > 0 ? " by a margin of " + format_number(standard.margin) : "");
}

}  // namespace limpid
