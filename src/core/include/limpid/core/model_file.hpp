#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "limpid/core/model.hpp"

namespace limpid {

inline constexpr int model_format_version = 2;

[[nodiscard]] std::string model_to_json(const Model& model);

/// Throws Error if the text is not a model, is damaged, or has a newer format.
[[nodiscard]] Model model_from_json(std::string_view json);

/// Atomic: the file is either the new model or what it was before.
void save_model(const Model& model, const std::filesystem::path& path);

[[nodiscard]] Model load_model(const std::filesystem::path& path);

}  // namespace limpid
