#include <algorithm>
#include <numeric>

#include "choose.hpp"
#include "design/school.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "suspects/contradictions.hpp"

namespace limpid {
namespace {

/// Fewer rows cannot spare any to judge by.
constexpr std::size_t least_rows_to_split = 60;

class Doctor {
 public:
  Doctor(const School& school, std::span<const std::size_t> layers, const Design& design, std::uint64_t seed)
      : school_{school},
        problem_{school.problem},
        layers_{layers.begin(), layers.end()},
        design_{design},
        seed_{seed} {}

  std::vector<Cause> examine(const TrainResult& result) && {
    contradictions(result.model);
    const Model better = training(result);
    if (causes_.empty() || causes_[0].kind != Cause::Kind::contradictions) outliers(better);
    const std::vector<ErrorSizes>& curve = result.curves[0].training;
    if (causes_.empty() && curve.back().rms < 0.8 * curve[result.kept_epoch].rms) {
      causes_.push_back({Cause::Kind::stopped_early,
                         "Later epochs fit the training rows better but the test rows worse, so they were not kept. "
                         "--test 0 trains to the end."});
    }
    if (causes_.empty()) {
      causes_.push_back(
          {Cause::Kind::noise,
           "Neither more units nor better training helps much on held-out rows, so the columns probably do "
           "not determine the target any better."});
    }
    return school_.stopped() ? std::vector<Cause>{} : std::move(causes_);
  }

 private:
  void contradictions(const Model& model) {
    const Rows& rows = school_.split.training;
    const std::vector<Contradiction> groups =
        find_contradictions(problem_, rows, design_.standard.tolerance.value_or(0));
    double lost_rows = 0;
    double lost_squares = 0;
    for (const Contradiction& group : groups) {
      lost_rows += group.unsolvable;
      lost_squares += group.squares;
    }
    const bool counts_rows = design_.standard.judges(model);
    const double unsolved =
        rows.size() * (counts_rows ? 1 - share_solved(shortfalls(model, *problem_.table, rows, design_.standard))
                                   : judge(problem_, model, rows).loss);
    if (groups.empty() || (counts_rows ? lost_rows : lost_squares) < 0.4 * unsolved) return;
    causes_.push_back({Cause::Kind::contradictions,
                       std::format("Rows {} and {} have the same inputs but different answers, and there {} {} like "
                                   "that. No network can fit them all; `limpid suspects` lists them.",
                                   groups[0].rows[0] + 1, groups[0].rows.back() + 1, groups.size() == 1 ? "is" : "are",
                                   counted(groups.size(), "group"))});
  }

  /// A network can learn any rows by heart, so only held-out ones show that a change is a remedy.
  [[nodiscard]] bool beats(const School& school, const Model& model, const Model& rival) const {
    const auto ratio = [&](const Rows& rows) {
      return (judge(problem_, model, rows).loss + 1e-4) / (judge(problem_, rival, rows).loss + 1e-4);
    };
    return ratio(school.split.training) < 0.85 &&
           (school.split.held_out.empty() || ratio(school.split.held_out) < 0.92);
  }

  [[nodiscard]] std::string gain(const School& school, const Model& model, const Model& rival) const {
    const auto score = [&](const Model& each) {
      const double value =
          score_of(problem_, each, school.split.held_out.empty() ? school.split.training : school.split.held_out);
      return problem_.targets[0].task == Task::classes ? format_percent(value, 1) : std::format("R² {:.3f}", value);
    };
    return std::format("{} against {} on {} rows", score(model), score(rival),
                       school.split.held_out.empty() ? "training" : "held-out");
  }

  /// Tries better training, and then more units. Returns the best model.
  Model training(const TrainResult& result) {
    const Split& own = school_.split;
    const bool splits = own.held_out.size() < least_rows_to_split / 5 && own.training.size() >= least_rows_to_split;
    const School school =
        school_.on(splits ? hold_out(own.training, 0.25, {.strata = &problem_.targets[0].column, .seed = seed_}) : own);
    Design steady = design_;
    steady.method = school.method_for({});
    std::tie(steady.rate, steady.epochs, steady.shakes) =
        std::tuple{std::nullopt, std::max<std::size_t>(design_.epochs, 300), 0};
    std::vector<std::size_t> wider = layers_.empty() ? std::vector<std::size_t>{2} : layers_;
    for (std::size_t& units : wider) units = std::max(units, std::min<std::size_t>(3 * units + 4, 40));
    Design bending = steady;
    if (bending.activation == Activation::linear) bending.activation = Activation::tanh;

    std::vector<Model> models(4, result.model);
    parallel_for(models.size(), [&](std::size_t i) {
      if (i == 0 && splits) models[i] = school.start(layers_, design_, seed_).model;
      if (i == 1 && (steady.method != school.method_for(design_) || steady.epochs > design_.epochs || splits))
        models[i] = school.start(layers_, steady, seed_).model;
      if (i == 2) models[i] = school.start(layers_, steady, seed_ + 1).model;
      if (i == 3) models[i] = school.start(wider, bending, seed_).model;
    });
    const Model* best = models.data();
    if (result.diverged || beats(school, models[1], *best)) {
      causes_.push_back(bad_steps(result, gain(school, models[1], *best)));
      best = &models[1];
    }
    if (beats(school, models[2], *best)) {
      if (best == models.data())
        causes_.push_back(
            {Cause::Kind::local_minimum,
             std::format("From other starting weights the same network gets {}. Try --restarts or --shakes.",
                         gain(school, models[2], *best))});
      best = &models[2];
    }
    if (beats(school, models[3], *best)) {
      causes_.push_back(
          {Cause::Kind::too_small, std::format("With {} it gets {}. Try larger --layers, or --sweep.",
                                               counted(std::reduce(wider.begin(), wider.end()), "hidden unit"),
                                               gain(school, models[3], *best))});
      best = &models[3];
    }
    return *best;
  }

  [[nodiscard]] Cause bad_steps(const TrainResult& result, const std::string& evidence) const {
    const std::vector<ErrorSizes>& curve = result.curves[0].training;
    std::size_t rises = 0;
    for (std::size_t epoch = 1; epoch < curve.size(); ++epoch)
      rises += curve[epoch].rms > 1.01 * curve[epoch - 1].rms ? 1 : 0;
    const std::optional<double> usual = usual_rate(school_.method_for(design_));
    if (!usual || (!result.diverged && design_.epochs < 50 && !design_.rate))
      return {Cause::Kind::too_few_epochs,
              std::format("Trained for longer, the same start gets {}. Raise --epochs.", evidence)};
    const bool too_large = result.diverged || 8 * rises > curve.size() || design_.rate > 5 * *usual;
    return {Cause::Kind::step_size, std::format("The error {}, while the default optimiser gets {}. {}",
                                                too_large ? "jumps about or blows up" : "falls too slowly", evidence,
                                                too_large ? "Lower --rate." : "Raise --rate or --epochs.")};
  }

  void outliers(const Model& model) {
    Rows rows = school_.split.training;
    rows.insert(rows.end(), school_.split.held_out.begin(), school_.split.held_out.end());
    const TargetColumn& target = problem_.targets[0];
    std::erase_if(rows, [&](Row row) { return target.column.missing(row); });
    const Answers answers = predict(model, *problem_.table, rows, Chances::with)[0];
    std::vector<std::pair<double, Row>> errors;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      errors.emplace_back(target.task == Task::numbers
                              ? std::abs(answers.numbers[i] - target.column.numbers[rows[i]]) / target.spread.deviation
                              : 1 - answers.chances[i * target.column.missing_code() + target.column.codes[rows[i]]],
                          rows[i]);
    }
    if (errors.empty()) return;
    std::ranges::sort(errors, std::greater{});
    // Four standard deviations, were the errors normal; or a class that the network all but rules out.
    const double limit = target.task == Task::numbers ? 6 * errors[errors.size() / 2].first : 0.75;
    double all = 0;
    double beyond = 0;
    std::size_t count = 0;
    for (const auto& [error, row] : errors) {
      all += error * error;
      beyond += error > limit ? error * error : 0;
      count += error > limit ? 1 : 0;
    }
    if (count == 0 || count > rows.size() / 6 + 1 || beyond < 0.55 * all) return;
    causes_.push_back(
        {Cause::Kind::outliers,
         std::format("{} of {}, above all row {}, make{} {} of the squared error. `limpid suspects` ranks such rows.",
                     count, counted(rows.size(), "row"), errors[0].second + 1, count == 1 ? "s" : "",
                     format_percent(beyond / all))});
  }

  const School& school_;
  const Problem& problem_;
  std::vector<std::size_t> layers_;
  const Design& design_;
  std::uint64_t seed_;
  std::vector<Cause> causes_;
};

}  // namespace

std::vector<Cause> diagnose(const School& school, std::span<const std::size_t> layers, const Design& design,
                            std::uint64_t seed, const TrainResult& result) {
  return Doctor{school, layers, design, seed}.examine(result);
}

}  // namespace limpid
