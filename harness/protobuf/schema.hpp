#pragma once

#include "harness/model/profile.hpp"

namespace foulplay {

// Reads the .proto files that the profile names, and gives its dialect their schema. Throws UsageError.
void load_proto_files(Profile& profile);

}  // namespace foulplay
