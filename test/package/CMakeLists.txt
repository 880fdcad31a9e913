if(NOT OLC_SANITIZE)
    add_test(NAME Package.AConsumerUsesTheMovedTree COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh tree ${PROJECT_BINARY_DIR})
    set_tests_properties(Package.AConsumerUsesTheMovedTree PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
endif()

# check.sh builds the consumer as a project of its own. This copy is for the warnings and the linters.
add_library(consumer_lint OBJECT ${PROJECT_SOURCE_DIR}/examples/consumer/main.cpp)
target_link_libraries(consumer_lint PRIVATE olc::olc)
