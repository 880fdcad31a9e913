add_executable(olc-worker main.cpp answers.cpp channel.cpp interceptor.cpp libc_hooks.cpp scratch_directory.cpp
               ${PROJECT_SOURCE_DIR}/support/file.cpp ${PROJECT_SOURCE_DIR}/support/spawn.cpp)
if(OLC_WITH_HIP)
    target_sources(olc-worker PRIVATE hiprtc.cpp comgr.cpp comgr_files.cpp pch_trim.cpp)
endif()
if(OLC_WITH_CUDA)
    target_sources(olc-worker PRIVATE nvrtc.cpp)
endif()
target_include_directories(olc-worker PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR})
target_link_libraries(olc-worker PRIVATE olc_vendor_headers ${CMAKE_DL_LIBS})
# A compiler may bring a newer libstdc++ than the system's. With none loaded yet, it gets its own.
target_link_options(olc-worker PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
# This exports the hooks, which alone are not hidden.
set_target_properties(olc-worker PROPERTIES ENABLE_EXPORTS ON
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/olc)
