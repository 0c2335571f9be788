#include "limpid/core/json_fields.hpp"
#include "limpid/data/decimal.hpp"
#include "limpid/semantic/design.hpp"

namespace limpid::semantic {

// Fields that users may want to fill in are written even while they are empty, but none is required.

void offer(auto& file, const char* key, auto& value) {
  if constexpr (std::same_as<std::remove_cvref_t<decltype(file)>, JsonWriter>) {
    file.always(key, value);
  } else {
    file.unless_default(key, value);
  }
}

void fields(auto& file, RatingColumn& column) {
  file.always("column", column.column);
  file.unless_default("concept", column.notion);
  file.unless_default("scale", column.scale);
  file.unless_default("occasion", column.occasion);
}

void fields(auto& file, ScaleDesign& scale) {
  file.always("name", scale.name);
  offer(file, "left", scale.left);
  offer(file, "right", scale.right);
  offer(file, "reversed", scale.reversed);
  offer(file, "left_out", scale.left_out);
  offer(file, "same_as", scale.same_as);
}

void fields(auto& file, Design& design) {
  offer(file, "respondent", design.respondent);
  offer(file, "concept", design.notion);
  offer(file, "scale", design.scale);
  offer(file, "right_pole", design.right_pole);
  offer(file, "group", design.group);
  offer(file, "occasion", design.occasion);
  offer(file, "check", design.check);
  offer(file, "where", design.filters);
  offer(file, "exclude", design.excluded_people);
  offer(file, "range", design.range);
  offer(file, "scales", design.scales);
  offer(file, "columns", design.columns);
}

namespace {

constexpr FileFormat design_format{"design", design_format_version, "Make one with `limpid semantic --save-design`.",
                                   "Correct it, or save it afresh."};

/// People edit this file, and a misspelt field must not be passed over.
void check_keys(const Json& object, auto blank) {
  JsonWriter known{design_format.start()};
  fields(known, blank);
  std::vector<std::string> keys{"concept", "scale", "occasion"};
  for (const auto& [key, value] : known.object.items()) keys.push_back(key);
  for (const auto& [key, value] : object.items()) {
    if (std::ranges::count(keys, key) == 0)
      throw Error{"there is no field {}. {}", in_quotes(key), suggestion(key, keys)};
  }
}

}  // namespace

Design overlaid(Design design, const Design& over) {
  for (const auto role : {&Design::respondent, &Design::notion, &Design::scale, &Design::group, &Design::occasion}) {
    if (!(over.*role).empty()) design.*role = over.*role;
  }
  for (const auto list : {&Design::filters, &Design::excluded_people})
    (design.*list).insert((design.*list).end(), (over.*list).begin(), (over.*list).end());
  if (!over.range.empty()) design.range = over.range;
  if (!over.columns.empty()) design.columns = over.columns;
  return design;
}

std::vector<double> parse_range(std::string_view text) {
  const std::size_t dots = text.find("..");
  const auto low = parse_number(trimmed(text.substr(0, dots)));
  const auto high = dots == std::string_view::npos ? std::nullopt : parse_number(trimmed(text.substr(dots + 2)));
  return low && high && *low < *high ? std::vector{*low, *high} : std::vector<double>{};
}

std::string design_to_json(const Design& design) {
  JsonWriter writer{design_format.start()};
  Design copy = design;
  fields(writer, copy);
  return to_lines(writer.object);
}

Design design_from_json(std::string_view json) {
  Design design;
  design_format.read(json, [&](const Json& root) {
    JsonReader{&root}.decode(root, design);
    check_keys(root, Design{});
    for (const Json& scale : root.value("scales", Json::array())) check_keys(scale, ScaleDesign{});
    for (const Json& column : root.value("columns", Json::array())) check_keys(column, RatingColumn{});
  });
  return design;
}

}  // namespace limpid::semantic
