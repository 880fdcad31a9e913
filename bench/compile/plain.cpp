// bench-plain LIBRARY THREADS LIST: plain hipRTC or NVRTC. Each line of LIST is a source and its options.
// Prints each compile's seconds.

#include <atomic>
#include <chrono>
#include <fstream>
#include <iostream>
#include <iterator>
#include <sstream>
#include <thread>

#include <unistd.h>

#include "test/support/plain_compiler.hpp"

int main(int /*count*/, char** words) {
    // hipRTC 5.2 can hang on two threads. This makes it a crash, which the caller repeats.
    constexpr unsigned kLongestRunSeconds = 60;
    ::alarm(kLongestRunSeconds);
    const olc::test::PlainCompiler compiler(words[1]);
    std::vector<std::string> lines;
    std::ifstream list(words[3]);
    for (std::string line; std::getline(list, line);) lines.push_back(line);

    std::vector<double> seconds(lines.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (auto index = next++; index < lines.size(); index = next++) {
            const auto start = std::chrono::steady_clock::now();
            std::istringstream line(lines[index]);
            std::vector<std::string> fields;
            for (std::string field; std::getline(line, field, '\t');) fields.push_back(field);
            std::ifstream file(fields[0]);
            compiler.Compile({std::istreambuf_iterator<char>(file), {}}, "plain.hip",
                             {fields.begin() + 1, fields.end()});
            seconds[index] = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        }
    };
    std::vector<std::thread> threads(std::stoi(words[2]));
    for (auto& thread : threads) thread = std::thread(work);
    for (auto& thread : threads) thread.join();
    for (const double time : seconds) std::cout << time << '\n';
}
