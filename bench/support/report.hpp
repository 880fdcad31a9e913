#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

/// Each benchmark prints tab-separated rows, which bench/report.py lays out:
///
///     what, baseline, baseline's figure, olc's figure, unit, ratio, kind, target, verdict
///
/// A line that starts with # describes the hardware.
namespace olc::bench {

struct Target {
    enum class Kind {
        Faster,  ///< baseline / olc, at least `bound`
        Within,  ///< olc / baseline, at most `bound`
    } kind = Kind::Faster;
    double bound = 0;  ///< 0 for a figure that is only reported
};

constexpr Target Faster(double bound = 0) { return {Target::Kind::Faster, bound}; }
constexpr Target Within(double bound = 0) { return {Target::Kind::Within, bound}; }

/// Both figures are costs, such as times: less is better.
inline void Report(std::string_view what, std::string_view baseline, double baseline_figure, double olc_figure,
                   std::string_view unit, Target target) {
    const bool faster = target.kind == Target::Kind::Faster;
    const double ratio = faster ? baseline_figure / olc_figure : olc_figure / baseline_figure;
    const bool met = faster ? ratio >= target.bound : ratio <= target.bound;
    const char* verdict = met ? "met" : "missed";
    fmt::print("{}\t{}\t{:.4g}\t{:.4g}\t{}\t{:.3f}\t{}\t{:g}\t{}\n", what, baseline, baseline_figure, olc_figure, unit,
               ratio, faster ? "faster" : "within", target.bound, target.bound == 0 ? "" : verdict);
    std::fflush(stdout);
}

template <class Work>
double Seconds(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double Median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

}  // namespace olc::bench
