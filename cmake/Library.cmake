file(GLOB_RECURSE olc_sources CONFIGURE_DEPENDS support/*.cpp cache/*.cpp src/*.cpp)
list(FILTER olc_sources EXCLUDE REGEX "/src/(worker|drop_in)/")
if(NOT OLC_WITH_HIP)
    list(FILTER olc_sources EXCLUDE REGEX "/src/device/hip/")
endif()
if(NOT OLC_WITH_CUDA)
    list(FILTER olc_sources EXCLUDE REGEX "/src/device/cuda/")
endif()

file(GLOB_RECURSE olc_kernels CONFIGURE_DEPENDS kernels/*)
_olc_embed(${PROJECT_BINARY_DIR}/builtin_files.cpp ${PROJECT_SOURCE_DIR}/cmake/builtin_files.cpp.in
           ${PROJECT_SOURCE_DIR}/kernels "${olc_kernels}")

# The tests link these objects directly, to reach what the shared library hides.
add_library(olc_core OBJECT ${olc_sources} ${PROJECT_BINARY_DIR}/builtin_files.cpp)
target_include_directories(olc_core PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR})
target_link_libraries(olc_core PUBLIC olc_vendor_headers Boost::filesystem SQLite::SQLite3 OpenSSL::Crypto fmt::fmt
                      nlohmann_json::nlohmann_json PkgConfig::OLC_LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})

add_library(olc SHARED)
add_library(olc::olc ALIAS olc)
target_link_libraries(olc PRIVATE $<BUILD_INTERFACE:olc_core>)
target_include_directories(olc PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(olc PUBLIC cxx_std_17)
target_link_options(olc PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map LINKER:--as-needed
                    LINKER:-Bsymbolic-functions)
set_target_properties(olc PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_dependencies(olc olc-worker)
