#include "harness/wire/msgpack.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

namespace foulplay {
namespace {

using Tree = nlohmann::ordered_json;

// The library recurses without limit, both ways.
constexpr std::size_t deepest_value = 256;

// Writes JSON text as the values are read, so that a declared length allocates nothing.
class TextWriter final : public Tree::json_sax_t {
 public:
  std::string text;

  bool null() override { return put("null"); }
  bool boolean(bool value) override { return put(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return put(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return put(std::to_string(value)); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return put(Tree(value).dump()); }
  bool string(string_t& value) override { return put(boost::json::serialize(boost::json::string_view(value))); }
  bool binary(binary_t& /*value*/) override { return null(); }
  bool key(string_t& name) override {
    string(name);
    text.back() = ':';
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return open('{'); }
  bool end_object() override { return close("}"); }
  bool start_array(std::size_t /*size*/) override { return open('['); }
  bool end_array() override { return close("]"); }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/, const Tree::exception& /*error*/) override {
    return false;
  }

 private:
  bool put(std::string_view value) {
    text.append(value) += ',';
    return true;
  }
  bool open(char bracket) {
    text += bracket;
    return ++depth_ <= deepest_value;
  }
  bool close(std::string_view bracket) {
    if (text.back() == ',') text.pop_back();
    --depth_;
    return put(bracket);
  }

  std::size_t depth_ = 0;
};

}  // namespace

std::optional<std::string> to_msgpack(std::string_view json_text, bool sequence) {
  boost::json::error_code error;
  boost::json::parse(json_text, error, {}, {.max_depth = deepest_value});
  const Tree tree = error ? Tree(Tree::value_t::discarded) : Tree::parse(json_text, nullptr, false);
  if (tree.is_discarded()) return std::nullopt;
  std::string bytes;
  if (sequence && tree.is_array()) {
    for (const Tree& item : tree) Tree::to_msgpack(item, bytes);
  } else {
    Tree::to_msgpack(tree, bytes);
  }
  return bytes;
}

std::string from_msgpack(std::string_view bytes, bool sequence) {
  std::istringstream stream{std::string(bytes)};
  TextWriter writer;
  if (sequence) writer.start_array(0);
  do {
    if (!Tree::sax_parse(stream, &writer, Tree::input_format_t::msgpack, !sequence)) return "";
  } while (sequence && stream.peek() != EOF);
  if (sequence) writer.end_array();
  writer.text.pop_back();
  return std::move(writer.text);
}

}  // namespace foulplay
