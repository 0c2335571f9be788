#pragma once

#include "limpid/core/training/optimiser.hpp"

namespace limpid {

OptimiserSummary run_adam(Engine& engine, const OptimiserOptions& options);
OptimiserSummary run_lbfgs(Engine& engine, const OptimiserOptions& options);
OptimiserSummary run_levenberg_marquardt(Engine& engine, const OptimiserOptions& options);
OptimiserSummary run_momentum(Engine& engine, const OptimiserOptions& options);
OptimiserSummary run_conjugate(Engine& engine, const OptimiserOptions& options);
OptimiserSummary run_scaled_conjugate(Engine& engine, const OptimiserOptions& options);
OptimiserSummary run_rprop(Engine& engine, const OptimiserOptions& options);
OptimiserSummary run_quickprop(Engine& engine, const OptimiserOptions& options);
OptimiserSummary run_delta_bar_delta(Engine& engine, const OptimiserOptions& options);

}  // namespace limpid
