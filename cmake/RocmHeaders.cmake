# In the order in which olc looks for ROCm's libraries at run time. HINTS come before /usr, where PATHS would come after.
find_path(OLC_HIP_INCLUDE_DIR hip/hiprtc.h HINTS ENV ROCM_PATH ENV HIP_PATH /opt/rocm PATH_SUFFIXES include)
if(OLC_HIP_INCLUDE_DIR)
    find_path(OLC_COMGR_INCLUDE_DIR NAMES amd_comgr/amd_comgr.h amd_comgr.h HINTS ${OLC_HIP_INCLUDE_DIR})
endif()
