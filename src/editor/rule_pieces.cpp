#include "rule_pieces.hpp"

#include "limpid/data/text.hpp"
#include "widgets.hpp"

namespace limpid::editor {

namespace {

/// Whether a new condition, or a new term of a formula, starts after this space.
bool is_joint(std::string_view words, std::size_t space) {
  if (words.substr(0, space).ends_with(" and") || words.substr(0, space).ends_with(" or")) return true;
  const std::string_view rest = words.substr(space);
  return (rest.starts_with(" + ") || rest.starts_with(" - ")) && rest.find(' ', 3) == rest.find(" * ");
}

/// How many bytes stay on a line of this width.
std::size_t line_end(std::string_view words, float width) {
  const char* cut = nullptr;
  ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), std::max(width, 1.0F), 0, words.begin(), words.end(), &cut);
  const std::size_t most = cut - words.begin();
  if (most == words.size()) return most;
  for (std::size_t space = most; space > most / 3; --space) {
    if (words[space] == ' ' && is_joint(words, space)) return space;
  }
  const std::size_t space = words.rfind(' ', most);
  return space != std::string_view::npos ? space : std::min(words.find(' '), words.size());
}

}  // namespace

std::vector<Piece> broken(const std::vector<RuleLine>& lines, float width) {
  std::vector<Piece> pieces;
  const float letter = width_of("m");
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const RuleLine& line = lines[i];
    const std::string whole = line.statement.empty() && !line.comment.empty() ? "# " + line.comment : line.statement;
    const std::size_t spaces = std::min(whole.find_first_not_of(' '), whole.size());
    std::string_view rest = std::string_view{whole}.substr(spaces);
    float indent = std::min<std::size_t>(spaces / 2, 4) * letter;
    do {
      const std::size_t end = line_end(rest, width - indent);
      pieces.push_back({i, indent, std::string{rest.substr(0, end)}});
      if (rest.size() + spaces == whole.size()) indent += (line.statement.empty() ? 2 : 3) * letter;
      rest = trimmed(rest.substr(end));
      // A row of a table loses its last columns instead.
    } while (!rest.empty() && line.comment.find("  ") == std::string::npos);
    Piece& last = pieces.back();
    for (const std::string& remark : {line.comment.substr(0, line.comment.find(" of rows")), line.comment}) {
      const bool is_share = line.comment.ends_with(" of rows");
      if (!line.statement.empty() && last.indent + width_of(last.words + "  " + remark) <= width &&
          (last.remark.empty() || !is_share))
        last.remark = remark;
    }
  }
  return pieces;
}

}  // namespace limpid::editor
