#include "limpid/prune/fit.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "calibrate.hpp"
#include "choose.hpp"
#include "knob.hpp"
#include "limpid/data/split.hpp"
#include "limpid/data/text.hpp"
#include "record.hpp"
#include "search.hpp"
#include "to_model.hpp"

namespace limpid {
namespace {

/// What each effort spends.
struct Budget {
  /// Larger tables are searched on this many rows; the chosen rules are then tuned on all of them.
  std::size_t rows;

  /// Folds are run until this many rows have been held out.
  std::size_t held_out_rows;
  std::size_t folds;
};

Budget budget_for(Effort effort) {
  const std::array budgets{Budget{8'000, 300, 4}, Budget{24'000, static_cast<std::size_t>(KNOB(heldout, 2000)), static_cast<std::size_t>(KNOB(folds, 5))}, Budget{80'000, 10'000, 10}};
  return budgets.at(static_cast<std::size_t>(effort));
}

Settings settings_for(const Problem& problem, const FitOptions& options, const Work& work) {
  std::size_t outputs = 0;
  for (const TargetColumn& target : problem.targets) outputs += std::max<std::size_t>(target.column.spec.labels.size(), 2) - 1;
  const std::size_t natural = std::clamp<std::size_t>(KNOB(peroutput, 9) * outputs, KNOB(most, 40), 200);
  return {.form = options.form,
          .effort = options.effort,
          .without = options.without,
          // Growing past the limit and pruning back finds better rules than stopping at it.
          .most_terms = options.max_terms ? std::min<std::size_t>(*options.max_terms, 400) * 5 / 4 + 8 : natural,
          .thrift = KNOB(growthrift, 0.006) * (options.max_terms ? 0.3 : 1),
          .stop = work.stop};
}

std::vector<Split> splits_for(const Problem& problem, const FitOptions& options, std::string& description) {
  const Budget budget = budget_for(options.effort);
  std::vector<Split> splits = make_splits(problem.rows, {.folds = budget.folds,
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

/// The search on one set of rows, and how its models fare on the rows that it has not seen.
struct Run {
  Split split;
  std::optional<Sample> sample;
  std::vector<Path> starts;
  Path path;

  /// For each size of the ladder; empty if the search was stopped, or has no held-out rows.
  std::vector<Model> models;
  std::vector<Verdict> verdicts;
};

class Fitter {
 public:
  Fitter(const Problem& whole, const FitOptions& options, const Work& work)
      : whole_{whole},
        options_{options},
        work_{work},
        problem_{thinned(whole, budget_for(options.effort).rows, options.seed)},
        settings_{settings_for(whole, options, work)},
        ladder_{size_ladder(std::min(options.max_terms.value_or(settings_.most_terms), settings_.most_terms))} {
    runs_.push_back({.split = {problem_.rows, {}}});
    for (Split& split : splits_for(problem_, options, measured_.validation)) runs_.push_back({.split = std::move(split)});
  }

  Model fit(Notes& notes) {
    const std::vector<RankedColumn> ranked = rank_columns(problem_);
    parallel_for(runs_.size(), [&](std::size_t index) { search_run(index, ranked); });

    std::vector<const Run*> folds;
    for (const Run& run : runs_) {
      if (!run.verdicts.empty()) folds.push_back(&run);
    }
    if (work_.stop.stop_requested()) notes.emplace_back("The fit was stopped early, so these are the best rules found so far.");
    // Stopped folds would not vouch for the same search as the one on all rows.
    if (folds.empty() || !searched_all_rows_) {
      measured_.validation.clear();
      return finish(runs_[0].path.at_price(std::log(problem_.rows.size()) + settings_.thrift * problem_.rows.size() / 10), {});
    }
    if (folds.size() + 1 < runs_.size()) measured_.validation += std::format("; only {} finished", folds.size());
    const std::size_t size = choose(folds);
    std::vector<HeldOut> held_out;
    held_out.reserve(folds.size());
    for (const Run* fold : folds) held_out.push_back({&fold->models[size], fold->split.held_out});
    return finish(runs_[0].path.within(ladder_[size]), held_out);
  }

  void dump(FitResult& result) {
    Workshop shop{*runs_[0].sample, settings_};
    for (std::size_t i = 0; i < ladder_.size(); ++i) {
      const Draft& draft = runs_[0].path.within(ladder_[i]);
      result.path.push_back(to_model(shop, draft));
      result.debug.push_back({(double)ladder_[i], terms_[i], verdicts_[i].loss, verdicts_[i].log_loss, score_at(i), draft.cost(), (double)problem_.rows.size()});
    }
  }

 private:
  void search_run(std::size_t index, std::span<const RankedColumn> ranked) {
    Run& run = runs_[index];
    if (index > 0 && work_.stop.stop_requested()) return;
    Sample& sample = run.sample.emplace(problem_, ranked, run.split.training, Random{options_.seed, index}.bits());
    choose_responses(sample, settings_);
    run.starts.resize(count_starts(settings_));
    parallel_for(run.starts.size(), [&](std::size_t start) {
      run.starts[start] = search(sample, settings_, start, Random{options_.seed, 1000 * (index + 1) + start}.bits());
      report_progress(runs_.size() * run.starts.size());
    });
    for (const Path& path : std::exchange(run.starts, {})) run.path.merge(path);
    if (work_.stop.stop_requested()) return;
    if (index == 0) {
      searched_all_rows_ = true;
      return;
    }
    Workshop shop{sample, settings_};
    const Draft* previous = nullptr;
    for (const std::size_t size : ladder_) {
      const Draft& draft = run.path.within(size);
      const bool same = std::exchange(previous, &draft) == &draft;
      run.models.push_back(same ? run.models.back() : to_model(shop, draft));
      run.verdicts.push_back(same ? run.verdicts.back() : judge(problem_, run.models.back(), run.split.held_out));
    }
    run.path = {};
    run.sample.reset();
  }

  void report_progress(std::size_t tasks) {
    if (!work_.progress) return;
    const std::scoped_lock lock{progress_mutex_};
    work_.progress(static_cast<double>(++tasks_done_) / (tasks + 1));
  }

  [[nodiscard]] double score_at(std::size_t size) const {
    double total = 0;
    for (std::size_t t = 0; t < problem_.targets.size(); ++t) total += to_estimate(verdicts_[size].tallies[t], problem_.targets[t].task).score;
    return total / problem_.targets.size();
  }

  /// Records the path and the estimates, and returns a place on the ladder.
  std::size_t choose(std::span<const Run* const> folds) {
    for (std::size_t size = 0; size < ladder_.size(); ++size) {
      std::vector<Verdict> verdicts;
      double terms = 0;
      for (const Run* fold : folds) {
        verdicts.push_back(fold->verdicts[size]);
        terms += fold->models[size].terms();
      }
      verdicts_.push_back(pooled(verdicts));
      terms_.push_back(terms / folds.size());
      measured_.path.push_back({ladder_[size], score_at(size)});
    }
    const std::size_t size = choose_size(terms_, verdicts_, options_.max_terms ? KNOB(thriftmax, 0.0005) : KNOB(thrift, 0.005));
    for (std::size_t t = 0; t < problem_.targets.size(); ++t) {
      Estimate& estimate = measured_.estimates.emplace_back(to_estimate(verdicts_[size].tallies[t], problem_.targets[t].task));
      const TargetColumn& target = problem_.targets[t];
      if (target.task == Task::numbers) {
        estimate.baseline = to_estimate(verdicts_[0].tallies[t], target.task).score;
        continue;
      }
      std::vector<double> totals(target.column.missing_code() + 1);
      for (const Run* fold : folds) {
        for (const Row row : fold->split.held_out) totals[target.column.codes[row]] += problem_.weights[row];
      }
      const auto commonest = std::max_element(totals.begin(), totals.end() - 1);
      estimate.baseline = *commonest / std::max(verdicts_[size].tallies[t].weight, 1e-300);
      estimate.baseline_answer = target.column.spec.labels[commonest - totals.begin()];
    }
    return size;
  }

  /// Tunes the draft's thresholds and weights on all the rows, of which the search saw only some.
  [[nodiscard]] Model tune_on_all_rows(const Draft& draft, const Sample& searched) const {
    Problem narrow = whole_;
    std::vector<std::size_t> columns;
    for (const Node& node : draft.plan.nodes) {
      for (const Term& term : node.terms) {
        if (term.signal && std::ranges::count(columns, leaf_of(term).feature.column) == 0) columns.push_back(leaf_of(term).feature.column);
      }
    }
    std::ranges::sort(columns);
    narrow.inputs.clear();
    for (const std::size_t column : columns) narrow.inputs.push_back(whole_.inputs[column]);
    Sample sample{narrow, rank_columns(narrow), narrow.rows, options_.seed};
    for (std::size_t t = 0; t < narrow.targets.size(); ++t) {
      const Column& column = narrow.targets[t].column;
      const bool grows = searched.goal.heads[t].response == Response::growth;
      if (grows && std::ranges::none_of(narrow.rows, [&](Row row) { return column.numbers[row] < 0; })) sample.set_response(t, Response::growth);
    }
    Workshop shop{sample, settings_};
    return to_model(shop, carry_over(shop, draft.plan, columns));
  }

  Model finish(const Draft& draft, std::span<const HeldOut> held_out) {
    const Sample& sample = runs_[0].sample.value();
    Workshop shop{sample, settings_};
    const bool thinned = problem_.rows.size() < whole_.rows.size();
    Model model = thinned && !work_.stop.stop_requested() ? tune_on_all_rows(draft, sample) : to_model(shop, draft);
    calibrate(model, problem_, held_out);
    record_training(model, whole_, measured_);
    return model;
  }

  const Problem& whole_;
  const FitOptions& options_;
  const Work& work_;
  Problem problem_;
  Settings settings_;
  std::vector<std::size_t> ladder_;

  /// The first is on all rows, and the others are the folds.
  std::vector<Run> runs_;
  bool searched_all_rows_ = false;

  std::vector<Verdict> verdicts_;
  std::vector<double> terms_;
  Measurements measured_;

  std::mutex progress_mutex_;
  std::size_t tasks_done_ = 0;
};

}  // namespace

FitResult fit(const Table& table, const FitOptions& options, const Work& work) {
  FitResult result;
  const Problem problem = pose_problem(table, options, result.notes);
  with_threads(work.threads, [&] {
    Fitter fitter{problem, options, work};
    result.model = fitter.fit(result.notes);
    if (KNOB(dump, 0)) fitter.dump(result);
  });
  note_rare_classes(result.model, problem, result.notes);
  if (work.progress) work.progress(1);
  return result;
}

}  // namespace limpid
