#include <fmt/core.h>

#include "harness/trial/bytes.hpp"
#include "harness/trial/catalogue.hpp"

namespace foulplay {
namespace {

using enum Trial::Demand;
using namespace bytes;
using namespace std::string_literals;

void add_framing_faults(std::vector<Trial>& trials) {
  const auto add = [&](const std::string& name, std::string frames) {
    trials.push_back({name, fail_connection, "close.framing", "", std::move(frames), 1002});
  };
  for (std::size_t index = index_of(Framing::reserved_bit_1); index < framing_names.size(); ++index)
    add(fmt::format("the framing fault {}", framing_names.at(index)), message("{}", static_cast<Framing>(index)));
  for (const unsigned opcode : {0x7, 0xF})
    add(fmt::format("the opcode {}", opcode), frame(last_fragment | opcode, "{}"));
  add("a ping with every reserved bit", frame(0xF9, ""));
  add("a fragmented pong", frame(0x0A, "x") + frame(last_fragment, "x"));
  add("a continuation that begins a message", frame(0, "{") + frame(last_fragment, "}"));
  add("a close frame of 126 bytes", control(Opcode::close, "\x03\xE8" + std::string(124, 'x')));
  for (const int code : {0, 999, 1004, 1006, 1015, 2999, 65535})
    add(fmt::format("a close frame with code {}", code),
        control(Opcode::close, std::string{static_cast<char>(code >> 8), static_cast<char>(code)}));
}

void add_bad_utf8(std::vector<Trial>& trials) {
  for (const auto& [what, bad] : {std::pair("a stray continuation byte", "\x80"),
                                  {"an overlong form", "\xC0\xAF"},
                                  {"a surrogate", "\xED\xA0\x80"},
                                  {"a cut sequence", "\xE2\x82"},
                                  {"a code point past the last", "\xF4\x90\x80\x80"}}) {
    const std::string text = fmt::format(R"({{"text":"{}"}})", bad);
    trials.push_back(
        {fmt::format("UTF-8 with {}", what), fail_connection, "close.malformed", text, message(text), 1007});
    trials.push_back({fmt::format("UTF-8 with {}, fragmented", what), fail_connection, "close.malformed", text,
                      message(text, Framing::fragmented), 1007});
  }
}

void add_control_frames(std::vector<Trial>& trials) {
  const auto ping = [](int length) { return control(Opcode::ping, ping_payload(length)); };
  for (const int length : {0, 125})
    trials.push_back({fmt::format("a ping of {} bytes", length), answer_ping, "ws.ping", "", ping(length), length});
  trials.push_back({"a ping between fragments", answer_ping, "ws.ping", "", frame(text_fragment, "{") + ping(3), 3});
  trials.push_back({"a ping, a byte at a time", answer_ping, "ws.ping", "", ping(4), 4});
  trials.back().chopped = true;
  trials.push_back({"a ping behind a pong", answer_ping, "ws.ping", "", control(Opcode::pong, "x") + ping(5), 5});
  trials.push_back({"a pong that nobody asked for", survive, "server.alive", "", control(Opcode::pong, "x")});
  for (const auto& [what, payload] : {std::pair("no code", ""s),
                                      {"code 1000", "\x03\xE8"},
                                      {"code 4999 and a reason", "\x13\x87goodbye"},
                                      {"the longest reason", "\x03\xE8" + std::string(123, 'x')}})
    trials.push_back(
        {fmt::format("a close frame with {}", what), answer_close, "ws.close", "", control(Opcode::close, payload)});
  trials.push_back({"a close frame with bad UTF-8", fail_connection, "close.malformed", "",
                    control(Opcode::close, "\x03\xE8\xFF"), 1007});
  const std::string close = control(Opcode::close, "\x03\xE8");
  trials.push_back({.name = "a message behind a close frame", .frames = close + message("{}")});
  trials.push_back({.name = "a ping and a close frame behind a close frame", .frames = close + ping(1) + close});
  trials.push_back({.name = "a close frame between fragments", .frames = frame(text_fragment, "{") + close});
}

void add_lengths(std::vector<Trial>& trials) {
  const auto add_and_drop = [&](const std::string& name, std::string frames) {
    trials.push_back({.name = name, .frames = std::move(frames), .parting = Trial::Parting::drop});
  };
  add_and_drop("half a frame, and then a drop", message("{\"cut\":true}").substr(0, 9));
  add_and_drop("a message, and then a drop", message("{}"));
  add_and_drop("a declared length of 2^40", message("", Framing::declared_huge));
  add_and_drop("a declared length with its top bit set", "\x81\xFF" + std::string(8, '\xFF') + "mask{}");
  trials.push_back({.name = "a length in more bytes than it needs", .frames = "\x81\xFF\0\0\0\0\0\0\0\x02\0\0\0\0{}"s});
  for (const std::size_t length : {125, 126, 65'535, 65'536}) trials.push_back(size_trial(length, true));
  trials.push_back({.name = "a message, a byte at a time", .frames = message("\"\xE2\x82\xAC\""), .chopped = true});
  trials.push_back({.name = "a message in 5,000 fragments",
                    .frames = frame(text_fragment, "{") + repeated(frame(0, ""), 4998) + frame(last_fragment, "}")});
}

}  // namespace

std::vector<Trial> frame_trials() {
  constexpr int flood = 5000;
  std::vector<Trial> trials;
  add_control_frames(trials);
  add_lengths(trials);
  add_framing_faults(trials);
  add_bad_utf8(trials);
  trials.push_back({.name = fmt::format("{} ping frames at once", flood),
                    .demand = cut_off_flood,
                    .frames = repeated(control(Opcode::ping, ""), flood)});
  return of_family("odd frames", std::move(trials));
}

std::vector<Trial> message_trials() {
  std::vector<Trial> trials;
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
  return of_family(odd_messages, std::move(trials));
}

Trial size_trial(std::size_t bytes, bool whole) {
  const std::string text = '{' + std::string(std::max<std::size_t>(bytes, 2) - 2, ' ') + '}';
  return {.name = fmt::format("{} bytes in a {}", bytes, whole ? "message" : "fragment"),
          .frames = whole ? message(text) : frame(text_fragment, text)};
}

}  // namespace foulplay
