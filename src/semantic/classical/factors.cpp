#include "classical/factors.hpp"

#include <algorithm>
#include <numbers>

#include "classical/distributions.hpp"
#include "classical/rotation.hpp"
#include "limpid/data/random.hpp"
#include "limpid/data/text.hpp"
#include "limpid/data/work.hpp"
#include "spaces/ratings.hpp"

namespace limpid::semantic {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr std::size_t random_tables = 100;

std::vector<double> to_vector(const VectorXd& values) { return {values.begin(), values.end()}; }

Grid to_grid(const MatrixXd& matrix) {
  Grid grid;
  for (Index row = 0; row < matrix.rows(); ++row) grid.push_back(to_vector(matrix.row(row)));
  return grid;
}

/// By scale.
Grid columns_of(const Study& study, Matrix matrix) {
  Grid columns(study.scales.size());
  const Means means = matrix == Matrix::means ? find_means(study) : Means{};
  for (std::size_t scale = 0; scale < columns.size(); ++scale) {
    std::vector<double>& column = columns[scale];
    for (const std::vector<Mean>& profile : means) column.push_back(profile[scale].mean);
    if (matrix == Matrix::means) continue;
    std::vector<std::pair<double, double>> by_person(study.people.size());
    for (const Profile& profile : study.profiles) {
      auto& [sum, count] = by_person[profile.person];
      if (!std::isnan(column.emplace_back(profile.ratings[scale])))
        std::tie(sum, count) = std::pair{sum + column.back(), count + 1};
    }
    for (std::size_t row = 0; row < column.size() && matrix == Matrix::centred; ++row)
      column[row] -= by_person[study.profiles[row].person].first / by_person[study.profiles[row].person].second;
  }
  return columns;
}

/// A pair that was never rated together, or does not vary, counts as unrelated.
MatrixXd correlations_of(const Grid& columns, std::span<const std::size_t> scales) {
  MatrixXd correlations = MatrixXd::Identity(scales.size(), scales.size());
  parallel_for(scales.size(), [&](std::size_t i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double correlation = correlation_of(columns[scales[i]], columns[scales[j]]);
      correlations(i, j) = correlations(j, i) = std::isnan(correlation) ? 0 : correlation;
    }
  });
  return correlations;
}

/// Those of independent normal columns, by Bartlett's decomposition, which costs the same for any number of rows.
MatrixXd random_correlations(Index size, Index rows, Random random) {
  MatrixXd root = MatrixXd::Zero(size, std::min(size, rows - 1));
  for (Index j = 0; j < root.cols(); ++j) {
    root(j, j) = std::sqrt(chi_squared_quantile(random.uniform(1e-12, 1), rows - 1 - j));
    for (Index i = j + 1; i < size; ++i) {
      const double radius = std::sqrt(-2 * std::log(random.uniform(1e-300, 1)));
      root(i, j) = radius * std::cos(random.uniform(0, 2 * std::numbers::pi));
    }
  }
  root.rowwise().normalize();
  return root * root.transpose();
}

/// For factors, as in R's psych: with the communalities of one factor on the diagonal.
void run_parallel_analysis(Factors& result, const MatrixXd& correlations) {
  const Index size = correlations.rows();
  const auto eigenvalues = [&](const MatrixXd& matrix, bool of_factors) {
    return spectrum_of(of_factors ? minres_reduced(matrix, 1, size > 50 ? 3 : 25) : matrix).values;
  };
  for (const bool of_factors : {false, true}) {
    MatrixXd random(size, random_tables);
    parallel_for(random_tables, [&](std::size_t i) {
      random.col(i) = eigenvalues(random_correlations(size, result.rows, Random{0, i}), of_factors);
    });
    std::vector<double> limits;
    for (Index i = 0; i < size; ++i) {
      std::vector<double> values = to_vector(random.row(i));
      std::ranges::sort(values);
      limits.push_back(values[random_tables * 95 / 100 - 1]);
    }
    const VectorXd real = eigenvalues(correlations, of_factors);
    std::size_t& count = of_factors ? result.parallel_factors : result.parallel_components;
    while (count < limits.size() && real[count] > limits[count]) ++count;
    if (!of_factors) result.random_eigenvalues = std::move(limits);
  }
}

void test_adequacy(Factors& result, const MatrixXd& correlations, const Spectrum& spectrum) {
  const Index size = correlations.rows();
  const MatrixXd inverse = spectrum.power(-1);
  const VectorXd scale = inverse.diagonal().cwiseSqrt().cwiseInverse();
  const VectorXd partial = (scale.asDiagonal() * inverse * scale.asDiagonal()).rowwise().squaredNorm().array() - 1;
  const VectorXd plain = correlations.rowwise().squaredNorm().array() - 1;
  result.kmo = plain.sum() / (plain.sum() + partial.sum());
  result.adequacies = to_vector(plain.cwiseQuotient(plain + partial));
  result.bartlett = -(result.rows - 1 - (2 * size + 5) / 6.0) * spectrum.values.array().log().sum();
  result.bartlett_degrees = size * (size - 1) / 2.0;
  result.bartlett_p = chi_squared_p(result.bartlett, result.bartlett_degrees);
}

void add_solutions(Factors& result, const char* method, const MatrixXd& loadings) {
  const std::vector<double> communalities = to_vector(loadings.rowwise().squaredNorm());
  const auto add = [&](const char* rotation, bool normalises, const Rotated& rotated) {
    result.solutions.push_back(
        {method, rotation, normalises, to_grid(rotated.loadings), to_grid(rotated.correlations), communalities});
  };
  add("varimax", true, varimax(loadings));
  for (const bool normalises : {false, true}) add("oblimin", normalises, oblimin(loadings, normalises));
}

void find_alpha(Composite& composite, const Grid& columns) {
  const double count = composite.scales.size();
  if (count < 2) return;
  std::vector<double> spreads;
  for (const Keyed& each : composite.scales)
    spreads.push_back((each.is_mirrored ? -1 : 1) * mean_of(columns[each.scale]).deviation);
  double variances = 0;
  double covariances = 0;
  double correlations = 0;
  for (std::size_t i = 0; i < spreads.size(); ++i) {
    variances += spreads[i] * spreads[i];
    for (std::size_t j = 0; j < i; ++j) {
      const double correlation = correlation_of(columns[composite.scales[i].scale], columns[composite.scales[j].scale]);
      covariances += 2 * correlation * spreads[i] * spreads[j];
      correlations += 2 * correlation * std::copysign(1.0, spreads[i] * spreads[j]);
    }
  }
  composite.alpha = count / (count - 1) * covariances / (variances + covariances);
  composite.standardised_alpha = count / (count - 1) * correlations / (count + correlations);
}

void add_components(Factors& result, const Study& study, const Grid& columns, const Spectrum& spectrum, Index count) {
  const MatrixXd loadings = varimax(spectrum.loadings(count)).loadings;
  const Ratings ratings{study, result.scales};
  MatrixXd standardised = ratings.filled(ratings.all());
  const Grid raw = result.matrix == Matrix::centred ? columns_of(study, Matrix::rows) : Grid{};
  for (Index i = 0; i < standardised.cols(); ++i) {
    const std::size_t scale = result.scales[i];
    standardised.col(i) = (standardised.col(i).array() - mean_of((raw.empty() ? columns : raw)[scale]).mean) /
                          mean_of(columns[scale]).deviation;
  }
  const MatrixXd scores = standardised * spectrum.power(-1) * loadings;
  for (Index factor = 0; factor < count; ++factor) {
    Composite component{std::format("component {}", factor + 1)};
    component.scores.assign(study.profiles.size(), missing_number);
    for (Index row = 0; row < scores.rows(); ++row) component.scores[ratings.profiles[row]] = scores(row, factor);
    for (Index i = 0; i < loadings.rows(); ++i) {
      Index strongest = 0;
      loadings.row(i).cwiseAbs().maxCoeff(&strongest);
      if (strongest == factor) component.scales.push_back({result.scales[i], loadings(i, factor) < 0});
    }
    find_alpha(component, columns);
    result.components.push_back(std::move(component));
  }
}

}  // namespace

Factors find_factors(const Study& study, Matrix matrix, std::optional<std::size_t> count) {
  const Grid columns = columns_of(study, matrix);
  Factors result{matrix, columns[0].size()};
  std::vector<std::string> constant;
  for (std::size_t scale = 0; scale < columns.size(); ++scale)
    mean_of(columns[scale]).deviation > 1e-9 ? result.scales.push_back(scale)
                                             : constant.push_back(study.scales[scale].name);
  const Index size = std::ssize(result.scales);
  if (size < 2 || result.rows < 3) {
    result.notes.emplace_back("Nothing can be factored: that takes two scales that vary, and three rows.");
    return result;
  }
  if (!constant.empty())
    result.notes.push_back(std::format("Left out of the correlations for never varying: {}.", listed(constant, 12)));
  const MatrixXd correlations = correlations_of(columns, result.scales);
  const Spectrum spectrum = spectrum_of(correlations);
  const Index rank = (spectrum.values.array() > 1e-8).count();
  result.eigenvalues =
      to_vector(spectrum.values.unaryExpr([](double value) { return std::abs(value) < 1e-10 ? 0 : value; }));
  run_parallel_analysis(result, correlations);
  if (count > static_cast<std::size_t>(rank))
    throw Error{"the correlations allow at most {}.", counted(rank, "factor")};
  const auto identifies = [&](Index factors) { return (size - factors) * (size - factors) >= size + factors; };
  const bool has_factors = rank == size && identifies(result.parallel_factors);
  const Index factors =
      count.value_or(std::clamp<Index>(has_factors ? result.parallel_factors : result.parallel_components, 1, rank));
  add_solutions(result, "principal components", spectrum.loadings(factors));
  add_components(result, study, columns, spectrum, factors);
  if (rank < size) {
    result.notes.push_back(
        std::format("The correlation matrix is singular, as {}, so KMO, Bartlett's test and minres factors are not "
                    "defined. Principal components are.",
                    std::ssize(columns[0]) <= size ? "there are no more rows than scales"
                                                   : "some scales follow from others or are often missing"));
    return result;
  }
  test_adequacy(result, correlations, spectrum);
  if (!identifies(factors)) {
    result.notes.push_back(std::format("{} do not identify {}, so there is no minres solution.", counted(size, "scale"),
                                       counted(factors, "common factor")));
    return result;
  }
  const MatrixXd reduced = minres_reduced(correlations, factors, size > 50 ? 200 : 3000);
  add_solutions(result, "minres", spectrum_of(reduced).loadings(factors));
  if (reduced.diagonal().maxCoeff() > 0.99)
    result.notes.emplace_back("A minres communality reaches 1 (a Heywood case), so that solution is doubtful.");
  return result;
}

void score_key(Composite& key, const Study& study) {
  find_alpha(key, columns_of(study, Matrix::rows));
  for (const Profile& profile : study.profiles) {
    double sum = 0;
    std::size_t count = 0;
    for (const auto& [scale, is_mirrored] : key.scales) {
      if (std::isnan(profile.ratings[scale])) continue;
      sum += is_mirrored ? study.low + study.high - profile.ratings[scale] : profile.ratings[scale];
      ++count;
    }
    key.scores.push_back(2 * count >= key.scales.size() ? sum / count : missing_number);
  }
}

std::vector<double> congruences(const Study& first, const Study& second, const Factors& whole) {
  const Index count = std::ssize(whole.components);
  std::vector<MatrixXd> loadings;
  for (const Study* part : {&first, &second}) {
    if (count == 0 || std::ssize(part->profiles) <= count + 1) return {};
    loadings.push_back(spectrum_of(correlations_of(columns_of(*part, whole.matrix), whole.scales)).loadings(count));
  }
  const MatrixXd reference = varimax(loadings[0]).loadings;
  const MatrixXd turned = procrustes(loadings[1], reference);
  return to_vector(reference.colwise().normalized().cwiseProduct(turned.colwise().normalized()).colwise().sum());
}

}  // namespace limpid::semantic
