#include "teach.hpp"

#include "stages.hpp"

namespace limpid {

Plan bagged_rules(const Workshop& given, double spread, double price, std::uint64_t seed) {
  Random random{seed};
  Goal bag = given.goal;
  for (std::size_t row = 0; row < bag.rows; ++row) {
    const float weight = std::lerp(1.0, -std::log(1 - random.uniform()), spread);
    for (Head& head : bag.heads) head.weights[row] *= weight;
  }
  Workshop shop{given.sample, given.settings, &bag};
  std::ignore = regrow(shop, shop.constant(), given.settings.most_terms);
  return shop.path.within(given.settings.most_terms, price).plan;
}

Committee committee_for(const Settings& settings) {
  if (settings.effort == Effort::quick) return {.most_rows = 0};
  if (settings.effort == Effort::thorough)
    return {.networks = 6, .bags = 12, .share = 0.9F, .noise = 0.1, .handicap = 0.88, .most_rows = 6000};
  return {};
}

Goal taught_goal(const Sample& sample, const Settings& settings, std::uint64_t seed) {
  const Committee committee = committee_for(settings);
  const std::size_t members = committee.networks + committee.bags;
  Workshop shop{sample, settings};
  Goal taught = sample.goal;
  for (std::size_t member = 0; member < members; ++member) {
    const std::uint64_t own_seed = Random{seed, member}.bits();
    const Plan plan =
        member < committee.networks ? train_teacher(shop, 0.07, own_seed) : bagged_rules(shop, 1, 2, own_seed);
    shop.run(plan);
    for (std::size_t head = 0, output = 0; head < taught.heads.size(); ++head) {
      for (std::size_t k = 0; k < taught.heads[head].truth.size(); ++k, ++output) {
        const Floats& truth = sample.goal.heads[head].truth[k];
        const float* answers = shop.engine.expected(output);
        for (std::size_t row = 0; row < taught.rows; ++row)
          taught.heads[head].truth[k][row] += committee.share / members * (answers[row] - truth[row]);
      }
    }
  }
  return taught;
}

}  // namespace limpid
