#pragma once

#include <functional>
#include <optional>
#include <string>

#include "limpid/core/model.hpp"
#include "limpid/data/table.hpp"

namespace limpid {

/// What training and pruning may do to the links inside a fragment.
enum class Freedom { frozen, trainable, prunable };
inline constexpr EnumNames<Freedom, 3> freedom_names{{"frozen", "trainable", "prunable"}};

/// Edits a model. Each edit leaves it valid and voids its scores, or throws Error with the reason and changes nothing.
/// Units keep their identifiers. One that has a name stays when nothing uses it, until it is cut itself.
class Surgeon {
 public:
  /// With a table, which must outlive it, what a cut link gave on average stays in the bias, and merged units are
  /// matched in size. The `rows` count or, by default, those that the model was trained on if the table has some.
  explicit Surgeon(Model model, const Table* table = nullptr, std::span<const Row> rows = {});

  [[nodiscard]] const Model& model() const { return model_; }

  /// A syndrome that needed all of its conditions still does, and no other needs more than it has left.
  void cut_link(UnitId source, UnitId unit);
  void cut_unit(UnitId id);

  /// Syndromes take its conditions to be as they mostly are or, without a table, to fail. A rare one that loses
  /// its guard then goes, instead of holding everywhere.
  void cut_input(const std::string& column);

  /// Leaves the targets, with nothing to answer them.
  void cut_all();

  /// Adds the link if there is none. A syndrome that needed all of its conditions needs a new one too.
  void set_weight(UnitId source, UnitId unit, double weight);

  /// Lets a link come from another source, with the weight that it has.
  void rewire(UnitId source, UnitId unit, UnitId new_source);

  /// The number that a condition or a hinge compares with, how many conditions a syndrome needs, or a cut-off.
  void set_threshold(UnitId id, double value);
  void set_bias(UnitId id, double value);
  void rename(UnitId id, const std::string& name);
  void set_freedom(UnitId id, Freedom freedom);

  /// The users of `old` use `kept` instead.
  void merge(UnitId old, UnitId kept);

  /// Makes an edit that uses new units. `extended` is this model's network with them added, and `columns` are those
  /// that they read. The ones that the edit neither links in nor names are dropped.
  void with_units(Network extended, const Schema& columns, const std::function<void()>& use);

  /// Copies a unit of another model with all that feeds it, so that it gives just what it did there. Names inside it
  /// that are taken get a number. The rows that the other model has seen count as seen.
  /// Without a freedom, its links keep their flags.
  UnitId graft(const Model& from, UnitId root, const std::string& name, std::optional<Freedom> freedom);

  /// Makes the model one that answers with this unit alone: yes or no for a condition, and else a number.
  void extract(UnitId id, const std::string& name);

 private:
  void edit(const std::function<void(Model&)>& change);

  Model model_;
  const Table* table_;
  Rows rows_;
};

/// The wanted name, with a number after it if a unit or a column has it.
[[nodiscard]] std::string free_name(const Model& model, const std::string& wanted);

/// Adds a unit that gives a target's answer, so that a whole model can be grafted: its number, or a condition that
/// holds where the answer is this class. Throws Error for a number that grows by factors.
UnitId add_answer(Model& model, const std::optional<std::string>& label);

}  // namespace limpid
