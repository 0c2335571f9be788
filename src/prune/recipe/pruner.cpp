#include "recipe/pruner.hpp"

#include <algorithm>

#include "limpid/core/surgery.hpp"

namespace limpid {
namespace {

/// Single changes that may fail in a row before a pass ends. A pass with a goal tries harder.
constexpr std::size_t patience = 8;
constexpr std::size_t patience_with_goal = 30;

/// Keeps a flawless start from forbidding every cut.
constexpr double least_slack = 5e-4;

}  // namespace

Pruner::Pruner(Model start, const Problem& posed, const Sets& rows, const Recipe& recipe, std::stop_token stop)
    : problem{posed},
      sets{rows},
      model{std::move(start)},
      tuner{model, problem, sets.training},
      constraints{model, recipe, *problem.table, sets.training},
      stop_{std::move(stop)} {}

void Pruner::set_condition(const Keep& keep) {
  keep_ = keep;
  tuner.penalty.l2 = keep.quota ? 0.03 : held_out_decay;
  const Column& classes = problem.targets[0].column;
  groups_.assign(keep.per_class ? classes.missing_code() + 1 : 1, {});
  for (std::size_t i = 0; i < tuner.rows.size(); ++i)
    groups_[keep.per_class ? classes.codes[tuner.rows[i]] : 0].push_back(i);
}

std::size_t Pruner::allowed_misses(std::size_t group) const {
  return std::floor((1 - keep_.quota.value_or(1)) * groups_[group].size() + 1e-9);
}

bool Pruner::meets_quota(std::span<const double> short_by) const {
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    const std::size_t misses = std::ranges::count_if(groups_[group], [&](std::size_t i) { return short_by[i] > 0; });
    if (misses > allowed_misses(group)) return false;
  }
  return true;
}

double Pruner::loss(const Model& trial) const {
  return judge(problem, trial, keep_.quota ? sets.training : sets.test).loss;
}

bool Pruner::holds(const Model& trial) const {
  if (keep_.quota) return meets_quota(shortfalls(trial, *problem.table, tuner.rows, keep_.standard));
  const double slack = keep_.slack ? *keep_.slack * reference.loss
                                   : std::max(0.05 * reference.loss, reference.standard_error / 2 + least_slack);
  return loss(trial) <= reference.loss + slack;
}

// The hardest rows that the quota can spare are given up, for now, and the other unsolved ones count for more.
void Pruner::shift_emphasis(std::span<const double> short_by, std::vector<float>& emphasis) const {
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    std::vector<std::size_t> unsolved;
    for (const std::size_t i : groups_[group]) {
      emphasis[i] = std::max(emphasis[i], 1.0F);
      if (short_by[i] > 0) unsolved.push_back(i);
    }
    if (unsolved.size() <= allowed_misses(group)) continue;
    std::ranges::stable_sort(unsolved, std::greater{}, [&](std::size_t i) { return short_by[i]; });
    for (std::size_t place = 0; place < unsolved.size(); ++place)
      emphasis[unsolved[place]] *= place < allowed_misses(group) ? 0 : 3;
  }
}

void Pruner::retrain(Model& trial, std::size_t effort) {
  do {
    tuner.retrain(trial, effort);
  } while (constraints.enforce_directions(trial, [&] { return tuner.survey(trial); }));
}

bool Pruner::mend(Model& trial, std::size_t effort) {
  fold_constants(trial);
  std::vector<float> emphasis(tuner.rows.size(), 1);
  bool mended = false;
  for (std::size_t round = 0; round < effort * (keep_.quota ? 4 : 2) && !mended && (round == 0 || !stopped());
       ++round) {
    retrain(trial, effort);
    if (!keep_.quota) {
      mended = holds(trial);
      continue;
    }
    const std::vector<double> short_by = shortfalls(trial, *problem.table, tuner.rows, keep_.standard);
    mended = meets_quota(short_by);
    shift_emphasis(short_by, emphasis);
    tuner.emphasise(emphasis);
  }
  tuner.emphasise({});
  return mended;
}

void Pruner::recover(Model& trial) {
  constexpr int most_rounds = 8;
  fold_constants(trial);
  Model next = trial;
  for (int round = 0, idle = 0; round < most_rounds && idle < 2 && (round == 0 || !stopped()); ++round, ++idle) {
    retrain(next, 1);
    const bool breaks_directions =
        round == 0 && constraints.enforce_directions(trial, [&] { return tuner.survey(trial); });
    if (breaks_directions || loss(next) < loss(trial)) std::tie(trial, idle) = std::pair{next, -1};
  }
}

bool Pruner::attempt(Model trial, bool anyway) {
  Model mended = trial;
  if (!mend(mended)) {
    // Retraining can overfit where the cut alone does no harm.
    mended = std::move(trial);
    fold_constants(mended);
    if (constraints.enforce_directions(mended, [&] { return tuner.survey(mended); }) || !holds(mended)) {
      if (!anyway) return false;
      // Without the emphasis on a quota that is out of reach, which would only distort the weights.
      recover(mended);
    }
  }
  if (!constraints.lost(mended).empty() || !std::isfinite(tuner.load(mended))) return false;
  model = std::move(mended);
  return true;
}

Model Pruner::with_changes(std::span<const Change> changes) const {
  Model trial = model;
  for (const Change& change : changes) change.apply(trial);
  fold_constants(trial);
  return trial;
}

void Pruner::run(const Pass& pass, const Proposer& propose, const std::function<void(std::vector<Change>&)>& retier) {
  std::set<Change::Key> failed;
  std::optional<std::size_t> batch;
  bool forces = false;
  bool has_moved = false;
  while (!stopped()) {
    const Survey survey = tuner.survey(model);
    std::vector<Change> changes = propose(survey);
    std::erase_if(changes, [&](const Change& change) { return failed.contains(change.key); });
    rank(changes, tuner, model, survey, pass.ranking);
    if (retier) retier(changes);
    // Units that change their kind do so best all together.
    const bool all_at_once = pass.kind == Pass::Kind::ramps || pass.kind == Pass::Kind::steps;
    const std::size_t most = pass.kind == Pass::Kind::merge ? 1
                             : all_at_once                  ? changes.size()
                                                            : changes.size() / (forces ? 8 : 3);
    batch = std::max<std::size_t>(std::min(batch.value_or(most), most), 1);

    bool taken = false;
    std::size_t failures = 0;
    for (std::size_t next = 0; !taken && next < changes.size() &&
                               failures < (pass.has_goal() ? patience_with_goal : patience) && !stopped();) {
      Model trial = with_changes(std::span{changes}.subspan(next, *batch));
      const bool is_allowed = constraints.lost(trial).empty();
      taken = is_allowed && attempt(std::move(trial), forces);
      if (taken) break;
      if (*batch > 1) {
        *batch /= 2;
      } else {
        failures += is_allowed ? 1 : 0;
        failed.insert(changes[next++].key);
      }
    }
    if (taken) {
      has_moved = true;
      if (failures == 0) *batch += 1 + *batch / 2;
    } else if (pass.has_goal() && !failed.empty() && (has_moved || (pass.anyway && !forces))) {
      // What failed may work in the network that the later changes have left.
      forces = !has_moved;
      has_moved = false;
      failed.clear();
    } else {
      return;
    }
  }
}

}  // namespace limpid
