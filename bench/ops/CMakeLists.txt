# beside_pytorch.py loads this, so that both libraries are timed in one process on the same memory.
add_library(olc_ops_binding MODULE binding.cpp)
target_include_directories(olc_ops_binding PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(olc_ops_binding PRIVATE olc::olc fmt::fmt)

if(OLC_WITH_CUDA)
    olc_add_bench(bench_ops_calls calls.cpp)
endif()
