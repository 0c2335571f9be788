limpid_folder(prune
  SOURCES
    adjust.cpp calibrate.cpp choose.cpp contrast.cpp cover.cpp dense.cpp draft.cpp feature.cpp fit.cpp grow.cpp harden.cpp network_builder.cpp orient.cpp
    problem.cpp propose.cpp record.cpp retune.cpp rounding.cpp rule_list.cpp run.cpp sample.cpp scan.cpp search.cpp simplify.cpp teach.cpp to_model.cpp workshop.cpp
  PUBLIC limpid::core)

set_source_files_properties(feature.cpp retune.cpp scan.cpp grow.cpp harden.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
