#include <fmt/core.h>

#include "harness/campaign/bare/trial.hpp"
#include "harness/transport/frames.hpp"

namespace foulplay {
namespace {

using enum Trial::Demand;

constexpr unsigned text_fragment = 0x01;
constexpr unsigned last_fragment = 0x80;

std::string message(std::string_view payload, Framing framing = Framing::text) {
  FrameWriter writer;
  writer.message(payload, framing);
  return writer.buffer();
}

std::string frame(unsigned first_byte, std::string_view payload) {
  FrameWriter writer;
  writer.frame(first_byte, payload);
  return writer.buffer();
}

std::string control(Opcode opcode, std::string_view payload) {
  return frame(last_fragment | static_cast<unsigned>(opcode), payload);
}

void add_faults(std::vector<Trial>& trials) {
  for (std::size_t index = index_of(Framing::reserved_bit_1); index < framing_names.size(); ++index) {
    trials.push_back({fmt::format("the framing fault {}", framing_names.at(index)), fail_connection, "close.framing",
                      "", message("{}", static_cast<Framing>(index)), 1002});
  }
  for (const auto& [what, bytes] : {std::pair("a stray continuation byte", "\x80"),
                                    {"an overlong form", "\xC0\xAF"},
                                    {"a surrogate", "\xED\xA0\x80"},
                                    {"a cut sequence", "\xE2\x82"},
                                    {"a code point past the last", "\xF4\x90\x80\x80"}}) {
    const std::string text = fmt::format(R"({{"text":"{}"}})", bytes);
    trials.push_back(
        {fmt::format("UTF-8 with {}", what), fail_connection, "close.malformed", text, message(text), 1007});
    trials.push_back({fmt::format("UTF-8 with {}, fragmented", what), fail_connection, "close.malformed", text,
                      message(text, Framing::fragmented), 1007});
  }
}

void add_control_frames(std::vector<Trial>& trials) {
  for (const int bytes : {0, 125})
    trials.push_back({fmt::format("a ping of {} bytes", bytes), answer_ping, "ws.ping", "",
                      control(Opcode::ping, ping_payload(bytes)), bytes});
  trials.push_back({"a ping between fragments", answer_ping, "ws.ping", "",
                    frame(text_fragment, "{") + control(Opcode::ping, ping_payload(3)), 3});
  trials.push_back({"a pong that nobody asked for", survive, "server.alive", "", control(Opcode::pong, "x")});
  for (const auto& [what, payload] :
       {std::pair("no code", ""), {"code 1000", "\x03\xE8"}, {"code 4999 and a reason", "\x13\x87goodbye"}})
    trials.push_back(
        {fmt::format("a close frame with {}", what), answer_close, "ws.close", "", control(Opcode::close, payload)});
  trials.push_back({"a close frame with bad UTF-8", fail_connection, "close.malformed", "",
                    control(Opcode::close, "\x03\xE8\xFF"), 1007});
  trials.push_back({"a message behind a close frame", survive, "server.alive", "",
                    control(Opcode::close, "\x03\xE8") + message("{}")});
  trials.push_back(
      {.name = "half a frame, and then a drop", .frames = message("{\"cut\":true}").substr(0, 9), .hangs_up = true});
  trials.push_back({.name = "a message, and then a drop", .frames = message("{}"), .hangs_up = true});
  trials.push_back(
      {.name = "a declared length of 2^40", .frames = message("", Framing::declared_huge), .hangs_up = true});
}

void add_odd_messages(std::vector<Trial>& trials) {
  const auto add = [&](Trial::Demand demand, const std::string& text, const std::string& name = "") {
    trials.push_back({name.empty() ? "the message " + text : name, demand, "server.alive", text, message(text)});
  };
  add(reject_nonsense, "{", "bad JSON");
  add(survive, "", "an empty message");
  for (const char* text : {"null", "true", "0", "-1e999", R"("text")", "[]", "[null]", "[[]]", "{}", "hello",
                           R"({"__proto__":{"x":1}})", R"({"a":"\ud800"})"})
    add(survive, text);
  // Under every name that dispatchers commonly go by: what is no handler, and what cannot even be made a key.
  for (const char* value :
       {"null", "{}", R"("constructor")", R"("__proto__")", R"("nonesuch")", R"({"toString":1,"valueOf":1})"}) {
    std::string members;
    for (const char* key : {"type", "t", "op", "cmd", "command", "action", "event", "method"})
      members += fmt::format(R"("{}":{},)", key, value);
    add(survive, '{' + members + R"("id":1})");
    add(survive, fmt::format("[{},null]", value));
  }
  for (const std::size_t depth : {400, 20'000})
    add(survive, std::string(depth, '[') + std::string(depth, ']'), fmt::format("arrays {} deep", depth));
  trials.push_back({.name = "a binary message", .shown = "\xFF\xFE", .frames = message("\xFF\xFE", Framing::binary)});
  trials.push_back({.name = "an empty binary message", .frames = message("", Framing::binary)});
}

}  // namespace

std::vector<Trial> frame_trials() {
  constexpr int flood = 5000;
  std::vector<Trial> trials;
  add_control_frames(trials);
  add_odd_messages(trials);
  add_faults(trials);
  Trial& pings = trials.emplace_back(Trial{fmt::format("{} ping frames at once", flood), cut_off_flood});
  for (int count = 0; count < flood; ++count) pings.frames += control(Opcode::ping, "");
  return trials;
}

Trial size_trial(std::size_t bytes, bool whole) {
  const std::string text = '{' + std::string(bytes - 2, ' ') + '}';
  return {.name = fmt::format("{} bytes in a {}", bytes, whole ? "message" : "fragment"),
          .frames = whole ? message(text) : frame(text_fragment, text)};
}

}  // namespace foulplay
