// Real studies against the figures of R's psych and GPArotation.

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "limpid/data/text.hpp"
#include "support/studies.hpp"
#include "support/tables.hpp"

namespace limpid::semantic {

using namespace testing;
using Catch::Matchers::WithinAbs;

namespace {

std::filesystem::path reference(const std::string& name) {
  const char* folder = std::getenv("LIMPID_REFERENCE_DATA");
  if (folder == nullptr) SKIP("LIMPID_REFERENCE_DATA is not set");
  return std::filesystem::path{folder} / "semantic" / name;
}

Study study_of(const std::string& name) { return workbench::read_study({reference(name)}).study; }

Analysis analysis_of(const std::string& set) {
  return analyse(study_of(set == "colours" ? "colours_blind_sighted.tsv" : "tv_shows.csv"), {.factors = 3});
}

Table expected(const std::string& name, const std::string& set = "") {
  Notes notes;
  const Table table = read_table(reference("expected/" + name), {}, notes);
  Rows rows = table.all_rows();
  std::erase_if(rows, [&](Row row) { return !set.empty() && table.at("set").text(row) != set; });
  return table.take(rows);
}

/// The greatest difference from the factor that comes nearest, with either sign.
double distance(const Solution& solution, const Column& wanted) {
  double least = 9;
  for (std::size_t factor = 0; factor < 3; ++factor) {
    for (const double sign : {1, -1}) {
      double worst = 0;
      for (std::size_t i = 0; i < wanted.size(); ++i)
        worst = std::max(worst, std::abs(sign * solution.loadings[i][factor] - wanted.numbers[i]));
      least = std::min(least, worst);
    }
  }
  return least;
}

}  // namespace

TEST_CASE("every reference study is read without an option", "[semantic]") {
  CHECK(study_of("tv_shows.csv").summary() == "30 people, 15 concepts, 16 scales, -6..6");
  CHECK(study_of("colours_blind_sighted.tsv").summary() == "32 people in 2 groups, 9 concepts, 17 scales, 1..7");
  CHECK(study_of("epa_values.csv").summary() == "673 people, 393 concepts, 3 scales, -4..4");
  const Study raw = study_of("colours_raw_long.csv");
  CHECK(raw.summary() == "30 people, 9 concepts, 18 scales, 1..7");
  CHECK_THAT(joined(raw.notes, " "),
             says("625 ratings repeat") && says("10 of 153") && says("like-dis...like") && says("\"p24\""));
  const Analysis grid = analyse(study_of("repertory_grid.txt"), {});
  CHECK(grid.study.summary() == "1 person, 13 concepts, 20 scales, 1..7");
  CHECK(grid.study.scales[1].left == "Self-demanding");
  CHECK_THAT(joined(grid.notes(), " "), says("singular"));
  CHECK(to_json(analyse(study_of("tv_shows_wide.sav"), {})) == to_json(analyse(study_of("tv_shows.csv"), {})));
}

TEST_CASE("the classical figures are R's", "[semantic]") {
  const std::string set = GENERATE("tv_shows", "colours");
  const Analysis analysis = analysis_of(set);
  const Factors& factors = analysis.factors;
  const Table eigenvalues = expected("eigenvalues.csv", set);
  const Factors of_means = find_factors(analysis.study, Matrix::means, 3);
  const Table components = expected(set + ".pca_varimax.csv");
  const Table minres = expected(set + ".minres_oblimin.csv");
  for (Row i = 0; i < eigenvalues.rows(); ++i) {
    CHECK_THAT(factors.eigenvalues[i], WithinAbs(eigenvalues.at("all_rows").numbers[i], 1e-5));
    CHECK_THAT(of_means.eigenvalues[i], WithinAbs(eigenvalues.at("concept_means").numbers[i], 1e-5));
    CHECK_THAT(factors.solutions[0].communalities[i], WithinAbs(components.at("communality").numbers[i], 1e-5));
    CHECK_THAT(factors.solutions[4].communalities[i], WithinAbs(minres.at("communality").numbers[i], 1e-4));
    CHECK_THAT(factors.adequacies[i], WithinAbs(minres.at("msa").numbers[i], 1e-5));
  }
  const Table alphas = expected("alpha.csv", set);
  for (Row i = 0; i < 3; ++i) {
    CHECK(distance(factors.solutions[0], components.at(std::format("RC{}_converged", i + 1))) < 1e-4);
    CHECK(distance(factors.solutions[4], minres.at(std::format("F{}", i + 1))) < 1e-3);
    CHECK(distance(factors.solutions[5], minres.at(std::format("F{}_kaiser", i + 1))) < 1e-3);
    CHECK_THAT(factors.components[i].alpha, WithinAbs(alphas.at("raw_alpha").numbers[i], 1e-5));
    CHECK_THAT(factors.components[i].standardised_alpha, WithinAbs(alphas.at("std_alpha").numbers[i], 1e-5));
  }
  const Table summary = expected("summary.csv", set);
  CHECK_THAT(factors.kmo, WithinAbs(summary.at("kmo").numbers[0], 1e-5));
  CHECK_THAT(factors.bartlett, WithinAbs(summary.at("bartlett_chisq").numbers[0], 1e-3));
  CHECK(factors.parallel_components == summary.at("parallel_components").numbers[0]);
  CHECK(factors.parallel_factors == summary.at("parallel_factors").numbers[0]);
  for (const auto& [i, j] : {std::pair{0, 1}, {0, 2}, {1, 2}}) {
    CHECK_THAT(std::abs(factors.solutions[4].correlations[i][j]),
               WithinAbs(std::abs(summary.at(std::format("phi_{}{}", i + 1, j + 1)).numbers[0]), 1e-3));
  }
}

TEST_CASE("Welch's tests and Holm's correction are R's", "[semantic]") {
  const Analysis analysis = analysis_of("colours");
  const Table wanted = expected("colours.group_welch.csv");
  const std::vector<Comparison::Test>& tests = analysis.comparisons.at(0).tests;
  REQUIRE(tests.size() == wanted.rows());
  for (Row i = 0; i < wanted.rows(); ++i) {
    const auto test = std::ranges::find_if(tests, [&](const Comparison::Test& each) {
      return analysis.study.concepts[each.notion] == wanted.at("concept").text(i) &&
             analysis.study.scales[each.scale].name == wanted.at("scale").text(i);
    });
    for (const auto& [value, column] :
         {std::pair{test->t, "t"}, {test->degrees, "df"}, {test->p, "p"}, {test->holm, "p_holm"}})
      CHECK_THAT(value, WithinAbs(wanted.at(column).numbers[i], 1e-4));
  }
}

TEST_CASE("the linear baseline is R's, and the networks are as good", "[semantic]") {
  const std::string set = GENERATE("tv_shows", "colours");
  const Spaces spaces = analysis_of(set).spaces;
  const Table wanted = expected("minimal_scales_pooled.csv", set);
  for (Row i = 0; i < wanted.rows(); ++i) {
    const std::size_t size = wanted.at("k").numbers[i];
    if (size == 0) continue;
    const HeldOutErrors& errors = wanted.at("held_out").text(i) == "concept" ? spaces.sets[size - 1].new_concepts
                                                                             : spaces.sets[size - 1].new_people;
    CHECK_THAT(errors.linear, WithinAbs(wanted.at("nested_rmse").numbers[i], 1e-5));
    CHECK(errors.network <= 1.01 * errors.linear);
  }
  if (set == "tv_shows") CHECK(spaces.individuals.personal_error <= 2.5);
  const Table alone = expected("minimal_scales_individual.csv", set);
  for (Row i = 3; i < alone.rows() && set == "tv_shows"; i += 7)
    CHECK_THAT(spaces.individuals.people.at(i / 7).alone_error, WithinAbs(alone.at("nested_rmse").numbers[i], 1e-4));
}

}  // namespace limpid::semantic
