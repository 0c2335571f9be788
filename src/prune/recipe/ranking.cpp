#include <algorithm>
#include <numeric>

#include "limpid/core/surgery.hpp"
#include "recipe/pruner.hpp"

namespace limpid {
namespace {

/// Its matrix takes the cube of this to invert.
constexpr std::size_t most_weights_for_surgeon = 1500;

/// Foresees the harm of changes from the slopes and curvature at one model.
class Forecast {
 public:
  Forecast(Tuner& tuner, const Model& model, const Survey& survey, Ranking ranking)
      : tuner_{tuner}, network_{model.network}, survey_{survey}, ranking_{ranking} {
    tuner.load(model);
    for (const std::size_t position : tuner.engine.movable())
      indices_.emplace(tuner.engine.slot(position), indices_.size());
    if (ranking == Ranking::sensitivity || ranking == Ranking::worst_case) tuner.engine.backward();
    if (ranking != Ranking::surgeon) return;
    if (indices_.size() > most_weights_for_surgeon) {
      throw Error{"the surgeon ranks at most {} weights, and the network has {}. Begin with another ranking.",
                  most_weights_for_surgeon, indices_.size()};
    }
    Expansion expansion = expand(tuner.engine, tuner.penalty);
    std::ranges::fill(expansion.gradient, 0);
    quadratic_.emplace(expansion);
    for (std::size_t i = 0; i < indices_.size(); ++i) quadratic_->release(i);
  }

  /// Weights that only feed steps, or are held, have no slope to go by.
  [[nodiscard]] bool covers(const Change& change) const {
    return !change.moves.empty() && std::ranges::all_of(change.moves, [&](const Move& move) {
      return ranking_ == Ranking::magnitude || indices_.contains(slot_of(move));
    });
  }

  [[nodiscard]] double harm(const Change& change) const {
    if (quadratic_) {
      std::vector<std::size_t> indices;
      for (const Move& move : change.moves) indices.push_back(indices_.at(slot_of(move)));
      return indices.size() > 1
                 ? quadratic_->joint_cost(indices)
                 : quadratic_->cost(indices[0], quadratic_->weight(indices[0]) - distance(change.moves[0]));
    }
    double total = 0;
    for (const Move& move : change.moves) total += std::abs(distance(move)) * sensitivity(move);
    return total;
  }

 private:
  [[nodiscard]] Slot slot_of(const Move& move) const { return {tuner_.compiler.node_of(move.unit), move.place}; }

  /// In the plan's units.
  [[nodiscard]] double distance(const Move& move) const {
    const Unit& unit = network_[move.unit];
    if (move.place == 0) return (unit.bias - move.target) / tuner_.compiler.sum_scale(unit.id);
    const Link& link = unit.links[move.place - 1];
    return (link.weight - move.target) * tuner_.compiler.value_scale(link.source) / tuner_.compiler.sum_scale(unit.id);
  }

  [[nodiscard]] double sensitivity(const Move& move) const {
    const Slot slot = slot_of(move);
    if (ranking_ == Ranking::magnitude) {
      if (slot.is_bias()) return 1;
      const UnitId source = network_[move.unit].links[slot.term()].source;
      return survey_.spread(source).deviation / tuner_.compiler.value_scale(source);
    }
    // The bias takes over the source's mean, so only the swings about it count.
    const std::size_t rows = tuner_.rows.size();
    const float* slopes = tuner_.engine.slopes(slot.node);
    const float* values = slot.is_bias() ? nullptr : tuner_.values(tuner_.plan.term(slot));
    const float mean = slot.is_bias() ? 0 : std::reduce(values, values + rows) / rows;
    const auto size = [&](std::size_t row) {
      return std::abs(slopes[row] * (values == nullptr ? 1 : values[row] - mean));
    };
    float result = 0;
    for (std::size_t row = 0; row < rows; ++row)
      result = ranking_ == Ranking::worst_case ? std::max(result, size(row)) : result + size(row);
    return result;
  }

  Tuner& tuner_;
  const Network& network_;
  const Survey& survey_;
  Ranking ranking_;
  std::map<Slot, std::size_t> indices_;
  std::optional<Quadratic> quadratic_;
};

}  // namespace

void rank(std::vector<Change>& changes, Tuner& tuner, const Model& model, const Survey& survey, Ranking ranking) {
  std::vector<Change*> unforeseen;
  for (Change& change : changes) unforeseen.push_back(&change);
  if (ranking != Ranking::ablation && !changes.empty()) {
    const Forecast forecast{tuner, model, survey, ranking};
    std::erase_if(unforeseen, [&](Change* change) {
      if (forecast.covers(*change)) change->harm = forecast.harm(*change);
      return forecast.covers(*change);
    });
  }
  const double before = unforeseen.empty() ? 0 : tuner.load(model);
  for (Change* change : unforeseen) {
    Model trial = model;
    change->apply(trial);
    change->harm = tuner.load(trial) - before;
  }
  for (Change& change : changes) {
    if (std::isnan(change.harm)) change.harm = std::numeric_limits<double>::infinity();
  }
  std::ranges::stable_sort(changes, {}, [](const Change& change) { return std::pair{change.tier, change.harm}; });
}

}  // namespace limpid
