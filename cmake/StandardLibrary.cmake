# Kernels on AMD use libc++'s headers. A copy goes beside the worker, so that a node needs no host compiler, and so that
# the same olc gives the same code and the same keys everywhere.
find_path(OLC_LIBCXX_INCLUDE_DIR __config
          HINTS ${PROJECT_SOURCE_DIR}/.deps/libc++/usr/lib/llvm-15
          /usr/lib/llvm-15
          PATH_SUFFIXES include/c++/v1 c++/v1 DOC "libc++'s headers, for kernels on AMD")
# The wrappers in kernels/amd are written for this release.
if(OLC_LIBCXX_INCLUDE_DIR)
    file(STRINGS ${OLC_LIBCXX_INCLUDE_DIR}/__config libcxx_15 REGEX "define +_LIBCPP_VERSION +15")
endif()
if(NOT libcxx_15)
    unset(OLC_LIBCXX_INCLUDE_DIR CACHE)
    message(FATAL_ERROR "Kernels on AMD need the headers of libc++ 15: install libc++-15-dev, or set "
                        "OLC_LIBCXX_INCLUDE_DIR to the include/c++/v1 of any build of it")
endif()

set(libcxx_copy ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/olc/libc++)
if(NOT OLC_LIBCXX_COPIED_FROM STREQUAL OLC_LIBCXX_INCLUDE_DIR)
    file(REMOVE_RECURSE ${libcxx_copy})
    set(OLC_LIBCXX_COPIED_FROM ${OLC_LIBCXX_INCLUDE_DIR} CACHE INTERNAL "")
endif()
# Its wrappers of C headers would only hide a toolkit's or a user's; olc has its own.
file(GLOB libcxx_files ${OLC_LIBCXX_INCLUDE_DIR}/*)
list(FILTER libcxx_files EXCLUDE REGEX "/([a-z_]*[a-z]\\.h|experimental|ext|module\\.modulemap|__config_site)$")
file(GLOB libcxx_private_headers ${OLC_LIBCXX_INCLUDE_DIR}/__*.h)
file(COPY ${libcxx_files} ${libcxx_private_headers} DESTINATION ${libcxx_copy})
install(DIRECTORY ${libcxx_copy} DESTINATION ${CMAKE_INSTALL_LIBDIR}/olc)
