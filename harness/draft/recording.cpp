#include "harness/draft/recording.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/beast/core/detail/base64.hpp>
#include <boost/json/parse.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/parse_query.hpp>

#include "harness/model/files.hpp"

namespace foulplay {
namespace {

constexpr std::size_t max_har_bytes = std::size_t{256} << 20U;
constexpr std::size_t most_messages = 5000;
constexpr std::size_t most_requests = 200;

std::string text_at(const json::value& root, std::string_view pointer) {
  const json::value* value = find_at(root, pointer);
  return value != nullptr && value->is_string() ? text_of(*value) : "";
}

const json::array& items_at(const json::value& root, std::string_view pointer) {
  static const json::array no_items;
  const json::value* value = find_at(root, pointer);
  return value != nullptr && value->is_array() ? value->get_array() : no_items;
}

json::value parse_or_null(std::string_view text) {
  json::error_code not_json;
  return json::parse(text, not_json);
}

RecordedRequest::Pairs pairs_in(std::string_view query) {
  RecordedRequest::Pairs pairs;
  const auto params = boost::urls::parse_query(query);
  if (!params || query.empty()) return pairs;
  for (const auto& param : *params) pairs.emplace_back(param.key.decode(), param.value.decode());
  return pairs;
}

RecordedRequest read_entry(const json::value& entry) {
  RecordedRequest request{.method = text_at(entry, "/request/method")};
  const std::string whole_url = text_at(entry, "/request/url");
  if (const auto url = boost::urls::parse_uri(whole_url)) {
    request.origin = std::string(url->encoded_host_and_port());
    request.path = url->encoded_path().empty() ? "/" : std::string(url->encoded_path());
    request.query = pairs_in(url->encoded_query());
  }
  for (const json::value& header : items_at(entry, "/request/headers"))
    request.headers.emplace_back(boost::to_lower_copy(text_at(header, "/name")), text_at(header, "/value"));
  const std::string body = text_at(entry, "/request/postData/text");
  request.body = parse_or_null(body);
  if (request.body.is_null()) request.form = pairs_in(body);

  std::string response = text_at(entry, "/response/content/text");
  if (text_at(entry, "/response/content/encoding") == "base64") {
    const std::string encoded = response;
    response.resize(boost::beast::detail::base64::decode(response.data(), encoded.data(), encoded.size()).first);
  }
  request.response = parse_or_null(response);
  request.sets_cookie = std::ranges::any_of(items_at(entry, "/response/headers"), [](const json::value& header) {
    return boost::to_lower_copy(text_at(header, "/name")) == "set-cookie";
  });
  return request;
}

}  // namespace

Recording read_har(const std::filesystem::path& file) {
  const json::value har = read_json_file(file, max_har_bytes);
  const json::array& entries = items_at(har, "/log/entries");
  const auto messages_of = [](const json::value& entry) -> const json::array& {
    return items_at(entry, "/_webSocketMessages");
  };
  const auto* socket =
      std::ranges::max_element(entries, {}, [&](const json::value& entry) { return messages_of(entry).size(); });
  if (socket == entries.end() || messages_of(*socket).empty())
    throw UsageError(file.string() +
                     ": it has no WebSocket messages; open the browser's network panel before the game connects");

  Recording recording{.socket = read_entry(*socket)};
  for (const auto* entry = entries.begin(); entry != socket; ++entry) {
    RecordedRequest request = read_entry(*entry);
    const bool tells_something = request.response.is_structured() || request.sets_cookie;
    if (tells_something && recording.requests.size() < most_requests) recording.requests.push_back(std::move(request));
  }
  for (const json::value& message : messages_of(*socket)) {
    const std::string data = text_at(message, "/data");
    const std::size_t start = data.find_first_of("[{");
    const json::value* opcode = find_at(message, "/opcode");
    if (start == std::string::npos || (opcode != nullptr && *opcode != 1) || recording.messages.size() == most_messages)
      continue;
    RecordedMessage read{text_at(message, "/type") == "send", data.substr(0, start), parse_or_null(data.substr(start))};
    if (read.body.is_structured()) recording.messages.push_back(std::move(read));
  }
  if (std::ranges::none_of(recording.messages, &RecordedMessage::sent))
    throw UsageError(
        file.string() +
        ": the browser sent no JSON text on its WebSocket; record some play, or begin with `foulplay init`");
  return recording;
}

}  // namespace foulplay
