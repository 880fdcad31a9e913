set(private_dir ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/olc)
set(shared_sources ${PROJECT_SOURCE_DIR}/support/file.cpp ${PROJECT_SOURCE_DIR}/support/spawn.cpp)

add_executable(olc-broker broker_main.cpp ${shared_sources})
target_include_directories(olc-broker PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(olc-broker PRIVATE olc::olc)
set_target_properties(olc-broker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${private_dir} INSTALL_RPATH "$ORIGIN/..")

# It is loaded into any program, so it needs the C library alone, and no sanitizer.
add_library(olc-drop-in MODULE app_compile.cpp broker_link.cpp entry_points.cpp loaded_libraries.cpp programs.cpp
            ${shared_sources})
target_include_directories(olc-drop-in PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
# Its dlsym ends in a tail call, which needs optimisation in any build type.
target_compile_options(olc-drop-in PRIVATE -fno-sanitize=all -O2 -ffunction-sections -fdata-sections)
target_link_options(olc-drop-in PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL
                    LINKER:--gc-sections LINKER:--as-needed LINKER:--no-undefined
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(olc-drop-in PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${private_dir})
add_dependencies(olc-drop-in olc-broker)
