#include "scan.hpp"

#include <algorithm>
#include <numeric>

#include "limpid/core/training/kernels.hpp"

namespace limpid {
namespace {

using Shape = Feature::Shape;

/// Sites are scanned four at a time, one to a lane.
constexpr std::size_t lanes = 4;
constexpr std::size_t most_quads = 4;
using Lanes [[gnu::vector_size(lanes * sizeof(float))]] = float;

/// Sums of first and second derivatives.
struct Sums {
  Lanes first{};
  Lanes second{};

  Sums& operator+=(const Sums& other) { return *this = {first + other.first, second + other.second}; }
  Sums operator+(const Sums& other) const { return Sums{*this} += other; }
  Sums operator-(const Sums& other) const { return {first - other.first, second - other.second}; }
};

/// The pull of the weight penalty, which also keeps a handful of rows from promising much.
constexpr float shrinkage = 0.5F;

struct Best {
  Lanes gain{};
  Lanes choice{};

  void offer(Lanes candidate, std::size_t number) {
    choice = candidate > gain ? Lanes{} + static_cast<float>(number) : choice;
    gain = candidate > gain ? candidate : gain;
  }
};

/// One axis's histogram for four sites.
class QuadScan {
 public:
  QuadScan(std::span<const Sums> bins, const Sums& total, const Axis& axis)
      : bins_{bins.first(bins.size() - 1)},
        missing_{bins.back()},
        total_{total},
        axis_{axis},
        inverse_total_{1 / (total.second + 1e-9F)},
        has_missing_{axis.column != nullptr && axis.column->has_missing} {}

  void find(std::span<const Site> sites, Finding blank, std::vector<Finding>& findings) const {
    const bool ordered = axis_.column == nullptr || axis_.column->ordered();
    const bool amounts = axis_.bins->means.size() > 2 && std::ranges::any_of(sites, &Site::takes_amounts);
    const Best threshold = ordered ? best_threshold() : Best{};
    const Best hinge = amounts ? best_hinge() : Best{};
    const Lanes slope = amounts ? slope_gain() : Lanes{};
    for (std::size_t lane = 0; lane < sites.size(); ++lane, ++blank.site) {
      const auto keep = [&](Finding finding) {
        if (finding.gain > 0) findings.push_back(std::move(finding));
      };
      if (sites[lane].takes_conditions)
        keep(ordered ? threshold_finding(blank, threshold, lane) : set_finding(blank, lane));
      if (!amounts || !sites[lane].takes_amounts) continue;
      Finding finding = blank;
      finding.gain = slope[lane];
      keep(finding);
      const auto choice = static_cast<std::size_t>(hinge.choice[lane]);
      finding.shape = std::array{Shape::above, Shape::below, Shape::doublings}.at(choice % 3);
      if (choice / 3 > 0) finding.knot = choice / 3 - 1;
      finding.gain = hinge.gain[lane];
      keep(finding);
    }
  }

 private:
  /// For a feature f, given the sums of first * f, second * f and second * f², beside a free bias.
  [[nodiscard]] Lanes gain(Lanes first, Lanes second, Lanes squares, Lanes penalty) const {
    const Lanes share = second * inverse_total_;
    const Lanes pull = first - share * total_.first;
    const Lanes spread = squares - share * second;
    return pull * pull / (2 * ((spread > 0 ? spread : Lanes{}) + penalty));
  }

  [[nodiscard]] Lanes split_gain(const Sums& side) const {
    return gain(side.first, side.second, side.second, Lanes{} + shrinkage);
  }

  [[nodiscard]] Lanes amount_gain(Lanes first, Lanes second, Lanes squares) const {
    return gain(first, second, squares, squares * inverse_total_ * shrinkage + 1e-30F);
  }

  /// Choice 2b is the bins below b, and 2b + 1 those with the missing cells.
  [[nodiscard]] Best best_threshold() const {
    Best best;
    const float charge = axis_.bins->charge;
    if (has_missing_) best.offer(split_gain(missing_), 1);
    Sums below;
    for (std::size_t bin = 1; bin < bins_.size(); ++bin) {
      below += bins_[bin - 1];
      best.offer(split_gain(below) - charge, 2 * bin);
      if (has_missing_) best.offer(split_gain(below + missing_) - charge, 2 * bin + 1);
    }
    return best;
  }

  /// Whether the rows of `side` would rather rise than the others.
  [[nodiscard]] bool rises(const Sums& side, std::size_t lane) const {
    return side.first[lane] < side.second[lane] * inverse_total_[lane] * total_.first[lane];
  }

  [[nodiscard]] Finding threshold_finding(Finding finding, const Best& best, std::size_t lane) const {
    finding.gain = best.gain[lane];
    if (finding.gain <= 0) return finding;
    const auto choice = static_cast<std::size_t>(best.choice[lane]);
    const std::size_t bin = choice / 2;
    const bool low =
        rises(std::accumulate(bins_.begin(), bins_.begin() + bin, choice % 2 == 1 ? missing_ : Sums{}), lane);
    if (bin == 0) {
      finding.shape = low ? Shape::missing : Shape::present;
      return finding;
    }
    finding.shape = low ? Shape::less_than : Shape::at_least;
    finding.knot = bin - 1;
    finding.if_missing = has_missing_ && low == (choice % 2 == 1);
    return finding;
  }

  /// The best set is a run from either end of the categories sorted by their pull (Fisher, 1958).
  [[nodiscard]] Finding set_finding(Finding finding, std::size_t lane) const {
    const std::size_t count = bins_.size() + (has_missing_ ? 1 : 0);
    const float mean = total_.first[lane] * inverse_total_[lane];
    struct Category {
      float pull;
      float first;
      float second;
      std::size_t bin;
    };
    thread_local std::vector<Category> sorted;
    sorted.clear();
    for (std::size_t bin = 0; bin < count; ++bin) {
      const Sums& sums = bin < bins_.size() ? bins_[bin] : missing_;
      const float first = sums.first[lane] - mean * sums.second[lane];
      sorted.push_back({first / (sums.second[lane] + 2 * shrinkage), first, sums.second[lane], bin});
    }
    std::ranges::sort(sorted, {}, [](const Category& category) { return std::pair{category.pull, category.bin}; });
    std::size_t best = 0;
    float first = 0;
    float second = 0;
    for (std::size_t size = 1; size < count; ++size) {
      first += sorted[size - 1].first;
      second += sorted[size - 1].second;
      const float spread = std::max(second * (1 - second * inverse_total_[lane]), 0.0F);
      const float gain = first * first / (2 * (spread + shrinkage)) - axis_.column->set_charges[size];
      if (gain > finding.gain) std::tie(finding.gain, best) = std::pair{gain, size};
    }
    if (best == 0) return finding;
    finding.shape = Shape::among;
    finding.member_bins.resize(bins_.size() + 1);
    for (std::size_t i = 0; i < best; ++i) finding.member_bins[sorted[i].bin] = true;
    finding.if_missing = finding.member_bins.back();
    return finding;
  }

  [[nodiscard]] Lanes slope_gain() const {
    Lanes first{};
    Lanes second{};
    Lanes squares{};
    for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
      const float x = axis_.bins->means[bin];
      first += bins_[bin].first * x;
      second += bins_[bin].second * x;
      squares += bins_[bin].second * (x * x);
    }
    return amount_gain(first, second, squares);
  }

  /// Walks in from one end, keeping the sums about the current knot, which loses no precision to outliers.
  void offer_hinges(Best& best, std::span<const float> means, auto knot_before, bool from_top, std::size_t kind,
                    float charge) const {
    Sums beyond;
    Lanes first{};
    Lanes second{};
    Lanes squares{};
    float knot = 0;
    const std::size_t steps = bins_.size() - (kind == 2 ? 0 : 1);
    for (std::size_t step = 0; step < steps; ++step) {
      const std::size_t bin = from_top ? bins_.size() - 1 - step : step;
      const std::size_t edge = from_top ? bin : bin + 1;
      const float next = knot_before(edge);
      const float moved = step == 0 ? 0 : std::abs(next - knot);
      const float own = std::abs(means[bin] - next);
      knot = next;
      squares += moved * (2 * second + moved * beyond.second) + own * own * bins_[bin].second;
      first += moved * beyond.first + own * bins_[bin].first;
      second += moved * beyond.second + own * bins_[bin].second;
      beyond += bins_[bin];
      best.offer(amount_gain(first, second, squares) - (edge == 0 ? 0 : charge), 3 * edge + kind);
    }
  }

  /// Choice 3e + k is at the edge before bin e, of kind k: above, below or doublings.
  [[nodiscard]] Best best_hinge() const {
    Best best;
    const float charge = axis_.bins->charge;
    const auto knot = [&](std::size_t edge) { return axis_.bins->knots[edge - 1]; };
    offer_hinges(best, axis_.bins->means, knot, true, 0, charge);
    offer_hinges(best, axis_.bins->means, knot, false, 1, charge);
    if (axis_.column != nullptr && !axis_.column->logs.empty()) {
      const auto log_knot = [&](std::size_t edge) { return edge == 0 ? 0 : axis_.column->log_knots[edge - 1]; };
      offer_hinges(best, axis_.column->log_means, log_knot, true, 2, charge);
    }
    return best;
  }

  std::span<const Sums> bins_;
  Sums missing_;
  Sums total_;
  const Axis& axis_;
  Lanes inverse_total_;
  bool has_missing_;
};

/// Row by row, a `Sums` for every four sites.
std::vector<Sums> interleave(std::span<const Site> sites, std::size_t quads, std::size_t rows,
                             std::vector<Sums>& buffer) {
  buffer.resize(std::max(buffer.size(), rows * quads));
  std::vector<Sums> totals(quads);
  for (std::size_t quad = 0; quad < quads; ++quad) {
    std::array<const float*, lanes> first{};
    std::array<const float*, lanes> second{};
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const Site& site = sites[std::min(quad * lanes + lane, sites.size() - 1)];
      first[lane] = site.first.data();
      second[lane] = site.second.data();
      totals[quad].first[lane] = kernels().sum(first[lane], site.first.size());
      totals[quad].second[lane] = kernels().sum(second[lane], site.second.size());
    }
    for (std::size_t row = 0; row < rows; ++row) {
      buffer[row * quads + quad] = {Lanes{first[0][row], first[1][row], first[2][row], first[3][row]},
                                    Lanes{second[0][row], second[1][row], second[2][row], second[3][row]}};
    }
  }
  return totals;
}

}  // namespace

std::vector<Finding> scan(std::span<const Site> sites, std::span<const Axis> axes, std::size_t rows) {
  std::vector<Finding> findings;
  thread_local std::vector<Sums> by_row;
  std::vector<Sums> histogram;
  std::vector<Sums> one_quad;
  for (std::size_t first = 0; first < sites.size(); first += most_quads * lanes) {
    const auto batch = sites.subspan(first, std::min(most_quads * lanes, sites.size() - first));
    const std::size_t quads = (batch.size() + lanes - 1) / lanes;
    const std::vector<Sums> totals = interleave(batch, quads, rows, by_row);
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      if (axes[axis].bins == nullptr || axes[axis].bins->rows.empty()) continue;
      const Bins& bins = *axes[axis].bins;
      histogram.assign((bins.count + 1) * quads, {});
      kernels().histogram(bins.rows.data(), bins.bins.data(), bins.rows.size(),
                          reinterpret_cast<const float*>(by_row.data()), 2 * lanes * quads,
                          reinterpret_cast<float*>(histogram.data()));
      one_quad.resize(bins.count + 1);
      for (std::size_t quad = 0; quad < quads; ++quad) {
        Sums listed;
        for (std::size_t bin = 0; bin <= bins.count; ++bin) listed += one_quad[bin] = histogram[bin * quads + quad];
        one_quad[bins.fullest] = totals[quad] - listed;
        QuadScan{one_quad, totals[quad], axes[axis]}.find(
            batch.subspan(quad * lanes, std::min(lanes, batch.size() - quad * lanes)),
            {.site = first + quad * lanes, .axis = axis}, findings);
      }
    }
  }
  return findings;
}

std::vector<Finding> screen_columns(Workshop& shop) {
  shop.run(shop.constant().plan);
  std::vector<Floats> first;
  std::vector<Floats> second;
  shop.engine.row_derivatives(first, second);
  std::vector<Site> sites;
  for (std::size_t output = 0; output < first.size(); ++output)
    sites.push_back({std::move(first[output]), std::move(second[output])});
  std::vector<Axis> axes;
  std::vector<Finding> best;
  for (const SampleColumn& column : shop.sample.columns) {
    best.push_back({.axis = axes.size()});
    axes.push_back({&column.bins, &column});
  }
  for (Finding& finding : scan(sites, axes, shop.sample.rows.size())) {
    if (finding.gain > best[finding.axis].gain) best[finding.axis] = std::move(finding);
  }
  std::erase_if(best, [&](const Finding& finding) { return shop.banned_columns.contains(finding.axis); });
  std::ranges::stable_sort(best, std::greater{}, &Finding::gain);
  return best;
}

Feature to_feature(const Finding& finding, const Sample& sample, std::size_t column) {
  const SampleColumn& values = sample.columns[column];
  Feature feature{.column = column, .shape = finding.shape, .if_missing = finding.if_missing};
  const std::size_t knot = finding.knot.value_or(0);
  if (finding.shape == Shape::among || (feature.is_threshold() && !values.numeric())) {
    std::vector<bool> ranks(values.values.size());
    for (std::size_t bin = 0; bin < values.bins.count; ++bin) {
      const bool member =
          finding.shape == Shape::among ? finding.member_bins[bin] : (bin > knot) == (finding.shape == Shape::at_least);
      std::fill(ranks.begin() + values.starts[bin], ranks.begin() + values.starts[bin + 1], member);
    }
    return category_set(sample, column, ranks, finding.if_missing);
  }
  if (feature.is_threshold()) {
    feature.at = values.values[values.starts[knot + 1]];
  } else if (finding.shape == Shape::slope) {
    feature.at = values.centre;
  } else if (finding.shape == Shape::doublings) {
    feature.at = std::max(finding.knot ? values.knots[knot] : 0, values.least_positive);
  } else if (!feature.is_condition()) {
    feature.at = values.knots[knot];
  }
  return feature;
}

}  // namespace limpid
