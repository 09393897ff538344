#pragma once

#include <span>
#include <string>

namespace foulplay {

struct Address {
  std::string host;  // Lower case; an IPv6 address has no brackets.
  std::uint16_t port = 80;
  std::string base_path;

  std::string authority() const;
  std::string url() const { return "http://" + authority() + base_path; }
};

// Throws UsageError.
Address parse_address(std::string_view url);

// The host guard. It goes by the text alone: a name other than "localhost" is never taken for loopback, whatever it
// may resolve to.
bool may_connect(std::string_view host, std::span<const std::string> allowed_hosts);

}  // namespace foulplay
