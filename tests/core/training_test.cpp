#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "limpid/core/metrics.hpp"
#include "limpid/core/training/train.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;
using Catch::Approx;

/// A goal with one target of each kind, and a plan with two layers, skip links and a few links cut.
struct Rig {
  explicit Rig(Activation activation) {
    Random random{3};
    const Table table =
        Synthetic{.rows = 70, .columns = 4, .levels = 3}.numbers([](auto, Random& r) { return r.uniform(1, 5); });
    const Rows rows = table.all_rows();
    std::vector<double> weights(rows.size());
    for (double& weight : weights) weight = random.uniform(0.5, 2);
    const Column two =
        as_categories(Synthetic{.rows = 70, .levels = 2}.numbers([](auto x, Random&) { return x[0]; }).at("y"));
    goal = {rows.size(),
            {make_head(Response::two_classes, two, rows, weights),
             make_head(Response::many_classes, as_categories(table.at("x1")), rows, weights),
             make_head(Response::number, table.at("y"), rows, weights),
             make_head(Response::growth, table.at("y"), rows, weights)}};
    std::vector<std::shared_ptr<const Signal>> signals;
    for (int i = 0; i < 4; ++i) {
      Signal signal{Floats(padded_rows(rows.size()))};
      for (float& value : signal.values) value = random.uniform(-2, 2);
      signals.push_back(std::make_shared<Signal>(signal));
    }
    plan =
        layered_plan(signals, {.hidden = {5, 3}, .activation = activation, .skip_links = true}, goal.outputs(), random);
    for (Node& node : plan.nodes) node.shape = 0.3F;
    plan.nodes[1].terms[0].cut = plan.nodes[7].terms[2].cut = true;
  }

  Goal goal;
  Plan plan;
};

Model small_network() {
  return parse_rules(
      "a = tanh(0.1 + 0.01 * (x0 - 50) - 0.02 * (x1 - 50))\n"
      "b = tanh(-0.2 + 0.02 * (x0 - 50) + 0.01 * (x1 - 50))\n"
      "c = tanh(0.3 - 0.01 * (x0 - 50) + 0.005 * (x1 - 50))\n"
      "d = tanh(-0.1 - 0.02 * (x0 - 50) + 0.02 * (x1 - 50))\n"
      "e = tanh(0.2 - 0.015 * (x0 - 50) - 0.02 * (x1 - 50))\n"
      "y is the sum of:\n +0.1 per a\n -0.1 per b\n +0.1 per c\n +0.1 per d\n -0.1 per e\n");
}

Model linear_model() { return parse_rules("y is the sum of:\n 0 per x0\n 0 per x1\n 0 per x2\n"); }

const Unit& output_of(const Model& model) { return model.network[model.targets[0].outputs[0]]; }

}  // namespace

TEST_CASE("back-propagation agrees with finite differences", "[core]") {
  using enum Activation;
  const Activation activation = GENERATE(linear, logistic, tanh, softsign, ramp, hinge, doublings);
  CAPTURE(activation_names[activation]);
  const Rig rig{activation};
  Engine engine{rig.goal, GENERATE(Engine::Units::plain, Engine::Units::nats)};
  engine.load(rig.plan);
  engine.forward();
  const Floats gradient = engine.backward();

  double error = 0;
  double size = 0;
  for (const std::size_t position : engine.movable()) {
    constexpr float step = 1.0F / 2048;
    float& weight = engine.weights()[position];
    const float original = weight;
    weight = original + step;
    const double above = engine.forward();
    weight = original - step;
    error += std::abs((above - engine.forward()) / (2 * step) - gradient[position]);
    size += std::abs(gradient[position]);
    weight = original;
  }
  CHECK(error < 0.01 * size);
}

TEST_CASE("the Gauss-Newton matrix is the gradient's slope where the model is linear in its weights", "[core]") {
  Rig rig{Activation::tanh};
  for (Node& node : std::span{rig.plan.nodes}.subspan(rig.plan.outputs)) {
    node.fixed_bias = true;
    for (Term& term : node.terms) term.fixed = true;
  }
  Engine engine{rig.goal, Engine::Units::plain};
  engine.load(rig.plan);
  engine.forward();
  const std::vector<double> curvature = engine.curvature();
  const auto& movable = engine.movable();
  double worst = 0;
  for (std::size_t i = 0; i < movable.size(); ++i) {
    const auto gradient_at = [&](float step) {
      engine.weights()[movable[i]] += step;
      engine.forward();
      const Floats gradient = engine.backward();
      engine.weights()[movable[i]] -= step;
      return gradient;
    };
    const Floats above = gradient_at(0.01F);
    const Floats below = gradient_at(-0.01F);
    for (std::size_t j = 0; j < movable.size(); ++j) {
      worst =
          std::max(worst, std::abs((above[movable[j]] - below[movable[j]]) / 0.02 - curvature[i * movable.size() + j]));
    }
  }
  CHECK(worst < 0.05);
}

TEST_CASE("holding and releasing weights finds the minimum of a quadratic", "[core]") {
  // x² + xy + y² - 3x has its minimum -3 at (2, -1), and -2.25 at (1.5, 0).
  Quadratic quadratic{{.weights = {0, 0}, .gradient = {-3, 0}, .curvature = {2, 1, 1, 2}}};
  const auto near = [](double value) { return Approx(value).margin(1e-4); };
  CHECK(quadratic.gain(0) == near(2.25));
  quadratic.release(0);
  CHECK(quadratic.gain(1) == near(0.75));
  CHECK(quadratic.swap_gain(1, 0) == near(-2.25));
  quadratic.release(1);
  CHECK(quadratic.weight(0) == near(2));
  CHECK(quadratic.cost(1) == near(0.75));
  CHECK(quadratic.joint_cost(std::vector<std::size_t>{0, 1}) == near(3));
  quadratic.hold(1, 1);
  CHECK(quadratic.weight(0) == near(1));
  CHECK(quadratic.change() == near(0));
}

TEST_CASE("every optimiser learns a smooth function that is not linear", "[core]") {
  const auto method = static_cast<Method>(GENERATE(range<std::size_t>(0, method_names.words.size())));
  CAPTURE(method_names[method]);
  const auto truth = [](auto x, Random&) {
    return 1000 + 300 * std::tanh((x[0] - x[1]) / 20) - 200 * std::tanh((x[0] + x[1] - 90) / 15);
  };
  const Table table = Synthetic{}.numbers(truth);
  const Table fresh = Synthetic{.seed = 2}.numbers(truth);
  const Model model =
      train(small_network(), table, {table.all_rows(), {}},
            {.optimiser = {.method = method, .epochs = 1500, .first_rate = usual_rate(method).value_or(0)}})
          .model;
  CHECK(measure(model, fresh, fresh.all_rows())[0].score > 0.995);
}

TEST_CASE("penalties shrink weights as their closed forms say", "[core]") {
  // On orthogonal inputs of ±1, L2 divides a weight by 1 + l2/n and L1 takes l1/n off it.
  std::string csv = "x0,x1,x2,y\n";
  for (int row = 0; row < 64; ++row) {
    const auto sign = [&](int bit) { return (row >> bit & 1) * 2 - 1; };
    csv += std::format("{},{},{},{}\n", sign(0), sign(1), sign(2), 0.96 * sign(0) + 0.28 * sign(1));
  }
  const Table table = from_csv(csv);
  const Method method = GENERATE(Method::adam, Method::lbfgs, Method::levenberg_marquardt);
  const auto weights_with = [&](Penalty penalty) {
    Model start = linear_model();
    for (Link& link : start.network[start.targets[0].outputs[0]].links) link.weight = 0.5;
    const OptimiserOptions optimiser{
        .method = method, .penalty = penalty, .epochs = 500, .tolerance = 1e-7, .last_rate = 1e-4};
    return output_of(train(start, table, {table.all_rows(), {}}, {.optimiser = optimiser}).model).links;
  };
  const auto ridge = weights_with({.l2 = 64});
  CHECK(ridge[0].weight == Approx(0.48).margin(0.005));
  CHECK(ridge[1].weight == Approx(0.14).margin(0.005));
  const auto lasso = weights_with({.l1 = 32});
  CHECK(lasso[0].weight == Approx(0.46).margin(0.005));
  CHECK(lasso[1].weight == Approx(0).margin(0.005));
}

TEST_CASE("early stopping returns the weights that were best on the held-out rows", "[core]") {
  const Table table =
      Synthetic{.rows = 200}.numbers([](auto x, Random& random) { return x[0] / 50 + random.uniform(-1, 1); });
  Split split;
  for (const Row row : table.all_rows()) (row < 14 ? split.training : split.held_out).push_back(row);
  const OptimiserOptions optimiser{.method = Method::lbfgs, .epochs = 300};
  const TrainResult stopped = train(small_network(), table, split, {.optimiser = optimiser, .patience = 5});
  const TrainResult unstopped = train(small_network(), table, {split.training, {}}, {.optimiser = optimiser});

  const auto& losses = stopped.held_out_losses;
  CHECK(losses.end() - std::ranges::min_element(losses) == 6);
  CHECK(measure(stopped.model, table, split.held_out)[0].rmse <
        measure(unstopped.model, table, split.held_out)[0].rmse);
}

TEST_CASE("a step size that blows the loss up is reported, and leaves finite weights", "[core]") {
  const Table table = Synthetic{}.numbers([](auto x, Random&) { return x[0] + x[1]; });
  const TrainResult result = train(linear_model(), table, {table.all_rows(), {}},
                                   {.optimiser = {.method = Method::momentum, .first_rate = 50}});
  CHECK(result.diverged);
  CHECK_NOTHROW(validate(result.model));
}

TEST_CASE("a tolerance fits the band that least squares would miss", "[core]") {
  // Nine rows in ten lie 1 above the line and the rest 1 below, so only a line near it is within 1.2 of all.
  const Table table =
      Synthetic{}.numbers([](auto x, Random& random) { return x[0] + (random.below(10) == 0 ? -1 : 1); });
  const auto solved = [&](Standard standard) {
    const Model model = train(linear_model(), table, {table.all_rows(), {}},
                              {.optimiser = {.method = Method::lbfgs}, .standard = standard})
                            .model;
    return share_solved(shortfalls(model, table, table.all_rows(), {.tolerance = 1.2}));
  };
  CHECK(solved({}) < 0.95);
  CHECK(solved({.tolerance = 1.2}) == 1);
}

TEST_CASE("training to a margin leaves every row that far ahead", "[core]") {
  const Table table = Synthetic{.rows = 100, .levels = 4}.classes([](auto x, Random&) {
    return x[0] > x[1] ? "a" : x[0] == x[1] ? "b" : "c";
  });
  const Model start = parse_rules(
      "u = tanh(0.3 + 0.5 * x0 - 0.4 * x1)\nv = tanh(-0.3 + 0.4 * x0 - 0.5 * x1)\n"
      "points for \"a\":\n 0 per u\n 0 per v\npoints for \"b\":\n 0 per u\n 0 per v\npoints for \"c\":\n 0 per u\n 0 "
      "per v\n"
      "y is the one with the most points\n");
  const Method method = GENERATE(Method::lbfgs, Method::levenberg_marquardt);
  const Model model =
      train(start, table, {table.all_rows(), {}},
            {.optimiser = {.method = method, .epochs = 500, .tolerance = 1e-9}, .standard = {.margin = 3}})
          .model;
  CHECK(share_solved(shortfalls(model, table, table.all_rows(), {.margin = 3})) == 1);
}

TEST_CASE("weights behind a condition are trained on the rows where it holds", "[core]") {
  const Table table = Synthetic{}.numbers([](auto x, Random&) { return x[0] < 50 ? 2 * x[1] + 7 : 300 - 3 * x[1]; });
  const Model start = parse_rules(
      "score low:\n +1 per x1\nscore high:\n +1 per x1\ny is the sum of:\n +1 per low if x0 < 50\n +1 per high if x0 "
      ">= 50\n");
  const Method method = GENERATE(Method::lbfgs, Method::levenberg_marquardt);
  const Model model =
      train(start, table, {table.all_rows(), {}}, {.optimiser = {.method = method, .tolerance = 1e-9}}).model;
  CHECK(measure(model, table, table.all_rows())[0].rmse < 0.05);
}

TEST_CASE("training leaves frozen links alone and ends on allowed weights", "[core]") {
  const Table table = Synthetic{}.numbers([](auto x, Random&) { return 2.1 * x[0] + 3 * x[1] - x[2] + 7; });
  Model model = linear_model();
  std::vector<Link>& links = model.network[model.targets[0].outputs[0]].links;
  links[0].allowed = {-2, 0, 2};
  links[1] = {links[1].source, 3, true};
  const Unit trained = output_of(
      train(model, table, {table.all_rows(), {}}, {.optimiser = {.method = Method::levenberg_marquardt}}).model);
  CHECK(trained.links[0].weight == 2);
  CHECK(trained.links[1].weight == 3);
  CHECK(trained.links[2].weight == Approx(-1).margin(1e-3));
}

}  // namespace limpid
