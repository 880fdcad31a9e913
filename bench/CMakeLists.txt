find_package(benchmark REQUIRED)

# Benchmarks call the shared library, as users do.
function(olc_add_bench name)
    add_executable(${name} ${ARGN})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_definitions(${name} PRIVATE OLC_BENCH_DIR="${PROJECT_SOURCE_DIR}/bench")
    target_link_libraries(${name} PRIVATE olc::olc olc_vendor_headers fmt::fmt benchmark::benchmark Threads::Threads
                          ${CMAKE_DL_LIBS})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
