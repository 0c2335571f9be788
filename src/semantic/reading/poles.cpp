#include "reading/poles.hpp"

#include <algorithm>
#include <array>

#include "limpid/data/text.hpp"

namespace limpid::semantic {
namespace {

constexpr std::size_t longest_pole = 60;
/// The surest come first.
constexpr std::array<std::string_view, 15> separators{" : ", " | ", " – ", " — ", " - ", " vs. ", " vs ", ":",
                                                      "|",   "–",   "—",   " / ", "-",   "/",     "_"};

bool has_letter(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char byte) { return byte >= 128 || std::isalpha(byte) != 0; });
}

/// The separator nearest the middle, as in "self-made-hand-made".
std::size_t middle_of(std::string_view name, std::string_view separator) {
  std::size_t best = name.find(separator);
  const auto distance = [&](std::size_t at) {
    return std::abs(static_cast<double>(2 * at + separator.size()) - name.size());
  };
  for (std::size_t at = best; at != std::string_view::npos; at = name.find(separator, at + 1)) {
    if (distance(at) < distance(best)) best = at;
  }
  return best;
}

/// Whether one letter more, less or other is all that tells them apart.
bool differs_by_a_slip(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  const std::size_t start = std::ranges::mismatch(a, b).in1 - a.begin();
  const std::size_t end = std::mismatch(a.rbegin(), a.rend() - start, b.rbegin()).first - a.rbegin();
  const std::string_view odd = b.substr(start, b.size() - start - end);
  return a.size() >= 8 && odd.size() <= 2 && odd.find_first_of("0123456789") == std::string_view::npos;
}

}  // namespace

std::string letters_of(std::string_view name) {
  std::string letters = folded(name);
  for (const std::string_view dash : {"–", "—"}) {
    while (letters.find(dash) != std::string::npos) letters.erase(letters.find(dash), dash.size());
  }
  std::erase_if(letters, [](unsigned char byte) { return byte < 128 && std::isalnum(byte) == 0; });
  return letters;
}

Scale parse_scale(std::string_view name) {
  name = trimmed(name);
  for (const std::string_view separator : separators) {
    const std::size_t at = middle_of(name, separator);
    if (at == std::string_view::npos) continue;
    const std::string_view left = trimmed(name.substr(0, at));
    const std::string_view right = trimmed(name.substr(at + separator.size()));
    const auto is_pole = [](std::string_view pole) {
      return has_letter(pole) && text_length(pole) > 1 && text_length(pole) <= longest_pole;
    };
    if (is_pole(left) && is_pole(right)) return {std::string{name}, std::string{left}, std::string{right}};
  }
  return {std::string{name}};
}

Scale shown(const ScaleDesign& scale) {
  if (scale.left.empty() && scale.right.empty()) return {scale.name + (scale.reversed ? " (reversed)" : "")};
  const auto& [left, right] = scale.reversed ? std::tie(scale.right, scale.left) : std::tie(scale.left, scale.right);
  // The file's own way of joining the poles stays, but for the marks of survey tools.
  const std::size_t poles = scale.left.size() + scale.right.size();
  const bool shows_poles =
      scale.name.size() > poles && scale.name.starts_with(scale.left) && scale.name.ends_with(scale.right);
  std::string joint = shows_poles ? scale.name.substr(scale.left.size(), scale.name.size() - poles) : ":";
  if (joint.find_first_of(":|") != std::string::npos)
    joint = (left + right).find('-') == std::string::npos ? "-" : " - ";
  return {left + joint + right, left, right};
}

bool is_mirror_of(const ScaleDesign& scale, const ScaleDesign& other) {
  return !scale.left.empty() && letters_of(scale.left) == letters_of(other.right) &&
         letters_of(scale.right) == letters_of(other.left);
}

void match_spellings(std::vector<ScaleDesign>& scales, std::span<const std::size_t> uses, bool may_merge,
                     Notes& notes) {
  std::vector<std::string> keys;
  for (const ScaleDesign& scale : scales)
    keys.push_back(letters_of(scale.left.empty() ? scale.name : scale.left + scale.right));
  for (std::size_t i = 0; i < scales.size(); ++i) {
    std::size_t main = i;
    for (std::size_t j = 0; j < scales.size(); ++j) {
      const bool is_same = !keys[i].empty() && (keys[i] == keys[j] || is_mirror_of(scales[i], scales[j]));
      if (is_same && may_merge && (uses[j] > uses[main] || (uses[j] == uses[main] && j < main))) main = j;
      if (j < i && (is_same ? !may_merge : differs_by_a_slip(keys[i], keys[j]))) {
        notes.push_back(std::format(
            "The scales {} and {} look alike, but are kept apart. To merge them, set same_as in the design file.",
            in_quotes(scales[j].name), in_quotes(scales[i].name)));
      }
    }
    if (main != i) scales[i].same_as = scales[main].name;
  }
}

Keyed find_scale(std::span<const Scale> scales, std::string_view name) {
  name = trimmed(name);
  const bool is_negated = name.starts_with('-');
  const std::string wanted = letters_of(name);
  std::vector<Keyed> whole;
  std::vector<Keyed> by_pole;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < scales.size(); ++i) {
    const Scale& scale = scales[i];
    if (scale.name == name) return {i};
    names.push_back(scale.name);
    if (letters_of(scale.name) == wanted) whole.push_back({i, is_negated});
    if (scale.left.empty()) continue;
    if (letters_of(scale.right + scale.left) == wanted || letters_of(scale.left) == wanted)
      by_pole.push_back({i, !is_negated});
    if (letters_of(scale.right) == wanted) by_pole.push_back({i, is_negated});
  }
  const std::vector<Keyed>& found = whole.empty() ? by_pole : whole;
  if (found.empty()) throw Error{"there is no scale or pole {}. {}", in_quotes(name), suggestion(name, names)};
  if (found.size() > 1)
    throw Error{"{} could be {} or {}. Name the scale in full.", in_quotes(name), in_quotes(names[found[0].scale]),
                in_quotes(names[found[1].scale])};
  return found[0];
}

void reverse_scale(Design& design, const std::string& scale) {
  std::vector<Scale> scales;
  std::vector<ScaleDesign*> designs;
  for (ScaleDesign& each : design.scales) {
    if (!each.same_as.empty() || each.left_out) continue;
    scales.push_back({each.name, each.left, each.right});
    designs.push_back(&each);
  }
  designs[find_scale(scales, scale).scale]->reversed = true;
}

}  // namespace limpid::semantic
