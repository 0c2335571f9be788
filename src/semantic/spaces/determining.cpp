// Chooses the scales and fits their network, and repeats all of that in every fold.

#include <algorithm>

#include "classical/distributions.hpp"
#include "limpid/data/random.hpp"
#include "limpid/data/text.hpp"
#include "spaces/individuals.hpp"
#include "spaces/subsets.hpp"

namespace limpid::semantic {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Block = std::size_t Profile::*;

constexpr std::size_t inner_folds = 5;
constexpr std::size_t most_resampled_size = 6;
/// Bends are harder to read, and their scales were chosen with more freedom, so they must clearly win.
constexpr double curved_handicap = 1.06;

/// One size, or the named set, on some rows.
struct Fit {
  Restorer network;
  Restorer linear;
};

class Fitter {
 public:
  Fitter(const Ratings& ratings, const Rows& rows, Block block)
      : values{ratings.filled(rows)},
        covariances{covariances_of(values)},
        straight{covariances},
        folds_{deal(ratings, rows, block, inner_folds)} {}

  /// A fit for each size, and last one for any named set.
  [[nodiscard]] std::vector<Fit> fit_all(std::size_t most, const Subset& named) {
    std::size_t most_curved = 0;
    while (most_curved < most && allows_curves(most_curved + 1)) ++most_curved;
    if (most_curved > 0 || allows_curves(named.size())) curved = Criterion::with_curves(values);
    const std::vector<Subset> bent = curved && most_curved > 0 ? curved->best(most_curved) : std::vector<Subset>{};
    std::vector<Fit> fits;
    for (const Subset& subset : straight.best(most))
      fits.push_back(fit(subset, fits.size() < bent.size() ? &bent[fits.size()] : nullptr));
    if (!named.empty()) fits.push_back(fit(named, allows_curves(named.size()) ? &named : nullptr));
    return fits;
  }

  MatrixXd values;
  MatrixXd covariances;
  Criterion straight;
  std::optional<Criterion> curved;

 private:
  [[nodiscard]] bool allows_curves(std::size_t size) const {
    return size > 0 && Criterion::allows_curves(values.rows(), values.cols(), size);
  }

  [[nodiscard]] Fit fit(const Subset& subset, const Subset* bent) const {
    Fit result{fit_restorer(values, folds_, subset, false),
               straight_restorer(subset, values.colwise().mean(), slopes_from(covariances, subset))};
    if (bent == nullptr) return result;
    Restorer rival = fit_restorer(values, folds_, *bent, true);
    if (rival.is_curved() && curved_handicap * rival.inner_error < result.network.inner_error)
      result.network = std::move(rival);
    return result;
  }

  std::vector<std::size_t> folds_;
};

struct FoldResult {
  /// For each fit: the network's, the linear and the mean's errors.
  std::vector<std::array<Tally, 3>> tallies;
  GroupFit personal;
};

class Finder {
 public:
  Finder(const Study& study, std::vector<std::size_t> varying, const SpaceOptions& options, const Work& work)
      : ratings_{study, std::move(varying)}, options_{options}, work_{work} {
    for (const std::size_t scale : options.named) {
      const auto column = std::ranges::find(ratings_.scales, scale);
      if (column == ratings_.scales.end())
        throw Error{"the scale {} never varies, so it determines nothing.", in_quotes(study.scales[scale].name)};
      named_ = replaced(named_, column - ratings_.scales.begin(), column - ratings_.scales.begin());
    }
    if (!named_.empty() && named_.size() >= ratings_.scales.size())
      throw Error{"the named set leaves no scale to restore."};
  }

  Spaces find() && {
    plan();
    if (most_ == 0) {
      result_.notes.emplace_back(
          "There are too few ratings to find determining scales: that takes two scales, six rows, and three concepts "
          "or people.");
      return std::move(result_);
    }
    const Block block = concept_folds_ > 0 ? &Profile::notion : &Profile::person;
    Fitter whole{ratings_, ratings_.all(), block};
    std::vector<Fit> fits;
    std::vector<FoldResult> folds(splits_.size());
    Progress progress{work_, splits_.size() * 3 / 2 + 1};
    parallel_for(splits_.size() + 1, [&](std::size_t i) {
      if (work_.stop.stop_requested()) return;
      if (i == 0) fits = whole.fit_all(most_, named_);
      if (i > 0) folds[i - 1] = run_fold(splits_[i - 1], i <= concept_folds_ ? &Profile::notion : &Profile::person);
      progress.advance();
    });
    require_going();
    for (std::size_t i = 0; i < fits.size(); ++i) result_.sets.push_back(describe(fits[i].network, whole, folds, i));
    resample(block);
    if (!named_.empty()) {
      ScaleSet& named = result_.named.emplace(std::move(result_.sets.back()));
      result_.sets.pop_back();
      if (named_.size() <= most_) named.chosen = result_.sets[named_.size() - 1].chosen;
    }
    find_smallest();
    std::vector<GroupFit> groups;
    for (FoldResult& fold : std::span{folds}.first(concept_folds_)) groups.push_back(std::move(fold.personal));
    if (!groups.empty()) {
      const GroupFit shared{{ratings_.all()}, fits[personal_ - 1].network, result_.sets[personal_ - 1].model};
      result_.individuals = find_individuals(ratings_, groups, shared, options_.seed, work_.stop);
    }
    result_.individuals.size = personal_;
    require_going();
    return std::move(result_);
  }

 private:
  void require_going() const {
    if (work_.stop.stop_requested()) throw Error{"the analysis was stopped."};
  }

  void plan() {
    const Rows rows = ratings_.all();
    const auto add_folds = [&](Block block, std::size_t most, std::string_view noun) -> std::string {
      const std::size_t blocks = splits_of(rows, deal(ratings_, rows, block, most + 1)).size();
      if (blocks < 3) return "";
      const std::size_t folds = blocks <= most ? blocks : std::min<std::size_t>(most, 10);
      std::ranges::move(splits_of(rows, deal(ratings_, rows, block, folds)), std::back_inserter(splits_));
      return blocks <= most ? std::format("one {} at a time", noun) : std::format("in {} folds", folds);
    };
    result_.concept_folds = add_folds(&Profile::notion, rows.size() <= 3000 ? 50 : 20, "concept");
    concept_folds_ = splits_.size();
    result_.people_folds = add_folds(&Profile::person, 5, "person");
    std::size_t least_rows = splits_.empty() ? 0 : rows.size();
    for (const Split& split : splits_) least_rows = std::min(least_rows, split.training.size());
    const std::size_t wanted =
        std::max(options_.most.value_or(options_.tolerance ? 30 : 8), options_.most ? 1 : options_.personal);
    if (least_rows >= 4 && ratings_.scales.size() > 1)
      most_ = std::min({wanted, ratings_.scales.size() - 1, least_rows / 2});
    personal_ = std::clamp<std::size_t>(options_.personal, 1, std::max<std::size_t>(most_, 1));
  }

  [[nodiscard]] FoldResult run_fold(const Split& split, Block block) const {
    Fitter fitter{ratings_, split.training, block};
    const MatrixXd truth = ratings_.values(split.held_out, Eigen::placeholders::all);
    const MatrixXd about_means = truth.rowwise() - fitter.values.colwise().mean();
    FoldResult result;
    for (const Fit& fit : fitter.fit_all(most_, named_)) {
      const Model model = to_model(fit.network, ratings_, &fitter.values);
      const MatrixXd answers = ratings_.restored(model, split.held_out);
      auto& [network, linear, mean] = result.tallies.emplace_back();
      network.add(truth - answers);
      linear.add(truth - ratings_.restored(to_model(fit.linear, ratings_, nullptr), split.held_out));
      mean.add(answers.array().isNaN().select(answers, about_means));
      if (result.tallies.size() == personal_) result.personal = {split, fit.network, model};
    }
    return result;
  }

  [[nodiscard]] static HeldOutErrors errors_of(std::span<const FoldResult> folds, std::size_t index) {
    std::array<Tally, 3> totals;
    for (const FoldResult& fold : folds) {
      for (std::size_t kind = 0; kind < 3; ++kind) totals.at(kind).add(fold.tallies[index].at(kind));
    }
    return {totals[0].error(), totals[1].error(), totals[2].error(), totals[0].within_one / totals[0].count,
            totals[0].within_two / totals[0].count};
  }

  [[nodiscard]] ScaleSet describe(const Restorer& network, const Fitter& whole, std::span<const FoldResult> folds,
                                  std::size_t index) const {
    constexpr std::size_t stand_ins_each = 3;
    ScaleSet set{ratings_.scales_of(network.kept), to_model(network, ratings_, &whole.values), network.is_curved()};
    ratings_.record(set.model, ratings_.all());
    Tally fitted;
    fitted.add(ratings_.values - ratings_.restored(set.model, ratings_.all()));
    set.fitted_error = fitted.error();
    set.new_concepts = errors_of(folds.first(concept_folds_), index);
    set.new_people = errors_of(folds.subspan(concept_folds_), index);
    const Criterion& criterion = set.is_curved && whole.curved ? *whole.curved : whole.straight;
    const double residual = std::max(criterion.residual(network.kept), 1e-9);
    for (const Index old : network.kept) {
      std::vector<StandIn> found;
      for (Index by = 0; by < whole.values.cols(); ++by) {
        if (std::ranges::binary_search(network.kept, by)) continue;
        const double rest = std::max(criterion.residual(replaced(network.kept, old, by)), 1e-9);
        found.push_back({ratings_.scales[old], ratings_.scales[by], std::sqrt(rest / residual) - 1});
      }
      std::ranges::stable_sort(found, {}, &StandIn::cost);
      set.stand_ins.insert(set.stand_ins.end(), found.begin(), found.begin() + std::min(found.size(), stand_ins_each));
    }
    return set;
  }

  /// Concepts and people are both drawn with replacement.
  [[nodiscard]] Rows draw(Random random, Block block) const {
    const Study& study = *ratings_.study;
    const auto counts = [&](std::size_t size, bool is_drawn) {
      std::vector<std::size_t> times(size, is_drawn ? 0 : 1);
      for (std::size_t i = 0; i < size && is_drawn; ++i) ++times[random.below(size)];
      return times;
    };
    const std::vector<std::size_t> concepts = counts(study.concepts.size(), block == &Profile::notion);
    const std::vector<std::size_t> people = counts(study.people.size(), study.people.size() > 3);
    Rows rows;
    for (const Row row : ratings_.all())
      rows.insert(rows.end(), concepts[ratings_.profile(row).notion] * people[ratings_.profile(row).person], row);
    return rows.size() < 2 ? ratings_.all() : rows;
  }

  void resample(Block block) {
    const std::span sets = std::span{result_.sets}.first(std::min(most_, most_resampled_size));
    const auto last_curved =
        std::find_if(sets.rbegin(), sets.rend(), [](const ScaleSet& set) { return set.is_curved; });
    const std::size_t most_curved = sets.rend() - last_curved;
    result_.resamples = most_curved > 0 ? 50 : 100;
    std::vector<std::vector<Subset>> choices(result_.resamples);
    parallel_for(choices.size(), [&](std::size_t i) {
      if (work_.stop.stop_requested()) return;
      const MatrixXd values = ratings_.filled(draw(Random{options_.seed, i}, block));
      choices[i] = Criterion{covariances_of(values)}.best(sets.size());
      const std::vector<Subset> bent =
          most_curved > 0 ? Criterion::with_curves(values).best(most_curved) : std::vector<Subset>{};
      for (std::size_t size = 0; size < bent.size(); ++size) {
        if (sets[size].is_curved) choices[i][size] = bent[size];
      }
    });
    require_going();
    for (std::size_t size = 0; size < sets.size(); ++size) {
      sets[size].chosen.resize(ratings_.study->scales.size());
      for (const std::vector<Subset>& choice : choices) {
        for (const Index column : choice[size]) ++sets[size].chosen[ratings_.scales[column]];
      }
      for (double& share : sets[size].chosen) share /= choices.size();
    }
  }

  void find_smallest() {
    const auto error = [](const ScaleSet& set) { return set.errors().network; };
    result_.tolerance = options_.tolerance.value_or(1.1 * error(*std::ranges::min_element(result_.sets, {}, error)));
    const auto first = std::ranges::find_if(result_.sets, [&](const ScaleSet& set) {
      return error(set) <= result_.tolerance && error(set) < set.errors().mean_only;
    });
    if (first != result_.sets.end()) result_.smallest = first->scales.size();
  }

  Ratings ratings_;
  const SpaceOptions& options_;
  const Work& work_;
  Subset named_;
  /// Those that hold out concepts come first.
  std::vector<Split> splits_;
  std::size_t concept_folds_ = 0;
  std::size_t most_ = 0;
  std::size_t personal_ = 1;
  Spaces result_;
};

}  // namespace

Spaces find_spaces(const Study& study, const SpaceOptions& options, const Work& work) {
  std::vector<std::size_t> varying;
  for (std::size_t scale = 0; scale < study.scales.size(); ++scale) {
    std::vector<double> ratings;
    for (const Profile& profile : study.profiles) ratings.push_back(profile.ratings[scale]);
    if (mean_of(ratings).deviation > 1e-9) varying.push_back(scale);
  }
  Spaces result;
  with_threads(work.threads, [&] { result = Finder{study, std::move(varying), options, work}.find(); });
  return result;
}

}  // namespace limpid::semantic
