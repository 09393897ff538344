#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace foulplay {

using Headers = std::vector<std::pair<std::string, std::string>>;

// Null if there is none of that name, in any case.
const std::string* find_header(const Headers& headers, std::string_view name);

struct Request {
  std::string method;
  std::string target;
  Headers headers;
  std::string body;
  // Changes the request's finished text, to make one that is not valid.
  std::function<void(std::string&)> corrupt;
};

struct Response {
  int status = 0;
  std::string body;
  Headers headers;
};

// A proxy's way of saying that the server behind it is gone.
constexpr bool is_gateway_error(int status) { return status == 502 || status == 504; }

// Seconds since 1970, from a date as headers and cookies have it.
std::optional<std::int64_t> http_date(std::string text);

// RFC 6455's own sample.
inline constexpr std::string_view sample_key = "dGhlIHNhbXBsZSBub25jZQ==";
// The nth Sec-WebSocket-Key of a run.
std::string handshake_key(std::int64_t seed, std::uint64_t nth);

// With `upgrade`, a WebSocket handshake.
std::string write_request(const Request& request, std::string_view host, std::string_view base_path, bool upgrade,
                          std::string_view key = sample_key);

inline constexpr std::string_view wrong_accept = "the handshake's Sec-WebSocket-Accept is wrong";

class ResponseReader {
 public:
  explicit ResponseReader(std::string_view key = sample_key);
  ~ResponseReader();

  // Takes what it can off the front of `bytes`. Throws std::runtime_error if that is not HTTP, is over 1 MiB, or is
  // a 101 that does not answer our key.
  std::optional<Response> read(std::string_view& bytes, bool at_end);

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace foulplay
