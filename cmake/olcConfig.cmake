include("${CMAKE_CURRENT_LIST_DIR}/olcTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/olcFunctions.cmake")
