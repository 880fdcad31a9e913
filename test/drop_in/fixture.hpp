#pragma once

#include <regex>

#include "support/text.hpp"
#include "test/support/workbench.hpp"

namespace olc::test {

/// Commands for client.c.
using Script = std::vector<std::string>;

inline Script operator+(Script first, const Script& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// Runs the client with and without olc-run.
class DropIn : public Workbench {
protected:
    using Workbench::Workbench;

    /// With options that make hipRTC's output the same each time.
    Script Compile(const Script& options = {}) const {
        Script script;
        const auto target = compiler_.IsAmd() ? Script{"--offload-arch=" + compiler_.target, "-cuid=1"}
                                              : Script{"-arch=" + compiler_.target};
        for (const auto& option : target + options) script = script + Script{"option", option};
        return script + Script{"compile"};
    }
    Script GetAll() const {
        Script script;
        for (const auto& output : compiler_.IsAmd() ? Script{"ProgramLog", "Code", "Bitcode"}
                                                    : Script{"ProgramLog", "CUBIN", "PTX", "LTOIR", "NVVM", "OptiXIR"})
            script = script + Script{"get", output};
        return script;
    }
    Script Program(const std::string& source, const Script& options = {}, const std::string& name = "k.cu") const {
        return Script{"create", name, source} + Compile(options) + GetAll() + Script{"destroy"};
    }

    Script Client(const Script& script) const {
        return Script{BuildPath("test/bin/client") + (is_linked_ ? '-' + compiler_.name : ""), compiler_.library,
                      "chdir", directory_.Path()} +
               script;
    }
    /// The command line of olc-run on this test's cache.
    Script UnderOlc(const Script& command) const { return Tool("run", Script{"--summary"} + command, variables_); }
    Finished RunPlainly(const Script& script) const { return Normalized(Execute(Client(script), variables_)); }
    /// Its last line goes to `summary_`, without the time.
    Finished RunUnderOlc(const Script& script) { return TakeSummary(Execute(UnderOlc(Client(script)))); }
    Finished TakeSummary(Finished run) {
        const auto start = std::min(run.err.rfind("olc-run: "), run.err.size());
        summary_ = std::regex_replace(run.err.substr(start), std::regex("olc-run: |, [0-9.]+ s saved\n"), "");
        run.err.erase(start);
        return Normalized(std::move(run));
    }

    /// Each of `summaries` is one more run under olc-run.
    void ExpectSameAnswers(const Script& script, const Script& summaries) {
        const auto plain = RunPlainly(script);
        ASSERT_EQ(plain.status, 0) << plain.out << plain.err;
        for (const auto& summary : summaries) {
            const auto run = RunUnderOlc(script);
            EXPECT_EQ(run.status, 0);
            EXPECT_EQ(run.out, plain.out);
            EXPECT_EQ(run.err, plain.err);
            EXPECT_EQ(summary_, summary);
        }
    }

    static constexpr const char *kCompiled = "1 compiled, 0 cached", *kCached = "0 compiled, 1 cached",
                                *kInApp = "0 compiled, 0 cached, 1 left to the app";
    bool is_linked_ = false;
    Script variables_{"TMPDIR=/tmp"};
    std::string summary_;

private:
    /// comgr works in a new directory each time.
    static Finished Normalized(Finished run) {
        for (auto* text : {&run.out, &run.err})
            *text = std::regex_replace(*text, std::regex("comgr-[0-9a-f]+"), "comgr");
        return run;
    }
};

class DropInOnEachCompiler : public DropIn, public testing::WithParamInterface<TestCompiler> {
protected:
    DropInOnEachCompiler() : DropIn(GetParam()) {}
};

}  // namespace olc::test
