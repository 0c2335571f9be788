#include <catch2/generators/catch_generators.hpp>

#include "limpid/data/atomic_file.hpp"
#include "limpid/data/text.hpp"
#include "limpid/files/csv_writer.hpp"
#include "support/studies.hpp"

namespace limpid::semantic {

using namespace testing;

namespace {

const std::array people{"ann", "bob", "eve"};
const std::array concepts{"mother", "the school", "dog"};
const std::array lefts{"good", "weak", "self-made"};
const std::array rights{"bad", "strong", "natural"};
constexpr std::array three{0, 1, 2};

int rating(int person, int notion, int scale) {
  return (person * person + 2 * notion + 3 * scale + notion * scale) % 7 + 1;
}

std::string poles(int scale, std::string_view between = " - ") {
  return std::format("{}{}{}", lefts.at(scale), between, rights.at(scale));
}

std::string by_answer() {
  std::string csv = "who,what,pair,value\n";
  for (int i = 0; i < 27; ++i)
    csv += std::format("{},{},{},{}\n", people.at(i / 9), concepts.at(i / 3 % 3), poles(i % 3),
                       rating(i / 9, i / 3 % 3, i % 3));
  return csv;
}

/// A row for each person, between what a survey tool puts before and after the ratings.
std::string by_person(std::string before, const std::function<std::string(int, int)>& heading,
                      const std::string& header_end, const std::function<std::string(int)>& start,
                      const std::string& code = "") {
  for (int i = 0; i < 9; ++i) before += ",\"" + heading(i / 3, i % 3) + '"';
  before += header_end;
  for (const int person : three) {
    before += start(person);
    for (int i = 0; i < 9; ++i) before += std::format(",{}{}", code, rating(person, i / 3, i % 3));
    before += ",\"I live at 1 Secret Street, call me\"\n";
  }
  return before;
}

void check_ratings(const Study& study, std::size_t persons = 3) {
  CAPTURE(study.summary(), study.notes);
  REQUIRE(study.people.size() == persons);
  CHECK(std::ranges::equal(study.concepts, concepts));
  REQUIRE(study.profiles.size() == 3 * persons);
  for (const Profile& profile : study.profiles) {
    REQUIRE(profile.ratings.size() == 3);
    for (const int scale : three) CHECK(profile.ratings[scale] == rating(profile.person, profile.notion, scale));
  }
  CHECK_THAT(to_json(analyse(study, {})), !says("Secret") && !says("@") && !says("10.0.0"));
}

}  // namespace

TEST_CASE("long, stacked and crossed layouts give the same study", "[semantic]") {
  std::string by_concept = std::format("Participant;Stimulus;age;{};{};{}\n", poles(0), poles(1), poles(2));
  std::string by_scale = "subject\tdimension\tmother\tthe school\tdog\n";
  for (int i = 0; i < 9; ++i) {
    const int p = i / 3;
    by_concept += std::format("{};{};{};{},0;{};{}\n", p + 1, concepts.at(i % 3), 20 + p, rating(p, i % 3, 0),
                              rating(p, i % 3, 1), rating(p, i % 3, 2));
    by_scale += std::format("{}\t{}\t{}\t{}\t{}\n", people.at(p), poles(i % 3), rating(p, 0, i % 3),
                            rating(p, 1, i % 3), rating(p, 2, i % 3));
  }
  for (const std::string& csv : {by_answer(), by_concept, by_scale}) {
    const Study study = study_in(csv);
    check_ratings(study);
    CHECK(study.scales[2].left == "self-made");
  }
}

TEST_CASE("the exports of survey tools are read, and their addresses and free text left behind", "[semantic]") {
  std::string import_ids = "\n\"{\"\"ImportId\"\":\"\"startDate\"\"}\"";
  for (int i = 0; i < 13; ++i) import_ids += ",\"{\"\"ImportId\"\":\"\"x\"\"}\"";
  const std::string qualtrics = by_person(
      "StartDate,IPAddress,Progress,ResponseId,Q1_1,Q1_2,Q1_3,Q2_1,Q2_2,Q2_3,Q3_1,Q3_2,Q3_3,Q4\nStart Date,IP "
      "Address,Progress,Response ID",
      [](int c, int s) { return std::format("Please rate {} below. - {}", concepts.at(c), poles(s, ":")); },
      ",Comments" + import_ids + '\n',
      [](int p) { return std::format("2024-01-0{0} 10:00:00,10.0.0.{0},100,R_{0}", p + 1); });
  const std::string lime = by_person(
      "\xEF\xBB\xBF\"id\",\"submitdate\",\"lastpage\",\"seed\"",
      [](int c, int s) { return std::format("{}[SQ00{}]", concepts.at(c), s + 1); }, ",\"remarks\"\n",
      [](int p) { return std::format("{0},1980-01-01 00:00:00,3,1234{0}", p + 1); }, "A");
  const std::string google = by_person(
      "Timestamp,Email Address", [](int c, int s) { return std::format("{} [{}]", concepts.at(c), poles(s)); },
      ",Anything else?\n", [](int p) { return std::format("1/2/2024 10:00:0{},{}@example.org", p, people.at(p)); });
  const std::string plain = by_person(
      "respondent", [](int c, int s) { return std::format("{}_{}", concepts.at(c), lefts.at(s)); }, ",notes\n",
      [](int p) { return std::format("{}@example.org", people.at(p)); });
  const std::string csv = GENERATE_COPY(qualtrics, lime, google, plain);
  CAPTURE(csv);
  check_ratings(study_in(csv));
}

TEST_CASE("one grid, a table of means and a folder of grids are read", "[semantic]") {
  const Scratch folder;
  std::string means = std::format(",{},{},{}\n", poles(0), poles(1), poles(2));
  std::string grid;
  for (const int p : {2, 1, 0}) {
    grid = "left,mother,the school,dog,right\n";
    for (const int s : three)
      grid +=
          std::format("{},{},{},{},{}\n", lefts.at(s), rating(p, 0, s), rating(p, 1, s), rating(p, 2, s), rights.at(s));
    folder.write(std::format("{}.csv", people.at(p)), grid);
  }
  for (const int c : three)
    means += std::format("{},{},{},{}\n", concepts.at(c), rating(0, c, 0), rating(0, c, 1), rating(0, c, 2));
  check_ratings(study_in(grid), 1);
  check_ratings(study_in(means), 1);
  const Study study = workbench::read_study({folder.path()}).study;
  check_ratings(study);
  CHECK(study.people[1].name == "bob");
  CHECK(study.scales[0].name == "good-bad");
}

TEST_CASE("a person's earlier save is no second person, but a namesake with other answers is", "[semantic]") {
  const Scratch folder;
  const auto save = [&](const std::string& file, int code, int person, int concepts_rated) {
    std::string text = "respondent,concept,scale,rating\n";
    for (int c = 0; c < concepts_rated; ++c) {
      for (const int s : three)
        text += std::format("{},{},{},{}\n", people.at(code), concepts.at(c), poles(s), rating(person, c, s));
    }
    folder.write(file, text);
  };
  for (const int p : three) save(std::format("{}.csv", p), p, p, 3);
  save("3.csv", 0, 0, 2);
  check_ratings(workbench::read_study({folder.path()}).study);
  save("3.csv", 0, 1, 3);
  const Study study = workbench::read_study({folder.path()}).study;
  CHECK(study.people.size() == 4);
  CHECK_THAT(joined(study.notes, " "), says("but other answers"));
}

TEST_CASE("reversing swaps numbers and poles, within the declared range", "[semantic]") {
  const Study study = study_in(by_answer(), {.design = {.range = {0, 10}}, .reversed = {"Strong"}});
  CHECK(study.scales[1].name == "strong - weak");
  CHECK(study.profiles[0].ratings[1] == 10 - rating(0, 0, 1));
  CHECK(study.profiles[0].ratings[0] == rating(0, 0, 0));
  CHECK_THROWS_WITH(study_in(by_answer(), {.reversed = {"strung"}}), says("no scale or pole"));
}

TEST_CASE("repeats, gaps, codes for no answer and other spellings are reported with their rule", "[semantic]") {
  const Study study = study_in(
      by_answer() + "ann,mother,Bad - Good,1\nbob,dog,good - bad,99\nzoe,dog,good-bad,3\nzoe,dog,weak - strong,soon\n");
  CHECK(study.summary() == "4 people, 3 concepts, 3 scales, 1..7");
  CHECK(study.profiles[0].ratings[0] == (rating(0, 0, 0) + 7) / 2.0);
  CHECK_THAT(joined(study.notes, "\n"), says("mirrored") && says("1 rating repeats") && says("\"99\"") &&
                                            says("1 answer is no number") && says("2 ratings are missing") &&
                                            !says("soon"));
}

TEST_CASE("a careless respondent is flagged and kept, until excluded", "[semantic]") {
  const Study study = planted(8, 12, [](std::size_t person, std::size_t /*notion*/, auto q) {
    return person == 2   ? std::vector<double>(3, 4)
           : person == 5 ? std::vector{-q[0], -q[1], -q[2]}
                         : std::vector{q[0], q[1], q[2]};
  });
  const std::string csv = to_csv(study.table());
  const Study read = study_in(csv);
  for (std::size_t person = 0; person < 8; ++person)
    CHECK(read.people[person].flags.empty() == (person != 2 && person != 5));
  CHECK(study_in(csv, {.design = {.excluded_people = {"p2"}}}).people.size() == 7);
  CHECK_THROWS_WITH(study_in(csv, {.design = {.excluded_people = {"p9"}}}), says("no respondent"));
}

TEST_CASE("a design is saved, corrected and obeyed", "[semantic]") {
  const Scratch scratch;
  const Design found = workbench::read_study({scratch.write("t.csv", by_answer())}).design;
  std::string json = design_to_json(found);
  CHECK(design_from_json(json) == found);
  json.replace(json.find("\"left_out\":false"), 16, "\"left_out\":true");
  CHECK(study_in(by_answer(), {.design = design_from_json(json)}).scales[0].name == "weak - strong");
  json.replace(json.find("reversed"), 8, "reverse");
  CHECK_THROWS_WITH(design_from_json(json), says("Did you mean \"reversed\""));
  CHECK(design_from_json(R"({"format": "limpid-design", "version": 1, "concept": "what", "range": [1, 7]})") ==
        Design{.notion = "what", .range = {1, 7}});
}

TEST_CASE("a design of format version 1 opens whole", "[semantic]") {
  const Design design = design_from_json(read_bytes(LIMPID_SOURCE "/tests/fixtures/design_v1.json"));
  CHECK(design == Design{.respondent = "who",
                         .notion = "what",
                         .scale = "left",
                         .right_pole = "right",
                         .group = "town",
                         .occasion = "wave",
                         .check = "catch",
                         .filters = {"Finished = 1"},
                         .excluded_people = {"p7"},
                         .range = {-3, 3},
                         .scales = {{"cold - hot", "cold", "hot", "", true},
                                    {"hot - cold", "hot", "cold", "cold - hot"},
                                    {"odd", "", "", "", false, true}},
                         .columns = {{"Q1", "mother", "cold - hot", "pre"}}});
}

TEST_CASE("a file that is no study says what it lacks", "[semantic]") {
  CHECK_THROWS_WITH(study_in("a,b\nx,y\n"), says("no column holds ratings"));
  CHECK_THROWS_WITH(study_in("a,b\n"), says("no rows"));
  CHECK_THROWS_WITH(study_in("respondent,a-b,c-d\n1,1,1\n1,1,1\n"), says("all the ratings are the same"));
  CHECK_THROWS_WITH(study_in("not SPSS", {}, "t.sav"), says("SPSS"));
}

}  // namespace limpid::semantic
