#include "support/random_model.hpp"

#include "limpid/core/levels.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/random.hpp"

namespace limpid::testing {
namespace {

std::vector<std::string> awkward_words() {
  return {"age",       "A",       "B",          "is",      "if",         "not",   "missing",     "points",
          "score",     "count",   "syndrome",   "the",     "all",        "at",    "above",       "doubling",
          "otherwise", "else",    "always",     "column",  "tanh",       "one",   "has",         "2nd",
          "a b",       "50%",     "x-1",        "#hash",   "say \"hi\"", "tick`", "back\\slash", "two\nlines",
          "tab\there", "возраст", "年齢",       "é",       "😀",         "a, b",  "(x",          "<b>&amp;",
          "=1+1",      "1e5",     "2020-01-01", "“curly”", "x * y + z"};
}

class Generator {
 public:
  Generator(std::uint64_t seed, double scale) : random_{seed}, scale_{scale}, names_{awkward_words()} {
    random_.shuffle(names_);
  }

  Specimen generate() && {
    for (const Kind kind : {Kind::number, Kind::number, Kind::number, Kind::date, Kind::category, Kind::category})
      add_column(kind);
    for (std::size_t i = 0; i < 8; ++i) keep(column_unit());
    for (std::size_t count = random_.below(10); count > 0; --count) keep(hidden_unit());
    for (std::size_t count = 1 + random_.below(2); count > 0; --count) model_.targets.push_back(target());
    if (model_.targets.size() == 1 && one_in(2)) add_levels();
    return {std::move(model_), Table{columns_}};
  }

 private:
  bool one_in(std::size_t chances) { return random_.below(chances) == 0; }

  template <typename T>
  const T& any_of(const std::vector<T>& items) {
    return items[random_.below(items.size())];
  }

  std::string new_name() {
    std::string name = std::move(names_.back());
    names_.pop_back();
    return name;
  }

  std::vector<std::string> some_words(std::size_t count) {
    std::vector<std::string> words = awkward_words();
    random_.shuffle(words);
    words.resize(count);
    return words;
  }

  double weight() {
    const double value = random_.uniform(-4, 4);
    return one_in(3) ? value : round_to_power(value, -static_cast<int>(random_.below(2)));
  }

  void add_column(Kind kind) {
    const std::vector<std::string> labels = some_words(12);
    std::vector<std::string> cells;
    std::vector<double> numbers;
    for (std::size_t row = 0; row < 300; ++row) {
      const bool gap = row > 0 && one_in(10);
      cells.push_back(gap ? "" : any_of(labels));
      numbers.push_back(gap                  ? missing_number
                        : kind == Kind::date ? 18'000 + random_.below(40) / 2.0
                                             : weight() * scale_);
    }
    columns_.push_back(is_numeric(kind) ? number_column(new_name(), numbers, kind)
                                        : category_column(new_name(), cells));
    model_.schema.push_back(columns_.back().spec);
  }

  void keep(Unit unit) {
    if (one_in(3)) unit.name = new_name();
    const bool condition = unit.is_condition();
    units_.push_back(model_.network.add(std::move(unit)));
    if (condition) conditions_.push_back(units_.back());
  }

  Unit column_unit() {
    using enum Activation;
    using Reading = Input::Reading;
    const Column& column = conditions_.size() < 2 ? columns_.back() : any_of(columns_);
    if (one_in(6)) return {.input = Input{column.spec.name, one_in(2) ? Reading::missing : Reading::present}};
    if (!column.numeric()) {
      std::vector<std::string> labels = column.spec.labels;
      labels.resize(1 + random_.below(10));
      return {.input = Input{column.spec.name, one_in(2) ? Reading::among : Reading::not_among, labels},
              .if_missing = one_in(3) ? std::optional{1.0} : std::nullopt};
    }
    const UnitId number = model_.network.number_input(column.spec.name);
    if (one_in(3)) units_.push_back(number);
    const double at = column.numbers[0];
    const Activation activation = any_of<Activation>({linear, hinge, step, strict_step, doublings});
    if (activation == doublings)
      return {.activation = doublings, .shape = at == 0 ? scale_ : std::abs(at), .links = {{number}}, .if_missing = 0};
    const double direction = activation == linear || one_in(2) ? 1 : -1;
    return {.activation = activation,
            .bias = -direction * at,
            .links = {{number, direction}},
            .if_missing = is_step(activation) && one_in(3) ? 1 : 0};
  }

  Unit sum() {
    Unit unit{.bias = one_in(3) ? 0 : weight()};
    for (std::size_t count = random_.below(7); count > 0; --count) {
      const UnitId source = any_of(units_);
      unit.links.push_back({source, weight() / (model_.network[source].is_condition() ? 1 : scale_)});
    }
    return unit;
  }

  Unit hidden_unit() {
    Unit unit = sum();
    unit.activation = static_cast<Activation>(random_.below(activation_names.words.size()));
    if (takes_shape(unit.activation)) unit.shape = random_.uniform(0.1, 2);
    if (one_in(4)) unit.links = {{any_of(units_), one_in(2) ? 1.0 : -1.0}};
    if (one_in(10)) return {.activation = Activation::strict_step, .bias = 1, .links = {{any_of(conditions_), -1}}};
    if (one_in(2)) return unit;
    Unit syndrome{.activation = one_in(5) ? Activation::linear : Activation::step};
    for (std::size_t count = 2 + random_.below(3); count > 0; --count) syndrome.links.push_back({any_of(conditions_)});
    if (is_step(syndrome.activation)) syndrome.bias = -1.0 - random_.below(syndrome.links.size());
    return syndrome;
  }

  /// A sum that may have lines such as `per dose if sex is "male"`.
  UnitId output() {
    Unit unit = sum();
    for (Link& link : unit.links) {
      if (!model_.network[link.source].is_condition() && one_in(4))
        link.source =
            model_.network.add({.links = {{link.source}, {any_of(conditions_)}}, .combination = Combination::product});
    }
    return model_.network.add(std::move(unit));
  }

  void add_levels() {
    const Target& only = model_.targets[0];
    for (std::size_t level = 2; level < 5 && only.certainties.empty(); ++level) {
      for (const UnitId id : only.outputs) {
        if (one_in(2)) attach_level(model_.network, id, output(), level);
      }
    }
  }

  Target target() {
    Target target{.name = new_name(), .task = one_in(3) ? Task::numbers : Task::classes};
    if (target.task == Task::numbers) {
      target.outputs = {output()};
      if (one_in(2)) target.growth = Growth{scale_, random_.uniform(1, 10), 100 * scale_};
      return target;
    }
    target.classes = some_words(2 + random_.below(3));
    if (one_in(4)) {
      IfThenList list{.otherwise = random_.below(target.classes.size())};
      for (std::size_t count = random_.below(5); count > 0; --count)
        list.rules.push_back({any_of(conditions_), random_.below(target.classes.size())});
      target.outputs = add_outputs(model_.network, list, target.classes.size());
      for (std::size_t i = one_in(3) ? 0 : list.rules.size() + 1; i > 0; --i)
        target.certainties.push_back(random_.uniform(0, 100));
      return target;
    }
    const std::size_t outputs = target.classes.size() == 2 && !one_in(4) ? 1 : target.classes.size();
    for (std::size_t i = 0; i < outputs; ++i) target.outputs.push_back(output());
    if (outputs == 1) target.cutoff = weight();
    if (one_in(3)) target.least_lead = random_.uniform(0.1, 2);
    if (one_in(4)) return target;
    Odds odds{.doubling = random_.uniform(0.1, 3), .even_at = outputs == 1 ? weight() : 0};
    for (std::size_t i = outputs > 1 && one_in(2) ? outputs : 0; i > 0; --i)
      odds.factors.push_back(random_.uniform(0.1, 3));
    target.odds = odds;
    return target;
  }

  Random random_;
  double scale_;
  std::vector<std::string> names_;
  std::vector<Column> columns_;
  Model model_;
  std::vector<UnitId> units_;
  std::vector<UnitId> conditions_;
};

}  // namespace

Specimen random_specimen(std::uint64_t seed, double scale) { return Generator{seed, scale}.generate(); }

}  // namespace limpid::testing
