#pragma once

#include "src/compile/installation.hpp"
#include "src/compile/options.hpp"
#include "src/compile/protocol.hpp"
#include "src/config/settings.hpp"
#include "src/object/formats.hpp"
#include "src/source/snapshot.hpp"

namespace olc {

/// The library's half of a compiler back end: all that can be known of a compiler without loading it. Thread-safe.
class Toolchain {
public:
    struct Traits {
        Vendor vendor;
        const char* header_folder;
        bool toolkit_needs_stand_ins;
        SnapshotStyle style;
        std::vector<std::string> environment{};  ///< the variables that change its output
    };

    Toolchain(Traits traits, Installation installation, cache::BinaryCache& cache);
    Toolchain(const Toolchain&) = delete;
    Toolchain& operator=(const Toolchain&) = delete;
    virtual ~Toolchain() = default;

    const Traits& GetTraits() const { return traits_; }
    const Installation& GetInstallation() const { return installation_; }
    const Digest& Identity() const { return identity_; }
    SystemHeaders& Headers() { return headers_; }
    /// False once a library has been replaced on disk: what it builds then must not go under this identity.
    bool IsUnchanged() const;
    bool IsOwnIncludeDirectory(const std::string& directory) const;

    /// `options`, less their macros, as this compiler spells them.
    virtual std::vector<std::string> Arguments(const Options& options) const = 0;
    /// Whether the built-in header must see `macro`. All others are defined after it, where they cannot break it.
    virtual bool BuiltinHeaderReactsTo(std::string_view macro) = 0;
    /// Adds what depends on the program itself.
    virtual void Complete(protocol::Job& job, const SourceTree& tree, const Digest& key) const = 0;
    /// The job that precompiles the built-in header for `compile`, if this compiler's can be kept across processes.
    virtual std::optional<protocol::Job> PrecompileJob(const protocol::Job& compile) = 0;
    /// Reads a finished compile. Leaves each instance's symbol in `outcome`.
    virtual CodeObject::Contents Interpret(protocol::Outcome& outcome, std::size_t instance_count) const = 0;

protected:
    static bool IsReservedName(std::string_view name);

private:
    std::vector<std::optional<FileStamp>> Stamps() const;

    const Traits traits_;
    const Installation installation_;
    const std::vector<std::optional<FileStamp>> stamps_;
    const Digest identity_;
    SystemHeaders headers_;
};

std::unique_ptr<Toolchain> FindHipToolchain(const Settings& settings, cache::BinaryCache& cache);
std::unique_ptr<Toolchain> FindCudaToolchain(const Settings& settings, cache::BinaryCache& cache);

/// Finds each vendor's compiler when it is first needed. Thread-safe.
class Toolchains {
public:
    Toolchains(const Settings& settings, cache::BinaryCache& cache) : settings_(settings), cache_(cache) {}

    Toolchain& For(Vendor vendor);

private:
    const Settings& settings_;
    cache::BinaryCache& cache_;
    std::mutex mutex_;
    std::unique_ptr<Toolchain> hip_, cuda_;
};

}  // namespace olc
