#pragma once

#include <optional>
#include <string>

// In a `sequence`, the items of a JSON array are values one after another, with no array around them.
namespace foulplay {

// Nothing if the text is not JSON, or nests too deep.
std::optional<std::string> to_msgpack(std::string_view json_text, bool sequence);
// Empty if the bytes are not MessagePack, or nest too deep. Extensions and binary strings become null, and a key
// that is a number becomes its text.
std::string from_msgpack(std::string_view bytes, bool sequence);

}  // namespace foulplay
