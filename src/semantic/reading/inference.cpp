// Works out a file's layout from its headings and cells.

#include <algorithm>
#include <functional>
#include <set>

#include "limpid/data/text.hpp"
#include "reading/headings.hpp"
#include "reading/poles.hpp"
#include "reading/portraits.hpp"
#include "reading/survey.hpp"

namespace limpid::semantic {
namespace {

using Names = std::initializer_list<std::string_view>;

class Detective {
 public:
  Detective(const WrittenTable& table, Design design, Notes& notes)
      : table_{table}, design_{std::move(design)}, notes_{notes}, rows_{rows_passing(table, design_)} {
    for (const WrittenColumn& column : table) portraits_.push_back(portray(column, rows_));
    for (std::string* role : roles()) {
      if (const WrittenColumn* column = column_named(table, *role)) *role = column->name;
    }
  }

  Design infer() && {
    // A design that lists its columns and scales is complete, and what it leaves empty is meant to be.
    if (design_.columns.empty() || design_.scales.empty()) {
      const bool is_open = design_.respondent.empty();
      find_named_roles();
      design_.columns.empty() ? find_ratings() : find_other_roles(true, false);
      if (is_open && table_[0].name == file_column && design_.respondent == file_column) find_saves_of_one_person();
      find_checks();
      note_unused();
    }
    if (design_.range.empty()) find_range();
    find_scales();
    return std::move(design_);
  }

 private:
  std::array<std::string*, 7> roles() {
    return {&design_.respondent, &design_.notion,   &design_.scale, &design_.right_pole,
            &design_.group,      &design_.occasion, &design_.check};
  }

  bool is_free(const Portrait& portrait) {
    return portrait.filled > 0 &&
           std::ranges::none_of(roles(), [&](const std::string* role) { return *role == portrait.column->name; });
  }

  static bool is_called(const Portrait& portrait, Names names) {
    return std::ranges::count(names, letters_of(portrait.column->name)) > 0;
  }

  /// Of the free columns that suit, the one with the most values; a number that restarts in each group has fewer.
  void assign(std::string& role, const std::function<bool(const Portrait&)>& suits) {
    const Portrait* best = nullptr;
    for (const Portrait& portrait : portraits_) {
      if (role.empty() && is_free(portrait) && suits(portrait) &&
          (best == nullptr || portrait.distinct > best->distinct))
        best = &portrait;
    }
    if (best != nullptr) role = best->column->name;
  }

  void assign_first(std::string& role, const std::function<bool(const Portrait&)>& suits) {
    const auto first =
        std::ranges::find_if(portraits_, [&](const Portrait& each) { return is_free(each) && suits(each); });
    if (role.empty() && first != portraits_.end()) role = first->column->name;
  }

  static bool names_people(const Portrait& portrait) {
    std::string name = letters_of(portrait.column->name);
    for (const std::string_view ending : {"id", "number", "no", "code"}) {
      if (name.ends_with(ending)) name.resize(name.size() - ending.size());
    }
    const Names names{"",      "respondent", "participant", "subject", "subj", "person",     "pp",         "p",
                      "rater", "judge",      "response",    "user",    "file", "респондент", "испытуемый", "участник"};
    const bool is_bare = name == letters_of(portrait.column->name);
    return std::ranges::count(names, name) > 0 && !(is_bare && (name.size() < 2 || name == "response"));
  }

  bool has_poles_at_both_ends() {
    const auto names_rows = [&](const Portrait& each) {
      return is_free(each) && each.holds_names() && each.filled == rows_.size();
    };
    const std::string last = letters_of(table_.back().name);
    return table_.size() > 3 && names_rows(portraits_.front()) && names_rows(portraits_.back()) &&
           (last.starts_with("unnamed") || last.find("pole") != std::string::npos ||
            last.find("полюс") != std::string::npos);
  }

  void find_named_roles() {
    // A row's own number is no name for a person who has many rows.
    assign(design_.respondent,
           [&](const Portrait& each) { return names_people(each) && each.distinct < rows_.size(); });
    // Unlike an IP address, an e-mail address is one person's.
    assign_first(design_.respondent, [&](const Portrait& each) {
      const auto is_email = [](const std::string& cell) {
        return cell.empty() || (cell.find('@') != std::string::npos && cell.find(' ') == std::string::npos);
      };
      return each.filled == rows_.size() && each.distinct > 1 && each.distinct < rows_.size() &&
             std::ranges::all_of(each.column->spellings, is_email);
    });
    assign_first(design_.notion, [](const Portrait& each) {
      return is_called(each, {"concept", "concepts", "conceptid", "stimulus", "term", "object", "element", "word",
                              "color", "colour", "brand", "product", "target", "понятие", "объект", "стимул", "слово"});
    });
    assign_first(design_.scale, [](const Portrait& each) {
      return is_called(each, {"scale", "scales", "scaleid", "dimension", "construct", "adjectives", "pair", "left",
                              "leftpole", "шкала"});
    });
    assign_first(design_.right_pole, [&](const Portrait& each) {
      return !design_.scale.empty() && each.holds_names() && is_called(each, {"right", "rightpole"});
    });
    if (design_.scale.empty() && design_.notion.empty() && has_poles_at_both_ends())
      std::tie(design_.scale, design_.right_pole) = std::tie(table_.front().name, table_.back().name);
    const auto has_levels = [](const Portrait& each) { return each.distinct > 1 && each.distinct <= most_groups; };
    assign_first(design_.group, [&](const Portrait& each) {
      return has_levels(each) && is_called(each, {"group", "culture", "country", "sample", "группа"});
    });
    assign_first(design_.occasion, [&](const Portrait& each) {
      return has_levels(each) && is_called(each, {"occasion", "time", "wave", "phase", "session", "замер", "этап"});
    });
  }

  std::vector<const WrittenColumn*> numeric_columns() {
    std::vector<const Portrait*> found;
    for (const Portrait& each : portraits_) {
      const bool counts_rows = each.distinct == rows_.size() && rows_.size() > 12 && !each.numbers.empty() &&
                               each.numbers.back() - each.numbers.front() == rows_.size() - 1.0;
      if (!is_free(each) || !each.is_numeric() || counts_rows || names_people(each) ||
          is_bookkeeping(each.column->name))
        continue;
      found.push_back(&each);
    }
    return sharing_a_range(found, design_.range, notes_);
  }

  /// Unnamed roles go to columns of names, in their order.
  void find_other_roles(bool has_one_rating, bool headings_show_poles) {
    const auto holds_names = [](const Portrait& each) {
      return each.holds_names() && !is_bookkeeping(each.column->name);
    };
    const auto is_key = [&](const Portrait& each) {
      return holds_names(each) && 10 * each.filled >= 9 * rows_.size() && !names_people(each);
    };
    const auto repeats = [&](const Portrait& each) {
      return is_key(each) && each.distinct > 1 && each.distinct < rows_.size();
    };
    if (!headings_show_poles)
      assign_first(design_.scale, [&](const Portrait& each) { return is_key(each) && each.pole_share > 0.8; });
    const std::size_t keys =
        std::ranges::count_if(portraits_, [&](const Portrait& each) { return is_free(each) && repeats(each); });
    const std::size_t wanted = (design_.notion.empty() && (has_one_rating || design_.scale.empty()) ? 1 : 0) +
                               (has_one_rating && design_.scale.empty() ? 1 : 0);
    if (keys > wanted && (wanted == 0 || crosses(repeats))) assign_first(design_.respondent, repeats);
    const bool has_many_rows_each = !design_.respondent.empty() && !is_unique(design_.respondent);
    if (has_one_rating || (design_.scale.empty() && has_many_rows_each)) assign_first(design_.notion, repeats);
    if (has_one_rating) assign_first(design_.scale, repeats);
    // A table of means, or a grid, starts with its rows' names.
    const Portrait& first = portraits_[design_.respondent == table_[0].name && table_.size() > 1 ? 1 : 0];
    if (design_.scale.empty() && design_.notion.empty() && is_free(first) && is_key(first) &&
        first.distinct == rows_.size() && std::ranges::none_of(first.column->spellings, is_address))
      design_.notion = first.column->name;
  }

  /// Whether the first two columns that suit tell most rows apart, as a person and a concept do but sex and town do
  /// not.
  bool crosses(const std::function<bool(const Portrait&)>& suits) {
    double pairs = 1;
    for (const Portrait& each : portraits_) pairs *= is_free(each) && suits(each) ? each.distinct : 1;
    return 2 * pairs >= rows_.size() || !design_.scale.empty();
  }

  [[nodiscard]] bool is_unique(const std::string& name) const {
    return portrait_of(*column_named(table_, name)).distinct == rows_.size();
  }

  /// A survey tool can export the words of the end points in place of their numbers.
  void require_numbers() const {
    std::vector<std::string> worded;
    for (const Portrait& each : portraits_) {
      const std::string heading = heading_of(*each.column);
      const auto is_pole = [&](const std::string& cell) {
        return cell.size() > 2 && std::isnan(parse_rating(cell)) && heading.find(cell) != std::string::npos;
      };
      if (!each.numbers.empty() && shows_poles(heading) && std::ranges::any_of(each.column->spellings, is_pole))
        worded.push_back(each.column->name);
    }
    if (worded.size() > 2)
      throw Error{"columns {} have the poles' words among their numbers. Export the answers as numeric values.",
                  listed(worded)};
  }

  /// Whether the key's value settles the column's, as a person settles their age.
  [[nodiscard]] bool is_settled_by(const std::string& key, const WrittenColumn& column) const {
    const WrittenColumn* keys = column_named(table_, key);
    if (keys == nullptr || portrait_of(column).distinct < 2 || rows_.size() < 4 * portrait_of(*keys).distinct)
      return false;
    std::map<std::uint32_t, std::uint32_t> values;
    return std::ranges::all_of(rows_, [&](Row row) {
      return values.try_emplace(keys->cells[row], column.cells[row]).first->second == column.cells[row];
    });
  }

  [[nodiscard]] const Portrait& portrait_of(const WrittenColumn& column) const {
    return portraits_[&column - table_.data()];
  }

  void find_ratings() {
    require_numbers();
    std::vector<const WrittenColumn*> columns = numeric_columns();
    if (design_.scale.empty() && design_.notion.empty()) design_.columns = split_headings(columns);
    if (!design_.columns.empty()) return assign(design_.respondent, names_people);

    const auto has_poles = [](const WrittenColumn* column) { return shows_poles(heading_of(*column)); };
    const std::size_t with_poles = std::ranges::count_if(columns, has_poles);
    const bool headings_show_poles = with_poles > 1 && 3 * with_poles >= 2 * columns.size();
    const auto value = std::ranges::find_if(columns, [](const WrittenColumn* column) {
      return std::ranges::count(Names{"value", "rating", "response", "answer", "score", "оценка", "ответ"},
                                letters_of(column->name)) > 0;
    });
    const bool is_long = columns.size() == 1 || (value != columns.end() && !headings_show_poles) ||
                         (!design_.scale.empty() && !design_.notion.empty());
    find_other_roles(is_long, headings_show_poles);
    if (is_long) {
      if (design_.scale.empty())
        throw Error{"the file has one column of ratings, but none that names their scale. Name it with --scale."};
      if (value == columns.end() && columns.size() > 1)
        throw Error{"columns {} and {} could both hold the ratings. Name one with --rating.",
                    in_quotes(columns[0]->name), in_quotes(columns[1]->name)};
      design_.columns = {{(value == columns.end() ? columns[0] : *value)->name}};
      return;
    }
    if (design_.scale.empty() && headings_show_poles) std::erase_if(columns, std::not_fn(has_poles));
    if (design_.scale.empty() && design_.notion.empty()) assign(design_.respondent, names_people);
    const auto is_background = [&](const WrittenColumn* column) {
      return is_settled_by(design_.respondent, *column) || is_settled_by(design_.notion, *column);
    };
    if (2 * std::ranges::count_if(columns, is_background) < std::ssize(columns)) std::erase_if(columns, is_background);
    std::vector<std::string> headings;
    for (const WrittenColumn* column : columns) headings.push_back(heading_of(*column));
    const std::vector<std::string> occasions = take_occasions(headings);
    if (design_.scale.empty() && design_.notion.empty()) headings = without_common_words(std::move(headings));
    for (std::size_t i = 0; i < columns.size(); ++i)
      design_.columns.push_back(design_.scale.empty() ? RatingColumn{columns[i]->name, "", headings[i], occasions[i]}
                                                      : RatingColumn{columns[i]->name, headings[i], "", occasions[i]});
  }

  /// Files with one code are one person's earlier and later saves, unless their answers differ.
  void find_saves_of_one_person() {
    std::string code;
    assign(code, names_people);
    const WrittenColumn* codes = column_named(table_, code);
    if (codes == nullptr) return;
    std::vector<const WrittenColumn*> keys{codes};
    for (const std::string& role : {design_.notion, design_.scale, design_.group, design_.occasion}) {
      if (!role.empty()) keys.push_back(column_named(table_, role));
    }
    const WrittenColumn& ratings = *column_named(table_, design_.columns[0].column);
    std::map<std::vector<std::size_t>, Row> first_rows;
    std::size_t same = 0;
    std::size_t different = 0;
    for (const Row row : rows_) {
      if (means_nothing(ratings.at(row)) || means_nothing(codes->at(row))) continue;
      std::vector<std::size_t> key;
      for (const WrittenColumn* column : keys) key.push_back(column->cells[row]);
      const Row first = first_rows.try_emplace(std::move(key), row).first->second;
      if (table_[0].cells[first] != table_[0].cells[row])
        ++(ratings.cells[first] == ratings.cells[row] ? same : different);
    }
    if (same > 4 * different) {
      design_.respondent = code;
    } else if (different > 0) {
      notes_.push_back(
          std::format("Some files have the same {} but other answers, so each file is taken as a person. If one is an "
                      "earlier copy, remove it.",
                      in_quotes(code)));
    }
  }

  /// Rows with an answer but no scale, and a column that says what was asked in each.
  void find_checks() {
    if (design_.scale.empty() || design_.columns.size() > 1) return;
    const WrittenColumn& scale = *column_named(table_, design_.scale);
    Rows unscaled = rows_;
    std::erase_if(unscaled, [&](Row row) { return !means_nothing(scale.at(row)); });
    assign(design_.check, [&](const Portrait& each) {
      return !unscaled.empty() && !each.is_numeric() && each.filled < 2 * unscaled.size() &&
             portray(*each.column, unscaled).filled == unscaled.size();
    });
  }

  void note_unused() {
    std::vector<std::string> unused;
    for (const Portrait& each : portraits_) {
      const bool is_rated = std::ranges::count(design_.columns, each.column->name, &RatingColumn::column) > 0;
      if (is_free(each) && !is_rated && !is_bookkeeping(each.column->name) && !names_people(each))
        unused.push_back(each.column->name);
    }
    if (!unused.empty())
      notes_.push_back(std::format("Not used: {} {}.", unused.size() == 1 ? "column" : "columns", listed(unused, 12)));
  }

  void find_range() {
    const auto stated = [&](const char* name) {
      const auto found = std::ranges::find(portraits_, name, [](const Portrait& each) { return each.column->name; });
      return found != portraits_.end() && found->is_numeric() && found->distinct == 1 ? found->numbers[0]
                                                                                      : missing_number;
    };
    design_.range = {stated("lowest"), stated("highest")};
    if (design_.range[0] < design_.range[1]) return;
    std::set<double> values;
    std::size_t answers = 0;
    for (const RatingColumn& column : design_.columns) {
      const std::vector<double>& numbers = portrait_of(*column_named(table_, column.column)).numbers;
      std::ranges::unique_copy(numbers, std::inserter(values, values.end()));
      answers += numbers.size();
    }
    design_.range = infer_range(values, answers, notes_);
  }

  /// Those that the design lists stay as they are.
  void find_scales() {
    std::vector<ScaleDesign> scales;
    std::vector<std::size_t> uses;
    std::map<std::string, std::size_t> places;
    const auto count = [&](const std::string& name) {
      if (name.empty()) return;
      if (places.try_emplace(name, scales.size()).second) {
        const Scale scale = parse_scale(name);
        scales.push_back({name, scale.left, scale.right});
        uses.push_back(0);
      }
      if (scales.size() > 2 * most_scales)
        throw Error{"the file has more than {} scales, which is the limit. Check the layout.", most_scales};
      ++uses[places[name]];
    };
    for (const RatingColumn& column : design_.columns) count(column.scale);
    if (const WrittenColumn* column = column_named(table_, design_.scale)) {
      const WrittenColumn* right_pole = column_named(table_, design_.right_pole);
      for (const Row row : rows_) count(scale_in_row(*column, right_pole, row));
    }
    if (design_.scales.empty())
      match_spellings(scales, uses, !design_.scale.empty() || !design_.columns[0].notion.empty(), notes_);
    std::erase_if(scales, [&](const ScaleDesign& scale) {
      return std::ranges::count(design_.scales, scale.name, &ScaleDesign::name) > 0;
    });
    design_.scales.insert(design_.scales.end(), scales.begin(), scales.end());
  }

  const WrittenTable& table_;
  Design design_;
  Notes& notes_;
  Rows rows_;
  std::vector<Portrait> portraits_;
};

}  // namespace

Design infer_design(const WrittenTable& table, Design given, Notes& notes) {
  if (!given.range.empty() && !(given.range.size() == 2 && given.range[0] < given.range[1]))
    throw Error{"a range is the lowest rating and then the highest, such as 1 and 7."};
  return Detective{table, std::move(given), notes}.infer();
}

}  // namespace limpid::semantic
