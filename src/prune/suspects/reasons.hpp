#pragma once

#include <map>

#include "limpid/prune/suspects.hpp"
#include "suspects/panel.hpp"

namespace limpid {

/// A cell that lies further from the rest of its column than twice their whole range.
struct StrayCell {
  const Column* column = nullptr;
  double low = 0;
  double high = 0;
};

/// By row.
[[nodiscard]] std::map<Row, StrayCell> find_stray_cells(const Problem& problem);

/// Words the evidence about rows. What it is given must outlive it.
class Reasons {
 public:
  Reasons(const Problem& problem, const Panel& panel, const std::map<Row, StrayCell>& strays,
          std::span<const Contradiction> contradictions);

  /// An opinion's answer for the row at this position, in standard spelling.
  [[nodiscard]] std::string answer(const Opinion& opinion, std::size_t position) const;

  [[nodiscard]] std::string reason(std::size_t position) const;

 private:
  [[nodiscard]] std::vector<std::string> class_reasons(std::size_t position) const;
  [[nodiscard]] std::vector<std::string> number_reasons(std::size_t position) const;
  [[nodiscard]] std::string telling_cell(Row row, std::uint32_t expected) const;
  [[nodiscard]] std::string spelled(const Column& column, Row row) const;

  const Problem& problem_;
  const TargetColumn& target_;
  const Panel& panel_;
  const std::map<Row, StrayCell>& strays_;

  /// For a row of a contradiction, one with another answer.
  std::map<Row, Row> rivals_;

  /// For classes, by input: where its bands of values begin, and the rows of each band and class.
  struct Bands {
    std::vector<double> starts;
    std::vector<std::uint32_t> counts;

    [[nodiscard]] std::size_t of(const Column& column, Row row) const;
  };
  std::vector<Bands> bands_;
  std::vector<double> class_sizes_;
};

}  // namespace limpid
