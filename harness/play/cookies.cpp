#include "harness/play/cookies.hpp"

#include <boost/algorithm/string.hpp>
#include <boost/url/ipv4_address.hpp>
#include <charconv>

#include "harness/model/joining.hpp"
#include "harness/transport/host_guard.hpp"

namespace foulplay {
namespace {

// The variable that has no cookie's name holds the scope of each, under the name of the variable that has its value.
constexpr std::string_view scopes_variable = cookie_mark;

std::pair<std::string, std::string> name_and_value(std::string_view text) {
  const std::size_t equals = std::min(text.find('='), text.size());
  return {boost::trim_copy(std::string(text.substr(0, equals))),
          boost::trim_copy(std::string(text.substr(std::min(equals + 1, text.size()))))};
}

std::optional<std::pair<std::string, std::string>> cookie_in(const std::string& header, const std::string& text) {
  const std::string pair = text.substr(0, text.find(';'));
  auto cookie = name_and_value(pair);
  const bool is_one =
      boost::iequals(header, "Set-Cookie") && pair.find('=') != std::string::npos && !cookie.first.empty();
  return is_one ? std::optional(std::move(cookie)) : std::nullopt;
}

bool is_in_domain(std::string_view host, std::string_view domain) {
  return host == domain || (host.ends_with('.' + std::string(domain)) && !boost::urls::parse_ipv4_address(host));
}

bool is_on_path(std::string_view path, std::string_view scope) {
  return path.starts_with(scope) && (path.size() == scope.size() || scope.ends_with('/') || path[scope.size()] == '/');
}

// Nothing if it is for a domain that the server is not in.
std::optional<json::object> scope_of(const std::string& name, const std::string& text, const Address& from,
                                     std::int64_t now) {
  const std::string path = from.path();
  json::object scope{
      {"name", name}, {"domain", from.host}, {"path", path.substr(0, std::max<std::size_t>(path.rfind('/'), 1))}};
  std::vector<std::string> attributes;
  boost::split(attributes, text, [](char letter) { return letter == ';'; });
  std::optional<std::int64_t> ends;
  bool by_age = false;
  for (const std::string& attribute : std::span(attributes).subspan(1)) {
    auto [key, value] = name_and_value(attribute);
    boost::to_lower(key);
    if (key == "secure") scope["secure"] = true;
    if (key == "path" && value.starts_with('/')) scope["path"] = value;
    if (key == "domain" && !value.empty()) {
      scope["domain"] = boost::to_lower_copy(value.substr(value.starts_with('.') ? 1 : 0));
      scope["subdomains"] = true;
    }
    if (key == "expires" && !by_age && http_date(value)) ends = http_date(value);
    if (std::int32_t age = 0;
        key == "max-age" && std::from_chars(value.data(), value.data() + value.size(), age).ec == std::errc())
      std::tie(ends, by_age) = std::pair(now + age, true);
  }
  if (ends) scope["ends"] = *ends;
  return is_in_domain(from.host, scope["domain"].as_string()) ? std::optional(scope) : std::nullopt;
}

bool has_ended(const json::object& scope, std::int64_t now) {
  return scope.contains("ends") && scope.at("ends").as_int64() <= now;
}

}  // namespace

std::map<std::string, std::string> cookies_in(const Headers& headers) {
  std::map<std::string, std::string> cookies;
  for (const auto& [header, text] : headers) {
    if (const auto cookie = cookie_in(header, text)) cookies[cookie->first] = cookie->second;
  }
  return cookies;
}

void keep_cookies(const Headers& headers, const Address& from, std::int64_t now, json::object& variables) {
  const json::value* known = variables.if_contains(scopes_variable);
  json::object scopes = known != nullptr && known->is_object() ? known->get_object() : json::object();
  for (const auto& [header, text] : headers) {
    const auto cookie = cookie_in(header, text);
    const auto scope = cookie ? scope_of(cookie->first, text, from, now) : std::nullopt;
    if (!cookie || !scope) continue;
    // A namesake with another scope is another cookie.
    const auto is_another = [&](const json::value& other) {
      return other.at("domain") != scope->at("domain") || other.at("path") != scope->at("path");
    };
    std::string variable = std::string(cookie_mark) + cookie->first;
    while (scopes.contains(variable) && is_another(scopes.at(variable))) variable += ';';
    if (has_ended(*scope, now)) {
      variables.erase(variable);
    } else if (scopes.size() < most_cookies || scopes.contains(variable)) {
      variables[variable] = cookie->second;
      scopes[variable] = *scope;
    }
  }
  if (!scopes.empty()) variables[scopes_variable] = std::move(scopes);
}

std::string cookie_header(const json::object& variables, const Address& to, std::int64_t now) {
  const json::value* scopes = variables.if_contains(scopes_variable);
  if (scopes == nullptr || !scopes->is_object()) return "";
  // Browsers trust loopback as they do TLS.
  const bool is_secure = to.tls || may_connect(to.host, {});
  std::multimap<std::size_t, std::string, std::greater<>> by_length_of_path;
  for (const auto& [variable, entry] : scopes->get_object()) {
    const json::object& scope = entry.as_object();
    const std::string_view domain = scope.at("domain").as_string();
    const std::string_view path = scope.at("path").as_string();
    if (variables.contains(variable) && !has_ended(scope, now) && (is_secure || !scope.contains("secure")) &&
        (scope.contains("subdomains") ? is_in_domain(to.host, domain) : to.host == domain) &&
        is_on_path(to.path(), path))
      by_length_of_path.emplace(path.size(), text_of(scope.at("name")) + '=' + text_of(variables.at(variable)));
  }
  std::string header;
  for (const auto& [length, pair] : by_length_of_path) header += (header.empty() ? "" : "; ") + pair;
  return header;
}

}  // namespace foulplay
