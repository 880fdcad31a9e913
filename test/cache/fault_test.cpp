#include <csignal>

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>

#include <olc/cache_admin.hpp>

#include "cache/sqlite.hpp"
#include "support/file.hpp"
#include "support/paths.hpp"
#include "test/support/workbench.hpp"

namespace olc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class FaultTest : public Workbench {
protected:
    FaultTest() { options_.disable_pch = true; }
    std::string Database() const { return directory_ / "cache/olc.sqlite"; }

    /// Runs `work` in a child with mounts of its own, after putting a file system of `size` on the cache directory.
    Finished OnOwnFileSystem(const std::string& size, const std::function<int()>& work) const {
        fs::create_directory(*options_.cache_dir);
        return Process([&] {
                   const bool mounted =
                       ::unshare(CLONE_NEWNS) == 0 && ::mount("", "/", "", MS_REC | MS_PRIVATE, nullptr) == 0 &&
                       ::mount("tmpfs", options_.cache_dir->c_str(), "tmpfs", 0, ("size=" + size).c_str()) == 0;
                   return mounted ? work() : kCannotMount;
               })
            .Wait();
    }
    static constexpr int kCannotMount = 77;
};

struct Damage {
    const char* name;
    void (*apply)(const std::string& path);
    friend std::ostream& operator<<(std::ostream& stream, const Damage& damage) { return stream << damage.name; }
};

/// Also moves SQLite's change counter, as a reader could otherwise carry on from its memory.
void Scribble(const std::string& path, std::size_t first, std::size_t step) {
    auto bytes = Contents(path);
    bytes[27] ^= 0x40;
    for (auto at = first; at < bytes.size(); at += step) bytes[at] ^= 0x55;
    File::Open(path, O_WRONLY).Write(bytes);
}

const Damage kDamages[] = {
    {"Emptied", [](const std::string& path) { fs::resize_file(path, 0); }},
    {"Truncated", [](const std::string& path) { fs::resize_file(path, 10'000); }},
    {"Overwritten", [](const std::string& path) { WriteFile(path, std::string(100'000, 'x')); }},
    {"Deleted", [](const std::string& path) { fs::remove(path); }},
    {"DirectoryDeleted", [](const std::string& path) { fs::remove_all(fs::path(path).parent_path()); }},
    {"FewBytesFlipped", [](const std::string& path) { Scribble(path, 9000, 701); }},
    {"ManyBytesFlipped", [](const std::string& path) { Scribble(path, 100, 3); }},
    {"TablesDropped", [](const std::string& path) { cache::Database(path, false).RunScript("DROP TABLE entries"); }},
};

class DamageTest : public FaultTest, public testing::WithParamInterface<Damage> {};
OLC_RUN_ON(DamageTest, kDamages);

TEST_P(DamageTest, CostsACompileAndRepairsItself) {
    const auto expected = CompileOnce(Numbered(1)).Image();
    GetParam().apply(Database());
    EXPECT_EQ(CompileOnce(Numbered(1)).Image(), expected);
    EXPECT_LE(Messages().size(), 1U);
    EXPECT_TRUE(Hits(Numbered(1)));
}

TEST_P(DamageTest, IsSurvivedWhileInUse) {
    const Compiler compiler(options_);
    const auto expected = compiler.Compile(Numbered(1)).Image();
    GetParam().apply(Database());
    EXPECT_EQ(compiler.Compile(Numbered(1)).Image(), expected);
    compiler.Compile(Numbered(2));
    EXPECT_LE(Messages().size(), 1U);
    EXPECT_TRUE(Hits(Numbered(2)));
}

TEST_F(FaultTest, ANewerFormatIsLeftUntouched) {
    CompileOnce(Numbered(1));
    cache::Database(Database(), false).RunScript("PRAGMA user_version = 3");
    const auto before = Contents(Database());
    EXPECT_EQ(Compiler(options_).CompileBatch({Numbered(1), Numbered(2)}).size(), 2U);
    EXPECT_THAT(Messages(), ElementsAre(HasSubstr("newer olc")));
    EXPECT_THAT(ErrorOf([&] { CacheAdmin(options_).Clear(); }), HasSubstr("newer olc"));
    EXPECT_TRUE(Contents(Database()) == before);
}

TEST_F(FaultTest, AFullDiskCostsOneWarning) {
    const auto run = OnOwnFileSystem("256k", [&] {
        CompileOnce(Numbered(1));
        ErrorOf([&] { directory_.Write("cache/filler", std::string(1 << 20, 'x')); });
        const auto codes = Compiler(options_).CompileBatch({Numbered(1), Numbered(2), Numbered(3)});
        if (codes[0].GetOrigin() != Origin::LocalCache || Messages().size() != 1) return 1;
        fs::remove(directory_ / "cache/filler");
        return Hits(Numbered(1)) && !Hits(Numbered(2)) && Hits(Numbered(2)) ? 0 : 2;
    });
    if (run.status == kCannotMount) GTEST_SKIP() << "mounting a small file system needs root";
    EXPECT_EQ(run.status, 0) << run.err;
}

TEST_F(FaultTest, AReadOnlyCacheIsStillReadAndNewWorkGoesElsewhere) {
    const auto run = OnOwnFileSystem("8m", [&] {
        CompileOnce(Numbered(1));
        if (::mount("", options_.cache_dir->c_str(), "", MS_REMOUNT | MS_RDONLY, nullptr) != 0) return kCannotMount;
        const auto codes = Compiler(options_).CompileBatch({Numbered(1), Numbered(2)});
        return codes[0].GetOrigin() == Origin::LocalCache && Messages().size() == 1 && Hits(Numbered(2)) ? 0 : 1;
    });
    if (run.status == kCannotMount) GTEST_SKIP() << "mounting a read-only file system needs root";
    EXPECT_EQ(run.status, 0) << run.err;
}

TEST_F(FaultTest, AnAbsentHomeAndAnUnusableTmpdirCostOneWarning) {
    const ScopedVariable home("HOME", directory_ / "absent"), xdg("XDG_CACHE_HOME", {}), own("OLC_CACHE_DIR", {});
    const ScopedVariable temporary("TMPDIR", directory_ / "absent");
    options_.cache_dir.reset();
    CompileOnce(Numbered(1));
    EXPECT_THAT(Messages(), ElementsAre(HasSubstr("no home directory")));
    EXPECT_TRUE(Hits(Numbered(1)));
    EXPECT_FALSE(fs::exists(directory_ / "absent"));
}

TEST_F(FaultTest, AFallbackDirectoryThatOthersControlIsNeverTrusted) {
    options_.cache_dir = directory_.Write("file", "") + "/cache";
    fs::create_directory(directory_ / "second");
    const ScopedVariable temporary("TMPDIR", directory_ / "second");
    const auto planted = directory_ / ("olc-" + std::to_string(::geteuid()));
    fs::create_directory(planted);
    const auto expect_shunned = [&] {
        CompileOnce(Numbered(1));
        EXPECT_TRUE(ListDirectory(planted).empty());
        EXPECT_THAT(Messages().back(), HasSubstr(directory_ / "second"));
    };
    ::chmod(planted.c_str(), 0777);
    expect_shunned();
    ::chmod(planted.c_str(), 0700);
    if (::chown(planted.c_str(), ::geteuid() + 1, -1) == 0) expect_shunned();
    fs::remove(planted);
    fs::create_directory(directory_ / "target");
    fs::create_directory_symlink(directory_ / "target", planted);
    expect_shunned();
}

TEST_F(FaultTest, ANewCacheDirectoryIsPrivateAndClearRemovesOnlyItsOwnFiles) {
    CompileOnce(Numbered(1));
    EXPECT_EQ(fs::status(*options_.cache_dir).permissions(), fs::owner_all);
    options_.cache_mode = CacheMode::Network;
    CompileOnce(Numbered(2));
    const auto strangers = {directory_.Write("cache/thesis.tex", "x"), directory_.Write("cache/segments/notes", "x")};
    CacheAdmin(options_).Clear();
    EXPECT_EQ(CacheAdmin(options_).Statistics().programs, 0U);
    for (const auto& path : strangers) EXPECT_EQ(Contents(path), "x");
}

TEST_F(FaultTest, AStoppedProcessThatHoldsTheDatabaseCostsOneWait) {
    CompileOnce(Numbered(1));
    const Process holder([&] {
        cache::Database database(Database(), false);
        database.RunScript("BEGIN EXCLUSIVE");
        directory_.Write("locked", "");
        return ::raise(SIGSTOP);
    });
    ASSERT_TRUE(Eventually([&] { return fs::exists(directory_ / "locked"); }));
    EXPECT_EQ(Compiler(options_).CompileBatch({Numbered(1), Numbered(2), Numbered(3)}).size(), 3U);
    EXPECT_THAT(Messages(), ElementsAre(HasSubstr("locked")));
}

TEST_F(FaultTest, ACompilerWorksOnBothSidesOfAFork) {
#ifdef __SANITIZE_THREAD__
    GTEST_SKIP() << "the thread sanitizer cannot start threads in the child of a process that has some";
#endif
    std::optional<Compiler> compiler(options_);
    const auto expected = compiler->Compile(Numbered(1)).Image();
    auto in_flight = compiler->CompileAsync(Numbered(2));
    const auto child = Process([&] {
                           const bool right = compiler->Compile(Numbered(1)).Image() == expected &&
                                              compiler->Compile(Numbered(3)).FindKernel("put");
                           compiler.reset();
                           return right ? 0 : 1;
                       }).Wait();
    EXPECT_EQ(child.status, 0) << child.err;
    EXPECT_NO_THROW(in_flight.get());
    EXPECT_EQ(compiler->Compile(Numbered(3)).GetOrigin(), Origin::LocalCache);
    EXPECT_NO_THROW(compiler->Compile(Numbered(4)));
    EXPECT_THAT(Messages(), ElementsAre());
}

}  // namespace
}  // namespace olc::test
