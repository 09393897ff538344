#include <fmt/core.h>

#include "harness/trial/bytes.hpp"
#include "harness/trial/catalogue.hpp"

namespace foulplay {

std::vector<Trial> deflate_trials() {
  using namespace bytes;
  using namespace std::string_literals;
  using enum Trial::Demand;
  constexpr unsigned whole = last_fragment | compressed | text_fragment;
  const std::string small = deflated("{}");
  const std::string large = deflated('{' + std::string(900, ' ') + '}');
  std::vector<Trial> trials{
      {"a bad deflate stream", fail_connection, "close.framing", "", frame(whole, "\xFF\xFF\xFF\xFF"), 1007},
      {"bad UTF-8, compressed", fail_connection, "close.malformed", "", frame(whole, deflated("\"\xC0\xAF\"")), 1007},
      {.name = "a compressed message", .frames = frame(whole, small)},
      {.name = "an empty deflate stream", .frames = frame(whole, "")},
      {.name = "a deflate stream that is cut short", .frames = frame(whole, large.substr(0, large.size() / 2))},
      // A stored block that says it is the last.
      {.name = "messages behind a final deflate block",
       .frames = repeated(frame(whole, "\x01\x02\0\xFD\xFF{}\0"s), 2) + frame(whole, small)},
      {.name = "a bad deflate stream behind a good one", .frames = frame(whole, large) + frame(whole, "\xFF\xFF")},
      {.name = "a compressed ping", .frames = frame(last_fragment | compressed | 0x09U, small)},
      {.name = "a compressed continuation",
       .frames = frame(text_fragment, "{") + frame(last_fragment | compressed, small)},
      {.name = "a close frame behind compressed messages",
       .frames = repeated(frame(whole, large), 8) + control(Opcode::close, "")},
      {.name = "a reset behind compressed messages",
       .frames = repeated(frame(whole, large), 8),
       .parting = Trial::Parting::reset},
      {.name = "a half-close behind compressed messages",
       .frames = repeated(frame(whole, large), 8),
       .parting = Trial::Parting::half_close}};
  for (const char* offer :
       {"server_max_window_bits=8", "client_max_window_bits=8", "server_max_window_bits=7", "client_max_window_bits=99",
        "server_max_window_bits", "server_max_window_bits=x", "server_no_context_takeover; server_no_context_takeover",
        "client_no_context_takeover; server_no_context_takeover", "__proto__=1; constructor"}) {
    trials.push_back(
        {.name = fmt::format("an offer of compression with `{}`", offer),
         .frames = repeated(frame(whole, large), 2),
         .corrupt_handshake = header(std::string(extensions_header), fmt::format("{}; {}", deflate_extension, offer))});
  }
  for (Trial& trial : trials) trial.deflates = true;
  return of_family("compression", std::move(trials));
}

}  // namespace foulplay
