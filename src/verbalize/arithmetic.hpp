#pragma once

#include <span>
#include <string>
#include <vector>

#include "limpid/data/derived.hpp"
#include "tokens.hpp"

namespace limpid {

/// Reads columns and numbers joined by + - * / ^, with brackets and functions, into postfix order.
[[nodiscard]] std::vector<Operation> parse_arithmetic(Tokens& tokens);

/// With just the brackets that make it read back in the same order.
[[nodiscard]] std::string format_arithmetic(std::span<const Operation> operations);

}  // namespace limpid
