// Usage: olc-bench-runtime [launch] [pool] [load]. With no word it runs all three. It needs an NVIDIA GPU.
#include <set>
#include <thread>

#include <unistd.h>

#include "bench/runtime/bench.hpp"

int main(int argc, char** argv) try {
    using namespace olc::bench;
    const std::set<std::string> words(argv + 1, argv + argc);
    if (words.contains("app")) {
        RunApp(words.contains("prefetch"));
        return 0;
    }
    const olc::Handle gpu(olc::HandleOptions{.vendor = olc::Vendor::Nvidia});
    fmt::print("# {}, {} CPU cores\n", gpu.GetDeviceInfo().name, std::thread::hardware_concurrency());
    const Cuda cuda;
    const auto scratch = std::filesystem::temp_directory_path() / fmt::format("olc-bench-{}", ::getpid());
    std::filesystem::create_directory(scratch);
    const auto wanted = [&](const char* word) { return words.empty() || words.contains(word); };
    if (wanted("launch")) BenchLaunches(cuda, scratch);
    if (wanted("pool")) BenchPool(cuda);
    if (wanted("load")) BenchLoads(cuda, scratch);
    std::filesystem::remove_all(scratch);
} catch (const std::exception& error) {
    fmt::print(stderr, "olc-bench-runtime: {}\n", error.what());
    return 1;
}
