#pragma once

#include <memory>
#include <string>

// The payloads of permessage-deflate (RFC 7692).
namespace foulplay {

inline constexpr std::string_view extensions_header = "Sec-WebSocket-Extensions";
inline constexpr std::string_view deflate_extension = "permessage-deflate";

// With the smallest window and no context from earlier messages, which suits whatever a server has asked for.
std::string deflated(std::string_view payload);

// One connection's incoming messages.
class Inflater {
 public:
  Inflater();
  ~Inflater();

  // Valid until the next call. Throws std::runtime_error on a bad stream, or one that comes to more than `most`.
  std::string_view inflate(std::string_view payload, std::size_t most);

 private:
  struct Stream;
  std::unique_ptr<Stream> stream_;
  std::string text_;
};

}  // namespace foulplay
