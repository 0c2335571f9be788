#include "spaces/subsets.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

namespace limpid::semantic {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

constexpr Index most_curved_columns = 40;
constexpr std::size_t most_curved_size = 6;
constexpr std::size_t most_curved_rows = 2000;
constexpr double most_subsets = 4e5;
constexpr double most_curved_subsets = 5e3;
/// A subset must beat an earlier one by this share, so that rounding breaks no ties.
constexpr double clear_gain = 1e-10;

double choose(Index from, std::size_t count) { return count == 0 ? 1 : choose(from - 1, count - 1) * from / count; }

std::size_t affordable_size(Index columns, std::size_t most, double budget) {
  std::size_t size = 1;
  while (size < most && choose(columns, size + 1) <= budget) ++size;
  return size;
}

/// Visits every subset up to some size, sweeping each column out of the covariances as it is added.
class Exhaustive {
 public:
  Exhaustive(const MatrixXd& covariances, std::size_t most, std::size_t kept)
      : ranked(most), levels_(most, covariances), kept_{kept} {
    descend(0, covariances.trace());
  }

  /// By size: the residuals and their subsets.
  std::vector<std::multimap<double, Subset>> ranked;

 private:
  void descend(Index first, double residual) {
    const std::size_t depth = subset_.size();
    const MatrixXd& left = levels_[depth];
    std::multimap<double, Subset>& best = ranked[depth];
    for (Index column = first; column < left.cols(); ++column) {
      const double pivot = left(column, column);
      if (pivot <= 1e-9 * levels_[0](column, column)) continue;
      const double rest = residual - left.col(column).squaredNorm() / pivot;
      subset_.push_back(column);
      if (best.size() < kept_ || rest < best.rbegin()->first - clear_gain * residual) best.emplace(rest, subset_);
      if (best.size() > kept_) best.erase(std::prev(best.end()));
      if (depth + 1 < levels_.size()) {
        for (Index later = column + 1; later < left.cols(); ++later)
          levels_[depth + 1].col(later) = left.col(later) - left.col(column) * (left(later, column) / pivot);
        descend(column + 1, rest);
      }
      subset_.pop_back();
    }
  }

  std::vector<MatrixXd> levels_;
  std::size_t kept_;
  Subset subset_;
};

bool has(const Subset& subset, Index column) { return std::ranges::binary_search(subset, column); }

/// Where the product of two columns stands, after the columns, their squares and their cubes.
Index product_at(Index columns, Index low, Index high) { return 3 * columns + high * (high - 1) / 2 + low; }

}  // namespace

Subset replaced(Subset subset, Index old, Index by) {
  std::erase(subset, old);
  subset.insert(std::ranges::upper_bound(subset, by), by);
  return subset;
}

MatrixXd slopes_from(const MatrixXd& covariances, const Subset& subset) {
  MatrixXd among = covariances(subset, subset);
  among.diagonal() = among.diagonal().array() * (1 + 1e-10) + 1e-12;
  return among.llt().solve(covariances(subset, Eigen::placeholders::all));
}

bool Criterion::allows_curves(Index rows, Index columns, std::size_t size) {
  return size <= most_curved_size && columns <= most_curved_columns && rows >= 3 * (3 * size + choose(size, 2)) + 10;
}

Criterion::Criterion(MatrixXd covariances) : covariances_{std::move(covariances)}, columns_{covariances_.cols()} {}

Criterion Criterion::with_curves(const MatrixXd& rows) {
  const Index columns = rows.cols();
  const Index count = std::min<Index>(rows.rows(), most_curved_rows);
  MatrixXd features(count, product_at(columns, 0, columns));
  // An even step could fall in with the order of the concepts.
  for (Index i = 0; i < count; ++i)
    features.row(i).head(columns) = rows.row(i * rows.rows() / count + i * 7919 % (rows.rows() / count));
  auto centred = features.leftCols(columns);
  centred.rowwise() -= centred.colwise().mean().eval();
  features.middleCols(columns, columns) = centred.array().square();
  features.middleCols(2 * columns, columns) = centred.array().cube();
  for (Index high = 0; high < columns; ++high) {
    for (Index low = 0; low < high; ++low)
      features.col(product_at(columns, low, high)) = centred.col(low).cwiseProduct(centred.col(high));
  }
  Criterion criterion{covariances_of(features)};
  criterion.columns_ = columns;
  return criterion;
}

double Criterion::residual(const Subset& subset) const {
  Subset features = subset;
  for (std::size_t high = 0; high < subset.size() && covariances_.cols() > columns_; ++high) {
    features.insert(features.end(), {columns_ + subset[high], 2 * columns_ + subset[high]});
    for (std::size_t low = 0; low < high; ++low) features.push_back(product_at(columns_, subset[low], subset[high]));
  }
  MatrixXd among = covariances_(features, features);
  among.diagonal() = among.diagonal().array() * (1 + 1e-8) + 1e-12;
  const MatrixXd with = covariances_(features, Eigen::seqN(0, columns_));
  return covariances_.diagonal().head(columns_).sum() - among.llt().matrixL().solve(with).squaredNorm();
}

Subset Criterion::extended(const Subset& subset) const {
  std::pair<double, Subset> best{std::numeric_limits<double>::infinity(), {}};
  for (Index column = 0; column < columns_; ++column) {
    if (has(subset, column)) continue;
    Subset trial = replaced(subset, -1, column);
    if (const double rest = residual(trial); best.second.empty() || rest < best.first * (1 - clear_gain))
      best = {rest, std::move(trial)};
  }
  return best.second;
}

Subset Criterion::swapped(Subset subset) const {
  double least = residual(subset);
  for (bool is_better = true; is_better;) {
    is_better = false;
    for (const Index old : Subset{subset}) {
      Subset rest = subset;
      std::erase(rest, old);
      Subset trial = extended(rest);
      const double now = residual(trial);
      if (now >= least - 1e-7 * std::abs(least) - 1e-9) continue;
      std::tie(subset, least, is_better) = std::tuple{std::move(trial), now, true};
    }
  }
  return subset;
}

Subset Criterion::greedy(std::size_t size) const { return size == 0 ? Subset{} : extended(greedy(size - 1)); }

Subset Criterion::best_curved(std::size_t size) const {
  std::vector<bool> is_in(columns_);
  std::fill_n(is_in.begin(), size, true);
  std::pair<double, Subset> best{std::numeric_limits<double>::infinity(), {}};
  do {
    Subset subset;
    for (Index column = 0; column < columns_; ++column) {
      if (is_in[column]) subset.push_back(column);
    }
    if (const double rest = residual(subset); rest < best.first) best = {rest, std::move(subset)};
  } while (std::prev_permutation(is_in.begin(), is_in.end()));
  return best.second;
}

std::vector<Subset> Criterion::best(std::size_t most) const {
  std::vector<Subset> subsets;
  if (covariances_.cols() > columns_) {
    for (std::size_t size = 1; size <= affordable_size(columns_, std::min<std::size_t>(most, 3), most_curved_subsets);
         ++size)
      subsets.push_back(best_curved(size));
  } else {
    for (const auto& ranked : Exhaustive{covariances_, affordable_size(columns_, most, most_subsets), 1}.ranked) {
      if (!ranked.empty()) subsets.push_back(ranked.begin()->second);
    }
  }
  while (subsets.size() < most) subsets.push_back(swapped(extended(subsets.empty() ? Subset{} : subsets.back())));
  return subsets;
}

std::vector<Subset> Criterion::shortlist(std::size_t size, std::size_t count) const {
  std::multimap<double, Subset> ranked;
  if (affordable_size(columns_, size, most_subsets) == size)
    ranked = Exhaustive{covariances_, size, count}.ranked.back();
  if (ranked.empty()) {
    const Subset found = best(size).back();
    ranked.emplace(residual(found), found);
    for (const Index old : found) {
      for (Index by = 0; by < columns_; ++by) {
        if (!has(found, by)) ranked.emplace(residual(replaced(found, old, by)), replaced(found, old, by));
      }
    }
  }
  std::vector<Subset> subsets;
  for (auto entry = ranked.begin(); entry != ranked.end() && subsets.size() < count; ++entry)
    subsets.push_back(entry->second);
  return subsets;
}

}  // namespace limpid::semantic
