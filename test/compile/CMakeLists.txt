olc_add_test(compile_test compiler_test.cpp differential_test.cpp dialect_test.cpp headers_test.cpp parsing_test.cpp
             pch_test.cpp recording_test.cpp staleness_test.cpp worker_test.cpp)

# The vendor's own answer. It is a process of its own because two hipRTCs cannot share one.
add_executable(plain-compile plain_compile.cpp)
target_include_directories(plain-compile PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(plain-compile PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(plain-compile PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "" RUNTIME_OUTPUT_DIRECTORY ${olc_test_dir})
add_dependencies(compile_test plain-compile olc-compile olc-cache)

if(OLC_WITH_CUDA)
    add_library(unobservable_nvrtc MODULE unobservable_nvrtc.cpp)
    target_link_libraries(unobservable_nvrtc PRIVATE olc_vendor_headers ${CMAKE_DL_LIBS})
    target_compile_definitions(unobservable_nvrtc PRIVATE OLC_TEST_NVRTC="${OLC_TEST_NVRTC}")
    set_target_properties(unobservable_nvrtc PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "" CXX_VISIBILITY_PRESET default
                          LIBRARY_OUTPUT_DIRECTORY ${olc_test_dir})
    add_dependencies(compile_test unobservable_nvrtc)
endif()
