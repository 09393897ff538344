#pragma once

#include <optional>
#include <string>

#include "harness/model/dialect.hpp"

// MessagePack as JSON text, and back. docs/wire.md says what stands for integer keys, bin and ext.
namespace foulplay {

// Nothing if the text is not JSON, or nests too deep.
std::optional<std::string> to_msgpack(std::string_view json_text, const Dialect& dialect);
// Empty if the bytes are not MessagePack, or nest too deep. In a `sequence`, the items of a JSON array are values one
// after another, with no array around them.
std::string from_msgpack(std::string_view bytes, bool sequence);

}  // namespace foulplay
