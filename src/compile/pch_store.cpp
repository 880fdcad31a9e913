#include "src/compile/pch_store.hpp"

#include "src/compile/renewing.hpp"

namespace olc {
namespace {

/// A header is shared by all requests, so it is made with none of their directories.
View BareView(Toolchain& toolchain) {
    View view{View::PlainRoots(), &toolchain.System(), kCurrentDirectory};
    view.own.push_back({.name = "/.olc/0/", .on_disk = false, .option = "-I"});
    return view;
}

}  // namespace

std::optional<PchStore::SharedHeader> PchStore::Recall(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    const auto known = headers_.find(name);
    return known == headers_.end() ? std::nullopt : std::optional(known->second);
}

PchStore::SharedHeader PchStore::Remember(const std::string& name, SharedHeader header) {
    constexpr std::size_t kMaxHeld = 32;
    const std::scoped_lock lock(mutex_);
    if (headers_.size() >= kMaxHeld) headers_.clear();
    return headers_[name] = std::move(header);
}

PchStore::SharedHeader PchStore::Load(const Action& precompile, Toolchain& toolchain) {
    const auto hit = cache_.Get(precompile.GetDigest());
    if (!hit) return nullptr;
    try {
        ReadList list;
        Header header{.bytes = hit->entry.Payload()};
        const auto details = hit->entry.Details();
        ByteReader reader(details);
        reader(list, header.reads_digest);
        header.reads = toolchain.System().Learn(std::move(list));
        const View view = BareView(toolchain);
        const auto today = Survey(view, reader_, Survey::Purpose::Lookup).Check(header.reads, precompile);
        if (today.digest != header.reads_digest) return nullptr;
        return Remember(ShortHex(precompile.GetDigest()), std::make_shared<const Header>(std::move(header)));
    } catch (const Error&) {
        return nullptr;
    }
}

PchStore::SharedHeader PchStore::Build(const Action& precompile, Toolchain& toolchain,
                                       const std::string& sticky_options, const std::function<void()>& while_waiting) {
    const auto& target = precompile.GetParts().command.target;
    bool has_run = false;
    try {
        const View view = BareView(toolchain);
        FileServer files(view, reader_);
        files.BeginRun(precompile);
        auto job = toolchain.JobFor(precompile.CommandIn(view));
        auto outcome =
            workers_.Run(job, sticky_options, nullptr, {while_waiting, std::bind_front(&FileServer::Serve, &files)});
        has_run = outcome.status != protocol::Outcome::Status::NoWorker;
        if (outcome.status != protocol::Outcome::Status::Done || !toolchain.IsUnchanged()) throw Error(outcome.log);
        // An app that calls the compiler itself would see these warnings in each compile.
        if (toolchain.IsVerbatim() && !(outcome.log + outcome.answers.printed).empty()) throw Error("it has warnings");
        const auto reads = files.Check(toolchain.System().Learn(files.List()), precompile);
        if (!reads.files.empty()) throw Error("an option makes it read a file of the user's");
        cache_.Put(std::array{cache::Entry(precompile.GetDigest(), {cache::Kind::Scratch}, outcome.output,
                                           ByteWriter()(reads.list->list, reads.digest).View())},
                   cache::Reach::Machine);
        settings_.log.Write(LogLevel::Info, "precompiled the built-in header for {}", target);
        return Remember(ShortHex(precompile.GetDigest()),
                        std::make_shared<const Header>(Header{reads.list, reads.digest, std::move(outcome.output)}));
    } catch (const std::exception& error) {
        --built_;
        // After a cancel, or with no worker to be had, the next compile tries again.
        if (const std::scoped_lock lock(mutex_); !has_run) headers_.erase(ShortHex(precompile.GetDigest()));
        settings_.log.Write(LogLevel::Debug, "no precompiled header for {}: {}", target, error.what());
        return nullptr;
    }
}

// A build takes little longer than a plain compile, so one that began a compile ago is the quicker way.
void PchStore::AwaitIfNearlyBuilt(const std::string& name, const std::function<void()>& while_waiting) {
    constexpr std::chrono::milliseconds kPlainCompile{100};
    std::unique_lock lock(mutex_);
    const auto build = builds_.find(name);
    if (build == builds_.end() || std::chrono::steady_clock::now() - build->second.start < kPlainCompile) return;
    const auto end = build->second.end;
    lock.unlock();
    while (end.wait_for(kPlainCompile) != std::future_status::ready) while_waiting();
    lock.lock();
    builds_.erase(name);
}

// Nobody waits for another process's header: the plain compile may be over sooner.
PchStore::SharedHeader PchStore::FindOrBuild(const Action& precompile, Toolchain& toolchain,
                                             const std::string& sticky_options,
                                             const std::function<void()>& while_waiting,
                                             const std::function<void()>& check) {
    const auto name = ShortHex(precompile.GetDigest());
    AwaitIfNearlyBuilt(name, while_waiting);
    if (auto known = Recall(name)) return *known;
    if (auto header = Load(precompile, toolchain)) return header;
    // A header with one of the app's macros in it may never be wanted again.
    const auto is_macro = [](const std::string& word) { return word.starts_with("-D"); };
    if (toolchain.IsVerbatim() && std::ranges::any_of(precompile.GetParts().command.arguments, is_macro)) {
        if (const std::scoped_lock lock(mutex_); wanted_once_.insert(name).second) return nullptr;
    }
    const std::shared_ptr<cache::Lease> lease = cache_.TryLease(precompile.GetDigest(), cache::Reach::Machine);
    if (!lease) return nullptr;
    if (auto header = Load(precompile, toolchain)) return header;
    if (const std::scoped_lock lock(mutex_); !headers_.try_emplace(name).second) return headers_[name];

    ++built_;
    if (!queue_.HasRoom()) return Build(precompile, toolchain, sticky_options, Renewing(*lease, while_waiting));
    queue_.Post([=, this, &toolchain] {
        std::promise<void> end;
        {
            const std::scoped_lock lock(mutex_);
            builds_[name] = {std::chrono::steady_clock::now(), end.get_future().share()};
        }
        Build(precompile, toolchain, sticky_options, Renewing(*lease, check));
    });
    return nullptr;
}

PchStore::Choice PchStore::Choose(const Recipe& recipe, const Action& action, FileServer& files,
                                  const std::function<void()>& while_waiting, const std::function<void()>& check) {
    Toolchain& toolchain = recipe.GetToolchain();
    if (!settings_.use_pch || !toolchain.IsObservable()) return {};
    const auto& command = action.GetParts().command;
    Choice choice;
    SharedHeader header;
    if (toolchain.GetTraits().precompiles_in_worker) {
        const auto opening =
            std::string_view(command.source).substr(0, command.source.find(PortableRecipe::kEndOfOpening));
        choice.shortcut.opening = ShortHex(DigestOf(command.target, command.arguments, command.name, opening));
        const auto known = Recall(choice.shortcut.opening);
        choice.wants_opening = !known;
        header = known.value_or(nullptr);
    } else if (const auto precompile = toolchain.PrecompileAction(action)) {
        choice.shortcut.opening = ShortHex(precompile->GetDigest());
        header = FindOrBuild(*precompile, toolchain, StickyOptionsOf(command), while_waiting, check);
    }
    if (!header || files.Check(header->reads, action).digest != header->reads_digest) return choice;
    files.Include(header->reads->list);
    choice.shortcut.name = choice.shortcut.opening;
    choice.bytes = {header, &header->bytes};
    return choice;
}

// It takes a program with <type_traits> from 400 ms to 40, but saves nothing on the built-in header and 3 ms on
// <cuda_fp16.h>, so it is kept for openings as large as libcu++.
void PchStore::NoteOpening(const Choice& choice, const Recipe& recipe, const Action& action, FileServer& files) {
    constexpr std::size_t kFilesWorthPrecompiling = 40;
    if (files.ServedFiles().size() < kFilesWorthPrecompiling) return;
    const auto reads = files.Check(recipe.GetToolchain().System().Learn(files.List()), action);
    if (reads.files.empty())
        Remember(choice.shortcut.opening, std::make_shared<const Header>(Header{reads.list, reads.digest}));
}

}  // namespace olc
