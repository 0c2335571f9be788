#pragma once

#include <map>
#include <string>
#include <vector>

#include "limpid/core/model.hpp"
#include "limpid/core/training/goal.hpp"

namespace limpid {

// Units that an edit cuts off stay in the network until the work ends, so that their identifiers are not used again.

/// The units that feed an answer and are neither leaves nor outputs, each after its sources.
[[nodiscard]] std::vector<UnitId> hidden_units(const Model& model);

/// Those, and then the outputs.
[[nodiscard]] std::vector<UnitId> computing_units(const Model& model);

/// The column that a leaf reads.
[[nodiscard]] const std::string& column_of(const Network& network, const Unit& leaf);

/// Whether a leaf reads this column, or one derived from it.
[[nodiscard]] bool reads(const Network& network, const Unit& leaf, const std::string& column);

/// Whether a pass may cut or snap the link.
[[nodiscard]] bool is_free(const Network& network, const Unit& unit, const Link& link);

/// What each unit that feeds an answer gives on some rows.
class Survey {
 public:
  Survey(const Model& model, const Table& table, std::span<const Row> rows);

  [[nodiscard]] Spread spread(UnitId id) const { return spreads_.at(id); }
  [[nodiscard]] const std::vector<double>& values(UnitId id) const { return values_.at(id); }

  /// Cuts a link, and moves its mean into the bias unless that is frozen.
  void cut(Unit& unit, UnitId source) const;

  /// Cuts every link out of a unit. A product that it feeds goes too.
  void remove_unit(Model& model, UnitId id) const;
  void remove_column(Model& model, const std::string& column) const;

 private:
  std::map<UnitId, std::vector<double>> values_;
  std::map<UnitId, Spread> spreads_;
};

/// The least-squares line from one column of values to another.
struct Line {
  double slope = 0;
  double intercept = 0;
  double correlation = 0;
};

[[nodiscard]] Line fit_line(std::span<const double> from, std::span<const double> to);

}  // namespace limpid
