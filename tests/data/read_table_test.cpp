#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cstdlib>

#include "limpid/data/atomic_file.hpp"
#include "limpid/files/csv_writer.hpp"
#include "support/scratch.hpp"
#include "support/tables.hpp"

namespace limpid {

using namespace testing;
using Words = std::vector<std::string>;

TEST_CASE("each column gets the kind that its cells show", "[data]") {
  const Table table = from_csv(
      "n,город,ok,size,day,zip\n"
      "1.5,Пермь,yes,large,2020-03-01,01234\n"
      "NA,NA,No,small,,90210\n"
      "-2e3,\"a, \"\"b\"\"\",YES,medium,2020-03-03,01234\n");
  CHECK(table.at("n").numbers[2] == -2000);
  CHECK(table.at("n").missing(1));
  CHECK(table.at("город").spec.labels == Words{"NA", "a, \"b\"", "Пермь"});
  CHECK(table.at("ok").spec.kind == Kind::yes_no);
  CHECK(table.at("ok").codes == std::vector<std::uint32_t>{1, 0, 1});
  CHECK(table.at("size").spec.kind == Kind::ordered);
  CHECK(table.at("size").spec.labels == Words{"small", "medium", "large"});
  CHECK(table.at("day").text(2) == "2020-03-03");
  CHECK(table.at("zip").text(0) == "01234");
}

TEST_CASE("a file as people save it gives the same table as a clean one", "[data]") {
  const std::string saved = GENERATE(as<std::string>{}, "price;share;town\r\n1234,5;12;Perm\r\n0,25;;Omsk\r\n",
                                     "price;share;town\n1.234,5;12 %;Perm\n0,25;-;Omsk",
                                     "price\tshare\ttown\r1234.5\t12\tPerm\r0.25\tn/a\tOmsk\r",
                                     "\xEF\xBB\xBFprice, share, town\n\"$1,234.50\", 12%, Perm \n\n  \n0.25,,Omsk\n\n",
                                     "Prices of 2020,,,\n,,,\nprice,share,town,\n1234.5,12,Perm,\n.25,NaN,Omsk,\n",
                                     "sep=|\nprice|share|town\n1 234.5|12|Perm\n0.25||Omsk\n");
  CAPTURE(saved);
  CHECK(to_csv(from_csv(saved)) == "price,share,town\n1234.5,12,Perm\n0.25,,Omsk\n");
}

TEST_CASE("beside decimal commas a point separates thousands", "[data]") {
  CHECK(from_csv("a;b\n1.234;0,5\n2.500;1,25\n").at("a").numbers == std::vector{1234.0, 2500.0});
}

TEST_CASE("an ambiguous file is refused with the option that settles it", "[data]") {
  CHECK_THROWS_WITH(from_csv("a,b\n\"1,234\",1\n"), says("row 1, column \"a\"") && says("--decimal"));
  CHECK(from_csv("a,b\n\"1,234\",1\n", {.decimal_mark = ','}).at("a").numbers[0] == 1.234);
  CHECK_THROWS_WITH(from_csv("a,b\n5%,1\n0.05,2\n"), says("row 2") && says("other units"));
  CHECK_THROWS_WITH(from_csv("a,b\n$5,1\n€5,2\n"), says("other units"));
  CHECK_THROWS_WITH(from_csv("a,b\n03/04/2020,1\n"), says("--dates"));
  CHECK(from_csv("a,b\n03/04/2020,1\n03/25/2020,2\n").at("a").text(0) == "2020-03-04");
}

TEST_CASE("an odd cell far down a column of numbers is an error, not a category", "[data]") {
  std::string text = "a,b\n";
  for (int row = 1; row <= 40'000; ++row) text += (row == 39'000 ? "12 kg" : std::to_string(row % 50)) + ",1.5\n";
  CHECK_THROWS_WITH(from_csv(text), says("row 39000, column \"a\": \"12 kg\"") && says("--missing"));
  const Table table = from_csv(text, {.missing = {"12 kg"}});
  CHECK(table.at("a").missing(38'999));
  CHECK(table.at("a").numbers[6] == 7);
  CHECK(from_csv(text, {.ignored = {"a"}}).rows() == 40'000);
}

TEST_CASE("a header may be longer than any buffer", "[data]") {
  std::string header = "y";
  std::string row = "0";
  for (int column = 1; column < 40'000; ++column) {
    header += std::format(",column{}", column);
    row += std::format(",{}", column);
  }
  CHECK(from_csv(header + '\n' + row + '\n' + row + '\n').at("column39999").numbers == std::vector{39'999.0, 39'999.0});
}

TEST_CASE("columns that cannot teach anything are set aside", "[data]") {
  std::string text = "number,patient_id,name,remark,same,blank,dose\n";
  for (int row = 1; row <= 30; ++row) {
    text += std::format("{0},{1},p{0},the visit went as planned {2},7,,{3}\n", row, 1000 + 7 * row, row % 20, 3 * row);
  }
  Words reasons;
  for (const ColumnSpec& spec : from_csv(text).schema()) reasons.push_back(spec.set_aside);
  CHECK(reasons == Words{"it numbers the rows", "it looks like an identifier", "it looks like an identifier",
                         "it is free text", "it is constant", "it is empty", ""});
  CHECK(from_csv(text, {.kinds = {{"number", Kind::number}}}).at("number").spec.set_aside.empty());
}

TEST_CASE("the inferred schema can be overridden", "[data]") {
  const std::string text = "zone,fit\n10,loose\n2,tight\n1,snug\n";
  const Table table =
      from_csv(text, {.kinds = {{"zone", Kind::category}}, .orders = {{"fit", {"tight", "snug", "loose"}}}});
  CHECK(table.at("zone").spec.labels == Words{"1", "2", "10"});
  CHECK(table.at("fit").codes == std::vector<std::uint32_t>{2, 0, 1});
  CHECK_THROWS_WITH(from_csv(text, {.orders = {{"fit", {"tight", "snug"}}}}), says("leaves out \"loose\""));
  CHECK_THROWS_WITH(from_csv(text, {.kinds = {{"zome", Kind::category}}}), says("Did you mean \"zone\"?"));
}

TEST_CASE("a broken file is refused with the place of the fault", "[data]") {
  CHECK_THROWS_WITH(from_csv("a,b\n1,2\n\"x\ny\",4\n5\n6,7\n"),
                    says("line 5 (row 3) has 1 cell, but the header has 2"));
  CHECK_THROWS_WITH(from_csv("a,b,a\n1,2,3\n"), says("columns 1 and 3 are both named \"a\""));
  CHECK_THROWS_WITH(from_csv("a,b\n1,x\n2,\"y\n3,z\n"), says("row 2 opens a quotation mark"));
  CHECK_THROWS_WITH(from_csv("\n\n"), says("empty"));
  CHECK_THROWS_WITH(from_csv("a,b\n1,2\n\xCF\xE5\xF0\xEC\xFC,3\n"), says("line 3") && says("--encoding"));
}

TEST_CASE("text is decoded by its byte-order mark or by the named encoding", "[data]") {
  CHECK(from_csv("a,b\n\xCF\xE5\xF0\xEC\xFC,3\n", {.encoding = "windows-1251"}).at("a").text(0) == "Пермь");
  CHECK(from_csv(std::string{"\xFF\xFE\x4F\x04\n\0"
                             "7\0\n\0",
                             10})
            .at("я")
            .numbers[0] == 7);
}

TEST_CASE("a table saved by Russian Excel has the figures of the clean one", "[data]") {
  const char* reference = std::getenv("LIMPID_REFERENCE_DATA");
  if (reference == nullptr) SKIP("LIMPID_REFERENCE_DATA is not set");
  const Table saved = from_csv(read_bytes(std::filesystem::path{reference} / "examples/perm_flats_ru_excel.csv"),
                               {.encoding = "windows-1251"});
  const Table clean = example("perm_flats");
  CHECK(saved.columns()[4].numbers == clean.at("area_m2").numbers);
  CHECK(saved.columns().back().numbers == clean.at("price_usd_per_m2").numbers);
}

TEST_CASE("written text cannot run as a spreadsheet formula", "[data]") {
  const Table table{{category_column("=x", Words{"=cmd()", "-1", "+", "+SUM(A1)", "a\"b"})}};
  CHECK(to_csv(table) == "'=x\n'=cmd()\n-1\n+\n'+SUM(A1)\n\"a\"\"b\"\n");
}

TEST_CASE("an atomic write keeps links and permissions, and leaves nothing behind", "[data]") {
  namespace fs = std::filesystem;
  const Scratch scratch;
  const fs::path file = scratch.write("model", "old");
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(file, scratch.path() / "link");
  write_atomically(scratch.path() / "link", "new");
  CHECK(read_bytes(file) == "new");
  CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(std::distance(fs::directory_iterator{scratch.path()}, {}) == 2);
  CHECK_THROWS_WITH(write_atomically(scratch.path() / "none/model", "x"), says("cannot write"));
}

}  // namespace limpid
