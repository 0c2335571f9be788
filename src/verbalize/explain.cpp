#include "limpid/verbalize/explain.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "limpid/core/evaluator.hpp"
#include "limpid/core/predict.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/metrics_text.hpp"
#include "limpid/verbalize/phrases.hpp"

namespace limpid {
namespace {

double rounded(double value) { return round_to_digits(value, 5); }

class Explainer {
 public:
  Explainer(const Model& model, const Table& table, Row row)
      : model_{model},
        network_{model.network},
        table_{table},
        row_{row},
        phrases_{model},
        evaluator_{model.network, model.outputs(), table} {
    evaluator_.run({&row_, 1});
  }

  std::string explain(std::size_t index, const Answers& answers) {
    const Target& target = model_.targets[index];
    std::string text = std::format("Row {}: {} is ", row_ + 1, format_name(target.name));
    mentioned_.clear();
    if (target.task == Task::numbers) {
      text += format_number(rounded(answers.numbers[0])) + ".\n\n";
      text += sum(target.growth ? "Points" : "The sum", network_[target.outputs[0]]);
      if (const auto& growth = target.growth) {
        text += std::format("That is {}.\n", format_growth(*growth));
      }
      return text + definitions();
    }
    const std::size_t answer = answers.classes[0];
    if (!answers.undecided.empty() && answers.undecided[0])
      text += std::format("undecided, since its lead is under {}. It leans to ", format_points(target.least_lead));
    text += in_quotes(target.classes[answer]);
    if (!answers.chances.empty()) text += ", with a chance of " + format_percent(answers.chances[answer]);
    text += ".\n\n" + class_reasons(target, answer);
    text += definitions();
    return text + '\n' + turn(index);
  }

 private:
  [[nodiscard]] double value(UnitId id) const { return evaluator_.values(id)[0]; }

  [[nodiscard]] std::string spelled(const std::string& column, const std::string& cell) const {
    return cell.empty() ? "missing" : table_.at(column).numeric() ? cell : in_quotes(cell);
  }

  /// The cells and named units behind a phrase, as this row has them.
  void collect_facts(const Unit& unit, std::vector<std::string>& facts) {
    std::string fact;
    if (phrases_.is_defined(unit.id)) {
      mentioned_.insert(unit.id);
      if (!unit.is_condition())
        fact = std::format("{} is {}", phrases_.reference(unit.id), format_number(rounded(value(unit.id))));
    } else if (const auto& input = unit.input) {
      fact = std::format("{} is {}", format_name(input->column),
                         spelled(input->column, table_.at(input->column).text(row_)));
    } else {
      for (const Link& link : unit.links) collect_facts(network_[link.source], facts);
    }
    if (!fact.empty() && std::ranges::find(facts, fact) == facts.end()) facts.push_back(std::move(fact));
  }

  /// A phrase with the facts behind it, unless it states them itself.
  std::string with_facts(const std::string& phrase, UnitId id) {
    std::vector<std::string> facts;
    collect_facts(network_[id], facts);
    std::erase_if(facts,
                  [&](const std::string& fact) { return value(id) != 0 && phrase.find(fact) != std::string::npos; });
    return facts.empty() ? phrase : std::format("{}  ({})", phrase, joined(facts, ", "));
  }

  std::vector<std::string> verdict(UnitId id) {
    return {" ", value(id) != 0 ? "yes" : "no", with_facts(phrases_.reference(id), id)};
  }

  /// What a sum is made of, largest part first. Terms that add nothing are only counted.
  std::string parts(const Unit& unit) {
    std::vector<Link> links = unit.links;
    const auto part = [&](const Link& link) { return link.weight * value(link.source); };
    std::erase_if(links, [&](const Link& link) { return part(link) == 0; });
    std::ranges::stable_sort(links, std::greater{}, [&](const Link& link) { return std::abs(part(link)); });
    Cells cells;
    if (unit.bias != 0) cells.push_back({" ", format_signed(unit.bias), "always"});
    for (const Link& link : links) {
      const std::string phrase = network_[link.source].level > 0 ? "from " + phrases_.reference(link.source)
                                 : network_[link.source].is_condition()
                                     ? "because " + phrases_.reference(link.source)
                                     : std::format("at {} {}", format_signed(link.weight), phrases_.term(link.source));
      cells.push_back({" ", format_signed(rounded(part(link))), with_facts(phrase, link.source)});
    }
    if (const std::size_t idle = unit.links.size() - links.size(); idle > 0) {
      cells.push_back({" ", "0", std::format("from {}", counted(idle, links.empty() ? "term" : "other term"))});
    }
    return to_columns(cells, 3);
  }

  std::string sum(const std::string& subject, const Unit& unit) {
    return std::format("{}: {}\n{}", subject, format_number(rounded(value(unit.id))), parts(unit));
  }

  std::string class_reasons(const Target& target, std::size_t answer) {
    if (const auto list = if_then_list(network_, target); list && !target.odds) {
      Cells cells;
      for (const auto& rule : list->rules) {
        cells.push_back(verdict(rule.condition));
        if (value(rule.condition) != 0) return "The first rule that holds decides:\n" + to_columns(cells, 3);
      }
      return cells.empty() ? "The rules always give this answer.\n"
                           : "No rule holds, so \"otherwise\" decides:\n" + to_columns(cells, 3);
    }
    const auto points_for = [&](std::size_t k, UnitId output) {
      return sum("Points for " + in_quotes(target.classes[k]), network_[output]);
    };
    if (target.has_cutoff()) {
      return points_for(1, target.outputs[0]) + std::format("That {} the cut-off of {}.\n",
                                                            answer == 1 ? "reaches" : "is below",
                                                            format_number(target.cutoff));
    }
    std::size_t second = answer == 0 ? 1 : 0;
    for (std::size_t k = 0; k < target.outputs.size(); ++k) {
      if (k != answer && value(target.outputs[k]) > value(target.outputs[second])) second = k;
    }
    std::string text = points_for(answer, target.outputs[answer]);
    return text + "\nThe runner-up follows.\n" + points_for(second, target.outputs[second]);
  }

  /// Each named unit that the reasons mention, users before what they use.
  std::string definitions() {
    std::string text;
    for (const UnitId id : std::views::reverse(phrases_.defined())) {
      if (!mentioned_.contains(id)) continue;
      const Unit& unit = network_[id];
      const std::string name = phrases_.reference(id);
      const std::string state = !unit.is_condition() ? "is " + format_number(rounded(value(id)))
                                : value(id) != 0     ? "holds"
                                                     : "does not hold";
      if (phrases_.quorum(unit) || phrases_.is_count(unit)) {
        Cells cells;
        for (const Link& link : unit.links) cells.push_back(verdict(link.source));
        text +=
            std::format("\n{} {}. It {}:\n{}", name, state,
                        unit.is_condition() ? "needs " + phrases_.quorum_words(unit) : "counts", to_columns(cells, 3));
      } else if (const auto& input = unit.input) {
        text += std::format("\n{} {}: {} is {}.\n", name, state, format_name(input->column),
                            spelled(input->column, table_.at(input->column).text(row_)));
      } else if (const auto phrase = phrases_.in_place(id)) {
        text += std::format("\n{} {}. It means {}\n", name, state, with_facts(*phrase, unit.links[0].source));
      } else {
        const std::string how =
            unit.activation == Activation::linear ? "" : std::format("{} of the ", activation_names[unit.activation]);
        text += std::format("\n{} {}, the {}sum of:\n{}", name, state, how, parts(unit));
      }
    }
    return text;
  }

  [[nodiscard]] std::string turn(std::size_t target) const {
    const auto found = smallest_turn(model_, target, table_, row_);
    if (!found) return "No change within the table's values was found that turns the answer.\n";
    std::string text = std::format("The smallest change that turns the answer to {}:\n", in_quotes(found->answer));
    for (const auto& [column, from, to] : found->changes) {
      text += std::format("   {} from {} to {}\n", format_name(column), spelled(column, from), spelled(column, to));
    }
    return text;
  }

  const Model& model_;
  const Network& network_;
  const Table& table_;
  Row row_;
  Phrases phrases_;
  Evaluator evaluator_;
  std::set<UnitId> mentioned_;
};

}  // namespace

std::string explain(const Model& model, const Table& table, Row row) {
  if (row >= table.rows()) {
    throw Error{"there is no row {}: the table has {}, counted from 1.", std::size_t{row} + 1,
                counted(table.rows(), "row")};
  }
  const std::vector<Answers> answers = predict(model, table, {&row, 1}, Chances::with);
  const Table extended = with_derived(table, model.network.derived);
  Explainer explainer{model, extended, row};
  std::vector<std::string> texts;
  texts.reserve(answers.size());
  for (std::size_t target = 0; target < answers.size(); ++target)
    texts.push_back(explainer.explain(target, answers[target]));
  std::vector<std::string> missing;
  for (const std::string& input : model.inputs()) {
    if (table.at(input).missing(row)) missing.push_back(format_name(input));
  }
  if (!missing.empty()) {
    texts.push_back(std::format(
        "The row lacks {}.\nA missing value adds no points, and chances do not allow for what it might have been.\n",
        joined(missing, ", ")));
  }
  return joined(texts, "\n");
}

}  // namespace limpid
