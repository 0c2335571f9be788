#include "limpid/core/model.hpp"

#include <rapidcheck.h>

#include <catch2/catch_test_macros.hpp>

#include "limpid/core/model_file.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/data/random.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "support/random_model.hpp"
#include "support/scratch.hpp"

namespace limpid {
namespace {

using namespace testing;

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  REQUIRE(text.find(from) != std::string::npos);
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace

TEST_CASE("terms are counted as the design defines them", "[core]") {
  const auto terms = [](const std::string& lines) {
    return parse_rules("syndrome s if at least 2 of:\n a > 1\n b > 1\n c > 1\ny is the sum of:\n" + lines).terms();
  };
  CHECK(terms(" +5 always\n") == 0);
  CHECK(terms(" +1 if a > 1 and a < 9\n") == 2);
  CHECK(terms(" +1 per a above 3\n +1 per a\n +1 if k is one of \"p\", \"q\"\n") == 3);
  CHECK(terms(" +1 if s\n") == 3);
  CHECK(terms(" +1 if s\n +1 if s and d > 0\n") == 5);
}

TEST_CASE("any model comes back from its file unchanged", "[core]") {
  CHECK(rc::check([](std::uint64_t seed) {
    Model model = random_specimen(seed, 1e-3).model;
    for (Link& link : model.network[model.outputs()[0]].links) link = {link.source, link.weight, true, true, {-1, 0.1}};
    RC_ASSERT(model_from_json(model_to_json(model)) == model);
  }));
}

TEST_CASE("a damaged or newer model file is refused with the reason", "[core]") {
  const std::string json =
      model_to_json(parse_rules("s = tanh(1 + 2 * x)\nt = tanh(3 * s)\ny is the sum of:\n +4 per t\n"));
  CHECK_THROWS_WITH(
      model_from_json(replaced(json, std::format("\"version\": {}", model_format_version), "\"version\": 99")),
      says("version 99") && says("Upgrade"));
  CHECK_THROWS_WITH(model_from_json(json.substr(0, 200)), says("damaged") && says("byte 201"));
  CHECK_THROWS_WITH(model_from_json("a,b\n1,2\n"), says("not a Limpid model"));
  CHECK_THROWS_WITH(model_from_json(replaced(json, "\"source\":1", "\"source\":3")), says("feeds itself"));
  CHECK_THROWS_WITH(model_from_json(replaced(json, "\"source\":1", "\"source\":9")), says("no unit 9"));
  CHECK_THROWS_WITH(model_from_json(replaced(json, "\"weight\":4.0", "\"weight\":\"4\"")), says("\"weight\""));
  CHECK_THROWS_WITH(model_from_json(replaced(json, "\"bias\"", "\"bais\"")), says("\"bias\" is missing"));
}

TEST_CASE("a model file with a changed digit is refused or still usable", "[core]") {
  CHECK(rc::check([](std::uint64_t seed) {
    const Specimen specimen = random_specimen(seed, 1);
    std::string json = model_to_json(specimen.model);
    Random random{seed};
    json[json.find_first_of("0123456789", random.below(json.find_last_of("0123456789")))] =
        static_cast<char>('0' + random.below(10));
    try {
      const Model model = model_from_json(json);
      RC_ASSERT(predict(model, specimen.table, specimen.table.all_rows(), Chances::with).size() ==
                model.targets.size());
      RC_ASSERT(parse_rules(to_rule_text(model)).terms() == model.terms());
    } catch (const Error&) {
      RC_ASSERT(json != model_to_json(specimen.model));
    }
  }));
}

}  // namespace limpid
