#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "limpid/core/activation.hpp"
#include "limpid/data/derived.hpp"

namespace limpid {

/// Stays with a unit for life, whatever is cut around it.
enum class UnitId : std::uint32_t {};

/// Sums this close count as equal, as they would on paper: 0.1 + 0.7 reaches a cut-off of 0.8.
/// Cells are compared exactly.
inline constexpr double sum_tolerance = 1e-9;

/// What an input unit reads from its column.
struct Input {
  enum class Reading { number, among, not_among, missing, present };

  std::string column;
  Reading reading = Reading::number;

  /// For `among` and `not_among`. A category never seen before is not among them.
  std::vector<std::string> categories;

  [[nodiscard]] bool tests_presence() const { return reading == Reading::missing || reading == Reading::present; }

  bool operator==(const Input&) const = default;
};

inline constexpr EnumNames<Input::Reading, 5> reading_names{{"number", "among", "not_among", "missing", "present"}};

struct Link {
  UnitId source{};
  double weight = 1;

  /// Training and pruning leave it as it is.
  bool frozen = false;

  /// Pruning leaves the link in place.
  bool is_protected = false;

  /// If not empty, training ends on one of these weights.
  std::vector<double> allowed;

  /// The value itself if any is allowed.
  [[nodiscard]] double nearest_allowed(double value) const;

  bool operator==(const Link&) const = default;
};

enum class Combination {
  sum,
  /// An amount where a condition holds, and else 0: two links of weight 1, in that order, and no bias.
  product,
};
inline constexpr EnumNames<Combination, 2> combination_names{{"sum", "product"}};

/// Either reads a column, or computes `activation(bias + weight * source + ...)` from left to right.
/// A missing number adds nothing to a sum.
struct Unit {
  UnitId id{};
  std::string name;
  std::optional<Input> input;
  Activation activation = Activation::linear;
  double shape = 1;
  double bias = 0;
  std::vector<Link> links;

  /// The unit's value where its cell is missing. Only for tests of categories, and for *cell units*, which it marks:
  /// those with one link of weight 1 or -1 from a number, such as `age >= 54` or `age above 54`.
  std::optional<double> if_missing;

  Combination combination = Combination::sum;

  /// Training leaves the bias as it is. So it does if all the links are frozen.
  bool frozen_bias = false;

  /// From 2 up, marks the sum that this level adds to an output.
  std::size_t level = 0;

  [[nodiscard]] bool is_product() const { return combination == Combination::product; }
  [[nodiscard]] bool reads_number() const { return input && input->reading == Input::Reading::number; }
  [[nodiscard]] bool is_cell_unit() const { return !input && if_missing; }

  /// Whether the value depends on one cell and on no weight that could be trained.
  [[nodiscard]] bool is_leaf() const { return input || if_missing; }

  [[nodiscard]] bool has_fixed_bias() const;

  /// Whether the value is always 0 or 1.
  [[nodiscard]] bool is_condition() const { return input ? !reads_number() : is_step(activation); }

  bool operator==(const Unit&) const = default;
};

/// A directed acyclic graph of units. `graph.hpp` checks and orders it.
class Network {
 public:
  Network() = default;

  /// Keeps the units' identifiers. Throws Error if two share one.
  explicit Network(std::vector<Unit> units);

  /// Gives the unit a new identifier.
  UnitId add(Unit unit);

  /// The input unit for a column's number, which is added if there is none yet.
  UnitId number_input(const std::string& column);

  /// The unit's place in `units()`. Throws Error if there is no such unit.
  [[nodiscard]] std::size_t index(UnitId id) const;

  [[nodiscard]] const Unit& operator[](UnitId id) const { return units_[index(id)]; }
  [[nodiscard]] Unit& operator[](UnitId id) { return units_[index(id)]; }

  /// In order of identifier.
  [[nodiscard]] const std::vector<Unit>& units() const { return units_; }

  /// Null if the column is a table's own.
  [[nodiscard]] const Derived* find_derived(const std::string& column) const;

  /// The table's own columns behind one that a unit reads.
  [[nodiscard]] std::vector<std::string> sources_of(const std::string& column) const;

  /// Columns that input units read, and that are worked out whether or not a table has them.
  std::vector<Derived> derived;

  bool operator==(const Network&) const = default;

 private:
  std::vector<Unit> units_;
};

}  // namespace limpid
