#include "limpid/report/picture.hpp"

#include <catch2/catch_test_macros.hpp>

#include "limpid/verbalize/rule_text.hpp"
#include "support/scratch.hpp"

namespace limpid {

using namespace testing;

TEST_CASE("the picture has an arrow for each link and keeps users' text as text", "[report]") {
  const Model model = parse_rules(R"(syndrome heavy if at least 2 of:
  `<script>` > 1
  c is "&lt; \\N"
  d > 1
y is the sum of:
  -4 if heavy
)");
  const std::string dot = to_dot(model);
  std::size_t arrows = 0;
  for (std::size_t at = dot.find("->"); at != std::string::npos; at = dot.find("->", at + 1)) ++arrows;
  CHECK(arrows == 4);
  CHECK_THAT(to_svg(model), says("at least 2 of") && says("`&lt;script&gt;` &gt; 1") &&
                                says(R"(&quot;&amp;lt; \\N&quot;)") && !says("<script>"));
}

}  // namespace limpid
