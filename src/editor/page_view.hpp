#pragma once

#include "desk.hpp"
#include "limpid/report/page.hpp"

namespace limpid::editor {

/// Shows the sections of a page, and keeps the rule text that it has shown.
class PageView {
 public:
  /// Returns the rules that the user wants to open, if any.
  const Page::Rules* draw(Desk& desk, const Page::Section& section);

 private:
  std::map<Shared<Model>, std::string> rules_;
};

}  // namespace limpid::editor
