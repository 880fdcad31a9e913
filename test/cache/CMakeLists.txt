olc_add_test(cache_test store_test.cpp fault_test.cpp cluster_test.cpp remote_test.cpp tools_test.cpp LABELS quick)
add_dependencies(cache_test olc-compile olc-cache olc-stress)

add_executable(olc-stress stress.cpp)
target_link_libraries(olc-stress PRIVATE olc_core olc_test_support)
set_target_properties(olc-stress PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${olc_test_dir})
