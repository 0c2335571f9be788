#include "limpid/prune/fit.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <utility>

#include "calibrate.hpp"
#include "choose.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/data/split.hpp"
#include "limpid/data/text.hpp"
#include "record.hpp"
#include "run.hpp"
#include "teach.hpp"

namespace limpid {
namespace {

/// Enough to place a threshold on any of a thousand values, even where few rows depend on it.
constexpr std::size_t most_rows_tuned = 250'000;

/// With more classes than this the search is one effort lower, since each step costs their square and more.
constexpr std::size_t most_classes_in_depth = 20;

/// What each effort spends.
struct Budget {
  /// Larger tables are searched on this many rows; the chosen rules are then tuned on more.
  std::size_t rows;

  /// Folds are run until this many rows have been held out.
  std::size_t held_out_rows;
  std::size_t folds;
};

Budget budget_for(Effort effort) {
  const std::array budgets{Budget{8'000, 300, 3}, Budget{24'000, 1000, 5}, Budget{80'000, 4000, 7}};
  return budgets.at(static_cast<std::size_t>(effort));
}

/// One for a number or two classes, and one more for each further class.
std::size_t count_distinctions(const Problem& problem) {
  std::size_t count = 0;
  for (const TargetColumn& target : problem.targets)
    count += std::max<std::size_t>(target.column.spec.labels.size(), 2) - 1;
  return count;
}

Settings settings_for(const Problem& problem, const FitOptions& options, const Work& work) {
  const std::size_t natural = std::clamp<std::size_t>(9 * count_distinctions(problem), 40, 200);
  return {.form = options.form,
          .effort = options.effort,
          .without = options.without,
          // Growing past the limit and pruning back finds better rules than stopping at it.
          .most_terms = options.max_terms ? std::min<std::size_t>(*options.max_terms, 400) * 5 / 4 + 8 : natural,
          .thrift = 0.005 * (options.max_terms ? 0.3 : 1),
          .stop = work.stop};
}

std::vector<Split> splits_for(const Problem& problem, const FitOptions& options, std::string& description) {
  const Budget budget = budget_for(options.effort);
  std::vector<Split> splits =
      make_splits(problem.rows, {.folds = budget.folds,
                                 .strata = &problem.targets[0].column,
                                 .groups = options.group ? &problem.table->at(*options.group) : nullptr,
                                 .time = options.time ? &problem.table->at(*options.time) : nullptr,
                                 .seed = options.seed});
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

class Fitter {
 public:
  Fitter(const Problem& whole, const FitOptions& options, const Work& work)
      : whole_{whole},
        options_{options},
        work_{work},
        problem_{thinned(whole, budget_for(options.effort).rows, options.seed)},
        settings_{settings_for(whole, options, work)},
        ladder_{size_ladder(std::min(options.max_terms.value_or(settings_.most_terms), settings_.most_terms))},
        splits_{splits_for(problem_, options, measured_.validation)} {}

  Model fit(Notes& notes) {
    run_all();
    if (work_.stop.stop_requested())
      notes.emplace_back("The fit was stopped early, so these are the best rules found so far.");
    const Run& run = *run_on_all_rows_;
    const std::size_t planned = folds_.size();
    std::erase_if(folds_, [&](const Fold& fold) { return fold.empty() || !run.finished(); });
    if (folds_.empty()) {
      measured_.validation.clear();
      const double price = std::log(problem_.rows.size()) + settings_.thrift * problem_.rows.size() / 10;
      return finish(run.model(run.best_path().within(ladder_.back(), price)), {});
    }
    if (folds_.size() < planned) measured_.validation += std::format("; only {} finished", folds_.size());

    const Contest contest = hold_contest();
    const Choice choice = choose(contest);
    measured_.chosen_size = ladder_[choice.size];
    record_scores(contest.families[choice.family].sizes, verdict_on_choosing(contest));
    std::vector<HeldOut> held_out;
    held_out.reserve(folds_.size());
    for (const Fold& fold : folds_)
      held_out.push_back({&fold[choice.family][choice.size].model, fold[choice.family][choice.size].rows});
    const bool tunes = problem_.rows.size() < whole_.rows.size() && !work_.stop.stop_requested();
    return finish(tunes ? run.tuned_model(run.within(choice.family, ladder_[choice.size]),
                                          thinned(whole_, most_rows_tuned, options_.seed))
                        : on_all_rows_[choice.family][choice.size].model,
                  held_out);
  }

 private:
  /// By family, then by size; empty if the fold was stopped.
  using Fold = std::vector<std::vector<Trial>>;

  void run_all() {
    const std::vector<RankedColumn> ranked = rank_columns(problem_);
    const bool taught = problem_.rows.size() <= committee_for(settings_).most_rows && settings_.has(Stage::train);
    std::mutex mutex;
    double done = 0;
    const auto advance = [&](double share) {
      const std::scoped_lock lock{mutex};
      if (work_.progress) work_.progress(done += 0.95 * share / (splits_.size() + 1));
    };
    folds_.resize(splits_.size());
    // The run on all rows comes first, so that there are rules to keep if the work is stopped.
    parallel_for(splits_.size() + 1, [&](std::size_t index) {
      if (index > 0 && work_.stop.stop_requested()) return;
      auto run = std::make_unique<Run>(problem_, ranked, index == 0 ? problem_.rows : splits_[index - 1].training,
                                       settings_, Random{options_.seed, index}.bits());
      run->search(taught, advance);
      if (index == 0) {
        if (run->finished()) on_all_rows_ = run->try_sizes(ladder_, problem_.rows);
        run_on_all_rows_ = std::move(run);
      } else if (run->finished()) {
        folds_[index - 1] = run->try_sizes(ladder_, splits_[index - 1].held_out);
      }
    });
  }

  /// The training loss, plus the part of it that was luck.
  [[nodiscard]] double expected_loss(const Trial& trial) const {
    const double nats_a_row = trial.charge / problem_.rows.size() / problem_.targets.size();
    // Near its usual values the Brier score moves by about 0.6 for each nat.
    return predicts_numbers() ? trial.verdict.loss * std::exp(2 * nats_a_row) : trial.verdict.loss + 0.6 * nats_a_row;
  }

  [[nodiscard]] bool predicts_numbers() const {
    return std::ranges::count(problem_.targets, Task::classes, &TargetColumn::task) == 0;
  }

  /// In Brier score or 1 - R². Conditions alone come in smaller steps than slopes do, so logic gets more of them.
  [[nodiscard]] double thrift() const {
    if (options_.max_terms) return 0.0005;
    return predicts_numbers() ? 0.0105 : options_.form == Form::logic ? 0.0015 : 0.005;
  }

  [[nodiscard]] Contest hold_contest() const {
    Contest contest{.thrift = thrift()};
    for (std::size_t family = 0; family < on_all_rows_.size(); ++family) {
      contest.families.push_back({.handicap = run_on_all_rows_->handicap(family)});
      for (std::size_t size = 0; size < ladder_.size(); ++size) {
        const Trial& trial = on_all_rows_[family][size];
        Contender& contender = contest.families[family].sizes.emplace_back(trial.model.terms(), expected_loss(trial));
        for (const Fold& fold : folds_) contender.folds.push_back(fold[family][size].verdict);
      }
    }
    return contest;
  }

  void record_scores(std::span<const Contender> sizes, const Verdict& verdict) {
    for (std::size_t size = 0; size < sizes.size(); ++size) measured_.path.push_back({ladder_[size]});
    for (std::size_t t = 0; t < problem_.targets.size(); ++t) {
      const TargetColumn& target = problem_.targets[t];
      const auto score_at = [&](std::size_t size) {
        return to_estimate(pooled(sizes[size].folds).tallies[t], target.task).score;
      };
      for (std::size_t size = 0; size < sizes.size(); ++size)
        measured_.path[size].score += score_at(size) / problem_.targets.size();
      Estimate& estimate = measured_.estimates.emplace_back(to_estimate(verdict.tallies[t], target.task));
      estimate.baseline = score_at(0);
      if (target.task == Task::numbers) continue;
      // Counted, because with balancing the model without terms does not give the commonest answer.
      std::vector<double> totals(target.column.missing_code() + 1);
      for (const Fold& fold : folds_) {
        for (const Row row : fold[0][0].rows) totals[target.column.codes[row]] += problem_.weights[row];
      }
      const auto commonest = std::max_element(totals.begin(), totals.end() - 1);
      estimate.baseline = *commonest / std::max(verdict.tallies[t].weight, 1e-300);
      estimate.baseline_answer = target.column.spec.labels[commonest - totals.begin()];
    }
  }

  [[nodiscard]] Model finish(Model model, std::span<const HeldOut> held_out) const {
    calibrate(model, problem_, held_out);
    Measurements measured = measured_;
    // A constant answer is its own baseline, however the folds broke their ties.
    for (std::size_t t = 0; t < measured.estimates.size() && model.terms() == 0 && !options_.balance; ++t) {
      const Target& target = model.targets[t];
      measured.estimates[t].score = measured.estimates[t].baseline;
      if (target.task == Task::numbers) continue;
      measured.estimates[t].baseline_answer =
          target.classes[predict(model, *whole_.table, std::span{whole_.rows}.first(1))[t].classes[0]];
    }
    record_training(model, whole_, std::move(measured));
    return model;
  }

  const Problem& whole_;
  const FitOptions& options_;
  const Work& work_;
  Problem problem_;
  Settings settings_;
  std::vector<std::size_t> ladder_;
  Measurements measured_;
  std::vector<Split> splits_;
  std::unique_ptr<Run> run_on_all_rows_;
  Fold on_all_rows_;
  std::vector<Fold> folds_;
};

}  // namespace

FitResult fit(const Table& table, const FitOptions& options, const Work& work) {
  FitResult result;
  const Problem problem = pose_problem(table, options, result.notes);
  FitOptions affordable = options;
  if (count_distinctions(problem) >= most_classes_in_depth)
    affordable.effort = options.effort == Effort::thorough ? Effort::normal : Effort::quick;
  with_threads(work.threads, [&] { result.model = Fitter{problem, affordable, work}.fit(result.notes); });
  note_rare_classes(result.model, problem, result.notes);
  if (work.progress) work.progress(1);
  return result;
}

}  // namespace limpid
