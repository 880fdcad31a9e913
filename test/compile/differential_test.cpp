// Random trees of headers, links and options, edited step by step. Whatever the cache holds by then, olc must give the
// code that the vendor's compiler gives by itself.

#include <random>

#include <fmt/core.h>

#include "support/paths.hpp"
#include "support/text.hpp"
#include "test/support/workbench.hpp"

namespace olc::test {
namespace {

using Strings = std::vector<std::string>;

const Strings kFolders{"src", "a", "b", "c"}, kNames{"x.h", "y.h", "z.h"};

/// A tree's state as plain values, so that an earlier one can come back.
struct Tree {
    std::map<std::string, std::string> files, links;
    Strings options;
};

/// Each header that is read adds its own number to a list, and the kernel stores a hash of that list.
class Generator {
public:
    Generator(unsigned seed, bool is_amd) : random_(seed), is_amd_(is_amd) {}

    Tree First() {
        Tree tree{{{"src/k.hip",
                    "constexpr unsigned kTrace[] = {\n" + Include(0) + Include(0) + Include(0) + Include(0) + kEnd}},
                  {{"alias", "a"}}};
        for (int count = 0; count < 12; ++count) WriteHeader(tree);
        for (int count = 0; count < 3; ++count) AddOption(tree);
        return tree;
    }

    void Edit(Tree& tree) {
        switch (Below(7)) {
            case 0: return WriteHeader(tree);
            case 1: return AddOption(tree);
            case 2: std::ranges::shuffle(tree.options, random_); return;
            case 3:
                if (!tree.options.empty()) tree.options.erase(tree.options.begin() + Below(tree.options.size()));
                return;
            case 4: {
                const auto path = Place(Pick(kNames));
                tree.files.erase(path);
                tree.links.erase(path);
                return;
            }
            case 5: {
                const auto& name = Pick(kNames);
                const auto path = Pick(kFolders) + '/' + name, target = Place(name);
                tree.files.erase(path);
                tree.links[path] = "../" + target;
                return;
            }
            default: tree.links["alias"] = Pick(kFolders);
        }
    }

    std::size_t Below(std::size_t count) { return random_() % count; }

private:
    static constexpr const char* kEnd = R"(0};
__device__ constexpr unsigned Hash() { unsigned hash = 0; for (int at = 0; at < sizeof(kTrace) / 4; ++at) hash = hash * 31 + kTrace[at]; return hash; }
extern "C" __global__ void k(unsigned* out, float* x) { constexpr unsigned kHash = Hash(); *out = kHash; x[0] = x[1] * x[2] + x[3] / x[4]; }
)";

    const std::string& Pick(const Strings& choices) { return choices[Below(choices.size())]; }
    std::string Place(const std::string& name) {
        const auto& folder = Pick(kFolders);
        return folder + (Below(4) == 0 ? "/sub/" : "/") + name;
    }

    /// Of a name from `first` on, so that includes end.
    std::string Include(std::size_t first) {
        if (first == kNames.size()) return "";
        const auto prefix = Pick({"", "", "", "", "sub/", "../", "../b/", "./"});
        const auto name = prefix + kNames[first + Below(kNames.size() - first)];
        const auto spelled = Below(2) == 0 ? '"' + name + '"' : '<' + name + '>';
        const auto number = ++numbers_;
        const auto directive = Pick({"#include " + spelled, "#include " + spelled,
                                     fmt::format("#define NEXT_{0} {1}\n#include NEXT_{0}", number, spelled), "1,"});
        return fmt::format("#if __has_include({})\n{}\n#else\n{},\n#endif\n", spelled, directive, number);
    }

    void WriteHeader(Tree& tree) {
        const auto index = Below(kNames.size());
        const auto number = ++numbers_;
        auto body = fmt::format("{},\n#ifdef M\nM,\n#endif\n", number) + Include(index + 1);
        body += Include(index + 1);
        const auto guarded = fmt::format("#ifndef IN_{0}\n#define IN_{0}\n", number);
        if (Below(3) == 0) {
            body += guarded +
                    fmt::format("#if __has_include_next(<{0}>)\n#include_next <{0}>\n#endif\n#endif\n", kNames[index]);
        }
        const auto path = Place(kNames[index]);
        tree.links.erase(path);
        tree.files[path] = Pick(
            {body, "#pragma once\n" + body, fmt::format("#ifndef G_{0}\n#define G_{0}\n{1}#endif\n", number, body)});
    }

    void AddOption(Tree& tree) {
        const auto kind = is_amd_ ? Pick({"-I", "-I", "-I", "-iquote", "-isystem", "-idirafter"}) : "-I";
        const auto other =
            is_amd_ ? Pick({"-DM=1", "-DM=2", "-UM", "-O2", "-O3", "-Ofast", "-ffp-contract=off", "-ffp-contract=fast"})
                    : Pick({"-DM=1", "--fmad=false", "--fmad=true", "--prec-div=false"});
        tree.options.push_back(Below(4) == 0 ? other
                                             : kind + Pick({"@a", "@b", "@c", "@src", "@alias", "@a/sub", "@none"}));
    }

    std::mt19937 random_;
    bool is_amd_;
    unsigned numbers_ = 1;
};

class DifferentialTest : public OnEachCompiler {
protected:
    /// Writes `tree` into a new folder, so each hit is one on a tree that has moved. Returns its options.
    Strings Lay(const Tree& tree, const std::string& folder) const {
        for (const auto& name : kFolders) fs::create_directories(directory_ / (folder + name));
        for (const auto& [path, text] : tree.files) directory_.Write(folder + path, text);
        for (const auto& [path, target] : tree.links) fs::create_symlink(target, directory_ / (folder + path));
        Strings options;
        for (const auto& option : tree.options) options.push_back(ReplaceAll(option, "@", directory_ / folder));
        return options;
    }
};
OLC_RUN_ON(DifferentialTest, AllCompilers());

TEST_P(DifferentialTest, EditedTreesAlwaysGiveThePlainCompilersCode) {
    constexpr unsigned kSeeds = 4, kSteps = 14;
    // Run with --gtest_shuffle and --gtest_repeat for other seeds.
    const unsigned first_seed = GTEST_FLAG_GET(shuffle) ? kSeeds * testing::UnitTest::GetInstance()->random_seed() : 0;
    const Compiler compiler(options_);
    for (unsigned seed = first_seed; seed < first_seed + kSeeds; ++seed) {
        Generator generator(seed, compiler_.IsAmd());
        std::vector history{generator.First()};
        for (unsigned step = 0; step < kSteps; ++step) {
            const auto folder = fmt::format("{}-{}/", seed, step);
            const auto options = Lay(history.back(), folder);
            SCOPED_TRACE(fmt::format("seed {}, step {}: {}", seed, step, Join(options, " ")));
            const auto plain = CompilePlainly(
                directory_.Write("plain.hip", "#include \"" + directory_ / folder + "src/k.hip\"\n"), options);
            std::string code;
            const auto error = ErrorOf([&] {
                code = MachineCode(compiler.Compile(Request(folder + "src/k.hip", Join(options, " "))).Image());
            });
            ASSERT_EQ(plain.status == 0, error == "no error") << plain.err << error;
            ASSERT_TRUE(plain.status != 0 || code == MachineCode(plain.out));

            auto next = generator.Below(4) == 0 ? history[generator.Below(history.size())] : history.back();
            generator.Edit(next);
            history.push_back(std::move(next));
        }
    }
    const auto statistics = compiler.Statistics();
    EXPECT_GT(statistics.cached, kSeeds);
    EXPECT_GT(statistics.compiled, kSeeds);
    EXPECT_LT(statistics.failed, kSeeds * kSteps / 2);
}

}  // namespace
}  // namespace olc::test
