#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace olc {

/// `physics::step(int*)` for its symbol; an extern "C" name as it is.
std::string Signature(const std::string& symbol);
/// The same without return type and parameters.
std::string SourceName(const std::string& symbol);
/// One spelling for `&::scale<float, 4>` and `scale<float,4>`.
std::string CanonicalName(std::string_view name);
/// Whether the compiler must be told of this kernel to emit it.
bool IsTemplateInstance(std::string_view name);
/// The template instances among `kernels`: canonical, sorted and each once.
std::vector<std::string> InstancesAmong(const std::vector<std::string>& kernels);

}  // namespace olc
