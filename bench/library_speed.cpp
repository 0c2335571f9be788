// Prints the rows a second at which the library trains and predicts on one thread, on synthetic data.
// Training matches peers/dense_training.py: tanh, Adam, cross-entropy, 64 batches of 256 rows, the median epoch.
#include <algorithm>
#include <ctime>
#include <exception>
#include <format>
#include <iostream>
#include <numeric>

#include "limpid/core/predict.hpp"
#include "limpid/core/training/optimiser.hpp"
#include "limpid/verbalize/rule_text.hpp"

namespace limpid {
namespace {

constexpr std::size_t batch_rows = 256;
constexpr std::size_t training_rows = 64 * batch_rows;
constexpr std::size_t repeats = 21;

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

double median_interval(std::vector<double> times) {
  std::adjacent_difference(times.begin(), times.end(), times.begin());
  std::sort(times.begin() + 1, times.end());
  return times[1 + repeats / 2];
}

Column random_classes(const std::string& name, std::size_t rows, std::size_t classes, Random& random) {
  std::vector<std::string> cells(rows);
  for (std::string& cell : cells) cell = std::format("c{}", random.below(classes));
  return category_column(name, cells);
}

/// Keeps this share of each layer's links, and at least one into each unit, so that no unit drops out.
void thin(Plan& plan, double share, Random& random) {
  double owed = 0;
  for (Node& node : plan.nodes) {
    random.shuffle(node.terms);
    owed += share * node.terms.size();
    node.terms.resize(std::max(1.0, owed));
    owed -= node.terms.size();
  }
}

double training_speed(const std::vector<std::size_t>& shape, double share_of_links) {
  Random random{1};
  std::vector<std::shared_ptr<const Signal>> signals;
  for (std::size_t i = 0; i < shape.front(); ++i) {
    Floats values(training_rows);
    for (float& value : values) value = random.uniform(-1.7, 1.7);
    signals.push_back(std::make_shared<Signal>(std::move(values)));
  }
  const Table table{{random_classes("y", training_rows, shape.back(), random)}};
  const Goal goal{training_rows, {make_head(Response::many_classes, table.at("y"), table.all_rows(), {})}};
  Plan plan = layered_plan(signals, {.hidden = {shape.begin() + 1, shape.end() - 1}}, shape.back(), random);
  if (share_of_links < 1) thin(plan, share_of_links, random);

  Engine engine{goal, Engine::Units::plain};
  engine.load(plan);
  std::vector<double> times{cpu_seconds()};
  const auto note_time = [&] { return times.emplace_back(cpu_seconds()) > 0; };
  optimise(
      engine,
      {.epochs = repeats, .first_rate = 0.001, .last_rate = 0.001, .batch_rows = batch_rows, .after_epoch = note_time});
  return training_rows / median_interval(times);
}

double prediction_speed() {
  constexpr std::size_t rows = 1'000'000;
  const Model model = parse_rules(R"(
syndrome s if at least 2 of:
    x0 >= 60
    x1 < 35
    k is one of "c1", "c4"
points for "yes":
    +4 if s
    +3 if x2 >= 70 and x3 >= 20
    +2 if x4 < 10
    +2 if k is "c2"
    +1 if x5 >= 50
    +0.02 per (x6 - 50)
    -0.03 per x7 above 40
    +0.05 per x8 below 25
    +0.5 per doubling of x9 above 3
y is "yes" if points >= 6, otherwise "no")");
  Random random{2};
  std::vector<Column> columns{random_classes("k", rows, 6, random)};
  for (int i = 0; i < 10; ++i) {
    std::vector<double> values(rows);
    for (double& value : values) value = random.uniform(0, 100);
    columns.push_back(number_column(std::format("x{}", i), std::move(values)));
  }
  const Table table{std::move(columns)};
  const Rows all = table.all_rows();
  std::vector<double> times{cpu_seconds()};
  while (times.size() <= repeats && predict(model, table, all)[0].classes.size() == rows)
    times.push_back(cpu_seconds());
  return rows / median_interval(times);
}

void report() {
  for (const std::vector<std::size_t>& shape :
       {std::vector<std::size_t>{30, 16, 2}, {100, 64, 32, 5}, {784, 128, 10}}) {
    std::string name;
    for (const std::size_t size : shape) name += std::format("{}{}", name.empty() ? "" : "-", size);
    const double dense = training_speed(shape, 1);
    const double pruned = training_speed(shape, 0.05);
    std::cout << std::format("{:12} {:12.0f} rows/s dense, {:10.0f} with 5% of the links ({:.1f} times)\n", name, dense,
                             pruned, pruned / dense);
  }
  std::cout << std::format("{:12} {:12.0f} rows/s with 12 terms\n", "prediction", prediction_speed());
}

}  // namespace
}  // namespace limpid

int main() try { limpid::report(); } catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
