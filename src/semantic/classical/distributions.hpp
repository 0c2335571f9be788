#pragma once

#include <span>
#include <vector>

#include "limpid/semantic/classical.hpp"

namespace limpid::semantic {

// NaN among the values is passed over, and NaN comes back where a figure is undefined.

[[nodiscard]] Mean mean_of(std::span<const double> values);
[[nodiscard]] double median_of(std::vector<double> values);
/// Over the places where both have a value.
[[nodiscard]] double correlation_of(std::span<const double> a, std::span<const double> b);

/// Two-sided.
[[nodiscard]] double student_p(double t, double degrees);
[[nodiscard]] double chi_squared_p(double value, double degrees);
[[nodiscard]] double chi_squared_quantile(double share, double degrees);

}  // namespace limpid::semantic
