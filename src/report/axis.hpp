#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace limpid {

struct Axis {
  double low = 0;
  double high = 1;

  [[nodiscard]] double share(double value) const { return (value / 2 - low / 2) / (high / 2 - low / 2); }
};

/// Around the finite values, with this share of their range to spare at each end.
[[nodiscard]] inline Axis axis_for(std::vector<double> values, double margin) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return {};
  const auto [low, high] = std::ranges::minmax(values);
  const double room = low == high ? std::max(std::abs(low) / 10, 0.5) : margin * high - margin * low;
  return {low - room, high + room};
}

}  // namespace limpid
