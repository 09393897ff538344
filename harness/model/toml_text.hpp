#pragma once

#include "harness/model/json.hpp"

namespace foulplay {

// The one TOML writer. toml++ sorts keys and chooses the layout, and our files are for people to read and edit.

std::string toml_key(std::string_view name);
// On one line. TOML has no null, so that is written as a scenario's symbol for it.
std::string toml_value(const json::value& value);

}  // namespace foulplay
