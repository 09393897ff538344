#pragma once

#include "target/ingress/message.hpp"

namespace target::ingress {

// Reads one message of the binary wire, as docs/target-binary.md lays it out. False if it is malformed.
bool unpack(std::string_view payload, Message& into);

}  // namespace target::ingress
