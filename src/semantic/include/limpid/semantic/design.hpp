#pragma once

#include <optional>

#include "limpid/data/error.hpp"
#include "limpid/data/written.hpp"

// `concept` is a keyword, so one of a study's concepts is a `notion` in the code.
namespace limpid::semantic {

/// A column of ratings. What it does not say of them, each row does.
struct RatingColumn {
  std::string column;
  std::string notion;
  std::string scale;
  std::string occasion;

  bool operator==(const RatingColumn&) const = default;
};

struct ScaleDesign {
  /// As the file spells it.
  std::string name;
  /// The poles of the low and the high numbers; empty if they are not known.
  std::string left;
  std::string right;
  /// Another scale, that this is a spelling of. If their poles are the other way round, its ratings are mirrored.
  std::string same_as;
  /// Swaps the numbers and the poles in every output.
  bool reversed = false;
  bool left_out = false;

  bool operator==(const ScaleDesign&) const = default;
};

/// How a file's cells become ratings. What is empty can be inferred.
struct Design {
  /// Columns. People in different groups are different people; the same ones come on each occasion.
  std::string respondent;
  std::string notion;
  std::string scale;
  std::string right_pole;
  std::string group;
  std::string occasion;
  /// It holds the question in rows that are attention checks.
  std::string check;
  /// See `rows_where`.
  std::vector<std::string> filters;
  std::vector<std::string> excluded_people;
  /// The lowest and the highest rating.
  std::vector<double> range;
  std::vector<ScaleDesign> scales;
  std::vector<RatingColumn> columns;

  bool operator==(const Design&) const = default;
};

/// Turns further header rows into names and labels, drops rows of totals, and gives every column a name of its own.
[[nodiscard]] WrittenTable without_margins(WrittenTable table, Notes& notes);

/// Fills in what the design leaves open, and says what it has decided. Throws Error if the table has no ratings.
[[nodiscard]] Design infer_design(const WrittenTable& table, Design given, Notes& notes);

/// The design with whatever `over` states in the place of its own. Filters and exclusions add up.
[[nodiscard]] Design overlaid(Design design, const Design& over);

/// Reads "1..7". Empty if the text is no range.
[[nodiscard]] std::vector<double> parse_range(std::string_view text);

/// A scale is named in full or by one of its poles. Throws Error if there is no such scale.
void reverse_scale(Design& design, const std::string& scale);

inline constexpr int design_format_version = 1;

[[nodiscard]] std::string design_to_json(const Design& design);
/// Throws Error if the text is not a design, is damaged, or has a newer format.
[[nodiscard]] Design design_from_json(std::string_view json);

}  // namespace limpid::semantic
