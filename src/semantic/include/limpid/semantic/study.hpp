#pragma once

#include "limpid/data/table.hpp"
#include "limpid/semantic/design.hpp"

namespace limpid::semantic {

/// Well above any real study; past them a study is refused.
inline constexpr std::size_t most_scales = 200;
inline constexpr std::size_t most_concepts = 2000;
inline constexpr std::size_t most_groups = 8;

struct Scale {
  std::string name;
  /// The poles of the low and the high numbers; empty if they are not known.
  std::string left;
  std::string right;
};

/// Splits a name such as "cold - hot". One that shows no poles is kept whole.
[[nodiscard]] Scale parse_scale(std::string_view name);

/// A scale as the user names it: in full, or by a pole.
struct Keyed {
  std::size_t scale = 0;
  /// Whether it was named by its left pole, or with a minus in front.
  bool is_mirrored = false;
};

/// Throws Error unless the name fits just one.
[[nodiscard]] Keyed find_scale(std::span<const Scale> scales, std::string_view name);

/// One person's ratings of one concept on one occasion.
struct Profile {
  std::size_t person = 0;
  std::size_t notion = 0;
  std::size_t occasion = 0;
  /// By scale; NaN where there is none.
  std::vector<double> ratings;
};

struct Person {
  std::string name;
  std::size_t group = 0;
  /// Why their answers may be careless. They stay in the study.
  std::vector<std::string> flags;
};

struct Study {
  std::vector<Person> people;
  std::vector<std::string> concepts;
  std::vector<Scale> scales;
  /// One, without a name, if the study has none.
  std::vector<std::string> groups;
  std::vector<std::string> occasions;
  double low = 0;
  double high = 0;
  std::vector<Profile> profiles;
  /// What was missing, repeated, merged or left out, and the rule that was applied. They quote no free text.
  Notes notes;

  /// "30 people, 15 concepts, 16 scales, -6..6".
  [[nodiscard]] std::string summary() const;
  /// A row for each profile: who, what and when, and then a column for each scale.
  [[nodiscard]] Table table() const;
};

/// The design must be complete. Throws Error on bad input.
[[nodiscard]] Study make_study(const WrittenTable& table, const Design& design);

}  // namespace limpid::semantic
