#pragma once

#include <boost/json/value.hpp>
#include <stdexcept>
#include <string>

namespace target::client {

struct Untranslatable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A client's message, packed. It need not be legal, but throws if the layout has no way to say it.
std::string pack_request(const boost::json::value& message);

// What the server must read in a client's bytes. Throws exactly where the contract closes with 1007.
boost::json::object read_request(std::string_view bytes);

// A server's message, as the JSON wire would have had it. Throws if it is not one.
boost::json::object read_reply(std::string_view bytes);

}  // namespace target::client
