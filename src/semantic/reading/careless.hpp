#pragma once

#include "limpid/semantic/study.hpp"

namespace limpid::semantic {

/// Flags the people who give one answer throughout, answer little, or agree with nobody, and says so in the notes.
void flag_careless(Study& study);

}  // namespace limpid::semantic
