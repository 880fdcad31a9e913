olc_add_test(compile_test compiler_test.cpp staleness_test.cpp pch_test.cpp worker_test.cpp parsing_test.cpp)

# The reference for pch_test. It is a process of its own because two hipRTCs cannot share one.
add_executable(plain-compile plain_compile.cpp)
target_include_directories(plain-compile PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(plain-compile PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(plain-compile PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "" RUNTIME_OUTPUT_DIRECTORY ${olc_test_dir})
add_dependencies(compile_test plain-compile)
