#pragma once

#include "limpid/workbench/project.hpp"

namespace limpid::workbench {

inline constexpr int project_format_version = 1;
inline constexpr std::string_view project_extension = ".limpid-project";

/// Holds every step with its result, and the table's place but none of its cells. Atomic.
void save_project(const Project& project, const std::filesystem::path& path);

/// Looks for a table where it lay relative to the project, and then where it was. If it is at neither, the project
/// opens without it. Throws Error if the file is not a project, is damaged, or has a newer format.
[[nodiscard]] Project load_project(const std::filesystem::path& path);

}  // namespace limpid::workbench
