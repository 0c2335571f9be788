#pragma once

#include <map>
#include <span>
#include <vector>

#include "limpid/core/model.hpp"
#include "limpid/core/training/engine.hpp"

namespace limpid {

/// What training does to a link that has a set of allowed weights.
enum class Allowed {
  ends_on_one,
  /// It stays on the one that it has.
  is_held,
};

/// Turns models into plans on given rows, and trained weights back into the user's units.
/// The models may differ in anything but their targets, and what an input or cell unit of a given identifier reads.
class Compiler {
 public:
  /// `weights` go with `rows`. The table must outlive it. Throws Error if it does not fit the model's targets.
  Compiler(const Model& model, const Table& table, Rows rows, std::span<const double> weights);

  Goal goal;

  /// A unit's node has a term for each of its links, in order. What follows refers to the latest plan.
  [[nodiscard]] Plan compile(const Model& model, Allowed allowed);

  /// Only movable weights are written, so the rest keep every digit.
  void write_back(const Engine& engine, Network& network) const;

  [[nodiscard]] std::size_t node_of(UnitId id) const { return nodes_.at(id); }
  [[nodiscard]] UnitId unit_of(std::size_t node) const { return units_[node]; }

  /// A unit's sum is this times its node's, but for a constant.
  [[nodiscard]] double sum_scale(UnitId id) const { return sums_.at(id).scale; }

  /// The same for its value.
  [[nodiscard]] double value_scale(UnitId id) const { return values_.at(id).scale; }

 private:
  /// In the user's units, a quantity is `shift + scale *` that in the plan.
  struct Scaling {
    double shift = 0;
    double scale = 1;
  };

  /// A bias that cannot move cannot make up for a shift either, so each leaf has a signal without one too.
  struct Signals {
    std::shared_ptr<const Signal> shifted;
    std::shared_ptr<const Signal> plain;
  };

  void read_signals(const Network& network, std::span<const UnitId> leaves);
  void scale_outputs(const Model& model);
  void scale_hidden(const Unit& unit);
  [[nodiscard]] double shift_for(const Unit& unit, const Link& link) const;

  const Table* table_;
  Rows rows_;
  std::map<UnitId, Signals> signals_;
  std::map<UnitId, Scaling> sums_;
  std::map<UnitId, Scaling> values_;
  std::vector<UnitId> units_;
  std::map<UnitId, std::size_t> nodes_;
};

}  // namespace limpid
