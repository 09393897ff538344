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
  std::int64_t seed = 0;             // For the keys of handshakes.

  std::string authority() const;
  std::string host_header() const;
  std::string origin() const { return scheme + "://" + authority(); }
  std::string path() const { return target.substr(0, target.find('?')); }
  // Without the query, which may hold a token.
  std::string url() const { return origin() + base_path; }
};

// Throws UsageError.
Address parse_address(std::string_view url);
// The whole URL that a Location header leads to from there. Throws UsageError.
std::string resolve_location(const Address& from, std::string_view location);
// A path and its query as a browser sends them, which is with less escaped than RFC 3986 asks.
std::string escaped_target(std::string_view target);

}  // namespace foulplay
