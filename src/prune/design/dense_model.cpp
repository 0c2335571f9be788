#include "design/dense_model.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "limpid/data/decimal.hpp"

namespace limpid {
namespace {

constexpr std::size_t most_categories = 30;
constexpr double most_units = 1000;
constexpr double most_weights = 500'000;

Spread spread_over(const Column& column, std::span<const Row> rows) {
  std::vector<double> values;
  for (const Row row : rows) values.push_back(column.numbers[row]);
  return spread_of(values);
}

void add_number_feed(Network& network, const Column& column, std::span<const Row> rows, std::vector<Feed>& feeds) {
  std::set<double> distinct;
  for (std::size_t i = 0; i < rows.size() && distinct.size() < 3; ++i) {
    if (!column.missing(rows[i])) distinct.insert(column.numbers[rows[i]]);
  }
  if (distinct.size() < 2) return;
  Unit unit{.links = {{.source = network.number_input(column.spec.name)}}, .if_missing = 0};
  Spread spread{0, 1};
  if (distinct.size() == 2) {
    std::tie(unit.activation, unit.bias) = std::pair{Activation::step, 0.0 - *distinct.rbegin()};
  } else {
    spread = spread_over(column, rows);
    unit.bias = column.spec.kind == Kind::date
                    ? -std::round(spread.mean)
                    : 0.0 - roundest_between(spread.mean - spread.deviation / 4, spread.mean + spread.deviation / 4);
  }
  feeds.push_back({network.add(std::move(unit)), std::max(spread.deviation, 1e-300)});
}

void add_category_feeds(Network& network, const Column& column, std::span<const Row> rows, std::vector<Feed>& feeds) {
  std::vector<std::size_t> counts(column.missing_code() + 1);
  for (const Row row : rows) ++counts[column.codes[row]];
  std::vector<std::uint32_t> codes;
  for (std::uint32_t code = 0; code < column.missing_code(); ++code) {
    if (counts[code] > 0) codes.push_back(code);
  }
  const bool ordered = column.spec.kind != Kind::category;
  if (!ordered && codes.size() > most_categories) {
    std::ranges::stable_sort(codes, std::greater{}, [&](std::uint32_t code) { return counts[code]; });
    codes.resize(most_categories);
  }
  for (std::size_t i = ordered || codes.size() <= 2 ? 1 : 0; i < codes.size();
       i += 1 + (codes.size() - 1) / most_categories) {
    Input input{column.spec.name, Input::Reading::among};
    for (const std::uint32_t code : std::span{codes}.subspan(i, ordered ? codes.size() - i : 1))
      input.categories.push_back(column.spec.labels[code]);
    feeds.push_back({network.add({.input = std::move(input)})});
  }
}

std::vector<Link> random_links(std::span<const Feed> sources, double scale, Random& random) {
  const double reach = scale * std::sqrt(1.5 / static_cast<double>(sources.size() + 1));
  std::vector<Link> links;
  for (const Feed& source : sources) {
    if (!std::isfinite(1000 * reach / source.spread))
      throw Error{"an input and the target differ in size by more than a weight can hold. Change their units."};
    links.push_back({source.unit, random.uniform(-reach, reach) / source.spread});
  }
  return links;
}

}  // namespace

std::vector<Feed> add_feeds(Network& network, const Column& column, std::span<const Row> rows) {
  std::vector<Feed> feeds;
  (column.numeric() ? add_number_feed : add_category_feeds)(network, column, rows, feeds);
  const std::size_t gaps = std::ranges::count_if(rows, [&](Row row) { return column.missing(row); });
  if (gaps > 0 && gaps < rows.size())
    feeds.push_back({network.add({.input = Input{column.spec.name, Input::Reading::missing}})});
  return feeds;
}

DenseBuilder::DenseBuilder(const Problem& problem, std::span<const Row> training)
    : empty_{.schema = problem.table->schema()} {
  for (const Column* column : problem.inputs)
    std::ranges::copy(add_feeds(empty_.network, *column, training), std::back_inserter(feeds_));
  if (feeds_.empty()) throw Error{"no input varies among the training rows. Add rows, or hold out fewer."};
  for (const TargetColumn& target : problem.targets) {
    const bool is_number = target.task == Task::numbers;
    empty_.targets.push_back({.name = target.column.spec.name,
                              .task = target.task,
                              .classes = target.column.spec.labels,
                              .odds = is_number ? std::nullopt : std::optional{Odds{.doubling = std::numbers::ln2}}});
    target_spreads_.push_back(is_number ? spread_over(target.column, training) : Spread{0, 1});
  }
}

std::size_t DenseBuilder::outputs() const {
  std::size_t count = 0;
  for (const Target& target : empty_.targets) count += target.classes.size() > 2 ? target.classes.size() : 1;
  return count;
}

std::size_t DenseBuilder::weights(std::span<const std::size_t> layers, bool cascade) const {
  double units = 0;
  double count = 0;
  double sources = inputs();
  for (const double size : layers) {
    units += size;
    count += size * (sources + 1) + (cascade ? size * (size - 1) / 2 : 0);
    sources = cascade ? sources + size : size;
  }
  count += outputs() * (sources + 1);
  if (units > most_units || count > most_weights) {
    throw Error{
        "the network would have {} hidden units and {} weights; the limits are {} and {}. Use smaller layers or fewer "
        "columns.",
        format_number(units), format_number(count), format_number(most_units), format_number(most_weights)};
  }
  return count;
}

Model DenseBuilder::build(std::span<const std::size_t> layers, const Design& design, Random random) const {
  Model model = empty_;
  std::string prefix = "h";
  while (std::ranges::any_of(model.schema, [&](const ColumnSpec& column) {
    return column.name.starts_with(prefix) && parse_number(column.name.substr(prefix.size()));
  }))
    prefix += '_';

  const bool bends = has_width(design.activation);
  std::vector<Feed> sources = feeds_;
  std::size_t named = 0;
  for (const std::size_t size : layers) {
    std::vector<Feed> layer;
    for (std::size_t i = 0; i < size; ++i) {
      Unit unit{.name = prefix + std::to_string(++named),
                .activation = design.activation,
                .shape = bends ? round_to_digits(1 / design.slope, 4) : 1,
                .bias = random.uniform(-0.3, 0.3),
                .links = random_links(sources, bends ? 1 : design.slope, random)};
      if (unit.activation == Activation::ramp) unit.bias += unit.shape / 2;
      (design.cascade ? sources : layer).push_back({model.network.add(std::move(unit))});
    }
    if (!design.cascade) sources = std::move(layer);
  }
  for (std::size_t t = 0; t < model.targets.size(); ++t) {
    Target& target = model.targets[t];
    do {
      target.outputs.push_back(model.network.add(
          {.bias = target_spreads_[t].mean, .links = random_links(sources, target_spreads_[t].deviation, random)}));
    } while (target.classes.size() > 2 && target.outputs.size() < target.classes.size());
  }
  return model;
}

}  // namespace limpid
