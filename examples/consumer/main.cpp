#include <iostream>

#include <olc/olc.hpp>

int main() {
    const olc::Compiler compiler;
    const olc::CodeObject code = compiler.Compile({"scale.hip", "gfx90a", "-DBLOCK=256", {"scale<float>"}});
    const olc::KernelInfo& kernel = code.Kernel("scale<float>");
    std::cout << kernel.name << " uses " << kernel.resources.registers << " registers and was "
              << (code.GetOrigin() == olc::Origin::Compiled ? "compiled" : "cached") << '\n';
}
