#include <rapidcheck.h>

#include <catch2/catch_test_macros.hpp>

#include "limpid/data/dates.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"

namespace limpid {

TEST_CASE("every number reads back from its text", "[data]") {
  CHECK(rc::check([](double mantissa) {
    const double value = std::ldexp(mantissa, *rc::gen::inRange(-900, 900));
    RC_ASSERT(parse_number(format_number(value)) == value);
  }));
  CHECK(format_number(1'000'000) == "1000000");
  CHECK(format_number(0.00025) == "0.00025");
}

TEST_CASE("the roundest number in a range has the fewest digits", "[data]") {
  CHECK(roundest_between(243.7, 251.2) == 250);
  CHECK(roundest_between(0.1234, 0.1299) == 0.127);
  CHECK(roundest_between(-3, 8) == 0);
  CHECK(roundest_between(-0.36, -0.29) == -0.3);
  CHECK(roundest_between(2.5e299, 3.3e299) == 3e299);
  CHECK(roundest_between(7.25, 7.25) == 7.25);
  CHECK(round_to_digits(0.1 + 0.2, 3) == 0.3);
}

TEST_CASE("dates count days from 1970 in all their usual spellings", "[data]") {
  for (const char* text :
       {"2020-03-01", "2020/3/1", "01.03.2020", "1 Mar 2020", "March 1, 2020", "01-Mar-20", "01/03/2020"}) {
    CAPTURE(text);
    CHECK(parse_date(text) == 18'322);
  }
  CHECK(parse_date("03/01/2020", DateOrder::month_first) == 18'322);
  CHECK(parse_date("2020-03-01T18:00:00Z") == 18'322.75);
  CHECK(parse_date("2020-03-01 6:00 PM") == 18'322.75);
  for (const char* text : {"2020-03-02T01:30:00+07:30", "2020-03-01 13:00-05", "2020-03-01T13:00:00.250-0500"})
    CHECK(parse_date(text) == 18'322.75);
  CHECK(format_date(-1) == "1969-12-31");
  for (const char* text : {"2021-02-29", "1.2.3", "10-20-30", "March", "2020"}) CHECK_FALSE(parse_date(text));
}

TEST_CASE("spellings of a word are one category, but short codes keep their case", "[data]") {
  CHECK(category_key(" YES ") == category_key("yes"));
  CHECK(category_key("ПЕРМЬ") == category_key("Пермь"));
  CHECK(category_key("cafe\u0301") == category_key("caf\u00e9"));
  CHECK(category_key("Ｐｅｒｍ") == category_key("Perm"));
  CHECK(category_key("1.0") == category_key("1"));
  CHECK(category_key("Aa") != category_key("AA"));
  CHECK(category_key("01") != category_key("1"));
}

}  // namespace limpid
