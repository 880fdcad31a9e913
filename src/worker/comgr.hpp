#pragma once

#include <string>
#include <string_view>
#include <vector>

#if __has_include(<amd_comgr/amd_comgr.h>)
#include <amd_comgr/amd_comgr.h>
#else
#include <amd_comgr.h>
#endif

#include "support/shared_library.hpp"

namespace olc::worker {

/// The library below hipRTC, for the two things that hipRTC cannot do.
class Comgr {
public:
    explicit Comgr(const std::string& path) : api_{SharedLibrary(path)} {}

    /// Throws for a target or feature that this compiler does not know. hipRTC would crash on it.
    void CheckTarget(const std::string& target) const;
    /// Runs the front end on `source`, which may include `header`, and returns what that writes.
    std::string RunFrontEnd(const std::string& target, const std::vector<std::string>& arguments,
                            std::string_view source, const char* header_name, std::string_view header) const;

private:
    struct Api {
        SharedLibrary library;
        OLC_IMPORT(amd_comgr_get_isa_count);
        OLC_IMPORT(amd_comgr_get_isa_name);
        OLC_IMPORT(amd_comgr_get_isa_metadata);
        OLC_IMPORT(amd_comgr_destroy_metadata);
        OLC_IMPORT(amd_comgr_create_data);
        OLC_IMPORT(amd_comgr_release_data);
        OLC_IMPORT(amd_comgr_set_data);
        OLC_IMPORT(amd_comgr_set_data_name);
        OLC_IMPORT(amd_comgr_get_data);
        OLC_IMPORT(amd_comgr_create_data_set);
        OLC_IMPORT(amd_comgr_destroy_data_set);
        OLC_IMPORT(amd_comgr_data_set_add);
        OLC_IMPORT(amd_comgr_action_data_get_data);
        OLC_IMPORT(amd_comgr_create_action_info);
        OLC_IMPORT(amd_comgr_destroy_action_info);
        OLC_IMPORT(amd_comgr_action_info_set_isa_name);
        OLC_IMPORT(amd_comgr_action_info_set_language);
        OLC_IMPORT(amd_comgr_action_info_set_option_list);
        OLC_IMPORT(amd_comgr_do_action);
    } api_;
};

}  // namespace olc::worker
