#pragma once

#include <memory>

#include "target/ingress/message.hpp"
#include "target/ingress/wire.hpp"

namespace simdjson::dom {
class parser;
}

namespace target::ingress {

// Reuses its memory: a message is valid until the next call, and no longer than its payload.
class Decoder {
 public:
  Decoder();
  ~Decoder();

  // False for any fault that the contract closes with 1007.
  bool decode(std::string_view payload, Wire wire = Wire::json);
  const Message& message() const { return message_; }

 private:
  bool parse_json(std::string_view payload);

  std::unique_ptr<simdjson::dom::parser> parser_;
  std::string padded_;
  Message message_;
};

}  // namespace target::ingress
