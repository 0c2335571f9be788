#include "limpid/semantic/analysis.hpp"

#include "classical/distributions.hpp"
#include "limpid/data/lists.hpp"

namespace limpid::semantic {

bool AnalysisOptions::add_key(std::string_view text) {
  const std::vector<std::string> halves = split_at(text, "=");
  if (halves.size() != 2 || split_at(halves[1], ",").empty()) return false;
  keys.emplace_back(halves[0], split_at(halves[1], ","));
  return true;
}

Notes Analysis::notes() const {
  Notes all = study.notes;
  for (const Notes* more : {&factors.notes, &spaces.notes}) all.insert(all.end(), more->begin(), more->end());
  return all;
}

std::vector<double> Analysis::by_concept(const Composite& composite) const {
  Grid scores(study.concepts.size());
  for (std::size_t i = 0; i < study.profiles.size(); ++i)
    scores[study.profiles[i].notion].push_back(composite.scores[i]);
  std::vector<double> result;
  for (const std::vector<double>& own : scores) result.push_back(mean_of(own).mean);
  return result;
}

std::vector<std::string> Analysis::names_of(std::span<const std::size_t> scales) const {
  std::vector<std::string> names;
  for (const std::size_t scale : scales) names.push_back(study.scales[scale].name);
  return names;
}

std::vector<std::string> Analysis::names_of(const Composite& composite) const {
  std::vector<std::string> names;
  for (const auto& [scale, is_mirrored] : composite.scales)
    names.push_back((is_mirrored ? "(R) " : "") + study.scales[scale].name);
  return names;
}

Analysis analyse(Study study, const AnalysisOptions& options, const Work& work) {
  Analysis result{std::move(study)};
  const Study& own = result.study;
  SpaceOptions spaces{options.most, options.tolerance, options.personal, {}, options.seed};
  for (const std::string& name : options.named) spaces.named.push_back(find_scale(own.scales, name).scale);
  for (const auto& [name, scales] : options.keys) {
    Composite& key = result.keys.emplace_back(name);
    for (const std::string& scale : scales) key.scales.push_back(find_scale(own.scales, scale));
    score_key(key, own);
  }
  with_threads(work.threads, [&] {
    result.means = find_means(own);
    result.agreement = find_agreement(own);
    result.concepts = find_concept_space(result.means);
    result.factors = find_factors(own, options.matrix, options.factors);
    result.comparisons = compare(own, result.factors);
  });
  result.spaces = find_spaces(own, spaces, work);
  return result;
}

}  // namespace limpid::semantic
