find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

limpid_folder(workbench
  SOURCES
    appraisal.cpp arrangement.cpp commands.cpp dataset.cpp edits.cpp fragment.cpp home.cpp learning.cpp model_tables.cpp
    portrait.cpp project.cpp project_file.cpp selection.cpp session.cpp state.cpp study_work.cpp suggestions.cpp what_if.cpp
  PUBLIC limpid::files limpid::verbalize limpid::report Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json)
