# `test/fuzz/run` links and runs these. They are compiled here too, so that they keep building and are linted.
add_library(fuzz_targets OBJECT bundle.cpp code_object.cpp no_checksum.cpp remote_entry.cpp)
target_link_libraries(fuzz_targets PRIVATE olc_core)
