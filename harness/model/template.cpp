#include "harness/model/template.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

namespace foulplay {
namespace {

constexpr char hole_mark = '\x01';

}  // namespace

std::string Template::written(const json::value& value, Syntax syntax, bool quoted) {
  std::string text = text_of(value);
  if (syntax == Template::Syntax::verbatim) return text;
  if (syntax == Template::Syntax::url) return boost::urls::encode(text, boost::urls::unreserved_chars);
  if (syntax == Template::Syntax::header) {
    std::erase_if(text, [](unsigned char letter) { return letter < ' '; });
    return text;
  }
  if (!quoted) return json::serialize(value);
  text = json::serialize(json::string_view(text));
  return text.substr(1, text.size() - 2);
}

Template::Template(std::string_view text) {
  bool quoted = false;
  while (!text.empty()) {
    const std::size_t open = std::min(text.find("${"), text.size());
    Piece piece{std::string(text.substr(0, open))};
    for (std::size_t index = 0; index < open; ++index) {
      if (text[index] == '"') quoted = !quoted;
      if (text[index] == '\\') ++index;
    }
    text.remove_prefix(open);
    if (!text.empty()) {
      const std::size_t close = text.find('}');
      if (close == std::string_view::npos || close == 2)
        throw std::invalid_argument("a ${ has no name or no closing }");
      piece.name = text.substr(2, close - 2);
      piece.quoted = quoted;
      text.remove_prefix(close + 1);
    }
    pieces_.push_back(std::move(piece));
  }
}

std::string Template::fill(const json::object& values, Syntax syntax) const {
  std::string text;
  for (const Piece& piece : pieces_) {
    text += piece.literal;
    if (piece.name.empty()) continue;
    if (const json::value* value = values.if_contains(piece.name)) text += written(*value, syntax, piece.quoted);
  }
  return text;
}

std::vector<std::string> Template::names() const {
  std::vector<std::string> found;
  for (const Piece& piece : pieces_) {
    if (!piece.name.empty()) found.push_back(piece.name);
  }
  return found;
}

json::value Template::shape() const {
  std::string text;
  for (const Piece& piece : pieces_) {
    text += piece.literal;
    if (piece.name.empty()) continue;
    text += piece.quoted ? "${" + piece.name + "}" : json::serialize(json::string_view(hole_mark + piece.name));
  }
  json::error_code error;
  json::value tree = json::parse(text, error);
  if (error) throw std::invalid_argument("it is not JSON once its holes are filled (" + error.message() + ")");
  return tree;
}

std::optional<json::value> packet_shape(std::string_view packet) try {
  return packet.starts_with('[') || packet.starts_with('{') ? std::optional(Template(packet).shape()) : std::nullopt;
} catch (const std::invalid_argument&) {
  return std::nullopt;
}

std::optional<std::string_view> hole_name(const json::value& node) {
  if (!node.is_string() || !node.get_string().starts_with(hole_mark)) return std::nullopt;
  return std::string_view(node.get_string()).substr(1);
}

bool is_interpolated(const json::value& node) {
  return node.is_string() && node.get_string().find("${") != json::string::npos;
}

json::value fill_shape(const json::value& shape, const json::object& values) {
  if (const auto name = hole_name(shape)) return values.contains(*name) ? values.at(*name) : json::value();
  if (is_interpolated(shape)) return json::string(Template(shape.get_string()).fill(values, Template::Syntax::header));
  if (const auto* items = shape.if_array()) {
    json::array filled;
    for (const json::value& item : *items) filled.push_back(fill_shape(item, values));
    return filled;
  }
  if (!shape.is_object()) return shape;
  json::object filled;
  filled.reserve(shape.get_object().size());
  for (const auto& [key, member] : shape.get_object()) {
    const auto name = hole_name(member);
    if (!name || values.contains(*name)) filled[key] = fill_shape(member, values);
  }
  return filled;
}

}  // namespace foulplay
