#pragma once

#include <filesystem>

#include "limpid/data/written.hpp"

namespace limpid {

/// Reads CSV, an SPSS file, a repertory grid in OpenRepGrid's text, or a folder of those as one table.
/// Throws Error, naming the file, on bad input.
[[nodiscard]] WrittenTable read_written(const std::filesystem::path& path, const std::string& encoding = "");

}  // namespace limpid
