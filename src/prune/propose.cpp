#include "propose.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "scan.hpp"

namespace limpid {
namespace {

using Shape = Feature::Shape;

/// A wider table is scanned whole only now and then, to find the columns worth scanning in between.
constexpr std::size_t columns_in_view = 200;
constexpr std::size_t turns_between_full_scans = 6;

/// What a finding at a site would do to the plan.
struct Place {
  /// The output or weighted sum that gets a term, or the count that gets a member.
  std::size_t node = 0;

  /// For a new member: the output's term, a plain condition or a gate on the count, that it would change.
  std::optional<Slot> refined;

  /// For a new member: whether it must hold as well, rather than being one more way to hold.
  bool narrows = false;
};

/// Bins for the values of a sum: its whole values for a count, and about equal shares otherwise.
Bins bin_sum(const float* values, std::size_t rows, bool whole) {
  constexpr std::size_t sampled = 200;
  constexpr std::size_t most_bins = 12;
  Bins bins;
  if (whole) {
    bins.knots.resize(*std::max_element(values, values + rows));
    std::iota(bins.knots.begin(), bins.knots.end(), 1);
  } else {
    std::vector<float> sorted(values, values + std::min(rows, sampled));
    std::ranges::sort(sorted);
    for (std::size_t bin = 1; bin < most_bins; ++bin) bins.knots.push_back(sorted[sorted.size() * bin / most_bins]);
    bins.knots.erase(std::ranges::unique(bins.knots).begin(), bins.knots.end());
  }
  bins.count = bins.knots.size() + 1;
  bins.charge = 1;
  std::vector<std::uint16_t> bin_of_row(rows);
  for (const float knot : bins.knots) {
    for (std::size_t row = 0; row < rows; ++row) bin_of_row[row] += values[row] >= knot ? 1 : 0;
  }
  bins.means.resize(bins.count);
  std::vector<float> sizes(bins.count);
  for (std::size_t row = 0; row < rows; ++row) {
    bins.means[bin_of_row[row]] += values[row];
    ++sizes[bin_of_row[row]];
  }
  for (std::size_t bin = 0; bin < bins.count; ++bin) bins.means[bin] /= std::max(sizes[bin], 1.0F);
  bins.fill(bin_of_row);
  return bins;
}

class Proposer {
 public:
  Proposer(Workshop& shop, Plan& plan, std::size_t terms) : shop_{shop}, plan_{plan}, terms_{terms} {}

  std::vector<Candidate> propose(std::size_t turn) && {
    shop_.run(plan_);
    const std::vector<Slot> conditions = output_conditions(plan_);
    const bool looks_everywhere = turn % turns_between_full_scans == 0 || shop_.promising_columns.empty();
    list_axes(looks_everywhere);
    list_open_sites();
    if (shop_.settings.form != Form::formula) list_member_sites(conditions, turn);
    std::vector<Finding> findings = scan(sites_, axes_, shop_.sample.rows.size());
    if (looks_everywhere) note_promising_columns(findings);
    shortlist(std::move(findings));
    if (shop_.settings.has(Stage::polish)) {
      add_variants(turn);
      add_inside_out(conditions);
    }
    return std::move(candidates_);
  }

 private:
  void note_promising_columns(std::span<const Finding> findings) {
    std::vector<float> gains(shop_.sample.columns.size());
    if (gains.size() <= columns_in_view) return;
    for (const Finding& finding : findings) {
      if (finding.axis < gains.size()) gains[finding.axis] = std::max(gains[finding.axis], finding.gain);
    }
    std::vector<float> sorted = gains;
    std::ranges::nth_element(sorted, sorted.begin() + columns_in_view, std::greater{});
    shop_.promising_columns.clear();
    for (const float gain : gains) shop_.promising_columns.push_back(gain > sorted[columns_in_view]);
  }

  void list_axes(bool all_columns) {
    for (const SampleColumn& column : shop_.sample.columns) {
      const bool in_view = all_columns || shop_.promising_columns[axes_.size()];
      axes_.push_back({in_view && !shop_.banned_columns.contains(axes_.size()) ? &column.bins : nullptr, &column});
    }
    for (std::size_t node = plan_.outputs; node < plan_.nodes.size() && shop_.settings.form != Form::formula; ++node) {
      if (!is_sum(plan_, node)) continue;
      sums_.push_back(node);
      sum_bins_.push_back(bin_sum(shop_.engine.values(node), shop_.sample.rows.size(), is_count(plan_, node)));
    }
    for (const Bins& bins : sum_bins_) axes_.push_back({&bins});
  }

  void list_open_sites() {
    std::vector<Floats> first;
    std::vector<Floats> second;
    shop_.engine.row_derivatives(first, second);
    for (std::size_t node = 0; node < plan_.nodes.size(); ++node) {
      if (first[node].empty() || (node >= plan_.outputs && (!is_sum(plan_, node) || is_count(plan_, node)))) continue;
      sites_.push_back({.first = std::move(first[node]),
                        .second = std::move(second[node]),
                        .takes_amounts = shop_.settings.form != Form::logic});
      places_.push_back({node});
    }
  }

  /// The rows that a new member could turn, with their exact loss as a parabola in how far they are turned.
  void add_member_site(Place place, const ShiftEffect& effect, const float* holds) {
    Site& site =
        sites_.emplace_back(Site{.first = effect.linear_change, .second = effect.change, .takes_amounts = false});
    for (std::size_t row = 0; row < site.first.size(); ++row) {
      const float reached = holds == nullptr ? 1 : place.narrows ? holds[row] : 1 - holds[row];
      site.second[row] = reached * std::max(2 * (site.second[row] - site.first[row]), 0.0F);
      site.first[row] *= reached;
    }
    places_.push_back(place);
  }

  /// Takes the conditions in turns when there are too many for one round.
  void list_member_sites(std::vector<Slot> conditions, std::size_t turn) {
    constexpr std::size_t most = 7;
    if (conditions.size() > most) {
      std::rotate(conditions.begin(), conditions.begin() + turn * most % conditions.size(), conditions.end());
      conditions.resize(most);
    }
    std::vector<Shift> shifts;
    for (const Slot slot : conditions) {
      const Term& term = plan_.term(slot);
      const Shift up = term.signal ? Shift{slot.node, term.weight} : Shift{sum_behind(plan_, term.node), 1};
      shifts.insert(shifts.end(), {up, {up.node, -up.amount}});
    }
    if (shifts.empty()) return;
    std::vector<ShiftEffect> effects;
    shop_.engine.probe(shifts, effects);
    for (std::size_t i = 0; i < shifts.size(); ++i) {
      const Term& term = plan_.term(conditions[i / 2]);
      add_member_site({shifts[i].node, conditions[i / 2], i % 2 == 1}, effects[i],
                      term.signal ? term.signal->values.data() : nullptr);
    }
  }

  void add_candidate(std::size_t node, Term term, std::optional<Slot> rival = std::nullopt) {
    std::vector<Term>& terms = plan_.nodes[node].terms;
    if (term.signal && std::ranges::count(terms, term.signal, &Term::signal) > 0) return;
    term.cut = true;
    terms.push_back(std::move(term));
    candidates_.push_back({{node, terms.size()}, rival});
  }

  void add_refinement(const Place& place, Slot refined, const Feature& feature) {
    const Term old = plan_.term(refined);
    std::vector<std::shared_ptr<const Signal>> members;
    if (old.signal) members.push_back(old.signal);
    for (const Term& member : old.signal ? std::span<const Term>{} : plan_.nodes[place.node].terms)
      members.push_back(member.signal);
    members.push_back(shop_.leaf(place.narrows ? negated(feature, shop_.sample) : feature));
    const Feature& added = leaf_of({.signal = members.back()}).feature;
    if (std::ranges::count_if(
            members, [&](const auto& member) { return overlap(leaf_of({.signal = member}).feature, added); }) > 1)
      return;
    const float quorum = (old.signal ? 1 : -plan_.nodes[old.node].bias) + (place.narrows ? 1 : 0);
    add_candidate(refined.node, {.node = add_gate(plan_, add_count(plan_, members), Activation::step, quorum)},
                  refined);
  }

  void add_use_of_sum(std::size_t output, const Finding& finding) {
    const std::size_t which = finding.axis - shop_.sample.columns.size();
    const std::size_t sum = sums_[which];
    const float at = finding.knot ? sum_bins_[which].knots[*finding.knot] : 0;
    if (finding.shape == Shape::slope) {
      add_candidate(output, {.node = sum});
    } else if (finding.shape == Shape::above || finding.shape == Shape::below) {
      add_candidate(output,
                    {.node = add_gate(plan_, sum, Activation::hinge, at, finding.shape == Shape::above ? 1 : -1)});
    } else {
      add_candidate(output, {.node = add_gate(plan_, sum, Activation::step, at)});
    }
  }

  [[nodiscard]] bool is_allowed(const Finding& finding) const {
    const Place& place = places_[finding.site];
    const bool condition = Feature{.shape = finding.shape}.is_condition();
    const std::size_t columns = shop_.sample.columns.size();
    if (finding.axis >= columns)
      return !place.refined && place.node < plan_.outputs &&
             condition == is_count(plan_, sums_[finding.axis - columns]);
    // Inside a score, bent slopes would be bends within bends.
    const bool straight = finding.shape == Shape::slope || (finding.shape == Shape::doublings && !finding.knot);
    if (shop_.settings.form == Form::formula) return straight || (condition && !axes_[finding.axis].column->numeric());
    return condition || straight || place.node < plan_.outputs;
  }

  void shortlist(std::vector<Finding> findings) {
    std::erase_if(findings, [&](const Finding& finding) { return !is_allowed(finding); });
    std::vector<const Finding*> ranked;
    ranked.reserve(findings.size());
    for (const Finding& finding : findings) ranked.push_back(&finding);
    std::ranges::sort(
        ranked, [](const Finding* a, const Finding* b) { return a->gain != b->gain ? a->gain > b->gain : a < b; });

    // Each kind has its own quota, because their estimates err differently: a slope's is much too low
    // where the draft has columns like it.
    const std::size_t quota = 6 + terms_ / 6 + std::min<std::size_t>(plan_.outputs / 2, 12);
    std::array<std::size_t, 4> taken{};
    std::vector<std::size_t> taken_at_site(sites_.size());
    for (const Finding* finding : ranked) {
      const Place& place = places_[finding->site];
      const std::size_t kind = place.refined                                     ? 0
                               : finding->shape == Shape::slope                  ? 1
                               : Feature{.shape = finding->shape}.is_condition() ? 2
                                                                                 : 3;
      if (taken.at(kind) == quota || (place.refined && taken_at_site[finding->site]++ >= 2)) continue;
      ++taken.at(kind);
      if (finding->axis >= shop_.sample.columns.size()) {
        add_use_of_sum(place.node, *finding);
      } else if (Feature feature = to_feature(*finding, shop_.sample, finding->axis); place.refined) {
        add_refinement(place, *place.refined, feature);
      } else {
        add_candidate(place.node, {.signal = shop_.leaf(feature)});
      }
    }
  }

  /// Points for "a" and against "a and b" may be points for "a and not b" alone.
  void add_inside_out(std::span<const Slot> conditions) {
    for (const Slot pair : conditions) {
      if (plan_.term(pair).signal) continue;
      const float quorum = -plan_.nodes[plan_.term(pair).node].bias;
      const std::vector<Term> members = plan_.nodes[sum_behind(plan_, plan_.term(pair).node)].terms;
      for (std::size_t kept = 0; kept < members.size() && members.size() == 2; ++kept) {
        const Feature& feature = leaf_of(members[kept]).feature;
        const Feature opposite = negated(feature, shop_.sample);
        const auto stands_alone = [&](Slot slot) {
          const Term& term = plan_.term(slot);
          return slot.node == pair.node && term.signal &&
                 (leaf_of(term).feature == feature || leaf_of(term).feature == opposite);
        };
        if (std::ranges::none_of(conditions, stands_alone)) continue;
        const std::array<std::shared_ptr<const Signal>, 2> other{
            members[kept].signal, shop_.leaf(negated(leaf_of(members[1 - kept]).feature, shop_.sample))};
        const std::array<std::shared_ptr<const Signal>, 2> mirrored{shop_.leaf(opposite), members[1 - kept].signal};
        for (const auto& each : {other, mirrored})
          add_candidate(pair.node, {.node = add_gate(plan_, add_count(plan_, each), Activation::step, quorum)}, pair);
      }
    }
  }

  /// Other bends for the slopes that the outputs have. The scan cannot see these, since most of their effect is taken.
  void add_variants(std::size_t turn) {
    if (shop_.settings.form != Form::rules) return;
    std::vector<Slot> amounts;
    for (std::size_t output = 0; output < plan_.outputs; ++output) {
      for (std::size_t place = 1; place <= plan_.nodes[output].terms.size(); ++place) {
        const Term& term = plan_.term({output, place});
        if (term.signal && !term.cut && !leaf_of(term).feature.is_condition()) amounts.push_back({output, place});
      }
    }
    constexpr std::size_t most = 5;
    for (std::size_t i = 0; i < std::min(most, amounts.size()); ++i) {
      const Slot slot = amounts[(turn * most + i) % amounts.size()];
      for (const Feature& variant : variants_of(leaf_of(plan_.term(slot)).feature, turn))
        add_candidate(slot.node, {.signal = shop_.leaf(variant)}, slot);
    }
  }

  [[nodiscard]] std::vector<Feature> variants_of(const Feature& feature, std::size_t turn) const {
    const SampleColumn& column = shop_.sample.columns[feature.column];
    const auto knots = static_cast<std::ptrdiff_t>(column.knots.size());
    const std::ptrdiff_t stride = std::max<std::ptrdiff_t>(1, knots / (turn % 2 == 0 ? 5 : 12));
    std::vector<Feature> variants;
    const auto offer = [&](Shape shape, std::ptrdiff_t knot) {
      if (knot >= 0 && knot < knots && (shape != Shape::doublings || column.knots[knot] > 0))
        variants.push_back({feature.column, shape, column.knots[knot]});
    };
    if (feature.shape == Shape::slope) {
      offer(Shape::above, 2 * stride - 1);
      offer(Shape::below, knots - 2 * stride);
    } else {
      const std::ptrdiff_t own = std::ranges::lower_bound(column.knots, feature.at) - column.knots.begin();
      offer(feature.shape, own - stride);
      offer(feature.shape, own + stride);
      if (turn % 2 == 0) variants.push_back({feature.column, Shape::slope, column.centre});
    }
    if (!column.logs.empty() && turn % 2 == 1)
      variants.push_back({feature.column, Shape::doublings, column.least_positive});
    return variants;
  }

  Workshop& shop_;
  Plan& plan_;
  std::size_t terms_;
  std::vector<Axis> axes_;
  std::vector<std::size_t> sums_;
  std::vector<Bins> sum_bins_;
  std::vector<Site> sites_;
  std::vector<Place> places_;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<Candidate> propose(Workshop& shop, Plan& plan, std::size_t terms) {
  return Proposer{shop, plan, terms}.propose(shop.turns++);
}

}  // namespace limpid
