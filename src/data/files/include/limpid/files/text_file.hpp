#pragma once

#include <filesystem>
#include <string>

namespace limpid {

/// The file as UTF-8. A byte-order mark decides the encoding, else `encoding`, else UTF-8.
/// Throws Error with the line of the first bytes that do not decode.
[[nodiscard]] std::string read_text(const std::filesystem::path& path, const std::string& encoding = "");

}  // namespace limpid
