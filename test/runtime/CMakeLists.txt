olc_add_test(grid_test grid_test.cpp no_gpu_test.cpp)

if(OLC_WITH_HIP)
    olc_add_test(runtime_test handle_test.cpp kernel_cache_test.cpp launch_test.cpp program_test.cpp stream_test.cpp)
    target_link_libraries(runtime_test PRIVATE olc_hip_stand_in)
endif()

olc_add_test(runtime_gpu_test gpu_test.cpp $<$<BOOL:${OLC_WITH_CUDA}>:cuda_test.cpp>)
