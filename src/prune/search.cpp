#include "search.hpp"

#include <algorithm>
#include <cstdio>

#include "knob.hpp"
#include "stages.hpp"

namespace limpid {
namespace {

/// Prunes a draft down to nothing, pausing now and then to exchange terms.
void descend(Workshop& shop, Draft draft) {
  while (draft.terms > 0 && !shop.stopped()) {
    const std::size_t terms = draft.terms * KNOB(descend, 0.7);
    draft = contrast(shop, std::move(draft), terms);
    const Draft& known = shop.path.within(terms);
    if (known.cost() < draft.cost()) draft = known;
    if (draft.terms > 0 && KNOB(polish, 1)) draft = regrow(shop, std::move(draft), terms);
  }
}

double squared_error(Workshop& shop, const Draft& draft, std::size_t target, std::size_t output) {
  shop.run(draft.plan);
  const Head& head = shop.sample.goal.heads[target];
  double total = 0;
  for (std::size_t row = 0; row < shop.sample.rows.size(); ++row) {
    total += head.weights[row] * std::pow(shop.engine.expected(output)[row] - head.truth[0][row], 2);
  }
  return std::sqrt(total) * head.scale;
}

}  // namespace

std::size_t count_starts(const Settings& settings) { (void)settings; return std::popcount((unsigned)KNOB(starts, 7)); }

Path search(const Sample& sample, const Settings& settings, std::size_t start, std::uint64_t seed) {
  Workshop shop{sample, settings};
  Draft draft = shop.constant();
  unsigned mask = KNOB(starts, 7);
  for (std::size_t i = 0; i < start; ++i) mask &= mask - 1;
  int kind = std::countr_zero(mask) % 3;
  if (settings.form == Form::logic && kind == 1) kind = 2;
  if (settings.form == Form::formula) kind = 1;
  const std::size_t budget = std::min<std::size_t>(settings.most_terms, KNOB(netbase, 6) + KNOB(netsqrt, 1.0) * std::sqrt(sample.rows.size()) + 2 * draft.plan.outputs);
  if (kind > 0) {
    draft = train_network(shop, KNOB(links, 1.6) * budget, seed);
    draft = contrast(shop, std::move(draft), budget);
    if (kind == 2) {
      if (settings.form == Form::logic) shop.path = {};
      std::ignore = shop.constant();
      draft = harden(shop, std::move(draft), true);
    }
    draft = contrast(shop, std::move(draft), budget * KNOB(before, 0.7));
  }
  draft = regrow(shop, std::move(draft), settings.most_terms);
  descend(shop, std::move(draft));
  return std::move(shop.path);
}

void choose_responses(Sample& sample, const Settings& settings) {
  constexpr std::size_t trial_terms = 8;
  for (std::size_t target = 0, output = 0; target < sample.goal.heads.size(); output += sample.goal.heads[target++].truth.size()) {
    const Column& column = sample.problem->targets[target].column;
    const auto is_positive = [&](Row row) { return !(column.numbers[row] <= 0); };
    if (!column.numeric() || settings.form == Form::logic || !std::ranges::all_of(sample.rows, is_positive)) continue;
    const auto error_with = [&](Response response) {
      sample.set_response(target, response);
      Workshop shop{sample, {.thrift = settings.thrift, .stop = settings.stop}};
      return squared_error(shop, regrow(shop, shop.constant(), trial_terms), target, output);
    };
    const double growing = error_with(Response::growth);
    if (growing < KNOB(growth, 0.98) * error_with(Response::number)) sample.set_response(target, Response::growth);
  }
}

Draft carry_over(Workshop& shop, Plan plan, std::span<const std::size_t> columns) {
  for (Node& node : plan.nodes) {
    for (Term& term : node.terms) {
      if (!term.signal) continue;
      Feature feature = leaf_of(term).feature;
      feature.column = std::ranges::find(columns, feature.column) - columns.begin();
      const auto leaf = shop.leaf(feature);
      term.weight *= leaf->scale / leaf_of(term).scale;
      term.signal = leaf;
    }
  }
  return retune(shop, retune(shop, shop.refit(std::move(plan))));
}

}  // namespace limpid
