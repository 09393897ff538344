#pragma once

#include "harness/model/events.hpp"

namespace foulplay {

// Reads a server's message as the profile says. Whatever does not fit is left out, as the server is not trusted.
Update read_update(const Profile& profile, std::string_view text);

bool is_utf8(std::string_view bytes);

}  // namespace foulplay
