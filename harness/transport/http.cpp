#include "harness/transport/http.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <ctime>

namespace foulplay {
namespace {

namespace http = boost::beast::http;

constexpr std::uint32_t max_body_bytes = 1U << 20U;
constexpr std::uint32_t max_header_bytes = 1U << 16U;

// So many bytes of the text's SHA-1, in base64.
std::string digest_of(std::string_view text, int bytes) {
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  std::array<unsigned char, 32> digits{};
  return {digits.begin(), digits.begin() + EVP_EncodeBlock(digits.data(), digest.data(), bytes)};
}

}  // namespace

std::optional<std::int64_t> http_date(std::string text) {
  std::ranges::replace(text, '-', ' ');
  std::tm date{};
  if (strptime(text.c_str(), "%a, %d %b %Y %H:%M:%S", &date) == nullptr) return std::nullopt;
  // RFC 6265 5.1.1, for a year of two digits.
  if (const int year = date.tm_year + 1900; year < 100) date.tm_year = year < 70 ? year + 100 : year;
  return timegm(&date);
}

std::string handshake_key(std::int64_t seed, std::uint64_t nth) {
  return digest_of(fmt::format("{} {}", seed, nth), 16);
}

const std::string* find_header(const Headers& headers, std::string_view name) {
  const auto found =
      std::ranges::find_if(headers, [&](const auto& header) { return boost::beast::iequals(header.first, name); });
  return found == headers.end() ? nullptr : &found->second;
}

std::string write_request(const Request& request, std::string_view host, std::string_view base_path, bool upgrade,
                          std::string_view key) {
  std::string text = fmt::format("{} {}{} HTTP/1.1\r\n", request.method, base_path, request.target);
  for (const auto& [name, value] : request.headers) text += fmt::format("{}: {}\r\n", name, value);
  const auto by_default = [&](std::string_view name, std::string_view value) {
    if (find_header(request.headers, name) == nullptr) text += fmt::format("{}: {}\r\n", name, value);
  };
  by_default("Host", host);
  by_default("User-Agent", "foulplay");
  by_default("Connection", upgrade ? "Upgrade" : "close");
  if (upgrade) text += fmt::format("Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {}\r\n", key);
  if (!request.body.empty()) by_default("Content-Type", "application/json");
  if (request.method != "GET") text += fmt::format("Content-Length: {}\r\n", request.body.size());
  text += "\r\n" + request.body;
  if (request.corrupt) request.corrupt(text);
  return text;
}

struct ResponseReader::Parser : http::response_parser<http::string_body> {
  std::string accept;
};

ResponseReader::ResponseReader(std::string_view key) : parser_(std::make_unique<Parser>()) {
  parser_->accept = digest_of(std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11", SHA_DIGEST_LENGTH);
  parser_->body_limit(max_body_bytes);
  parser_->header_limit(max_header_bytes);
}

ResponseReader::~ResponseReader() = default;

std::optional<Response> ResponseReader::read(std::string_view& bytes, bool at_end) {
  boost::beast::error_code error;
  while (!bytes.empty() && !parser_->is_done() && !error)
    bytes.remove_prefix(parser_->put(boost::asio::buffer(bytes), error));
  if (error == http::error::need_more) error = {};
  if (!error && at_end && !parser_->is_done() && parser_->got_some()) parser_->put_eof(error);
  if (error) throw std::runtime_error("bad HTTP response: " + error.message());
  if (!parser_->is_done()) return std::nullopt;
  auto& message = parser_->get();
  if (message.result() == http::status::switching_protocols &&
      message[http::field::sec_websocket_accept] != parser_->accept) {
    throw std::runtime_error(std::string(wrong_accept));
  }
  Response response{static_cast<int>(message.result_int()), std::move(message.body())};
  for (const auto& field : message) response.headers.emplace_back(field.name_string(), field.value());
  return response;
}

}  // namespace foulplay
