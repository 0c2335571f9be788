#include "limpid/prune/theories.hpp"

#include <algorithm>
#include <numeric>

#include "budget.hpp"
#include "calibrate.hpp"
#include "design/sets.hpp"
#include "limpid/core/evaluator.hpp"
#include "limpid/core/metrics.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/core/surgery.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "recipe/edits.hpp"
#include "search.hpp"
#include "theories/breed.hpp"
#include "to_model.hpp"

namespace limpid {
namespace {

/// A rival has at least this share of the best theory's merit.
constexpr double least_merit = 0.6;

Model vote_of(std::span<const Theory> theories) {
  const Target& first = theories[0].model.targets[0];
  Model vote{.targets = {{.name = first.name, .task = first.task, .classes = first.classes}}};
  const bool two = first.classes.size() == 2;
  std::vector<Unit> outputs(two || first.task == Task::numbers ? 1 : first.classes.size());
  for (const Theory& theory : theories) {
    const std::vector<UnitId> points = graft(vote.network, theory.model.network, theory.model.outputs());
    if (first.task == Task::numbers) {
      outputs[0].links.push_back({points[0], 1.0 / theories.size()});
      continue;
    }
    const std::vector<UnitId> ballots = add_ballots(vote.network, theory.model.targets[0], points);
    for (std::size_t k = 0; k < outputs.size(); ++k) outputs[k].links.push_back({ballots[two ? 1 : k]});
  }
  for (Unit& output : outputs) vote.targets[0].outputs.push_back(vote.network.add(std::move(output)));
  if (two) vote.targets[0].cutoff = std::floor(theories.size() / 2.0) + 1;
  return vote;
}

void find_recurrences(const Problem& problem, std::span<const Row> rows, TheoriesResult& result) {
  std::vector<std::vector<double>> known;
  for (std::size_t t = 0; t < result.theories.size(); ++t) {
    const Model& model = result.theories[t].model;
    for (const std::string& input : model.columns_read()) {
      auto entry = std::ranges::find(result.inputs, input, [](const auto& each) { return each.first; });
      (entry == result.inputs.end() ? result.inputs.emplace_back(input, 0) : *entry).second.push_back(t);
    }
    std::vector<UnitId> conditions;
    for (const UnitId output : model.outputs()) {
      for (const Link& link : model.network[output].links) {
        if (model.network[link.source].is_condition()) conditions.push_back(link.source);
      }
    }
    std::vector<std::vector<double>> values = unit_values(model.network, conditions, *problem.table, rows);
    for (std::size_t c = 0; c < conditions.size(); ++c) {
      const std::size_t same =
          std::ranges::find_if(
              known, [&](const auto& other) { return std::abs(fit_line(other, values[c]).correlation) > 0.9; }) -
          known.begin();
      if (same == known.size()) {
        known.push_back(std::move(values[c]));
        result.recurrences.push_back({t, conditions[c]});
      }
      std::vector<std::size_t>& theories = result.recurrences[same].theories;
      if (theories.empty() || theories.back() != t) theories.push_back(t);
    }
  }
  std::erase_if(result.recurrences, [](const Recurrence& each) { return each.theories.size() < 2; });
  std::ranges::stable_sort(result.recurrences, std::greater{},
                           [](const Recurrence& each) { return each.theories.size(); });
  std::ranges::stable_sort(result.inputs, std::greater{}, [](const auto& each) { return each.second.size(); });
}

void find_disputes(const Problem& problem, TheoriesResult& result) {
  const Target& target = result.vote.targets[0];
  const Answers vote = predict(result.vote, *problem.table, problem.rows)[0];
  std::vector<Answers> answers;
  for (const Theory& theory : result.theories)
    answers.push_back(predict(theory.model, *problem.table, problem.rows)[0]);
  const double error =
      std::max(measure(result.vote, *problem.table, problem.rows)[0].rmse, 1e-6 * problem.targets[0].spread.deviation);
  const auto text = [&](const Answers& own, std::size_t i) {
    return target.task == Task::classes ? target.classes[own.classes[i]]
                                        : format_number(round_to_power(own.numbers[i], leading_power(error) - 1));
  };
  std::vector<std::pair<double, std::size_t>> disputed;
  for (std::size_t i = 0; i < problem.rows.size(); ++i) {
    double heat = 0;
    for (const Answers& own : answers) {
      if (target.task == Task::classes) heat += own.classes[i] != vote.classes[i] ? 1 : 0;
      for (std::size_t other = 0; other < answers.size() && target.task == Task::numbers; ++other)
        heat = std::max(heat, (own.numbers[i] - answers[other].numbers[i]) / (2 * error));
    }
    if (heat >= 1) disputed.emplace_back(-heat, i);
  }
  std::ranges::sort(disputed);
  for (const auto& [heat, i] : disputed) {
    Dispute& dispute =
        result.disputes.emplace_back(problem.rows[i], problem.targets[0].column.text(problem.rows[i]), text(vote, i));
    for (const Answers& own : answers) dispute.answers.push_back(text(own, i));
  }
}

}  // namespace

TheoriesResult find_theories(const Table& table, const FitOptions& options, const TheoryOptions& how,
                             const Work& work) {
  if (how.count < 1 || how.count > TheoryOptions::most)
    throw Error{"from 1 to {} theories can be asked for.", TheoryOptions::most};
  TheoriesResult result;
  Problem problem = pose_problem(table, options, result.notes);
  problem.require_one_target("Theories");
  problem.may_grow = false;
  result.rows = problem.rows.size();
  const Sets sets = divide(problem, options, {0, how.held_out});
  with_threads(work.threads, [&] {
    const Problem part = thinned(problem.of_rows(sets.training), budget_for(Effort::quick).rows, options.seed);
    const Settings settings = settings_for(part, affordable(problem, options), work);
    Sample sample{part, rank_columns(part), part.rows, options.seed};
    choose_responses(sample, settings);
    const std::vector<Specimen> specimens =
        breed(sample, settings, options.max_terms.value_or(settings.most_terms), how, options.seed, work);
    for (const Specimen& specimen : specimens) {
      if (result.theories.size() == how.count || specimen.merit < least_merit * specimens[0].merit) break;
      Workshop shop{sample, settings};
      Theory& theory = result.theories.emplace_back(to_model(shop, specimen.draft), specimen.merit / part.rows.size());
      calibrate(theory.model, problem, {});
      record_sets(theory.model, problem, sets);
      theory.training_score = score_of(problem, theory.model, sets.training);
    }
    find_recurrences(problem, part.rows, result);
  });
  result.vote = vote_of(result.theories);
  record_sets(result.vote, problem, sets);
  find_disputes(problem, result);
  if (work.stop.stop_requested()) result.notes.emplace_back(stopped_note);
  if (result.theories.size() < how.count)
    result.notes.push_back(
        std::format("Beyond {}, no theory was found that really differs and fits about as well.",
                    result.theories.size() == 1 ? "the first" : std::format("these {}", result.theories.size())));
  return result;
}

}  // namespace limpid
