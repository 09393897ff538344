#include "harness/play/requests.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/json/serialize.hpp>
#include <ctime>

#include "harness/model/files.hpp"
#include "harness/play/cookies.hpp"
#include "harness/transport/host_guard.hpp"

namespace foulplay {
namespace {

// A member whose variable is missing is left out.
std::string json_body(const Template& body, const json::object& variables) {
  try {
    if (!std::ranges::all_of(body.names(), [&](const std::string& name) { return variables.contains(name); }))
      return json::serialize(fill_shape(body.shape(), variables));
  } catch (const std::invalid_argument&) {
    return "";
  }
  return body.fill(variables, Template::Syntax::json);
}

void add_cookies(Request& request, const json::object& variables, const Address& home) {
  if (!variables.contains(cookie_mark) || find_header(request.headers, "Cookie") != nullptr) return;
  const auto to = destination_of(request, home);
  std::string cookies = to ? cookie_header(variables, *to, std::time(nullptr)) : "";
  if (!cookies.empty()) request.headers.emplace_back("Cookie", std::move(cookies));
}

Address address_of(const Request& request, const Address& home) {
  if (!request.target.starts_with('/')) return parse_address(request.target);
  Address address = home;
  address.target = home.base_path + request.target;
  return address;
}

}  // namespace

std::optional<Address> destination_of(const Request& request, const Address& home) try {
  Address address = address_of(request, home);
  if (const std::string* host = find_header(request.headers, "Host"))
    address.host = parse_address("http://" + *host).host;
  return address;
} catch (const UsageError&) {
  return std::nullopt;
}

Request request_for(const JoinStep& step, const json::object& variables, const Address& home) {
  // A path that begins with a hole is a whole URL from the server.
  const auto syntax = step.target.starts_with_hole() ? Template::Syntax::header : Template::Syntax::url;
  Request request{step.method, escaped_target(step.target.fill(variables, syntax))};
  for (const auto& [name, value] : step.headers) {
    if (std::ranges::all_of(value.names(), [&](const std::string& each) { return variables.contains(each); }))
      request.headers.emplace_back(name, value.fill(variables, Template::Syntax::header));
  }
  add_cookies(request, variables, home);
  request.body =
      step.sends_a_form() ? step.body.fill(variables, Template::Syntax::url) : json_body(step.body, variables);
  return request;
}

Request redirected(Request request, int status, const std::string& location, const json::object& variables,
                   const Address& home) {
  const Address from = address_of(request, home);
  request.target = resolve_location(from, location);
  const Address to = follow_url(request.target, home);
  const bool same_origin = to.authority() == from.authority() && to.tls == from.tls;
  // By the Fetch Standard.
  if (status == 303 || (!keeps_method(status) && request.method == "POST"))
    std::tie(request.method, request.body) = std::pair("GET", "");
  if (!same_origin && !request.body.empty()) throw UsageError("it would send the request's body to another origin");
  const Headers harmless{{"User-Agent", ""}, {"Accept", ""}, {"Accept-Language", ""}, {"Origin", ""}};
  std::erase_if(request.headers, [&](const auto& header) {
    return (!same_origin && find_header(harmless, header.first) == nullptr) ||
           (request.body.empty() && boost::iequals(header.first, "Content-Type")) ||
           (variables.contains(cookie_mark) && boost::iequals(header.first, "Cookie"));
  });
  request.corrupt = nullptr;
  add_cookies(request, variables, home);
  return request;
}

}  // namespace foulplay
