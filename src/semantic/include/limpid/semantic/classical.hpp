#pragma once

// The figures that reviewers expect of a semantic-differential study. NaN stands where one is undefined.

#include "limpid/data/named.hpp"
#include "limpid/semantic/study.hpp"

namespace limpid::semantic {

/// By row, then by column.
using Grid = std::vector<std::vector<double>>;

struct Mean {
  std::size_t count = 0;
  double mean = missing_number;
  double deviation = missing_number;
  /// Half the width of the 95% interval.
  double margin = missing_number;
};

/// By concept, then by scale. Each person counts once.
using Means = std::vector<std::vector<Mean>>;

/// Of everyone, or of one group or occasion.
[[nodiscard]] Means find_means(const Study& study, std::optional<std::size_t> group = {},
                               std::optional<std::size_t> occasion = {});

/// How far people agree on one scale, as intraclass correlations (Shrout and Fleiss, 1979).
struct Agreement {
  /// For one rater, and for their mean.
  double single = missing_number;
  double average = missing_number;
  /// ICC(2) if everyone rated every concept, and else ICC(1).
  bool is_two_way = false;
};

[[nodiscard]] std::vector<Agreement> find_agreement(const Study& study);

/// Leaves are numbered from 0, and each merger takes the next number.
struct Tree {
  struct Merger {
    std::size_t first = 0;
    std::size_t second = 0;
    double height = 0;
  };

  /// Lowest first.
  std::vector<Merger> mergers;

  /// So that no branches cross.
  [[nodiscard]] std::vector<std::size_t> leaves() const;
  /// Each leaf's cluster, counted from 0 in that order.
  [[nodiscard]] std::vector<std::size_t> cut(std::size_t clusters) const;
};

struct ConceptSpace {
  /// Osgood's D: the Euclidean distance between two concepts' mean profiles.
  Grid distances;
  /// By Ward's method.
  Tree tree;
  /// The cut with the best mean silhouette.
  std::vector<std::size_t> clusters;
  double silhouette = missing_number;
};

[[nodiscard]] ConceptSpace find_concept_space(const Means& means);

/// Which rows are correlated.
enum class Matrix { rows, means, centred };
inline constexpr EnumNames<Matrix, 3> matrix_names{{"rows", "means", "centred"}};

struct Solution {
  /// "principal components" or "minres", and "varimax" or "oblimin".
  std::string method;
  std::string rotation;
  bool is_kaiser_normalised = false;
  /// By scale, then by factor, largest first. After oblimin they are the pattern.
  Grid loadings;
  Grid correlations;
  std::vector<double> communalities;
};

/// Scales that are added up.
struct Composite {
  std::string name;
  std::vector<Keyed> scales;
  /// Cronbach's, and the same for standardised scales.
  double alpha = missing_number;
  double standardised_alpha = missing_number;
  /// By profile: for a component its regression score, and for the user's key the mean of its scales.
  std::vector<double> scores;
};

struct Factors {
  Matrix matrix = Matrix::rows;
  std::size_t rows = 0;
  /// Those of the study that vary. Loadings and adequacies follow this list.
  std::vector<std::size_t> scales;
  std::vector<double> eigenvalues;
  /// Parallel analysis (Horn, 1965): what 95% of random tables stay below, and how many stand above that.
  std::vector<double> random_eigenvalues;
  std::size_t parallel_components = 0;
  std::size_t parallel_factors = 0;
  /// Kaiser, Meyer and Olkin's measure, for all scales and for each, and Bartlett's test.
  double kmo = missing_number;
  std::vector<double> adequacies;
  double bartlett = missing_number;
  double bartlett_degrees = 0;
  double bartlett_p = missing_number;
  /// Principal components with varimax come first. Empty if nothing can be factored.
  std::vector<Solution> solutions;
  /// For each of those components, the scales that load most on it.
  std::vector<Composite> components;
  Notes notes;
};

/// By default as many as parallel analysis finds factors. A matrix that does not allow a figure gets a note.
[[nodiscard]] Factors find_factors(const Study& study, Matrix matrix, std::optional<std::size_t> count);

/// Fills in the reliability and the scores of a composite that the user has named.
void score_key(Composite& key, const Study& study);

/// Two groups, or the same people on two occasions.
struct Comparison {
  struct Test {
    std::size_t notion = 0;
    std::size_t scale = 0;
    Mean first;
    Mean second;
    /// Welch's, or the paired one; of the first less the second.
    double t = missing_number;
    double degrees = missing_number;
    double p = missing_number;
    /// Corrected for all the tests of the comparison.
    double holm = missing_number;
    /// Hedges' g, or Cohen's d of the differences.
    double effect = missing_number;
  };

  bool is_paired = false;
  std::string first;
  std::string second;
  std::vector<Test> tests;
  /// Tucker's, for each varimax component of the first and the second's after a Procrustes rotation to it.
  std::vector<double> congruences;
};

/// Every pair of groups, and of occasions.
[[nodiscard]] std::vector<Comparison> compare(const Study& study, const Factors& factors);

}  // namespace limpid::semantic
