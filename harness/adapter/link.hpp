#pragma once

#include "harness/adapter/program.hpp"

namespace foulplay {

// Tells this thread's process of a new connection. Throws Untranslatable.
std::unique_ptr<AdapterLink> open_link(std::shared_ptr<AdapterProgram> program, std::int64_t connection,
                                       const json::object& variables);

}  // namespace foulplay
