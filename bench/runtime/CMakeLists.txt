# The baselines are the CUDA driver's own calls.
if(OLC_WITH_CUDA)
    olc_add_bench(olc-bench-runtime main.cpp launch.cpp load.cpp pool.cpp)
endif()
