#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace limpid {

/// The parts between any of the marks, trimmed, and without the empty ones.
[[nodiscard]] std::vector<std::string> split_at(std::string_view text, std::string_view marks);

[[nodiscard]] inline std::vector<std::string> lines_of(std::string_view text) { return split_at(text, "\r\n"); }

}  // namespace limpid
