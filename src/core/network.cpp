#include "limpid/core/network.hpp"

#include <algorithm>

#include "limpid/data/error.hpp"

namespace limpid {

Network::Network(std::vector<Unit> units) : units_{std::move(units)} {
  std::ranges::sort(units_, {}, &Unit::id);
  if (const auto twin = std::ranges::adjacent_find(units_, {}, &Unit::id); twin != units_.end()) {
    throw Error{"two units have the identifier {}.", static_cast<std::uint32_t>(twin->id)};
  }
}

UnitId Network::add(Unit unit) {
  unit.id = UnitId{units_.empty() ? 1 : static_cast<std::uint32_t>(units_.back().id) + 1};
  return units_.emplace_back(std::move(unit)).id;
}

UnitId Network::number_input(const std::string& column) {
  Input input{.column = column};
  const auto found = std::ranges::find_if(units_, [&](const Unit& unit) { return unit.input == input; });
  return found != units_.end() ? found->id : add({.input = std::move(input)});
}

std::size_t Network::index(UnitId id) const {
  const auto found = std::ranges::lower_bound(units_, id, {}, &Unit::id);
  if (found == units_.end() || found->id != id) throw Error{"there is no unit {}.", static_cast<std::uint32_t>(id)};
  return found - units_.begin();
}

}  // namespace limpid
