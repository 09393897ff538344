#pragma once

#include "harness/model/json.hpp"

namespace foulplay {

// Text with ${name} holes.
class Template {
 public:
  // How a value is written, so that it stays one value wherever it lands.
  enum class Syntax : std::uint8_t { json, url, header, verbatim };

  Template() = default;
  // Throws std::invalid_argument on an unclosed hole.
  explicit Template(std::string_view text);

  std::string fill(const json::object& values, Syntax syntax) const;
  std::vector<std::string> names() const;
  bool empty() const { return pieces_.empty(); }
  bool starts_with_hole() const { return !empty() && pieces_.front().literal.empty(); }

  // The template as a JSON tree, each hole a string that `hole_name` recognises. Throws if it is not JSON.
  json::value shape() const;

  struct Piece {
    std::string literal;
    std::string name;     // The hole after the literal, if any.
    bool quoted = false;  // Whether that hole is inside a JSON string.
  };
  const std::vector<Piece>& pieces() const { return pieces_; }
  static std::string written(const json::value& value, Syntax syntax, bool quoted);

 private:
  std::vector<Piece> pieces_;
};

// For a packet that is a JSON array or object, and so goes on the wire as a command does.
std::optional<json::value> packet_shape(std::string_view packet);

// The name, if this node of a shape is a hole.
std::optional<std::string_view> hole_name(const json::value& node);

// Whether this node of a shape is a string with holes inside it.
bool is_interpolated(const json::value& node);

// A shape with its holes filled. A member whose hole has no value is left out.
json::value fill_shape(const json::value& shape, const json::object& values);

}  // namespace foulplay
