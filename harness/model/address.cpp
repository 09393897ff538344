#include "harness/model/address.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/url/ipv4_address.hpp>
#include <boost/url/ipv6_address.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>

#include "harness/model/files.hpp"

namespace foulplay {

namespace urls = boost::urls;

std::string Address::authority() const {
  return (host.find(':') == std::string::npos ? host : '[' + host + ']') + ':' + std::to_string(port);
}

std::string Address::host_header() const {
  const std::string whole = authority();
  return port == (tls ? 443 : 80) ? whole.substr(0, whole.rfind(':')) : whole;
}

// By the percent-encode sets of the WHATWG URL Standard, which leave an escape as it is.
std::string escaped_target(std::string_view target) {
  std::string escaped;
  for (bool in_query = false; const unsigned char letter : target) {
    in_query |= letter == '?';
    const std::string_view unsafe = in_query ? "\"#<>" : "\"#<>`{}";
    const bool is_safe =
        letter > ' ' && letter < 0x7F && unsafe.find(static_cast<char>(letter)) == std::string_view::npos;
    escaped += is_safe ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  return escaped;
}

std::string resolve_location(const Address& from, std::string_view location) {
  location = location.substr(0, location.find('#'));
  const std::size_t query = std::min(location.find('?'), location.size());
  const std::string here = from.origin() + from.path();
  const std::string there = escaped_target(location.substr(0, query));
  const auto base = urls::parse_uri(here);
  const auto reference = urls::parse_uri_reference(there);
  urls::url resolved;
  if (!base || !reference || !urls::resolve(*base, *reference, resolved)) throw UsageError("its Location is no URL");
  return std::string(resolved.buffer()) + std::string(location.substr(query));
}

Address parse_address(std::string_view url) {
  using enum urls::scheme;
  const std::size_t origin_ends = std::min(url.find_first_of("/?", url.find("://") + 3), url.size());
  const auto parsed = urls::parse_uri(url.substr(0, origin_ends));
  const urls::scheme scheme = parsed ? parsed->scheme_id() : none;
  const bool tls = scheme == https || scheme == wss;
  // Boost.URL takes "127.0.0.1.example" for an address and a path.
  if ((!tls && scheme != http && scheme != ws) || parsed->encoded_host().empty() || !parsed->encoded_path().empty()) {
    throw UsageError("expected a URL such as ws://127.0.0.1:8080, with ws, wss, http or https");
  }
  if (parsed->has_userinfo() || url.find('#') != std::string_view::npos)
    throw UsageError("expected a URL with no credentials or fragment");
  if (parsed->has_port() && (parsed->port_number() == 0 || std::to_string(parsed->port_number()) != parsed->port()))
    throw UsageError("a URL's port must be from 1 to 65535");

  const std::string target = escaped_target(url.substr(origin_ends));
  const std::string path = target.substr(0, target.find('?'));
  return {.scheme = boost::to_lower_copy(std::string(parsed->scheme())),
          .host = boost::to_lower_copy(parsed->host_address()),
          .port = parsed->has_port() ? parsed->port_number() : static_cast<std::uint16_t>(tls ? 443 : 80),
          .tls = tls,
          .base_path = path.substr(0, path.find_last_not_of('/') + 1),
          .target = path.empty() ? '/' + target : target};
}

}  // namespace foulplay
