#pragma once

#include <optional>
#include <string>

namespace foulplay {

// From a fuzz program's output: the kind of a sanitizer's or libFuzzer's report and the function that it names,
// which is what tells crashes apart.
std::optional<std::string> crash_signature(std::string_view output);

}  // namespace foulplay
