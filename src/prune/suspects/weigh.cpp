#include <algorithm>
#include <numeric>

#include "suspects/panel.hpp"

namespace limpid {
namespace {

/// The few weights are fitted on an even sample of about this many rows.
constexpr std::size_t most_rows_weighed = 2500;

/// A class is flagged if it is this many times less likely than the others are on average.
constexpr float flagging_odds = 3;

/// Above 1, since models that learn from wrong labels are less sure than they could be.
constexpr double usual_total_weight = 1.8;

/// A number is flagged from this many usual errors on.
constexpr float flagging_errors = 4.5F;

/// Labels are right but for a share `noise` that are any other class. The true chances are the product of the
/// opinions' chances, each raised to its weight.
class LabelModel {
 public:
  LabelModel(const Problem& problem, std::span<const Opinion> opinions)
      : problem_{problem},
        classes_{problem.targets[0].outputs()},
        weights_(opinions.size(), usual_total_weight / opinions.size()) {
    for (const Opinion& opinion : opinions) {
      std::ranges::transform(opinion, logs_.emplace_back(opinion.size()).begin(),
                             [](float chance) { return std::log(chance + 0.005F); });
    }
  }

  Verdicts fit() && {
    Survey now = survey(weights_);
    // The weights go by Gauss-Newton steps, and the noise by expectation-maximisation.
    for (int step = 0; step < 12; ++step) {
      const std::vector<double> direction = now.expansion.newton_step(0.01);
      for (const double length : {1.0, 0.3, 0.1}) {
        std::vector<double> trial = weights_;
        for (std::size_t m = 0; m < trial.size(); ++m) trial[m] = std::max(trial[m] + length * direction[m], 0.0);
        if (const Survey next = survey(trial); next.loss < now.loss) {
          std::tie(weights_, now) = std::pair{trial, next};
          break;
        }
      }
      noise_ = now.noise;
      now = survey(weights_);
    }
    Verdicts verdicts{.expected = Opinion(problem_.rows.size() * classes_)};
    for (std::size_t i = 0; i < problem_.rows.size(); ++i) {
      const std::span chances{&verdicts.expected[i * classes_], classes_};
      find_chances(weights_, i, chances);
      const double against = (1 - chances[label(i)]) / (classes_ - 1);
      verdicts.suspicions.push_back(against / (against + flagging_odds * chances[label(i)]));
    }
    return verdicts;
  }

 private:
  struct Survey {
    double loss = 0;
    Expansion expansion;

    /// The share of labels that seem to be wrong.
    double noise = 0;
  };

  [[nodiscard]] std::uint32_t label(std::size_t i) const { return problem_.targets[0].column.codes[problem_.rows[i]]; }

  void find_chances(std::span<const double> weights, std::size_t i, std::span<float> chances) const {
    std::ranges::fill(chances, 0);
    for (std::size_t m = 0; m < weights.size(); ++m) {
      for (std::size_t k = 0; k < classes_; ++k) chances[k] += weights[m] * logs_[m][i * classes_ + k];
    }
    const float most = std::ranges::max(chances);
    for (float& chance : chances) chance = std::exp(std::max(chance - most, -30.0F));
    const float total = std::reduce(chances.begin(), chances.end());
    for (float& chance : chances) chance /= total;
  }

  /// The loss of the given labels. Weights are drawn towards a common one, and the noise towards one label in ten.
  [[nodiscard]] Survey survey(const std::vector<double>& weights) const {
    const std::size_t size = weights.size();
    const std::size_t rows = problem_.rows.size();
    Survey result{.expansion = {weights, std::vector<double>(size), std::vector<double>(size * size)}};
    const double usual = usual_total_weight / size;
    const double stiffness = 2 / usual;
    for (std::size_t m = 0; m < size; ++m) {
      result.loss += stiffness * std::pow(weights[m] - usual, 2) / 2;
      result.expansion.gradient[m] = stiffness * (weights[m] - usual);
      result.expansion.curvature[m * size + m] = stiffness;
    }
    std::vector<float> chances(classes_);
    std::vector<double> slopes(size);
    double count = 100;
    double wrong = 0.1 * count;
    for (std::size_t i = 0; i < rows; i += 1 + rows / most_rows_weighed, ++count) {
      find_chances(weights, i, chances);
      const double chance = chances[label(i)];
      const double swap = noise_ / (classes_ - 1);
      const double likelihood = (1 - noise_) * chance + swap * (1 - chance);
      result.loss -= std::log(likelihood);
      wrong += swap * (1 - chance) / likelihood;
      for (std::size_t m = 0; m < size; ++m) {
        const float* logs = &logs_[m][i * classes_];
        slopes[m] = (1 - noise_ - swap) * chance / likelihood *
                    (logs[label(i)] - std::inner_product(chances.begin(), chances.end(), logs, 0.0F));
        result.expansion.gradient[m] -= slopes[m];
      }
      for (std::size_t cell = 0; cell < size * size; ++cell)
        result.expansion.curvature[cell] += slopes[cell / size] * slopes[cell % size];
    }
    result.noise = std::min(wrong / count, 0.25);
    return result;
  }

  const Problem& problem_;
  std::size_t classes_;
  std::vector<std::vector<float>> logs_;
  std::vector<double> weights_;
  double noise_ = 0.1;
};

/// As for a normal distribution, from the size below which two thirds of the errors lie.
float usual_error(std::vector<float> sizes) {
  const auto place = sizes.begin() + 2 * sizes.size() / 3;
  std::ranges::nth_element(sizes, place);
  return *place / 0.967F;
}

Verdicts weigh_numbers(const Problem& problem, std::span<const Opinion> opinions) {
  const std::size_t rows = problem.rows.size();
  const auto misses = [&](const Opinion& opinion) {
    std::vector<float> sizes;
    for (std::size_t i = 0; i < rows; ++i)
      sizes.push_back(std::abs(problem.targets[0].standardised(problem.rows[i]) - opinion[i]));
    return sizes;
  };
  std::vector<double> weights;
  for (const Opinion& opinion : opinions) weights.push_back(std::pow(usual_error(misses(opinion)) + 1e-6, -4));
  const double total = std::reduce(weights.begin(), weights.end());
  Verdicts verdicts{.expected = Opinion(rows), .errors = std::vector<float>(rows)};
  for (std::size_t m = 0; m < opinions.size(); ++m) {
    for (std::size_t i = 0; i < rows; ++i) verdicts.expected[i] += weights[m] / total * opinions[m][i];
  }

  // Errors often grow with the number, so each band of expected values has its own usual error.
  const std::vector<float> sizes = misses(verdicts.expected);
  std::vector<std::size_t> order(rows);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return verdicts.expected[i]; });
  const float overall = usual_error(sizes);
  const std::size_t bands = std::clamp<std::size_t>(rows / 60, 1, 20);
  for (std::size_t band = 0; band < bands; ++band) {
    const std::span members{order.begin() + band * rows / bands, order.begin() + (band + 1) * rows / bands};
    std::vector<float> own;
    for (const std::size_t i : members) own.push_back(sizes[i]);
    const float usual = std::max(std::lerp(usual_error(own), overall, 0.25F), 0.01F);
    for (const std::size_t i : members) {
      // Where the opinions differ, it is the models that are in doubt.
      double doubt = 0;
      for (std::size_t m = 0; m < opinions.size(); ++m)
        doubt += weights[m] / total * std::pow(opinions[m][i] - verdicts.expected[i], 2);
      verdicts.errors[i] = std::sqrt(0.8 * usual * usual + doubt);
    }
  }
  for (std::size_t i = 0; i < rows; ++i) {
    const double strength = std::pow(sizes[i] / (flagging_errors * verdicts.errors[i]), 4);
    verdicts.suspicions.push_back(strength / (1 + strength));
  }
  return verdicts;
}

}  // namespace

Verdicts weigh_opinions(const Problem& problem, std::span<const Opinion> opinions) {
  return problem.targets[0].task == Task::classes ? LabelModel{problem, opinions}.fit()
                                                  : weigh_numbers(problem, opinions);
}

}  // namespace limpid
