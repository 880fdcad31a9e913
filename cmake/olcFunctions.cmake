function(_olc_embed output template base files)
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/olcEmbed.cmake")
    add_custom_command(
        OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DTEMPLATE=${template}" "-DBASE=${base}" "-DFILES=${files}"
                -P "${script}"
        DEPENDS ${files} "${template}" "${script}"
        COMMENT "Embedding kernel sources"
        VERBATIM)
    set_source_files_properties("${output}" PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-Wno-overlength-strings>)
endfunction()

# olc_embed_kernels(<target> [BASE_DIR <dir>] FILES <file>...)
#
# Compiles kernel sources and headers into <target>. They register themselves at start-up under their paths relative to
# BASE_DIR, which defaults to the current source directory.
function(olc_embed_kernels target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "BASE_DIR" "FILES")
    if(NOT arg_FILES OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: olc_embed_kernels(<target> [BASE_DIR <dir>] FILES <file>...)")
    endif()
    get_filename_component(base "${arg_BASE_DIR}" ABSOLUTE)
    set(files "")
    foreach(path IN LISTS arg_FILES)
        get_filename_component(path "${path}" ABSOLUTE)
        list(APPEND files "${path}")
    endforeach()
    string(MD5 id "${files}")
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${target}_olc_kernels_${id}.cpp")
    _olc_embed("${output}" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded_kernels.cpp.in" "${base}" "${files}")
    # A linker leaves out the members of a static library that nothing calls, so its users compile the file instead.
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "STATIC_LIBRARY")
        add_library(${target}_olc_kernels_${id} OBJECT "${output}")
        set_target_properties(${target}_olc_kernels_${id} PROPERTIES POSITION_INDEPENDENT_CODE ON)
        target_link_libraries(${target}_olc_kernels_${id} PRIVATE olc::olc)
        add_dependencies(${target} ${target}_olc_kernels_${id})
        target_link_libraries(${target} INTERFACE $<BUILD_INTERFACE:$<TARGET_OBJECTS:${target}_olc_kernels_${id}>>)
    else()
        target_sources(${target} PRIVATE "${output}")
    endif()
endfunction()

# olc_prewarm(<name> MANIFEST <file> OUTPUT <bundle> [ARCH <target>...] [BUILTIN])
#
# Adds the build target <name>, which compiles the manifest into a sealed bundle. The bundle is made again when the
# manifest, a source, a header or the compiler changes.
function(olc_prewarm name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "BUILTIN" "MANIFEST;OUTPUT" "ARCH")
    if(NOT arg_MANIFEST OR NOT arg_OUTPUT OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: olc_prewarm(<name> MANIFEST <file> OUTPUT <bundle> [ARCH <target>...] [BUILTIN])")
    endif()
    get_filename_component(manifest "${arg_MANIFEST}" ABSOLUTE)
    get_filename_component(bundle "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    set(work "${CMAKE_CURRENT_BINARY_DIR}/${name}.olc")
    list(TRANSFORM arg_ARCH PREPEND "--arch=" OUTPUT_VARIABLE options)
    if(arg_BUILTIN)
        list(APPEND options --builtin)
    endif()
    # A cache of its own, emptied first, makes the bundle hold this manifest's programs and nothing else.
    set(isolated "${CMAKE_COMMAND}" -E env "OLC_CACHE_DIR=${work}/cache" OLC_CACHE_MODE=local OLC_CACHE_MAX_SIZE=1T
                 OLC_CACHE_BUNDLES= OLC_DISABLE_CACHE= OLC_RECORD=)
    add_custom_command(
        OUTPUT "${bundle}"
        COMMAND ${isolated} $<TARGET_FILE:olc::olc-cache> clear
        COMMAND ${isolated} $<TARGET_FILE:olc::olc-compile> --manifest "${manifest}" ${options}
                --depfile "${work}/sources.d" --depfile-target "${bundle}" --depfile-style ninja
        COMMAND ${isolated} $<TARGET_FILE:olc::olc-cache> export "${bundle}"
        DEPENDS "${manifest}" olc::olc-compile olc::olc-cache
        DEPFILE "${work}/sources.d"
        COMMENT "Warming ${arg_OUTPUT}"
        VERBATIM)
    add_custom_target(${name} ALL DEPENDS "${bundle}")
endfunction()
