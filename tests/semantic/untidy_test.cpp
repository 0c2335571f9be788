// Files as people keep them give the ratings of the tidy file.

#include <catch2/generators/catch_generators.hpp>

#include "limpid/data/text.hpp"
#include "support/studies.hpp"

namespace limpid::semantic {

using namespace testing;

namespace {

constexpr std::array scales{"cold - hot", "bad - good", "weak - strong"};
constexpr int people = 10;
constexpr int concepts = 4;

int rating(int person, int notion, int scale) { return (person * (scale + 1) + notion * notion + 3 * scale) % 7 + 1; }

std::string by_concept(const std::string& first, const std::function<std::string(int, int)>& start) {
  std::string csv = std::format("{},concept,{},{},{}\n", first, scales[0], scales[1], scales[2]);
  for (int i = 0; i < people * concepts; ++i) {
    const auto [p, c] = std::div(i, concepts);
    csv += std::format("{},c{},{},{},{}\n", start(p, c), c, rating(p, c, 0), rating(p, c, 1), rating(p, c, 2));
  }
  return csv;
}

std::string by_person(const std::function<std::string(int, int)>& heading, const std::string& more_headings = "",
                      const std::string& more_cells = "") {
  std::string csv = "id";
  for (int i = 0; i < 3 * concepts; ++i) csv += ',' + heading(i / 3, i % 3);
  csv += more_headings + '\n';
  for (int p = 0; p < people; ++p) {
    csv += std::format("p{}", p);
    for (int i = 0; i < 3 * concepts; ++i) csv += std::format(",{}", rating(p, i / 3, i % 3));
    csv += more_cells + '\n';
  }
  return csv;
}

void check_whole(const Study& study) {
  CAPTURE(study.notes);
  REQUIRE(study.summary() == "10 people, 4 concepts, 3 scales, 1..7");
  for (const Profile& profile : study.profiles) {
    for (int scale = 0; scale < 3; ++scale)
      CHECK(profile.ratings[scale] == rating(profile.person, profile.notion, scale));
  }
}

std::string code(int person, int /*notion*/) { return std::format("p{}", person); }

}  // namespace

TEST_CASE("a code just outside a usual range is no rating", "[semantic]") {
  const std::string odd = GENERATE("9", "-1", "11");
  const Study study = study_in(by_concept("id", code) + "p0,c0," + odd + ",,\n");
  check_whole(study);
  CHECK_THAT(joined(study.notes, " "), says("outside 1..7, and so missing: " + in_quotes(odd)));
  CHECK_THAT(joined(study_in(by_concept("id", code) + "p0,c0,0,,\n").notes, " "), says("If 0 means no answer"));
  CHECK_THROWS_WITH(study_in(by_concept("id", code), {.design = {.range = {-3, 3}}}), says("Check the range"));
}

TEST_CASE("a signed range is taken as symmetric", "[semantic]") {
  CHECK(study_in(",cold - hot,bad - good\ndog,-8,10\ncat,2,-3\nowl,5,1\n").low == -10);
}

TEST_CASE("merged cells, background columns and telephone numbers are seen for what they are", "[semantic]") {
  check_whole(study_in(by_concept("id", [](int p, int c) { return c == 0 ? code(p, c) : ""; })));
  check_whole(study_in(
      by_concept("id,year_of_study", [](int p, int c) { return std::format("{},{}", code(p, c), p % 4 + 1); })));
  const Study study =
      study_in(by_concept("phone", [](int p, int /*c*/) { return std::format("+44 7700 90000{}", p); }));
  check_whole(study);
  CHECK(study.people[0].name == "person 1");
}

TEST_CASE("sections with the same headings are concepts, and another questionnaire is none", "[semantic]") {
  check_whole(study_in(by_person([](int /*c*/, int s) { return scales.at(s); })));
  check_whole(study_in(by_person([](int c, int s) { return std::format("c{}[SQ00{}]", c, s); },
                                 ",BFI[SQ000],BFI[SQ001],BFI[SQ002],BFI[SQ003]", ",1,2,3,4")));
}

TEST_CASE("two header rows name the columns, and rows of totals are no people", "[semantic]") {
  const std::string wide = by_person([](int /*c*/, int s) { return scales.at(s); });
  const Study study =
      study_in(",dog,,,cat,,,owl,,,war,,\n" + wide +
               "Total,40,41,42,40,41,42,40,41,42,40,41,42\nMean,4,4.1,4.2,4,4.1,4.2,4,4.1,4.2,4,4.1,4.2\n");
  check_whole(study);
  CHECK(study.concepts[3] == "war");
  check_whole(study_in("Details,,Values,,\n" + by_concept("id", code)));
  CHECK(study_in("left,dog,cat,owl,right\ncold,1,2,3,hot\nweak,#DIV/0!,4,1,strong\nmean,7,5,6,kind\n").summary() ==
        "1 person, 3 concepts, 3 scales, 1..7");
}

TEST_CASE("a concept rated above the others is kept, and one coded apart from them is named", "[semantic]") {
  const auto with_last_from = [](int least) {
    std::string csv = "id,a [cold - hot],a [bad - good],b [cold - hot],b [bad - good],c [cold - hot],c [bad - good]\n";
    for (int p = 0; p < 12; ++p)
      csv += std::format("p{0},{1},{1},{1},{2},{3},{3}\n", p, 1 + p % 3, 1 + p % 7, least + p % 2);
    return study_in(csv);
  };
  CHECK(with_last_from(6).concepts.size() == 3);
  CHECK_THAT(joined(with_last_from(8).notes, " "), says("lie apart") && says("(8..9)"));
}

TEST_CASE("occasions are found in headings, and people by their e-mail address", "[semantic]") {
  const Study wide =
      study_in(by_person([](int c, int s) { return std::format("{}_c{}_s{}", c < 2 ? "pre" : "post", c % 2, s); }));
  CHECK(wide.occasions == std::vector<std::string>{"pre", "post"});
  CHECK(wide.concepts == std::vector<std::string>{"c0", "c1"});
  CHECK(wide.profiles[3].ratings[1] == rating(0, 3, 1));

  const std::string form =
      "Email Address,time,dog [cold - hot],dog [bad - good],cat [cold - hot],cat [bad - good]\n"
      "a@example.org,before,1,2,3,4\nb@example.org,before,2,3,4,5\nb@example.org,after,3,4,5,7\na@example.org,after,2,"
      "2,4,4\n";
  CHECK(study_in(form).people.size() == 2);
  const Study fewer = study_in(form, {.design = {.excluded_people = {"a@example.org"}}});
  CHECK(fewer.people.size() == 1);
  CHECK_THAT(joined(fewer.notes, " "), !says("@"));
}

TEST_CASE("a grid may have its poles at both ends, and poles in place of numbers are refused", "[semantic]") {
  const Study grid = study_in(",mother,dog,war,\ncold,4,6,1,hot\nbad,5,3,2,good\nweak,5,5,7,strong\n");
  CHECK(grid.concepts == std::vector<std::string>{"mother", "dog", "war"});
  CHECK(grid.scales[2].right == "strong");
  CHECK_THROWS_WITH(study_in(by_concept("id", code) + "p0,c0,hot,bad,weak\n"), says("numeric values"));
}

}  // namespace limpid::semantic
