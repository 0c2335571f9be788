#include "to_model.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <utility>

#include "choose.hpp"
#include "knob.hpp"
#include "limpid/core/evaluator.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/data/decimal.hpp"
#include "network_builder.hpp"
#include "orient.hpp"
#include "rule_list.hpp"

namespace limpid {
namespace {

bool has_only_conditions(const Network& network, const Target& target) {
  return std::ranges::all_of(target.outputs, [&](UnitId output) {
    return std::ranges::all_of(network[output].links, [&](const Link& link) { return network[link.source].is_condition(); });
  });
}

/// Growth by factors makes wild answers out of unusual rows. The limit is the one that suits the training rows best.
void limit_growth(const Sample& sample, const Column& truth, Model& model, std::size_t index) {
  Growth growth = model.targets[index].growth.value_or(Growth{});
  const std::vector<double> answers = predict(model, *sample.problem->table, sample.rows)[index].numbers;
  std::vector<std::pair<double, double>> ranked;
  double largest = 0;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (truth.missing(sample.rows[i])) continue;
    ranked.emplace_back(answers[i] / growth.base, truth.numbers[sample.rows[i]] / growth.base);
    largest = std::max(largest, ranked.back().second);
  }
  const std::size_t considered = ranked.size() / 20;
  std::ranges::partial_sort(ranked, ranked.begin() + considered, std::greater{});
  double limit = largest;
  double most_saved = 0;
  double errors = 0;
  double sum = 0;
  double squares = 0;
  for (std::size_t count = 1; count < considered; ++count) {
    const auto [answer, actual] = ranked[count - 1];
    errors += (answer - actual) * (answer - actual);
    sum += actual;
    squares += actual * actual;
    const double at = ranked[count].first;
    if (const double saved = errors - (squares - 2 * at * sum + count * at * at); saved > most_saved && at < largest) std::tie(most_saved, limit) = std::pair{saved, at};
  }
  growth.most = roundest_between(limit * growth.base, 1.04 * limit * growth.base);
  model.targets[index].growth = growth;
}

Target add_target(const Sample& sample, const Rounded& rounded, NetworkBuilder& builder, Network& network, std::size_t index, std::size_t first) {
  const TargetColumn& column = sample.problem->targets[index];
  const Head& head = sample.goal.heads[index];
  Target target{.name = column.column.spec.name, .task = column.task, .classes = column.column.spec.labels};
  for (std::size_t output = first; output < first + head.truth.size(); ++output) {
    target.outputs.push_back(network.add({.bias = rounded.weights[output][0], .links = builder.links(output)}));
  }
  const double doubling = rounded.scales[first] * std::numbers::ln2;
  double& bias = network[target.outputs[0]].bias;
  if (head.response == Response::growth) {
 target.growth = Growth{round_to_digits(head.scale * std::exp2(std::exchange(bias, 0) / doubling), 3), std::round(doubling), std::numeric_limits<double>::max()};
}
  if (target.task == Task::classes) target.odds = Odds{.doubling = doubling};
  if (target.has_cutoff() && target.odds) {
    target.odds->even_at = 0.0 - std::exchange(bias, 0);
    target.cutoff = has_only_conditions(network, target) ? std::ceil(target.odds->even_at) + 0.0 : target.odds->even_at;
  }
  return target;
}

/// A rule can single out a rare class and still leave it short of even odds. Then the cut-off moves to the best F1.
void keep_rare_class(const Sample& sample, const TargetColumn& column, const Network& network, Target& target) {
  constexpr double least_f1 = 1.0 / 3;
  constexpr double least_lift = 5;
  std::array<double, 2> totals{};
  for (const Row row : sample.rows) {
    if (!column.column.missing(row)) totals.at(column.column.codes[row]) += sample.problem->balanced_weight(column, row);
  }
  const std::uint32_t rare = totals[1] <= totals[0] ? 1 : 0;
  const double share = totals[rare] / (totals[0] + totals[1]);
  if (share * least_lift > 0.5) return;

  // Points that lean towards the rare class, highest first.
  const double sign = rare == 1 ? 1 : -1;
  std::vector<std::pair<double, Row>> ranked;
  Evaluator evaluator{network, target.outputs, *sample.problem->table};
  evaluator.run_blocks(sample.rows, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) ranked.emplace_back(sign * evaluator.values(target.outputs[0])[i], sample.rows[first + i]);
  });
  std::ranges::sort(ranked, std::greater{});
  double found = 0;
  double flagged = 0;
  double found_now = 0;
  double best_f1 = least_f1;
  std::optional<double> best_cutoff;
  for (std::size_t i = 0; i + 1 < ranked.size(); ++i) {
    const auto [points, row] = ranked[i];
    const double weight = sample.problem->balanced_weight(column, row);
    flagged += weight;
    found += column.column.codes[row] == rare ? weight : 0;
    if ((sign * points >= target.cutoff) == (rare == 1)) found_now = found;
    const double gap = points - ranked[i + 1].first;
    const double f1 = 2 * found / (flagged + totals[rare]);
    if (gap < 10 * sum_tolerance || f1 <= best_f1 || found < least_lift * share * flagged) continue;
    best_f1 = f1;
    const double high = rare == 1 ? points : -ranked[i + 1].first;
    best_cutoff = roundest_between(high - 0.9 * gap, high);
  }
  if (best_cutoff && found_now < 0.2 * totals[rare]) target.cutoff = *best_cutoff;
}

}  // namespace

Model to_model(Workshop& shop, const Draft& draft) {
  const Sample& sample = shop.sample;
  Plan plan = draft.plan;
  orient(shop, plan);
  const Rounded rounded = round_weights(shop, plan);

  Model model;
  NetworkBuilder builder{sample, rounded, model.network};
  for (std::size_t index = 0, first = 0; index < sample.goal.heads.size(); first += sample.goal.heads[index++].truth.size()) {
    Target& target = model.targets.emplace_back(add_target(sample, rounded, builder, model.network, index, first));
    if (target.growth) limit_growth(sample, sample.problem->targets[index].column, model, index);
    if (target.has_cutoff() && draft.terms > 0) keep_rare_class(sample, sample.problem->targets[index], model.network, target);
  }

  const Target& target = model.targets[0];
  if (model.targets.size() > 1 || target.task == Task::numbers || !has_only_conditions(model.network, target)) return model;
  const std::vector<Answers> answers = predict(model, *sample.problem->table, sample.rows);
  std::optional<Model> list = as_rule_list(shop, rounded, target, answers[0].classes);
  if (!list || list->terms() > model.terms()) return model;
  // A list has one chance for each rule, where points can grade the rows more finely.
  const auto brier = [&](const Model& each) { return judge(*sample.problem, each, sample.rows).loss; };
  return shop.settings.form == Form::logic || brier(*list) <= 1.02 * brier(model) + 0.002 ? std::move(*list) : model;
}

}  // namespace limpid
