#pragma once

#include <string>
#include <string_view>

namespace target::client {

// The answer to one request of docs/adapters.md, each without its newline. Whatever is wrong with the request is an
// `error` in the answer.
std::string answer_request(std::string_view line);

}  // namespace target::client
