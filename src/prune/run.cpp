#include "run.hpp"

#include <algorithm>
#include <utility>

#include "record.hpp"
#include "search.hpp"
#include "stages.hpp"
#include "teach.hpp"
#include "to_model.hpp"

namespace limpid {

Run::Run(const Problem& problem, std::span<const RankedColumn> ranked, Rows rows, Settings settings, std::uint64_t seed)
    : sample_{problem, ranked, std::move(rows), seed}, settings_{std::move(settings)}, seed_{seed} {
  choose_responses(sample_, settings_);
}

Workshop Run::workshop(std::size_t family) const {
  if (family != taught) return {sample_, settings_};
  Settings settings = settings_;
  settings.noise = committee_for(settings).noise;
  return {sample_, settings, &taught_goal_};
}

double Run::handicap(std::size_t family) const {
  // Weighted units are harder to read.
  return family == any ? 1.03 : family == taught ? committee_for(settings_).handicap : 1;
}

void Run::search(bool also_taught, const std::function<void(double)>& advance,
                 const std::function<void(const Model&)>& glimpse) {
  const std::vector<Start> starts = starts_for(sample_, settings_);
  std::vector<Path> found(starts.size() + (also_taught ? 1 : 0));
  parallel_for(found.size(), [&](std::size_t index) {
    const std::uint64_t seed = Random{seed_, index + 1}.bits();
    const bool is_taught = index == starts.size();
    if (is_taught) taught_goal_ = taught_goal(sample_, settings_, seed);
    Workshop shop = workshop(is_taught ? taught : any);
    limpid::search(shop, is_taught ? Start::nothing : starts[index], seed);
    if (is_taught && settings_.effort == Effort::thorough)
      limpid::search(shop, starts[std::min<std::size_t>(2, starts.size() - 1)], seed);
    found[index] = std::move(shop.path);
    if (glimpse && !is_taught) {
      Model rough = model(found[index].within(settings_.most_terms, unaided_price(sample_, settings_)));
      record_training(rough, *sample_.problem, {});
      glimpse(rough);
    }
    if (advance) advance(1.0 / found.size());
  });
  paths_.resize(2);
  for (std::size_t index = 0; index < starts.size(); ++index) {
    paths_[any].merge(found[index]);
    if (starts[index] != Start::soft_network || settings_.form == Form::formula) paths_[hard].merge(found[index]);
  }
  if (also_taught) paths_.push_back(std::move(found.back()));
  finished_ = !settings_.stop.stop_requested();
}

std::vector<std::vector<Trial>> Run::try_sizes(std::span<const std::size_t> sizes, std::span<const Row> rows) const {
  // Sizes and families share many drafts, which their costs identify.
  std::map<double, std::size_t> places;
  std::vector<std::pair<std::size_t, const Draft*>> drafts;
  for (std::size_t family = 0; family < paths_.size(); ++family) {
    for (const std::size_t size : sizes) {
      const Draft& draft = within(family, size);
      if (places.try_emplace(draft.cost(), drafts.size()).second) drafts.emplace_back(family, &draft);
    }
  }
  const double per_term = settings_.form == Form::logic ? 0.7 : 2;
  std::vector<Trial> distinct(drafts.size());
  parallel_for(drafts.size(), [&](std::size_t i) {
    const auto [family, draft] = drafts[i];
    Workshop shop = workshop(family);
    distinct[i] = {.model = to_model(shop, *draft),

                   .charge = std::max(draft->charge, 0.0) + shop.settings.noise * per_term * draft->terms};
    distinct[i].verdict = judge(*sample_.problem, distinct[i].model, rows);
  });

  std::vector<std::vector<Trial>> trials(paths_.size());
  for (std::size_t family = 0; family < paths_.size(); ++family) {
    for (const std::size_t size : sizes) trials[family].push_back(distinct[places.at(within(family, size).cost())]);
  }
  return trials;
}

const Draft& Run::within(std::size_t family, std::size_t terms) const {
  return paths_[family].within(terms, least_gain * (family == taught ? committee_for(settings_).noise : 1));
}

std::vector<const Draft*> Run::plain_drafts(std::size_t terms) const {
  std::vector<const Draft*> drafts;
  for (std::size_t size = 0; size <= std::min(terms, settings_.most_terms); ++size)
    drafts.push_back(&within(hard, size));
  drafts.erase(std::ranges::unique(drafts).begin(), drafts.end());
  return drafts;
}

const Draft& Run::thrifty(std::size_t terms) const {
  return paths_[hard].within(std::min(terms, settings_.most_terms), unaided_price(sample_, settings_));
}

Model Run::model(const Draft& draft) const {
  Workshop shop = workshop(any);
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
  Sample sample{narrow, rank_columns(narrow), narrow.rows, std::nullopt};
  for (std::size_t t = 0; t < narrow.targets.size(); ++t) {
    const Column& column = narrow.targets[t].column;
    const auto is_negative = [&](Row row) { return column.numbers[row] < 0; };
    if (sample_.goal.heads[t].response == Response::growth && std::ranges::none_of(narrow.rows, is_negative))
      sample.set_response(t, Response::growth);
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
