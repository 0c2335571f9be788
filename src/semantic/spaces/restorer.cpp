#include "spaces/restorer.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>
#include <set>

#include "limpid/data/decimal.hpp"

namespace limpid::semantic {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr std::size_t most_bends_each = 12;

/// Whole points where the ratings span several, and else tenths of that.
int precision_of(const VectorXd& values) {
  return leading_power(std::max((values.maxCoeff() - values.minCoeff()) / 4, 1e-6));
}

/// Every sum or difference of up to three columns, or of two if there are many, with a few knots on each.
void add_bends(Restorer& restorer, const MatrixXd& rows) {
  const Index size = std::ssize(restorer.kept);
  const MatrixXd centred = rows(Eigen::placeholders::all, restorer.kept).rowwise() - restorer.centres.transpose();
  for (int code = 1; code < std::pow(3, size); ++code) {
    VectorXd signs(size);
    for (int i = 0, rest = code; i < size; ++i, rest /= 3) signs[i] = (rest + 1) % 3 - 1;
    const double count = signs.cwiseAbs().sum();
    if (*std::ranges::find_if(signs, [](double sign) { return sign != 0; }) < 0 || count > (size <= 4 ? 3 : 2))
      continue;
    VectorXd values = centred * signs;
    std::sort(values.begin(), values.end());
    const int parts = count == 1 || (count == 2 && size <= 3) ? 6 : 4;
    std::set<double> knots;
    for (int part = 1; part < parts; ++part)
      knots.insert(round_to_power(values[values.size() * part / parts], precision_of(values)));
    for (const double knot : knots) {
      restorer.bends.push_back({signs, knot});
      if (count == 1) restorer.bends.push_back({signs, knot, true});
    }
  }
}

/// Fits each column to the features, given the sums of products of both: the constant, the slopes, the bends, the
/// columns.
class Regression {
 public:
  Regression(const MatrixXd& products, Index slopes, Index features, double ridge)
      : count_{products(0, 0)},
        means_{products.col(0) / count_},
        scatter_{products - products.col(0) * means_.transpose()},
        slopes_{slopes},
        features_{features} {
    scatter_.diagonal().segment(1, slopes) *= 1 + ridge;
    scatter_.diagonal().head(features).array() += 1e-9 * count_;
  }

  [[nodiscard]] MatrixXd weights(const Subset& kept) const {
    MatrixXd all = MatrixXd::Zero(features_, scatter_.cols() - features_);
    for (Index column = 0; column < all.cols(); ++column) {
      if (std::ranges::binary_search(kept, column)) continue;
      const Index target = features_ + column;
      Subset links = grow(target);
      const VectorXd own = prune(links, target);
      all.col(column)(links) = own;
      all(0, column) = means_[target] - means_(links).dot(own);
    }
    return all;
  }

 private:
  /// All the slopes, and then the best bend at each step while it gains more than the best of so many would by luck.
  [[nodiscard]] Subset grow(Index target) const {
    Subset links(slopes_);
    std::iota(links.begin(), links.end(), 1);
    if (features_ == slopes_ + 1) return links;
    MatrixXd factor(features_, slopes_ + most_bends_each);
    VectorXd variances = scatter_.diagonal().head(features_);
    VectorXd with_target = scatter_.col(target).head(features_);
    double residual = scatter_(target, target);
    const auto take = [&](Index step) {
      const Index link = links[step];
      const double root = std::sqrt(std::max(variances[link], 1e-12));
      factor.col(step) =
          (scatter_.col(link).head(features_) - factor.leftCols(step) * factor.row(link).head(step).transpose()) / root;
      const double reach = with_target[link] / root;
      with_target -= reach * factor.col(step);
      variances -= factor.col(step).cwiseAbs2();
      residual -= reach * reach;
    };
    for (Index step = 0; step < slopes_; ++step) take(step);
    while (std::ssize(links) < factor.cols()) {
      std::pair<double, Index> best{};
      for (Index link = slopes_ + 1; link < features_; ++link) {
        if (variances[link] > 1e-4 * scatter_(link, link) + 1e-6 * count_)
          best = std::max(best, {with_target[link] * with_target[link] / variances[link], link});
      }
      // With many rows, a bend must also be worth reading.
      const double price = std::max(2 * std::log(features_) * residual / count_, 0.002 * scatter_(target, target));
      if (best.first <= price) break;
      links.push_back(best.second);
      take(std::ssize(links) - 1);
    }
    return links;
  }

  /// Drops the least salient link while it is within one standard error of 0, and returns the weights of the rest.
  [[nodiscard]] VectorXd prune(Subset& links, Index target) const {
    while (!links.empty()) {
      const MatrixXd inverse =
          MatrixXd{scatter_(links, links)}.llt().solve(MatrixXd::Identity(links.size(), links.size()));
      const VectorXd with_target = scatter_(links, target);
      VectorXd own = inverse * with_target;
      const double noise = (scatter_(target, target) - own.dot(with_target)) / count_;
      Index weakest = 0;
      if (own.cwiseAbs2().cwiseQuotient(inverse.diagonal()).minCoeff(&weakest) > std::max(noise, 1e-9 * count_))
        return own;
      links.erase(links.begin() + weakest);
    }
    return {};
  }

  double count_;
  VectorXd means_;
  MatrixXd scatter_;
  Index slopes_;
  Index features_;
};

class Builder {
 public:
  Builder(const Restorer& restorer, const Ratings& ratings) : restorer_{restorer}, ratings_{ratings} {}

  Model build() && {
    const MatrixXd& weights = restorer_.weights;
    for (Index column = 0; column < weights.cols(); ++column) {
      model_.schema.push_back({.name = ratings_.name(column), .has_missing = ratings_.has_gaps[column]});
      if (std::ranges::binary_search(restorer_.kept, column)) continue;
      Unit output{.bias = weights(0, column)};
      for (Index row = 1; row < weights.rows(); ++row) {
        if (weights(row, column) != 0) output.links.push_back({feature(row - 1), weights(row, column)});
      }
      model_.targets.push_back(
          {.name = ratings_.name(column), .task = Task::numbers, .outputs = {model_.network.add(std::move(output))}});
    }
    return std::move(model_);
  }

 private:
  UnitId on_cell(Index place, Activation activation, double from_centre) {
    const UnitId input = model_.network.number_input(ratings_.name(restorer_.kept[place]));
    const double knot = round_to_digits(restorer_.centres[place] + from_centre, 12);
    if (activation == Activation::linear && knot == 0) return input;
    return model_.network.add({.activation = activation, .bias = 0.0 - knot, .links = {{input}}, .if_missing = 0});
  }

  UnitId sum_of(const VectorXd& signs) {
    const std::vector<double> key{signs.begin(), signs.end()};
    if (const auto known = sums_.find(key); known != sums_.end()) return known->second;
    Unit sum;
    for (Index place = 0; place < signs.size(); ++place) {
      if (signs[place] != 0) sum.links.push_back({feature(place), signs[place]});
    }
    return sums_[key] = model_.network.add(std::move(sum));
  }

  UnitId feature(Index index) {
    if (const auto known = features_.find(index); known != features_.end()) return known->second;
    if (index < std::ssize(restorer_.kept)) return features_[index] = on_cell(index, Activation::linear, 0);
    const Restorer::Bend& bend = restorer_.bends[index - restorer_.kept.size()];
    const Activation activation = bend.is_step ? Activation::step : Activation::hinge;
    Index place = 0;
    if (bend.signs.cwiseAbs().maxCoeff(&place) == bend.signs.cwiseAbs().sum())
      return features_[index] = on_cell(place, activation, bend.knot);
    const UnitId sum = sum_of(bend.signs);
    return features_[index] = model_.network.add({.activation = activation, .bias = 0.0 - bend.knot, .links = {{sum}}});
  }

  const Restorer& restorer_;
  const Ratings& ratings_;
  Model model_;
  std::map<Index, UnitId> features_;
  std::map<std::vector<double>, UnitId> sums_;
};

}  // namespace

MatrixXd Restorer::features(const MatrixXd& rows) const {
  const Index size = std::ssize(kept);
  MatrixXd all(rows.rows(), 1 + size + bends.size());
  all.col(0).setOnes();
  all.middleCols(1, size) = rows(Eigen::placeholders::all, kept).rowwise() - centres.transpose();
  for (std::size_t i = 0; i < bends.size(); ++i) {
    const Eigen::ArrayXd beyond = (all.middleCols(1, size) * bends[i].signs).array() - bends[i].knot;
    all.col(1 + size + i) = bends[i].is_step ? (beyond >= -1e-9).cast<double>().eval() : beyond.max(0).eval();
  }
  return all;
}

Restorer straight_restorer(Subset kept, const Eigen::RowVectorXd& means, const MatrixXd& slopes) {
  Restorer restorer{.centres = means(kept), .weights = MatrixXd(slopes.rows() + 1, slopes.cols())};
  restorer.weights << means, slopes;
  restorer.kept = std::move(kept);
  return restorer;
}

Restorer fit_restorer(const MatrixXd& rows, const std::vector<std::size_t>& inner_folds, Subset kept, bool may_bend) {
  Restorer restorer{std::move(kept)};
  const Index size = std::ssize(restorer.kept);
  restorer.centres = rows(Eigen::placeholders::all, restorer.kept).colwise().mean();
  for (Index i = 0; i < size; ++i)
    restorer.centres[i] = round_to_power(restorer.centres[i], precision_of(rows.col(restorer.kept[i])));
  if (may_bend) add_bends(restorer, rows);

  const Index features = 1 + size + std::ssize(restorer.bends);
  Rows places(rows.rows());
  std::iota(places.begin(), places.end(), 0);
  std::vector<MatrixXd> folds;
  MatrixXd whole = MatrixXd::Zero(features + rows.cols(), features + rows.cols());
  for (const Split& split : splits_of(places, inner_folds)) {
    const MatrixXd part = rows(split.held_out, Eigen::placeholders::all);
    MatrixXd both(part.rows(), whole.cols());
    both << restorer.features(part), part;
    const VectorXd means = both.colwise().mean();
    whole += folds.emplace_back(part.rows() * (covariances_of(both) + means * means.transpose()));
  }
  const auto inner_error = [&](double ridge) {
    double squares = 0;
    for (const MatrixXd& fold : folds) {
      const MatrixXd weights = Regression{whole - fold, size, features, ridge}.weights(restorer.kept);
      VectorXd errors =
          fold.diagonal().tail(rows.cols()) + weights
                                                  .cwiseProduct(fold.topLeftCorner(features, features) * weights -
                                                                2 * fold.topRightCorner(features, rows.cols()))
                                                  .colwise()
                                                  .sum()
                                                  .transpose();
      errors(restorer.kept).setZero();
      squares += errors.sum();
    }
    return squares / rows.rows();
  };
  std::pair best{std::numeric_limits<double>::infinity(), 0.0};
  for (const double ridge : may_bend ? std::vector{0.0} : std::vector{0.0, 0.02, 0.06, 0.15, 0.4}) {
    if (folds.size() > 1) best = std::min(best, {inner_error(ridge), ridge});
  }
  restorer.inner_error = best.first;
  restorer.weights = Regression{whole, size, features, best.second}.weights(restorer.kept);
  return restorer;
}

Model to_model(Restorer restorer, const Ratings& ratings, const MatrixXd* rows) {
  if (rows == nullptr) return Builder{restorer, ratings}.build();
  const int precision = leading_power((ratings.study->high - ratings.study->low) / 4);
  const Eigen::RowVectorXd before = (restorer.features(*rows) * restorer.weights).colwise().mean();
  const Index size = std::ssize(restorer.kept);
  // Those of a network with bends are round already, and its knots count from them.
  for (Index i = 0; i < size && restorer.bends.empty(); ++i)
    restorer.centres[i] = round_to_power(restorer.centres[i], precision);
  for (Index row = 1; row < restorer.weights.rows(); ++row) {
    const int power = row > size && restorer.bends[row - size - 1].is_step ? precision - 2 : -2;
    for (double& weight : restorer.weights.row(row)) weight = round_to_power(weight, power);
  }
  restorer.weights.row(0) += before - (restorer.features(*rows) * restorer.weights).colwise().mean();
  for (double& bias : restorer.weights.row(0)) bias = round_to_power(bias, precision - 2) + 0.0;
  return Builder{restorer, ratings}.build();
}

}  // namespace limpid::semantic
