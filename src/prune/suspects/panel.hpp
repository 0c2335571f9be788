#pragma once

#include <memory>
#include <vector>

#include "suspects/parzen.hpp"

namespace limpid {

/// For each of a problem's rows, the chance of each class or the standardised number.
using Opinion = std::vector<float>;

/// What several opinions come to, for each of a problem's rows.
struct Verdicts {
  Opinion expected;
  std::vector<float> suspicions;

  /// For a number: the size of the usual error at the expected value, standardised.
  std::vector<float> errors;
};

/// Rows from this suspicion up are flagged.
inline constexpr float flagging_suspicion = 0.5F;

/// Weighs the opinions by how well they account for the given answers, some of which are taken to be wrong.
[[nodiscard]] Verdicts weigh_opinions(const Problem& problem, std::span<const Opinion> opinions);

/// Dense networks, rules, random trees and a probabilistic network, each trained in folds and asked about the rows that
/// it has not seen. They are trained in several rounds, with suspect rows counting for less in the later ones. The
/// problem must outlive it.
class Panel {
 public:
  Panel(const Problem& problem, const FitOptions& options, const Work& work);

  Verdicts verdicts;
  Opinion parzen;
  std::vector<Neighbours> neighbours;

  /// For a number, the median of the usual errors in its own units; 0 for classes.
  [[nodiscard]] double usual_error() const;

  /// Positions in the problem's rows, most suspect first.
  [[nodiscard]] std::vector<std::size_t> ranking() const;

  /// The share by which the rules' error on held-out rows changes when their weights are fitted without this row.
  [[nodiscard]] double error_change_without(Row row) const;

  /// Fits the weights to all the rows alike, which `error_change_without` starts from.
  void prepare_leave_one_out();

 private:
  struct Fold {
    std::unique_ptr<Problem> learned;
    std::unique_ptr<Sample> sample;
    Rows held_out;
    Plan rules;

    /// For the leave-one-out test: the rules on some held-out rows, and their error there.
    Plan rules_held_out;
    double error = 0;
  };

  void consult(Fold& fold, std::uint64_t seed, bool finds_neighbours, std::span<Opinion> opinions);
  [[nodiscard]] std::size_t position_of(Row row) const;
  [[nodiscard]] double held_out_error(const Fold& fold, const Plan& rules) const;

  const Problem& problem_;
  Settings settings_;
  std::vector<Fold> folds_;

  /// By row of the table.
  std::vector<float> trust_;
};

}  // namespace limpid
