if(NOT OLC_WITH_HIP)
    return()
endif()

file(STRINGS ${OLC_HIP_INCLUDE_DIR}/hip/hip_version.h hip_major REGEX "define HIP_VERSION_MAJOR")
string(REGEX MATCH "[0-9]+" hip_major "${hip_major}")

# It has the real runtime's soname, so in a test that links it olc finds it as it would find an app's own copy.
# Its folder is on no search path, which keeps it from the compilers.
add_library(olc_hip_stand_in SHARED devices.cpp launches.cpp memory.cpp modules.cpp streams.cpp)
set_target_properties(olc_hip_stand_in PROPERTIES OUTPUT_NAME amdhip64 SOVERSION ${hip_major}
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} CXX_VISIBILITY_PRESET default)
target_include_directories(olc_hip_stand_in PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_options(olc_hip_stand_in PRIVATE -O0)
target_link_libraries(olc_hip_stand_in PUBLIC olc_vendor_headers olc_emulator PRIVATE nlohmann_json::nlohmann_json)
