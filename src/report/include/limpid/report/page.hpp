#pragma once

#include <memory>
#include <variant>

#include "limpid/core/model.hpp"
#include "limpid/report/figure.hpp"
#include "limpid/verbalize/metrics_text.hpp"

namespace limpid {

/// A report that a browser and the editor can both show. All its strings are plain text.
struct Page {
  struct Paragraph {
    std::string words;
  };

  struct Listing {
    std::string caption;
    /// The headings come first.
    Cells cells;
    /// Whether it is shown only on request.
    bool is_folded = false;
  };

  struct Figures {
    std::string caption;
    std::vector<Figure> figures;
    bool is_folded = false;
  };

  struct Rules {
    std::string caption;
    std::shared_ptr<const Model> model;
    Figure picture;
    /// The respondent whose own it is, if any.
    std::string person;
    bool is_folded = true;
  };

  using Block = std::variant<Paragraph, Listing, Figures, Rules>;

  struct Section {
    std::string title;
    std::vector<Block> blocks;

    void say(std::string words) { blocks.emplace_back(Paragraph{std::move(words)}); }
  };

  std::string title;
  std::vector<Section> sections;
};

/// One file that loads nothing and runs no script.
[[nodiscard]] std::string to_html(const Page& page);

/// The paragraphs, and the tables that are not folded.
[[nodiscard]] std::string to_text(const Page::Section& section);

/// Whether a column below its heading holds only figures, which stand to the right.
[[nodiscard]] bool holds_figures(const Cells& cells, std::size_t column);

}  // namespace limpid
