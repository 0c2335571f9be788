#pragma once

#include <functional>
#include <span>
#include <vector>

#include "choose.hpp"
#include "workshop.hpp"

namespace limpid {

/// A rounded model of one size, and how it fares on some rows.
struct Trial {
  Model model;
  Verdict verdict;

  /// In nats, what its terms and its free choices would gain by luck (after Akaike).
  double charge = 0;
};

/// The searches on one set of rows. Their drafts fall into families, which cross-validation chooses between.
class Run {
 public:
  Run(const Problem& problem, std::span<const RankedColumn> ranked, Rows rows, Settings settings, std::uint64_t seed);

  /// Calls any `advance` with the share of the work that each start was, and any `glimpse` with its result.
  void search(bool also_taught = false, const std::function<void(double)>& advance = {},
              const std::function<void(const Model&)>& glimpse = {});

  /// False if the search was stopped. Its paths are still sound.
  [[nodiscard]] bool finished() const { return finished_; }
  [[nodiscard]] const Draft& within(std::size_t family, std::size_t terms) const;

  /// The drafts that are easiest to read, from none to this many terms; each is better than the one before.
  [[nodiscard]] std::vector<const Draft*> plain_drafts(std::size_t terms) const;

  /// The one of those to take where no held-out rows can judge.
  [[nodiscard]] const Draft& thrifty(std::size_t terms) const;

  /// See `Family::handicap`.
  [[nodiscard]] double handicap(std::size_t family) const;

  /// By family, then by size.
  [[nodiscard]] std::vector<std::vector<Trial>> try_sizes(std::span<const std::size_t> sizes,
                                                          std::span<const Row> rows) const;

  [[nodiscard]] Model model(const Draft& draft) const;

  /// A model after tuning thresholds and weights on the rows of `whole`, which has more than this run saw.
  [[nodiscard]] Model tuned_model(const Draft& draft, const Problem& whole) const;

 private:
  /// The families, plainest first: drafts from starts without weighted hidden units, drafts from any start,
  /// and drafts fitted to answers that a dense network has smoothed.
  static constexpr std::size_t hard = 0;
  static constexpr std::size_t any = 1;
  static constexpr std::size_t taught = 2;

  [[nodiscard]] Workshop workshop(std::size_t family) const;

  Sample sample_;
  Settings settings_;
  std::uint64_t seed_;
  Goal taught_goal_;
  std::vector<Path> paths_;
  bool finished_ = false;
};

}  // namespace limpid
