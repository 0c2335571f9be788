// A cheap estimate shortlists cuts and merges; each is then really made and scored.

#include <algorithm>
#include <numeric>
#include <ranges>

#include "comparison.hpp"
#include "limpid/core/evaluator.hpp"
#include "limpid/core/graph.hpp"
#include "limpid/core/surgery.hpp"
#include "limpid/core/training/goal.hpp"
#include "limpid/data/split.hpp"
#include "limpid/workbench/edits.hpp"
#include "outcomes.hpp"

namespace limpid::workbench {
namespace {

constexpr std::size_t most_rows_tried = 2000;
constexpr std::size_t most_of_a_kind = 24;
constexpr std::size_t most_suggested = 12;
constexpr double least_likeness = 0.7;

/// The lower the estimate, the cheaper the edit should be.
struct Candidate {
  double estimate = 0;
  std::function<Edit()> make;
};

class Scout {
 public:
  Scout(const Sheet& sheet, const Table& table, const Rows& rows)
      : sheet_{sheet}, network_{sheet.model->network}, units_{feeding_order(network_, sheet.model->outputs())} {
    std::vector<std::vector<double>> values = unit_values(network_, units_, table, rows);
    for (std::size_t i = 0; i < units_.size(); ++i) {
      const Spread spread = spreads_[units_[i]] = spread_of(values[i]);
      for (double& value : values[i]) value = spread.deviation > 0 ? (value - spread.mean) / spread.deviation : 0;
      standardised_[units_[i]] = std::move(values[i]);
    }
    // How much a unit's swing counts at the answers, if no activation damped it.
    for (const UnitId id : sheet.model->outputs()) reach_[id] = 1;
    for (const UnitId id : std::views::reverse(units_)) {
      for (const Link& link : network_[id].links) reach_[link.source] += reach_[id] * std::abs(link.weight);
    }
  }

  [[nodiscard]] std::vector<Edit> shortlist() const {
    std::vector<Edit> edits;
    for (std::vector<Candidate> kind : {links(), units(), merges()}) {
      std::ranges::stable_sort(kind, {}, &Candidate::estimate);
      kind.resize(std::min(kind.size(), most_of_a_kind));
      for (const Candidate& candidate : kind) edits.push_back(candidate.make());
    }
    return edits;
  }

 private:
  [[nodiscard]] bool is_hidden(UnitId id) const {
    return std::ranges::count(sheet_.model->outputs(), id) == 0 && network_[id].level == 0 &&
           !network_[id].is_product();
  }

  [[nodiscard]] std::vector<Candidate> links() const {
    std::vector<Candidate> found;
    for (const UnitId id : units_) {
      for (const Link& link : network_[id].links) {
        if (link.frozen || link.is_protected || is_structural(network_, network_[id], link)) continue;
        found.push_back({reach_.at(id) * std::abs(link.weight) * spreads_.at(link.source).deviation,
                         [this, id, source = link.source] { return cut(sheet_, {.link = {{source, id}}}); }});
      }
    }
    return found;
  }

  /// A unit with one use goes with that link.
  [[nodiscard]] std::vector<Candidate> units() const {
    const std::vector<std::size_t> uses = count_uses(network_, sheet_.model->outputs());
    std::vector<Candidate> found;
    for (const UnitId id : units_) {
      if (!is_hidden(id) || uses[network_.index(id)] < 2) continue;
      Selection selection{.units = {id}};
      if (const auto& input = network_[id].input; input && network_[id].reads_number())
        selection = {.column = input->column};
      found.push_back(
          {reach_.at(id) * spreads_.at(id).deviation, [this, selection] { return cut(sheet_, selection); }});
    }
    return found;
  }

  [[nodiscard]] std::vector<Candidate> merges() const {
    std::vector<UnitId> parts;
    std::ranges::copy_if(units_, std::back_inserter(parts),
                         [&](UnitId id) { return is_hidden(id) && !network_[id].reads_number(); });
    std::vector<Candidate> found;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (network_[parts[i]].is_condition() != network_[parts[j]].is_condition()) continue;
        const std::vector<double>& a = standardised_.at(parts[i]);
        const double likeness =
            std::abs(std::transform_reduce(a.begin(), a.end(), standardised_.at(parts[j]).begin(), 0.0) / a.size());
        for (const auto& [old, kept] : {std::pair{parts[i], parts[j]}, {parts[j], parts[i]}}) {
          if (likeness >= least_likeness) found.push_back({-likeness, [=, this] { return merge(sheet_, old, kept); }});
        }
      }
    }
    return found;
  }

  const Sheet& sheet_;
  const Network& network_;
  std::vector<UnitId> units_;
  std::map<UnitId, Spread> spreads_;
  std::map<UnitId, std::vector<double>> standardised_;
  std::map<UnitId, double> reach_;
};

}  // namespace

std::vector<Preview> suggest(const State& state, SheetId id, const Appraisal& before, const std::stop_token& stop) {
  const Sheet& sheet = state.sheet(id);
  const Table& table = state.table();
  const Marks start = mark(*sheet.model, table, spaced(before.training.rows, most_rows_tried));
  const std::vector<Edit> edits = Scout{sheet, table, start.rows}.shortlist();

  // The score lost, and then the rows flipped, for each term saved.
  using Cost = std::pair<double, double>;
  std::vector<std::optional<Cost>> costs(edits.size());
  const double terms = sheet.model->terms();
  parallel_for(edits.size(), [&](std::size_t i) {
    if (stop.stop_requested()) return;
    try {
      const Model edited = workbench::edited(state, edits[i]);
      const Marks marks = mark(edited, table, start.rows);
      if (const double saved = terms - edited.terms(); saved > 0)
        costs[i] =
            Cost{(start.score() - marks.score()) / saved, flipped_rows(edited, table, start, marks).size() / saved};
    } catch (const Error&) {
      // Such as a merge that would make a cycle.
      costs[i].reset();
    }
  });
  std::multimap<Cost, const Edit*> ranked;
  for (std::size_t i = 0; i < edits.size(); ++i) {
    if (const auto& cost = costs[i]; cost && !std::isnan(cost->first)) ranked.emplace(*cost, &edits[i]);
  }
  std::vector<Preview> previews;
  for (const auto& [cost, edit] : ranked) {
    if (previews.size() == most_suggested || stop.stop_requested()) break;
    previews.push_back(preview(*edit, state, &before));
  }
  return previews;
}

}  // namespace limpid::workbench
