#pragma once

#include <string>

#include "limpid/report/diagram.hpp"

namespace limpid {

/// The network in Graphviz's language, from the tests on columns at the left to the answers at the right.
[[nodiscard]] std::string to_dot(const Model& model);

/// The same, drawn. Any places are in points, for every node of the model's diagram; without them it is laid out.
[[nodiscard]] std::string to_svg(const Model& model, const Places& places = {});
[[nodiscard]] std::string to_png(const Model& model, const Places& places = {});

}  // namespace limpid
