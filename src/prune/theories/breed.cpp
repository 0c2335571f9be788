#include "theories/breed.hpp"

#include <algorithm>
#include <numeric>

#include "scan.hpp"
#include "search.hpp"
#include "stages.hpp"

namespace limpid {
namespace {

constexpr std::size_t children_a_generation = 12;

/// Two theories really differ if each has this share of its terms without a counterpart in the other.
constexpr double least_own_share = 0.25;

/// Terms on different columns that go together this closely say the same thing.
constexpr double same_correlation = 0.95;

std::vector<const Leaf*> leaves_of(const Plan& plan) {
  std::vector<const Leaf*> leaves;
  for (const std::size_t node : plan.order()) {
    for (const Term& term : plan.nodes[node].terms) {
      if (term.signal && !term.cut) leaves.push_back(&leaf_of(term));
    }
  }
  return leaves;
}

bool say_the_same(const Leaf& a, const Leaf& b, std::size_t rows) {
  if (a.feature.column == b.feature.column) return true;
  const std::size_t count = rows < 512 ? rows : 512;
  const Spread x = spread_of({a.values.data(), padded_rows(count)}, count);
  const Spread y = spread_of({b.values.data(), padded_rows(count)}, count);
  const std::array columns{a.values.data(), b.values.data()};
  float products = 0;
  kernels().cross({columns.data(), 1}, {columns.data() + 1, 1}, padded_rows(count), &products, 1, false);
  return std::abs(products / count - x.mean * y.mean) > same_correlation * x.deviation * y.deviation + 1e-9;
}

bool really_differ(const Plan& a, const Plan& b, std::size_t rows) {
  const auto has_its_own = [&](const std::vector<const Leaf*>& own, const std::vector<const Leaf*>& others) {
    const double unmatched = std::ranges::count_if(own, [&](const Leaf* leaf) {
      return std::ranges::none_of(others, [&](const Leaf* other) { return say_the_same(*leaf, *other, rows); });
    });
    return unmatched > 0 && unmatched >= least_own_share * own.size();
  };
  return has_its_own(leaves_of(a), leaves_of(b)) && has_its_own(leaves_of(b), leaves_of(a));
}

class Breeder {
 public:
  Breeder(const Sample& sample, const Settings& settings, std::size_t terms, std::size_t survivors, std::uint64_t seed)
      : sample_{sample},
        settings_{settings},
        terms_{terms},
        survivors_{survivors},
        seed_{seed},
        price_{unaided_price(sample, settings)} {}

  std::vector<Specimen> population;

  /// Lets `make` work `count` times, and keeps the best of old and new that really differ.
  void generation(std::size_t count, void (Breeder::*make)(Workshop&, Random&) const, Progress& progress) {
    std::vector<std::vector<Specimen>> born(count);
    parallel_for(count, [&](std::size_t i) {
      if (settings_.stop.stop_requested() && !population.empty()) return;
      Random random{seed_, births_ + i};
      Workshop shop{sample_, settings_};
      const double without_terms = shop.constant().cost();
      (this->*make)(shop, random);
      // At a higher price, shorter drafts that may differ where the best one does not.
      for (const double price : {price_, 3 * price_}) {
        const Draft& draft = shop.path.within(terms_, price);
        born[i].push_back({draft, without_terms - draft.cost() - price_ * draft.terms});
      }
      progress.advance(make == &Breeder::start ? 3 : 1);
    });
    births_ += count;
    std::vector<Specimen> all = std::move(population);
    for (std::vector<Specimen>& some : born) std::ranges::move(some, std::back_inserter(all));
    std::ranges::stable_sort(all, std::greater{}, &Specimen::merit);
    population.clear();
    for (Specimen& specimen : all) {
      const auto differs = [&](const Specimen& other) {
        return really_differ(specimen.draft.plan, other.draft.plan, sample_.rows.size());
      };
      if (population.size() < survivors_ && std::ranges::all_of(population, differs))
        population.push_back(std::move(specimen));
    }
  }

  /// A search of its own, which has to do without some columns of a known theory.
  void start(Workshop& shop, Random& random) const {
    if (!population.empty()) ban_columns(shop, parent(random), random.uniform(0.15, 0.6), random);
    std::vector<Start> starts = starts_for(sample_, settings_);
    if (settings_.form != Form::formula) std::erase(starts, Start::soft_network);
    for (const Start each : population.empty() ? starts : std::vector{starts[random.below(starts.size())]})
      search(shop, each, random.bits());
  }

  void child(Workshop& shop, Random& random) const {
    const Plan& mother = parent(random);
    Plan plan = shop.constant().plan;
    // Crossover: each syndrome or term of either parent may be passed on.
    const bool crosses = population.size() > 1 && random.uniform() < 0.6;
    inherit(plan, mother, crosses ? 0.7 : 1, random);
    if (crosses) inherit(plan, parent(random), 0.5, random);
    plan.compact();
    if (!crosses || random.uniform() < 0.5) mutate(shop, plan, random);
    const std::size_t size = leaves_of(mother).size() + 2;
    Draft draft = contrast(shop, shop.keep(shop.refit(std::move(plan))), size);
    std::ignore = contrast(shop, regrow(shop, std::move(draft), size + 1), size / 2);
  }

 private:
  /// The better of two drawn at random.
  [[nodiscard]] const Plan& parent(Random& random) const {
    return population[std::min(random.below(population.size()), random.below(population.size()))].draft.plan;
  }

  void ban_columns(Workshop& shop, const Plan& plan, double share, Random& random) const {
    const std::vector<const Leaf*> leaves = leaves_of(plan);
    if (leaves.empty()) return;
    std::set<std::size_t> columns;
    for (const Leaf* leaf : leaves) columns.insert(leaf->feature.column);
    std::erase_if(columns, [&](std::size_t /*column*/) { return random.uniform() > share; });
    if (columns.empty()) columns.insert(leaves[random.below(leaves.size())]->feature.column);
    if (columns.size() < sample_.columns.size()) shop.banned_columns = std::move(columns);
  }

  static void inherit(Plan& plan, const Plan& parent, double share, Random& random) {
    const std::size_t first = plan.append(parent);
    for (std::size_t output = 0; output < plan.outputs; ++output) {
      for (Term term : std::vector{plan.nodes[first + output].terms}) {
        term.weight *= share < 1 ? 0.5F : 1;
        if (random.uniform() < share) plan.nodes[output].terms.push_back(std::move(term));
      }
    }
  }

  /// Conditions on some columns give way to conditions on others, and those columns are barred from coming back.
  void mutate(Workshop& shop, Plan& plan, Random& random) const {
    ban_columns(shop, plan, 0.2, random);
    const std::vector<Finding> findings = screen_columns(shop);
    for (std::size_t node = 0; node < plan.nodes.size(); ++node) {
      const bool counts = is_count(plan, node);
      for (std::size_t place = 1; place <= plan.nodes[node].terms.size(); ++place) {
        Term& term = plan.term({node, place});
        if (!term.signal || !shop.banned_columns.contains(leaf_of(term).feature.column)) continue;
        const Finding& finding = findings[std::min(random.below(findings.size()), random.below(findings.size()))];
        const std::optional<Feature> feature =
            finding.gain > 0 ? std::optional{to_feature(finding, sample_, finding.axis)} : std::nullopt;
        if (feature && feature->is_condition()) {
          term.signal = shop.leaf(random.below(2) == 0 ? *feature : negated(*feature, sample_));
          if (!counts) term.weight = 0;
        } else if (counts) {
          cut_member(plan, {node, place}, -static_cast<float>(random.below(2)));
        } else {
          term.cut = true;
        }
      }
    }
  }

  const Sample& sample_;
  const Settings& settings_;
  std::size_t terms_;
  std::size_t survivors_;
  std::uint64_t seed_;
  double price_;
  std::size_t births_ = 0;
};

}  // namespace

std::vector<Specimen> breed(const Sample& sample, const Settings& settings, std::size_t terms, const TheoryOptions& how,
                            std::uint64_t seed, const Work& work) {
  Breeder breeder{sample, settings, terms, how.count + 5, seed};
  Progress progress{work, 3 * how.starts + children_a_generation * how.generations};
  breeder.generation(1, &Breeder::start, progress);
  // In waves, so that later starts steer clear of what earlier ones found.
  constexpr std::size_t wave = 4;
  for (std::size_t done = 1; done < how.starts && !work.stop.stop_requested(); done += wave)
    breeder.generation(std::min(wave, how.starts - done), &Breeder::start, progress);
  for (std::size_t generation = 0; generation < how.generations && !work.stop.stop_requested(); ++generation)
    breeder.generation(children_a_generation, &Breeder::child, progress);
  return std::move(breeder.population);
}

}  // namespace limpid
