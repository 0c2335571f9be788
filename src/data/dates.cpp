#include "limpid/data/dates.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <chrono>
#include <cmath>
#include <format>

#include "limpid/data/text.hpp"

namespace limpid {
namespace {

constexpr double seconds_a_day = 86400;

/// A run of digits or a month's name, and the punctuation after it.
struct Part {
  int value = 0;
  std::size_t digits = 0;  ///< None for a name.
  std::string_view separator;
};

std::string_view take_all(std::string_view& text, auto wanted) {
  const std::string_view run = text.substr(0, std::ranges::find_if_not(text, wanted) - text.begin());
  text.remove_prefix(run.size());
  return run;
}

std::optional<Part> take_part(std::string_view& text) {
  constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                    "may",       "june",     "july",     "august",
                                                    "september", "october",  "november", "december"};
  Part part;
  if (const auto digits = take_all(text, [](unsigned char c) { return std::isdigit(c) != 0; }); !digits.empty()) {
    if (digits.size() > 4) return std::nullopt;
    std::from_chars(digits.data(), digits.data() + digits.size(), part.value);
    part.digits = digits.size();
  } else {
    const std::string name = folded(take_all(text, [](unsigned char c) { return std::isalpha(c) != 0; }));
    const auto month = std::ranges::find_if(months, [&](std::string_view full) { return full.starts_with(name); });
    if (name.size() < 3 || month == months.end()) return std::nullopt;
    part.value = static_cast<int>(month - months.begin()) + 1;
  }
  part.separator = take_all(text, [](char c) { return std::string_view{"-/., :"}.find(c) != std::string_view::npos; });
  return part;
}

std::optional<int> parse_time_of_day(std::string_view text) {
  if (text.starts_with('T')) text.remove_prefix(1);
  const auto hour = take_part(text);
  const auto minute = take_part(text);
  if (!hour || !minute || hour->separator != ":" || hour->digits == 0 || minute->digits != 2) return std::nullopt;
  const auto second = minute->separator == ":" ? take_part(text) : Part{};
  if (!second || hour->value > 23 || minute->value > 59 || second->value > 60) return std::nullopt;
  if (second->separator == ".") take_all(text, [](unsigned char c) { return std::isdigit(c) != 0; });
  // The sign of an offset west of Greenwich has been taken for punctuation.
  const bool west = second->separator.ends_with('-') || minute->separator.ends_with('-');
  const std::string rest = (west ? "-" : "") + folded(trimmed(text));
  int hours = hour->value;
  int minutes = minute->value;
  if (rest == "am" || rest == "pm") {
    hours = hours % 12 + (rest == "pm" ? 12 : 0);
  } else if (rest.size() >= 3 && (rest[0] == '+' || rest[0] == '-')) {
    std::string digits = rest.substr(1);
    std::erase(digits, ':');
    if ((digits.size() != 2 && digits.size() != 4) || digits.find_first_not_of("0123456789") != std::string::npos)
      return std::nullopt;
    const int offset = std::stoi(digits) * (digits.size() == 2 ? 100 : 1);
    minutes -= (rest[0] == '+' ? 1 : -1) * (offset / 100 * 60 + offset % 100);
  } else if (!rest.empty() && rest != "z" && rest != "utc") {
    return std::nullopt;
  }
  return 3600 * hours + 60 * minutes + second->value;
}

}  // namespace

std::optional<double> parse_date(std::string_view text, DateOrder order) {
  std::array<Part, 3> parts;
  for (Part& part : parts) {
    const auto taken = take_part(text);
    if (!taken) return std::nullopt;
    part = *taken;
  }
  auto [day, month, year] = parts;
  const bool named = day.digits == 0 || month.digits == 0;
  const std::string_view separator = day.separator;
  if (!named && (separator != month.separator || (separator != "-" && separator != "/" && separator != "."))) {
    return std::nullopt;
  }
  if (day.digits == 4) {
    std::swap(day, year);
  } else if (day.digits == 0 || (!named && separator != "." && order == DateOrder::month_first)) {
    std::swap(day, month);
  }
  // Two-digit years as spreadsheets read them; with points or hyphens they are more often codes.
  if (year.digits == 2 && (named || separator == "/" || (separator == "." && day.digits + month.digits == 4))) {
    year.value += year.value < 30 ? 2000 : 1900;
  } else if (year.digits != 4) {
    return std::nullopt;
  }
  if (day.digits == 0 || day.digits > 2 || month.digits > 2) return std::nullopt;
  const auto date = std::chrono::year{year.value} / month.value / day.value;
  const std::optional<int> seconds = text.empty() ? 0 : parse_time_of_day(text);
  if (!date.ok() || !seconds) return std::nullopt;
  // An offset can move the time into the day before or after.
  const auto time = std::chrono::sys_days{date} + std::chrono::seconds{*seconds};
  const auto midnight = std::chrono::floor<std::chrono::days>(time);
  return static_cast<double>(midnight.time_since_epoch().count()) + (time - midnight).count() / seconds_a_day;
}

std::optional<std::string> format_date(double days) {
  if (!(std::abs(days) < 3e6)) return std::nullopt;
  const double whole = std::floor(days);
  const std::chrono::year_month_day date{std::chrono::sys_days{std::chrono::days{static_cast<long>(whole)}}};
  std::string text = std::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                                 static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  if (const long seconds = std::lround((days - whole) * seconds_a_day); seconds != 0) {
    text += std::format("T{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  }
  return parse_date(text) == days ? std::optional{text} : std::nullopt;
}

}  // namespace limpid
