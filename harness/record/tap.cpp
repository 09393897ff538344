#include "harness/record/tap.hpp"

#include <fmt/chrono.h>
#include <zlib.h>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <deque>

#include "harness/model/base64.hpp"
#include "harness/model/printable.hpp"
#include "harness/transport/frames.hpp"

namespace foulplay {
namespace {

namespace http = boost::beast::http;

// A longer one is a page's asset, and tells nothing of the game.
constexpr std::size_t longest_body = std::size_t{1} << 20U;

double now_in_seconds() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

// From gzip or zlib. Empty if it is neither, or comes to too much.
std::string decompressed(std::string& bytes) {
  constexpr int either_header = 32;
  std::string text(longest_body, '\0');
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(bytes.data()),
                  .avail_in = static_cast<uInt>(bytes.size()),
                  .next_out = reinterpret_cast<Bytef*>(text.data()),
                  .avail_out = static_cast<uInt>(text.size())};
  if (inflateInit2(&stream, MAX_WBITS + either_header) != Z_OK) return "";
  text.resize(inflate(&stream, Z_FINISH) == Z_STREAM_END ? stream.total_out : 0);
  inflateEnd(&stream);
  return text;
}

// One HTTP message, of which only the start of a long body is kept.
template <bool IsRequest>
struct Parser : http::parser<IsRequest, http::string_body> {
  Parser() {
    this->body_limit(UINT64_MAX);
    this->header_limit(longest_body);
  }

  // Takes what it can off the front. Returns whether the message is whole.
  bool read(std::string& bytes) {
    boost::beast::error_code error;
    while (!bytes.empty() && !this->is_done() && !error) {
      bytes.erase(0, this->put(boost::asio::buffer(bytes), error));
      // The parser would make room for all that the header announces.
      if (this->is_header_done() && this->content_length().value_or(0) > 256 * longest_body)
        throw std::runtime_error("a body of over 256 MiB");
      is_long |= this->get().body().size() > longest_body;
      if (is_long) this->get().body().clear();
    }
    if (error && error != http::error::need_more) throw std::runtime_error(error.message());
    return this->is_done();
  }

  json::object described() const {
    json::array headers;
    for (const auto& field : this->get())
      headers.push_back(json::object{{"name", printable(std::string(field.name_string()))},
                                     {"value", printable(std::string(field.value()))}});
    return {{"httpVersion", "HTTP/1.1"},
            {"headers", headers},
            {"cookies", json::array()},
            {"headersSize", -1},
            {"bodySize", -1}};
  }

  std::string header(std::string_view name) const {
    return printable(std::string(this->get()[{name.data(), name.size()}]));
  }

  bool is_long = false;
};

// Moves each whole frame of a client's to `plain`, as a server would have written it.
void unmask_frames(std::string& bytes, std::string& plain) {
  std::size_t start = 0;
  const auto byte = [&](std::size_t index) -> std::size_t { return static_cast<unsigned char>(bytes[start + index]); };
  while (bytes.size() - start >= 2) {
    std::size_t length = byte(1) & 0x7FU;
    const std::size_t head = length < 126 ? 2 : length == 126 ? 4 : 10;
    const std::size_t mask = byte(1) >= 0x80 ? 4 : 0;
    if (bytes.size() - start < head + mask) break;
    if (head > 2) length = 0;
    for (std::size_t index = 2; index < head; ++index) length = length << 8U | byte(index);
    if (length > FrameReader::max_message_bytes) throw std::runtime_error("a message over 4 MiB");
    if (bytes.size() - start - head - mask < length) break;
    plain.append(bytes, start, head);
    plain[plain.size() - head + 1] &= 0x7F;
    for (std::size_t index = 0; index < length; ++index)
      plain += static_cast<char>(byte(head + mask + index) ^ (mask == 0 ? 0 : byte(head + index % 4)));
    start += head + mask + length;
  }
  bytes.erase(0, start);
}

std::string session_in(const std::string& url) {
  const std::size_t at = url.find("&sid=");
  return at == std::string::npos ? "" : url.substr(at, url.find('&', at + 1) - at);
}

}  // namespace

class Tap::Reader {
 public:
  Reader(std::string origin, HarFile& har, Digest& digest) : origin_(std::move(origin)), har_(har), digest_(digest) {}

  void take(bool sent, std::string_view bytes) {
    (sent ? up_ : down_).append(bytes);
    while (!socket_ && !awaits_upgrade_ && request_->read(up_)) ask();
    while (!socket_ && !asked_.empty() && read_response(!sent && bytes.empty())) answer();
    if (!socket_ && up_.size() + down_.size() > 2 * longest_body) throw std::runtime_error("bytes that are not HTTP");
    if (!socket_) return;
    std::string unmasked;
    unmask_frames(up_, unmasked);
    read_frames(true, unmasked);
    read_frames(false, down_);
  }

 private:
  struct Asked {
    double at = 0;
    std::string url;
    json::object request;
  };

  void ask() {
    const auto& message = request_->get();
    awaits_upgrade_ = !request_->header("Upgrade").empty();
    const std::string url =
        (awaits_upgrade_ ? "ws" + origin_.substr(4) : origin_) + printable(std::string(message.target()));
    json::object request = request_->described();
    request["method"] = std::string(message.method_string());
    request["url"] = url;
    request["queryString"].emplace_array();
    if (!message.body().empty() && !request_->is_long && is_utf8(message.body()))
      request["postData"] = {{"mimeType", request_->header("Content-Type")}, {"text", message.body()}};
    note_polled(url, true, message.body());
    asked_.push_back({now_in_seconds(), url, std::move(request)});
    request_.emplace();
  }

  bool read_response(bool at_end) {
    if (!response_->got_some()) response_->skip(asked_.front().request.at("method") == "HEAD");
    if (response_->read(down_)) return true;
    boost::beast::error_code error;
    if (at_end && response_->is_header_done()) response_->put_eof(error);
    return response_->is_done();
  }

  json::object content() {
    const std::string type = response_->header("Content-Type");
    const std::string coding = response_->header("Content-Encoding");
    std::string& body = response_->get().body();
    json::object described{{"size", body.size()}, {"mimeType", type}};
    const auto is = [&](const char* part) { return type.find(part) != std::string::npos; };
    const bool may_be_data = type.empty() || is("json") || is("text/plain") || (is("text/html") && body.size() < 4096);
    if (response_->is_long || body.empty() || !may_be_data) return described;
    if (!coding.empty()) body = decompressed(body);
    if (body.empty()) digest_.say(fmt::format("an answer in the encoding {} was passed on, but not recorded", coding));
    described["text"] = is_utf8(body) ? body : to_base64(body);
    if (!is_utf8(body)) described["encoding"] = "base64";
    note_polled(asked_.front().url, false, body);
    return described;
  }

  void answer() {
    const unsigned status = response_->get().result_int();
    if (status < 200 && status != 101) return static_cast<void>(response_.emplace());
    const Asked& asked = asked_.front();
    json::object response = response_->described();
    response["status"] = status;
    response["statusText"] = printable(std::string(response_->get().reason()));
    response["redirectURL"] = response_->header("Location");
    response["content"] = content();
    const double ms = (now_in_seconds() - asked.at) * 1000;
    const json::object entry{
        {"startedDateTime", fmt::format("{:%FT%T}.{:06}Z", fmt::gmtime(static_cast<std::time_t>(asked.at)),
                                        static_cast<int>(std::fmod(asked.at, 1) * 1e6))},
        {"time", ms},
        {"request", asked.request},
        {"response", response},
        {"cache", json::object()},
        {"timings", json::object{{"send", 0}, {"wait", ms}, {"receive", 0}}}};
    if (status == 101) {
      socket_ = har_.add_socket(entry);
      url_ = asked.url;
    } else {
      har_.add_entry(entry);
    }
    for (FrameReader& frames : frames_) {
      if (status == 101 && response_->header(extensions_header).find(deflate_extension) != std::string::npos)
        frames.agree_to_deflate();
    }
    asked_.pop_front();
    awaits_upgrade_ &= !asked_.empty();
    response_.emplace();
  }

  void note_polled(const std::string& url, bool sent, const std::string& body) {
    const auto wire = engineio_wire(url);
    for (const std::string_view frame : wire ? split_polled(*wire, body) : std::vector<std::string_view>())
      digest_.note(session_in(url), url, sent, frame, false);
  }

  void read_frames(bool sent, std::string& bytes) {
    std::string_view rest = bytes;
    while (const auto item = frames_.at(sent ? 1 : 0).next(rest)) {
      if (item->opcode >= Opcode::close) continue;
      const bool binary = item->opcode == Opcode::binary || !is_utf8(item->payload);
      har_.add_message(*socket_, {{"type", sent ? "send" : "receive"},
                                  {"time", now_in_seconds()},
                                  {"opcode", binary ? 2 : 1},
                                  {"data", binary ? to_base64(item->payload) : std::string(item->payload)}});
      digest_.note(session_in(url_).empty() ? std::to_string(*socket_) : session_in(url_), url_, sent, item->payload,
                   binary);
    }
    bytes.erase(0, bytes.size() - rest.size());
  }

  std::string origin_;
  HarFile& har_;
  Digest& digest_;
  std::string up_;
  std::string down_;
  std::optional<Parser<true>> request_{std::in_place};
  std::optional<Parser<false>> response_{std::in_place};
  std::deque<Asked> asked_;
  bool awaits_upgrade_ = false;
  std::optional<int> socket_;
  std::string url_;
  std::array<FrameReader, 2> frames_;
};

Tap::Tap(std::string origin, HarFile& har, Digest& digest)
    : reader_(std::make_unique<Reader>(std::move(origin), har, digest)), digest_(digest) {}

Tap::~Tap() = default;

void Tap::take(bool from_client, std::string_view bytes) try {
  if (reader_) reader_->take(from_client, bytes);
} catch (const std::runtime_error& error) {
  reader_.reset();
  digest_.say(fmt::format("a connection is passed on, but no longer recorded: {}", error.what()));
}

}  // namespace foulplay
