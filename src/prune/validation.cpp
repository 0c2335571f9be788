#include "validation.hpp"

#include <algorithm>
#include <numeric>

#include "budget.hpp"
#include "calibrate.hpp"
#include "limpid/core/levels.hpp"
#include "limpid/core/metrics.hpp"
#include "limpid/data/text.hpp"
#include "record.hpp"

namespace limpid {
namespace {

/// Copies of the folds' models, each changed in the same way.
struct Changed {
  Changed(std::span<const HeldOut> originals, const std::function<Model(Model, const HeldOut&)>& change) {
    models.reserve(originals.size());
    for (const HeldOut& fold : originals)
      folds.push_back({&models.emplace_back(change(*fold.model, fold)), fold.rows, fold.training});
  }

  std::vector<Model> models;
  std::vector<HeldOut> folds;
};

void describe_decisions(Estimate& estimate, const Problem& problem, const Decision& decision,
                        std::span<const HeldOut> folds) {
  const std::vector<std::string>& classes = problem.targets[0].column.spec.labels;
  std::vector<std::pair<double, double>> found(classes.size());
  double rows = 0;
  double undecided = 0;
  double decided_right = 0;
  for (const HeldOut& fold : folds) {
    const Metrics metrics = measure(*fold.model, *problem.table, fold.rows)[0];
    for (std::size_t k = 0; k < classes.size(); ++k)
      found[k] = {found[k].first + metrics.confusion[k][k], found[k].second + metrics.rows_of_class(k)};
    rows += metrics.rows;
    undecided += metrics.undecided;
    decided_right += metrics.score * metrics.rows - metrics.undecided_right;
  }
  for (std::size_t k = 0; k < classes.size() && decision.moves_answers(); ++k) {
    if (found[k].second > 0) estimate.recalls[classes[k]] = found[k].first / found[k].second;
  }
  estimate.undecided = undecided / rows;
  if (undecided > 0 && undecided < rows) estimate.decided_score = decided_right / (rows - undecided);
}

}  // namespace

SplitOptions split_options(const Problem& problem, const FitOptions& options) {
  return {.folds = budget_for(options.effort).folds,
          .strata = &problem.targets[0].column,
          .groups = options.group ? &problem.table->at(*options.group) : nullptr,
          .time = options.time ? &problem.table->at(*options.time) : nullptr,
          .seed = options.seed};
}

std::vector<Split> splits_for(const Problem& problem, const FitOptions& options, std::string& description) {
  const Budget budget = budget_for(options.effort);
  Rows scored;
  std::ranges::merge(problem.rows, problem.excluded, std::back_inserter(scored));
  std::vector<Split> splits = make_splits(scored, split_options(problem, options));
  for (Split& split : splits)
    std::erase_if(split.training, [&](Row row) { return std::ranges::binary_search(problem.excluded, row); });
  std::erase_if(splits, [](const Split& split) { return split.training.empty(); });
  if (splits.empty()) {
    throw Error{"no rows can be held out, because {} has too few different values. Choose another column.",
                in_quotes(options.time.value_or(options.group.value_or("")))};
  }
  // With the fit to all rows, an odd number of folds shares out evenly between two threads.
  const std::size_t all = splits.size();
  std::size_t held_out = 0;
  for (std::size_t used = 0; used < splits.size(); held_out += splits[used++].held_out.size()) {
    if (held_out >= budget.held_out_rows && used % 2 == 1 && !options.group) {
      splits.resize(used);
      break;
    }
  }
  description = std::format("{} in {} of {}{}{}", counted(held_out, "row"), splits.size(), counted(all, "fold"),
                            options.time ? ", ordered by " + in_quotes(*options.time) : "",
                            options.group ? ", grouped by " + in_quotes(*options.group) : "");
  return splits;
}

void set_baseline(Estimate& estimate, const Problem& problem, std::size_t target, std::span<const HeldOut> folds) {
  const TargetColumn& truth = problem.targets[target];
  if (truth.task == Task::classes) {
    std::vector<double> totals(truth.column.missing_code() + 1);
    for (const HeldOut& fold : folds) {
      for (const Row row : fold.rows) totals[truth.column.codes[row]] += problem.weights[row];
    }
    const auto commonest = std::max_element(totals.begin(), totals.end() - 1);
    estimate.baseline = *commonest / std::max(std::reduce(totals.begin(), totals.end() - 1), 1e-300);
    estimate.baseline_answer = truth.column.spec.labels[commonest - totals.begin()];
    return;
  }
  Tally tally;
  for (const HeldOut& fold : folds) {
    Tally training;
    for (const Row row : fold.training) training.add_number(problem, truth, row, truth.spread.mean);
    const double mean = truth.spread.mean + truth.spread.deviation * training.truth / std::max(training.weight, 1e-300);
    for (const Row row : fold.rows) tally.add_number(problem, truth, row, mean);
  }
  estimate.baseline = to_estimate(tally, Task::numbers).score;
}

std::vector<Estimate> estimates_on(const Problem& problem, std::span<const HeldOut> folds) {
  std::vector<Verdict> verdicts;
  for (const HeldOut& fold : folds) verdicts.push_back(judge(problem, *fold.model, fold.rows));
  std::vector<Estimate> estimates;
  for (std::size_t t = 0; t < problem.targets.size() && !folds.empty(); ++t)
    set_baseline(estimates.emplace_back(to_estimate(pooled(verdicts).tallies[t], problem.targets[t].task)), problem, t,
                 folds);
  return estimates;
}

std::vector<HeldOut> Validated::held_out(std::size_t index) const {
  std::vector<HeldOut> each;
  for (std::size_t fold = 0; fold < folds.size(); ++fold)
    each.push_back(
        {&folds[fold][std::min(index, folds[fold].size() - 1)], splits[fold].held_out, splits[fold].training});
  return each;
}

Validated cross_validate(const Problem& problem, const FitOptions& options, const Work& work,
                         const Procedure& procedure, std::vector<Model> on_all_rows) {
  Validated result{.models = std::move(on_all_rows)};
  const std::vector<Split> splits = splits_for(problem, options, result.description);
  std::vector<std::vector<Model>> folds(splits.size());
  Progress progress{work, splits.size() + 1};
  // The run on all rows comes first, so that there are rules to keep if the work is stopped.
  parallel_for(splits.size() + 1, [&](std::size_t index) {
    const std::uint64_t seed = Random{options.seed, index}.bits();
    if (index == 0) {
      if (result.models.empty()) result.models = procedure(problem, seed, result.notes);
    } else if (!work.stop.stop_requested()) {
      Notes unsaid;
      folds[index - 1] = procedure(problem.of_rows(splits[index - 1].training), seed, unsaid);
    }
    progress.advance();
  });
  if (work.stop.stop_requested()) {
    result.notes.emplace_back(stopped_note);
    result.description.clear();
    return result;
  }
  result.splits = splits;
  result.folds = std::move(folds);
  return result;
}

Model conclude(Model model, const Problem& problem, const FitOptions& options, std::span<const HeldOut> folds,
               Measurements measured) {
  const auto settle = [&](Model each, std::span<const Row> training, const HeldOut* own) {
    std::vector<HeldOut> others;
    std::ranges::copy_if(folds, std::back_inserter(others), [&](const HeldOut& fold) { return &fold != own; });
    calibrate(each, problem, others);
    return options.decision.is_stated() ? decide(std::move(each), *problem.table, training, options.decision) : each;
  };
  model = settle(std::move(model), problem.rows, nullptr);
  if (!folds.empty() && (measured.estimates.empty() || options.decision.is_stated())) {
    const Changed settled{
        folds, [&](Model each, const HeldOut& fold) { return settle(std::move(each), fold.training, &fold); }};
    measured.estimates = estimates_on(problem, settled.folds);
    if (options.decision.is_stated())
      describe_decisions(measured.estimates[0], problem, options.decision, settled.folds);
    const std::size_t levels = count_levels(model);
    for (std::size_t level = 1; level <= levels && levels > 1; ++level) {
      const Changed cut{settled.folds, [&](Model each, const HeldOut& /*fold*/) {
                          const std::size_t own = count_levels(each);
                          return up_to_level(std::move(each), level < levels ? std::min(level, own) : own);
                        }};
      measured.levels.push_back(estimates_on(problem, cut.folds)[0]);
    }
  }
  record_training(model, problem, std::move(measured));
  return model;
}

}  // namespace limpid
