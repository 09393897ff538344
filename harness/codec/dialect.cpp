#include "harness/codec/dialect.hpp"

#include <boost/json/serialize.hpp>
#include <charconv>

#include "harness/codec/msgpack.hpp"

namespace foulplay {

Unwrapped unwrap(const Dialect& dialect, std::string_view payload) {
  if (!dialect.binary()) {
    const std::size_t start = dialect.prefix.empty() ? 0 : std::min(payload.find_first_of("[{"), payload.size());
    return {payload.substr(start), payload.substr(0, start)};
  }
  if (!payload.starts_with(dialect.prefix)) return {"", payload};
  thread_local std::string decoded;
  decoded =
      from_msgpack(payload.substr(dialect.prefix.size()), dialect.encoding == Dialect::Encoding::msgpack_sequence);
  return {decoded, decoded.empty() ? payload : payload.substr(0, dialect.prefix.size())};
}

std::string wrap(const Dialect& dialect, std::string_view prefix, std::string_view text) {
  std::string payload(prefix);
  if (!dialect.binary()) return payload.append(text);
  return payload +
         to_msgpack(text, dialect.encoding == Dialect::Encoding::msgpack_sequence).value_or(std::string(text));
}

std::string utter(const Dialect& dialect, const Utterance& utterance, const json::object& variables) {
  return wrap(dialect,
              utterance.prefix.empty() ? dialect.prefix : utterance.prefix.fill(variables, Template::Syntax::verbatim),
              utterance.shape ? json::serialize(fill_shape(*utterance.shape, variables)) : "");
}

std::string legible(const Dialect& dialect, std::string_view payload) {
  const Unwrapped message = unwrap(dialect, payload);
  return std::string(message.head).append(message.text);
}

}  // namespace foulplay
