#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "limpid/core/model.hpp"
#include "limpid/data/error.hpp"
#include "limpid/data/table.hpp"
#include "limpid/data/work.hpp"
#include "limpid/prune/decide.hpp"
#include "limpid/prune/sets.hpp"

namespace limpid {

enum class Form {
  rules,    ///< Conditions, syndromes and points, with per-unit terms where they earn their place.
  logic,    ///< Yes/no conditions and whole numbers only.
  formula,  ///< Smooth units.
};
inline constexpr EnumNames<Form, 3> form_names{{"rules", "logic", "formula"}};

enum class Effort { quick, normal, thorough };
inline constexpr EnumNames<Effort, 3> effort_names{{"quick", "normal", "thorough"}};

/// The parts of the method that can be left out, to measure what each is worth.
enum class Stage { train, contrast, harden, regrow, polish, round };
inline constexpr EnumNames<Stage, 6> stage_names{{"train", "contrast", "harden", "regrow", "polish", "round"}};

/// Main rules first, then refinements that leave them as they are.
struct Levels {
  /// For each level, the share of training rows to solve or, for a number without a tolerance, the R² to reach.
  /// If empty, up to three are chosen.
  std::vector<double> quotas;

  /// How far off a number may be. One of these, or one quota, serves every level.
  std::vector<double> tolerances;
};

/// What to learn from which rows, for `fit` and for the other methods. Each says if it ignores some.
struct FitOptions {
  std::vector<std::string> targets;

  /// For numeric targets. By default two distinct values, or up to five whole ones that repeat, are classes.
  std::optional<Task> task;

  Form form = Form::rules;
  Effort effort = Effort::normal;

  /// By default a term has to earn its place. With a limit, the most accurate rules within it are chosen.
  std::optional<std::size_t> max_terms;

  /// Only rows that pass these tests are used; see `rows_where`.
  std::vector<std::string> filters;

  /// Columns with a role; none of them is an input, except `time`. See `SplitOptions` for the last two.
  std::optional<std::string> weight;
  std::optional<std::string> group;
  std::optional<std::string> time;

  /// Gives every class the same total weight. Chances still refer to the real shares.
  bool balance = false;

  std::set<Stage> without;
  std::uint64_t seed = 0;

  /// Further inputs. A later one may read an earlier one.
  std::vector<Derived> derived;

  Decision decision;
  std::optional<Levels> levels;
  Reserved reserved;
  /// Whether `fit` also returns the rules of the sizes that it did not choose.
  bool keeps_sizes = false;
  /// `fit` calls it, from any thread, with the best rules of each search on all the rows as that ends.
  std::function<void(const Model&)> glimpse;
};

struct FitResult {
  /// Its measurements hold the whole path of score against size.
  Model model;
  Notes notes;
  /// If asked for: a model for each size on that path that differs from the one before, with its own estimate.
  std::vector<Model> sizes;
};

/// Trains, contrasts, hardens, regrows and rounds a network, and chooses its size by cross-validation.
/// The same table, options and seed give the same model at any thread count. Throws Error on bad input.
[[nodiscard]] FitResult fit(const Table& table, const FitOptions& options, const Work& work = {});

}  // namespace limpid
