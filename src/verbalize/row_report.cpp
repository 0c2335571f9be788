#include "limpid/verbalize/row_report.hpp"

#include <algorithm>

#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "limpid/verbalize/metrics_text.hpp"
#include "limpid/verbalize/phrases.hpp"
#include "limpid/verbalize/rule_text.hpp"

namespace limpid {
namespace {

constexpr std::size_t most_groups_shown = 20;
constexpr std::size_t most_disputes_shown = 15;
constexpr std::size_t most_rows_named = 60;

/// Counted from 1.
std::string numbered(const auto& indices, std::size_t most) {
  std::vector<std::string> numbers;
  for (const std::size_t index : std::span{indices}.first(std::min(indices.size(), most)))
    numbers.push_back(std::to_string(index + 1));
  return joined(numbers, ", ") + (indices.size() > most ? std::format(" and {} more", indices.size() - most) : "");
}

/// The flagged rows come first. Rows that took the leave-one-out test are shown too.
std::span<const Suspect> shown(const SuspectsResult& result, bool all) {
  return {result.suspects.begin(), std::ranges::find_if(result.suspects, [&](const Suspect& each) {
            return !all && !each.flagged && !each.error_change;
          })};
}

std::string spelled(const std::string& answer, Task task) { return task == Task::classes ? in_quotes(answer) : answer; }

std::string contradictions_text(const SuspectsResult& result) {
  if (result.contradictions.empty()) return "No rows have the same inputs and different answers.\n";
  std::map<Row, const std::string*> given;
  for (const Suspect& suspect : result.suspects) given[suspect.row] = &suspect.given;
  std::string text = std::format("{} the same inputs and different answers:\n",
                                 result.contradictions.size() == 1
                                     ? "1 group of rows has"
                                     : std::format("{} groups of rows have", result.contradictions.size()));
  for (const Contradiction& group :
       std::span{result.contradictions}.first(std::min(result.contradictions.size(), most_groups_shown))) {
    std::vector<std::string> parts;
    for (std::size_t first = 0, end = 0; first < group.rows.size(); first = end) {
      Rows same;
      for (; end < group.rows.size() && *given[group.rows[end]] == *given[group.rows[first]]; ++end)
        same.push_back(group.rows[end]);
      parts.push_back(std::format("{} in row{} {}", spelled(*given[same[0]], result.task), same.size() > 1 ? "s" : "",
                                  numbered(same, 6)));
    }
    if (parts.size() > 6) parts.insert(parts.erase(parts.begin() + 3, parts.end() - 3), "...");
    text += "  " + joined(parts, "; ") + '\n';
  }
  return text + (result.contradictions.size() > most_groups_shown
                     ? "  The rest are in the column `contradiction` of --all --format csv.\n"
                     : "");
}

std::string cluster_text(const ExclusionResult& result) {
  if (!result.cluster)
    return result.excluded.empty() ? "" : "They do not form a cluster: no short rule tells them from the other rows.\n";
  const Cluster& cluster = *result.cluster;
  const std::string rule = to_rule_text(cluster.rule);
  const auto share = [](double part, double whole) { return format_percent(part / std::max(whole, 1.0)); };
  return wrapped(std::format(
             "They form a cluster. Of the {} that this rule picks out, {} were excluded, against {} elsewhere:",
             counted(cluster.rows.size(), "row"), share(cluster.excluded_inside, cluster.rows.size()),
             share(result.excluded.size() - cluster.excluded_inside, result.rows - cluster.rows.size()))) +
         rule.substr(rule.find('\n') + 1) + '\n' +
         (result.model.targets[0].task == Task::classes
              ? wrapped("These rows may be a class of their own, or the place where classes overlap. --relabel FILE "
                        "writes a copy of the table in which they are a new class.")
              : "These rows may follow another law; `limpid regimes` fits one to them.\n");
}

std::string unseen_score(const Model& model) {
  return model.measured && !model.measured->estimates.empty()
             ? format_score(model.measured->estimates[0].score, model.targets[0].task)
             : "-";
}

}  // namespace

Table to_table(const SuspectsResult& result, bool all) {
  std::map<Row, double> groups;
  for (std::size_t group = 0; group < result.contradictions.size(); ++group) {
    for (const Row row : result.contradictions[group].rows) groups[row] = group + 1;
  }
  const std::span<const Suspect> suspects = shown(result, all);
  const auto numbers = [&](std::string name, auto value) {
    Column column{{std::move(name)}};
    std::ranges::transform(suspects, std::back_inserter(column.numbers), value);
    return column;
  };
  const auto texts = [&](std::string name, auto value) {
    std::vector<std::string> cells;
    std::ranges::transform(suspects, std::back_inserter(cells), value);
    return text_column(std::move(name), std::move(cells));
  };
  std::vector columns{
      numbers("row", [](const Suspect& each) { return each.row + 1.0; }),
      texts("flagged", [](const Suspect& each) { return each.flagged ? "yes" : "no"; }),
      numbers("suspicion", [](const Suspect& each) { return round_to_digits(each.suspicion, 4); }),
      texts("given", &Suspect::given),
      texts("expected", &Suspect::expected),
      texts("second_opinion", &Suspect::second_opinion),
      numbers("contradiction",
              [&](const Suspect& each) { return groups.contains(each.row) ? groups[each.row] : missing_number; }),
      texts("reason", &Suspect::reason)};
  if (!suspects.empty() && suspects[0].error_change)
    columns.push_back(numbers("error_change", [](const Suspect& each) {
      return each.error_change ? round_to_power(*each.error_change, -6) : missing_number;
    }));
  return Table{std::move(columns)};
}

std::string to_text(const SuspectsResult& result, bool all) {
  const std::span<const Suspect> suspects = shown(result, all);
  const std::size_t flagged = std::ranges::count(result.suspects, true, &Suspect::flagged);
  std::string text =
      std::format("{} of {} flagged, from a suspicion of 50% up.\n\n", flagged, counted(result.suspects.size(), "row"));
  const bool tested = !suspects.empty() && suspects[0].error_change;
  Cells cells{{"row", "suspicion", "given", "expected", "2nd opinion"}};
  if (tested) cells[0].emplace_back("if dropped");
  cells[0].emplace_back("reason");
  for (const Suspect& suspect : suspects) {
    cells.push_back({std::to_string(suspect.row + 1), format_percent(suspect.suspicion),
                     spelled(suspect.given, result.task), spelled(suspect.expected, result.task),
                     spelled(suspect.second_opinion, result.task)});
    if (tested)
      cells.back().push_back(suspect.error_change ? std::format("{:+.2f}%", 100 * *suspect.error_change) : "");
    cells.back().push_back(suspect.reason);
  }
  if (!suspects.empty()) text += to_columns(cells, cells[0].size()) + '\n';
  if (tested)
    text +=
        "\"If dropped\" is the change in the error on other, held-out rows when the rules are refitted without the "
        "row.\n\n";
  const std::string_view measure = result.task == Task::classes ? "are right on" : "have an R² of";
  return text + contradictions_text(result) + '\n' +
         wrapped(std::format("Each row was judged by models that had not seen it. Together they {} {}. The second "
                             "opinion, a probabilistic network, gets {} alone.",
                             measure, format_score(result.score, result.task),
                             format_score(result.parzen_score, result.task)));
}

std::string to_text(const ExclusionResult& result) {
  const Task task = result.model.targets[0].task;
  Cells cells{
      {"excluded", "terms", "kept rows solved", task == Task::classes ? "right on unseen rows" : "R² on unseen rows"}};
  for (const ExclusionStep& step : result.steps) {
    cells.push_back({std::to_string(step.excluded), std::to_string(step.terms), format_percent(step.solved, 1),
                     step.estimate ? format_score(step.estimate->score, task) : "-", step.learned ? "learned" : ""});
  }
  std::string text =
      "The shortest rules that reach the quota, or else the nearest, as the hardest rows are excluded:\n\n" +
      to_columns(cells, 0) + "\nThe unseen rows include hard ones.";
  if (result.tolerance) text += std::format(" A number counts as solved within {}.", format_number(*result.tolerance));
  if (!result.steps.back().learned)
    text += "\nThe table was not learned. Its columns may not determine the target; try a lower --quota.";
  text +=
      "\n\n" + (result.excluded.empty()
                    ? "No row needs to be excluded.\n"
                    : wrapped(std::format("Excluded {} of {}, hardest first: {}.", result.excluded.size(),
                                          counted(result.rows, "row"), numbered(result.excluded, most_rows_named))));
  return commented(text + cluster_text(result)) + '\n' + to_rule_text(result.model);
}

Table to_table(const TheoriesResult& result) {
  Column rows{{"row"}};
  std::vector<std::vector<std::string>> cells(2 + result.theories.size());
  for (const Dispute& dispute : result.disputes) {
    rows.numbers.push_back(dispute.row + 1);
    cells[0].push_back(dispute.given);
    cells[1].push_back(dispute.vote);
    for (std::size_t t = 0; t < dispute.answers.size(); ++t) cells[t + 2].push_back(dispute.answers[t]);
  }
  std::vector columns{std::move(rows)};
  for (std::size_t i = 0; i < cells.size(); ++i)
    columns.push_back(text_column(i == 0   ? "given"
                                  : i == 1 ? "vote"
                                           : std::format("theory {}", i - 1),
                                  std::move(cells[i])));
  return Table{std::move(columns)};
}

std::string compare_theories(const TheoriesResult& result) {
  const Task task = result.vote.targets[0].task;
  Cells ranking{{"theory", "terms", "merit", "training", "unseen"}};
  for (std::size_t t = 0; t < result.theories.size(); ++t) {
    const Theory& theory = result.theories[t];
    ranking.push_back({std::to_string(t + 1), std::to_string(theory.model.terms()), std::format("{:.3f}", theory.merit),
                       format_score(theory.training_score, task), unseen_score(theory.model)});
  }
  ranking.push_back({"their vote", "", "", "", unseen_score(result.vote)});
  std::string text =
      to_columns(ranking) +
      wrapped(std::format(
          "\nScores are {}. Merit is the fit to the training rows less the price of the terms, in nats a row.",
          task == Task::classes ? "the share of rows right" : "R²"));

  Cells parts{{"input", "in theories"}};
  for (const auto& [input, theories] : result.inputs)
    parts.push_back({format_name(input), numbered(theories, theories.size())});
  if (!result.inputs.empty()) text += '\n' + to_columns(parts, 2);
  parts = {{"condition that recurs, or its like", "in theories"}};
  for (const Recurrence& part : result.recurrences) {
    const Phrases phrases{result.theories[part.theory].model};
    parts.push_back({phrases.in_place(part.unit).value_or(
                         std::format("syndrome {} of theory {}", phrases.reference(part.unit), part.theory + 1)),
                     numbered(part.theories, part.theories.size())});
  }
  if (!result.recurrences.empty()) text += '\n' + to_columns(parts, 2);

  text += std::format("\nThe theories disagree on {} of {}.", result.disputes.size(), counted(result.rows, "row"));
  if (!result.disputes.empty()) {
    const Table disputes = to_table(result);
    Rows first = disputes.all_rows();
    first.resize(std::min(first.size(), most_disputes_shown));
    text += (first.size() < disputes.rows() ? " These are the most disputed; --format csv lists all.\n" : "\n") +
            to_columns(to_cells(disputes.take(first)), disputes.columns().size());
  } else {
    text += '\n';
  }
  return text;
}

std::string to_text(const TheoriesResult& result) {
  std::string text = compare_theories(result);
  for (std::size_t t = 0; t < result.theories.size(); ++t)
    text += std::format("\n# ----- Theory {} -----\n{}", t + 1, to_rule_text(result.theories[t].model));
  return text;
}

}  // namespace limpid
