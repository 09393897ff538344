#include "target/client/adapter.hpp"
#include "target/client/base64.hpp"
#include "target/client/layout.hpp"
#include "target/client/translate.hpp"
#include "tests/support/bench.hpp"
#include "tests/support/flaws.hpp"

namespace {
namespace binary_wire {

using json::array;
using json::object;
using target::client::pack_request;

// Pairs of hex digits, with any spaces between them.
std::string hex(std::string_view digits) {
  std::string bytes;
  for (std::size_t at = digits.find_first_not_of(' '); at < digits.size(); at = digits.find_first_not_of(' ', at + 2))
    bytes += static_cast<char>(std::stoi(std::string(digits.substr(at, 2)), nullptr, 16));
  return bytes;
}

object batch(array commands) { return {{"v", 1}, {"type", "commands"}, {"cmds", std::move(commands)}}; }
object lone(const object& command) { return batch(array(1, command)); }
object sale(int seq) { return {{"seq", seq}, {"t", "marketSell"}, {"good", "crystal"}, {"qty", 1}}; }

bool adapter_reads(std::string_view bytes) {
  try {
    target::client::read_request(bytes);
    return true;
  } catch (const target::client::Untranslatable&) {
    return false;
  }
}

// It keeps the bytes that it hears, and passes their JSON twins on.
struct PackedClient final : foulplay::Core::Client {
  void send(std::string_view bytes) override {
    seen.send(json::serialize(target::client::read_reply(heard.emplace_back(bytes))));
  }
  void close(int code) override { seen.close(code); }
  std::size_t unsent_bytes() const override { return 0; }

  std::vector<std::string> heard;
  BenchClient seen;
};

struct BinaryWire : Bench {
  PackedClient& join_packed(int seat) {
    PackedClient& client = packed_clients.emplace_back();
    EXPECT_EQ(core.connect(client, {"GET", "/play/binary"}), 101);
    const json::value& token = seat < 0 ? lobby.at("spectatorToken") : lobby.at("tokens").at(seat);
    tell(client, {{"v", 1}, {"type", "hello"}, {"token", token}});
    tick();
    return client;
  }
  void tell(PackedClient& client, const object& message) { core.receive(client, pack_request(message), true); }
  void command(PackedClient& client, object fields) {
    fields["seq"] = ++client.seen.seq;
    tell(client, lone(fields));
  }

  std::deque<PackedClient> packed_clients;
};

TEST(BinaryLayout, IsAsDocumented) {
  const std::string bytes = hex("01 02 00 00 0100  01 a1010000  0200 0c000000 07000000  84030000 9c010000  01 02 00");
  const object message =
      lone({{"seq", 417}, {"t", "move"}, {"ids", array{"u12", "u7"}}, {"x", 900}, {"y", 412}, {"formation", "wedge"}});
  EXPECT_EQ(pack_request(message), bytes);
  EXPECT_EQ(target::client::read_request(bytes), message);

  target::ingress::Decoder decoder;
  ASSERT_TRUE(decoder.decode(bytes, target::ingress::Wire::binary));
  const auto& [seq, command] = decoder.message().commands.at(0);
  const auto& move = std::get<target::commands::Move>(command);
  EXPECT_EQ(std::tuple(seq, move.ids.length, move.ids.stored[0].number, move.x.value, move.y.value),
            std::tuple(417, 2U, 12U, 900, 412));
  EXPECT_EQ(move.formation.index, 2);
}

TEST(BinaryLayout, KeepsItsOpcodes) {
  std::string names;
  for (const auto& layout : target::client::command_layouts()) names.append(layout.name).append(" ");
  EXPECT_THAT(names,
              testing::StartsWith("move attackMove patrol stop hold recycle cancelRecycle attack escort repair "
                                  "gather build setRally queueProduction cancelProduction research "
                                  "cancelResearch marketBuy marketSell offerTribute foundColony jump aim region "));
}

TEST_F(BinaryWire, RepliesAreAsDocumented) {
  PackedClient& client = join_packed(1);
  core.receive(client, hex("01 03 feffffff"), true);
  command(client, {{"t", "setRally"}, {"building", "u16"}, {"x", 1}, {"y", 2}});
  command(client, {{"t", "hold"}, {"ids", array{"none"}}});
  tick();
  ASSERT_EQ(client.heard.size(), 4);
  EXPECT_EQ(client.heard[0], hex("01 0100000000000000 01 01 0000000000000000 14000000 00000000"));
  EXPECT_EQ(client.heard[2], hex("03 feffffff 0200000000000000"));
  EXPECT_EQ(client.heard[3], hex("02 0300000000000000 02000000  01000000 02000000 80"
                                 "0100000000000000 0100000000000000") +
                                 std::string(32, '\0') +
                                 hex("01 f401000000000000 2800000000000000 00"
                                     "01000000 10000000 04 01 01 5a020000 00020000 c8000000"
                                     "01 00000000 00000000 01 01000000 02000000  00000000"));
}

TEST_F(BinaryWire, AMalformedMessageClosesAndDeliversNothing) {
  const std::string sold = "13 01000000 00 01000000";
  const std::string then_another = "01 02 00 00 0200" + sold;
  for (const std::string& digits :
       {std::string(), std::string("01"), "02 02 00 00 0100" + sold, "01 04 00 00 0100" + sold,
        "01 02 02 00 0100" + sold, std::string("01 02 00 00 0000"), "01 02 00 00 0100" + sold + "00 00 01",
        std::string("01 01 0100 ff"), then_another, then_another + "00 00 00 00 00 00 00", then_another + "19 02000000",
        then_another + "04 00000000 0100 01000000", then_another + "04 ffffffff 0100 01000000",
        then_another + "04 02000000 0200 01000000", then_another + "04 02000000 ffff 01000000",
        then_another + "17 02000000 01000000 010000",
        then_another + "01 02000000 0100 01000000 01000000 01000000 00 01 02"}) {
    PackedClient& client = join_packed(0);
    core.receive(client, hex(digits), true);
    EXPECT_EQ(client.seen.closed, 1007) << digits;
    EXPECT_FALSE(adapter_reads(hex(digits))) << digits;
  }
  PackedClient& client = join_packed(0);
  EXPECT_EQ(client.seen.number("/self/crystal"), 40);
  core.receive(client, hex("01 02 00 00 0100" + sold), true);
  tick();
  EXPECT_EQ(client.seen.number("/self/crystal"), 39) << "the command in them is a legal one";
}

TEST_F(BinaryWire, SizeComesBeforeKindAndKindBeforeContent) {
  const std::string ping = hex("01 03 07000000");
  const std::string too_long = ping + std::string(1019, '\0');
  for (const auto& [payload, binary, code] : {std::tuple(too_long, false, 1009),
                                              {too_long, true, 1009},
                                              {too_long.substr(0, 1024), true, 0},
                                              {ping, false, 1003},
                                              {"{", false, 1003},
                                              {R"({"v":1,"type":"ping","n":7})", true, 1007},
                                              {hex("01 01 0100 78"), true, 1002}}) {
    PackedClient& client = join_packed(0);
    core.receive(client, payload, binary);
    EXPECT_EQ(client.seen.closed, code) << payload.size();
  }
}

TEST_F(BinaryWire, WhatIsOutOfRangeIsRefusedAndNotClosedFor) {
  PackedClient& client = join_packed(0);
  for (const object& fields :
       {object{{"t", "aim"}, {"x", 65536 + 5}, {"y", 5}}, object{{"t", "marketBuy"}, {"good", "crystal"}, {"qty", -1}},
        object{{"t", "research"}, {"building", "u8"}, {"tech", "#255"}},
        object{{"t", "stop"}, {"ids", array(65, "u1")}}, object{{"t", "stop"}, {"ids", array()}}}) {
    command(client, fields);
    tick();
    EXPECT_EQ(client.seen.frame.at_pointer("/acks/0/reason"), "REJECTED") << fields;
    EXPECT_EQ(client.seen.number("/acks/0/seq"), client.seen.seq);
  }
}

TEST_F(BinaryWire, PaddingIsChargedToTheBudget) {
  PackedClient& client = join_packed(0);
  for (int seq = 1; seq <= 17; ++seq) {
    std::string bytes = pack_request(lone({{"seq", seq}, {"t", "aim"}, {"x", 1}, {"y", 1}}));
    bytes.resize(1024);
    core.receive(client, bytes, true);
  }
  tick();
  EXPECT_EQ(client.seen.frame.at("acks"), json::parse(R"([{"seq":17,"code":1,"reason":"RATE_LIMITED"}])"));
}

TEST_F(BinaryWire, AcksAreCappedAndTheRingFills) {
  PackedClient& client = join_packed(0);
  for (int count = 0; count < 30; ++count) command(client, {{"t", "stop"}, {"ids", array(64, "u1")}});
  tick();
  EXPECT_EQ(client.seen.frame.at("acks").as_array().size(), 8);
  EXPECT_EQ(client.seen.frame.at("counts"),
            json::parse(R"({"applied":15,"refused":3,"capped":7,"dropped":5,"superseded":0,"stale":0})"));
}

TEST_F(BinaryWire, ASeatKeepsItsSeqAcrossTheWires) {
  BenchClient& first = join(0);
  say(first, lone(sale(5)));
  PackedClient& second = join_packed(0);
  EXPECT_EQ(first.closed, 4000);
  tell(second, batch({sale(5), sale(6)}));
  tick();
  EXPECT_EQ(second.seen.number("/counts/stale"), 1);
  EXPECT_EQ(second.seen.number("/self/crystal"), 38);
  EXPECT_EQ(core.replay_difference(), "");
}

struct BinaryTwins : BinaryWire, testing::WithParamInterface<int> {};

// The same play in two matches, one for each wire.
TEST_P(BinaryTwins, HearTheSame) {
  BenchClient& spelt = join(GetParam());
  lobby = json::parse(core.serve({"POST", "/matches"}).body);
  PackedClient& packed = join_packed(GetParam());
  const json::value play = json::parse(R"([
    {"t":"region","points":[[0,0],[1023,0],[1023,1023],[0,1023]]}, {"t":"aim","x":3,"y":4},
    {"t":"attack","ids":["u4"],"target":"u10"}, {"t":"patrol","ids":["u2"],"points":[[90,500],[90,530]]},
    {"t":"gather","ids":["u3"],"node":"u9"}, {"t":"escort","ids":["u5"],"target":"u4"}, {"t":"hold","ids":["u1"]},
    {"t":"setRally","building":"u7","x":400,"y":600}, {"t":"queueProduction","building":"u7","unit":"soldier","count":1},
    {"t":"research","building":"u8","tech":"armor"}, {"t":"build","worker":"u1","kind":"barracks","x":440,"y":540},
    {"t":"attackMove","ids":["u2"],"x":9,"y":9,"queue":true}, {"t":"recycle","ids":["u6"]}, {"t":"stop","ids":["u13"]}])");
  for (const json::value& fields : play.as_array()) {
    send(spelt, fields.as_object());
    command(packed, fields.as_object());
  }
  tick(60);
  ASSERT_EQ(packed.seen.heard.size(), spelt.heard.size());
  ASSERT_GE(spelt.heard.size(), GetParam() < 0 ? 3 : 50);
  packed.seen.heard.front().at("match") = "m1";
  for (std::size_t index = 0; index < spelt.heard.size(); ++index) {
    // The first match is older.
    for (json::value* message : {&spelt.heard[index], &packed.seen.heard[index]}) message->at("tick") = 0;
    EXPECT_EQ(json::serialize(packed.seen.heard[index]), json::serialize(spelt.heard[index]));
  }
}

INSTANTIATE_TEST_SUITE_P(PlayerAndSpectator, BinaryTwins, testing::Values(0, -1));

// A batch of each command, with every field given, cut at each offset and with each byte altered.
std::vector<std::string> corruptions() {
  using enum target::client::Member::Type;
  std::vector<std::string> all;
  for (const auto& layout : target::client::command_layouts()) {
    object fields{{"t", layout.name}};
    for (const auto& member : layout.members) {
      const std::map<target::client::Member::Type, json::value> examples{
          {integer, 1}, {flag, true}, {choice, "#0"}, {id, "u1"}, {point, array{1, 2}}};
      const json::value& example = examples.at(member.type);
      fields[member.name] = member.list ? array(2, example) : example;
    }
    const std::string whole = pack_request(batch({sale(1), fields}));
    all.insert(all.end(), {whole, whole + '\0', whole + '\1'});
    for (std::size_t at = 0; at < whole.size(); ++at) {
      all.push_back(whole.substr(0, at));
      for (const int byte : {0, whole[at] + 1, 0xFF}) all.emplace_back(whole)[at] = static_cast<char>(byte);
    }
  }
  return all;
}

std::ptrdiff_t disagreements() {
  target::ingress::Decoder decoder;
  return std::ranges::count_if(corruptions(), [&](const std::string& bytes) {
    return decoder.decode(bytes, target::ingress::Wire::binary) != adapter_reads(bytes);
  });
}

TEST(BinaryReaders, AgreeOnWhatIsMalformed) { EXPECT_EQ(disagreements(), 0); }

TEST(BinaryReaders, DisagreeUnderEachFlawOfTheDecoder) {
  using enum target::Flaw;
  for (const target::Flaw each : {count_overruns_message, trailing_bytes_ignored, unknown_opcode_skipped}) {
    const FlawOn flaw(each);
    EXPECT_GT(disagreements(), 0) << static_cast<int>(each);
  }
}

TEST_F(BinaryWire, UnderItsFlawACutBatchDeliversAndNoOtherFaultDoes) {
  const FlawOn flaw(target::Flaw::cut_batch_delivers_prefix);
  const std::string whole = pack_request(batch({sale(1), sale(2)}));
  core.receive(join_packed(0), whole + '\1', true);
  EXPECT_EQ(join_packed(0).seen.number("/self/crystal"), 40);
  core.receive(join_packed(0), whole.substr(0, whole.size() - 1), true);
  EXPECT_EQ(join_packed(0).seen.number("/self/crystal"), 39);
}

object asked(std::string_view request) { return json::parse(target::client::answer_request(request)).as_object(); }
object encoded(const std::string& command) {
  return asked(R"({"op":"encode","message":{"v":1,"type":"commands","cmds":[)" + command + "]}}");
}

TEST(TargetAdapter, SpeaksTheProtocol) {
  for (const auto& [request, answer] :
       {std::pair(R"({"op":"hello","version":1})",
                  R"({"version":1,"hooks":["decode","encode","readback"],"binary":true})"),
        {R"({"op":"open","connection":1,"variables":{}})", "{}"},
        {R"({"op":"encode","message":{"v":1,"type":"ping","n":-2}})", R"({"bytes":"AQP+////"})"},
        {R"({"op":"readback","bytes":"AQP+////AA=="})", R"({"message":{"v":1,"type":"ping","n":-2}})"},
        {R"({"op":"readback","text":"\u0001\u0003A\u0000\u0000\u0000"})",
         R"({"message":{"v":1,"type":"ping","n":65}})"},
        {R"({"op":"readback","text":""})", R"({"malformed":"the message ends too soon"})"},
        {R"({"op":"decode","bytes":"AwcAAAApAAAAAAAAAA=="})", R"({"messages":[{"type":"pong","n":7,"tick":41}]})"},
        {R"({"op":"close","connection":1})", "{}"}}) {
    EXPECT_EQ(target::client::answer_request(request), answer);
  }
}

TEST(TargetAdapter, AnswersABadRequestWithAnError) {
  for (const std::string& request : std::vector<std::string>{
           "", "[]", "\xFF", std::string(100'000, '['), "{}", R"({"op":7})", R"({"op":"reduce"})", R"({"op":"encode"})",
           R"({"op":"encode","message":null})", R"({"op":"decode"})", R"({"op":"readback","bytes":"*"})",
           R"({"op":"decode","bytes":"AgAAAAAAAAAAAAAAAP////8="})"}) {
    EXPECT_TRUE(asked(request).contains("error")) << request.substr(0, 80);
  }
}

TEST(TargetAdapter, EncodesNothingThatTheLayoutCannotCarry) {
  for (const char* command :
       {"null", R"({"seq":1,"t":"fly"})", R"({"seq":1,"t":"aim","x":1})", R"({"seq":1,"t":"aim","x":1,"y":1,"z":1})",
        R"({"seq":1,"t":"aim","x":"1","y":1})", R"({"seq":1,"t":"aim","x":1.0,"y":1})",
        R"({"seq":1,"t":"aim","x":2147483648,"y":1})", R"({"seq":1,"t":"stop","ids":[1]})",
        R"({"seq":1,"t":"region","points":[[1,2,3]]})", R"({"seq":1,"t":"move","ids":[],"x":1,"y":1,"queue":null})"}) {
    EXPECT_TRUE(encoded(command).contains("error")) << command;
  }
  EXPECT_TRUE(encoded(R"({"seq":0,"t":"aim","x":-2147483648,"y":1})").contains("bytes"));
}

TEST(TargetAdapter, GivesTextWithNoNumberOneThatIsRefusedAlike) {
  for (const auto& [id, tech, id_read, tech_read] : {std::tuple("u07", "lasers", "none", "#3"),
                                                     {"u4294967296", "", "none", "#3"},
                                                     {"", "#1", "none", "#3"},
                                                     {"u4294967295", "#200", "u4294967295", "#200"}}) {
    const auto research = [](const char* building, const char* name) {
      return lone({{"seq", 1}, {"t", "research"}, {"building", building}, {"tech", name}});
    };
    EXPECT_EQ(target::client::read_request(pack_request(research(id, tech))), research(id_read, tech_read));
  }
}

TEST(TargetAdapter, Base64IsTheStandardOne) {
  for (const auto& [bytes, text] : {std::pair("", ""), {"\xFF", "/w=="}, {"\xFB\xEF", "++8="}, {"play", "cGxheQ=="}}) {
    EXPECT_EQ(target::client::to_base64(bytes), text);
    EXPECT_EQ(target::client::from_base64(text), bytes);
  }
}

}  // namespace binary_wire
}  // namespace
