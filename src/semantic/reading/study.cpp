#include "limpid/semantic/study.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <set>
#include <unordered_map>

#include "classical/distributions.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/data/text.hpp"
#include "reading/careless.hpp"
#include "reading/poles.hpp"
#include "reading/survey.hpp"

namespace limpid::semantic {
namespace {

/// What has less than this share of the usual number of ratings is a stray from another study.
constexpr double stray_share = 0.1;

/// Numbers names in the order in which they come. Spellings of one category are one name.
class Register {
 public:
  std::size_t operator()(const std::string& name) {
    if (const auto known = spellings_.find(name); known != spellings_.end()) return known->second;
    const auto [entry, is_new] = keys_.try_emplace(category_key(name), names.size());
    if (is_new) names.push_back(name);
    return spellings_[name] = entry->second;
  }

  std::vector<std::string> names;

 private:
  std::unordered_map<std::string, std::size_t> spellings_;
  std::unordered_map<std::string, std::size_t> keys_;
};

struct Answer {
  std::size_t person = 0;
  std::size_t notion = 0;
  std::size_t scale = 0;
  std::size_t occasion = 0;
  double rating = 0;
};

std::string quantity(std::size_t count, std::string_view noun, std::string_view one, std::string_view many) {
  return std::format("{} {}", counted(count, noun), count == 1 ? one : many);
}

class Reader {
 public:
  Reader(const WrittenTable& table, const Design& design)
      : table_{table},
        design_{design},
        respondent_{filled_down(column_named(table, design.respondent))},
        notion_{filled_down(column_named(table, design.notion))},
        scale_{column_named(table, design.scale)},
        right_pole_{column_named(table, design.right_pole)},
        group_{filled_down(column_named(table, design.group))},
        occasion_{filled_down(column_named(table, design.occasion))},
        check_{column_named(table, design.check)} {
    std::tie(study_.low, study_.high) = std::pair{design.range.at(0), design.range.at(1)};
    list_scales();
    for (const RatingColumn& column : design.columns) {
      const WrittenColumn* written = column_named(table, column.column);
      if (written == nullptr || (column.scale.empty() && scale_ == nullptr))
        throw Error{"the design does not say which scale column {} is on.", in_quotes(column.column)};
      columns_.push_back({&column, written, ratings_of(*written)});
    }
  }

  Study read() && {
    for (const Row row : rows_passing(table_, design_)) read_row(row);
    for (const std::string& name : design_.excluded_people) {
      if (!met_excluded_.contains(name))
        throw Error{"there is no respondent {} to exclude. {}", in_quotes(name),
                    suggestion(name, std::vector<std::string>{shown_names_.begin(), shown_names_.end()})};
    }
    note_reading();
    judge_checks();
    std::tie(study_.concepts, study_.groups, study_.occasions) =
        std::tie(concepts_.names, groups_.names, occasions_.names);
    drop_strays(study_.scales, &Answer::scale, "scales", [](const Scale& scale) { return scale.name; });
    drop_strays(study_.concepts, &Answer::notion, "concepts", std::identity{});
    drop_strays(study_.people, &Answer::person, "people", [](const Person& person) { return person.name; });
    check_size();
    gather_profiles();
    flag_careless(study_);
    return std::move(study_);
  }

 private:
  struct Source {
    const RatingColumn* design;
    const WrittenColumn* written;
    std::vector<double> ratings;
  };

  /// A spreadsheet's merged cells are saved as a value with blanks under it.
  const WrittenColumn* filled_down(const WrittenColumn* column) {
    if (column == nullptr || column->at(0).empty()) return column;
    WrittenColumn filled = *column;
    for (std::size_t row = 1; row < filled.cells.size(); ++row) {
      if (!column->at(row).empty() && !column->at(row - 1).empty()) return column;
      if (column->at(row).empty()) filled.cells[row] = filled.cells[row - 1];
    }
    if (filled.cells == column->cells) return column;
    study_.notes.push_back(
        std::format("The blanks in column {} are taken as the value above them.", in_quotes(column->name)));
    return &filled_.emplace_back(std::move(filled));
  }

  void list_scales() {
    for (const ScaleDesign& scale : design_.scales) {
      if (!scale.same_as.empty() || scale.left_out) continue;
      scales_[scale.name] = {study_.scales.size(), scale.reversed};
      Scale named = shown(scale);
      // Two that are kept apart need two names.
      while (std::ranges::count(study_.scales, named.name, &Scale::name) > 0) named.name += '\'';
      study_.scales.push_back(std::move(named));
    }
    for (const ScaleDesign& scale : design_.scales) {
      if (scale.same_as.empty() || scale.left_out) continue;
      const auto main = std::ranges::find(design_.scales, scale.same_as, &ScaleDesign::name);
      if (main == design_.scales.end() || !main->same_as.empty())
        throw Error{"the design makes {} the same as {}, which is no scale of its own.", in_quotes(scale.name),
                    in_quotes(scale.same_as)};
      if (main->left_out) continue;
      const bool is_mirror = is_mirror_of(scale, *main);
      scales_[scale.name] = {scales_[main->name].scale, is_mirror != main->reversed};
      study_.notes.push_back(std::format("The scale {} is taken as {}{}.", in_quotes(scale.name), in_quotes(main->name),
                                         is_mirror ? ", with its ratings mirrored" : ""));
    }
  }

  static std::string words(const WrittenColumn* column, Row row) {
    return column == nullptr || means_nothing(column->at(row)) ? "" : words_of(*column, column->cells[row]);
  }

  /// Nothing if they are excluded.
  std::optional<std::size_t> person_in(Row row) {
    const bool has_a_row_each = notion_ == nullptr && scale_ == nullptr;
    std::string name = words(respondent_, row);
    if (name.empty())
      name = has_a_row_each ? std::format("row {}", row + 1) : respondent_ == nullptr ? "all" : "unnamed";
    const std::string group = group_ != nullptr && words(group_, row).empty() ? "no group" : words(group_, row);
    const auto [entry, is_new] = people_.try_emplace({names_(name), groups_(group)});
    if (!is_new) return entry->second;
    const std::string as_written = name;
    if (is_address(name)) name = std::format("person {}", people_.size());
    if (!shown_names_.insert(name).second) name += std::format(" ({})", group);
    const bool is_named_by_address =
        is_address(as_written) && std::ranges::count(design_.excluded_people, as_written) > 0;
    if (is_named_by_address || std::ranges::count(design_.excluded_people, name) > 0) {
      met_excluded_[is_named_by_address ? as_written : name] = name;
    } else {
      entry->second = study_.people.size();
      study_.people.push_back({name, groups_(group)});
    }
    return entry->second;
  }

  void read_row(Row row) {
    if (std::ranges::all_of(columns_, [&](const Source& column) { return means_nothing(column.written->at(row)); }))
      return void(++empty_rows_);
    const std::optional<std::size_t> person = person_in(row);
    if (!person) return;
    const std::string row_scale = scale_ == nullptr ? "" : scale_in_row(*scale_, right_pole_, row);
    const std::string row_notion = words(notion_, row);
    const std::string occasion = words(occasion_, row);
    if (check_ != nullptr && row_scale.empty()) {
      checks_[check_->at(row)].emplace_back(*person, columns_[0].written->at(row));
      return;
    }
    if ((scale_ != nullptr && row_scale.empty()) || (notion_ != nullptr && row_notion.empty()) ||
        (occasion_ != nullptr && occasion.empty()))
      return void(++unplaced_rows_);
    for (const Source& column : columns_) {
      const auto scale = scales_.find(column.design->scale.empty() ? row_scale : column.design->scale);
      const double rating = column.ratings[column.written->cells[row]];
      if (scale == scales_.end() || (std::isnan(rating) && means_nothing(column.written->at(row)))) continue;
      if (!(rating >= study_.low && rating <= study_.high)) {
        std::isnan(rating) ? void(++unreadable_) : void(++outside_[rating]);
        continue;
      }
      const std::string& notion = column.design->notion.empty() ? row_notion : column.design->notion;
      answers_.push_back({*person, concepts_(notion.empty() ? "the concept" : notion), scale->second.scale,
                          occasions_(column.design->occasion.empty() ? occasion : column.design->occasion),
                          scale->second.is_mirrored ? round_to_digits(study_.low + study_.high - rating, 12) : rating});
    }
  }

  void note_reading() {
    Notes& notes = study_.notes;
    std::vector<std::string> excluded;
    for (const auto& [asked, shown] : met_excluded_) excluded.push_back(shown);
    if (!excluded.empty()) notes.push_back(std::format("Excluded on request: {}.", listed(excluded, 30)));
    if (empty_rows_ > 0)
      notes.push_back(quantity(empty_rows_, "row", "has no rating, and is", "have no rating, and are") + " left out.");
    if (unplaced_rows_ > 0)
      notes.push_back("Left out, for want of a concept, scale or occasion: " + counted(unplaced_rows_, "row") + '.');
    if (unreadable_ > 0)
      notes.push_back(quantity(unreadable_, "answer", "is no number, and counts", "are no numbers, and count") +
                      " as missing.");
    std::vector<std::string> values;
    std::size_t outside = 0;
    for (const auto& [value, count] : outside_) {
      values.push_back(format_number(value));
      outside += count;
    }
    // Codes for no answer are few.
    if (values.size() > 3 && 4 * outside > answers_.size())
      throw Error{"{} outside {}..{}: {}. Check the range.", quantity(outside, "answer", "is", "are"),
                  format_number(study_.low), format_number(study_.high), listed(values)};
    if (outside > 0) {
      notes.push_back(std::format("{} outside {}..{}, and so missing: {}. --range declares the range.",
                                  quantity(outside, "answer", "is", "are"), format_number(study_.low),
                                  format_number(study_.high), listed(values)));
    }
    if (people_.size() > names_.names.size() && respondent_ != nullptr)
      notes.emplace_back(
          "Some respondents' names come in several groups, and are taken as different people. If the same people were "
          "asked again, use --occasion.");
  }

  /// The right answer is the one that most give.
  void judge_checks() {
    std::map<std::size_t, std::pair<std::size_t, std::size_t>> results;
    std::size_t asked = 0;
    std::size_t failed = 0;
    for (const auto& [question, answers] : checks_) {
      std::map<std::string, std::size_t> votes;
      for (const auto& [person, answer] : answers) ++votes[answer];
      const auto& [right, count] = *std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
      for (const auto& [person, answer] : 3 * count > 2 * answers.size() ? answers : decltype(answers){}) {
        results[person] = {results[person].first + (answer == right ? 0 : 1), results[person].second + 1};
        failed += answer == right ? 0 : 1;
        ++asked;
      }
    }
    for (const auto& [person, result] : results) {
      if (result.first > 0)
        study_.people[person].flags.push_back(
            std::format("fails {} of {}", result.first, counted(result.second, "attention check")));
    }
    if (!checks_.empty())
      study_.notes.push_back(std::format(
          "Rows without a scale are taken as attention checks; {} of {} differ from the usual answer.", failed, asked));
  }

  template <typename Item>
  void drop_strays(std::vector<Item>& items, std::size_t Answer::* which, std::string_view noun, auto name_of) {
    std::vector<double> counts(items.size());
    for (const Answer& answer : answers_) ++counts[answer.*which];
    // Weighted by answers, or many strays would set the standard.
    std::vector<double> by_answer;
    for (const Answer& answer : answers_) by_answer.push_back(counts[answer.*which]);
    const double least = std::max(stray_share * median_of(std::move(by_answer)), 1.0);
    std::vector<Item> kept;
    std::vector<std::size_t> places;
    std::vector<std::string> strays;
    for (std::size_t i = 0; i < items.size(); ++i) {
      places.push_back(kept.size());
      counts[i] >= least ? kept.push_back(items[i]) : strays.push_back(name_of(items[i]));
    }
    std::erase_if(answers_, [&](const Answer& answer) { return counts[answer.*which] < least; });
    for (Answer& answer : answers_) answer.*which = places[answer.*which];
    items = std::move(kept);
    if (!strays.empty())
      study_.notes.push_back(
          std::format("Left out, as {} with under a tenth of the usual ratings: {}.", noun, listed(strays, 12)));
  }

  void check_size() const {
    if (answers_.empty())
      throw Error{"no rating was found. Check the range, and the columns for the concept and the scale."};
    for (const auto& [count, most, noun] : {std::tuple{study_.scales.size(), most_scales, "scales"},
                                            {study_.concepts.size(), most_concepts, "concepts"},
                                            {study_.groups.size(), most_groups, "groups"},
                                            {study_.occasions.size(), most_groups, "occasions"}}) {
      if (count > most)
        throw Error{"the study has {} {}, and the limit is {}. Check which column holds them.", count, noun, most};
    }
  }

  void gather_profiles() {
    const auto place = [](const Answer& answer) { return std::tie(answer.person, answer.occasion, answer.notion); };
    std::ranges::stable_sort(answers_, {}, place);
    std::size_t repeats = 0;
    std::size_t gaps = 0;
    for (auto first = answers_.begin(); first != answers_.end();) {
      Profile& profile = study_.profiles.emplace_back(first->person, first->notion, first->occasion,
                                                      std::vector<double>(study_.scales.size()));
      std::vector<std::size_t> counts(study_.scales.size());
      for (const Answer start = *first; first != answers_.end() && place(*first) == place(start); ++first) {
        profile.ratings[first->scale] += first->rating;
        repeats += counts[first->scale]++ > 0 ? 1 : 0;
      }
      for (std::size_t scale = 0; scale < counts.size(); ++scale)
        profile.ratings[scale] = counts[scale] > 0 ? profile.ratings[scale] / counts[scale] : missing_number;
      gaps += std::ranges::count(counts, 0);
    }
    if (2 * repeats > answers_.size() && respondent_ == nullptr)
      throw Error{
          "the rows repeat each concept and scale, but no column says whose they are. Name it with --respondent."};
    if (2 * repeats > answers_.size() && notion_ == nullptr && design_.columns[0].notion.empty())
      throw Error{"each respondent has many rows, but no column says what they rate. Name it with --concept."};
    if (repeats > 0)
      study_.notes.push_back(quantity(repeats, "rating", "repeats", "repeat") +
                             " a person, concept and scale. Repeats are averaged.");
    if (gaps > 0) {
      study_.notes.push_back(
          std::format("{} ({}). Means and correlations use those that there are. For networks and factor scores, a gap "
                      "is filled with the concept's mean, "
                      "and a person's concept with over half its ratings missing is left out.",
                      quantity(gaps, "rating", "is missing", "are missing"),
                      format_percent(static_cast<double>(gaps) / (study_.profiles.size() * study_.scales.size()), 1)));
    }
  }

  const WrittenTable& table_;
  const Design& design_;
  Study study_;
  std::deque<WrittenColumn> filled_;
  const WrittenColumn* respondent_;
  const WrittenColumn* notion_;
  const WrittenColumn* scale_;
  const WrittenColumn* right_pole_;
  const WrittenColumn* group_;
  const WrittenColumn* occasion_;
  const WrittenColumn* check_;
  std::vector<Source> columns_;
  /// By the name in the file.
  std::unordered_map<std::string, Keyed> scales_;

  Register names_;
  Register concepts_;
  Register groups_;
  Register occasions_;
  /// By name and group.
  std::map<std::pair<std::size_t, std::size_t>, std::optional<std::size_t>> people_;
  std::set<std::string> shown_names_;
  /// The name in reports, by the name that was asked for.
  std::map<std::string, std::string> met_excluded_;
  std::vector<Answer> answers_;
  /// By question: who gave what.
  std::map<std::string, std::vector<std::pair<std::size_t, std::string>>> checks_;
  std::map<double, std::size_t> outside_;
  std::size_t unreadable_ = 0;
  std::size_t empty_rows_ = 0;
  std::size_t unplaced_rows_ = 0;
};

}  // namespace

std::string Study::summary() const {
  return std::format(
      "{}{}, {}, {}{}, {}..{}", people.size() == 1 ? "1 person" : std::format("{} people", people.size()),
      groups.size() > 1 ? " in " + counted(groups.size(), "group") : "", counted(concepts.size(), "concept"),
      counted(scales.size(), "scale"), occasions.size() > 1 ? ", " + counted(occasions.size(), "occasion") : "",
      format_number(low), format_number(high));
}

Table Study::table() const {
  std::vector<Column> columns;
  const auto add = [&](const char* name, std::vector<std::string> names, auto index_of) {
    Column& column = columns.emplace_back(ColumnSpec{name, Kind::category, std::move(names)});
    for (const Profile& profile : profiles) column.codes.push_back(std::invoke(index_of, profile));
  };
  std::vector<std::string> names;
  for (const Person& person : people) names.push_back(person.name);
  add("respondent", names, &Profile::person);
  if (groups.size() > 1) add("group", groups, [&](const Profile& profile) { return people[profile.person].group; });
  if (occasions.size() > 1) add("occasion", occasions, &Profile::occasion);
  add("concept", concepts, &Profile::notion);
  for (std::size_t scale = 0; scale < scales.size(); ++scale) {
    std::vector<double> ratings;
    for (const Profile& profile : profiles) ratings.push_back(profile.ratings[scale]);
    columns.push_back(number_column(scales[scale].name, std::move(ratings)));
  }
  return Table{std::move(columns)};
}

Study make_study(const WrittenTable& table, const Design& design) { return Reader{table, design}.read(); }

}  // namespace limpid::semantic
