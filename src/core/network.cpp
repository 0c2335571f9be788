#include "limpid/core/network.hpp"

#include <algorithm>

#include "limpid/data/error.hpp"

namespace limpid {

double Link::nearest_allowed(double value) const {
  return allowed.empty() ? value : std::ranges::min(allowed, {}, [&](double each) { return std::abs(each - value); });
}

bool Unit::has_fixed_bias() const {
  return frozen_bias || is_product() || (!links.empty() && std::ranges::all_of(links, &Link::frozen));
}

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

const Derived* Network::find_derived(const std::string& column) const {
  const auto found = std::ranges::find(derived, column, &Derived::name);
  return found == derived.end() ? nullptr : &*found;
}

std::vector<std::string> Network::sources_of(const std::string& column) const {
  const Derived* found = find_derived(column);
  return found != nullptr ? found->sources() : std::vector{column};
}

std::size_t Network::index(UnitId id) const {
  const auto found = std::ranges::lower_bound(units_, id, {}, &Unit::id);
  if (found == units_.end() || found->id != id) throw Error{"there is no unit {}.", static_cast<std::uint32_t>(id)};
  return found - units_.begin();
}

}  // namespace limpid
