#include "target/client/adapter.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "target/client/base64.hpp"
#include "target/client/translate.hpp"

namespace target::client {
namespace {

namespace json = boost::json;

const json::string* text_in(const json::object& request, std::string_view name) {
  const json::value* value = request.if_contains(name);
  return value == nullptr ? nullptr : value->if_string();
}

std::string frame_in(const json::object& request) {
  if (const json::string* text = text_in(request, "text")) return std::string(*text);
  if (const json::string* bytes = text_in(request, "bytes")) return from_base64(*bytes);
  throw std::invalid_argument("the request has no frame");
}

// Members are moved in one by one, as a list of initializers would copy them.
json::object just(std::string_view name, json::value value) {
  json::object answer;
  answer[name] = std::move(value);
  return answer;
}

json::object decoded(std::string_view frame) {
  json::array messages;
  messages.emplace_back(read_reply(frame));
  return just("messages", std::move(messages));
}

json::object read_back(std::string_view frame) {
  try {
    return just("message", read_request(frame));
  } catch (const Untranslatable& fault) {
    return just("malformed", fault.what());
  }
}

json::object answer_to(const json::object& request) {
  const json::string* op = text_in(request, "op");
  if (op == nullptr) throw std::invalid_argument("the request has no `op`");
  if (*op == "decode") return decoded(frame_in(request));
  if (*op == "readback") return read_back(frame_in(request));
  if (*op == "encode") {
    if (!request.contains("message")) throw std::invalid_argument("the request has no `message`");
    return just("bytes", json::string(to_base64(pack_request(request.at("message")))));
  }
  if (*op == "hello") return {{"version", 1}, {"hooks", json::array{"decode", "encode", "readback"}}, {"binary", true}};
  // No message depends on an earlier one, so a connection has no state.
  if (*op == "open" || *op == "close") return {};
  throw std::invalid_argument("this adapter has no such hook");
}

}  // namespace

std::string answer_request(std::string_view line) {
  try {
    json::error_code error;
    const json::value request = json::parse(line, error);
    if (!request.is_object()) throw std::invalid_argument("the request is not a JSON object, or is nested too deep");
    return json::serialize(answer_to(request.get_object()));
  } catch (const std::exception& error) {
    return json::serialize(just("error", error.what()));
  }
}

}  // namespace target::client
