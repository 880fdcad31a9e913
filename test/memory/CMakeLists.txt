olc_add_test(memory_test heap_test.cpp $<$<BOOL:${OLC_WITH_HIP}>:pool_test.cpp> LABELS quick)
if(OLC_WITH_HIP)
    target_link_libraries(memory_test PRIVATE olc_hip_stand_in)
endif()

olc_add_test(memory_gpu_test gpu_test.cpp)

# Thrust needs nvcc for one file, which is not worth enabling CUDA as a language for the whole project.
find_program(OLC_TEST_NVCC nvcc HINTS ${OLC_CUDA_INCLUDE_DIR}/../bin NO_DEFAULT_PATH DOC "For the test of Thrust")
find_library(OLC_TEST_CUDART cudart_static HINTS ${OLC_CUDA_INCLUDE_DIR}/../lib64 DOC "For the test of Thrust")
if(OLC_WITH_CUDA AND OLC_TEST_NVCC AND OLC_TEST_CUDART AND NOT OLC_SANITIZE)
    add_custom_command(
        OUTPUT thrust_user.o
        COMMAND ${OLC_TEST_NVCC} -std=c++17 -arch=compute_75 --Werror all-warnings -Xcompiler -fPIC
                -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/include -MMD -MF thrust_user.d
                -c ${CMAKE_CURRENT_SOURCE_DIR}/thrust_user.cu -o ${CMAKE_CURRENT_BINARY_DIR}/thrust_user.o
        DEPENDS thrust_user.cu
        DEPFILE thrust_user.d)
    target_sources(memory_gpu_test PRIVATE thrust_test.cpp ${CMAKE_CURRENT_BINARY_DIR}/thrust_user.o)
    target_link_libraries(memory_gpu_test PRIVATE ${OLC_TEST_CUDART} rt)
endif()
