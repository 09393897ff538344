#pragma once

#include "harness/model/address.hpp"
#include "harness/model/joining.hpp"
#include "harness/transport/http.hpp"

// The requests of a join, with no I/O. `home` is where one with a path goes.
namespace foulplay {

// A header whose variable is missing is left out.
Request request_for(const JoinStep& step, const json::object& variables, const Address& home);

// Where its cookies are from and for. Nothing if its target is no URL.
std::optional<Address> destination_of(const Request& request, const Address& home);

constexpr bool is_redirect(int status) { return (status >= 301 && status <= 303) || status == 307 || status == 308; }
// The request is to be made again, so it has not been dealt with.
constexpr bool keeps_method(int status) { return status == 307 || status == 308; }

// The request that follows. Throws UsageError if the host guard forbids it, or if it would take a body to another
// origin. No header that may be a credential goes there either.
Request redirected(Request request, int status, const std::string& location, const json::object& variables,
                   const Address& home);

}  // namespace foulplay
