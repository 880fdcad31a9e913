olc_add_test(ops_test layouts.cpp numbers.cpp plan_test.cpp compile_test.cpp math_test.cpp wave_test.cpp
             entrywise_test.cpp reduce_test.cpp copy_test.cpp fused_cg_test.cpp large_test.cpp)

# A program of its own, because the stand-in would hide a real GPU from the others.
if(OLC_WITH_HIP)
    olc_add_test(ops_launch_test launch_test.cpp)
    target_link_libraries(ops_launch_test PRIVATE olc_hip_stand_in)
endif()
