#include "classical/descriptives.hpp"

#include <algorithm>

#include "classical/distributions.hpp"

namespace limpid::semantic {
namespace {

Agreement agreement_on(const ByConcept& concepts, std::size_t scale) {
  std::map<std::size_t, double> by_person;
  double targets = 0;
  double count = 0;
  double squared_counts = 0;
  double sum = 0;
  double squares = 0;
  double between = 0;
  for (const auto& people : concepts) {
    double own_count = 0;
    double own_sum = 0;
    for (const auto& [person, ratings] : people) {
      if (std::isnan(ratings[scale])) continue;
      ++own_count;
      own_sum += ratings[scale];
      squares += ratings[scale] * ratings[scale];
      by_person[person] += ratings[scale];
    }
    if (own_count == 0) continue;
    std::tie(targets, count, sum) = std::tuple{targets + 1, count + own_count, sum + own_sum};
    squared_counts += own_count * own_count;
    between += own_sum * own_sum / own_count;
  }
  const double centre = sum * sum / count;
  if (targets < 2 || count <= targets || squares - centre < 1e-9 * count) return {};
  const double for_targets = (between - centre) / (targets - 1);
  const double raters = by_person.size();
  if (count != targets * raters) {
    const double within = (squares - between) / (count - targets);
    const double usual_raters = (count - squared_counts / count) / (targets - 1);
    return {(for_targets - within) / (for_targets + (usual_raters - 1) * within), (for_targets - within) / for_targets};
  }
  double of_raters = -centre;
  for (const auto& [person, total] : by_person) of_raters += total * total / targets;
  const double error = (squares - between - of_raters) / ((targets - 1) * (raters - 1));
  const double leniency = (of_raters / (raters - 1) - error) / targets;
  return {(for_targets - error) / (for_targets + (raters - 1) * error + raters * leniency),
          (for_targets - error) / (for_targets + leniency), true};
}

}  // namespace

ByConcept ratings_by_concept(const Study& study, std::optional<std::size_t> group,
                             std::optional<std::size_t> occasion) {
  ByConcept concepts(study.concepts.size());
  std::map<std::pair<std::size_t, std::size_t>, std::vector<double>> counts;
  for (const Profile& profile : study.profiles) {
    if ((group && study.people[profile.person].group != group) || (occasion && profile.occasion != occasion)) continue;
    const auto [entry, is_first] = concepts[profile.notion].try_emplace(profile.person, profile.ratings);
    if (is_first) continue;
    std::vector<double>& count =
        counts.try_emplace({profile.notion, profile.person}, profile.ratings.size(), 1).first->second;
    for (std::size_t scale = 0; scale < count.size(); ++scale) {
      double& mean = entry->second[scale];
      const double rating = profile.ratings[scale];
      if (!std::isnan(rating)) mean = std::isnan(mean) ? rating : mean + (rating - mean) / ++count[scale];
    }
  }
  return concepts;
}

std::vector<double> on_scale(const ByConcept::value_type& people, std::size_t scale) {
  std::vector<double> values;
  for (const auto& [person, ratings] : people) values.push_back(ratings[scale]);
  return values;
}

Means find_means(const Study& study, std::optional<std::size_t> group, std::optional<std::size_t> occasion) {
  Means means;
  for (const auto& people : ratings_by_concept(study, group, occasion)) {
    means.emplace_back();
    for (std::size_t scale = 0; scale < study.scales.size(); ++scale)
      means.back().push_back(mean_of(on_scale(people, scale)));
  }
  return means;
}

std::vector<Agreement> find_agreement(const Study& study) {
  const ByConcept concepts = ratings_by_concept(study);
  std::vector<Agreement> agreement;
  for (std::size_t scale = 0; scale < study.scales.size(); ++scale) agreement.push_back(agreement_on(concepts, scale));
  return agreement;
}

}  // namespace limpid::semantic
