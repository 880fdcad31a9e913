#pragma once

#include "src/worker/interceptor.hpp"
#include "support/shared_library.hpp"

namespace olc::worker {

/// Asks a compiled program all that a verbatim command wants to know. `prefix` starts the names of the API's functions,
/// and `status` is the compile's.
protocol::Outcome AnswersOf(const SharedLibrary& library, const std::string& prefix, void* program, int status,
                            const protocol::Command& command, const Interceptor& interceptor);

/// Changes the log in both of the places where `outcome` has it.
void EditLog(protocol::Outcome& outcome, const std::function<void(std::string&)>& edit);

/// A command's headers as the arrays that the compilers take.
struct HeaderArrays {
    explicit HeaderArrays(const protocol::Command& command);

    int count;
    std::vector<const char*> texts, names;
};

}  // namespace olc::worker
