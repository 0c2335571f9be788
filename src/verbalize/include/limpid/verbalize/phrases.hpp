#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "limpid/core/model.hpp"

namespace limpid {

/// The number that the phrase for a one-link unit names: 54 in `age >= 54` or `age above 54`.
[[nodiscard]] double threshold_of(const Unit& unit);

/// A column's or unit's name as rule text spells it: in backticks unless it is a plain word.
[[nodiscard]] std::string format_name(std::string_view name);

/// With its sign, as in a table of points.
[[nodiscard]] std::string format_signed(double value);

/// "1 point", "2.5 points".
[[nodiscard]] std::string format_points(double points);

/// The number that a growing target starts from, and how it grows.
[[nodiscard]] std::string format_growth(const Growth& growth);

/// The words for a model's units, shared by rule text, explanations and pictures. The model must outlive it.
class Phrases {
 public:
  explicit Phrases(const Model& model);

  /// The units that need a definition of their own, each after those it uses. Unnamed ones get a letter.
  [[nodiscard]] const std::vector<UnitId>& defined() const { return defined_; }
  [[nodiscard]] bool is_defined(UnitId id) const { return !names_[network_->index(id)].empty(); }

  /// How other statements refer to the unit: by its name, or in place, as in `age >= 54`.
  [[nodiscard]] std::string reference(UnitId id) const;

  /// The unit written in place, whether or not it has a name; nothing if it has no such form.
  [[nodiscard]] std::optional<std::string> in_place(UnitId id) const;

  /// `if age >= 54` or `per age above 54`: what follows a weight.
  [[nodiscard]] std::string term(UnitId id) const;

  /// For a unit that holds if at least so many of its conditions do.
  [[nodiscard]] std::optional<std::size_t> quorum(const Unit& unit) const;

  /// `all of`, `any of` or `at least 2 of`.
  [[nodiscard]] std::string quorum_words(const Unit& unit) const;

  /// Whether the unit counts how many of its conditions hold.
  [[nodiscard]] bool is_count(const Unit& unit) const;

  /// Date columns that no phrase shows to be dates.
  [[nodiscard]] std::vector<std::string> undeclared_dates() const;

 private:
  [[nodiscard]] bool is_gate(const Unit& unit) const;
  [[nodiscard]] bool adds_up_conditions(const Unit& unit) const;
  [[nodiscard]] std::string input_phrase(const Unit& unit, const Input& input) const;
  [[nodiscard]] std::string gate_phrase(const Unit& unit) const;
  [[nodiscard]] std::optional<std::string> chain_phrase(const Unit& unit) const;

  const Model* model_;
  const Network* network_;
  std::vector<UnitId> order_;
  std::vector<UnitId> defined_;
  /// By index in the network; empty for units written in place.
  std::vector<std::string> names_;
};

/// Makes the letters that rule text gives to unnamed units their names, so that they last through edits.
void name_units(Model& model);

}  // namespace limpid
