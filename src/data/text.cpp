#include "limpid/data/text.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>
#include <format>
#include <numeric>
#include <vector>

namespace limpid {
namespace {

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

std::string composed(std::string_view text, bool fold_case) {
  std::string result;
  if (is_ascii(text)) {
    result = text;
    for (char& c : result) {
      if (fold_case && c >= 'A' && c <= 'Z') c += 'a' - 'A';
    }
    return result;
  }
  UErrorCode status = U_ZERO_ERROR;
  const auto* form =
      fold_case ? icu::Normalizer2::getNFKCCasefoldInstance(status) : icu::Normalizer2::getNFCInstance(status);
  return form->normalize(icu::UnicodeString::fromUTF8(text), status).toUTF8String(result);
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00a0";
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty()) {
    if (is_space(text.front())) {
      text.remove_prefix(1);
    } else if (is_space(text.back())) {
      text.remove_suffix(1);
    } else if (text.starts_with(no_break_space)) {
      text.remove_prefix(no_break_space.size());
    } else if (text.ends_with(no_break_space)) {
      text.remove_suffix(no_break_space.size());
    } else {
      break;
    }
  }
  return text;
}

std::string folded(std::string_view text) { return composed(text, true); }

std::string category_key(std::string_view label) {
  label = trimmed(label);
  const std::size_t point = label.find_first_not_of("-0123456789");
  if (point != std::string_view::npos && point > 0 && label[point] == '.' && label.back() == '0' &&
      label.find_first_not_of('0', point + 1) == std::string_view::npos) {
    return std::string{label.substr(0, point)};
  }
  std::string key = folded(label);
  const bool is_word = text_length(key) > 2 || key == "no" || key == "да";
  return is_word ? key : composed(label, false);
}

std::size_t text_length(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return !U8_IS_TRAIL(byte); });
}

std::string padded(std::string_view text, std::size_t length) {
  return std::string{text} + std::string(length - std::min(length, text_length(text)), ' ');
}

std::size_t word_length(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t end = 0;
  while (end < text.size()) {
    std::size_t next = end;
    UChar32 point = 0;
    U8_NEXT(bytes, next, text.size(), point);  // NOLINT(bugprone-*): ICU's macro
    const UProperty wanted = end == 0 ? UCHAR_XID_START : UCHAR_XID_CONTINUE;
    if (point != '_' && (point < 0 || u_hasBinaryProperty(point, wanted) == 0)) break;
    end = next;
  }
  return end;
}

std::string in_quotes(std::string_view text, char mark) {
  std::string result{mark};
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == mark || c == '\\') {
      result += {'\\', c};
    } else if (c == '\n') {
      result += "\\n";
    } else if (byte < 0x20 || byte == 0x7f) {
      result += std::format("\\x{:02x}", byte);
    } else {
      result += c;
    }
  }
  return result + mark;
}

std::string joined(std::span<const std::string> parts, std::string_view separator) {
  std::string result;
  for (std::size_t i = 0; i < parts.size(); ++i) result.append(i == 0 ? "" : separator).append(parts[i]);
  return result;
}

std::string listed(std::span<const std::string> items, std::size_t most) {
  std::vector<std::string> shown;
  for (const std::string& item : items.first(std::min(most, items.size()))) shown.push_back(in_quotes(item));
  return joined(shown, ", ") + (items.size() > most ? std::format(" and {} more", items.size() - most) : "");
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : noun.ends_with('s') ? "es" : "s");
}

std::string suggestion(std::string_view typed, std::span<const std::string> choices) {
  constexpr std::size_t longest_compared = 200;
  const std::string wanted = folded(typed.substr(0, longest_compared));
  const std::string* nearest = nullptr;
  std::size_t least = wanted.size() / 3 + 2;
  for (const std::string& choice : choices) {
    const std::string candidate = folded(std::string_view{choice}.substr(0, longest_compared));
    std::size_t distance = edit_distance(wanted, candidate);
    if (wanted.size() > 2 && candidate.starts_with(wanted)) distance = std::min<std::size_t>(distance, 2);
    if (distance < least && distance < wanted.size()) {
      least = distance;
      nearest = &choice;
    }
  }
  if (nearest != nullptr) return std::format("Did you mean {}?", in_quotes(*nearest));
  return choices.empty() ? "" : std::format("The choices are {}.", listed(choices, 12));
}

}  // namespace limpid
