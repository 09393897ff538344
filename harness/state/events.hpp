#pragma once

#include "harness/model/update.hpp"

namespace foulplay {

// Adds what the profile's [[state.on]] rules make of `update.whole`.
void read_events(const StateFormat& format, std::string_view me, std::size_t bytes, Update& update);

// The reader's name as the update has captured it, or else as it was.
std::string named_in(const Update& update, std::string_view me);

// What a command does to its sender's view, by the rules for "/$obeyed": for state that the server never shows.
Update read_obeyed(const StateFormat& format, const std::string& command, const json::object& sent,
                   std::string_view me);

}  // namespace foulplay
