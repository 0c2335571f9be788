#include "spaces/ratings.hpp"

#include <algorithm>
#include <numeric>

#include "limpid/core/predict.hpp"

namespace limpid::semantic {

using Eigen::Index;
using Eigen::MatrixXd;

Ratings::Ratings(const Study& whole, std::vector<std::size_t> kept)
    : study{&whole}, scales{std::move(kept)}, table_{whole.table()} {
  for (Row row = 0; row < whole.profiles.size(); ++row) {
    const std::size_t gaps = std::ranges::count_if(
        scales, [&](std::size_t scale) { return std::isnan(whole.profiles[row].ratings[scale]); });
    if (2 * gaps <= scales.size()) profiles.push_back(row);
  }
  values = MatrixXd::NullaryExpr(profiles.size(), scales.size(),
                                 [&](Index row, Index column) { return profile(row).ratings[scales[column]]; });
  for (const auto column : values.colwise()) has_gaps.push_back(column.hasNaN());
}

Rows Ratings::all() const {
  Rows rows(profiles.size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

std::vector<std::size_t> Ratings::scales_of(const Subset& subset) const {
  std::vector<std::size_t> chosen;
  for (const Index column : subset) chosen.push_back(scales[column]);
  return chosen;
}

MatrixXd Ratings::filled(const Rows& rows) const {
  MatrixXd part = values(rows, Eigen::placeholders::all);
  for (auto column : part.colwise()) {
    if (!column.hasNaN()) continue;
    // By concept, and last for all.
    std::vector<std::pair<double, double>> sums(study->concepts.size() + 1);
    for (Index i = 0; i < column.size(); ++i) {
      for (auto* sum : {&sums[profile(rows[i]).notion], &sums.back()}) {
        if (!std::isnan(column[i])) *sum = {sum->first + column[i], sum->second + 1};
      }
    }
    for (Index i = 0; i < column.size(); ++i) {
      const auto& [sum, count] = sums[profile(rows[i]).notion].second > 0 ? sums[profile(rows[i]).notion] : sums.back();
      if (std::isnan(column[i])) column[i] = count > 0 ? sum / count : (study->low + study->high) / 2;
    }
  }
  return part;
}

MatrixXd Ratings::restored(const Model& model, const Rows& rows) const {
  Rows in_table;
  for (const Row row : rows) in_table.push_back(profiles[row]);
  const std::vector<Answers> answers = predict(model, table_, in_table);
  MatrixXd result = MatrixXd::Constant(rows.size(), scales.size(), missing_number);
  for (Index column = 0, target = 0; column < result.cols() && target < std::ssize(answers); ++column) {
    if (model.targets[target].name == name(column))
      result.col(column) = Eigen::VectorXd::Map(answers[target++].numbers.data(), rows.size());
  }
  return result;
}

void Ratings::record(Model& model, const Rows& rows) const {
  Split split;
  for (const Row row : rows) split.training.push_back(profiles[row]);
  record_split(model, table_, split);
}

MatrixXd covariances_of(const MatrixXd& rows) {
  const MatrixXd centred = rows.rowwise() - rows.colwise().mean();
  MatrixXd covariances = MatrixXd::Zero(rows.cols(), rows.cols());
  covariances.selfadjointView<Eigen::Lower>().rankUpdate(centred.transpose(), 1.0 / rows.rows());
  return covariances.selfadjointView<Eigen::Lower>();
}

void Tally::add(const MatrixXd& errors) {
  for (const double error : errors.reshaped()) {
    if (!std::isnan(error))
      add(Tally{1, error * error, std::abs(error) <= 1 ? 1.0 : 0.0, std::abs(error) <= 2 ? 1.0 : 0.0});
  }
}

void Tally::add(const Tally& other) {
  for (const auto sum : {&Tally::count, &Tally::squares, &Tally::within_one, &Tally::within_two})
    this->*sum += other.*sum;
}

std::vector<std::size_t> deal(const Ratings& ratings, const Rows& rows, std::size_t Profile::* block,
                              std::size_t folds) {
  std::map<std::size_t, std::size_t> turns;
  for (const Row row : rows) turns[ratings.profile(row).*block];
  for (std::size_t turn = 0; auto& [each, fold] : turns) fold = turn++ % folds;
  std::vector<std::size_t> dealt;
  for (const Row row : rows) dealt.push_back(turns[ratings.profile(row).*block]);
  return dealt;
}

std::vector<Split> splits_of(const Rows& rows, const std::vector<std::size_t>& folds) {
  std::vector<Split> splits(folds.empty() ? 0 : std::ranges::max(folds) + 1);
  for (std::size_t fold = 0; fold < splits.size(); ++fold) {
    for (std::size_t i = 0; i < rows.size(); ++i)
      (folds[i] == fold ? splits[fold].held_out : splits[fold].training).push_back(rows[i]);
  }
  return splits;
}

}  // namespace limpid::semantic
