#include "limpid/data/decimal.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <format>
#include <numeric>

namespace limpid {

std::string format_number(double value) {
  if (value == 0) return "0";
  const bool plain = std::abs(value) >= 1e-7 && std::abs(value) < 1e15;
  std::array<char, 48> buffer{};
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, format).ptr};
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

double round_to_power(double value, int exponent) {
  // Powers of ten up to 10^22 are exact, so one rounded operation gives what the text would.
  static constexpr auto powers = [] {
    std::array<double, 23> table{1};
    for (std::size_t i = 1; i < table.size(); ++i) table[i] = 10 * table[i - 1];
    return table;
  }();
  const auto size = static_cast<std::size_t>(std::abs(exponent));
  const double power = size < powers.size() ? powers[size] : std::pow(10.0, size);
  const double steps = std::round(exponent < 0 ? value * power : value / power) + 0.0;
  if (!(std::abs(steps) < 1e15)) return value;
  if (size < powers.size()) return exponent < 0 ? steps / power : steps * power;
  return parse_number(std::format("{:.0f}e{}", steps, exponent)).value_or(value);
}

int leading_power(double value) { return static_cast<int>(std::floor(std::log10(std::abs(value)))); }

double round_to_digits(double value, int significant_digits) {
  if (!std::isfinite(value)) return value;
  return value == 0 ? 0 : round_to_power(value, leading_power(value) + 1 - significant_digits);
}

double roundest_between(double low, double high) {
  if (low <= 0 && high >= 0) return 0;
  const double middle = std::midpoint(low, high);
  const int first = leading_power(middle) + 1;
  for (int exponent = first; exponent > first - 16; --exponent) {
    const double candidate = round_to_power(middle, exponent);
    if (candidate >= low && candidate <= high) return candidate;
  }
  return middle;
}

std::vector<double> round_steps(double low, double high, double count) {
  const double exact = std::max(high / count - low / count, 1e-300);
  const int power = leading_power(exact);
  const double unit = std::pow(10.0, power);
  const double step = unit * (exact <= 1.4 * unit ? 1 : exact <= 3 * unit ? 2 : exact <= 7 * unit ? 5 : 10);
  std::vector<double> steps;
  for (int i = 0; i <= 2 * count && (std::ceil(low / step) + i) * step <= high + step * 1e-9; ++i)
    steps.push_back(round_to_power((std::ceil(low / step) + i) * step, power) + 0.0);
  return steps;
}

std::string format_percent(double share, int decimals) {
  const double step = std::pow(10.0, -decimals);
  if (share > 0 && 100 * share < step / 2) return std::format("under {:.{}f}%", step, decimals);
  if (share < 1 && 100 * share >= 100 - step / 2) return std::format("over {:.{}f}%", 100 - step, decimals);
  return std::format("{:.{}f}%", 100 * share, decimals);
}

}  // namespace limpid
