#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace limpid {

/// The whole file; `-` is standard input. Throws Error with the system's reason.
[[nodiscard]] std::string read_bytes(const std::filesystem::path& path);

/// Replaces the file in one step, so that a crash or a full disk leaves the previous one whole.
void write_atomically(const std::filesystem::path& path, std::string_view bytes);

}  // namespace limpid
