add_executable(limpid-bench library_speed.cpp)
target_link_libraries(limpid-bench PRIVATE limpid::verbalize)

add_executable(limpid-editor-bench editor_speed.cpp)
target_link_libraries(limpid-editor-bench PRIVATE limpid_robot)

add_executable(limpid-editor-tour editor_tour.cpp)
target_link_libraries(limpid-editor-tour PRIVATE limpid_robot)
