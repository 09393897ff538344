#include "harness/codec/dialect.hpp"

#include <boost/json/serialize.hpp>

#include "harness/codec/delimited.hpp"
#include "harness/codec/msgpack.hpp"
#include "harness/model/files.hpp"
#include "harness/model/printable.hpp"

namespace foulplay {
namespace {

using Encoding = Dialect::Encoding;

const Schema& schema_of(const Dialect& dialect) {
  if (!dialect.schema) throw UsageError("Protobuf is spoken only to a live server");
  return *dialect.schema;
}

// Empty if the frame holds no message.
std::string as_json(const Dialect& dialect, std::string_view frame) {
  if (dialect.encoding == Encoding::json) return std::string(unwrap_json(dialect, frame).text);
  if (!frame.starts_with(dialect.prefix)) return "";
  frame.remove_prefix(dialect.prefix.size());
  if (dialect.encoding == Encoding::delimited) return json::serialize(from_delimited(frame, dialect.separators));
  if (dialect.encoding == Encoding::protobuf) return schema_of(dialect).decode(frame);
  return from_msgpack(frame, dialect.encoding == Encoding::msgpack_sequence);
}

// Each item of a batch takes the batch's place in a message of its own.
void add_unbatched(const std::string& pointer, std::string text, std::vector<std::string>& messages) {
  // What lies around a batch is copied for each item, which a server must not turn against us.
  constexpr std::size_t most_bytes = std::size_t{16} << 20U;
  json::value message = read_json(text).value_or(nullptr);
  const json::value* batch = find_at(message, pointer);
  if (batch == nullptr || !batch->is_array() || batch->get_array().empty() ||
      !batch->get_array().front().is_structured())
    return messages.push_back(std::move(text));
  json::value& place = message.at_pointer(pointer);
  json::array items = std::move(place.get_array());
  for (std::size_t bytes = 0; json::value & item : items) {
    place = std::move(item);
    bytes += messages.emplace_back(json::serialize(message)).size();
    if (bytes > most_bytes) throw Untranslatable("a batch of messages comes to over 16 MiB");
  }
}

}  // namespace

AdapterLink::Decoded decode_frame(const Dialect& dialect, AdapterLink* adapter, std::string_view frame) {
  if (dialect.hooks.decode) return adapter->decode(frame);
  AdapterLink::Decoded decoded;
  std::string text = as_json(dialect, frame);
  if (text.empty()) return decoded;
  dialect.batched ? add_unbatched(*dialect.batched, std::move(text), decoded.messages)
                  : decoded.messages.push_back(std::move(text));
  return decoded;
}

std::string encode_message(const Dialect& dialect, AdapterLink* adapter, std::string_view text) {
  if (dialect.sends_json()) return std::string(text);
  if (!dialect.lossy()) return to_msgpack(text, dialect).value_or(std::string(text));
  const auto message = read_json(text);
  if (!message) return std::string(text);
  if (dialect.hooks.encode) {
    if (adapter == nullptr) throw Untranslatable("there is no connection to encode it for");
    return adapter->encode(text);
  }
  return dialect.encoding == Encoding::delimited ? to_delimited(*message, dialect.separators)
                                                 : schema_of(dialect).encode(*message);
}

Message utter(const Dialect& dialect, AdapterLink* adapter, const Utterance& utterance, const json::object& variables) {
  Message message{.payload = utterance.prefix.empty() ? dialect.prefix
                                                      : utterance.prefix.fill(variables, Template::Syntax::verbatim)};
  if (!utterance.shape) return message;
  const std::string text = json::serialize(fill_shape(*utterance.shape, variables));
  message.payload += encode_message(dialect, adapter, text);
  if (!dialect.sends_json()) message.legible = text;
  return message;
}

Readback read_back(const Dialect& dialect, AdapterLink* adapter, const Message& message) {
  using enum Readback::Kind;
  std::string_view bytes = message.payload;
  if (!bytes.starts_with(dialect.prefix)) return {};
  bytes.remove_prefix(dialect.prefix.size());
  if (dialect.hooks.encode)
    return dialect.hooks.readback && adapter != nullptr ? adapter->read_back(bytes) : Readback{};
  if (dialect.encoding == Encoding::protobuf) return schema_of(dialect).read_back(bytes);
  if (!dialect.between.empty() && bytes.find(dialect.between) != std::string_view::npos) return {};
  std::string text = as_json(dialect, message.payload);
  // Decoders differ on a string that is not UTF-8.
  return text.empty() || !is_utf8(text) ? Readback{} : Readback{read, std::move(text)};
}

}  // namespace foulplay
