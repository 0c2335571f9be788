#include <algorithm>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "semantic/sections.hpp"

namespace limpid::semantic {
namespace {

std::string on_the_data(const Study& study) {
  const std::size_t flagged =
      std::ranges::count_if(study.people, [](const Person& person) { return !person.flags.empty(); });
  const bool has_gaps = std::ranges::any_of(study.profiles, [](const Profile& profile) {
    return std::ranges::any_of(profile.ratings, [](double rating) { return std::isnan(rating); });
  });
  return std::format(
      "{} {} on {} from {} to {}{}.{}{}",
      study.people.size() == 1 ? "The data were one table of ratings of"
                               : std::format("A total of {} respondents rated", study.people.size()),
      counted(study.concepts.size(), "concept"), counted(study.scales.size(), "bipolar scale"),
      format_number(study.low), format_number(study.high),
      study.occasions.size() > 1 ? ", on " + counted(study.occasions.size(), "occasion") : "",
      flagged > 0 ? std::format(" Screening flagged {} as possibly careless; they were retained.", flagged) : "",
      has_gaps ? " Correlations used pairwise-complete ratings; for the networks and factor scores, missing ratings "
                 "were replaced by the concept's mean."
               : "");
}

std::string on_the_factors(const Analysis& analysis) {
  const Factors& factors = analysis.factors;
  if (factors.solutions.empty()) return "";
  return std::format(
      " Pearson correlations among the scales were computed over {}{}. Parallel analysis (100 random tables, 95th "
      "percentile) indicated {} "
      "and {}. We extracted {}{}{}.",
      matrix_words(analysis), std::isnan(factors.kmo) ? "" : std::format(" (KMO = {})", fixed(factors.kmo)),
      counted(factors.parallel_components, "component"), counted(factors.parallel_factors, "factor"),
      counted(factors.components.size(), "principal component"),
      factors.components.size() > 1 ? ", rotated by varimax with Kaiser normalisation" : "",
      factors.components.size() > 1 && factors.solutions.back().method == "minres"
          ? ", and as many minimum-residual factors, rotated by direct oblimin without it"
          : "");
}

std::string on_the_comparisons(const Analysis& analysis) {
  std::string words;
  if (analysis.study.groups.size() > 1)
    words += " Groups were compared on each concept and scale by Welch's t-test, with Hedges' g.";
  if (analysis.study.occasions.size() > 1)
    words += " Occasions were compared on each concept and scale by the paired t-test, with Cohen's dz.";
  return words.empty() ? ""
                       : words +
                             " Holm's correction was applied within each comparison, and structures were compared by "
                             "Tucker's congruence after a Procrustes rotation.";
}

std::string on_the_spaces(const Analysis& analysis) {
  const Spaces& spaces = analysis.spaces;
  if (spaces.sets.empty()) return "";
  std::string words = std::format(
      " For k = 1 to {}, we searched for the k scales from which a pruned network best restores the rest. Hidden units "
      "were kept only where inner "
      "cross-validation favoured them. Root-mean-square errors were estimated by nested cross-validation, holding out "
      "{} ({}) and repeating the choice "
      "of scales in each fold, and were compared with best-subset linear regression and with the mean. The stability "
      "of the choice was assessed in {} "
      "bootstrap resamples.",
      spaces.sets.size(), spaces.concept_folds.empty() ? "respondents" : "concepts",
      spaces.concept_folds.empty() ? spaces.people_folds : spaces.concept_folds, spaces.resamples);
  if (spaces.individuals.people.size() > 1) {
    words += std::format(
        " Personal networks of {} were obtained by shrinking each respondent's means and covariances toward the "
        "group's. A personal "
        "structure is reported where its error on held-out concepts was below the group network's by more than one "
        "standard error.",
        counted(spaces.individuals.size, "scale"));
  }
  return words;
}

}  // namespace

Page::Section methods_section(const Analysis& analysis) {
  Page::Section section{"Methods, as a draft"};
  section.say(on_the_data(analysis.study) + on_the_factors(analysis) + on_the_comparisons(analysis) +
              on_the_spaces(analysis) + " The analysis was done with Limpid " LIMPID_VERSION ".");
  return section;
}

}  // namespace limpid::semantic
