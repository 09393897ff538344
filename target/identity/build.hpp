#pragma once

#include <string_view>

namespace target {

// Such as "0.1.0+3fa9c01b22de": the release, and a digest of the core's sources, the compiler and its flags.
std::string_view engine_build();

}  // namespace target
