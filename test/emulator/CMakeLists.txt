if(NOT OLC_WITH_HIP)
    return()
endif()

# Older ones cannot read gfx942 and gfx11.
find_program(OLC_TEST_DISASSEMBLER NAMES llvm-objdump-19 llvm-objdump-20 llvm-objdump-21
             DOC "llvm-objdump 19 or later, for the emulator")

add_library(olc_emulator STATIC addressing.cpp atomics.cpp comparisons.cpp control.cpp cross_lane.cpp disassembly.cpp
            dispatch.cpp image.cpp instruction_set.cpp integers.cpp loads_and_stores.cpp numbers.cpp operands.cpp
            packed.cpp parse.cpp reals.cpp scalars.cpp shared_memory.cpp spelling.cpp wave.cpp)
target_include_directories(olc_emulator PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(olc_emulator PUBLIC OLC_DISASSEMBLER="${OLC_TEST_DISASSEMBLER}")
# An instruction that rounds twice must do so here too.
target_compile_options(olc_emulator PRIVATE -ffp-contract=off)

olc_add_test(emulator_test faults_test.cpp instructions_test.cpp LABELS emulated)
target_link_libraries(emulator_test PRIVATE olc_hip_stand_in)

# A sanitizer's run-time library refuses to come after one that is preloaded.
if(OLC_SANITIZE)
    return()
endif()

# Runs a program that knows nothing of the emulator on each hipRTC with each width of wave. It passes if it PRINTS that
# pattern, else if it exits with 0. SEPARATE makes the bounds those of each buffer, not of its pool's arena.
function(olc_add_emulated_tests program)
    cmake_parse_arguments(PARSE_ARGV 1 arg SEPARATE PRINTS ARGUMENTS)
    set(targets gfx90a gfx1030 gfx942 gfx1100)
    set(versions 5 5 6 6)
    foreach(target rocm IN ZIP_LISTS targets versions)
        set(test Emulated.${program}/${target}-rocm${rocm})
        if(NOT OLC_TEST_DISASSEMBLER OR NOT OLC_TEST_HIPRTC_${rocm})
            add_test(NAME ${test} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: it needs llvm-objdump 19 and ROCm ${rocm}")
            set_tests_properties(${test} PROPERTIES LABELS emulated SKIP_REGULAR_EXPRESSION Skipped)
            continue()
        endif()
        add_test(NAME ${test} COMMAND ${program} ${arg_ARGUMENTS})
        set(variables LD_PRELOAD=$<TARGET_FILE:olc_hip_stand_in> OLC_EMULATED_TARGET=${target}
            OLC_HIPRTC_LIBRARY=${OLC_TEST_HIPRTC_${rocm}} OLC_CACHE_DIR=${PROJECT_BINARY_DIR}/test/gpu-cache
            OLC_TEST_REQUIRE_GPU=1 OLC_SEPARATE_ALLOCATIONS=${arg_SEPARATE})
        set_tests_properties(${test} PROPERTIES LABELS emulated TIMEOUT 900 ENVIRONMENT "${variables}")
        if(arg_PRINTS)
            set_tests_properties(${test} PROPERTIES PASS_REGULAR_EXPRESSION "${arg_PRINTS}")
        endif()
    endforeach()
endfunction()

olc_add_emulated_tests(ops_test SEPARATE ARGUMENTS --gtest_filter=Gpu/*:Operations.*)
olc_add_emulated_tests(runtime_gpu_test SEPARATE ARGUMENTS --gtest_filter=Gpu*)
olc_add_emulated_tests(memory_gpu_test ARGUMENTS --gtest_filter=GpuMemory*)
