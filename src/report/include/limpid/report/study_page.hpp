#pragma once

#include "limpid/report/page.hpp"
#include "limpid/semantic/analysis.hpp"

namespace limpid {

/// A semantic-differential study's whole report. Its first section is a summary.
[[nodiscard]] Page study_page(const semantic::Analysis& analysis, std::string title);

}  // namespace limpid
