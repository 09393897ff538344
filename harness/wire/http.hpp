#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace foulplay {

struct Request {
  std::string method;
  std::string target;
  std::vector<std::pair<std::string, std::string>> headers;
  std::string body;
};

struct Response {
  int status = 0;
  std::string body;
};

// With `upgrade`, a WebSocket handshake.
std::string write_request(const Request& request, std::string_view host, std::string_view base_path, bool upgrade);

class ResponseReader {
 public:
  ResponseReader();
  ~ResponseReader();

  // Takes what it can off the front of `bytes`. Throws std::runtime_error if that is not HTTP, is over 1 MiB, or is
  // a 101 that does not answer our key.
  std::optional<Response> read(std::string_view& bytes, bool at_end);

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace foulplay
