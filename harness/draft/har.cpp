#include "harness/draft/har.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <ctime>
#include <map>

#include "harness/draft/packets.hpp"
#include "harness/model/base64.hpp"
#include "harness/model/examples.hpp"
#include "harness/model/files.hpp"

namespace foulplay {
namespace {

std::string text_at(const json::value& root, std::string_view pointer) {
  const json::value* value = find_at(root, pointer);
  return value != nullptr && value->is_string() ? text_of(*value) : "";
}

double number_at(const json::value& root, std::string_view pointer, double otherwise = 0) {
  const json::value* value = find_at(root, pointer);
  return value == nullptr ? otherwise : number_of(*value).value_or(otherwise);
}

const json::array& items_at(const json::value& root, std::string_view pointer) {
  static const json::array no_items;
  const json::value* value = find_at(root, pointer);
  return value != nullptr && value->is_array() ? value->get_array() : no_items;
}

double seconds_since_1970(const std::string& iso_date) {
  std::tm date{};
  const char* rest = strptime(iso_date.c_str(), "%Y-%m-%dT%H:%M:%S", &date);
  if (rest == nullptr) return 0;
  char* zone = nullptr;
  const double fraction = *rest == '.' ? std::strtod(rest, &zone) : 0;
  strptime(zone == nullptr ? rest : zone, "%z", &date);
  const long offset = date.tm_gmtoff;
  return static_cast<double>(timegm(&date) - offset) + fraction;
}

RecordedRequest::Pairs pairs_in(std::string_view text, char separator) {
  std::vector<std::string> parts;
  boost::split(parts, text, [&](char letter) { return letter == separator; });
  RecordedRequest::Pairs pairs;
  for (const std::string& part : parts) {
    const std::size_t sign = part.find('=');
    const auto read = [&](const std::string& half) {
      return separator == '&' ? percent_decoded(half) : boost::trim_copy(half);
    };
    if (sign != std::string::npos) pairs.emplace_back(read(part.substr(0, sign)), read(part.substr(sign + 1)));
  }
  return pairs;
}

// Browsers record URLs that RFC 3986, and so Boost.URL, refuses, such as with [ or | in the query.
void read_url(RecordedRequest& request) {
  const std::string_view url = std::string_view(request.url).substr(0, request.url.find('#'));
  const std::size_t host = url.find("://") == std::string_view::npos ? 0 : url.find("://") + 3;
  const std::size_t query = std::min(url.find('?', host), url.size());
  const std::size_t path = std::min(url.find('/', host), query);
  request.origin = url.substr(host, path - host);
  request.origin.erase(0, request.origin.rfind('@') + 1);
  request.path = path == query ? "/" : url.substr(path, query - path);
  if (query < url.size()) request.query = pairs_in(url.substr(query + 1), '&');
}

void read_answer(const json::value& entry, RecordedRequest& request) {
  request.status = static_cast<int>(std::clamp(number_at(entry, "/response/status"), 0.0, 999.0));
  std::string text = text_at(entry, "/response/content/text");
  if (text_at(entry, "/response/content/encoding") == "base64") text = from_base64(text).value_or("");
  request.response = read_json(text).value_or(nullptr);
  if (engineio_wire(request.url)) request.response_text = std::move(text);
  for (const json::value& header : items_at(entry, "/response/headers")) {
    if (boost::to_lower_copy(text_at(header, "/name")) != "set-cookie") continue;
    const auto parts = pairs_in(text_at(header, "/value"), ';');
    // A short one is a setting, such as the language.
    if (!parts.empty() && parts.front().second.size() >= 8) request.cookies_set.push_back(parts.front());
  }
}

RecordedRequest read_entry(const json::value& entry) {
  RecordedRequest request{.at = seconds_since_1970(text_at(entry, "/startedDateTime")),
                          .method = text_at(entry, "/request/method"),
                          .url = text_at(entry, "/request/url")};
  request.answered_at = request.at + std::max(number_at(entry, "/time"), 0.0) / 1000;
  read_url(request);
  for (const json::value& header : items_at(entry, "/request/headers"))
    request.headers.emplace_back(boost::to_lower_copy(text_at(header, "/name")), text_at(header, "/value"));
  request.cookies = pairs_in(value_named(request.headers, "cookie"), ';');
  request.body_text = text_at(entry, "/request/postData/text");
  request.body = read_json(request.body_text).value_or(nullptr);
  if (request.body.is_null() && !engineio_wire(request.url)) request.form = pairs_in(request.body_text, '&');
  read_answer(entry, request);

  for (const json::value& message : items_at(entry, "/_webSocketMessages")) {
    const double opcode = number_at(message, "/opcode", 1);
    if (opcode != 1 && opcode != 2) continue;
    // Chrome counts seconds, and Playwright milliseconds.
    const double time = number_at(message, "/time", request.at);
    const std::string data = text_at(message, "/data");
    request.frames.push_back({time > 1e11 ? time / 1000 : time, text_at(message, "/type") == "send", opcode == 2,
                              opcode == 2 ? from_base64(data).value_or("") : data});
  }
  return request;
}

}  // namespace

std::string value_named(const RecordedRequest::Pairs& pairs, std::string_view name) {
  const auto found = std::ranges::find(pairs, name, &RecordedRequest::Pairs::value_type::first);
  return found == pairs.end() ? "" : found->second;
}

std::vector<RecordedRequest> entries_of(const json::value& har, const std::string& file) {
  const json::value* entries = find_at(har, "/log/entries");
  if (entries == nullptr || !entries->is_array())
    throw UsageError(file + ": it is no HAR file, as it has no log.entries");
  std::vector<RecordedRequest> requests;
  // If `record` was killed, a socket's messages are spread over several entries.
  std::map<std::string, std::size_t> sockets;
  for (const json::value& entry : entries->get_array()) {
    RecordedRequest request = read_entry(entry);
    const auto [first, is_new] = sockets.try_emplace(text_at(entry, "/_socket"), requests.size());
    if (is_new || first->first.empty()) {
      requests.push_back(std::move(request));
    } else {
      std::ranges::move(request.frames, std::back_inserter(requests[first->second].frames));
    }
  }
  return requests;
}

std::vector<RecordedRequest> read_har(const std::filesystem::path& file) {
  return entries_of(read_json_file(file, max_har_bytes), file.string());
}

}  // namespace foulplay
