#pragma once

#include <atomic>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <olc/code_object.hpp>
#include <olc/error.hpp>
#include <olc/options.hpp>

namespace olc {

/// The setting in which an app called hipRTC or NVRTC itself, as under olc-run.
struct VendorCall {
    std::string library;                     ///< the compiler's path
    std::string comgr{};                     ///< the one that hipRTC has loaded, if that is known
    std::string directory{};                 ///< what relative paths start from, if not the current directory
    std::vector<std::string> environment{};  ///< NAME=value for each variable that the compiler reads
};

struct CompileRequest {
    /// A registered source, a file (as given, or on the kernel path) or a built-in kernel. With `text`, only a name.
    std::string source;
    /// `gfx90a`, `gfx90a:xnack-`, `sm_90`. May be empty if `params` name one.
    std::string target{};
    /// Compiler options, split as a shell would split them.
    std::string params{};
    /// Kernels that the result must hold. Template instances exist only if they are listed.
    std::vector<std::string> kernels{};

    /// The source itself, and headers by name, where they are not to be looked up.
    std::optional<std::string> text{};
    std::map<std::string, std::string> headers{};
    /// Lets cached code for `gfx90a` serve a request for `gfx90a:xnack-`, as a device would. For a chip that NVRTC does
    /// not know, the result is code for an earlier one: a cubin within its generation, else PTX.
    bool accept_compatible_target = false;
    /// Hands the source's name, `text`, `headers`, `params` and `kernels` to that compiler as they are, with no option
    /// or header of olc's. `target` then replaces the one in `params`.
    std::optional<VendorCall> verbatim{};
};

struct CompilerStatistics {
    std::uint64_t compiled = 0, cached = 0, failed = 0;
    std::uint64_t compiled_with_pch = 0, workers_started = 0;
    std::uint64_t pchs_built = 0;  ///< precompiled headers, those under way too
};

/// Turns source into code objects through the cache. It needs no GPU.
///
/// Thread-safe, and usable in a child after fork(), though futures from before the fork never finish there.
class OLC_API Compiler {
public:
    /// Throws if an option or an OLC_ variable has a bad value.
    explicit Compiler(const CompilerOptions& options = {});
    Compiler(Compiler&&) noexcept;
    Compiler& operator=(Compiler&&) noexcept;
    /// Waits for the work in hand; call Cancel first to drop it.
    ~Compiler();

    /// Another Compiler with the same cache, workers and statistics, whose requests are cancelled apart from this
    /// one's. Of those that share, only the last to be destroyed waits.
    Compiler Share() const;

    /// Goes ahead of all asynchronous work that has not started.
    CodeObject Compile(const CompileRequest& request) const;
    /// Compiles in parallel and finishes them all, then throws the first error if there was one.
    std::vector<CodeObject> CompileBatch(const std::vector<CompileRequest>& requests) const;

    /// A request's source is read before these return, and its headers on disk when it is compiled.
    /// Each error arrives through its own future.
    std::future<CodeObject> CompileAsync(const CompileRequest& request) const;
    std::vector<std::future<CodeObject>> CompileBatchAsync(const std::vector<CompileRequest>& requests) const;

    /// Fails each request that is not finished yet. Later ones run as usual.
    void Cancel() const;
    /// The files that a request reads, for a build system to watch. It is compiled first unless it is cached.
    std::vector<std::string> Dependencies(const CompileRequest& request) const;
    CompilerStatistics Statistics() const;

private:
    class Impl;
    explicit Compiler(std::shared_ptr<Impl> impl);

    std::shared_ptr<Impl> impl_;
    std::shared_ptr<std::atomic<std::uint64_t>> cancels_;
};

}  // namespace olc
