#include "harness/adapter/link.hpp"

#include <fmt/core.h>

#include <boost/json/serialize.hpp>

#include "harness/model/base64.hpp"
#include "harness/model/printable.hpp"

// The requests about one connection, and their answers. docs/adapters.md has the protocol.
namespace foulplay {
namespace {

using simdjson::SUCCESS;
using simdjson::dom::element;

std::string frame_members(std::string_view frame) {
  if (is_utf8(frame)) return R"(,"text":)" + json::serialize(frame);
  return fmt::format(R"(,"bytes":"{}")", to_base64(frame));
}

std::optional<std::string> frame_in(element holder) {
  std::string_view text;
  if (holder["text"].get(text) == SUCCESS) return std::string(text);
  if (holder["bytes"].get(text) != SUCCESS) return std::nullopt;
  return from_base64(text);
}

class PipedLink final : public AdapterLink {
 public:
  PipedLink(std::shared_ptr<AdapterProgram> program, std::int64_t connection, const json::object& variables)
      : program_(std::move(program)), process_(program_->process()), connection_(connection) {
    process_->post(line_for("open", R"(,"variables":)" + json::serialize(variables)));
  }
  PipedLink(const PipedLink&) = delete;
  PipedLink& operator=(const PipedLink&) = delete;
  ~PipedLink() override { process_->post(line_for("close", "")); }

  Decoded decode(std::string_view frame) override {
    const element answer = request("decode", frame_members(frame));
    Decoded decoded;
    simdjson::dom::array items;
    if (answer["messages"].get(items) != SUCCESS) reject(answer, "`decode` with no list of `messages`");
    for (const element message : items) decoded.messages.push_back(simdjson::minify(message));
    if (answer["send"].get(items) != SUCCESS) return decoded;
    for (const element reply : items) decoded.replies.push_back(frame_of(reply));
    return decoded;
  }

  std::string encode(std::string_view message) override {
    const element answer = request("encode", fmt::format(R"(,"message":{})", message));
    std::string frame = frame_of(answer);
    encoded_.reset();
    if (element reading; answer["readback"].get(reading) == SUCCESS && reading.is_object())
      encoded_.emplace(frame, reading["error"].is_string() ? Readback() : reading_in(reading));
    return frame;
  }

  Readback read_back(std::string_view frame) override try {
    if (encoded_ && encoded_->first == frame) return encoded_->second;
    return reading_in(request("readback", frame_members(frame)));
  } catch (const Untranslatable&) {
    return {};
  }

  std::string reduce(std::string_view message, const json::value& me) override {
    // The server's own text may be no JSON, or span lines.
    element parsed;
    if (!parse_json(message, parsed)) return "";
    const element answer =
        request("reduce", fmt::format(R"(,"message":{},"me":{})", simdjson::minify(parsed), json::serialize(me)));
    element view;
    if (answer["view"].get(view) != SUCCESS || view.is_null()) return "";
    if (!view.is_object()) reject(answer, "`reduce` with a `view` that is no object");
    return simdjson::minify(view);
  }

  json::value ask(std::string_view name, const json::object& args, const json::object& view) override {
    const element answer = request("ask", fmt::format(R"(,"name":{},"args":{},"view":{})", json::serialize(name),
                                                      json::serialize(args), json::serialize(view)));
    element value;
    return answer["value"].get(value) == SUCCESS ? to_json(value) : json::value();
  }

  void note_secrets(const json::object& variables) override { program_->note_secrets(variables); }

 private:
  std::string line_for(std::string_view op, std::string_view members) const {
    return fmt::format(R"({{"op":"{}","connection":{}{}}})", op, connection_, members);
  }
  element request(std::string_view op, std::string_view members) {
    return program_->request(*process_, line_for(op, members));
  }

  Readback reading_in(element answer) {
    if (element message; answer["message"].get(message) == SUCCESS)
      return {Readback::Kind::read, simdjson::minify(message)};
    if (!answer["malformed"].is_string()) reject(answer, "`readback` with neither `message` nor `malformed`");
    return {Readback::Kind::malformed};
  }

  [[noreturn]] void reject(element answer, std::string_view how) {
    program_->give_up(process_.get(), "answered " + std::string(how), simdjson::minify(answer));
  }

  std::string frame_of(element holder) {
    std::optional<std::string> frame = frame_in(holder);
    if (!frame) reject(holder, "with a frame that has neither `text` nor `bytes` in base64");
    return std::move(*frame);
  }

  std::shared_ptr<AdapterProgram> program_;
  AdapterProgram::Process process_;
  std::int64_t connection_;
  std::optional<std::pair<std::string, Readback>> encoded_;  // The last frame, if its reading came with it.
};

}  // namespace

std::unique_ptr<AdapterLink> open_link(std::shared_ptr<AdapterProgram> program, std::int64_t connection,
                                       const json::object& variables) {
  return std::make_unique<PipedLink>(std::move(program), connection, variables);
}

}  // namespace foulplay
