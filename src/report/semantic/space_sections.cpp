#include <algorithm>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/report/chart.hpp"
#include "semantic/figures.hpp"
#include "semantic/sections.hpp"

namespace limpid::semantic {
namespace {

constexpr std::size_t most_people_shown = 60;

std::string held_out_words(const ScaleSet& set) {
  return &set.errors() == &set.new_concepts ? "new concepts" : "new people";
}

Page::Rules rules_of(std::string caption, const Model& model, bool is_folded, std::string person = "") {
  return {std::move(caption), std::make_shared<const Model>(model), network_figure(model), std::move(person),
          is_folded};
}

Figure error_figure(const Analysis& analysis) {
  const std::vector<ScaleSet>& sets = analysis.spaces.sets;
  Chart chart{"RMS error, in scale points",
              {{"scales kept"}},
              {{"network"}, {"linear"}, {"mean only"}, {"network, fitted rows"}}};
  for (const ScaleSet& set : sets) {
    chart.x.numbers.push_back(set.scales.size());
    for (std::size_t i = 0;
         const double error : {set.errors().network, set.errors().linear, set.errors().mean_only, set.fitted_error})
      chart.series[i++].values.push_back(error);
  }
  return figure_of(chart);
}

Figure choices_figure(const Analysis& analysis) {
  const Study& study = analysis.study;
  HeatMap map{.values = Grid(study.scales.size()), .words = Cells(study.scales.size())};
  for (const Scale& scale : study.scales) map.rows.push_back(scale.name);
  for (const ScaleSet& set : analysis.spaces.sets) {
    if (!set.chosen.empty()) map.columns.push_back(std::format("k = {}", set.scales.size()));
    for (std::size_t scale = 0; scale < set.chosen.size(); ++scale) {
      const bool is_kept = std::ranges::binary_search(set.scales, scale);
      map.values[scale].push_back(set.chosen[scale]);
      map.words[scale].push_back(
          set.chosen[scale] > 0 || is_kept ? (is_kept ? "• " : "") + fixed(100 * set.chosen[scale], 0) : "");
    }
  }
  return heat_figure(map);
}

Page::Listing stand_ins_listing(const Analysis& analysis, const ScaleSet& set, const std::string& which,
                                bool is_folded) {
  Cells cells{{"scale", "resamples", "stand-ins, with the change in the fitted error"}};
  for (const std::size_t scale : set.scales) {
    std::vector<std::string> others;
    for (const StandIn& each : set.stand_ins) {
      if (each.scale == scale)
        others.push_back(std::format("{} ({:+.1f}%)", analysis.study.scales[each.stand_in].name, 100 * each.cost));
    }
    cells.push_back({analysis.study.scales[scale].name,
                     set.chosen.empty() ? "–" : fixed(100 * set.chosen[scale], 0) + '%', joined(others, "; ")});
  }
  return {std::format("Stand-ins for {}", which), cells, is_folded};
}

Page::Listing people_listing(const Analysis& analysis) {
  Cells cells{{"k", "network", "linear", "mean only", "within 1", "within 2"}};
  for (const ScaleSet& set : analysis.spaces.sets) {
    const HeldOutErrors& errors = set.new_people;
    cells.push_back({std::to_string(set.scales.size()), fixed(errors.network), fixed(errors.linear),
                     fixed(errors.mean_only), format_percent(errors.within_one), format_percent(errors.within_two)});
  }
  return {std::format("The errors for new people, held out {}", analysis.spaces.people_folds), cells, true};
}

void add_person_map(Page::Section& section, const Analysis& analysis, std::vector<const Individual*> people) {
  const bool has_clusters = analysis.spaces.individuals.clusters > 1;
  std::ranges::stable_sort(people, {}, &Individual::cluster);
  HeatMap map;
  for (const Scale& scale : analysis.study.scales) map.columns.push_back(scale.name);
  for (const Individual* each : people) {
    map.rows.push_back(std::format("{}{}{}", each->has_own_space ? "• " : "", analysis.study.people[each->person].name,
                                   has_clusters ? std::format(" [{}]", each->cluster + 1) : ""));
    map.values.push_back(each->chosen);
  }
  section.blocks.emplace_back(
      Page::Figures{std::format("People by scales: the darker, the more often the scale was in the person's own set. • "
                                "marks those with a space of their own{}",
                                has_clusters ? ", and [ ] the cluster" : ""),
                    {heat_figure(map)}});
}

}  // namespace

Page::Listing set_listing(const Analysis& analysis) {
  const Spaces& spaces = analysis.spaces;
  Cells cells{{"k", "network", "linear", "mean only", "within 1", "terms", "scales kept"}};
  const auto add = [&](const ScaleSet& set, std::string_view remark) {
    const HeldOutErrors& errors = set.errors();
    cells.push_back({std::to_string(set.scales.size()), fixed(errors.network), fixed(errors.linear),
                     fixed(errors.mean_only), format_percent(errors.within_one), std::to_string(set.model.terms()),
                     std::format("{}{}", remark, joined(analysis.names_of(set.scales), "; "))});
  };
  for (const ScaleSet& set : spaces.sets) add(set, "");
  if (spaces.named) add(*spaces.named, "as named: ");
  return {
      std::format("RMS error of the other scales for {}, held out {}, in scale points", held_out_words(spaces.sets[0]),
                  spaces.concept_folds.empty() ? spaces.people_folds : spaces.concept_folds),
      cells};
}

std::string smallest_set_words(const Analysis& analysis) {
  const Spaces& spaces = analysis.spaces;
  if (!spaces.smallest)
    return std::format("No set of up to {} restores the others within {} points, and better than their means do.",
                       counted(spaces.sets.size(), "scale"), fixed(spaces.tolerance));
  const ScaleSet& set = spaces.sets[*spaces.smallest - 1];
  return std::format(
      "The smallest set that restores the other scales within {} points has {}: {}. Its error for {} is {}, where the "
      "mean alone gives {}.",
      fixed(spaces.tolerance), counted(set.scales.size(), "scale"), joined(analysis.names_of(set.scales), "; "),
      held_out_words(set), fixed(set.errors().network), fixed(set.errors().mean_only));
}

std::string individuals_words(const Analysis& analysis) {
  const Individuals& all = analysis.spaces.individuals;
  return std::format(
      "With {} each, personal networks give an error of {} on new concepts, the group's network {}, and a linear model "
      "of each person "
      "alone {}. For {} of {} people, their own network clearly predicts better.",
      counted(all.size, "scale"), fixed(all.personal_error), fixed(all.group_error), fixed(all.alone_error),
      std::ranges::count(all.people, true, &Individual::has_own_space), all.people.size());
}

Page::Section scales_section(const Analysis& analysis) {
  Page::Section section{"Determining scales"};
  const Spaces& spaces = analysis.spaces;
  if (spaces.sets.empty()) return section;
  section.say(
      "For each k, a pruned network restores all the other scales from k of them. The scales are chosen again inside "
      "each fold, for the linear "
      "model too, so the errors allow for the choice. " +
      smallest_set_words(analysis));
  const std::size_t curved = std::ranges::count(spaces.sets, true, &ScaleSet::is_curved);
  section.say(
      curved == 0
          ? "At no k did hidden units predict clearly better than straight lines, so these networks have none."
          : std::format("At {} of the sizes, hidden units predict clearly better than straight lines, and are kept.",
                        curved));
  section.blocks.emplace_back(Page::Figures{
      std::format("Error against k, for {}. Where the network is as good as the linear model, one line hides the other",
                  held_out_words(spaces.sets[0])),
      {error_figure(analysis)}});
  section.blocks.emplace_back(set_listing(analysis));
  if (!spaces.concept_folds.empty() && !spaces.people_folds.empty())
    section.blocks.emplace_back(people_listing(analysis));
  section.blocks.emplace_back(
      Page::Figures{std::format("The percentage of {} resamples in which each scale is chosen; • marks the choice on "
                                "all the ratings. Where it is low, others would do as well",
                                spaces.resamples),
                    {choices_figure(analysis)}});
  const ScaleSet& shown = spaces.sets[spaces.individuals.size - 1];
  section.blocks.emplace_back(
      stand_ins_listing(analysis, shown, std::format("the best {}", counted(shown.scales.size(), "scale")), false));
  if (spaces.named) section.blocks.emplace_back(stand_ins_listing(analysis, *spaces.named, "the named scales", false));
  section.blocks.emplace_back(rules_of(std::format("The network and rules for k = {}. Blue links raise and orange ones "
                                                   "lower; the thicker, the greater the weight",
                                                   shown.scales.size()),
                                       shown.model, false));
  if (spaces.named) section.blocks.emplace_back(rules_of("The rules for the named scales", spaces.named->model, true));
  for (const ScaleSet& set : spaces.sets) {
    if (&set == &shown) continue;
    section.blocks.emplace_back(rules_of(std::format("The rules for k = {}", set.scales.size()), set.model, true));
    section.blocks.emplace_back(stand_ins_listing(analysis, set, std::format("k = {}", set.scales.size()), true));
  }
  return section;
}

Page::Section individuals_section(const Analysis& analysis) {
  Page::Section section{"Individual spaces"};
  const Study& study = analysis.study;
  const Individuals& all = analysis.spaces.individuals;
  if (all.people.empty()) return section;
  std::vector<const Individual*> people;
  for (const Individual& each : std::span{all.people}.first(std::min(all.people.size(), most_people_shown)))
    people.push_back(&each);
  if (study.people.size() > 1) {
    section.say(
        "Each person starts from the group's network, which is moved toward their own ratings, and may keep other "
        "scales. A concept that is held "
        "out is hidden from the group too. " +
        individuals_words(analysis));
    section.say(
        all.clusters > 1
            ? std::format("By how their scales correlate, the people fall into {} clusters (mean silhouette {}).",
                          all.clusters, fixed(all.silhouette))
            : "By how their scales correlate, the people show no clusters that chance would not give.");
    if (people.size() < all.people.size())
      section.say(std::format("The first {} people are shown; the tidy tables have them all.", people.size()));
    add_person_map(section, analysis, people);
    Cells cells{{"respondent", "group's", "personal", "alone", "own scales"}};
    for (const Individual* each : people) {
      cells.push_back(
          {study.people[each->person].name, fixed(each->group_error), fixed(each->personal_error),
           fixed(each->alone_error),
           each->has_own_space ? joined(analysis.names_of(each->scales), "; ") : "none: the group's network serves"});
    }
    section.blocks.emplace_back(Page::Listing{"Each person's error on new concepts", cells});
  }
  Cells misfits{{"respondent", "concept", "error", "furthest off on", "given", "expected"}};
  for (const Individual* each : people) {
    for (const Misfit& misfit : each->misfits) {
      misfits.push_back({study.people[each->person].name, study.concepts[misfit.notion], fixed(misfit.error),
                         study.scales[misfit.scale].name, fixed(misfit.given, 1), fixed(misfit.expected, 1)});
    }
  }
  if (misfits.size() == 1) section.say("No concept stands out as fitting a person's space badly.");
  if (misfits.size() > 1)
    section.blocks.emplace_back(
        Page::Listing{"Concepts that fit a person's space badly", misfits, misfits.size() > 50});
  for (const Individual& each : all.people) {
    const std::string& name = study.people[each.person].name;
    if (each.model && &each <= people.back())
      section.blocks.emplace_back(rules_of("The rules of " + name, *each.model, true, name));
  }
  return section;
}

}  // namespace limpid::semantic
