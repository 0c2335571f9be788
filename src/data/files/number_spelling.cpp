#include "number_spelling.hpp"

#include <string>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"

namespace limpid {
namespace {

bool strip_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool strip_minus(std::string_view& text) {
  return strip_prefix(text, "-") || strip_prefix(text, "\u2212") || strip_prefix(text, "\u2013");
}

void strip_unit(std::string_view& text) {
  const std::string_view sign = unit_of(text);
  if (sign.empty() || !(strip_prefix(text, sign) || text.ends_with(sign))) return;
  if (text.ends_with(sign)) text.remove_suffix(sign.size());
  text = trimmed(text);
  for (const std::string_view thin_space : {"\u202f", "\u2009"}) {
    if (text.ends_with(thin_space)) text.remove_suffix(thin_space.size());
  }
}

std::size_t leading_digits(std::string_view text) {
  return std::min(text.find_first_not_of("0123456789"), text.size());
}

}  // namespace

std::string_view unit_of(std::string_view text) {
  for (const std::string_view sign : {"%", "$", "€", "£", "¥", "₽", "₹"}) {
    if (text.find(sign) != std::string_view::npos) return sign;
  }
  return "";
}

std::optional<double> parse_spelled_number(std::string_view text, char decimal_mark) {
  const bool bracketed = text.starts_with('(') && text.ends_with(')');
  if (bracketed) text = trimmed(text.substr(1, text.size() - 2));
  bool negative = bracketed || strip_minus(text);
  if (!negative) strip_prefix(text, "+");
  strip_unit(text);
  negative = negative || strip_minus(text);

  std::string plain{text.substr(0, leading_digits(text))};
  text.remove_prefix(plain.size());
  if (!plain.empty() && plain.size() <= 3 && plain[0] != '0') {
    for (const std::string_view gap : {decimal_mark == '.' ? "," : ".", " ", "\u00a0", "\u202f", "\u2009", "'", "’"}) {
      const std::size_t before = plain.size();
      while (text.starts_with(gap) && leading_digits(text.substr(gap.size())) == 3) {
        plain += text.substr(gap.size(), 3);
        text.remove_prefix(gap.size() + 3);
      }
      if (plain.size() > before) break;
    }
  }
  if (strip_prefix(text, {&decimal_mark, 1})) plain += '.';
  if (plain.empty() || text.find_first_of(".,") != std::string_view::npos) return std::nullopt;
  const auto number = parse_number(plain.append(text));
  return number && negative ? -*number : number;
}

}  // namespace limpid
