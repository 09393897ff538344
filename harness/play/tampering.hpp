#pragma once

#include "harness/codec/symbols.hpp"
#include "harness/transport/http.hpp"

namespace foulplay {

// Makes the edits whose pointers begin with /path, /query, /form, /headers or /body. A `cut` leaves half of the body
// unsent.
void tamper_with(Request& request, std::span<const Edit> edits, const Situation& situation);

// For a report.
std::string describe_edits(std::span<const Edit> edits);

}  // namespace foulplay
