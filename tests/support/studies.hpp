#pragma once

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <format>

#include "limpid/data/random.hpp"
#include "limpid/workbench/study_work.hpp"
#include "support/scratch.hpp"

namespace limpid::testing {

inline semantic::Study study_in(const std::string& text, workbench::StudyRequest request = {},
                                const std::string& name = "study.csv") {
  const Scratch scratch;
  request.file = scratch.write(name, text);
  return workbench::read_study(request).study;
}

/// Synthetic, rated -10..10: `rate` gives one person's ratings of one concept, given three hidden qualities of it.
inline semantic::Study planted(
    std::size_t people, std::size_t concepts,
    const std::function<std::vector<double>(std::size_t, std::size_t, std::array<double, 3>)>& rate,
    double noise = 0.7) {
  semantic::Study study{.groups = {""}, .occasions = {""}, .low = -10, .high = 10};
  Random random{1};
  std::vector<std::array<double, 3>> shared;
  for (std::size_t i = 0; i < concepts; ++i) {
    study.concepts.push_back(std::format("c{}", i));
    shared.push_back({random.uniform(-6, 6), random.uniform(-6, 6), random.uniform(-6, 6)});
  }
  for (std::size_t person = 0; person < people; ++person) {
    study.people.push_back({std::format("p{}", person)});
    for (std::size_t notion = 0; notion < concepts; ++notion) {
      std::array<double, 3> own = shared[notion];
      for (double& quality : own) quality = std::round(quality + random.uniform(-4, 4));
      std::vector<double> ratings = rate(person, notion, own);
      for (std::size_t i = 3; i < ratings.size(); ++i)
        ratings[i] = std::clamp(std::round(ratings[i] + noise * random.uniform(-1.7, 1.7)), -10.0, 10.0);
      study.profiles.push_back({person, notion, 0, std::move(ratings)});
    }
  }
  for (std::size_t i = 0; i < study.profiles[0].ratings.size(); ++i) study.scales.push_back({std::format("s{}", i)});
  return study;
}

}  // namespace limpid::testing
