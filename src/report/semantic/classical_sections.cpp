#include <algorithm>
#include <numeric>

#include "limpid/data/text.hpp"
#include "limpid/report/chart.hpp"
#include "semantic/figures.hpp"
#include "semantic/sections.hpp"

namespace limpid::semantic {
namespace {

constexpr std::size_t most_concepts_drawn = 60;
constexpr std::size_t most_profiles_open = 18;
constexpr std::size_t most_tests_shown = 40;

/// Scales are sorted by the factor that they load most on.
Figure loadings_figure(const Analysis& analysis, const Solution& solution) {
  const auto place = [&](std::size_t i) {
    const std::vector<double>& row = solution.loadings[i];
    const auto strongest = std::ranges::max_element(row, {}, [](double each) { return std::abs(each); });
    return std::pair{strongest - row.begin(), -std::abs(*strongest)};
  };
  std::vector<std::size_t> order(solution.loadings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, place);
  HeatMap map;
  for (std::size_t factor = 1; factor <= solution.correlations.size(); ++factor)
    map.columns.push_back(std::to_string(factor));
  map.columns.emplace_back("h²");
  for (const std::size_t i : order) {
    map.rows.push_back(analysis.study.scales[analysis.factors.scales[i]].name);
    map.values.emplace_back(solution.loadings[i]).push_back(0);
    map.words.emplace_back();
    for (const double loading : solution.loadings[i]) map.words.back().push_back(fixed(loading));
    map.words.back().push_back(fixed(solution.communalities[i]));
  }
  return heat_figure(map);
}

std::string solution_words(const Solution& solution) {
  std::string words =
      std::format("{} of {}, {} {} Kaiser normalisation", solution.rotation == "varimax" ? "Loadings" : "Pattern",
                  solution.method == "minres" ? "minres factors" : solution.method, solution.rotation,
                  solution.is_kaiser_normalised ? "with" : "without");
  std::vector<std::string> correlations;
  for (std::size_t i = 0; i < solution.correlations.size() && solution.rotation != "varimax"; ++i) {
    for (std::size_t j = i + 1; j < solution.correlations.size(); ++j)
      correlations.push_back(std::format("{}–{}: {}", i + 1, j + 1, fixed(solution.correlations[i][j])));
  }
  return correlations.empty() || correlations.size() > 10
             ? words
             : std::format("{}. Correlations {}", words, joined(correlations, ", "));
}

void add_composites(Page::Section& section, const Analysis& analysis) {
  Cells alphas{{"score", "alpha", "standardised", "scales; (R) is reversed"}};
  Cells scores{{"concept"}};
  for (const std::string& name : analysis.study.concepts) scores.push_back({name});
  for (const std::vector<Composite>* kind : {&analysis.factors.components, &analysis.keys}) {
    for (const Composite& each : *kind) {
      alphas.push_back(
          {each.name, fixed(each.alpha), fixed(each.standardised_alpha), joined(analysis.names_of(each), "; ")});
      scores[0].push_back(each.name);
      for (std::size_t row = 1; const double mean : analysis.by_concept(each)) scores[row++].push_back(fixed(mean));
    }
  }
  if (alphas.size() == 1) return;
  section.blocks.emplace_back(
      Page::Listing{"Cronbach's alpha of the scales that load most on each component, and of any keys", alphas});
  section.blocks.emplace_back(Page::Listing{
      "Each concept's mean scores: standardised for components, and in scale points for keys", scores, true});
}

Page::Listing tests_listing(const Analysis& analysis, const Comparison& comparison) {
  std::vector<Comparison::Test> tests = comparison.tests;
  std::erase_if(tests, [](const Comparison::Test& test) { return std::isnan(test.p); });
  std::ranges::stable_sort(tests, {}, &Comparison::Test::p);
  const std::size_t significant =
      std::ranges::count_if(tests, [](const Comparison::Test& test) { return test.holm < 0.05; });
  tests.resize(std::min(tests.size(), std::clamp<std::size_t>(significant, 10, most_tests_shown)));
  Cells cells{{"concept", "scale", comparison.first, comparison.second, "t", "df", "p", "Holm's p",
               comparison.is_paired ? "Cohen's dz" : "Hedges' g"}};
  for (const Comparison::Test& test : tests) {
    cells.push_back({analysis.study.concepts[test.notion], analysis.study.scales[test.scale].name,
                     fixed(test.first.mean), fixed(test.second.mean), fixed(test.t), fixed(test.degrees, 1),
                     p_value(test.p), p_value(test.holm), fixed(test.effect)});
  }
  return {std::format("The {} clearest differences; the tidy tables have them all", tests.size()), cells};
}

}  // namespace

std::string matrix_words(const Analysis& analysis) {
  const Factors& factors = analysis.factors;
  if (factors.matrix == Matrix::means) return std::format("the mean profiles of {}", counted(factors.rows, "concept"));
  return std::format("{}, one for each person and concept{}, {}", counted(factors.rows, "row"),
                     analysis.study.occasions.size() > 1 ? " and occasion" : "",
                     factors.matrix == Matrix::centred ? "centred on each person's mean" : "uncentred");
}

std::string factors_words(const Analysis& analysis) {
  const Factors& factors = analysis.factors;
  const std::size_t count = factors.components.size();
  const double share = std::accumulate(factors.eigenvalues.begin(), factors.eigenvalues.begin() + count, 0.0) /
                       factors.eigenvalues.size();
  return std::format("Parallel analysis suggests {} and {}. {} {} {}% of the variance.",
                     counted(factors.parallel_components, "component"),
                     counted(factors.parallel_factors, "common factor"), counted(count, "principal component"),
                     count == 1 ? "explains" : "explain", fixed(100 * share, 1));
}

std::string comparison_words(const Comparison& comparison) {
  const std::size_t tested =
      std::ranges::count_if(comparison.tests, [](const Comparison::Test& test) { return !std::isnan(test.p); });
  const std::size_t significant =
      std::ranges::count_if(comparison.tests, [](const Comparison::Test& test) { return test.holm < 0.05; });
  if (tested == 0)
    return std::format("{} and {} cannot be compared: {}", in_quotes(comparison.first), in_quotes(comparison.second),
                       comparison.is_paired
                           ? "too few people rated a concept both times. Check which column names the respondents."
                           : "too few people in each rated the same concepts.");
  const std::size_t untested = comparison.tests.size() - tested;
  return std::format(
      "{} and {} differ in {} of {} pairs of a concept and a scale ({}, Holm's p < 0.05).{}",
      in_quotes(comparison.first), in_quotes(comparison.second), significant, tested,
      comparison.is_paired ? "paired t-tests" : "Welch's t-tests",
      untested == 0 ? "" : std::format(" Another {} could not be tested, for want of answers or of spread.", untested));
}

Page::Section profiles_section(const Analysis& analysis) {
  const Study& study = analysis.study;
  std::vector<std::pair<std::string, Means>> parts;
  for (std::size_t i = 0; i < study.occasions.size() && study.occasions.size() > 1; ++i)
    parts.emplace_back(study.occasions[i], find_means(study, {}, i));
  for (std::size_t i = 0; i < study.groups.size() && study.groups.size() > 1 && study.occasions.size() == 1; ++i)
    parts.emplace_back(study.groups[i], find_means(study, i));
  if (parts.empty()) parts.emplace_back("", analysis.means);
  std::array<Page::Figures, 2> blocks{
      Page::Figures{study.people.size() > 1 ? "Mean ratings with 95% intervals. Low numbers stand for the left pole"
                                            : "The ratings. Low numbers stand for the left pole"},
      Page::Figures{study.concepts.size() > most_concepts_drawn ? "More concepts; the tidy tables have them all"
                                                                : "The other concepts",
                    {},
                    true}};
  for (std::size_t notion = 0; notion < std::min(study.concepts.size(), most_concepts_drawn); ++notion) {
    std::vector<ProfileLine> lines;
    for (const auto& [name, means] : parts) lines.push_back({name, means[notion]});
    blocks.at(study.concepts.size() > most_profiles_open && notion >= 6 ? 1 : 0)
        .figures.push_back(profile_figure(study, study.concepts[notion], lines));
  }
  Page::Section section{"Profiles"};
  for (Page::Figures& block : blocks) {
    if (!block.figures.empty()) section.blocks.emplace_back(std::move(block));
  }
  if (study.concepts.size() > most_concepts_drawn) return section;
  Cells cells{{"scale"}};
  cells[0].insert(cells[0].end(), study.concepts.begin(), study.concepts.end());
  for (std::size_t scale = 0; scale < study.scales.size(); ++scale) {
    cells.push_back({study.scales[scale].name});
    for (const std::vector<Mean>& means : analysis.means)
      cells.back().push_back(fixed(means[scale].mean) +
                             (means[scale].count > 1 ? " ± " + fixed(means[scale].margin) : ""));
  }
  section.blocks.emplace_back(
      Page::Listing{"The means of everyone, with half the width of their 95% intervals", cells, true});
  return section;
}

Page::Section concepts_section(const Analysis& analysis) {
  Page::Section section{"Concepts"};
  const std::vector<std::string>& concepts = analysis.study.concepts;
  if (concepts.size() < 2) return section;
  const std::vector<Composite>& axes = analysis.keys.size() > 1 ? analysis.keys : analysis.factors.components;
  for (std::size_t up = 1; up < std::min<std::size_t>(axes.size(), 3); ++up) {
    section.blocks.emplace_back(Page::Figures{
        std::format("The concepts' mean scores on {} and {}, coloured by cluster", axes[0].name, axes[up].name),
        {concept_map(analysis, axes[0], axes[up])},
        up > 1});
  }
  const std::size_t clusters = std::ranges::max(analysis.concepts.clusters) + 1;
  if (clusters > 1) {
    section.say(
        std::format("The tree is cut into {} clusters, where the mean silhouette is greatest: {}.{}", clusters,
                    fixed(analysis.concepts.silhouette),
                    analysis.concepts.silhouette < 0.25 ? " That is low, so the clusters are not distinct." : ""));
  }
  if (concepts.size() > most_concepts_drawn) {
    section.say("With so many concepts, the clusters and Osgood's distances are only in the tidy tables.");
    return section;
  }
  section.blocks.emplace_back(Page::Figures{"Ward's clustering of the mean profiles", {tree_figure(analysis)}});
  Cells cells{{""}};
  cells[0].insert(cells[0].end(), concepts.begin(), concepts.end() - 1);
  for (std::size_t i = 1; i < concepts.size(); ++i) {
    cells.push_back({concepts[i]});
    for (std::size_t j = 0; j + 1 < concepts.size(); ++j)
      cells.back().push_back(j < i ? fixed(analysis.concepts.distances[i][j], 1) : "");
  }
  section.blocks.emplace_back(Page::Listing{"Osgood's distances between the mean profiles", cells, true});
  return section;
}

Page::Section factors_section(const Analysis& analysis) {
  Page::Section section{"Factors"};
  const Factors& factors = analysis.factors;
  if (!factors.solutions.empty()) {
    section.say(std::format("The scales were correlated over {}. {}", matrix_words(analysis), factors_words(analysis)));
    if (!std::isnan(factors.kmo)) {
      section.say(std::format("KMO is {}, and Bartlett's χ²({}) = {}, p {}{}.", fixed(factors.kmo),
                              factors.bartlett_degrees, fixed(factors.bartlett, 1),
                              factors.bartlett_p < 0.001 ? "" : "= ", p_value(factors.bartlett_p)));
    }
  }
  for (const std::string& note : factors.notes) section.say(note);
  if (!factors.solutions.empty()) {
    Chart scree{"eigenvalue",
                {{"component"}},
                {{"the ratings", factors.eigenvalues}, {"random tables, 95%", factors.random_eigenvalues}}};
    for (std::size_t i = 1; i <= factors.eigenvalues.size(); ++i) scree.x.numbers.push_back(i);
    section.blocks.emplace_back(Page::Figures{"Scree plot with parallel analysis", {figure_of(scree)}});
    section.say("Factors are numbered by size. Naming them is left to you. A positive loading means the right pole.");
  }
  for (const Solution& solution : factors.solutions) {
    const bool is_usual =
        &solution == factors.solutions.data() || (solution.method == "minres" && !solution.is_kaiser_normalised);
    section.blocks.emplace_back(
        Page::Figures{solution_words(solution), {loadings_figure(analysis, solution)}, !is_usual});
  }
  add_composites(section, analysis);
  return section;
}

Page::Section comparisons_section(const Analysis& analysis) {
  Page::Section section{"Comparisons"};
  for (const Comparison& comparison : analysis.comparisons) {
    section.say(comparison_words(comparison));
    std::vector<std::string> congruences;
    for (const double each : comparison.congruences) congruences.push_back(fixed(each));
    if (!congruences.empty()) {
      section.say(
          std::format("Tucker's congruence of their principal components, with the second rotated to the varimax "
                      "solution of the first: {}. "
                      "From 0.85 components are usually called similar, and from 0.95 the same.",
                      joined(congruences, ", ")));
    }
    if (Page::Listing listing = tests_listing(analysis, comparison); listing.cells.size() > 1)
      section.blocks.emplace_back(std::move(listing));
  }
  return section;
}

}  // namespace limpid::semantic
