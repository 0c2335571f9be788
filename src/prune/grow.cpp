#include <algorithm>
#include <map>

#include "propose.hpp"
#include "stages.hpp"

namespace limpid {
namespace {

/// How many additions, and how many exchanges, may disappoint before a round gives up on them.
constexpr std::size_t most_failures = 2;

/// One look at the data: finds candidates, and then takes as many as pay.
class Round {
 public:
  Round(Workshop& shop, const Draft& draft)
      : shop_{shop}, plan_{draft.plan}, current_{draft}, candidates_{propose(shop, plan_, draft.terms)} {}

  /// Nothing if no move pays.
  std::optional<Draft> take_moves(std::size_t most_terms) {
    Neighbourhood near = survey();
    std::size_t taken = 0;
    double first_value = 0;
    const std::size_t most_moves = 2 + current_.terms / 4;
    while (taken < most_moves && failed_additions_ < most_failures && !shop_.stopped()) {
      const auto move = best_move(near, most_terms);
      // Once the best moves are made, the rest were chosen for a draft that no longer exists.
      if (!move || move->value < 0.25 * first_value) break;
      if (try_move(*move, near)) {
        if (taken++ == 0) first_value = move->value;
      } else {
        ++(move->out ? failed_swaps_ : failed_additions_);
        failed_.emplace(move->in, move->out.value_or(move->in));
      }
    }
    if (taken == 0) return std::nullopt;
    return std::move(current_);
  }

 private:
  struct Move {
    /// Indices in the neighbourhood.
    std::size_t in;
    std::optional<std::size_t> out;
    double value;
  };

  /// The loss around the draft with every candidate in it, held at zero.
  Neighbourhood survey() {
    Plan wide = plan_;
    for (const Candidate& candidate : candidates_) wide.term(candidate.slot).cut = false;
    Neighbourhood near = shop_.neighbourhood(wide);
    std::map<Slot, std::size_t> index_of;
    for (std::size_t i = 0; i < near.slots.size(); ++i) {
      index_of[near.slots[i]] = i;
      if (near.slots[i].is_bias() || !plan_.term(near.slots[i]).cut) near.quadratic.release(i);
    }
    for (Candidate& candidate : candidates_) candidate.index = index_of.at(candidate.slot);
    return near;
  }

  /// What cutting or restoring one term changes.
  [[nodiscard]] Extent own_extent(Slot slot, const Extent& whole) {
    Term& term = plan_.term(slot);
    if (term.signal && slot.node < plan_.outputs) return {1, shop_.charge(plan_, slot)};
    term.cut = !term.cut;
    const Extent other = shop_.extent(plan_);
    term.cut = !term.cut;
    return term.cut ? Extent{other.terms - whole.terms, other.charge - whole.charge}
                    : Extent{whole.terms - other.terms, whole.charge - other.charge};
  }

  /// What a newcomer is charged for standing beside a term, and saves by replacing it.
  [[nodiscard]] double clash_between(Slot newcomer, Slot other) const {
    if (newcomer.node != other.node || !plan_.term(newcomer).signal) return 0;
    return shop_.settings.noise * company_charge(plan_.term(newcomer), {&plan_.term(other), 1}, shop_.price(10));
  }

  [[nodiscard]] std::optional<Move> best_move(const Neighbourhood& near, std::size_t most_terms) {
    const Extent whole = shop_.extent(plan_);
    const double price = shop_.price(whole.terms);
    std::vector<std::pair<std::size_t, Extent>> present;
    for (std::size_t i = 0; i < near.slots.size() && shop_.settings.has(Stage::polish) && failed_swaps_ < most_failures;
         ++i) {
      if (!near.slots[i].is_bias() && !plan_.term(near.slots[i]).cut)
        present.emplace_back(i, own_extent(near.slots[i], whole));
    }
    std::optional<Move> best;
    for (const Candidate& candidate : candidates_) {
      if (!plan_.term(candidate.slot).cut) continue;
      const Extent in = own_extent(candidate.slot, whole);
      const auto consider = [&](std::optional<std::size_t> out, const Extent& freed, double gain) {
        const double added = static_cast<double>(in.terms) - freed.terms;
        const double net = gain - in.charge + freed.charge - price * std::min(added, 0.0);
        if (in.terms == 0 || net <= price * std::max(added, 0.4) ||
            whole.terms + added > std::max(most_terms, whole.terms))
          return;
        const double value = net / std::max(added, 0.5);
        if ((!best || value > best->value) && !failed_.contains({candidate.index, out.value_or(candidate.index)}))
          best = {candidate.index, out, value};
      };
      const double gain = near.quadratic.gain(candidate.index);
      const bool may_add = whole.terms + in.terms <= most_terms;
      consider(std::nullopt, {}, gain);
      for (const auto& [out, freed] : present) {
        if (near.slots[out] != candidate.rival && freed.terms != 1) continue;
        // A term that still does much beside the newcomer is not being replaced by it.
        const double swap_gain =
            near.quadratic.swap_gain(candidate.index, out) + clash_between(candidate.slot, near.slots[out]);
        if (!may_add || gain - swap_gain < 3 * price + freed.charge + 0.3 * gain) consider(out, freed, swap_gain);
      }
    }
    return best;
  }

  bool try_move(const Move& move, Neighbourhood& near) {
    Neighbourhood after = near;
    after.quadratic.release(move.in);
    Plan plan = plan_;
    plan.term(near.slots[move.in]).cut = false;
    if (move.out) {
      after.quadratic.hold(*move.out);
      plan.term(near.slots[*move.out]).cut = true;
    }
    Plan adjusted = plan;
    for (std::size_t i = 0; i < near.slots.size(); ++i)
      adjusted.weight(near.slots[i]) += after.quadratic.weight(i) - near.quadratic.weight(i);
    const double promised = shop_.run(adjusted);
    const bool overshoots = !(promised < current_.loss) && (!move.out || shop_.run(plan) < promised);
    Draft trial = shop_.refit(overshoots ? std::move(plan) : std::move(adjusted), 4);
    if (current_.readable && !trial.readable) return false;
    const double added = static_cast<double>(trial.terms) - current_.terms;
    if (!(current_.cost() - trial.cost() > shop_.price(current_.terms) * (added == 0 ? 0.2 : added))) return false;
    near = std::move(after);
    plan_ = trial.plan;
    current_ = shop_.keep(std::move(trial));
    return true;
  }

  Workshop& shop_;
  /// The draft, with the candidates in it.
  Plan plan_;
  Draft current_;
  std::vector<Candidate> candidates_;
  std::set<std::pair<std::size_t, std::size_t>> failed_;
  std::size_t failed_additions_ = 0;
  std::size_t failed_swaps_ = 0;
};

}  // namespace

Draft regrow(Workshop& shop, Draft draft, std::size_t terms) {
  if (!shop.settings.has(Stage::regrow)) return draft;
  std::size_t idle = 0;
  for (std::size_t turn = 0; turn < 2 * terms + 8 && idle < 2 && !shop.stopped(); ++turn) {
    std::optional<Draft> grown = Round{shop, draft}.take_moves(terms);
    idle = grown && draft.terms < terms ? 0 : idle + 1;
    if (grown) draft = std::move(*grown);
    if (turn % 3 == 2 || idle == 1) draft = retune(shop, std::move(draft));
  }
  return draft;
}

}  // namespace limpid
