#include "search.hpp"

#include <algorithm>

#include "stages.hpp"

namespace limpid {
namespace {

/// The share of a draft's terms that is left after each stretch of pruning.
constexpr double descent = 0.7;

/// Two standard deviations, squared.
constexpr double outlier_factor = 4;

/// Prunes a draft down to nothing, pausing now and then to exchange terms.
void descend(Workshop& shop, Draft draft) {
  while (draft.terms > 0 && !shop.stopped() && shop.settings.has(Stage::contrast)) {
    const std::size_t terms = draft.terms * descent;
    draft = contrast(shop, std::move(draft), terms);
    const Draft& known = shop.path.within(terms, least_gain);
    if (known.cost() < draft.cost()) draft = known;
    if (draft.terms > 0 && shop.settings.has(Stage::polish) && shop.settings.effort != Effort::quick)
      draft = regrow(shop, std::move(draft), terms);
  }
}

Draft from_network(Workshop& shop, bool hard, std::uint64_t seed) {
  // Small tables cannot support a large network, and pruning one would take most of their time.
  const std::size_t terms =
      std::min<std::size_t>(shop.settings.most_terms, 6 + std::sqrt(shop.sample.rows.size()) + 2 * shop.goal.outputs());
  const Path before = shop.path;
  Draft draft = contrast(shop, shop.keep(train_network(shop, 1.6 * terms, seed)), terms);
  if (hard) {
    shop.path = before;
    draft = harden_all(shop, draft);
  } else if (shop.settings.form == Form::rules && shop.settings.has(Stage::harden)) {
    draft = harden_some(shop, std::move(draft));
  }
  return contrast(shop, std::move(draft), terms * descent);
}

struct Errors {
  /// In the target's units.
  double size;

  /// The mean loss of a row.
  double loss;
};

Errors errors_of_a_few_terms(const Sample& sample, const Settings& settings, std::size_t target) {
  constexpr std::size_t terms = 8;
  const Goal goal{sample.goal.rows, {sample.goal.heads[target]}};
  const Head& head = goal.heads[0];
  Workshop shop{sample, {.thrift = settings.thrift, .stop = settings.stop}, &goal};
  Engine engine{goal, Engine::Units::plain};
  engine.load(regrow(shop, shop.constant(), terms).plan);
  const double loss = engine.forward();
  double squares = 0;
  for (std::size_t row = 0; row < goal.rows; ++row)
    squares += head.weights[row] * std::pow(engine.expected(0)[row] - head.truth[0][row], 2);
  return {std::sqrt(squares) * head.scale, loss / std::max(head.total_weight, 1e-300)};
}

}  // namespace

double unaided_price(const Sample& sample, const Settings& settings) {
  return std::log(sample.rows.size()) / 2 +
         settings.thrift * sample.rows.size() * (sample.goal.heads[0].predicts_number() ? 0.8 : 0.33);
}

std::vector<Start> starts_for(const Sample& sample, const Settings& settings) {
  const bool trains = settings.has(Stage::train);
  const bool hardens = trains && settings.has(Stage::harden) && settings.form != Form::formula;
  const bool stays_soft = trains && settings.form != Form::logic;
  std::vector<Start> starts{Start::nothing};
  const std::size_t networks = settings.effort == Effort::quick      ? 1
                               : settings.effort == Effort::thorough ? 6
                               : settings.form == Form::logic        ? 4
                                                                     : 2;
  for (std::size_t i = 0; i < networks && (hardens || stays_soft); ++i) {
    starts.push_back(hardens && (i % 2 == 0 || !stays_soft) ? Start::hard_network : Start::soft_network);
  }
  if (settings.form != Form::formula && !sample.goal.heads[0].predicts_number() && settings.effort != Effort::quick)
    starts.push_back(Start::cover);
  return starts;
}

void search(Workshop& shop, Start start, std::uint64_t seed) {
  Draft draft = shop.constant();
  if (start == Start::cover) {
    const double loss_without_terms = draft.loss;
    draft = cover(shop, false);
    if (draft.plan.outputs == 1)
      draft = std::ranges::min(draft, cover(shop, true), {},
                               [&](const Draft& each) { return each.cost() + shop.price(10) * each.terms; });
    // Where pure conjunctions explain little, the other starts do better.
    if (draft.loss > 0.4 * loss_without_terms) return;
  } else if (start != Start::nothing) {
    draft = from_network(shop, start == Start::hard_network, seed);
  }
  descend(shop, regrow(shop, std::move(draft), shop.settings.most_terms));
}

void choose_responses(Sample& sample, const Settings& settings) {
  for (std::size_t target = 0; target < sample.goal.heads.size(); ++target) {
    const Column& column = sample.problem->targets[target].column;
    if (!column.numeric()) continue;
    const Model* base = sample.problem->base;
    if (base != nullptr && base->targets[target].growth) sample.set_response(target, Response::growth);
    Errors errors = errors_of_a_few_terms(sample, settings, target);
    if (settings.form != Form::logic && sample.problem->may_grow && base == nullptr &&
        std::ranges::none_of(sample.rows, [&](Row row) { return column.numbers[row] <= 0; })) {
      sample.set_response(target, Response::growth);
      const Errors growing = errors_of_a_few_terms(sample, settings, target);
      if (growing.size < 0.98 * errors.size) {
        errors = growing;
      } else {
        sample.set_response(target, Response::number);
      }
    }
    // Otherwise the search would spend terms on single rows.
    sample.goal.heads[target].outlier_loss = outlier_factor * errors.loss + 1e-6;
  }
}

}  // namespace limpid
