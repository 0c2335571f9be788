#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "limpid/data/named.hpp"

namespace limpid {

enum class DateOrder { day_first, month_first };
inline constexpr EnumNames<DateOrder, 2> date_order_names{{"day-first", "month-first"}};

/// Days since 1970-01-01, with the time of day, in UTC if it has an offset, as a fraction. `order` matters only to
/// spellings such as 03/04/2020; 2020-04-03, 03.04.2020 and 3 Apr 2020 have one meaning.
[[nodiscard]] std::optional<double> parse_date(std::string_view text, DateOrder order = DateOrder::day_first);

/// 2020-04-03 or 2020-04-03T12:30:00; nothing if no such text reads back as exactly `days`.
[[nodiscard]] std::optional<std::string> format_date(double days);

}  // namespace limpid
