#include "harness/drive/address.hpp"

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

Address parse_address(std::string_view url) {
  const auto parsed = urls::parse_uri(url);
  const urls::scheme scheme = parsed ? parsed->scheme_id() : urls::scheme::none;
  if (scheme == urls::scheme::https || scheme == urls::scheme::wss)
    throw UsageError("--url: TLS is not supported; give the server's plain port");
  // Boost.URL takes "127.0.0.1.example" for an address and a path.
  if ((scheme != urls::scheme::http && scheme != urls::scheme::ws) || parsed->encoded_host().empty() ||
      (!parsed->encoded_path().empty() && !parsed->encoded_path().starts_with('/'))) {
    throw UsageError("--url: expected the server's base, such as http://127.0.0.1:8080");
  }
  if (parsed->has_userinfo() || parsed->has_query() || parsed->has_fragment()) {
    throw UsageError("--url: expected a base with no credentials, query or fragment; those belong in the profile");
  }
  if (parsed->has_port() && (parsed->port_number() == 0 || std::to_string(parsed->port_number()) != parsed->port()))
    throw UsageError("--url: the port must be from 1 to 65535");
  Address address{boost::to_lower_copy(parsed->host_address()),
                  parsed->has_port() ? parsed->port_number() : std::uint16_t{80}, std::string(parsed->encoded_path())};
  while (address.base_path.ends_with('/')) address.base_path.pop_back();
  return address;
}

bool may_connect(std::string_view host, std::span<const std::string> allowed_hosts) {
  constexpr unsigned loopback_net = 127;
  const auto v4 = urls::parse_ipv4_address(host);
  const auto v6 = urls::parse_ipv6_address(host);
  if (host == "localhost" || (v4 && v4->to_bytes()[0] == loopback_net) || (v6 && v6->is_loopback())) return true;
  return std::ranges::any_of(allowed_hosts, [&](const std::string& allowed) {
    const std::string named = boost::to_lower_copy(allowed);
    return named == host || named == '[' + std::string(host) + ']';
  });
}

}  // namespace foulplay
