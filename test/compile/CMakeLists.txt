olc_add_test(compile_test compiler_test.cpp dialect_test.cpp parameters_test.cpp parsing_test.cpp recording_test.cpp
             staleness_test.cpp toolchain_test.cpp worker_test.cpp LABELS quick)
olc_add_test(headers_test differential_test.cpp headers_test.cpp pch_test.cpp)

# The vendor's own answer. It is a process of its own because two hipRTCs cannot share one.
add_executable(plain-compile plain_compile.cpp)
target_include_directories(plain-compile PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(plain-compile PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(plain-compile PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "" RUNTIME_OUTPUT_DIRECTORY ${olc_test_dir})
add_dependencies(compile_test plain-compile olc-compile olc-cache)
add_dependencies(headers_test plain-compile olc-compile)

if(OLC_WITH_CUDA)
    foreach(double unobservable_nvrtc older_nvrtc)
        add_library(${double} MODULE altered_nvrtc.cpp)
        target_link_libraries(${double} PRIVATE olc_vendor_headers ${CMAKE_DL_LIBS})
        target_compile_definitions(${double} PRIVATE OLC_TEST_NVRTC="${OLC_TEST_NVRTC}")
        set_target_properties(${double} PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "" CXX_VISIBILITY_PRESET default
                              LIBRARY_OUTPUT_DIRECTORY ${olc_test_dir})
    endforeach()
    target_compile_definitions(older_nvrtc PRIVATE OLC_NEWEST_TARGET=86)
    add_dependencies(compile_test unobservable_nvrtc)
endif()

# It replaces operator new and parts of the C library, so it is a program of its own.
olc_add_test(lifetime_test lifetime_test.cpp scarcity.cpp LABELS quick)
