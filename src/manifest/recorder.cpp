#include "src/manifest/recorder.hpp"

#include <sstream>
#include <thread>

#include <boost/locale/encoding_utf.hpp>
#include <fcntl.h>
#include <sys/file.h>
#include <toml++/toml.h>

#include "src/dialect/layout.hpp"
#include "src/dialect/verbatim_recipe.hpp"
#include "src/source/registry.hpp"
#include "support/text.hpp"

namespace olc {
namespace {

/// Each program stands under a comment with its digest, so that a rank can tell what is there without parsing TOML.
constexpr std::string_view kMark = "\n# recorded ";
constexpr std::size_t kIdSize = 16;

/// The wait is bounded. Without the lock the worst case is a duplicate, which a replay skips.
class BriefLock {
public:
    explicit BriefLock(const File& file) : file_(file) {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
        while (::flock(file_.Get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
               std::chrono::steady_clock::now() < deadline) {
            std::this_thread::sleep_for(std::chrono::microseconds(500));
        }
    }
    BriefLock(const BriefLock&) = delete;
    BriefLock& operator=(const BriefLock&) = delete;
    ~BriefLock() { ::flock(file_.Get(), LOCK_UN); }

private:
    const File& file_;
};

/// A value that holds any bytes, on one line. TOML has strings for UTF-8 only.
std::string Quoted(std::string_view text) {
    if (boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size()) != text ||
        text.find('\0') != text.npos) {
        return fmt::format("{{ hex = \"{}\" }}", Hex(text));
    }
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value(std::string(text)), toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string QuotedList(std::vector<std::string> texts) {
    std::ranges::transform(texts, texts.begin(), Quoted);
    return '[' + Join(texts, ", ") + ']';
}

/// A manifest would put a number there. Each of these is within quotes, and two more split it.
std::string WithoutPlaceholders(const std::string& params) { return ReplaceAll(params, "{cu}", "{''cu}"); }

/// Its paths stay as they are, since they are in the key.
std::string DescribeCall(const CompileRequest& request, const VerbatimRecipe& recipe, const Reads& reads) {
    const ReadList& list = reads.list->list;
    const VendorCall& call = *request.verbatim;
    const bool reads_beside_it = std::ranges::any_of(
        reads.files, [&](const auto& found) { return recipe.GetView().own[found.root].name == kSourceRoot; });
    const auto name = recipe.HidesDirectory(list.lessons) && !reads_beside_it
                          ? "/tmp/recorded/" + recipe.Source().Name()
                          : request.source;
    auto words = recipe.OptionWords();
    std::ranges::transform(words, words.begin(), QuoteWord);
    auto block = fmt::format("[[program]]\nsource = {}\narch = [{}]\ncompiler = {}\nparams = {}\n", Quoted(name),
                             Quoted(recipe.Target().DbId()), Quoted(call.library),
                             Quoted(WithoutPlaceholders(Join(words, " "))));
    if (!call.comgr.empty()) block += fmt::format("comgr = {}\n", Quoted(call.comgr));
    if (recipe.GetOptions().ShowsPaths() || std::ranges::count(list.own, "", &ReadList::Group::root) > 0)
        block += fmt::format("directory = {}\n",
                             Quoted(fs::path(recipe.GetView().working_directory).parent_path().string()));
    if (!call.environment.empty()) block += fmt::format("environment = {}\n", QuotedList(call.environment));
    if (!request.kernels.empty()) block += fmt::format("kernels = {}\n", QuotedList(request.kernels));
    block += fmt::format("text = {}\n", Quoted(*request.text));
    for (const auto& [header, text] : request.headers)
        block += fmt::format("headers.{} = {}\n", Quoted(header), Quoted(text));
    return block;
}

}  // namespace

std::string Recorder::Describe(const CompileRequest& request, const Recipe& recipe, const Reads& reads) const {
    const auto directory = fs::weakly_canonical(fs::path(path_).parent_path());
    const View& view = recipe.GetView();
    const auto relative = [&](const std::string& path) {
        const fs::path full = view.PathOf({.location = path}, "");
        return (fs::weakly_canonical(full.parent_path()).lexically_relative(directory) / full.filename()).string();
    };
    const ProgramSource& main = recipe.Source();
    std::string block = fmt::format("[[program]]\nsource = {}\narch = [{}]\n",
                                    Quoted(main.file.stamp ? NormalPath(relative(main.path)) : main.path),
                                    Quoted(recipe.Target().DbId()));

    // The kernel path is part of the app's set-up, which a replay does not have.
    auto params = request.params;
    for (const auto& searched : kernel_path_) params += " -I " + QuoteWord(searched);
    params = RebaseParams(
        params,
        [&](const std::string& path, bool is_file) {
            return is_file && !FileStamp::Of(view.PathOf({.location = path}, "")) ? path : NormalPath(relative(path));
        },
        false);
    if (!params.empty()) block += fmt::format("params = {}\n", Quoted(WithoutPlaceholders(params)));
    if (!recipe.Instances().empty()) block += fmt::format("kernels = {}\n", QuotedList(recipe.Instances()));
    const auto builtin = main.file.stamp ? nullptr : FindBuiltinSource(main.path);
    if (!main.file.stamp && !(builtin && builtin->digest == main.file.text->digest))
        block += fmt::format("text = {}\n", Quoted(main.file.text->text));
    std::map<std::string, SharedText> headers;
    for (const auto& [root, name, file] : reads.files) {
        if (!file.stamp) headers[NormalPath(view.own[root].location + std::string(name))] = file.text;
    }
    for (const auto& [name, text] : headers) {
        block += fmt::format("headers.{} = {}\n", Quoted(name),
                             Quoted((reads.list->list.as_saved ? text->Original() : *text).text));
    }
    return block;
}

void Recorder::Append(const std::string& id, const std::string& block) {
    const File file = File::Open(path_, O_RDWR | O_CREAT | O_APPEND);
    const BriefLock lock(file);
    const auto stamp = file.Stamp();
    if (stamp.size > kMaxManifestSize) throw Error("it has reached the limit of 256 MiB");
    const auto start = stamp.SameFile(read_so_far_) && read_so_far_.size <= stamp.size ? read_so_far_.size : 0;
    const auto news = file.ReadAt(start, stamp.size - start);
    read_so_far_ = stamp;
    for (auto at = news.find(kMark); at != news.npos; at = news.find(kMark, at + 1)) {
        recorded_.insert(news.substr(at + kMark.size(), kIdSize));
    }
    if (!recorded_.insert(id).second) return;
    try {
        file.Write(fmt::format("{}{}\n{}", kMark, id, block));
    } catch (const SystemError&) {
        // Half a program would spoil the whole manifest.
        if (::ftruncate(file.Get(), static_cast<off_t>(stamp.size)) != 0)
            throw SystemError("cannot undo a partial write");
        throw;
    }
}

void Recorder::Record(const CompileRequest& request, const Recipe& recipe, const Reads& reads) {
    try {
        const auto* verbatim = dynamic_cast<const VerbatimRecipe*>(&recipe);
        const auto block = verbatim ? DescribeCall(request, *verbatim, reads) : Describe(request, recipe, reads);
        const auto id = ShortHex(Sha256(block));
        const std::scoped_lock lock(mutex_);
        if (!recorded_.contains(id)) Append(id, block);
    } catch (const std::exception& error) {
        warn_(fmt::format("cannot record to {}: {}", path_, error.what()));
    }
}

}  // namespace olc
