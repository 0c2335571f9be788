#include "to_model.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "adjust.hpp"
#include "choose.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/data/decimal.hpp"
#include "network_builder.hpp"
#include "orient.hpp"
#include "rule_list.hpp"

namespace limpid {
namespace {

bool has_only_conditions(const Network& network, const Target& target) {
  return std::ranges::all_of(target.outputs, [&](UnitId output) {
    return std::ranges::all_of(network[output].links,
                               [&](const Link& link) { return network[link.source].is_condition(); });
  });
}

Target add_target(const Sample& sample, const Rounded& rounded, NetworkBuilder& builder, Network& network,
                  std::size_t index, std::size_t first) {
  const TargetColumn& column = sample.problem->targets[index];
  const Head& head = sample.goal.heads[index];
  Target target{.name = column.column.spec.name, .task = column.task, .classes = column.column.spec.labels};
  for (std::size_t output = first; output < first + head.truth.size(); ++output) {
    target.outputs.push_back(network.add({.bias = rounded.weights[output][0], .links = builder.links(output)}));
  }
  const double doubling = rounded.scales[first] * std::numbers::ln2;
  double& bias = network[target.outputs[0]].bias;
  if (head.response == Response::growth) {
    target.growth = Growth{round_to_digits(head.scale * std::exp2(std::exchange(bias, 0) / doubling), 3),
                           std::round(doubling), std::numeric_limits<double>::max()};
  }
  if (target.task == Task::classes) target.odds = Odds{.doubling = doubling};
  if (target.has_cutoff() && target.odds) {
    target.odds->even_at = 0.0 - std::exchange(bias, 0);
    target.cutoff = has_only_conditions(network, target) ? std::ceil(target.odds->even_at) + 0.0 : target.odds->even_at;
  }
  return target;
}

}  // namespace

Model to_model(Workshop& shop, const Draft& draft) {
  const Sample& sample = shop.sample;
  Plan plan = draft.plan;
  orient(shop, plan);
  const Rounded rounded = round_weights(shop, plan);

  Model model;
  NetworkBuilder builder{sample, rounded, model.network};
  for (std::size_t index = 0, first = 0; index < sample.goal.heads.size();
       first += sample.goal.heads[index++].truth.size()) {
    model.targets.push_back(add_target(sample, rounded, builder, model.network, index, first));
    const bool is_fixed = sample.problem->is_addable && model.targets[index].task == Task::classes;
    if (!is_fixed && sample.problem->base == nullptr) adjust_answers(sample, model, index);
  }

  if (sample.problem->needs_odds || sample.problem->is_addable) return model;
  const Target& target = model.targets[0];
  if (model.targets.size() > 1 || target.task == Task::numbers || !has_only_conditions(model.network, target))
    return model;
  const std::vector<Answers> answers = predict(model, *sample.problem->table, sample.rows);
  std::optional<Model> list = as_rule_list(shop, rounded, target, answers[0].classes);
  if (!list || list->terms() > model.terms()) return model;
  // A list has one chance for each rule, where points can grade the rows more finely.
  const auto brier = [&](const Model& each) { return judge(*sample.problem, each, sample.rows).loss; };
  return shop.settings.form == Form::logic || brier(*list) <= 1.02 * brier(model) + 0.002 ? std::move(*list) : model;
}

}  // namespace limpid
