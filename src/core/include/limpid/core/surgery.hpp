#pragma once

#include <span>
#include <vector>

#include "limpid/core/model.hpp"

namespace limpid {

/// Whether a link's weight is part of what its unit means: in a product, from a level, or in a test of one sum.
[[nodiscard]] bool is_structural(const Network& network, const Unit& unit, const Link& link);

/// A condition that holds if so many of the members do. A single member stands for itself.
[[nodiscard]] UnitId add_syndrome(Network& network, std::vector<Link> members, double needed);

/// A condition that holds in just the other rows, those with a gap or a new category included.
[[nodiscard]] UnitId add_opposite(Network& network, UnitId condition);

/// Removes the unit's links from `source`, and adds to its bias what they give when the source is `value`.
void cut_link(Unit& unit, UnitId source, double value);

/// Lets the units that use `old` use `shift + scale * by` in its place. The caller rules out a cycle.
void replace_source(Network& network, UnitId old, UnitId by, double scale = 1, double shift = 0);

/// Moves the values of hidden units that have no links left into the biases of their users.
void fold_constants(Model& model);

/// Copies the roots and all that feeds them into another network, and returns the copies of the roots.
/// Columns are matched by name, and a name that is taken is dropped.
[[nodiscard]] std::vector<UnitId> graft(Network& into, const Network& from, std::span<const UnitId> roots);

/// For each class, adds a condition that holds where these points, taken as the target's outputs, give it.
[[nodiscard]] std::vector<UnitId> add_ballots(Network& network, const Target& target, std::span<const UnitId> points);

/// Removes the units and derived columns that feed none of the roots.
void keep_only(Model& model, std::span<const UnitId> roots);

/// Removes the units and derived columns that no answer depends on, and what is recorded about them.
void drop_unused(Model& model);

}  // namespace limpid
