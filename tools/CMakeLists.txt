# The tools use the public API alone.
foreach(tool compile cache)
    file(GLOB sources CONFIGURE_DEPENDS ${tool}/*.cpp)
    add_executable(olc-${tool} ${sources})
    add_executable(olc::olc-${tool} ALIAS olc-${tool})
    target_include_directories(olc-${tool} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_definitions(olc-${tool} PRIVATE OLC_VERSION="${PROJECT_VERSION}")
    target_link_libraries(olc-${tool} PRIVATE olc::olc CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
endforeach()
