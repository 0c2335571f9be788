find_package(Catch2 3 REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(nlohmann_json REQUIRED)
include(Catch)

add_library(limpid_test_support STATIC support/random_model.cpp support/scratch.cpp support/tables.cpp)
target_include_directories(limpid_test_support PUBLIC .)
target_compile_options(limpid_test_support PUBLIC -O1)
target_compile_definitions(limpid_test_support PUBLIC
  LIMPID_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/limpid" LIMPID_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(limpid_test_support PUBLIC limpid::workbench Catch2::Catch2WithMain rapidcheck)

add_library(limpid_robot STATIC support/robot.cpp)
target_include_directories(limpid_robot PUBLIC .)
target_link_libraries(limpid_robot PUBLIC limpid::views)

add_executable(limpid-tests
  data/filter_test.cpp data/numbers_test.cpp data/read_table_test.cpp data/split_test.cpp data/work_test.cpp
  core/kernels_test.cpp core/model_test.cpp core/predict_test.cpp core/training_test.cpp
  prune/decide_test.cpp prune/design_test.cpp prune/fit_test.cpp prune/levels_test.cpp prune/options_test.cpp
  prune/recipe_test.cpp prune/regimes_test.cpp prune/study_test.cpp prune/surgery_test.cpp
  prune/suspects_test.cpp prune/theories_test.cpp
  verbalize/derived_test.cpp verbalize/explain_test.cpp verbalize/revise_test.cpp
  verbalize/rule_text_test.cpp
  semantic/analysis_test.cpp semantic/reading_test.cpp semantic/untidy_test.cpp semantic/reference_test.cpp
  report/chart_test.cpp report/picture_test.cpp
  workbench/appraisal_test.cpp workbench/history_test.cpp workbench/reserved_test.cpp workbench/session_test.cpp
  cli/cli_test.cpp cli/method_test.cpp cli/project_test.cpp cli/semantic_test.cpp)
target_link_libraries(limpid-tests PRIVATE limpid_test_support nlohmann_json::nlohmann_json)
add_dependencies(limpid-tests limpid limpid-editor)

add_executable(limpid-editor-tests editor/canvas_test.cpp editor/story_test.cpp editor/study_test.cpp editor/views_test.cpp)
target_link_libraries(limpid-editor-tests PRIVATE limpid_test_support limpid_robot)

foreach(tests limpid-tests limpid-editor-tests)
  catch_discover_tests(${tests} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=300")
endforeach()
