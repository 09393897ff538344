#include "harness/codec/msgpack.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <cmath>

#include "harness/model/hex.hpp"
#include "harness/model/json.hpp"
#include "harness/model/unwrapped.hpp"

// A C89 header, which defines `bool` for itself.
extern "C" {
#include <mpack.h>
}
#undef bool

namespace foulplay {
namespace {

constexpr std::size_t deepest_value = 256;

void put(const mpack_token_t& token, std::string& bytes) {
  std::array<char, MPACK_MAX_TOKEN_LEN> buffer{};
  char* end = buffer.data();
  std::size_t room = buffer.size();
  mpack_tokbuf_t state;
  mpack_tokbuf_init(&state);
  mpack_write(&state, &end, &room, &token);
  bytes.append(buffer.data(), end);
}

void pack_string(std::string_view text, std::string& bytes) {
  put(mpack_pack_str(static_cast<mpack_uint32_t>(text.size())), bytes);
  bytes += text;
}

// Returns false, having written nothing, unless the object stands for a bin or an ext.
bool pack_raw(const json::object& members, std::string& bytes) {
  const json::value* type = members.if_contains("$ext");
  const json::value* hex = members.if_contains(type == nullptr ? "$bin" : "data");
  const auto data = hex != nullptr && hex->is_string() ? from_hex(hex->get_string()) : std::nullopt;
  if (!data || members.size() != (type == nullptr ? 1 : 2) || (type != nullptr && !type->is_int64())) return false;
  const auto length = static_cast<mpack_uint32_t>(data->size());
  put(type == nullptr ? mpack_pack_bin(length) : mpack_pack_ext(static_cast<std::uint8_t>(type->get_int64()), length),
      bytes);
  bytes += *data;
  return true;
}

void pack(const json::value& value, bool integer_keys, std::string& bytes) {
  switch (value.kind()) {
    case json::kind::null:
      return put(mpack_pack_nil(), bytes);
    case json::kind::bool_:
      return put(mpack_pack_boolean(value.get_bool() ? 1 : 0), bytes);
    case json::kind::int64:
      return put(mpack_pack_sint(value.get_int64()), bytes);
    case json::kind::uint64:
      return put(mpack_pack_uint(value.get_uint64()), bytes);
    case json::kind::double_:
      return put(mpack_pack_float_fast(value.get_double()), bytes);
    case json::kind::string:
      return pack_string(value.get_string(), bytes);
    case json::kind::array:
      put(mpack_pack_array(static_cast<mpack_uint32_t>(value.get_array().size())), bytes);
      for (const json::value& item : value.get_array()) pack(item, integer_keys, bytes);
      return;
    case json::kind::object:
      if (pack_raw(value.get_object(), bytes)) return;
      put(mpack_pack_map(static_cast<mpack_uint32_t>(value.get_object().size())), bytes);
      for (const auto& [key, member] : value.get_object()) {
        const auto number = integer_keys ? number_after("", key) : std::nullopt;
        number ? put(mpack_pack_sint(*number), bytes) : pack_string(key, bytes);
        pack(member, integer_keys, bytes);
      }
  }
}

std::string raw_as_json(const mpack_token_t& token, std::string_view data) {
  if (token.type == MPACK_TOKEN_STR) return json::serialize(data);
  if (token.type == MPACK_TOKEN_BIN) return fmt::format(R"({{"$bin":"{}"}})", to_hex(data));
  // JavaScript's libraries write `undefined` so.
  if (token.data.ext_type == 0 && data == std::string_view("\0", 1)) return "null";
  return fmt::format(R"({{"$ext":{},"data":"{}"}})", int{static_cast<std::int8_t>(token.data.ext_type)}, to_hex(data));
}

// Takes one value off the front of `bytes`, and writes it as it is read, so that a declared length allocates nothing.
bool unpack(std::string_view& bytes, std::size_t depth, std::string& text) {
  mpack_tokbuf_t state;
  mpack_tokbuf_init(&state);
  mpack_token_t token;
  const char* next = bytes.data();
  std::size_t left = bytes.size();
  if (left == 0 || depth > deepest_value || mpack_read(&state, &next, &left, &token) != MPACK_OK) return false;
  bytes = {next, left};
  switch (token.type) {
    case MPACK_TOKEN_BOOLEAN:
      text += token.data.value.lo != 0 ? "true" : "false";
      return true;
    case MPACK_TOKEN_UINT:
      text += std::to_string(mpack_unpack_uint(token));
      return true;
    case MPACK_TOKEN_SINT:
      text += std::to_string(mpack_unpack_sint(token));
      return true;
    case MPACK_TOKEN_FLOAT: {
      const double number = mpack_unpack_float_fast(token);
      text += std::isfinite(number) ? fmt::format("{:#}", number) : "null";
      return true;
    }
    case MPACK_TOKEN_STR:
    case MPACK_TOKEN_BIN:
    case MPACK_TOKEN_EXT:
      if (token.length > left) return false;
      text += raw_as_json(token, bytes.substr(0, token.length));
      bytes.remove_prefix(token.length);
      return true;
    case MPACK_TOKEN_ARRAY:
    case MPACK_TOKEN_MAP:
      break;
    default:
      text += "null";
      return true;
  }
  const bool map = token.type == MPACK_TOKEN_MAP;
  text += map ? '{' : '[';
  for (mpack_uint32_t index = 0; index < token.length; ++index) {
    if (index > 0) text += ',';
    if (map) {
      std::string key;
      if (!unpack(bytes, deepest_value, key)) return false;
      text += (key.starts_with('"') ? key : json::serialize(json::string_view(key))) + ':';
    }
    if (!unpack(bytes, depth + 1, text)) return false;
  }
  text += map ? '}' : ']';
  return true;
}

}  // namespace

std::optional<std::string> to_msgpack(std::string_view json_text, const Dialect& dialect) {
  json::error_code error;
  const json::value tree = json::parse(json_text, error, {}, {.max_depth = deepest_value});
  if (error) return std::nullopt;
  std::string bytes;
  if (dialect.encoding == Dialect::Encoding::msgpack_sequence && tree.is_array()) {
    for (const json::value& item : tree.get_array()) pack(item, dialect.integer_keys, bytes);
  } else {
    pack(tree, dialect.integer_keys, bytes);
  }
  return bytes;
}

std::string from_msgpack(std::string_view bytes, bool sequence) {
  std::string text;
  do {
    if (!text.empty()) text += ',';
    if (!unpack(bytes, 0, text)) return "";
  } while (sequence && !bytes.empty());
  if (!bytes.empty()) return "";
  return sequence ? '[' + text + ']' : text;
}

}  // namespace foulplay
