#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace limpid {

/// The shortest text that reads back as exactly this number; in plain digits unless it is huge or tiny.
[[nodiscard]] std::string format_number(double value);

/// A finite number written with a point and nothing else around it.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

/// The nearest multiple of 10^exponent, as the double that its decimal text reads as.
[[nodiscard]] double round_to_power(double value, int exponent);

[[nodiscard]] double round_to_digits(double value, int significant_digits);

/// The power of ten of the first digit; `value` is not zero.
[[nodiscard]] int leading_power(double value);

/// The roundest number from `low` to `high`, ends included; of equally round ones, the most central.
[[nodiscard]] double roundest_between(double low, double high);

/// About `count` multiples of 1, 2 or 5 times a power of ten, from `low` to `high`, which is greater.
[[nodiscard]] std::vector<double> round_steps(double low, double high, double count);

/// 0.938 as "93.8%". A share strictly between 0 and 1 never shows as 0% or 100%.
[[nodiscard]] std::string format_percent(double share, int decimals = 0);

}  // namespace limpid
