#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace foulplay {

// A server, and what it takes to reach it.
struct Address {
  std::string scheme;
  std::string host;  // Lower case; an IPv6 address has no brackets.
  std::uint16_t port = 80;
  bool tls = false;
  std::string base_path;  // Put before each of a profile's paths.
  std::string target;     // The path and the query, as given.

  std::string ca_file;
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> sources;  // Local addresses to connect from, in turn.

  std::string authority() const;
  std::string host_header() const;
  // Without the query, which may hold a token.
  std::string url() const { return scheme + "://" + authority() + base_path; }
};

// Throws UsageError.
Address parse_address(std::string_view url);
}  // namespace foulplay
