olc_add_test(grid_test grid_test.cpp no_gpu_test.cpp installation_test.cpp)

if(OLC_WITH_HIP)
    olc_add_test(runtime_test handle_test.cpp kernel_cache_test.cpp launch_test.cpp program_test.cpp stream_test.cpp
                 capture_test.cpp contracts_test.cpp variables_test.cpp LABELS quick)
    target_link_libraries(runtime_test PRIVATE olc_hip_stand_in)
endif()

if(OLC_WITH_CUDA)
    add_library(olc_old_cuda_driver SHARED old_cuda_driver.cpp)
    set_target_properties(olc_old_cuda_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default
                          LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(olc_old_cuda_driver PRIVATE olc_vendor_headers)
    olc_add_test(old_driver_test old_driver_test.cpp)
    # An RPATH, so that a real driver on LD_LIBRARY_PATH does not come first.
    target_link_libraries(old_driver_test PRIVATE -Wl,--no-as-needed,--disable-new-dtags olc_old_cuda_driver)
endif()

olc_add_test(runtime_gpu_test gpu_test.cpp headers_gpu_test.cpp $<$<BOOL:${OLC_WITH_CUDA}>:cuda_test.cpp>)
if(OLC_WITH_CUDA)
    add_dependencies(runtime_gpu_test older_nvrtc)
endif()
