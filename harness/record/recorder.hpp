#pragma once

#include <filesystem>
#include <functional>

#include "harness/model/address.hpp"

namespace foulplay {

// Relays loopback's `port` to the server until SIGINT or SIGTERM, and keeps what passes as a HAR file. Each line for
// the user goes to `say`. The address must have passed the host guard. Throws UsageError.
void record_traffic(const Address& server, int port, const std::filesystem::path& file,
                    const std::function<void(const std::string&)>& say);

}  // namespace foulplay
