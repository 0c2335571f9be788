find_package(Catch2 3 REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(nlohmann_json REQUIRED)
include(Catch)

add_executable(limpid-tests
  support/random_model.cpp support/scratch.cpp support/tables.cpp
  data/filter_test.cpp data/numbers_test.cpp data/read_table_test.cpp data/split_test.cpp
  core/kernels_test.cpp core/model_test.cpp core/predict_test.cpp core/training_test.cpp
  prune/decide_test.cpp prune/design_test.cpp prune/fit_test.cpp prune/levels_test.cpp prune/options_test.cpp
  prune/recipe_test.cpp prune/regimes_test.cpp prune/study_test.cpp prune/surgery_test.cpp
  prune/suspects_test.cpp prune/theories_test.cpp
  verbalize/derived_test.cpp verbalize/explain_test.cpp verbalize/rule_text_test.cpp
  report/chart_test.cpp report/picture_test.cpp
  cli/cli_test.cpp cli/method_test.cpp)
target_include_directories(limpid-tests PRIVATE .)
target_compile_options(limpid-tests PRIVATE -O1)
target_compile_definitions(limpid-tests PRIVATE
  LIMPID_PROGRAM="$<TARGET_FILE:limpid>" LIMPID_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(limpid-tests PRIVATE
  limpid::files limpid::prune limpid::verbalize limpid::report
  Catch2::Catch2WithMain rapidcheck nlohmann_json::nlohmann_json)
add_dependencies(limpid-tests limpid)

catch_discover_tests(limpid-tests PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=300")
