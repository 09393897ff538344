// Everything of ours that reads what someone else wrote. Each input goes to all of them: it means something to one at
// most, and a file of any kind is a seed as it stands.
#include "fuzz/arena/libfuzzer.hpp"
#include "harness/codec/msgpack.hpp"
#include "harness/model/files.hpp"
#include "harness/profile/load.hpp"
#include "harness/profile/scenario_file.hpp"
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
  reads<std::invalid_argument>([&] { target::match::replay(text); });
  return 0;
}
