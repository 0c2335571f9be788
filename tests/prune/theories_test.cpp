#include "limpid/prune/theories.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "limpid/core/predict.hpp"
#include "limpid/verbalize/rule_text.hpp"
#include "support/tables.hpp"

namespace limpid {
namespace {

using namespace testing;

}  // namespace

TEST_CASE("rival explanations are found, and a copy of a column is no rival", "[prune]") {
  // Either pair of columns gives the class away; neither column of a pair does alone.
  Random random{1};
  std::string csv = "a,b,c,d,copy_of_a,noise,y\n";
  for (int row = 0; row < 400; ++row) {
    const bool yes = random.below(3) == 0;
    const std::size_t first = yes ? 3 : random.below(3);
    const std::size_t second = yes ? 3 : random.below(3);
    csv += std::format("{},{},{},{},{},{},{}\n", first / 2, first % 2, second / 2, second % 2, first / 2,
                       random.below(9), yes_if(yes));
  }
  const TheoriesResult result = find_theories(from_csv(csv), {.targets = {"y"}, .form = Form::logic});
  std::multiset<std::string> perfect;
  for (const Theory& theory : result.theories) {
    std::vector<std::string> inputs = theory.model.inputs();
    std::ranges::replace(inputs, std::string{"copy_of_a"}, std::string{"a"});
    std::ranges::sort(inputs);
    if (theory.training_score == 1) perfect.insert(inputs.at(0) + inputs.at(1));
  }
  CHECK(perfect == std::multiset<std::string>{"ab", "cd"});
  CHECK(std::ranges::is_sorted(result.theories, std::greater{}, &Theory::merit));
}

TEST_CASE("the vote is the majority, and the disputed rows are those without unanimity", "[prune]") {
  const Table table = example("penguins");
  const TheoriesResult result = find_theories(table, {.targets = {GENERATE("species", "sex")}}, {.count = 4});
  REQUIRE(result.theories.size() >= 2);
  std::vector<std::vector<int>> tallies(table.rows(), std::vector<int>(result.vote.targets[0].classes.size()));
  for (const Theory& theory : result.theories) {
    const std::vector<std::uint32_t> answers = predict(theory.model, table, table.all_rows())[0].classes;
    for (Row row = 0; row < table.rows(); ++row) ++tallies[row][answers[row]];
  }
  const std::vector<std::uint32_t> vote = predict(result.vote, table, table.all_rows())[0].classes;
  for (Row row = 0; row < table.rows(); ++row) {
    const auto most = std::ranges::max_element(tallies[row]);
    REQUIRE(vote[row] == most - tallies[row].begin());
    if (table.at(result.vote.targets[0].name).missing(row)) continue;
    REQUIRE((std::ranges::count(result.disputes, row, &Dispute::row) == 1) == (*most < std::ssize(result.theories)));
  }
  CHECK_NOTHROW(parse_rules(to_rule_text(result.vote)));
  for (const auto& [input, theories] : result.inputs) {
    for (const std::size_t t : theories) CHECK(std::ranges::count(result.theories[t].model.inputs(), input) == 1);
  }
}

TEST_CASE("breeding improves on the theories that it starts from", "[prune]") {
  const Table table = example("concrete");
  const auto best_merit = [&](std::size_t generations) {
    return find_theories(table, {.targets = {"compressive_strength"}, .form = Form::logic},
                         {.starts = 3, .generations = generations})
        .theories.at(0)
        .merit;
  };
  CHECK(best_merit(5) > best_merit(0));
}

}  // namespace limpid
