#include "limpid/report/questionnaire.hpp"

#include <assets.hpp>
#include <set>

#include "limpid/data/lists.hpp"
#include "limpid/data/text.hpp"
#include "limpid/report/figure.hpp"
#include "limpid/semantic/study.hpp"

namespace limpid {
namespace {

constexpr double most_points = 41;

void check_list(const std::vector<std::string>& names, std::size_t most, std::string_view noun) {
  if (names.size() > most) throw Error{"the limit is {} {}s.", most, noun};
  std::set<std::string> met;
  for (const std::string& name : names) {
    if (!met.insert(folded(name)).second) throw Error{"the {} {} is listed twice.", noun, in_quotes(name)};
  }
}

}  // namespace

std::string to_html(Questionnaire questionnaire) {
  auto& [language, concepts, scales, low, high] = questionnaire;
  if (concepts.empty()) concepts = lines_of(language == Language::english ? assets::concepts_en : assets::concepts_ru);
  if (scales.empty()) scales = lines_of(language == Language::english ? assets::scales_en : assets::scales_ru);
  check_list(concepts, semantic::most_concepts, "concept");
  check_list(scales, semantic::most_scales, "scale");
  if (low != std::floor(low) || high != std::floor(high) || high <= low || high - low >= most_points)
    throw Error{"a questionnaire's range is of whole numbers, with 2 to {} points.", most_points};

  // The lists are attributes of hidden elements, so that no text of the user's is ever part of the script.
  std::string study = std::format("<div id=\"study\" hidden lang=\"{}\" data-low=\"{}\" data-high=\"{}\">\n",
                                  language_names[language], low, high);
  for (const std::string& name : concepts) study += std::format("<i data-concept=\"{}\"></i>\n", escaped(name));
  for (const std::string& name : scales) {
    const semantic::Scale scale = semantic::parse_scale(name);
    if (scale.left.empty()) throw Error{"the scale {} needs two poles, as in: cold - hot", in_quotes(name)};
    study += std::format("<b data-scale=\"{}\" data-left=\"{}\" data-right=\"{}\"></b>\n", escaped(name),
                         escaped(scale.left), escaped(scale.right));
  }
  constexpr std::string_view place = "<!-- study -->";
  std::string html{assets::form};
  return html.replace(html.find(place), place.size(), study + "</div>");
}

}  // namespace limpid
