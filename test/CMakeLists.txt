find_package(GTest REQUIRED)
include(GoogleTest)

find_file(OLC_TEST_HIPRTC_5 libamdhip64.so.5 PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} DOC "ROCm 5.2's hipRTC")
find_file(OLC_TEST_HIPRTC_6 libhiprtc.so.6 PATHS ${PROJECT_SOURCE_DIR}/.deps/rocm-6.3/lib /opt/rocm/lib
          DOC "ROCm 6.3's hipRTC")
find_file(OLC_TEST_NVRTC NAMES libnvrtc.so.13 libnvrtc.so.12 PATHS ${OLC_CUDA_INCLUDE_DIR}/../lib64 DOC "NVRTC")
find_file(OLC_TEST_NVRTC_12 libnvrtc.so.12 PATHS ${PROJECT_SOURCE_DIR}/.deps/nvrtc-12.9/lib NO_DEFAULT_PATH
          DOC "conda-forge's NVRTC 12.9")

# A program that links the library's objects looks for the worker beside itself.
set(olc_test_dir ${PROJECT_BINARY_DIR}/test/bin)
file(MAKE_DIRECTORY ${olc_test_dir})
file(CREATE_LINK ../../lib/olc ${olc_test_dir}/olc SYMBOLIC)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(olc_test_support STATIC ${support_sources})
target_link_libraries(olc_test_support PUBLIC olc_core GTest::gmock)
target_compile_definitions(olc_test_support PRIVATE OLC_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           OLC_BINARY_DIR="${PROJECT_BINARY_DIR}"
                           OLC_TEST_HIPRTC_5="$<$<BOOL:${OLC_WITH_HIP}>:${OLC_TEST_HIPRTC_5}>"
                           OLC_TEST_HIPRTC_6="$<$<BOOL:${OLC_WITH_HIP}>:${OLC_TEST_HIPRTC_6}>"
                           OLC_TEST_NVRTC="$<$<BOOL:${OLC_WITH_CUDA}>:${OLC_TEST_NVRTC}>"
                           OLC_TEST_NVRTC_12="$<$<BOOL:${OLC_WITH_CUDA}>:${OLC_TEST_NVRTC_12}>")

# The programs with the label "quick", which CI also runs under the sanitizers.
add_custom_target(quick_tests)

function(olc_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" LABELS "")
    add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
    target_link_libraries(${name} PRIVATE olc_core olc_test_support GTest::gtest_main)
    # Optimising the tests themselves would double their build time.
    target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${olc_test_dir})
    add_dependencies(${name} olc-worker)
    if(arg_LABELS)
        set(label LABELS ${arg_LABELS})
    endif()
    if(arg_LABELS STREQUAL quick)
        add_dependencies(quick_tests ${name})
    endif()
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 600
                         ${label})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
