#pragma once

#include "limpid/data/named.hpp"

namespace limpid {

/// What a unit does to its sum z. Two of them take the unit's `shape`, c.
enum class Activation {
  linear,
  logistic,
  tanh,
  softsign,     ///< z / (c + |z|)
  ramp,         ///< z, kept between 0 and 1
  hinge,        ///< z if positive, else 0
  step,         ///< 1 if z >= 0, else 0
  strict_step,  ///< 1 if z > 0, else 0
  doublings,    ///< log2(z / c) above c, else 0
};

inline constexpr EnumNames<Activation, 9> activation_names{
    {"linear", "logistic", "tanh", "softsign", "ramp", "hinge", "step", "strict_step", "doublings"}};

[[nodiscard]] constexpr bool is_step(Activation activation) {
  return activation == Activation::step || activation == Activation::strict_step;
}

[[nodiscard]] constexpr bool takes_shape(Activation activation) {
  return activation == Activation::softsign || activation == Activation::doublings;
}

}  // namespace limpid
