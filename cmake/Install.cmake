include(CMakePackageConfigHelpers)

# Each path in the installed tree is relative to another, so the tree can be moved.
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pkgconfig_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
set_target_properties(olc-compile olc-cache PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/olc)
install(TARGETS olc olc-compile olc-cache olc-run EXPORT olcTargets)
install(TARGETS olc-worker olc-broker olc-drop-in DESTINATION ${CMAKE_INSTALL_LIBDIR}/olc)
install(DIRECTORY include/olc TYPE INCLUDE)
install(EXPORT olcTargets NAMESPACE olc:: DESTINATION ${package_dir})
write_basic_package_version_file(olcConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/olcConfig.cmake cmake/olcFunctions.cmake cmake/olcEmbed.cmake cmake/embedded_kernels.cpp.in
              ${PROJECT_BINARY_DIR}/olcConfigVersion.cmake
        DESTINATION ${package_dir})
configure_file(cmake/olc.pc.in olc.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/olc.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES LICENSE README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB)
    set(CPACK_PACKAGE_CONTACT "The olc authors")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION devel)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
    # Loaded at run time, so the scan of linked libraries misses them, and an NVIDIA machine can do without.
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libamdhip64-5, libhiprtc-builtins5, libamd-comgr2")
    include(CPack)
endif()
