#include "classical/distributions.hpp"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace limpid::semantic {
namespace {

using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using Student = boost::math::students_t_distribution<double, InDouble>;
using ChiSquared = boost::math::chi_squared_distribution<double, InDouble>;

}  // namespace

Mean mean_of(std::span<const double> values) {
  Mean result{.mean = 0};
  double squares = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    const double step = value - result.mean;
    result.mean += step / ++result.count;
    squares += step * (value - result.mean);
  }
  if (result.count == 0) return {};
  if (result.count == 1) return result;
  result.deviation = std::sqrt(squares / (result.count - 1));
  result.margin = quantile(Student{result.count - 1.0}, 0.975) * result.deviation / std::sqrt(result.count);
  return result;
}

double median_of(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return missing_number;
  const auto middle = values.begin() + values.size() / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

double correlation_of(std::span<const double> a, std::span<const double> b) {
  double count = 0;
  double mean_a = 0;
  double mean_b = 0;
  double aa = 0;
  double ab = 0;
  double bb = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i]) || std::isnan(b[i])) continue;
    const double step_a = a[i] - mean_a;
    const double step_b = b[i] - mean_b;
    mean_a += step_a / ++count;
    mean_b += step_b / count;
    aa += step_a * (a[i] - mean_a);
    ab += step_a * (b[i] - mean_b);
    bb += step_b * (b[i] - mean_b);
  }
  return aa > 0 && bb > 0 ? ab / std::sqrt(aa * bb) : missing_number;
}

double student_p(double t, double degrees) {
  return std::isfinite(t) && degrees > 0 ? 2 * cdf(complement(Student{degrees}, std::abs(t))) : missing_number;
}

double chi_squared_p(double value, double degrees) {
  return std::isfinite(value) && value >= 0 && degrees > 0 ? cdf(complement(ChiSquared{degrees}, value))
                                                           : missing_number;
}

double chi_squared_quantile(double share, double degrees) { return quantile(ChiSquared{degrees}, share); }

}  // namespace limpid::semantic
