olc_add_bench(bench-compile compile.cpp)
add_dependencies(bench-compile olc-compile olc-run bench-plain)
target_link_libraries(bench-compile PRIVATE Boost::filesystem)

# The baseline links no part of olc.
add_executable(bench-plain plain.cpp)
target_include_directories(bench-plain PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(bench-plain PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# Filling a cache with 100,000 entries by compiling would take an hour, so this one reaches inside.
add_executable(bench-fill fill.cpp)
target_link_libraries(bench-fill PRIVATE olc_core)

olc_add_bench(bench-cache cache.cpp)
add_dependencies(bench-cache olc-compile olc-cache bench-plain bench-fill)
target_link_libraries(bench-cache PRIVATE Boost::filesystem)
add_dependencies(bench-compile bench-fill)
