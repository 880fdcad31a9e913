#include "src/source/opening.hpp"

#include <random>

#include <gmock/gmock.h>

#include "src/dialect/call_options.hpp"
#include "src/source/file_name_uses.hpp"
#include "support/text.hpp"
#include "test/support/sandbox.hpp"

namespace olc::test {
namespace {

using Strings = std::vector<std::string>;

TEST(Opening, EndsAtTheLastIncludeThatOnlyPlainLinesPrecede) {
    const std::string source =
        "/* a\n b */\n#define N 1\n#include <a>\ntypedef long int T;\n#include \"b\" // c\ntypedef T U;\n#include "
        "<c>\n";
    const auto openings = OpeningsOf(source);
    ASSERT_EQ(openings.size(), 2U);
    const Opening &near = openings[0], &far = openings[1];
    EXPECT_EQ(far.directives, "#define N 1\n#include <a>\n#include \"b\" // c\n");
    EXPECT_EQ(far.remains + source.substr(far.size),
              "/* a\n b */\n\n\ntypedef long int T;\n\ntypedef T U;\n#include <c>\n");
    EXPECT_EQ(far.type_names, Strings{"T"});
    EXPECT_EQ(near.directives, "#define N 1\n#include <a>\n");
    EXPECT_EQ(near.type_names, Strings{});
    for (const char* text : {"// a \\\n#include <a>\n", "#if 0\n#include <a>\n", "/*\n#include <a>\n",
                             "typedef int T;\n#define T\n#include <a>\n"})
        EXPECT_TRUE(OpeningsOf(text).empty()) << text;
    EXPECT_TRUE(far.MayNeedTypedefs("return T (x);"));
    EXPECT_FALSE(far.MayNeedTypedefs("template <class T> T CAST(T x);"));
}

TEST(Opening, KeepsEachLineAndItsNumber) {
    std::mt19937 random(12);
    const Strings pieces{
        "#include <a>\n", "typedef int T;\n", "#define A\n", "\n", "\r\n", "/*", "*/", "//", "\\", " ", "x"};
    const auto sorted_lines = [](const std::string& text) {
        auto lines = Split(text, '\n');
        std::ranges::sort(lines);
        return lines;
    };
    for (int round = 0; round < 5000; ++round) {
        std::string source;
        for (auto count = random() % 12; count > 0; --count) source += pieces[random() % pieces.size()];
        for (const Opening& opening : OpeningsOf(source)) {
            const auto rest = opening.remains + source.substr(opening.size);
            EXPECT_EQ(std::ranges::count(rest, '\n'), std::ranges::count(source, '\n')) << source;
            EXPECT_EQ(sorted_lines(opening.directives + rest), sorted_lines(source)) << source;
        }
    }
}

TEST(FileNameUses, FindsAMacroThatLeadsToTheNameInAnyText) {
    std::mt19937 random(14);
    const Strings pieces{"#", "define ", "A ", "__FILE__", "\\\n", "\n", " ", "//", "("};
    for (int round = 0; round < 5000; ++round) {
        std::string header;
        for (auto count = random() % 12; count > 0; --count) header += pieces[random() % pieces.size()];
        const FileNameUses uses(
            {header, "# define LOG(x) \\\n Say(WHERE)\n", "#define WHERE __FILE__\n#define OTHER 1"});
        EXPECT_TRUE(uses.Reach("LOG(1)")) << header;
        EXPECT_FALSE(uses.Reach("OTHER + static_assert")) << header;
    }
}

TEST(CallOptions, ATargetIsReplacedInItsOwnSpelling) {
    EXPECT_EQ(Retargeted({"-arch=compute_90", "--gpu-architecture", "sm_90a", "-DA=sm_90"}, TargetProperties("sm_80")),
              (Strings{"-arch=compute_80", "--gpu-architecture", "sm_80", "-DA=sm_90"}));
    EXPECT_EQ(Retargeted({"--offload-arch=gfx90a:xnack-"}, TargetProperties("gfx942")),
              Strings{"--offload-arch=gfx942"});
}

TEST(CallOptions, AnyWordsGiveTheNewTargetOrAnError) {
    std::mt19937 random(13);
    const Strings pieces{"-arch", "--gpu-architecture", "=", " ", "sm_90", "compute_70", "lto_90", "_", "-", "@", "-G"};
    for (int round = 0; round < 5000; ++round) {
        Strings words(random() % 4);
        for (auto& word : words) {
            for (auto count = random() % 4; count > 0; --count) word += pieces[random() % pieces.size()];
        }
        bool names_target = false;
        ErrorOf([&] { names_target = CallOptions(words).target.has_value(); });
        const auto moved = Retargeted(words, TargetProperties("sm_80"));
        EXPECT_TRUE(!names_target || CallOptions(moved).target == TargetProperties("sm_80")) << Join(words, "|");
    }
}

}  // namespace
}  // namespace olc::test
