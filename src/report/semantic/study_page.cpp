#include "limpid/report/study_page.hpp"

#include <algorithm>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "semantic/sections.hpp"

namespace limpid {
namespace semantic {
namespace {

Page::Section summary_section(const Analysis& analysis) {
  Page::Section section{"Summary"};
  section.say(analysis.study.summary() + '.');
  if (!analysis.factors.solutions.empty()) section.say(factors_words(analysis));
  for (const Comparison& comparison : analysis.comparisons) section.say(comparison_words(comparison));
  if (analysis.spaces.sets.empty()) return section;
  if (analysis.spaces.individuals.people.size() > 1) section.say(individuals_words(analysis));
  section.say(smallest_set_words(analysis));
  section.blocks.emplace_back(set_listing(analysis));
  return section;
}

Page::Section data_section(const Analysis& analysis) {
  Page::Section section{"The data"};
  const Study& study = analysis.study;
  for (const std::string& note : analysis.notes()) section.say(note);
  if (section.blocks.empty())
    section.say("No rating is missing or repeated, and no respondent is flagged as careless.");
  Cells flags{{"respondent", "why"}};
  for (const Person& person : study.people) {
    if (!person.flags.empty()) flags.push_back({person.name, joined(person.flags, "; ")});
  }
  if (flags.size() > 1)
    section.blocks.emplace_back(
        Page::Listing{"Possibly careless respondents, who are kept in every analysis", flags, flags.size() > 20});
  if (study.people.size() < 2 || study.concepts.size() < 2) return section;
  const bool is_two_way = std::ranges::any_of(analysis.agreement, &Agreement::is_two_way);
  Cells agreement{{"scale", "one rater", "their mean", "model"}};
  for (std::size_t i = 0; const Agreement& each : analysis.agreement)
    agreement.push_back(
        {study.scales[i++].name, fixed(each.single), fixed(each.average), each.is_two_way ? "ICC(2)" : "ICC(1)"});
  section.blocks.emplace_back(
      Page::Listing{std::format("How far raters agree on the concepts, as intraclass correlations{}",
                                is_two_way ? "" : "; one-way, since not everyone rated everything"),
                    agreement});
  return section;
}

}  // namespace

std::string fixed(double value, int decimals) {
  return std::isfinite(value) ? std::format("{:.{}f}", round_to_power(value, -decimals) + 0.0, decimals) : "–";
}

std::string p_value(double p) { return p < 0.001 ? "< 0.001" : fixed(p, 3); }

}  // namespace semantic

Page study_page(const semantic::Analysis& analysis, std::string title) {
  using namespace semantic;
  Page page{std::move(title)};
  for (const auto make : {summary_section, data_section, profiles_section, concepts_section, factors_section,
                          comparisons_section, scales_section, individuals_section, methods_section}) {
    if (Page::Section section = make(analysis); !section.blocks.empty()) page.sections.push_back(std::move(section));
  }
  return page;
}

}  // namespace limpid
