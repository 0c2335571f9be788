#include "run.hpp"

#include <algorithm>
#include <utility>

#include "knob.hpp"
#include "search.hpp"
#include "stages.hpp"
#include "to_model.hpp"

namespace limpid {

Run::Run(const Problem& problem, std::span<const RankedColumn> ranked, Rows rows, Settings settings, std::uint64_t seed)
    : sample_{problem, ranked, std::move(rows), seed}, settings_{std::move(settings)}, seed_{seed} {
  choose_responses(sample_, settings_);
}

void Run::search(bool also_taught, const std::function<void(double)>& advance) {
  const std::vector<Start> starts = starts_for(sample_, settings_);
  std::vector<Path> found(starts.size() + (also_taught ? 1 : 0));
  parallel_for(found.size(), [&](std::size_t index) {
    const std::uint64_t seed = Random{seed_, index + 1}.bits();
    const bool is_taught = index == starts.size();
    if (is_taught) {
      Workshop plain = workshop(any);
      taught_goal_ = teach(plain, seed);
    }
    Workshop shop = workshop(is_taught ? taught : any);
    limpid::search(shop, is_taught ? Start::nothing : starts[index], seed);
    if (is_taught && settings_.effort == Effort::thorough) limpid::search(shop, starts.back(), seed);
    found[index] = std::move(shop.path);
    advance(1.0 / found.size());
  });
  paths_.resize(2);
  for (std::size_t index = 0; index < starts.size(); ++index) {
    paths_[any].merge(found[index]);
    if (starts[index] != Start::soft_network || settings_.form == Form::formula) paths_[hard].merge(found[index]);
  }
  if (also_taught) paths_.push_back(std::move(found.back()));
  finished_ = !settings_.stop.stop_requested();
}

std::vector<std::vector<Trial>> Run::try_sizes(std::span<const std::size_t> sizes, std::span<const Row> held_out) const {
  std::vector<std::vector<Trial>> trials(paths_.size());
  // Sizes and families share many drafts, which their costs identify.
  std::map<std::pair<double, std::size_t>, Trial> tried;
  for (std::size_t family = 0; family < paths_.size(); ++family) {
    Workshop shop = workshop(family);
    for (const std::size_t size : sizes) {
      const Draft& draft = paths_[family].within(size);
      const auto [entry, is_new] = tried.try_emplace({draft.cost(), draft.terms});
      if (Trial& trial = entry->second; is_new) {
        trial = {to_model(shop, draft), held_out};
        trial.verdict = judge(*sample_.problem, trial.model, held_out);
      }
      trials[family].push_back(entry->second);
    }
  }
  return trials;
}

double Run::expected_loss(std::size_t family, const Draft& draft) const {
  // In nats a row, against the model without terms.
  const double gain = (paths_[family].within(0).cost() - draft.cost() - KNOB(aic, 2) * draft.terms) / sample_.rows.size() / sample_.goal.heads.size();
  const bool numbers = std::ranges::all_of(sample_.goal.heads, &Head::predicts_number);
  return numbers ? std::exp(-2 * gain) : -0.6 * gain;
}

Model Run::model(std::size_t family, const Draft& draft) const {
  Workshop shop = workshop(family);
  return to_model(shop, draft);
}

Model Run::tuned_model(const Draft& draft, const Problem& whole) const {
  Plan plan = draft.plan;
  std::vector<Term*> leaves;
  std::set<std::size_t> columns;
  for (Node& node : plan.nodes) {
    for (Term& term : node.terms) {
      if (term.signal) columns.insert(leaf_of(*leaves.emplace_back(&term)).feature.column);
    }
  }
  Problem narrow = whole;
  narrow.inputs.clear();
  for (const std::size_t column : columns) narrow.inputs.push_back(whole.inputs[column]);
  Sample sample{narrow, rank_columns(narrow), narrow.rows, seed_};
  for (std::size_t t = 0; t < narrow.targets.size(); ++t) {
    const Column& column = narrow.targets[t].column;
    const auto is_negative = [&](Row row) { return column.numbers[row] < 0; };
    if (sample_.goal.heads[t].response == Response::growth && std::ranges::none_of(narrow.rows, is_negative)) sample.set_response(t, Response::growth);
    sample.goal.heads[t].outlier_loss = sample_.goal.heads[t].outlier_loss;
  }

  Workshop shop{sample, settings_};
  for (Term* term : leaves) {
    Feature feature = leaf_of(*term).feature;
    feature.column = std::distance(columns.begin(), columns.find(feature.column));
    const auto leaf = shop.leaf(feature);
    term->weight *= leaf->scale / leaf_of(*term).scale;
    term->signal = leaf;
  }
  // Twice, because each threshold's best place depends on the others.
  return to_model(shop, retune(shop, retune(shop, shop.refit(std::move(plan)))));
}

}  // namespace limpid
