#pragma once

#include <optional>
#include <span>

#include "limpid/core/model.hpp"
#include "rounding.hpp"

namespace limpid {

/// A model of one class target as a plain if-then list, if one gives the same `answers` on the sample's rows
/// with each of the plan's conditions used at most once.
[[nodiscard]] std::optional<Model> as_rule_list(Workshop& shop, Rounded rounded, const Target& target,
                                                std::span<const std::uint32_t> answers);

}  // namespace limpid
