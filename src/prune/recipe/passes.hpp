#pragma once

#include "recipe/pruner.hpp"

namespace limpid {

// Each pass with a goal returns how much of it is left; see `Snapshot::unfinished`.

/// Changes only weights. A loss that is to be kept is from then on the lower one.
void retrain_model(Pruner& pruner);

/// Inputs, units, links or biases.
void remove_parts(Pruner& pruner, const Pass& pass);

std::size_t limit_fan_in(Pruner& pruner, const Pass& pass);
void merge_units(Pruner& pruner, const Pass& pass);

/// Adds links, but none to a unit that has `most_fan_in` already.
void regrow_links(Pruner& pruner, const Pass& pass, std::size_t most_fan_in);

/// With `before_hardening`, units are first given values from 0 to 1, as steps and ramps will have.
std::size_t snap_weights(Pruner& pruner, const Pass& pass, bool before_hardening);

/// Into ramps or steps.
std::size_t harden_units(Pruner& pruner, const Pass& pass);

/// Rewrites steps as conditions and syndromes, and gives the weights the fewest digits that keep the condition.
void polish(Pruner& pruner);

}  // namespace limpid
