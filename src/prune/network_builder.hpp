#pragma once

#include <map>

#include "limpid/core/network.hpp"
#include "rounding.hpp"

namespace limpid {

/// Adds the unit that gives a feature's value in the user's units.
UnitId add_feature(Network& network, const Sample& sample, const Feature& feature);

/// The plan with its leaves worked out for any rows of the sample's table.
[[nodiscard]] Plan on_rows(Plan plan, const Sample& sample, std::span<const Row> rows);

/// Adds the parts of a rounded plan to a network. All three must outlive it.
class NetworkBuilder {
 public:
  NetworkBuilder(const Sample& sample, const Rounded& rounded, Network& network)
      : sample_{sample}, rounded_{rounded}, network_{network} {}

  /// The unit that a term links from.
  UnitId source(const Term& term);

  /// A node's links, strongest first, without those whose weight was rounded away.
  std::vector<Link> links(std::size_t node);

 private:
  UnitId gate(std::size_t node);

  const Sample& sample_;
  const Rounded& rounded_;
  Network& network_;
  std::map<std::size_t, UnitId> units_;
};

}  // namespace limpid
