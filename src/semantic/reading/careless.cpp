#include "reading/careless.hpp"

#include <algorithm>

#include "classical/distributions.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"

namespace limpid::semantic {
namespace {

constexpr std::size_t least_answers = 20;
constexpr std::size_t least_people = 5;

struct Answers {
  std::vector<double> own;
  /// The mean of the others for the same concept and scale, where there are some.
  std::vector<double> paired_own;
  std::vector<double> paired_others;
};

std::vector<Answers> gather(const Study& study) {
  const std::size_t scales = study.scales.size();
  std::vector<std::pair<double, double>> cells(study.concepts.size() * scales);
  std::vector<Answers> all(study.people.size());
  for (const bool is_summed : {false, true}) {
    for (const Profile& profile : study.profiles) {
      for (std::size_t scale = 0; scale < scales; ++scale) {
        const double rating = profile.ratings[scale];
        auto& [sum, count] = cells[profile.notion * scales + scale];
        if (std::isnan(rating)) continue;
        if (!is_summed) {
          std::tie(sum, count) = std::pair{sum + rating, count + 1};
          all[profile.person].own.push_back(rating);
        } else if (count > 2) {
          all[profile.person].paired_own.push_back(rating);
          all[profile.person].paired_others.push_back((sum - rating) / (count - 1));
        }
      }
    }
  }
  return all;
}

double commonest_share(const std::vector<double>& ratings) {
  std::map<double, std::size_t> uses;
  std::size_t most = 0;
  for (const double rating : ratings) most = std::max(most, ++uses[rating]);
  return static_cast<double>(most) / ratings.size();
}

}  // namespace

void flag_careless(Study& study) {
  const std::vector<Answers> all = gather(study);
  std::vector<double> counts;
  std::vector<double> agreements;
  for (const Answers& answers : all) {
    counts.push_back(answers.own.size());
    agreements.push_back(answers.paired_own.size() < least_answers
                             ? missing_number
                             : correlation_of(answers.paired_own, answers.paired_others));
  }
  const double usual_count = median_of(counts);
  const double usual_agreement = median_of(agreements);
  std::vector<std::string> flagged;
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::vector<std::string>& flags = study.people[i].flags;
    if (const double same = commonest_share(all[i].own);
        same >= (counts[i] < least_answers ? 1 : 0.8) && counts[i] >= 8)
      flags.push_back(std::format("gives the same answer {} of the time", format_percent(same)));
    if (counts[i] < usual_count / 2)
      flags.push_back(std::format("has only {} ratings, where {} are usual", counts[i], usual_count));
    if (all.size() >= least_people && usual_agreement > 0.3 && agreements[i] < usual_agreement / 4)
      flags.push_back(
          std::format("correlates {:.2f} with the others, where {:.2f} is usual", agreements[i], usual_agreement));
    if (!flags.empty()) flagged.push_back(study.people[i].name);
  }
  if (!flagged.empty())
    study.notes.push_back(
        std::format("Flagged as possibly careless, and kept: {}. --exclude leaves a person out.", listed(flagged, 12)));
}

}  // namespace limpid::semantic
