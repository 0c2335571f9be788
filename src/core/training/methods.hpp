#pragma once

#include "limpid/core/training/optimiser.hpp"

namespace limpid {

OptimiserSummary run_adam(Engine& engine, const OptimiserOptions& options);
OptimiserSummary run_lbfgs(Engine& engine, const OptimiserOptions& options);
OptimiserSummary run_levenberg_marquardt(Engine& engine, const OptimiserOptions& options);

}  // namespace limpid
