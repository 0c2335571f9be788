#pragma once

#include "limpid/core/model.hpp"
#include "sample.hpp"

namespace limpid {

/// Sets right, on the sample's rows, what the loss leaves wrong in one target's answers: a number's mean and
/// upper limit, or a cut-off that gives up a rare class.
void adjust_answers(const Sample& sample, Model& model, std::size_t index);

}  // namespace limpid
