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

std::optional<std::int64_t> number_after(std::string_view prefix, std::string_view head) {
  std::int64_t number = 0;
  if (!head.starts_with(prefix)) return std::nullopt;
  const auto [end, error] = std::from_chars(head.data() + prefix.size(), head.data() + head.size(), number);
  return error == std::errc() && end == head.data() + head.size() ? std::optional(number) : std::nullopt;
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
