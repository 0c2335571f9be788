#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "limpid/core/metrics.hpp"
#include "limpid/data/text.hpp"
#include "limpid/report/questionnaire.hpp"
#include "limpid/report/study_page.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "support/studies.hpp"

namespace limpid::semantic {

using namespace testing;
using Catch::Matchers::WithinAbs;

namespace {

std::vector<double> straight(std::size_t /*person*/, std::size_t /*notion*/, std::array<double, 3> q) {
  const auto [a, b, c] = q;
  return {a, b, c, 0.6 * a + 0.3 * b, 0.5 * b - 0.4 * c, 0.6 * c, -0.5 * a, 0.4 * (a + c), 0.5 * b, 0.3 * (a - b + c)};
}

std::vector<double> curved(std::size_t /*person*/, std::size_t /*notion*/, std::array<double, 3> q) {
  const auto [a, b, c] = q;
  return {a,
          b,
          c,
          a * b / 7,
          1.6 * std::abs(c) - 7,
          7 * std::tanh((a - c) / 2),
          std::max(a, b),
          b > 2 ? 6.0 : -4.0,
          6 * std::sin(a / 3) + c / 3,
          (b * b - c * c) / 9};
}

}  // namespace

TEST_CASE("a planted curved space is recovered, far better than by straight lines", "[semantic]") {
  const auto [people, concepts] = GENERATE(std::pair{20, 20}, std::pair{3, 40});
  const Study study = planted(people, concepts, curved);
  const Spaces spaces = find_spaces(study, {.most = 4});
  const ScaleSet& set = spaces.sets[2];
  CHECK(set.scales == std::vector<std::size_t>{0, 1, 2});
  CHECK(set.new_concepts.network < 0.6 * set.new_concepts.linear);
  CHECK(set.chosen[0] > 0.9);
  CHECK(spaces.individuals.personal_error < 1.1 * set.new_concepts.network);

  const Table table = study.table();
  double squares = 0;
  for (const Metrics& each : measure(parse_rules(to_rule_text(set.model)), table, table.all_rows()))
    squares += each.rmse * each.rmse / 7;
  CHECK_THAT(std::sqrt(squares), WithinAbs(set.fitted_error, 1e-9));
}

TEST_CASE("a straight space keeps no hidden unit, and three scales are the smallest set", "[semantic]") {
  const Spaces spaces = find_spaces(planted(20, 20, straight), {.tolerance = 0.85, .named = {3, 4, 5}});
  CHECK(spaces.smallest == 3);
  CHECK_FALSE(spaces.sets[2].is_curved);
  // The planted noise, and that of rounding.
  CHECK_THAT(spaces.sets[2].new_concepts.network, WithinAbs(0.745, 0.03));
  CHECK(spaces.named.value_or(ScaleSet{}).new_concepts.network > 1.2);
  CHECK(std::ranges::find(spaces.sets[2].stand_ins, 2, &StandIn::scale)->cost > 0.1);
  CHECK(std::ranges::count(spaces.individuals.people, true, &Individual::has_own_space) <= 1);
  CHECK(spaces.individuals.clusters == 1);
}

TEST_CASE("a held-out concept has no say in its own prediction", "[semantic]") {
  Random random{2};
  std::vector<std::vector<double>> noise(10, std::vector<double>(12));
  for (std::vector<double>& row : noise) std::ranges::generate(row, [&] { return random.uniform(-8, 8); });
  // Everyone agrees, so a model that had met the concept in anyone's ratings would do well.
  const Spaces spaces = find_spaces(
      planted(10, 10, [&](std::size_t /*person*/, std::size_t notion, auto /*qualities*/) { return noise[notion]; }),
      {.most = 4});
  CHECK(spaces.sets[3].new_people.network < 0.7 * spaces.sets[3].new_people.mean_only);
  CHECK(spaces.sets[3].new_concepts.network > spaces.sets[3].new_concepts.mean_only);
  CHECK(spaces.individuals.personal_error > spaces.sets[2].new_concepts.mean_only);
}

TEST_CASE("two kinds of people, and a concept that does not fit, are found", "[semantic]") {
  const Study study = planted(16, 30, [](std::size_t person, std::size_t notion, auto q) {
    std::vector<double> ratings = straight(person, notion, q);
    for (std::size_t i = 3; i < 7 && person % 2 == 1; ++i) ratings[i] = -ratings[i];
    for (std::size_t i = 3; i < 10 && person == 4 && notion == 7; ++i) ratings[i] += ratings[i] > 0 ? -9 : 9;
    return ratings;
  });
  const Individuals found = find_spaces(study, {}).individuals;
  REQUIRE(found.clusters == 2);
  for (const Individual& each : found.people) {
    CHECK((each.cluster == found.people[0].cluster) == (each.person % 2 == 0));
    CHECK(each.has_own_space);
  }
  CHECK(found.people[4].misfits.at(0).notion == 7);
}

TEST_CASE("one person with forty concepts is a study, and threads change nothing", "[semantic]") {
  const Study study = planted(GENERATE(1, 3), 40, straight);
  const Analysis analysis = analyse(study, {}, {.threads = 1});
  CHECK(analysis.spaces.sets[2].new_concepts.network < 0.95);
  CHECK(analysis.spaces.individuals.people.size() == study.people.size());
  CHECK(to_json(analysis) == to_json(analyse(study, {}, {.threads = 2})));
}

TEST_CASE("agreement is that of Shrout and Fleiss's example", "[semantic]") {
  const Grid judged{{9, 2, 5, 8}, {6, 1, 3, 2}, {8, 4, 6, 8}, {7, 1, 2, 6}, {10, 5, 6, 9}, {6, 2, 4, 7}};
  const Agreement found = find_agreement(planted(4, 6, [&](std::size_t person, std::size_t notion, auto /*qualities*/) {
    return std::vector{judged[notion][person]};
  }))[0];
  CHECK_THAT(found.single, WithinAbs(0.29, 0.005));
  CHECK_THAT(found.average, WithinAbs(0.62, 0.005));
}

TEST_CASE("the paired test is that of Student's sleep data", "[semantic]") {
  const Grid sleep{{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0},
                   {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4}};
  std::string csv = "respondent,time,concept,awake-asleep,sad-glad\n";
  for (int i = 0; i < 20; ++i)
    csv += std::format("p{},{},night,{},{}\n", i % 10, i < 10 ? "before" : "after", sleep[i / 10][i % 10], i % 3);
  const Analysis analysis = analyse(study_in(csv), {});
  const Comparison::Test& test = analysis.comparisons.at(0).tests[0];
  CHECK(analysis.comparisons[0].is_paired);
  CHECK_THAT(test.t, WithinAbs(-4.0621, 1e-4));
  CHECK_THAT(test.p, WithinAbs(0.002833, 1e-6));
  CHECK_THAT(test.holm, WithinAbs(2 * 0.002833, 2e-6));
  CHECK_THAT(test.first.margin, WithinAbs(1.2798, 1e-4));
}

TEST_CASE("distances, clusters, keys and congruence are what they are by hand", "[semantic]") {
  const Grid points{{0, 0}, {3, 4}, {0, 1}, {4, 4}};
  const Analysis plane = analyse(
      planted(1, 4, [&](std::size_t /*person*/, std::size_t notion, auto /*qualities*/) { return points[notion]; }),
      {.keys = {{"mine", {"s0", "-s1"}}}});
  CHECK(plane.concepts.distances[0][1] == 5);
  CHECK(plane.concepts.clusters == std::vector<std::size_t>{0, 1, 0, 1});
  // Between two pairs, Ward's height is √2 times the distance of their centres.
  CHECK_THAT(plane.concepts.tree.mergers.back().height, WithinAbs(7, 1e-12));
  CHECK(plane.keys[0].scores[1] == -0.5);

  const bool differ = GENERATE(false, true);
  Study study = planted(20, 30, [&](std::size_t person, std::size_t notion, auto q) {
    std::vector<double> ratings = straight(person, notion, q);
    if (differ && person % 2 == 1) std::reverse(ratings.begin() + 3, ratings.end());
    return ratings;
  });
  study.groups = {"a", "b"};
  for (std::size_t person = 0; person < 20; ++person) study.people[person].group = person % 2;
  CHECK((std::ranges::min(compare(study, find_factors(study, Matrix::rows, 3))[0].congruences) > 0.95) == !differ);
}

TEST_CASE("any small, constant or gappy study gets a whole report", "[semantic]") {
  Random random{3};
  for (int turn = 0; turn < 150; ++turn) {
    const std::size_t scales = 1 + random.below(6);
    const double gaps = random.below(3) * 0.2;
    std::string csv = "respondent,group,time,concept,scale,value\n";
    const std::size_t cells = (1 + random.below(5)) * 2 * 8 * scales;
    const std::size_t concepts = 1 + random.below(8);
    const bool is_repeated = random.below(2) == 0;
    for (std::size_t i = 0; i < cells; ++i) {
      const std::size_t scale = i % scales;
      const std::size_t row = i / scales;
      if (random.uniform() < gaps || row % 8 >= concepts || (row / 8 % 2 == 1 && !is_repeated)) continue;
      const std::size_t rating = scale == 2   ? 4
                                 : scale == 3 ? 1 + row % 7
                                 : scale == 4 ? 7 - row % 7
                                              : 1 + random.below(7);
      csv += std::format("p{},g{},t{},c{},s{},{}\n", row / 16, row / 16 % 2, row / 8 % 2, row % 8, scale, rating);
    }
    CAPTURE(csv);
    std::optional<Study> study;
    try {
      study = study_in(csv);
    } catch (const Error&) {
      REQUIRE(std::ranges::count(csv, '\n') < 5);
      continue;
    }
    const Analysis analysis = analyse(*study, {.matrix = static_cast<Matrix>(turn % 3)});
    REQUIRE_THAT(to_html(study_page(analysis, "")), !says("nan") && !says("inf "));
    REQUIRE_FALSE(workbench::study_files(analysis).empty());
  }
}

TEST_CASE("names stay text in the report and in the form", "[semantic]") {
  const std::string hostile = "<script>\"&</script>";
  Study study = planted(4, 8, straight);
  study.concepts[0] = study.people[0].name = hostile;
  for (Scale& scale : study.scales) scale = {hostile + scale.name, hostile, "]]>"};
  CHECK_THAT(to_html(study_page(analyse(study, {}), hostile)),
             !says("<script") && says("&lt;script&gt;") && !says("http://www.w3.org/Graphics"));
  CHECK_THAT(to_html(Questionnaire{.concepts = {hostile}, .scales = {hostile + " - b<b"}}),
             !says(hostile) && says("&lt;script&gt;&quot;"));
  CHECK_THROWS_WITH(to_html(Questionnaire{.scales = {"warm"}}), says("two poles"));
  CHECK_THAT(to_html(Questionnaire{Language::russian}), says("data-left=\"плотный\"") && says("Дед Мороз"));
}

}  // namespace limpid::semantic
