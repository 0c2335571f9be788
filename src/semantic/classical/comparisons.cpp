#include <algorithm>

#include "classical/descriptives.hpp"
#include "classical/distributions.hpp"
#include "classical/factors.hpp"

namespace limpid::semantic {
namespace {

using Test = Comparison::Test;
using People = ByConcept::value_type;

void test_independent(Test& test, const People& first, const People& second) {
  std::tie(test.first, test.second) =
      std::pair{mean_of(on_scale(first, test.scale)), mean_of(on_scale(second, test.scale))};
  const auto& [n, m] = std::pair<double, double>{test.first.count, test.second.count};
  const double a = std::pow(test.first.deviation, 2);
  const double b = std::pow(test.second.deviation, 2);
  if (!(a + b > 0)) return;
  const double difference = test.first.mean - test.second.mean;
  test.t = difference / std::sqrt(a / n + b / m);
  test.degrees = std::pow(a / n + b / m, 2) / (std::pow(a / n, 2) / (n - 1) + std::pow(b / m, 2) / (m - 1));
  test.effect = difference / std::sqrt(((n - 1) * a + (m - 1) * b) / (n + m - 2)) * (1 - 3 / (4 * (n + m) - 9));
}

void test_paired(Test& test, const People& first, const People& second) {
  Grid pairs(3);
  for (const auto& [person, ratings] : first) {
    const auto later = second.find(person);
    const double difference = later == second.end() ? missing_number : ratings[test.scale] - later->second[test.scale];
    if (std::isnan(difference)) continue;
    pairs[0].push_back(ratings[test.scale]);
    pairs[1].push_back(later->second[test.scale]);
    pairs[2].push_back(difference);
  }
  std::tie(test.first, test.second) = std::pair{mean_of(pairs[0]), mean_of(pairs[1])};
  const Mean difference = mean_of(pairs[2]);
  if (!(difference.deviation > 1e-12)) return;
  test.effect = difference.mean / difference.deviation;
  test.t = test.effect * std::sqrt(difference.count);
  test.degrees = difference.count - 1;
}

void correct_by_holm(std::vector<Test>& tests) {
  std::vector<Test*> defined;
  for (Test& test : tests) {
    if (!std::isnan(test.p)) defined.push_back(&test);
  }
  std::ranges::sort(defined, {}, &Test::p);
  double least = 0;
  for (std::size_t i = 0; i < defined.size(); ++i)
    defined[i]->holm = least = std::clamp(defined[i]->p * (defined.size() - i), least, 1.0);
}

Comparison compare_two(const Study& study, const Factors& factors, bool is_paired, std::array<std::size_t, 2> levels) {
  const std::vector<std::string>& names = is_paired ? study.occasions : study.groups;
  Comparison comparison{is_paired, names[levels[0]], names[levels[1]]};
  std::array parts{study, study};
  for (std::size_t side = 0; side < 2; ++side) {
    std::erase_if(parts.at(side).profiles, [&](const Profile& profile) {
      return (is_paired ? profile.occasion : study.people[profile.person].group) != levels.at(side);
    });
  }
  const ByConcept first = ratings_by_concept(parts[0]);
  const ByConcept second = ratings_by_concept(parts[1]);
  for (std::size_t notion = 0; notion < study.concepts.size(); ++notion) {
    for (std::size_t scale = 0; scale < study.scales.size(); ++scale) {
      Test& test = comparison.tests.emplace_back(notion, scale);
      (is_paired ? test_paired : test_independent)(test, first[notion], second[notion]);
      test.p = student_p(test.t, test.degrees);
    }
  }
  correct_by_holm(comparison.tests);
  comparison.congruences = congruences(parts[0], parts[1], factors);
  return comparison;
}

}  // namespace

std::vector<Comparison> compare(const Study& study, const Factors& factors) {
  std::vector<Comparison> comparisons;
  for (const bool is_paired : {false, true}) {
    const std::size_t levels = (is_paired ? study.occasions : study.groups).size();
    for (std::size_t first = 0; first < levels; ++first) {
      for (std::size_t second = first + 1; second < levels; ++second) {
        // Groups come by name, so that the order of rows does not decide the sign.
        const bool swaps = !is_paired && study.groups[second] < study.groups[first];
        comparisons.push_back(
            compare_two(study, factors, is_paired, swaps ? std::array{second, first} : std::array{first, second}));
      }
    }
  }
  return comparisons;
}

}  // namespace limpid::semantic
