#pragma once

#include "limpid/data/named.hpp"

namespace limpid {

/// What a unit does to its sum z. Some take the unit's `shape`, c.
enum class Activation {
  linear,
  logistic,     ///< of z / c
  tanh,         ///< of z / c
  softsign,     ///< z / (c + |z|)
  ramp,         ///< z / c, kept between 0 and 1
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

/// Whether it is an S-shaped curve, which the unit's shape widens.
[[nodiscard]] constexpr bool has_width(Activation activation) {
  return activation >= Activation::logistic && activation <= Activation::ramp;
}

[[nodiscard]] constexpr bool takes_shape(Activation activation) {
  return has_width(activation) || activation == Activation::doublings;
}

}  // namespace limpid
