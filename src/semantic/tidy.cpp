#include <nlohmann/json.hpp>
#include <variant>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/semantic/analysis.hpp"

namespace limpid::semantic {
namespace {

using Json = nlohmann::ordered_json;

struct Cell {
  Cell(std::string words) : value{std::move(words)} {}
  Cell(const char* words) : value{words} {}
  Cell(double number) : value{std::isfinite(number) ? round_to_digits(number, 9) : missing_number} {}
  Cell(std::size_t count) : value{static_cast<double>(count)} {}
  Cell(bool holds) : value{holds ? "yes" : "no"} {}

  std::variant<std::string, double> value;
};

/// Collects the rows of one table.
class Sheet {
 public:
  Sheet(std::string name, std::vector<std::string> headings)
      : name_{std::move(name)}, headings_{std::move(headings)}, words_(headings_.size()), numbers_(headings_.size()) {}

  void add(std::initializer_list<Cell> row) {
    for (std::size_t i = 0; const Cell& cell : row) {
      const auto* number = std::get_if<double>(&cell.value);
      number != nullptr ? numbers_[i].push_back(*number) : words_[i].push_back(std::get<std::string>(cell.value));
      ++i;
    }
  }

  void finish(std::vector<TidyTable>& tables) {
    std::vector<Column> columns;
    for (std::size_t i = 0; i < headings_.size(); ++i)
      columns.push_back(numbers_[i].empty() ? text_column(headings_[i], std::move(words_[i]))
                                            : number_column(headings_[i], std::move(numbers_[i])));
    if (columns[0].size() > 0) tables.push_back({name_, Table{std::move(columns)}});
  }

 private:
  std::string name_;
  std::vector<std::string> headings_;
  std::vector<std::vector<std::string>> words_;
  Grid numbers_;
};

class Tidier {
 public:
  explicit Tidier(const Analysis& analysis) : all_{analysis}, study_{analysis.study} {}

  std::vector<TidyTable> tidy(bool with_long) && {
    if (with_long) tables_.push_back({"ratings", study_.table()});
    add_descriptives(with_long);
    add_factors();
    add_scores(with_long);
    add_comparisons();
    add_sets();
    add_people();
    return std::move(tables_);
  }

 private:
  [[nodiscard]] const std::string& scale(std::size_t index) const { return study_.scales[index].name; }

  void add_descriptives(bool with_long) {
    Sheet means{"means", {"concept", "scale", "n", "mean", "sd", "ci95_low", "ci95_high"}};
    Sheet clusters{"concept_clusters", {"concept", "cluster"}};
    Sheet distances{"distances", {"concept", "other", "osgood_d"}};
    for (std::size_t i = 0; i < study_.concepts.size(); ++i) {
      for (std::size_t j = 0; const auto& [count, mean, deviation, margin] : all_.means[i])
        means.add({study_.concepts[i], scale(j++), count, mean, deviation, mean - margin, mean + margin});
      clusters.add({study_.concepts[i], all_.concepts.clusters[i] + 1});
      for (std::size_t j = i + 1; j < study_.concepts.size() && with_long; ++j)
        distances.add({study_.concepts[i], study_.concepts[j], all_.concepts.distances[i][j]});
    }
    Sheet parts{"part_means", {"part", "concept", "scale", "n", "mean", "sd", "ci95_low", "ci95_high"}};
    const auto add_part = [&](const std::string& part, const Means& own) {
      for (std::size_t i = 0; i < own.size(); ++i) {
        for (std::size_t j = 0; const auto& [count, mean, deviation, margin] : own[i])
          parts.add({part, study_.concepts[i], scale(j++), count, mean, deviation, mean - margin, mean + margin});
      }
    };
    for (std::size_t i = 0; i < study_.groups.size() && study_.groups.size() > 1; ++i)
      add_part(study_.groups[i], find_means(study_, i));
    for (std::size_t i = 0; i < study_.occasions.size() && study_.occasions.size() > 1; ++i)
      add_part(study_.occasions[i], find_means(study_, {}, i));
    Sheet agreement{"agreement", {"scale", "model", "icc_single", "icc_average"}};
    for (std::size_t i = 0; const Agreement& each : all_.agreement)
      agreement.add({scale(i++), each.is_two_way ? "two-way" : "one-way", each.single, each.average});
    for (Sheet* sheet : {&means, &parts, &clusters, &distances, &agreement}) sheet->finish(tables_);
  }

  void add_factors() {
    const Factors& factors = all_.factors;
    Sheet scree{"scree", {"component", "eigenvalue", "random_95"}};
    for (std::size_t i = 0; i < factors.eigenvalues.size(); ++i)
      scree.add({i + 1, factors.eigenvalues[i], factors.random_eigenvalues[i]});
    Sheet adequacy{"adequacy", {"scale", "msa"}};
    for (std::size_t i = 0; i < factors.adequacies.size(); ++i)
      adequacy.add({scale(factors.scales[i]), factors.adequacies[i]});
    Sheet loadings{"loadings",
                   {"method", "rotation", "kaiser_normalised", "scale", "factor", "loading", "communality"}};
    Sheet correlations{"factor_correlations",
                       {"method", "rotation", "kaiser_normalised", "factor", "other", "correlation"}};
    for (const Solution& each : factors.solutions) {
      for (std::size_t factor = 0; factor < each.correlations.size(); ++factor) {
        for (std::size_t i = 0; i < factors.scales.size(); ++i)
          loadings.add({each.method, each.rotation, each.is_kaiser_normalised, scale(factors.scales[i]), factor + 1,
                        each.loadings[i][factor], each.communalities[i]});
        for (std::size_t other = factor + 1; other < each.correlations.size() && each.rotation != "varimax"; ++other)
          correlations.add({each.method, each.rotation, each.is_kaiser_normalised, factor + 1, other + 1,
                            each.correlations[factor][other]});
      }
    }
    for (Sheet* sheet : {&scree, &adequacy, &loadings, &correlations}) sheet->finish(tables_);
  }

  void add_scores(bool with_long) {
    Sheet alpha{"alpha", {"score", "alpha", "standardised_alpha", "scales"}};
    Sheet concepts{"concept_scores", {"concept", "score", "mean"}};
    Sheet scores{"scores", {"respondent", "occasion", "concept", "score", "value"}};
    for (const std::vector<Composite>* kind : {&all_.factors.components, &all_.keys}) {
      for (const Composite& each : *kind) {
        alpha.add({each.name, each.alpha, each.standardised_alpha, joined(all_.names_of(each), "; ")});
        for (std::size_t i = 0; const double mean : all_.by_concept(each))
          concepts.add({study_.concepts[i++], each.name, mean});
        for (std::size_t i = 0; i < study_.profiles.size() && with_long; ++i) {
          const Profile& profile = study_.profiles[i];
          scores.add({study_.people[profile.person].name, study_.occasions[profile.occasion],
                      study_.concepts[profile.notion], each.name, each.scores[i]});
        }
      }
    }
    for (Sheet* sheet : {&alpha, &concepts, &scores}) sheet->finish(tables_);
  }

  void add_comparisons() {
    Sheet tests{"comparisons",
                {"first", "second", "paired", "concept", "scale", "n_first", "n_second", "mean_first", "mean_second",
                 "t", "df", "p", "p_holm", "effect"}};
    Sheet congruence{"congruence", {"first", "second", "component", "tucker"}};
    for (const Comparison& each : all_.comparisons) {
      for (const Comparison::Test& test : each.tests) {
        tests.add({each.first, each.second, each.is_paired, study_.concepts[test.notion], scale(test.scale),
                   test.first.count, test.second.count, test.first.mean, test.second.mean, test.t, test.degrees, test.p,
                   test.holm, test.effect});
      }
      for (std::size_t i = 0; i < each.congruences.size(); ++i)
        congruence.add({each.first, each.second, i + 1, each.congruences[i]});
    }
    for (Sheet* sheet : {&tests, &congruence}) sheet->finish(tables_);
  }

  void add_sets() {
    Sheet errors{"set_errors",
                 {"set", "k", "held_out", "network", "linear", "mean_only", "within_1", "within_2", "fitted", "curved",
                  "scales"}};
    Sheet chosen{"scale_choices", {"k", "scale", "share_of_resamples"}};
    Sheet stand_ins{"stand_ins", {"set", "k", "scale", "stand_in", "rise_in_error"}};
    const auto add = [&](const char* kind, const ScaleSet& set) {
      const std::size_t size = set.scales.size();
      for (const auto& [name, each] : {std::pair{"concepts", set.new_concepts}, {"people", set.new_people}}) {
        if (std::isnan(each.network)) continue;
        errors.add({kind, size, name, each.network, each.linear, each.mean_only, each.within_one, each.within_two,
                    set.fitted_error, set.is_curved, joined(all_.names_of(set.scales), "; ")});
      }
      for (const StandIn& each : set.stand_ins)
        stand_ins.add({kind, size, scale(each.scale), scale(each.stand_in), each.cost});
    };
    for (const ScaleSet& set : all_.spaces.sets) {
      add("best", set);
      for (std::size_t i = 0; i < set.chosen.size(); ++i) chosen.add({set.scales.size(), scale(i), set.chosen[i]});
    }
    if (const auto& named = all_.spaces.named) add("named", *named);
    for (Sheet* sheet : {&errors, &chosen, &stand_ins}) sheet->finish(tables_);
  }

  void add_people() {
    Sheet flags{"flags", {"respondent", "reason"}};
    for (const Person& person : study_.people) {
      for (const std::string& reason : person.flags) flags.add({person.name, reason});
    }
    Sheet people{"individuals",
                 {"respondent", "k", "group_rmse", "personal_rmse", "alone_rmse", "own_space", "cluster", "scales"}};
    Sheet misfits{"misfits", {"respondent", "concept", "rmse", "worst_scale", "given", "expected"}};
    for (const Individual& each : all_.spaces.individuals.people) {
      const std::string& name = study_.people[each.person].name;
      people.add({name, each.scales.size(), each.group_error, each.personal_error, each.alone_error, each.has_own_space,
                  each.cluster + 1, joined(all_.names_of(each.scales), "; ")});
      for (const Misfit& misfit : each.misfits)
        misfits.add(
            {name, study_.concepts[misfit.notion], misfit.error, scale(misfit.scale), misfit.given, misfit.expected});
    }
    for (Sheet* sheet : {&flags, &people, &misfits}) sheet->finish(tables_);
  }

  const Analysis& all_;
  const Study& study_;
  std::vector<TidyTable> tables_;
};

Json set_to_json(const Analysis& analysis, const ScaleSet& set) {
  return {{"k", set.scales.size()},
          {"scales", analysis.names_of(set.scales)},
          {"held_out_rmse", set.errors().network},
          {"linear_held_out_rmse", set.errors().linear},
          {"mean_held_out_rmse", set.errors().mean_only},
          {"held_out", &set.errors() == &set.new_concepts ? "concepts" : "people"},
          {"terms", set.model.terms()}};
}

}  // namespace

std::vector<TidyTable> tidy_tables(const Analysis& analysis) { return Tidier{analysis}.tidy(true); }

std::string to_json(const Analysis& analysis) {
  const Study& study = analysis.study;
  const Factors& factors = analysis.factors;
  const Spaces& spaces = analysis.spaces;
  const Individuals& individuals = spaces.individuals;
  Json root{
      {"summary", study.summary()},
      {"respondents", study.people.size()},
      {"concepts", study.concepts},
      {"scales", Json::array()},
      {"range", {study.low, study.high}},
      {"notes", analysis.notes()},
      {"matrix", matrix_names[factors.matrix]},
      {"rows", factors.rows},
      {"eigenvalues", factors.eigenvalues},
      {"kmo", factors.kmo},
      {"bartlett", {{"chi_squared", factors.bartlett}, {"df", factors.bartlett_degrees}, {"p", factors.bartlett_p}}},
      {"parallel_analysis", {{"components", factors.parallel_components}, {"factors", factors.parallel_factors}}},
      {"minimal_scales", Json::array()},
      {"named_scales", spaces.named ? set_to_json(analysis, *spaces.named) : Json{}},
      {"tolerance", spaces.tolerance},
      {"smallest_k", spaces.smallest ? Json(*spaces.smallest) : Json{}},
      {"individual_spaces",
       {{"k", individuals.size},
        {"held_out_rmse", individuals.personal_error},
        {"group_held_out_rmse", individuals.group_error},
        {"alone_held_out_rmse", individuals.alone_error},
        {"clusters", individuals.clusters}}}};
  for (const Scale& scale : study.scales) root["scales"].push_back(scale.name);
  for (const ScaleSet& set : spaces.sets) root["minimal_scales"].push_back(set_to_json(analysis, set));
  for (const TidyTable& tidy : Tidier{analysis}.tidy(false)) {
    Json& rows = root[tidy.name] = Json::array();
    for (Row row = 0; row < tidy.table.rows(); ++row) {
      Json& object = rows.emplace_back();
      for (const Column& column : tidy.table.columns())
        object[column.spec.name] = column.numeric() ? Json(column.numbers[row]) : Json(column.text(row));
    }
  }
  return root.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace limpid::semantic
