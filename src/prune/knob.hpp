#pragma once
#include <cstdlib>
#include <cstdio>
#define TRACE(...) if (KNOB(trace,0)) fprintf(stderr, __VA_ARGS__)
#define SHOW(w,d) TRACE(" %s %zu:%.0f", w, d.terms, d.loss)
#define KNOB(name, value) ([] { static const double v = std::getenv("K_" #name) ? std::atof(std::getenv("K_" #name)) : (value); return v; }())
