add_executable(limpid-bench library_speed.cpp)
target_link_libraries(limpid-bench PRIVATE limpid::verbalize)
