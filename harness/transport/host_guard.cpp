#include "harness/transport/host_guard.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/url.hpp>

#include "harness/model/files.hpp"

namespace foulplay {

Address follow_url(std::string_view url, const Address& from) {
  Address address = parse_address(url);
  address.base_path.clear();
  address.allowed_hosts = from.allowed_hosts;
  guard_host(address);
  return address;
}

void guard_host(const Address& address) {
  if (!may_connect(address.host, address.allowed_hosts))
    throw UsageError(address.host + " is not loopback. If the server is yours, add --allow-host " + address.host);
}

bool may_connect(std::string_view host, std::span<const std::string> allowed_hosts) {
  constexpr unsigned loopback_net = 127;
  const auto v4 = boost::urls::parse_ipv4_address(host);
  const auto v6 = boost::urls::parse_ipv6_address(host);
  if (host == "localhost" || (v4 && v4->to_bytes()[0] == loopback_net) || (v6 && v6->is_loopback())) return true;
  return std::ranges::any_of(allowed_hosts, [&](const std::string& allowed) {
    const std::string named = boost::to_lower_copy(allowed);
    return named == host || named == '[' + std::string(host) + ']';
  });
}

}  // namespace foulplay
