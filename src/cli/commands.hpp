#pragma once

#include "request.hpp"

namespace limpid::cli {

// Results go to standard output and notes to standard error. Each throws Error on bad input.
void run_fit(const Request& request);
void run_predict(const Request& request);
void run_rules(const Request& request);
void run_compile(const Request& request);
void run_explain(const Request& request);
void run_evaluate(const Request& request);
void run_schema(const Request& request);
void run_train(const Request& request);
void run_prune(const Request& request);
void run_suspects(const Request& request);
void run_regimes(const Request& request);
void run_theories(const Request& request);
void run_decide(const Request& request);
void run_study(const Request& request);
void run_surgery(const Request& request);
void run_semantic(const Request& request);
void run_edit(const Request& request);
void run_replay(const Request& request);

/// What `evaluate` prints.
[[nodiscard]] std::string evaluation(const Request& request, const Model& model, const Table& table);

}  // namespace limpid::cli
