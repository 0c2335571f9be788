#include "limpid/verbalize/surgery_text.hpp"

#include <algorithm>

#include "limpid/data/text.hpp"
#include "limpid/verbalize/phrases.hpp"
#include "operand_parser.hpp"

namespace limpid {
namespace {

Model with_names(Model model) {
  name_units(model);
  return model;
}

/// Whether two units compute the same, link for link.
bool is_alike(const Network& network, const Unit& a, const Unit& b) {
  const auto keys = [](const Unit& unit) {
    std::vector<std::string> categories = unit.input.value_or(Input{}).categories;
    std::ranges::transform(categories, categories.begin(), category_key);
    std::ranges::sort(categories);
    return std::tuple{unit.input.value_or(Input{}).column,
                      unit.input.value_or(Input{}).reading,
                      categories,
                      unit.activation,
                      unit.shape,
                      unit.bias,
                      unit.if_missing.value_or(0),
                      unit.combination};
  };
  return a.id == b.id || (keys(a) == keys(b) && std::ranges::equal(a.links, b.links, [&](const Link& x, const Link& y) {
                            return x.weight == y.weight && is_alike(network, network[x.source], network[y.source]);
                          }));
}

/// A unit as a statement names it.
struct Mention {
  /// The model's network, with the unit written out in it if it had no name.
  Network network;
  Schema columns;
  UnitId id{};

  /// The model's own units that it can mean.
  std::vector<UnitId> matches;
};

class SurgeryParser {
 public:
  SurgeryParser(Model model, std::string_view script, const Table* table, const FragmentSource& open,
                std::span<const Row> rows)
      : tokens_{script, Tokens::Dialect::recipe}, surgeon_{with_names(std::move(model)), table, rows}, open_{open} {}

  Model run() && {
    while (tokens_.peek().type != Token::Type::end_of_text) {
      const Token& first = tokens_.peek();
      const std::function<void()> edit = statement();
      tokens_.expect_end_of_line();
      try {
        edit();
      } catch (const Error& error) {
        throw first.error(error.what());
      }
    }
    return surgeon_.model();
  }

 private:
  [[nodiscard]] const Model& model() const { return surgeon_.model(); }

  std::optional<UnitId> output(const Model& home) {
    const Token& start = tokens_.peek();
    const bool is_named = std::ranges::count(home.network.units(), start.text, &Unit::name) > 0;
    auto target = std::ranges::find(home.targets, start.text, &Target::name);
    if (is_named || home.targets.empty() || !start.is_name() || (target == home.targets.end() && !start.is("points")))
      return std::nullopt;
    if (tokens_.take(); target == home.targets.end()) target = home.targets.begin();
    return output_of(*target);
  }

  UnitId output_of(const Target& target) {
    if (!tokens_.accept("for")) {
      if (target.outputs.size() > 1) throw tokens_.expected("'for' and a class, since each has its own points");
      return target.outputs[0];
    }
    const Token& label = tokens_.expect_text();
    const std::size_t index = target.find_class(label.text) - (target.has_cutoff() ? 1 : 0);
    if (index >= target.outputs.size()) throw label.error("the rules have no points for this class.");
    return target.outputs[index];
  }

  std::optional<UnitId> level_or_output(const Model& home) {
    const Token& start = tokens_.peek();
    if (home.targets.empty() || tokens_.peek(1).type != Token::Type::number || !tokens_.accept("level"))
      return output(home);
    const double level = tokens_.take().value;
    const UnitId sum = output_of(home.targets[0]);
    for (const Link& link : home.network[sum].links) {
      if (level > 1 && home.network[link.source].level == level) return link.source;
    }
    if (level != 1) throw start.error("no such level adds to this.");
    return sum;
  }

  std::optional<UnitId> numbered(const Model& home) {
    if (tokens_.peek(1).type != Token::Type::number || !tokens_.accept("unit")) return std::nullopt;
    const Token& number = tokens_.take();
    for (const Unit& unit : home.network.units()) {
      if (static_cast<std::uint32_t>(unit.id) == number.value) return unit.id;
    }
    throw number.error("the model has no unit with this identifier.");
  }

  Mention mention(const Model& home) {
    Mention result{home.network};
    if (const auto id = level_or_output(home)) return {home.network, {}, *id, {*id}};
    const Token& start = tokens_.peek();
    if (const auto id = numbered(home)) return {home.network, {}, *id, {*id}};
    if (start.is_name() && std::ranges::count(home.network.units(), start.text, &Unit::name) +
                                   std::ranges::count(home.schema, start.text, &ColumnSpec::name) ==
                               0) {
      std::vector<std::string> names = home.columns_read();
      for (const Unit& unit : home.network.units()) {
        if (!unit.name.empty()) names.push_back(unit.name);
      }
      throw start.error(
          std::format("there is no unit or column {}. {}", in_quotes(start.text), suggestion(start.text, names)));
    }
    OperandParser operands{tokens_, result.network};
    result.id = operands.bracketed();
    result.columns = operands.schema();
    if (!result.network[result.id].name.empty()) {
      result.matches = {result.id};
      return result;
    }
    for (const Unit& unit : home.network.units()) {
      if (is_alike(result.network, unit, result.network[result.id])) result.matches.push_back(unit.id);
    }
    return result;
  }

  /// The same test can stand in several places. With a `user`, the one that feeds it is meant.
  static UnitId existing(const Model& home, const Mention& named, std::optional<UnitId> user = std::nullopt) {
    std::vector<UnitId> matches = named.matches;
    if (user)
      std::erase_if(matches,
                    [&](UnitId id) { return std::ranges::count(home.network[*user].links, id, &Link::source) == 0; });
    if (named.matches.empty()) throw Error{"the rules have no such condition or amount. Write it as they print it."};
    if (matches.empty() && user) {
      const Phrases phrases{home};
      std::vector<std::string> sources;
      for (const Link& link : home.network[*user].links) sources.push_back(phrases.reference(link.source));
      throw Error{"there is no link between these two. That unit is fed by: {}.",
                  sources.empty() ? "nothing" : joined(sources, "; ")};
    }
    if (matches.size() > 1 && !user)
      throw Error{"this stands in {} places. Add 'in' and the unit that it feeds.", matches.size()};
    return matches[0];
  }

  /// A unit of the model, which `in` and the unit that it feeds may follow.
  UnitId unit(const Model& home) {
    const Token& start = tokens_.peek();
    const Mention named = mention(home);
    const std::optional<UnitId> user = tokens_.accept("in") ? std::optional{unit(home)} : std::nullopt;
    try {
      return existing(home, named, user);
    } catch (const Error& error) {
      throw start.error(error.what());
    }
  }

  /// Calls `use` with the unit, which is added if it has no name.
  void with_source(Mention named, const std::function<void(UnitId)>& use) {
    if (std::ranges::count(named.matches, named.id) > 0) return use(named.id);
    surgeon_.with_units(std::move(named.network), named.columns, [&] { use(named.id); });
  }

  std::function<void()> cut() {
    if (tokens_.peek(1).type == Token::Type::end_of_line && tokens_.accept("everything"))
      return [this] { surgeon_.cut_all(); };
    if (tokens_.peek(1).is_name() && !tokens_.peek(1).is("in") && tokens_.accept("input"))
      return [this, name = tokens_.take().text] { surgeon_.cut_input(name); };
    const Mention named = mention(model());
    if (!tokens_.accept("in")) return [this, named] { surgeon_.cut_unit(existing(model(), named)); };
    return [this, named, user = unit(model())] { surgeon_.cut_link(existing(model(), named, user), user); };
  }

  std::function<void()> set() {
    if (tokens_.accept("weight of")) return link("in", "to");
    const bool is_bias = tokens_.accept("bias of");
    if (!is_bias && !tokens_.accept("threshold of")) throw tokens_.expected("'weight of', 'threshold of' or 'bias of'");
    const UnitId id = unit(model());
    tokens_.expect("to");
    const double value = tokens_.peek().type == Token::Type::date ? tokens_.take().value : tokens_.expect_number();
    return [=, this] { is_bias ? surgeon_.set_bias(id, value) : surgeon_.set_threshold(id, value); };
  }

  std::function<void()> link(std::string_view before_user, std::string_view before_weight) {
    const Mention source = mention(model());
    tokens_.expect(before_user);
    const UnitId user = unit(model());
    const bool must_exist = before_user == "in";
    if (must_exist) tokens_.expect(before_weight);
    const double weight = must_exist || tokens_.accept(before_weight) ? tokens_.expect_number() : 1;
    return [=, this] {
      if (must_exist) return surgeon_.set_weight(existing(model(), source, user), user, weight);
      for (const Link& known : model().network[user].links) {
        if (std::ranges::count(source.matches, known.source) > 0)
          throw Error{"these two are linked already. Use 'set weight of'."};
      }
      with_source(source, [&](UnitId id) { surgeon_.set_weight(id, user, weight); });
    };
  }

  std::function<void()> replace() {
    const Mention old = mention(model());
    tokens_.expect("in");
    const UnitId user = unit(model());
    tokens_.expect("by");
    return [=, this, source = mention(model())] {
      const UnitId replaced = existing(model(), old, user);
      with_source(source, [&](UnitId id) { surgeon_.rewire(replaced, user, id); });
    };
  }

  std::function<void()> add() {
    const std::string name = tokens_.expect_name().text;
    Network network = model().network;
    OperandParser operands{tokens_, network};
    Unit joint;
    const bool is_condition = tokens_.accept("if");
    const Token& kind = tokens_.peek(is_condition ? 0 : 1);
    if (is_condition && !tokens_.accept("at least")) {
      const UnitId id = operands.condition();
      joint = network[id];
    } else {
      if (!is_condition) tokens_.expect("=");
      const auto activation = is_condition               ? Activation::step
                              : tokens_.take().is("sum") ? Activation::linear
                                                         : activation_names.find(kind.text);
      if (!activation) throw kind.error("expected 'sum', or a function such as tanh.");
      joint = {.activation = *activation, .bias = is_condition ? -tokens_.expect_number() : 0};
      tokens_.expect("of");
      do {
        const std::optional<UnitId> known = numbered(model());
        joint.links.push_back({known ? *known : operands.bracketed()});
      } while (tokens_.accept(","));
      const bool counts =
          std::ranges::all_of(joint.links, [&](const Link& each) { return network[each.source].is_condition(); });
      if (is_condition &&
          (!counts || joint.bias > -1 || -joint.bias > joint.links.size() || joint.bias != std::floor(joint.bias)))
        throw kind.error("'at least' needs conditions, and a whole number from 1 to their count.");
    }
    joint.name.clear();
    const UnitId id = network.add(std::move(joint));
    return [=, this, columns = operands.schema()] {
      surgeon_.with_units(network, columns, [&] { surgeon_.rename(id, name); });
    };
  }

  std::function<void()> graft() {
    const Token& file = tokens_.expect_text();
    Model from;
    try {
      from = with_names(open_(file.text));
    } catch (const Error& error) {
      throw file.error(error.what());
    }
    const Token& start = tokens_.peek();
    const bool is_answer = tokens_.accept("answer");
    const std::optional<std::string> label =
        is_answer && tokens_.peek().type == Token::Type::text ? std::optional{tokens_.take().text} : std::nullopt;
    const std::optional<UnitId> root = is_answer ? std::nullopt : std::optional{unit(from)};
    const std::string name = tokens_.accept("as") ? tokens_.expect_name().text : root ? from.network[*root].name : "";
    if (name.empty()) throw start.error("this has no name of its own. Add 'as' and one.");
    const Freedom freedom = tokens_.peek().type == Token::Type::end_of_line ? Freedom::trainable : this->freedom();
    return [=, this]() mutable { surgeon_.graft(from, root ? *root : add_answer(from, label), name, freedom); };
  }

  Freedom freedom() {
    const auto found = freedom_names.find(tokens_.peek().text);
    if (!found) throw tokens_.expected("'frozen', 'trainable' or 'prunable'");
    tokens_.take();
    return *found;
  }

  /// Reads a statement, and returns its edit.
  std::function<void()> statement() {
    const Token& first = tokens_.take();
    if (first.is("cut")) return cut();
    if (first.is("set")) return set();
    if (first.is("link")) return link("to", "with weight");
    if (first.is("replace")) return replace();
    if (first.is("add")) return add();
    if (first.is("from")) return graft();
    const std::vector<std::string> verbs{"rename", "merge", "make",    "extract", "cut",
                                         "set",    "link",  "replace", "add",     "from"};
    if (std::ranges::count(verbs, first.text) == 0)
      throw first.error("this is no edit. " + suggestion(first.text, verbs));
    const UnitId id = unit(model());
    if (first.is("make")) return [=, this, wanted = freedom()] { surgeon_.set_freedom(id, wanted); };
    if (first.is("extract")) {
      const std::string name = tokens_.accept("as") ? tokens_.expect_name().text : model().network[id].name;
      if (name.empty()) throw tokens_.expected("'as' and a name for the answer");
      return [=, this] { surgeon_.extract(id, name); };
    }
    tokens_.expect(first.is("merge") ? "into" : "to");
    if (first.is("merge")) return [=, this, kept = unit(model())] { surgeon_.merge(id, kept); };
    return [=, this, name = tokens_.expect_name().text] { surgeon_.rename(id, name); };
  }

  Tokens tokens_;
  Surgeon surgeon_;
  const FragmentSource& open_;
};

}  // namespace

Model run_surgery(Model model, std::string_view script, const Table* table, const FragmentSource& open,
                  std::span<const Row> rows) {
  return SurgeryParser{std::move(model), script, table, open, rows}.run();
}

}  // namespace limpid
