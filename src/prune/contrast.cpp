#include <algorithm>
#include <array>

#include "stages.hpp"

namespace limpid {
namespace {

constexpr std::size_t retraining_steps = 4;

/// Larger drafts lose this share of their terms at a time.
constexpr double batch_share = 0.125;

struct Cut {
  Slot slot;

  /// For a weight, its index in the neighbourhood. A member of a count has none.
  std::optional<std::size_t> index;

  /// For a member: whether one condition fewer is needed as well.
  bool lowers_quorum = false;

  double cost_per_term = 0;
};

class Cutter {
 public:
  Cutter(Workshop& shop, const Draft& draft)
      : shop_{shop}, draft_{draft}, plan_{draft.plan}, near_{shop.neighbourhood(draft.plan)} {
    find_anchors();
    for (std::size_t i = 0; i < near_.slots.size(); ++i) {
      if (!anchors_.contains(near_.slots[i])) near_.quadratic.release(i);
    }
    list_members();
  }

  /// Really tries the cheapest few cuts, since the estimates are only second-order.
  Draft best_single(std::size_t tries) {
    std::vector<Cut> cuts = ranked_cuts();
    Draft best;
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < std::min(tries, cuts.size()); ++i) {
      if (i > 0 && cuts[i].cost_per_term > least * 1.3) break;
      Plan plan = plan_;
      Neighbourhood near = near_;
      make(cuts[i], plan, near);
      Draft trial = settle(std::move(plan), near);
      const double cost =
          (trial.cost() - draft_.cost()) / std::max<double>(static_cast<double>(draft_.terms) - trial.terms, 0.5);
      if (i == 0 || cost < least) std::tie(least, best) = std::pair{cost, std::move(trial)};
    }
    return best;
  }

  /// Makes the cheapest cuts without retraining between them.
  Draft batch(std::size_t terms) {
    for (bool first = true; shop_.extent(plan_).terms > terms; first = false) {
      const Cut cut = ranked_cuts().front();
      if (!cut.index && !first) break;
      make(cut, plan_, near_);
      if (!cut.index) break;
    }
    return settle(plan_, near_);
  }

 private:
  /// A weighted sum can grow as the weights on it shrink, which would make those look free to cut.
  /// So each sum's strongest use is held, and goes only with the whole sum.
  void find_anchors() {
    std::map<std::size_t, Slot> strongest;
    for (const Slot slot : near_.slots) {
      if (slot.is_bias() || plan_.term(slot).signal) continue;
      const std::size_t sum = sum_behind(plan_, plan_.term(slot).node);
      if (is_count(plan_, sum)) continue;
      Slot& known = strongest.try_emplace(sum, slot).first->second;
      if (std::abs(plan_.weight(slot)) > std::abs(plan_.weight(known))) known = slot;
    }
    for (const auto& [sum, slot] : strongest) anchors_[slot] = sum;
  }

  /// The weights inside a sum and its gates.
  [[nodiscard]] std::vector<std::size_t> inner_weights(std::size_t sum) const {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < near_.slots.size(); ++i) {
      if (near_.slots[i].node >= plan_.outputs && sum_behind(plan_, near_.slots[i].node) == sum) indices.push_back(i);
    }
    return indices;
  }

  void cut_uses(Plan& plan, Slot slot) const {
    plan.term(slot).cut = true;
    if (!anchors_.contains(slot)) return;
    for (Node& output : std::span{plan.nodes}.first(plan.outputs)) {
      for (Term& term : output.terms) term.cut |= !term.signal && sum_behind(plan, term.node) == anchors_.at(slot);
    }
  }

  void list_members() {
    std::vector<Shift> shifts;
    for (std::size_t node = plan_.outputs; node < plan_.nodes.size(); ++node) {
      if (is_count(plan_, node)) shifts.insert(shifts.end(), {{node, -1}, {node, 1}});
    }
    if (shifts.empty()) return;
    std::vector<ShiftEffect> effects;
    shop_.engine.probe(shifts, effects);
    for (std::size_t i = 0; i < shifts.size(); ++i) {
      const Floats& change = effects[i].change;
      const double everywhere = kernels().sum(change.data(), change.size());
      const std::vector<Term>& members = plan_.nodes[shifts[i].node].terms;
      for (std::size_t place = 0; place < members.size(); ++place) {
        const std::array columns{change.data(), members[place].signal->values.data()};
        float where_it_holds = 0;
        kernels().cross({columns.data(), 1}, {columns.data() + 1, 1}, change.size(), &where_it_holds, 1, false);
        const bool lowers = shifts[i].amount > 0;
        // Retraining wins back a good part of what a member's removal costs at the present weights.
        const double cost = 0.6 * (lowers ? everywhere - where_it_holds : where_it_holds) -
                            shop_.charge(plan_, {shifts[i].node, place + 1});
        members_.push_back({{shifts[i].node, place + 1}, std::nullopt, lowers, cost});
      }
    }
  }

  [[nodiscard]] std::vector<Cut> ranked_cuts() {
    std::vector<Cut> cuts;
    std::vector<bool> alive(plan_.nodes.size());
    for (const std::size_t node : plan_.order()) alive[node] = true;
    std::ranges::copy_if(members_, std::back_inserter(cuts), [&](const Cut& cut) { return alive[cut.slot.node]; });
    const Extent whole = shop_.extent(plan_);
    for (std::size_t i = 0; i < near_.slots.size(); ++i) {
      const Slot slot = near_.slots[i];
      if (slot.is_bias() || !alive[slot.node] || plan_.term(slot).cut) continue;
      const Term& term = plan_.term(slot);
      double cost =
          anchors_.contains(slot) ? near_.quadratic.joint_cost(inner_weights(anchors_[slot])) : near_.quadratic.cost(i);
      if (term.signal) {
        cost -= shop_.charge(plan_, slot);
      } else {
        trial_ = plan_;
        cut_uses(trial_, slot);
        const Extent rest = shop_.extent(trial_);
        cost = (cost - whole.charge + rest.charge) / std::max<std::size_t>(whole.terms - rest.terms, 1);
      }
      cuts.push_back({slot, i, false, cost});
    }
    std::ranges::stable_sort(cuts, {}, &Cut::cost_per_term);
    return cuts;
  }

  void make(const Cut& cut, Plan& plan, Neighbourhood& near) const {
    if (!cut.index) return cut_member(plan, cut.slot, cut.lowers_quorum ? -1 : 0);
    cut_uses(plan, cut.slot);
    const auto anchor = anchors_.find(cut.slot);
    for (const std::size_t index : anchor == anchors_.end() ? std::vector{*cut.index} : inner_weights(anchor->second))
      near.quadratic.hold(index);
  }

  Draft settle(Plan plan, const Neighbourhood& near) {
    Plan adjusted = plan;
    near.apply(adjusted);
    // Far from the minimum the surgeon's adjustment can do more harm than the cut.
    const double loss = shop_.run(adjusted);
    const bool as_promised = loss - draft_.loss < 2 * std::abs(near.quadratic.change()) + 2;
    return shop_.refit(as_promised || loss < shop_.run(plan) ? std::move(adjusted) : std::move(plan), retraining_steps);
  }

  Workshop& shop_;
  const Draft& draft_;
  Plan plan_;
  Neighbourhood near_;
  std::vector<Cut> members_;
  std::map<Slot, std::size_t> anchors_;
  Plan trial_;
};

}  // namespace

Draft contrast(Workshop& shop, Draft draft, std::size_t terms) {
  const std::size_t tries = shop.settings.effort == Effort::quick ? 1 : 2;
  while (draft.terms > terms && !shop.stopped() && shop.settings.has(Stage::contrast)) {
    const std::size_t step = std::min<std::size_t>(draft.terms - terms, draft.terms * batch_share);
    Cutter cutter{shop, draft};
    Draft smaller = step > 1 ? Cutter{cutter}.batch(draft.terms - step) : Draft{};
    // A batch that costs a good share of what the draft knows has probably cut something vital.
    if (smaller.cost() - draft.cost() > 0.1 * (shop.constant().cost() - draft.cost()) + 5)
      smaller = cutter.best_single(tries);
    draft = shop.keep(std::move(smaller));
  }
  return draft;
}

}  // namespace limpid
