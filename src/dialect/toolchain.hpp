#pragma once

#include <atomic>

#include "src/action/action.hpp"
#include "src/action/system_files.hpp"
#include "src/config/settings.hpp"
#include "src/dialect/installation.hpp"
#include "src/dialect/options.hpp"
#include "src/object/formats.hpp"

namespace olc {

/// Where the compiler finds olc's own headers.
inline constexpr const char* kHeadersRoot = "/.olc/headers/";
/// What the compiler calls the text that it is handed, which leads into the user's source.
inline constexpr const char* kProgramName = "olc-program";

/// The library's half of a compiler back end: all that can be known of a compiler without loading it. Thread-safe.
class Toolchain {
public:
    struct Traits {
        Vendor vendor;
        /// For each kind of IncludeDirectory.
        std::array<const char*, 4> directory_options;
        bool drops_repeated_directories = false;
        /// It precompiles the opening includes by itself, within one worker. A #line among them would stop that.
        bool precompiles_in_worker = false;
        bool maps_debug_paths = false;           ///< so the system's headers can keep olc's names under line info
        std::vector<std::string> environment{};  ///< the variables that change its output
    };

    /// A program as far as it is the same for all compilers.
    struct Outline {
        const Options& options;
        const Action::Input& main;
        std::string_view shown_name;  ///< what __FILE__ is in it
        bool has_standard_library;
        /// Lines that go before the main file: includes of system headers, which may be precompiled, and the rest.
        std::string opening, settings;
        /// Whether the parameter probe goes after it.
        bool has_probe;
    };

    Toolchain(Traits traits, Installation installation, std::vector<Root> own_headers, cache::BinaryCache& cache);
    Toolchain(const Toolchain&) = delete;
    Toolchain& operator=(const Toolchain&) = delete;
    virtual ~Toolchain() = default;

    const Traits& GetTraits() const { return traits_; }
    const Installation& GetInstallation() const { return installation_; }
    /// Whether it serves an app's own calls.
    bool IsVerbatim() const { return !installation_.outputs.empty(); }
    const Digest& Identity() const { return identity_; }
    protocol::Job JobFor(protocol::Command command) const {
        return {installation_.libraries, traits_.environment, std::move(command)};
    }
    SystemFiles& System() { return system_; }
    /// False once a library has been replaced on disk: what it builds then must not go under this identity.
    bool IsUnchanged() const;
    bool IsOwnIncludeDirectory(const std::pair<dev_t, ino_t>& directory) const;
    /// False once a compile has shown that this compiler reaches files in a way that the worker cannot answer.
    bool IsObservable() const { return observable_; }
    /// Returns whether that is news.
    bool NoteUnobservable() { return observable_.exchange(false); }

    /// Writes the program's source and adds its arguments, as this compiler spells them.
    virtual void Phrase(const Outline& outline, Action::Parts& parts) const = 0;
    /// Whether the built-in header must see `macro`. Others are defined after it, where they cannot break it.
    virtual bool BuiltinHeaderTests(std::string_view macro) = 0;
    /// Whether it has that word at all.
    virtual bool BuiltinHeaderMentions(std::string_view macro) = 0;
    /// The action that precompiles what `compile` opens with, if this compiler's header can be kept across processes.
    virtual std::optional<Action> PrecompileAction(const Action& compile) = 0;
    /// What to install where the standard headers are missing.
    virtual std::string AdviceOnHeaders() const = 0;
    /// Reads a finished compile. Leaves each instance's symbol in `outcome`, and then the parameter probe's, if any.
    virtual CodeObject::Contents Interpret(protocol::Outcome& outcome, std::size_t instance_count) const = 0;

protected:
    static bool IsReservedName(std::string_view name);
    /// The files of kernels/ for one vendor, and for each of `standard_headers` the file `__standard_header` with that
    /// name in place of `__NAME__`.
    static Root OwnHeaders(std::string_view vendor_folder, std::span<const char* const> standard_headers);
    const std::vector<Root>& SystemRoots() const { return system_.Roots(); }

private:
    std::vector<std::optional<FileStamp>> Stamps() const;

    const Traits traits_;
    const Installation installation_;
    const std::vector<std::optional<FileStamp>> stamps_;
    const Digest identity_;
    std::vector<std::optional<std::pair<dev_t, ino_t>>> own_directories_;
    SystemFiles system_;
    std::atomic<bool> observable_ = true;
};

/// `#line` and `#include`, with any name.
std::string LineDirective(std::string_view name, std::size_t line = 1);
std::string IncludeDirective(std::string_view name, bool quoted = true);

/// With `call`, the compiler that it names, and none of olc's headers.
std::unique_ptr<Toolchain> FindHipToolchain(const Settings& settings, const VendorCall* call,
                                            cache::BinaryCache& cache);
std::unique_ptr<Toolchain> FindCudaToolchain(const Settings& settings, const VendorCall* call,
                                             cache::BinaryCache& cache);

Vendor VendorOf(const VendorCall& call);

/// Finds each vendor's compiler when it is first needed. Thread-safe.
class Toolchains {
public:
    Toolchains(const Settings& settings, cache::BinaryCache& cache) : settings_(settings), cache_(cache) {}

    Toolchain& For(Vendor vendor);
    Toolchain& For(const VendorCall& call);

private:
    const Settings& settings_;
    cache::BinaryCache& cache_;
    std::mutex mutex_;
    std::unique_ptr<Toolchain> hip_, cuda_;
    std::map<std::string, std::unique_ptr<Toolchain>> for_calls_;
};

}  // namespace olc
