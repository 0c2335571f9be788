#include <algorithm>

#include "budget.hpp"
#include "choose.hpp"
#include "design/sets.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/core/surgery.hpp"
#include "limpid/data/text.hpp"
#include "limpid/prune/study.hpp"
#include "recipe/tuner.hpp"
#include "validation.hpp"

namespace limpid {
namespace {

constexpr std::size_t least_unseen_rows = 20;
constexpr std::size_t most_rows = 10'000;

/// Small tables are shuffled more often.
std::size_t shuffles_for(std::size_t rows) { return std::clamp<std::size_t>(10'000 / rows, 2, 50); }

/// Half the sum over the classes, so that a change from one certain class to another counts 1.
double mean_swing(const Answers& before, const Answers& after) {
  double total = 0;
  for (std::size_t i = 0; i < before.numbers.size(); ++i) total += std::abs(after.numbers[i] - before.numbers[i]);
  for (std::size_t i = 0; i < before.chances.size(); ++i) total += std::abs(after.chances[i] - before.chances[i]) / 2;
  for (std::size_t i = 0; i < before.classes.size() && before.chances.empty(); ++i)
    total += after.classes[i] != before.classes[i] ? 1 : 0;
  return total / (before.numbers.size() + before.classes.size());
}

class Student {
 public:
  Student(const Model& model, const Problem& problem, Rows training, const Rows& judged)
      : model_{model},
        problem_{problem},
        training_{std::move(training)},
        judged_{judged},
        answers_{predict(model, *problem.table, judged, Chances::with)[0]} {}

  [[nodiscard]] double score(const Model& model) const { return score_of(problem_, model, judged_); }

  [[nodiscard]] Model retrained(const std::optional<std::string>& without) const {
    Model model = model_;
    make_trainable(model);
    Tuner tuner{model, problem_, training_};
    if (without) tuner.survey(model).remove_column(model, *without);
    fold_constants(model);
    for (int round = 0; round < 2; ++round) tuner.retrain(model, 2);
    return model;
  }

  /// `whole` is the score with nothing shuffled.
  void shuffle(Significance& input, double whole, Random random) const {
    std::vector<Column> columns;
    for (const std::string& name : model_.inputs()) columns.push_back(take(problem_.table->at(name), judged_));
    Column& column = *std::ranges::find(columns, input.column, [](const Column& each) { return each.spec.name; });
    Problem part{.weights = std::vector<double>(judged_.size())};
    for (std::size_t i = 0; i < judged_.size(); ++i) part.weights[i] = problem_.weights[judged_[i]];
    for (const TargetColumn& target : problem_.targets)
      part.targets.push_back({target.task, take(target.column, judged_), target.spread});
    const std::size_t shuffles = shuffles_for(judged_.size());
    for (std::size_t i = 0; i < shuffles; ++i) {
      random.shuffle(column.numbers);
      random.shuffle(column.codes);
      const Table shuffled{columns, judged_.size()};
      part.table = &shuffled;
      input.shuffled += (whole - score_of(part, model_, shuffled.all_rows())) / shuffles;
      input.swing += mean_swing(answers_, predict(model_, shuffled, shuffled.all_rows(), Chances::with)[0]) / shuffles;
    }
  }

 private:
  const Model& model_;
  const Problem& problem_;
  Rows training_;
  const Rows& judged_;
  Answers answers_;
};

}  // namespace

std::vector<Estimate> estimate(const Model& model, const Table& table, const Rows& training, const Rows& unseen) {
  FitOptions options;
  Notes unsaid;
  const Problem problem = pose_for(model, table, options, unsaid);
  const auto usable = [&](const Rows& rows) {
    Rows common;
    std::ranges::set_intersection(rows, problem.rows, std::back_inserter(common));
    return common;
  };
  const Split split{usable(training), usable(unseen)};
  const HeldOut fold{&model, split.held_out, split.training};
  return split.held_out.empty() ? std::vector<Estimate>{} : estimates_on(problem, {&fold, 1});
}

StudyResult study(const Model& model, const Table& table, FitOptions options, const Work& work) {
  const std::vector<std::string> inputs = model.inputs();
  if (inputs.empty()) throw Error{"the rules read no column, so there is nothing to study."};
  StudyResult result;
  const Problem problem = pose_for(model, table, options, result.notes);
  Sets sets = recorded_sets(problem, model);
  if (!problem.test.empty() && !find_trained(model.seen, table)[problem.test[0]]) sets.confirmation = problem.test;
  if (sets.training.size() < 2 && !model.seen.empty()) result.notes.emplace_back(other_table_note);
  if (sets.training.size() < 2 && problem.rows.size() >= 2 * least_unseen_rows) {
    sets = divide(problem, options, {0, 0.5});
    result.notes.emplace_back("Half of the rows retrain the model without each input, and the other half judge.");
  }
  const bool has_unseen = sets.confirmation.size() >= least_unseen_rows && sets.training.size() >= 2;
  const auto at_most = [&](Rows rows) { return thinned(problem.of_rows(std::move(rows)), most_rows, options.seed); };
  const Rows judged = at_most(has_unseen ? sets.confirmation : problem.rows).rows;
  const Student student{model, problem, at_most(has_unseen ? sets.training : problem.rows).rows, judged};
  result.score = student.score(model);
  result.rows = judged.size();
  result.unseen = has_unseen && !model.seen.empty();

  result.inputs.resize(inputs.size());
  Progress progress{work, inputs.size()};
  with_threads(work.threads, [&] {
    const double whole = student.score(student.retrained(std::nullopt));
    parallel_for(inputs.size(), [&](std::size_t i) {
      if (work.stop.stop_requested()) return;
      result.inputs[i] = {.column = inputs[i], .dropped = whole - student.score(student.retrained(inputs[i]))};
      student.shuffle(result.inputs[i], result.score, Random{options.seed, i});
      progress.advance();
    });
  });
  if (std::erase_if(result.inputs, [](const Significance& input) { return input.column.empty(); }) > 0)
    result.notes.emplace_back("The work was stopped early, so some inputs are left out.");
  std::ranges::stable_sort(result.inputs, std::greater{},
                           [](const Significance& input) { return std::pair{input.shuffled, input.swing}; });
  return result;
}

}  // namespace limpid
