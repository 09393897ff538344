#include "harness/model/address.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/url/ipv4_address.hpp>
#include <boost/url/ipv6_address.hpp>
#include <boost/url/parse.hpp>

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

Address parse_address(std::string_view url) {
  using enum urls::scheme;
  const auto parsed = urls::parse_uri(url);
  const urls::scheme scheme = parsed ? parsed->scheme_id() : none;
  const bool tls = scheme == https || scheme == wss;
  // Boost.URL takes "127.0.0.1.example" for an address and a path.
  if ((!tls && scheme != http && scheme != ws) || parsed->encoded_host().empty() ||
      (!parsed->encoded_path().empty() && !parsed->encoded_path().starts_with('/'))) {
    throw UsageError("expected a URL such as ws://127.0.0.1:8080, with ws, wss, http or https");
  }
  if (parsed->has_userinfo() || parsed->has_fragment())
    throw UsageError("expected a URL with no credentials or fragment");
  if (parsed->has_port() && (parsed->port_number() == 0 || std::to_string(parsed->port_number()) != parsed->port()))
    throw UsageError("a URL's port must be from 1 to 65535");

  const std::string path(parsed->encoded_path());
  Address address{.scheme = boost::to_lower_copy(std::string(parsed->scheme())),
                  .host = boost::to_lower_copy(parsed->host_address()),
                  .port = parsed->has_port() ? parsed->port_number() : static_cast<std::uint16_t>(tls ? 443 : 80),
                  .tls = tls,
                  .base_path = path.substr(0, path.find_last_not_of('/') + 1),
                  .target = path.empty() ? "/" : path};
  if (parsed->has_query()) address.target += '?' + std::string(parsed->encoded_query());
  return address;
}

}  // namespace foulplay
