#pragma once

#include <filesystem>

#include "limpid/data/written.hpp"

namespace limpid {

/// Values that the file declares missing are empty. Errors do not name the file.
[[nodiscard]] WrittenTable read_spss(const std::filesystem::path& path, const std::string& encoding);

}  // namespace limpid
