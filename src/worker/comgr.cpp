#include "src/worker/comgr.hpp"

#include "src/worker/backend.hpp"

namespace olc::worker {
namespace {

constexpr std::string_view kIsaPrefix = "amdgcn-amd-amdhsa--";

void Check(amd_comgr_status_t status) {
    if (status != AMD_COMGR_STATUS_SUCCESS) throw Error("comgr failed with status " + std::to_string(status));
}

template <class Object>
struct Owned {
    explicit Owned(amd_comgr_status_t (*release_object)(Object)) : release(release_object) {}
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;
    ~Owned() {
        if (object.handle != 0) release(object);
    }

    amd_comgr_status_t (*release)(Object);
    Object object{};
};

}  // namespace

void Comgr::CheckTarget(const std::string& target) const {
    const auto processor = target.substr(0, target.find(':'));
    std::size_t count = 0;
    Check(api_.amd_comgr_get_isa_count(&count));
    std::string known;
    for (std::size_t index = 0; index < count; ++index) {
        const char* name = nullptr;
        Check(api_.amd_comgr_get_isa_name(index, &name));
        known += ' ' + std::string(name).substr(kIsaPrefix.size());
    }
    if ((known + ' ').find(' ' + processor + ' ') == std::string::npos) {
        throw Error("the installed hipRTC does not know target " + processor +
                    ", which may need a newer ROCm; it knows" + known);
    }
    if (processor == target) return;
    Owned metadata(api_.amd_comgr_destroy_metadata);
    if (api_.amd_comgr_get_isa_metadata((std::string(kIsaPrefix) + target).c_str(), &metadata.object) !=
        AMD_COMGR_STATUS_SUCCESS) {
        throw Error("target " + target + " names a feature that " + processor + " does not have");
    }
}

std::string Comgr::RunFrontEnd(const std::string& target, const std::vector<std::string>& arguments,
                               std::string_view source, const char* header_name, std::string_view header) const {
    Owned inputs(api_.amd_comgr_destroy_data_set), outputs(api_.amd_comgr_destroy_data_set);
    Check(api_.amd_comgr_create_data_set(&inputs.object));
    Check(api_.amd_comgr_create_data_set(&outputs.object));
    const auto add_input = [&](amd_comgr_data_kind_t kind, const char* name, std::string_view text) {
        Owned data(api_.amd_comgr_release_data);
        Check(api_.amd_comgr_create_data(kind, &data.object));
        Check(api_.amd_comgr_set_data(data.object, text.size(), text.data()));
        Check(api_.amd_comgr_set_data_name(data.object, name));
        Check(api_.amd_comgr_data_set_add(inputs.object, data.object));
    };
    add_input(AMD_COMGR_DATA_KIND_SOURCE, "olc-program", source);
    add_input(AMD_COMGR_DATA_KIND_INCLUDE, header_name, header);

    Owned action(api_.amd_comgr_destroy_action_info);
    Check(api_.amd_comgr_create_action_info(&action.object));
    Check(api_.amd_comgr_action_info_set_isa_name(action.object, (std::string(kIsaPrefix) + target).c_str()));
    Check(api_.amd_comgr_action_info_set_language(action.object, AMD_COMGR_LANGUAGE_HIP));
    Check(api_.amd_comgr_action_info_set_option_list(action.object, Pointers(arguments).data(), arguments.size()));
    Check(
        api_.amd_comgr_do_action(AMD_COMGR_ACTION_COMPILE_SOURCE_TO_BC, action.object, inputs.object, outputs.object));

    Owned output(api_.amd_comgr_release_data);
    Check(api_.amd_comgr_action_data_get_data(outputs.object, AMD_COMGR_DATA_KIND_BC, 0, &output.object));
    std::size_t size = 0;
    Check(api_.amd_comgr_get_data(output.object, &size, nullptr));
    std::string bytes(size, '\0');
    Check(api_.amd_comgr_get_data(output.object, &size, bytes.data()));
    return bytes;
}

}  // namespace olc::worker
