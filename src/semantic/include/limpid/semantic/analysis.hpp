#pragma once

#include "limpid/semantic/spaces.hpp"

namespace limpid::semantic {

/// Scales are named as `find_scale` takes them.
struct AnalysisOptions {
  Matrix matrix = Matrix::rows;
  std::optional<std::size_t> factors;
  /// The user's own scores: a name, and the scales or the poles that count as high.
  std::vector<std::pair<std::string, std::vector<std::string>>> keys;
  /// A set of scales to judge beside the best ones.
  std::vector<std::string> named;
  /// See `SpaceOptions`.
  std::optional<std::size_t> most;
  std::optional<double> tolerance;
  std::size_t personal = 3;
  std::uint64_t seed = 0;

  /// Reads "NAME=POLE,POLE". Returns whether the text is such.
  bool add_key(std::string_view text);
  bool operator==(const AnalysisOptions&) const = default;
};

struct Analysis {
  Study study;
  Means means;
  std::vector<Agreement> agreement;
  ConceptSpace concepts;
  Factors factors;
  std::vector<Composite> keys;
  std::vector<Comparison> comparisons;
  Spaces spaces;

  /// Those of the reading, the factors and the spaces.
  [[nodiscard]] Notes notes() const;
  /// By concept: the mean of a composite's scores.
  [[nodiscard]] std::vector<double> by_concept(const Composite& composite) const;
  [[nodiscard]] std::vector<std::string> names_of(std::span<const std::size_t> scales) const;
  /// With (R) before those that are mirrored.
  [[nodiscard]] std::vector<std::string> names_of(const Composite& composite) const;
};

/// Throws Error on a bad option, or if it is stopped.
[[nodiscard]] Analysis analyse(Study study, const AnalysisOptions& options, const Work& work = {});

struct TidyTable {
  std::string name;
  Table table;
};

/// Every figure, with a row for each observation.
[[nodiscard]] std::vector<TidyTable> tidy_tables(const Analysis& analysis);

/// The headline figures, and the tidy tables as lists of objects: all but the ratings, their scores and the distances.
[[nodiscard]] std::string to_json(const Analysis& analysis);

}  // namespace limpid::semantic
