#pragma once

#include "harness/model/address.hpp"

namespace foulplay {

// Where a whole URL from a profile or a server leads, once it has passed the host guard. Throws UsageError.
Address follow_url(std::string_view url, const Address& from);

// The host guard. It goes by the text alone: a name other than "localhost" is never taken for loopback, whatever it
// may resolve to.
bool may_connect(std::string_view host, std::span<const std::string> allowed_hosts);
void guard_host(const Address& address);

}  // namespace foulplay
