#include "limpid/prune/fit.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "budget.hpp"
#include "levels.hpp"
#include "limpid/core/predict.hpp"
#include "record.hpp"
#include "run.hpp"
#include "teach.hpp"
#include "validation.hpp"

namespace limpid {
namespace {

/// Enough to place a threshold on any of a thousand values, even where few rows depend on it.
constexpr std::size_t most_rows_tuned = 250'000;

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

  Model fit(Notes& notes, std::vector<Model>& sizes) {
    run_all();
    if (work_.stop.stop_requested()) notes.emplace_back(stopped_note);
    const Run& run = *run_on_all_rows_;
    const std::size_t planned = folds_.size();
    for (std::size_t fold = planned; fold-- > 0;) {
      if (!folds_[fold].empty() && run.finished()) continue;
      folds_.erase(folds_.begin() + fold);
      splits_.erase(splits_.begin() + fold);
    }
    if (folds_.empty()) {
      measured_.validation.clear();
      return finish(run.model(run.thrifty(ladder_.back())), {});
    }
    if (folds_.size() < planned) measured_.validation += std::format("; only {} finished", folds_.size());

    const Contest contest = hold_contest();
    const Choice choice = choose(contest);
    measured_.chosen_size = ladder_[choice.size];
    const std::vector<HeldOut> held_out = held_out_at(choice);
    record_scores(contest.families[choice.family].sizes, verdict_on_choosing(contest), held_out);
    if (options_.keeps_sizes) sizes = all_sizes(contest, choice.family);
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
    Progress progress{work_, splits_.size() + 1};
    const auto advance = [&](double share) { progress.advance(0.95 * share); };
    folds_.resize(splits_.size());
    // The run on all rows comes first, so that there are rules to keep if the work is stopped.
    parallel_for(splits_.size() + 1, [&](std::size_t index) {
      if (index > 0 && work_.stop.stop_requested()) return;
      auto run = std::make_unique<Run>(problem_, ranked, index == 0 ? problem_.rows : splits_[index - 1].training,
                                       settings_, Random{options_.seed, index}.bits());
      run->search(taught, advance, index == 0 ? options_.glimpse : nullptr);
      if (index == 0) {
        if (run->finished()) on_all_rows_ = run->try_sizes(ladder_, problem_.rows);
        run_on_all_rows_ = std::move(run);
      } else if (run->finished()) {
        folds_[index - 1] = run->try_sizes(ladder_, splits_[index - 1].held_out);
      }
    });
  }

  [[nodiscard]] std::vector<HeldOut> held_out_at(const Choice& choice) const {
    std::vector<HeldOut> held_out;
    for (std::size_t fold = 0; fold < folds_.size(); ++fold)
      held_out.push_back(
          {&folds_[fold][choice.family][choice.size].model, splits_[fold].held_out, splits_[fold].training});
    return held_out;
  }

  [[nodiscard]] std::vector<Model> all_sizes(const Contest& contest, std::size_t family) const {
    const std::vector<Contender>& sizes = contest.families[family].sizes;
    std::vector<std::size_t> distinct;
    for (std::size_t size = 0; size < sizes.size(); ++size) {
      if (distinct.empty() || sizes[size].terms > sizes[distinct.back()].terms) distinct.push_back(size);
    }
    std::vector<Model> models(distinct.size());
    parallel_for(models.size(), [&](std::size_t i) {
      models[i] =
          conclude(on_all_rows_[family][distinct[i]].model, whole_, options_, held_out_at({family, distinct[i]}),
                   {.validation = measured_.validation, .path = measured_.path, .chosen_size = ladder_[distinct[i]]});
    });
    return models;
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

  void record_scores(std::span<const Contender> sizes, const Verdict& verdict, std::span<const HeldOut> held_out) {
    for (std::size_t size = 0; size < sizes.size(); ++size) measured_.path.push_back({ladder_[size]});
    for (std::size_t t = 0; t < problem_.targets.size(); ++t) {
      const TargetColumn& target = problem_.targets[t];
      for (std::size_t size = 0; size < sizes.size(); ++size) {
        measured_.path[size].score +=
            to_estimate(pooled(sizes[size].folds).tallies[t], target.task).score / problem_.targets.size();
      }
      set_baseline(measured_.estimates.emplace_back(to_estimate(verdict.tallies[t], target.task)), problem_, t,
                   held_out);
    }
  }

  [[nodiscard]] Model finish(Model model, std::span<const HeldOut> held_out) const {
    Measurements measured = measured_;
    // A constant answer is its own baseline, however the folds broke their ties.
    for (std::size_t t = 0; t < measured.estimates.size() && model.terms() == 0 && !options_.balance; ++t) {
      const Target& target = model.targets[t];
      measured.estimates[t].score = measured.estimates[t].baseline;
      if (target.task == Task::numbers) continue;
      measured.estimates[t].baseline_answer =
          target.classes[predict(model, *whole_.table, std::span{whole_.rows}.first(1))[t].classes[0]];
    }
    return conclude(std::move(model), whole_, options_, held_out, std::move(measured));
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
  const FitOptions afforded = affordable(problem, options);
  with_threads(work.threads, [&] {
    result.model = options.levels ? fit_levels(problem, afforded, work, result.notes)
                                  : Fitter{problem, afforded, work}.fit(result.notes, result.sizes);
  });
  note_rare_classes(result.model, problem, options.decision.moves_answers(), result.notes);
  if (work.progress) work.progress(1);
  return result;
}

}  // namespace limpid
