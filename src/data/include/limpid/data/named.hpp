#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace limpid {

/// The spelling of each value of an enum, in the order of declaration. Files and options use these words.
template <typename Enum, std::size_t Count>
struct EnumNames {
  std::array<std::string_view, Count> words;

  [[nodiscard]] constexpr std::string_view operator[](Enum value) const {
    return words.at(static_cast<std::size_t>(value));
  }

  [[nodiscard]] constexpr std::optional<Enum> find(std::string_view word) const {
    for (std::size_t i = 0; i < Count; ++i) {
      if (words[i] == word) return static_cast<Enum>(i);
    }
    return std::nullopt;
  }
};

}  // namespace limpid
