#include "src/worker/answers.hpp"

namespace olc::worker {

protocol::Outcome AnswersOf(const SharedLibrary& library, const std::string& prefix, void* program, int status,
                            const protocol::Command& command, const Interceptor& interceptor) {
    using Status = protocol::Outcome::Status;
    protocol::Outcome outcome{.status = status == 0 ? Status::Done : Status::Failed,
                              .answers = {status},
                              .was_observed = interceptor.SawReads(),
                              .needs_app = interceptor.NeedsApp()};
    for (const auto& name : command.outputs) {
        const auto getter = prefix + "Get" + name;
        std::size_t size = 0;
        Answers::Output output{name,
                               library.Require<int(void*, std::size_t*)>((getter + "Size").c_str())(program, &size)};
        output.bytes.resize(output.size_status == 0 ? size : 0);
        output.status = library.Require<int(void*, char*)>(getter.c_str())(program, output.bytes.data());
        if (name == Answers::kLog) outcome.log = output.bytes.substr(0, output.bytes.find('\0'));
        outcome.answers.outputs.push_back(std::move(output));
    }
    const auto get_symbol = library.Require<int(void*, const char*, const char**)>((prefix + "GetLoweredName").c_str());
    for (const auto& expression : command.instances) {
        const char* symbol = nullptr;
        const int found = get_symbol(program, expression.c_str(), &symbol);
        outcome.answers.symbols.push_back({expression, found, found == 0 && symbol ? symbol : ""});
    }
    return outcome;
}

void EditLog(protocol::Outcome& outcome, const std::function<void(std::string&)>& edit) {
    edit(outcome.log);
    for (auto& output : outcome.answers.outputs) {
        if (output.name == Answers::kLog) edit(output.bytes);
    }
}

HeaderArrays::HeaderArrays(const protocol::Command& command) : count(static_cast<int>(command.headers.size())) {
    for (const auto& [name, text] : command.headers) {
        names.push_back(name.c_str());
        texts.push_back(text.c_str());
    }
}

}  // namespace olc::worker
