#include "limpid/core/json_fields.hpp"

#include <algorithm>

namespace limpid {
namespace {

constexpr int deepest_nesting = 16;

Json parse(std::string_view text) {
  try {
    return Json::parse(text, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
      if (depth > deepest_nesting) throw Error{"it is nested too deeply."};
      return true;
    });
  } catch (const Json::parse_error& error) {
    throw Error{"it stops making sense in line {}, at byte {}.",
                1 + std::ranges::count(text.substr(0, error.byte - 1), '\n'), error.byte};
  } catch (const Json::exception&) {
    throw Error{"it has a number that is too large."};
  }
}

}  // namespace

Json FileFormat::start() const { return {{"format", std::format("limpid-{}", noun)}, {"version", version}}; }

void FileFormat::read(std::string_view text, const std::function<void(const Json&)>& decode) const {
  const auto guarded = [&](const std::function<void()>& step) {
    try {
      step();
    } catch (const Error& error) {
      throw Error{"the {} file is damaged: {} {}", noun, error.what(), how_to_mend};
    }
  };
  const std::string name = start()["format"];
  Json root;
  if (text.find(name) != std::string_view::npos) guarded([&] { root = parse(text); });
  if (!root.is_object() || root["format"] != name) throw Error{"this is not a Limpid {}. {}", noun, how_to_make};
  const Json found = root["version"];
  if (found.is_number_unsigned() && found > version) {
    throw Error{"the {} has format version {}, and this Limpid reads up to version {}. Upgrade Limpid.", noun,
                found.dump(), version};
  }
  guarded([&] {
    if (!found.is_number_unsigned() || found == 0) throw Error{"it has no version."};
    decode(root);
  });
}

std::string to_lines(const Json& object) {
  std::vector<std::string> lines;
  for (const auto& [key, value] : object.items()) {
    std::vector<std::string> items;
    if (value.is_array())
      std::ranges::transform(value, std::back_inserter(items), [](const Json& item) { return item.dump(); });
    lines.push_back(
        std::format(" \"{}\": {}", key, items.empty() ? value.dump() : "[\n  " + joined(items, ",\n  ") + "\n ]"));
  }
  return "{\n" + joined(lines, ",\n") + "\n}\n";
}

}  // namespace limpid
