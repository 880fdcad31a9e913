cmake_minimum_required(VERSION 3.21)
project(olc VERSION 0.1.0 DESCRIPTION "Run-time GPU kernel compiler and cache" LANGUAGES C CXX)

option(OLC_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(OLC_WARNINGS_AS_ERRORS "Treat warnings as errors" OFF)
option(OLC_WITH_HIP "Build the AMD back ends if HIP's headers are found" ON)
option(OLC_WITH_CUDA "Build the NVIDIA back ends if CUDA's headers are found" ON)
set(OLC_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The build tree has the shape of an installed one, because the library finds its worker beside itself.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${OLC_WARNINGS_AS_ERRORS}>:-Werror>)
# GCC 12 sees overlaps and uninitialised bytes that are not there in std::string's own code.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/olcFunctions.cmake)

# The worker comes before the sanitizer flags: it hosts the vendors' compilers, which are not clean under them.
add_subdirectory(src/worker)
if(OLC_SANITIZE)
    add_compile_options(-fsanitize=${OLC_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${OLC_SANITIZE})
endif()

include(cmake/Library.cmake)
if(OLC_WITH_HIP)
    include(cmake/StandardLibrary.cmake)
endif()
add_subdirectory(src/drop_in)
add_subdirectory(tools)
include(cmake/Install.cmake)

if(OLC_BUILD_TESTS)
    enable_testing()
    add_subdirectory(test)
    add_subdirectory(bench)
    add_subdirectory(examples)
endif()
