#include <csignal>

#include <nlohmann/json.hpp>

#include <olc/cache_admin.hpp>

#include "support/paths.hpp"
#include "support/text.hpp"
#include "test/support/workbench.hpp"

namespace olc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Strings = std::vector<std::string>;

class ToolsTest : public Workbench {
protected:
    ToolsTest() { directory_.Write("v.h", "#define V 1\n"); }
    Finished Compile(const Strings& arguments) const { return Execute(Tool("compile", arguments)); }
    Finished Cache(const Strings& arguments) const { return Execute(Tool("cache", arguments)); }
    /// Two programs for two targets.
    Strings WarmUp() const { return {"--manifest", manifest_, "--arch", compiler_.target, "--arch", other_, "--json"}; }

    const std::string source_ = directory_.Write("k.hip", "#include \"v.h\"\n" + Kernel("N + V"));
    const std::string manifest_ =
        directory_.Write("m.toml", "[[program]]\nsource = 'k.hip'\nmatrix = { N = [1, 2] }\n");
    const std::string other_ = compiler_.IsAmd() ? "gfx908" : "sm_80";
};

TEST_F(ToolsTest, WhatTheToolWarmsTheApiHits) {
    EXPECT_EQ(Count(Compile(WarmUp()), "compiled"), 4);
    const auto again = nlohmann::json::parse(Compile(WarmUp()).out);
    EXPECT_EQ(std::tuple(again["compiled"], again["cached"], again["failed"], again["workers_started"]),
              std::tuple(0, 4, 0, 0));
    const auto run =
        Compile({"-DN=2", source_, "--arch", compiler_.target, "-o", directory_ / "out.co", "--resources"});
    EXPECT_THAT(run.out, AllOf(HasSubstr("registers"), HasSubstr("put"), HasSubstr("1 cached")));
    const auto code = CompileOnce(Request("k.hip", "-DN=2"));
    EXPECT_EQ(code.GetOrigin(), Origin::LocalCache);
    EXPECT_EQ(Contents(directory_ / "out.co"), code.Image());
}

TEST_F(ToolsTest, CarriesOnPastFailuresAndSaysEachOnce) {
    const auto manifest = directory_.Write(
        "bad.toml", Contents(manifest_) + "[[program]]\nsource = 'absent.hip'\nmatrix = { N = [1, 2, 3] }\n");
    const auto run = Compile({"--manifest", manifest, "--arch", compiler_.target, "--json"});
    EXPECT_EQ(std::tuple(run.status, Count(run, "compiled"), Count(run, "failed")), std::tuple(1, 2, 3));
    EXPECT_THAT(Split(run.err, '\n'), testing::ElementsAre(HasSubstr("absent.hip")));
}

TEST_F(ToolsTest, AWrongCallExitsWithTwo) {
    for (const auto& arguments : {Strings{},
                                  {"--frobnicate"},
                                  {source_, "--arch", "mi250"},
                                  {source_, "--arch", other_, "-j0"},
                                  {"--manifest", directory_ / "absent.toml"},
                                  {source_, "--arch", other_, "--shard", "3/3"},
                                  {"--manifest", manifest_, "--arch", other_, "-o", directory_ / "out"}}) {
        const auto run = Compile(arguments);
        EXPECT_EQ(run.status, 2) << Join(arguments, " ");
        EXPECT_NE(run.err, "");
    }
    EXPECT_EQ(Cache({}).status, 2);
    EXPECT_EQ(Cache({"prune", "--max-size", "big"}).status, 2);
}

TEST_F(ToolsTest, CtrlCKeepsWhatIsFinished) {
    if (!compiler_.IsAmd()) GTEST_SKIP() << "the endless source needs hipRTC";
    Process run(Tool("compile", {source_, directory_.Write("endless.hip", kEndlessSource), "-DN=1", "--params",
                                 kEndlessParams, "--arch", compiler_.target, "-j1"}));
    ASSERT_TRUE(Eventually([&] { return CacheAdmin(options_).Statistics().programs == 1; }));
    run.Signal(SIGINT);
    const auto end = run.Wait();
    EXPECT_EQ(end.status, -SIGINT);
    EXPECT_THAT(end.out, HasSubstr("1 left unfinished"));
    EXPECT_TRUE(Hits(Request("k.hip", std::string("-DN=1 ") + kEndlessParams)));
}

TEST_F(ToolsTest, ShowsWhatTheCacheHolds) {
    Compile(WarmUp());
    Compile(WarmUp());
    const auto statistics = nlohmann::json::parse(Cache({"stats", "--json"}).out);
    EXPECT_EQ(std::tuple(statistics["programs"], statistics["hits"]["local"], statistics["misses"]),
              std::tuple(4, 4, 4));
    EXPECT_GT(statistics["seconds_saved"], 0);
    const auto programs = nlohmann::json::parse(Cache({"--json", "list"}).out)["programs"];
    ASSERT_EQ(programs.size(), 4U);
    const std::string key = programs[2]["key"];
    EXPECT_THAT(Cache({"list"}).out, HasSubstr(key));
    EXPECT_THAT(Cache({"show", key.substr(0, 9)}).out, AllOf(HasSubstr("source k.hip"), HasSubstr("header v.h"),
                                                             HasSubstr("-DN="), HasSubstr("RTC"), HasSubstr("put")));
    EXPECT_THAT(Cache({"show", "0123456789"}).err, HasSubstr("no cached program"));
    EXPECT_EQ(Cache({"verify"}).status, 0);
    const auto doctor = Cache({"doctor"});
    EXPECT_EQ(doctor.status, 0) << doctor.out;
    EXPECT_THAT(doctor.out, AllOf(HasSubstr(*options_.cache_dir + " on "), HasSubstr("GPU"), HasSubstr("server")));
    EXPECT_EQ(Count(Cache({"prune", "--days", "1", "--json"}), "removed"), 0);
    Cache({"prune", "--max-size", "0"});
    EXPECT_EQ(Count(Cache({"stats", "--json"}), "programs"), 0);
}

TEST_F(ToolsTest, BundlesAreReproducibleAndReadInPlace) {
    const auto bundle = directory_ / "one.olcb";
    for (const char* name : {"one.olcb", "two.olcb"}) {
        Cache({"clear"});
        EXPECT_EQ(Count(Compile(WarmUp()), "compiled"), 4);
        EXPECT_EQ(Count(Cache({"export", directory_ / name, "--arch", compiler_.target, "--json"}), "exported"), 2);
    }
    EXPECT_TRUE(Contents(bundle) == Contents(directory_ / "two.olcb"));
    EXPECT_EQ(fs::status(bundle).permissions() & fs::owner_write, 0);

    Cache({"clear"});
    options_.bundles = {{directory_ / "absent.olcb", bundle}};
    EXPECT_EQ(CompileOnce(Request("k.hip", "-DN=1")).GetOrigin(), Origin::Bundle);
    EXPECT_THAT(Messages(), testing::ElementsAre(HasSubstr("absent.olcb")));
    EXPECT_EQ(Count(Cache({"import", bundle, "--json"}), "imported"), 2);
    EXPECT_EQ(Count(Compile(WarmUp()), "cached"), 2);
}

TEST_F(ToolsTest, VerifyAndImportReportDamage) {
    Compile(WarmUp());
    Cache({"export", directory_ / "good.olcb"});
    auto bytes = Contents(directory_ / "good.olcb");
    const auto fragment = bytes.substr(bytes.find("\177ELF"), 32);
    bytes[bytes.find("\177ELF")] ^= 1;
    EXPECT_THAT(Cache({"import", directory_.Write("bad.olcb", bytes)}).err,
                HasSubstr("1 damaged entries; its 3 sound programs"));
    EXPECT_THAT(Cache({"import", source_}).err, HasSubstr("is not an olc bundle"));

    auto database = Contents(directory_ / "cache/olc.sqlite");
    for (auto at = database.find(fragment); at != std::string::npos; at = database.find(fragment, at))
        database[at] ^= 1;
    directory_.Write("cache/olc.sqlite", database);
    EXPECT_EQ(Cache({"verify"}).status, 1);
    EXPECT_EQ(Cache({"verify"}).status, 0);
}

}  // namespace
}  // namespace olc::test
