#pragma once

namespace limpid {

/// Downward from the top left.
struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

}  // namespace limpid
