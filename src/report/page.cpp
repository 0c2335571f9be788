#include "limpid/report/page.hpp"

#include <algorithm>
#include <assets.hpp>
#include <format>

#include "limpid/verbalize/rule_text.hpp"

namespace limpid {
namespace {

std::string captioned(const std::string& caption, const std::string& content, bool is_folded) {
  if (is_folded) return std::format("<details><summary>{}</summary>\n{}</details>\n", escaped(caption), content);
  return std::format("<figure><figcaption>{}</figcaption>\n{}</figure>\n", escaped(caption), content);
}

std::string html_of(const Page::Paragraph& paragraph) { return std::format("<p>{}</p>\n", escaped(paragraph.words)); }

std::string html_of(const Page::Listing& listing) {
  const Cells& cells = listing.cells;
  std::vector<bool> are_figures;
  for (std::size_t column = 0; column < cells[0].size(); ++column) are_figures.push_back(holds_figures(cells, column));
  std::string html = "<div class=\"wide\"><table>\n";
  for (std::size_t row = 0; row < cells.size(); ++row) {
    html += "<tr>";
    for (std::size_t column = 0; column < cells[row].size(); ++column)
      html += std::format("<{0}{1}>{2}</{0}>", row == 0 ? "th" : "td", are_figures[column] ? " class=\"n\"" : "",
                          escaped(cells[row][column]));
    html += "</tr>\n";
  }
  return captioned(listing.caption, html + "</table></div>\n", listing.is_folded);
}

std::string html_of(const Page::Figures& block) {
  std::string html = block.figures.size() > 1 ? "<div class=\"many\">\n" : "<div class=\"wide\">\n";
  for (const Figure& figure : block.figures) html += to_svg(figure);
  return captioned(block.caption, html + "</div>\n", block.is_folded);
}

std::string html_of(const Page::Rules& rules) {
  return captioned(rules.caption,
                   std::format("<div class=\"network\"><div>{}</div><pre>{}</pre></div>\n", to_svg(rules.picture),
                               escaped(to_rule_text(*rules.model))),
                   rules.is_folded);
}

}  // namespace

bool holds_figures(const Cells& cells, std::size_t column) {
  return std::all_of(cells.begin() + 1, cells.end(), [&](const std::vector<std::string>& row) {
    return column >= row.size() || row[column].find_first_not_of("0123456789.+-<%± –") == std::string::npos;
  });
}

std::string to_html(const Page& page) {
  std::string contents;
  std::string body;
  for (std::size_t i = 0; i < page.sections.size(); ++i) {
    const Page::Section& section = page.sections[i];
    contents += std::format("<a href=\"#part{}\">{}</a>\n", i + 1, escaped(section.title));
    body += std::format("<section id=\"part{}\"><h2>{}</h2>\n", i + 1, escaped(section.title));
    for (const Page::Block& block : section.blocks)
      body += std::visit([](const auto& each) { return html_of(each); }, block);
    body += "</section>\n";
  }
  return std::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, "
      "initial-scale=1\">\n<title>{0}</title>\n<style>\n{1}</style>\n</head>\n"
      "<body>\n<h1>{0}</h1>\n<nav>\n{2}</nav>\n{3}</body>\n</html>\n",
      escaped(page.title), assets::page, contents, body);
}

std::string to_text(const Page::Section& section) {
  std::string text;
  for (const Page::Block& block : section.blocks) {
    if (const auto* paragraph = std::get_if<Page::Paragraph>(&block)) text += wrapped(paragraph->words);
    if (const auto* listing = std::get_if<Page::Listing>(&block); listing != nullptr && !listing->is_folded)
      text += '\n' + wrapped(listing->caption) + to_columns(listing->cells, listing->cells[0].size());
  }
  return text;
}

}  // namespace limpid
