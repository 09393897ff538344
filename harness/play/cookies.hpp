#pragma once

#include <map>

#include "harness/model/address.hpp"
#include "harness/model/json.hpp"
#include "harness/transport/http.hpp"

// A seat's cookies, by RFC 6265. They are among its variables, so that a profile can name them. `now` is in seconds
// since 1970.
namespace foulplay {

inline constexpr std::size_t most_cookies = 200;

// The names and values that a response sets, whatever their scope.
std::map<std::string, std::string> cookies_in(const Headers& headers);
void keep_cookies(const Headers& headers, const Address& from, std::int64_t now, json::object& variables);
// Empty if none is for there.
std::string cookie_header(const json::object& variables, const Address& to, std::int64_t now);

}  // namespace foulplay
