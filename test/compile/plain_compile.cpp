// plain-compile LIBRARY SOURCE OPTION...: writes the code object to standard output.

#include <fstream>
#include <iostream>
#include <iterator>

#include "test/support/plain_compiler.hpp"

int main(int count, char** words) {
    try {
        std::ifstream file(words[2]);
        const std::string source(std::istreambuf_iterator<char>(file), {});
        std::cout << olc::test::PlainCompiler(words[1]).Compile(source, "plain.hip", {words + 3, words + count});
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what();
        return 1;
    }
}
