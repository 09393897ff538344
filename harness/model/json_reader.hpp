#pragma once

#include <simdjson.h>

#include "harness/model/json.hpp"

// Reading a server's JSON, with every number exact: Boost.JSON's own parser rounds.
namespace foulplay {

// The root lasts until this thread's next parse.
bool parse_json(std::string_view text, simdjson::dom::element& root);
json::value to_json(simdjson::dom::element node, const json::storage_ptr& memory = {});

}  // namespace foulplay
