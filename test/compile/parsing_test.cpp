#include <random>

#include <olc/manifest.hpp>

#include "src/config/settings.hpp"
#include "src/dialect/options.hpp"
#include "src/object/formats.hpp"
#include "src/source/text_hints.hpp"
#include "support/text.hpp"
#include "test/support/workbench.hpp"

namespace olc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Strings = std::vector<std::string>;

std::string RandomText(std::mt19937& random, const Strings& pieces, unsigned most) {
    std::string text;
    for (auto count = random() % most; count > 0; --count) text += pieces[random() % pieces.size()];
    return text;
}

TEST(Target, ParsesAndOrdersFeatures) {
    const TargetProperties target("gfx90a:xnack-:sramecc+");
    EXPECT_EQ(target.Name(), "gfx90a");
    EXPECT_EQ(target.DbId(), "gfx90a:sramecc+:xnack-");
    EXPECT_EQ(target.Xnack(), false);
    EXPECT_EQ(target.Sramecc(), true);
    EXPECT_EQ(TargetProperties("gfx90a").Xnack(), std::nullopt);
    for (const char* bad : {"", "gfx", "mi250", "sm_", "sm_9x", "gfx90a:", "gfx90a:xnack", "gfx90a:xnack+:xnack-",
                            "gfx90a:foo+", "sm_90:xnack+", "gfx90a -O0"}) {
        EXPECT_THROW(TargetProperties{bad}, Error) << bad;
    }
}

TEST(Target, RunsOnlyCompatibleCode) {
    const auto runs = [](const char* device, const char* code) {
        return TargetProperties(device).Runs(TargetProperties(code));
    };
    EXPECT_TRUE(runs("gfx90a:sramecc+:xnack-", "gfx90a") && runs("gfx90a:sramecc+:xnack-", "gfx90a:xnack-"));
    EXPECT_TRUE(runs("sm_86", "sm_80") && runs("sm_90", "sm_90a"));
    EXPECT_FALSE(runs("gfx90a:xnack-", "gfx90a:xnack+") || runs("gfx90a", "gfx90a:xnack+") || runs("gfx90a", "gfx908"));
    EXPECT_FALSE(runs("sm_90", "sm_80") || runs("sm_80", "sm_86") || runs("sm_103", "sm_100a") ||
                 runs("sm_90", "gfx90a"));
}

TEST(Words, SplitAsAShellWouldButExpandNothing) {
    EXPECT_THAT(SplitWords(R"( a\ b "c \"d\" \n" 'e\' '' $(f) *)"),
                ElementsAre("a b", R"(c "d" \n)", "e\\", "", "$(f)", "*"));
    EXPECT_THAT(ErrorOf([] { SplitWords("-DX='open"); }), HasSubstr("unclosed"));
}

TEST(Words, QuotingRoundTrips) {
    std::mt19937 random(1);
    for (int round = 0; round < 2000; ++round) {
        Strings words(random() % 4), quoted;
        for (auto& word : words)
            quoted.push_back(QuoteWord(word = RandomText(random, {"a", " ", "'", "\"", "\\", "\n", "$", "é"}, 8)));
        ASSERT_EQ(SplitWords(Join(quoted, " ")), words);
    }
}

TEST(Options, TheKeyIgnoresOrderOnlyWhereItCannotMatter) {
    const auto key = [](const Strings& words) { return Options(Join(words, "  ")).Words(); };
    Strings words{"-DA=1", "-D B", "-UC", "-std=c++20", "-Wall", "-ffast-math", "-Isome/where", "-mcpu=gfx90a"};
    const auto expected = key(words);
    std::mt19937 random(2);
    for (int round = 0; round < 500; ++round) {
        std::ranges::shuffle(words, random);
        ASSERT_EQ(key(words), expected);
        auto fewer = words;
        fewer.pop_back();
        ASSERT_EQ(key(fewer) == expected, StartsWithAny(words.back(), {"-I", "-mcpu"})) << words.back();
    }
    EXPECT_NE(key({"-DA=1", "-DA=2"}), key({"-DA=2", "-DA=1"}));
    EXPECT_NE(key({"-ffast-math", "-fno-fast-math"}), key({"-fno-fast-math", "-ffast-math"}));
    EXPECT_NE(key({"-Ofast", "-O3"}), key({"-O3", "-Ofast"}));
    EXPECT_EQ(key({"-O3"}), key({}));
    EXPECT_NE(key({"-DA="}), key({"-DA"}));
    EXPECT_NE(key({"-mllvm -O2"}), key({"-O2"}));
}

TEST(Options, BadOnesAreNamed) {
    for (const auto& [params, cause] : {std::pair("-D", "needs a value"),
                                        {"-D1x", "does not name a macro"},
                                        {"-DA=1 stray", "is not an option"},
                                        {"'-DA=1\n#include <x>'", "line break"},
                                        {"-mcpu=pentium", "unknown target"}}) {
        EXPECT_THAT(ErrorOf([&, params = params] { Options{params}; }), HasSubstr(cause));
    }
}

TEST(TextHints, OpeningIncludesEndAtAnythingButAComment) {
    const Strings blanks{"// #include <no>\n", "/*\n#include <no>\n*/\n", "// splice \\\n#include <no>\n", "\n", "  "};
    const Strings includes{"#include <yes>\n", "#  include\"yes\" // no\n"};
    const Strings others{"int x;\n", "#define X\n", "#include MACRO\n", "#include_next <no>\n", "#if 0\n"};
    std::mt19937 random(3);
    for (int round = 0; round < 2000; ++round) {
        std::string text = RandomText(random, blanks, 4);
        std::vector<std::size_t> lines;
        for (auto count = random() % 4; count > 0; --count) {
            lines.push_back(std::ranges::count(text, '\n') + 1);
            text += includes[random() % includes.size()] + RandomText(random, blanks, 4);
        }
        text += others[random() % others.size()] + "#include <no>\n";
        const auto found = OpeningIncludes(text);
        ASSERT_EQ(found.size(), lines.size()) << text;
        for (std::size_t index = 0; index < found.size(); ++index) {
            ASSERT_EQ(std::pair(found[index].name, found[index].line), std::pair(std::string_view("yes"), lines[index]))
                << text;
        }
    }
}

TEST(TextHints, AMacroIsTestedThroughOthersToo) {
    const TestedMacros tested(
        {"#if LEVEL(1) > 2 && defined(FLAG) // COMMENT\n#endif\n#ifndef HELPER\n#undef GONE\n",
         "#define LEVEL(N) (N + \\\n INNER)\n#define INNER DEEP\n#define HELPER template <class T>\n"
         "#define FLAG VALUE\n#include HEADER\nint CODE; // # if TRAILING\n"});
    for (const char* name : {"LEVEL", "FLAG", "HELPER", "GONE", "INNER", "DEEP", "HEADER"})
        EXPECT_TRUE(tested.Has(name)) << name;
    for (const char* name : {"COMMENT", "N", "T", "VALUE", "CODE", "TRAILING"}) EXPECT_FALSE(tested.Has(name)) << name;
}

TEST(TextHints, StayInsideAnyText) {
    std::mt19937 random(4);
    int dated = 0;
    for (int round = 0; round < 20000; ++round) {
        const auto text = RandomText(
            random,
            {"#", "include", "if", "define", "embed", "__TIME__", "(", "<", ">", "\"", "\\", "\n", "/", "*", "a", " "},
            16);
        for (const auto& include : OpeningIncludes(text)) ASSERT_TRUE(Contains(text, include.name)) << text;
        ASSERT_FALSE(TestedMacros({text}).Has("b")) << text;
        ASSERT_TRUE(!MayEmbedFiles(text) || Contains(text, "embed")) << text;
        dated += MentionsClock(text) ? 1 : 0;
    }
    EXPECT_GT(dated, 0);
}

TEST(Settings, BadVariablesAreNamedAndOptionsWin) {
    for (const auto& [name, value] : {std::pair("OLC_JOBS", "0"),
                                      {"OLC_JOBS", "2x"},
                                      {"OLC_CACHE_MAX_SIZE", "lots"},
                                      {"OLC_LOG", "loud"},
                                      {"OLC_DISABLE_CACHE", "maybe"},
                                      {"OLC_COMPILE_TIMEOUT", "-1"},
                                      {"OLC_REMOTE_CACHE", "http://x"}}) {
        const ScopedVariable variable(name, value);
        EXPECT_THAT(ErrorOf([] { Compiler(); }), testing::StartsWith(name));
    }
    const ScopedVariable jobs("OLC_JOBS", "3"), size("OLC_CACHE_MAX_SIZE", "1.5G"), empty("OLC_LOG", "");
    EXPECT_EQ(Settings({}).jobs, 3U);
    EXPECT_EQ(Settings({.jobs = 5}).jobs, 5U);
    EXPECT_EQ(Settings({}).cache.max_size, 3U << 29);
}

class ManifestTest : public testing::Test {
protected:
    std::vector<CompileRequest> Load(const std::string& text, const ManifestOptions& options = {}) const {
        return LoadManifest(directory_.Write("sub dir/m.toml", text), options);
    }
    TempDirectory directory_;
};

TEST_F(ManifestTest, ExpandsMatricesTargetsAndComputeUnits) {
    const ScopedVariable units("OLC_DEVICE_CU", "110");
    const std::string text =
        "\xEF\xBB\xBF"
        "arch = ['gfx90a', 'sm_90']\r\n[[program]]\r\nsource = 'k.hip'\r\nparams = '-DUNITS={cu} -Iinc'\r\n"
        "kernels = ['k<int>']\r\nmatrix = { A = [1, 2], B = ['long long', true] }\r\n";
    const auto requests = Load(text);
    ASSERT_EQ(requests.size(), 8U);
    EXPECT_EQ(requests[0].source, directory_ / "sub dir/k.hip");
    EXPECT_THAT(SplitWords(requests[1].params),
                ElementsAre("-DUNITS=110", "-I" + directory_ / "sub dir/inc", "-DA=2", "-DB=long long"));
    EXPECT_EQ(requests[7].target, "sm_90");
    EXPECT_THAT(requests[7].kernels, ElementsAre("k<int>"));
    EXPECT_EQ(Load(text, {.targets = {"gfx908"}}).size(), 4U);
}

TEST_F(ManifestTest, MistakesAreNamedWithTheirLine) {
    const std::string head = "arch = 'gfx90a'\n[[program]]\nsource = 'k.hip'\n";
    std::string huge = head + "[program.matrix]\n";
    for (int axis = 0; axis < 70; ++axis) huge += "M" + std::to_string(axis) + " = [1, 2]\n";
    for (const auto& [text, cause] : {std::pair(head + "parms = ''", "m.toml:4: unknown key 'parms'"),
                                      {head + "params = 3", "takes text"},
                                      {head + "text = { hex = 'e' }", "hexadecimal"},
                                      {head + "matrix = { A = [] }", "no values for A"},
                                      {head + "params = '-DN={cu}'", "OLC_DEVICE_CU"},
                                      {head + "= 1", "m.toml:4"},
                                      {"[[program]]\nsource = 'k'", "no target"},
                                      {"[program]", "[[program]]"},
                                      {huge, "may hold 1000000 programs"}}) {
        EXPECT_THAT(ErrorOf([&, text = text] { Load(text); }), HasSubstr(cause));
    }
}

class ImageTest : public OnEachCompiler {};
OLC_RUN_ON(ImageTest, AllCompilers());

TEST_P(ImageTest, DamageIsAnErrorAndNeverACrash) {
    const auto image = CompileOnce(Request(SourcePath("test/inputs/struct_args.hip"))).Image();
    EXPECT_THROW(CodeObject::FromImage(image.substr(0, image.size() - 1)), Error);
    std::mt19937 random(5);
    int refused = 0;
    for (int round = 0; round < 1000; ++round) {
        auto damaged = image;
        for (int flips = 0; flips < 8; ++flips) damaged[random() % damaged.size()] = static_cast<char>(random());
        refused += ErrorOf([&] { Deserialize(Serialize(ReadImage(damaged))); }) == "no error" ? 0 : 1;
    }
    EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace olc::test
