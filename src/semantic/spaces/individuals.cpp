// A person has too few concepts for a model of their own, so theirs is the group's, moved toward their ratings.

#include "spaces/individuals.hpp"

#include <algorithm>
#include <numeric>

#include "classical/clusters.hpp"
#include "classical/distributions.hpp"
#include "limpid/data/random.hpp"
#include "spaces/subsets.hpp"

namespace limpid::semantic {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::RowVectorXd;
using Eigen::VectorXd;
constexpr auto every = Eigen::placeholders::all;

// How many of a person's own concepts the group counts for, in their means, their spreads and their correlations.
constexpr double prior_for_means = 8;
constexpr double prior_for_spreads = 12;
constexpr double prior_for_correlations = 24;
constexpr double ridge = 0.03;
constexpr std::size_t candidate_sets = 60;
constexpr std::size_t least_concepts = 4;
constexpr std::size_t most_people_clustered = 1500;

/// By person: places among the rows.
std::vector<Rows> by_person(const Ratings& ratings, const Rows& rows, const Rows& places) {
  std::vector<Rows> people(ratings.study->people.size());
  for (const Row place : places) people[ratings.profile(rows[place]).person].push_back(place);
  return people;
}

Rows places_among(const Rows& rows) {
  Rows places(rows.size());
  std::iota(places.begin(), places.end(), 0);
  return places;
}

/// Each person's means and covariances, shrunk toward those that people have in common.
struct Portraits {
  Portraits(const MatrixXd& values, const std::vector<Rows>& people)
      : within{MatrixXd::Zero(values.cols(), values.cols())} {
    RowVectorXd centre = RowVectorXd::Zero(values.cols());
    double rows = 0;
    for (const Rows& own : people) {
      centre += means.emplace_back(values(own, every).colwise().sum());
      rows += own.size();
    }
    for (std::size_t i = 0; i < people.size(); ++i) {
      means[i] = (means[i] + prior_for_means * centre / rows) / (people[i].size() + prior_for_means);
      const MatrixXd centred = values(people[i], every).rowwise() - means[i];
      within += covariances.emplace_back(centred.transpose() * centred) / rows;
    }
    std::vector<MatrixXd> sizes;
    MatrixXd correlations = MatrixXd::Zero(values.cols(), values.cols());
    for (std::size_t i = 0; i < people.size(); ++i) {
      const VectorXd spreads =
          ((covariances[i].diagonal() + prior_for_spreads * within.diagonal()) / (people[i].size() + prior_for_spreads))
              .cwiseMax(1e-12)
              .cwiseSqrt();
      correlations += covariances[i].cwiseQuotient(sizes.emplace_back(spreads * spreads.transpose())) / rows;
    }
    for (std::size_t i = 0; i < people.size(); ++i) {
      covariances[i] = (covariances[i] + prior_for_correlations * correlations.cwiseProduct(sizes[i])) /
                       (people[i].size() + prior_for_correlations);
      covariances[i].diagonal() *= 1 + ridge;
    }
  }

  MatrixXd within;
  std::vector<RowVectorXd> means;
  std::vector<MatrixXd> covariances;
};

/// For each person, the set that does best on inner held-out concepts, with their own errors and the mean person's
/// counting half each.
std::vector<std::size_t> choose_sets(const Ratings& ratings, const Rows& rows, const MatrixXd& values,
                                     const std::vector<Subset>& candidates) {
  const std::size_t people = ratings.study->people.size();
  MatrixXd errors = MatrixXd::Zero(candidates.size(), people);
  const std::size_t folds = ratings.study->concepts.size() <= 20 ? 20 : 6;
  for (const Split& split : candidates.size() > 1
                                ? splits_of(places_among(rows), deal(ratings, rows, &Profile::notion, folds))
                                : std::vector<Split>{}) {
    if (split.training.empty()) continue;
    const Portraits portraits{values, by_person(ratings, rows, split.training)};
    const std::vector<Rows> held_out = by_person(ratings, rows, split.held_out);
    for (std::size_t person = 0; person < people; ++person) {
      const MatrixXd centred = values(held_out[person], every).rowwise() - portraits.means[person];
      for (std::size_t i = 0; i < candidates.size() && centred.rows() > 0; ++i) {
        const MatrixXd given = centred(every, candidates[i]);
        errors(i, person) +=
            (centred - given.lazyProduct(slopes_from(portraits.covariances[person], candidates[i]))).squaredNorm();
      }
    }
  }
  std::vector<std::size_t> choices(people);
  const VectorXd usual = errors.rowwise().mean();
  for (std::size_t person = 0; person < people; ++person) (errors.col(person) + usual).minCoeff(&choices[person]);
  return choices;
}

/// The group's bends stay as they are, and with them its scales.
std::vector<Restorer> personalise(const Ratings& ratings, const GroupFit& group, const MatrixXd& filled) {
  const Rows& rows = group.split.training;
  const Restorer& shared = group.restorer;
  const Index bends = shared.is_curved() ? std::ssize(shared.bends) : 0;
  const MatrixXd values = filled - shared.features(filled).rightCols(bends) * shared.weights.bottomRows(bends);
  const Portraits portraits{values, by_person(ratings, rows, places_among(rows))};
  const std::vector<Subset> candidates =
      bends > 0 ? std::vector<Subset>{shared.kept}
                : Criterion{portraits.within}.shortlist(shared.kept.size(), candidate_sets);
  const std::vector<std::size_t> choices = choose_sets(ratings, rows, values, candidates);
  std::vector<Restorer> restorers;
  for (std::size_t person = 0; person < choices.size(); ++person) {
    const Subset& kept = candidates[choices[person]];
    Restorer own = straight_restorer(kept, portraits.means[person], slopes_from(portraits.covariances[person], kept));
    if (bends > 0) {
      Restorer bent = shared;
      bent.weights.topRows(own.weights.rows()) = own.weights;
      bent.weights.row(0) += (shared.centres - own.centres).transpose() * own.weights.bottomRows(kept.size());
      own = std::move(bent);
    }
    restorers.push_back(std::move(own));
  }
  return restorers;
}

/// By row: what the group's network, the person's, and least squares on their ratings alone expect of it unseen.
struct Expectations {
  std::array<MatrixXd, 3> values;
  /// By fold, then by person.
  std::vector<std::vector<Subset>> kept;
};

void expect_fold(const Ratings& ratings, const GroupFit& fold, bool is_personal, Expectations& expected,
                 std::vector<Subset>& kept) {
  const auto& [training, held_out] = fold.split;
  expected.values[0](held_out, every) = ratings.restored(fold.model, held_out);
  if (!is_personal) return;
  const MatrixXd filled = ratings.filled(training);
  const std::vector<Restorer> restorers = personalise(ratings, fold, filled);
  const std::vector<Rows> known = by_person(ratings, training, places_among(training));
  const std::vector<Rows> unknown = by_person(ratings, ratings.all(), held_out);
  for (std::size_t person = 0; person < restorers.size(); ++person) {
    kept.push_back(restorers[person].kept);
    if (unknown[person].empty()) continue;
    const MatrixXd own = filled(known[person], every);
    const MatrixXd answers =
        ratings.restored(to_model(restorers[person], ratings, own.rows() > 0 ? &own : &filled), unknown[person]);
    expected.values[1](unknown[person], every) = answers;
    if (known[person].size() < kept.back().size() + 2) continue;
    const MatrixXd covariances = covariances_of(own);
    const Subset alone = Criterion{covariances}.greedy(kept.back().size());
    expected.values[2](unknown[person], every) = ratings.restored(
        to_model(straight_restorer(alone, own.colwise().mean(), slopes_from(covariances, alone)), ratings, nullptr),
        unknown[person]);
  }
}

std::vector<double> squares_by_row(const MatrixXd& errors) {
  std::vector<double> squares;
  for (Index row = 0; row < errors.rows(); ++row) {
    Tally tally;
    tally.add(MatrixXd{errors.row(row)});
    squares.push_back(tally.error() * tally.error());
  }
  return squares;
}

/// The concepts whose error is far above the person's usual one, allowing for how few scales it is taken over.
std::vector<Misfit> find_misfits(const Ratings& ratings, const Rows& rows, const MatrixXd& expected,
                                 std::size_t restored) {
  const MatrixXd errors = ratings.values(rows, every) - expected;
  const std::vector<double> squares = squares_by_row(errors);
  const double by_luck = chi_squared_quantile(0.99, restored) / chi_squared_quantile(0.5, restored);
  const double least = std::pow((ratings.study->high - ratings.study->low) / 10, 2);
  const double limit = std::max(std::max(by_luck, 2.25) * median_of(squares), least);
  std::vector<Misfit> misfits;
  for (Index i = 0; i < errors.rows(); ++i) {
    if (!(squares[i] > limit)) continue;
    Index worst = 0;
    errors.row(i).unaryExpr([](double error) { return std::isnan(error) ? 0 : std::abs(error); }).maxCoeff(&worst);
    misfits.push_back({ratings.profile(rows[i]).notion, std::sqrt(squares[i]), ratings.scales[worst],
                       ratings.values(rows[i], worst), expected(i, worst)});
  }
  std::ranges::stable_sort(misfits, std::greater{}, &Misfit::error);
  return misfits;
}

Clustering cluster(const MatrixXd& values, const std::vector<Rows>& people) {
  Grid points;
  for (const Rows& own : people) {
    const MatrixXd covariances = covariances_of(values(own, every));
    points.emplace_back();
    for (Index i = 0; i < covariances.cols(); ++i) {
      for (Index j = 0; j < i; ++j)
        points.back().push_back(covariances(i, j) / std::sqrt(covariances(i, i) * covariances(j, j) + 1e-9));
    }
  }
  const Grid distances = distances_between(points);
  return best_cut(ward_tree(distances), distances, 5, std::max<std::size_t>(people.size() / 10, 2));
}

/// The clusters must beat all those found after each concept's profiles were shuffled among the people.
void group_people(Individuals& result, const Ratings& ratings, const std::vector<Rows>& rows_of, std::uint64_t seed) {
  constexpr std::size_t shuffles = 19;
  constexpr double least_silhouette = 0.1;
  if (result.people.size() < 4 || result.people.size() > most_people_clustered) return;
  std::vector<Rows> people;
  for (const Individual& each : result.people) people.push_back(rows_of[each.person]);
  const MatrixXd values = ratings.filled(ratings.all());
  const Clustering found = cluster(values, people);
  result.silhouette = found.silhouette;
  if (!(found.silhouette >= least_silhouette)) return;
  std::vector<double> by_luck(shuffles);
  parallel_for(shuffles, [&](std::size_t shuffle) {
    Random random{seed, shuffle};
    std::vector<Rows> by_concept(ratings.study->concepts.size());
    for (const Row row : ratings.all()) by_concept[ratings.profile(row).notion].push_back(row);
    for (Rows& rows : by_concept) random.shuffle(rows);
    std::vector<Rows> mixed = people;
    for (Rows& rows : mixed) {
      for (Row& row : rows) {
        Rows& pool = by_concept[ratings.profile(row).notion];
        row = pool.back();
        pool.pop_back();
      }
    }
    by_luck[shuffle] = cluster(values, mixed).silhouette;
  });
  if (std::ranges::any_of(by_luck, [&](double each) { return each >= found.silhouette; })) return;
  for (std::size_t i = 0; i < people.size(); ++i) result.people[i].cluster = found.clusters[i];
  result.clusters = std::ranges::max(found.clusters) + 1;
}

}  // namespace

Individuals find_individuals(const Ratings& ratings, std::span<const GroupFit> folds, const GroupFit& whole,
                             std::uint64_t seed, const std::stop_token& stop) {
  const bool is_personal = ratings.study->people.size() > 1;
  Expectations expected{.kept = std::vector<std::vector<Subset>>(folds.size())};
  expected.values.fill(MatrixXd::Constant(ratings.values.rows(), ratings.values.cols(), missing_number));
  const MatrixXd filled = ratings.filled(ratings.all());
  std::vector<Restorer> finals;
  parallel_for(folds.size() + 1, [&](std::size_t i) {
    if (stop.stop_requested()) return;
    if (i < folds.size()) expect_fold(ratings, folds[i], is_personal, expected, expected.kept[i]);
    if (i == folds.size() && is_personal) finals = personalise(ratings, whole, filled);
  });
  if (stop.stop_requested()) return {};

  Individuals result{whole.restorer.kept.size()};
  std::array<Tally, 3> totals;
  const std::vector<Rows> rows_of = by_person(ratings, ratings.all(), ratings.all());
  for (std::size_t person = 0; person < rows_of.size(); ++person) {
    const Rows& rows = rows_of[person];
    if (rows.size() < least_concepts) continue;
    std::array<MatrixXd, 3> errors;
    std::array<Tally, 3> own;
    for (std::size_t kind = 0; kind < 3; ++kind) {
      own.at(kind).add(errors.at(kind) = ratings.values(rows, every) - expected.values.at(kind)(rows, every));
      totals.at(kind).add(own.at(kind));
    }
    Individual individual{person, own[0].error(), own[1].error(), own[2].error()};
    std::vector<double> gains = squares_by_row(errors[0]);
    std::ranges::transform(gains, squares_by_row(errors[1]), gains.begin(), std::minus{});
    const Mean gain = mean_of(gains);
    individual.has_own_space =
        gain.mean > gain.deviation / std::sqrt(gain.count) && individual.personal_error < individual.group_error;
    individual.scales = ratings.scales_of((individual.has_own_space ? finals[person] : whole.restorer).kept);
    if (individual.has_own_space) {
      const MatrixXd given = filled(rows, every);
      individual.model.emplace(to_model(finals[person], ratings, &given)).seen = whole.model.seen;
    }
    individual.chosen.resize(ratings.study->scales.size());
    for (std::size_t fold = 0; fold < folds.size(); ++fold) {
      for (const Index column : is_personal ? expected.kept[fold][person] : folds[fold].restorer.kept)
        individual.chosen[ratings.scales[column]] += 1.0 / folds.size();
    }
    individual.misfits = find_misfits(ratings, rows, expected.values.at(individual.has_own_space ? 1 : 0)(rows, every),
                                      ratings.scales.size() - result.size);
    result.people.push_back(std::move(individual));
  }
  std::tie(result.group_error, result.personal_error, result.alone_error) =
      std::tuple{totals[0].error(), totals[1].error(), totals[2].error()};
  group_people(result, ratings, rows_of, seed);
  return result;
}

}  // namespace limpid::semantic
