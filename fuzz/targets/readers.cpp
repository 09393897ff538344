// Everything of ours that reads what someone else wrote. Each input goes to all of them: it means something to one at
// most, and a file of any kind is a seed as it stands.
#include <ranges>

#include "fuzz/arena/libfuzzer.hpp"
#include "harness/codec/msgpack.hpp"
#include "harness/draft/draft.hpp"
#include "harness/model/files.hpp"
#include "harness/process/child.hpp"
#include "harness/profile/load.hpp"
#include "harness/profile/scenario_file.hpp"
#include "harness/record/tap.hpp"
#include "harness/state/updates.hpp"
#include "harness/transport/frames.hpp"
#include "harness/transport/http.hpp"
#include "target/match/recording.hpp"

using namespace foulplay;

namespace {

// Anything but the reader's own refusal is a crash.
template <class Refusal, class Read>
bool reads(Read read) {
  try {
    read();
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

// Two players in a small game. A line is a connection's digit, > or <, and a frame, so that a mutation spoils one
// message and not the HAR around them all.
constexpr std::string_view small_game = R"(0>{"t":"login","token":"k1"}
0<{"t":"hi","you":"p1","gold":9,"units":[{"id":"u1","owner":"p1","x":1,"y":1}]}
1>{"t":"login","token":"k2"}
1<{"t":"hi","you":"p2","gold":9,"units":[{"id":"u1","owner":"p1","x":1,"y":1}]}
0>{"t":"createRoom"}
0<{"t":"room","room":{"id":"r1","state":"lobby","host":"p1","members":["p1"]}}
1>{"t":"joinRoom","room":"r1"}
1<{"t":"room","room":{"id":"r1","state":"lobby","host":"p1","members":["p1","p2"]}}
0>{"t":"start"}
0<{"t":"room","room":{"id":"r1","state":"on","host":"p1","members":["p1","p2"]}}
0>{"t":"move","x":2,"y":1}
0<{"t":"hi","you":"p1","gold":9,"units":[{"id":"u1","owner":"p1","x":2,"y":1}]}
0>{"t":"buy","kind":"ore","qty":2,"with":[{"a":1}]}
0<{"t":"hi","you":"p1","gold":5,"units":[]}
0>{"t":"offer","to":"p2"}
1<{"t":"deal","dealId":"d1"}
1>{"t":"accept","dealId":"d1"}
1>{"t":"chat","text":"a b","target":"u1"}
0<{"t":"said","from":"p2","text":"a b"}
1>{"t":"start"}
1<{"t":"error","code":"no"})";

std::vector<RecordedRequest> entries_in(std::string_view text) {
  if (const auto har = read_json(text)) return entries_of(*har, "input");
  std::vector<RecordedRequest> sockets(3, {.method = "GET", .url = text.ends_with('4') ? "/?EIO=4" : "/", .path = "/"});
  double at = 0;
  for (const auto part : std::views::split(text, '\n')) {
    const std::string_view line(part.begin(), part.end());
    if (line.size() > 2)
      sockets.at(static_cast<unsigned char>(line[0]) % 3)
          .frames.push_back({at += 0.01, line[1] == '>', false, std::string(line.substr(2))});
  }
  return sockets;
}

void tap(std::string_view text) {
  static const ScratchFolder folder;
  static HarFile har(folder / "play.har");
  Digest digest([](const std::string&) {});
  Tap connection("http://server", har, digest);
  const std::size_t end_of_request = std::min(text.find("\r\n\r\n"), text.size());
  connection.take(true, text.substr(0, end_of_request + 4));
  for (const bool from_client : {false, true})
    connection.take(from_client, text.substr(std::min(end_of_request + 4, text.size())));
  connection.take(false, "");
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* folder = std::getenv("FOULPLAY_SEEDS");
  if (folder == nullptr) return 0;
  const std::string frame =
      R"({"type":"frame","lastSeq":1,"acks":[{"seq":1,"reason":"X"}],"self":{"ore":1},"entities":[{"id":"u1","owner":"p1"}],"gone":["u2"]})";
  target::match::Recorder recorder({}, 20);
  recorder.join(0, 1, 0);
  recorder.command(0, 1, {1, target::commands::MarketBuy{}}, false);
  const std::array seeds{
      std::string(shipped_profile_text("reference.toml")),
      std::string("version = 1\nextends = \"colyseus\"\ndefine.room = \"r\"\ncommands.c.send = '[\"c\"]'"),
      std::string("\xA1"
                  "a\x81\xA1"
                  "b\x92\x01\xC0"),
      write_scenario({{.steps = {{.action = Action::send, .calls = {{"aim", {{"x", 1}}}}, .edits = {{}}}}}}),
      frame,
      std::string("\x01\x01{\x80\x01}"),
      std::string("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}"),
      std::string(small_game),
      std::string(
          R"({"log":{"entries":[{"request":{"method":"POST","url":"h://a/login","postData":{"text":"{}"}},"response":{"content":{"text":"{\"token\":\"k1\"}"}}},)"
          R"({"request":{"method":"POST","url":"h://a/s?EIO=3&sid=1&k=k1","headers":[{"name":"x-a","value":"k1"}],"postData":{"text":"7:42[\"a\"]"}}}]}})"),
      std::string("GET / HTTP/1.1\r\nUpgrade: websocket\r\n\r\nHTTP/1.1 101 OK\r\n\r\n\x81\x02{}"),
      recorder.text()};
  for (int index = 0; const std::string& seed : seeds)
    write_file(std::filesystem::path(folder) / std::to_string(index++), seed);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Profile profile = reference_profile();
  const std::string_view text = text_in(data, size);
  read_update(profile, {.text = text});
  from_msgpack(text, true);
  reads<BadServerFrame>([&] {
    FrameReader frames;
    for (std::string_view rest = text; frames.next(rest);) {
    }
  });
  reads<std::runtime_error>([rest = text]() mutable { ResponseReader().read(rest, true); });
  if (!reads<UsageError>([&] { parse_profile(text, "input"); }))
    reads<UsageError>([&] { parse_scenario(text, "input", &profile); });
  reads<UsageError>([&] { draft_profile(entries_in(text), "input", "adapter.cjs"); });
  if (text.find(" HTTP/1.") != std::string_view::npos) tap(text);
  reads<std::invalid_argument>([&] { target::match::replay(text); });
  return 0;
}
