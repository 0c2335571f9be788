#pragma once

#include <string>

#include "limpid/prune/suspects.hpp"
#include "limpid/prune/theories.hpp"

namespace limpid {

/// The flagged rows, or all, then the contradictory ones and the scores of the models behind the ranking.
[[nodiscard]] std::string to_text(const SuspectsResult& result, bool all);
[[nodiscard]] Table to_table(const SuspectsResult& result, bool all);

/// The steps, the excluded rows, any cluster, and the rules for the rows that are kept.
[[nodiscard]] std::string to_text(const ExclusionResult& result);

/// The ranking, what recurs, the vote and the most disputed rows.
[[nodiscard]] std::string compare_theories(const TheoriesResult& result);
/// The same, and then each theory's rules.
[[nodiscard]] std::string to_text(const TheoriesResult& result);

/// Every disputed row.
[[nodiscard]] Table to_table(const TheoriesResult& result);

}  // namespace limpid
