limpid_folder(prune
  SOURCES
    adjust.cpp budget.cpp calibrate.cpp choose.cpp contrast.cpp cover.cpp decide.cpp dense.cpp draft.cpp feature.cpp
    fit.cpp grow.cpp harden.cpp levels.cpp network_builder.cpp orient.cpp problem.cpp propose.cpp record.cpp retune.cpp
    rounding.cpp rule_list.cpp run.cpp sample.cpp scan.cpp search.cpp simplify.cpp teach.cpp to_model.cpp validation.cpp
    workshop.cpp
    design/dense_model.cpp design/design.cpp design/diagnose.cpp design/school.cpp design/sets.cpp
    recipe/constraints.cpp recipe/cutting.cpp recipe/edits.cpp recipe/hardening.cpp recipe/polish.cpp recipe/prune.cpp
    recipe/pruner.cpp recipe/ranking.cpp recipe/tuner.cpp
    regimes/breaks.cpp regimes/regimes.cpp regimes/strain.cpp
    study/significance.cpp study/what_if.cpp
    surgery/evidence.cpp surgery/fragments.cpp surgery/surgery.cpp
    suspects/contradictions.cpp suspects/exclusion.cpp suspects/forest.cpp suspects/panel.cpp suspects/parzen.cpp suspects/reasons.cpp
    suspects/suspects.cpp suspects/weigh.cpp
    theories/breed.cpp theories/theories.cpp
  PUBLIC limpid::core)

set_source_files_properties(feature.cpp retune.cpp scan.cpp grow.cpp harden.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
