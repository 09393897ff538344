#pragma once

#include "harness/codec/symbols.hpp"
#include "harness/model/order.hpp"

namespace foulplay {

// A JSON tree cannot hold a key twice, so the second copy waits under a marked key.
inline constexpr char before_mark = '\x03';
inline constexpr char after_mark = '\x04';

// With its marked keys and raw strings as they are meant.
std::string write_json(const json::value& tree);

// The bytes of a message whose tree is finished, with the step's padding and its corruptions of those bytes.
// Throws Untranslatable.
Message write_out(json::value message, const Step& step, const Situation& situation, std::int64_t seq);

}  // namespace foulplay
