// Wires other than JSON: what goes on them, and how it is read back.
#include <gmock/gmock.h>

#include <boost/json/serialize.hpp>

#include "harness/codec/compose.hpp"
#include "harness/codec/dialect.hpp"
#include "harness/codec/reading.hpp"
#include "harness/generate/script.hpp"
#include "harness/model/files.hpp"
#include "harness/model/result.hpp"
#include "harness/process/child.hpp"
#include "harness/profile/load.hpp"
#include "harness/profile/scenario_file.hpp"
#include "harness/protobuf/schema.hpp"
#include "harness/session/session.hpp"

namespace {

using namespace foulplay;
using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

// One seat that writes messages and reads them back, as a player does.
struct Sender {
  explicit Sender(const std::string& rest, const std::string& file = "test.toml")
      : profile(parse_profile("version = 1\n[[join]]\nconnect = '/'\n" + rest, file)) {
    load_proto_files(profile);
  }

  Invocation sends(const Step& step) {
    const Situation situation{profile, views, variables, roster, 0, 0, adapter};
    message = compose(step, situation, 1).at(0);
    return read_outgoing(message, situation).at(0).call();
  }
  Invocation goes(json::object args) { return sends(foulplay::send({"go", std::move(args)})); }
  std::vector<std::string> hears(std::string_view frame) const {
    return decode_frame(profile.dialect, adapter, frame).messages;
  }

  Profile profile;
  Views views;
  std::array<json::object, seat_count> variables;
  Entities roster;
  AdapterLink* adapter = nullptr;
  Message message;
};

const std::string positional_go = R"(
[commands.go]
send = '["GO",${x},${word},${path}]'
slots = { x = { integer = [0, 255] }, word = { text = [1, 8] }, path = { integer = [0, 9], list = [1, 3] } }
)";

TEST(MessagePack, GoesBothWaysAndRefusesWhatIsTooDeepOrCutShort) {
  const Sender seat("[wire]\nencoding = 'msgpack-sequence'\nprefix = [0x0D]" + positional_go);
  const std::string bytes = encode_message(seat.profile.dialect, nullptr, R"(["go",{"to":[1,-2.5],"fast":null}])");
  EXPECT_THAT(bytes, testing::StartsWith("\xA2go\x82\xA2to\x92\x01"));
  EXPECT_THAT(seat.hears("\x0D" + bytes), ElementsAre(R"(["go",{"to":[1,-2.5],"fast":null}])"));
  for (const std::string& bad : {std::string(100'000, '\x91'), "\xDD\xFF\xFF\xFF\xFF"s, "\xDB\xFF\xFF\xFF\xFF"s})
    EXPECT_THAT(seat.hears("\x0D" + bad), ElementsAre());
}

TEST(MessagePack, CarriesIntegerKeysBinAndExt) {
  const Sender seat("[wire]\nencoding = 'msgpack'\ninteger_keys = true" + positional_go);
  const std::string text = R"({"7":{"$bin":"00ff"},"-1":{"$ext":-1,"data":"00000001"},"a":1})";
  const std::string bytes = "\x83\x07\xC4\x02\x00\xFF\xFF\xD6\xFF\x00\x00\x00\x01\xA1\x61\x01"s;
  EXPECT_EQ(encode_message(seat.profile.dialect, nullptr, text), bytes);
  EXPECT_THAT(seat.hears(bytes), ElementsAre(text));
  EXPECT_THAT(seat.hears("\x91\xD4\x00\x00"s), ElementsAre("[null]"));
}

const std::string delimited = "[wire]\nencoding = 'delimited'\nseparators = ['|', ';', ',']";

TEST(Delimited, ReadsNumbersAndNestsAListTheSameWhateverItsLength) {
  const Sender seat(delimited + positional_go);
  EXPECT_THAT(seat.hears("U|-7|0.5|007|1x||a,3;b,4"), ElementsAre(R"(["U",-7,5E-1,"007","1x","",[["a",3],["b",4]]])"));
  EXPECT_THAT(seat.hears("U|a,3"), ElementsAre(R"(["U",[["a",3]]])"));
}

TEST(Delimited, CallsNoFoulThatTheTextDoesNotShow) {
  Sender seat(delimited + positional_go);
  const Invocation legal = seat.goes({{"x", "5"}, {"word", 123}, {"path", json::array{4}}});
  EXPECT_EQ(seat.message.payload, "GO|5|123|4");
  EXPECT_TRUE(legal.foul == Foul::fair && !legal.doubtful && !seat.message.irregular);
  EXPECT_EQ(seat.goes({{"x", 256}}).foul, Foul::range);
  EXPECT_EQ(seat.goes({{"x", "NaN"}}).foul, Foul::type);
  EXPECT_EQ(seat.goes({{"path", json::array{1, 2, 3, 4}}}).foul, Foul::range);
}

TEST(Delimited, AnotherSpellingOfANumberIsNoFoul) {
  Sender seat(delimited + positional_go);
  for (const char* spelling : {"05", "+5", " 5", "5."}) {
    const Invocation call = seat.goes({{"x", spelling}});
    EXPECT_TRUE(call.foul == Foul::fair && call.doubtful) << spelling;
  }
  for (const char* other : {"5abc", "0x5", "inf", "+", ""})
    EXPECT_EQ(seat.goes({{"x", other}}).foul, Foul::type) << other;
}

TEST(Batches, ArePartedWhereTheProfileSays) {
  const Sender whole("[wire]\nbatched = true" + positional_go);
  EXPECT_THAT(whole.hears("[[4,1],[6]]"), ElementsAre("[4,1]", "[6]"));
  EXPECT_THAT(whole.hears("[4,[1]]"), ElementsAre("[4,[1]]"));
  const Sender inner("[wire]\nprefix = '42'\nbatched = '/1'" + positional_go);
  EXPECT_THAT(inner.hears(R"(42["m",[[4],[6]]])"), ElementsAre(R"(["m",[4]])", R"(["m",[6]])"));
  std::string bomb = "[\"" + std::string(1U << 20U, 'x') + "\",[[]";
  for (int item = 0; item < 100; ++item) bomb += ",[]";
  EXPECT_THROW(inner.hears(bomb + "]]"), Untranslatable);
}

struct Protobuf : testing::Test {
  Sender with(const std::string& types = "client = 'g.Up'\nserver = 'g.Up'") const {
    write_file(folder / "g.proto", proto);
    return Sender("[wire]\nencoding = 'protobuf'\nproto = 'g.proto'\n" + types + R"(
      [promises]
      malformed = { close = 1007 }
      [commands.go]
      send = '{"to":{"x":${x},"speed":${speed}},"gait":${gait}}'
      slots = { x = { integer = [0, 9] }, speed = { number = [0, 0.1] }, gait = { one_of = ["WALK", "RUN"] } })",
                  folder / "test.toml");
  }

  ScratchFolder folder;
  std::string proto = R"(syntax = "proto3"; package g; import "google/protobuf/timestamp.proto";
    enum Gait { WALK = 0; RUN = 1; }
    message To { sint32 x = 1; float speed = 2; }
    message Up { To to = 1; Gait gait = 2; uint64 id = 3; map<int32, bytes> bag = 4; google.protobuf.Timestamp at = 5; })";
};

TEST_F(Protobuf, ShowsDefaultsAndKeepsEveryDigit) {
  EXPECT_THAT(with().hears("\x18\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x01\x22\x05\x08\x07\x12\x01\xAB"),
              ElementsAre(R"({"gait":"WALK","id":18446744073709551615,"bag":{"7":"ab"}})"));
  EXPECT_THAT(with().hears("\x0A\x7F"), ElementsAre());
}

TEST_F(Protobuf, JudgesWhatADecoderMustSee) {
  Sender seat = with();
  const Invocation legal = seat.goes({{"x", 0}, {"speed", 0.1}});
  EXPECT_TRUE(legal.foul == Foul::fair && !legal.doubtful && !seat.message.irregular);
  EXPECT_EQ(seat.goes({{"x", -1}}).foul, Foul::range);
  EXPECT_EQ(seat.goes({{"speed", "NaN"}}).foul, Foul::type);
  EXPECT_EQ(seat.goes({{"gait", 9}}).foul, Foul::range);
  EXPECT_THROW(seat.goes({{"x", "5"}}), Untranslatable);
  const Step go = send({"go", {{"x", 1}}});
  EXPECT_EQ(seat.sends(edited(go, {Edit::Op::remove, "/to/x"})).foul, Foul::fair);
  EXPECT_TRUE(seat.sends(edited(go, {Edit::Op::remove, "/to"})).ambiguous);
  seat.sends(edited(go, {.op = Edit::Op::cut, .offset = -1}));
  EXPECT_TRUE(seat.message.irregular && seat.message.fault == Fault::sound);
  seat.sends(edited(go, {.value = "@raw/%FF%FF"}));
  EXPECT_EQ(seat.message.fault, Fault::malformed);
}

TEST_F(Protobuf, PadsWithWhatADecoderSkips) {
  Sender seat = with();
  Step go = send({"go", {{"x", 1}}});
  go.pad_to = 1000;
  seat.sends(go);
  EXPECT_EQ(seat.message.payload.size(), 1000);
  EXPECT_THAT(seat.hears(seat.message.payload), ElementsAre(HasSubstr(R"("x":1)")));
}

TEST_F(Protobuf, TellsTypesByTheNumberBeforeThem) {
  const Sender seat = with("client = { 258 = 'g.To' }\nserver = { 258 = 'g.To' }\ntype_bytes = 2");
  const std::string bytes = encode_message(seat.profile.dialect, nullptr, R"({"g.To":{"x":1}})");
  EXPECT_EQ(bytes, "\x01\x02\x08\x02");
  EXPECT_THAT(seat.hears(bytes), ElementsAre(R"({"g.To":{"x":1,"speed":0}})"));
}

TEST_F(Protobuf, NamesTheFileAndLineOfAnError) {
  EXPECT_THAT([&] { with("client = 'Up'\nserver = 'g.Up'"); },
              ThrowsMessage<UsageError>(HasSubstr("test.toml:7: wire.client: the files declare no message")));
  proto = "\xEF\xBB\xBFsyntax = \"proto3\";\r\nmessage Up {\r\n  Nothing x = 1;\r\n}";
  EXPECT_THAT([&] { with(); }, ThrowsMessage<UsageError>(HasSubstr("g.proto:3: \"Nothing\" is not defined")));
}

// It cuts `x` down to a byte, as encoders do, and lets a step cost twice its `x`.
struct NarrowAdapter : AdapterLink {
  Decoded decode(std::string_view /*frame*/) override { return {}; }
  std::string encode(std::string_view message) override {
    const json::value x = read_json(message)->at(1);
    return "GO " + (x.is_int64() && truncates ? std::to_string(x.get_int64() % 256) : text_of(x));
  }
  Readback read_back(std::string_view frame) override {
    if (!frame.starts_with("GO ")) return {Readback::Kind::malformed};
    return {Readback::Kind::read, R"(["GO",)" + std::string(frame.substr(3)) + ']'};
  }
  std::string reduce(std::string_view /*message*/, const json::value& /*me*/) override { return ""; }
  json::value ask(std::string_view name, const json::object& args, const json::object& /*view*/) override {
    const std::int64_t x = args.at("x").as_int64();
    return name == "price" ? json::value(2 * x) : name == "next" ? json::value{{"x", 21}} : json::value(x % 7 == 0);
  }
  void note_secrets(const json::object& /*variables*/) override {}
  bool truncates = true;
};

struct ThroughAnAdapter : testing::Test {
  Sender with(Hooks hooks, const std::string& more = "") {
    Sender seat(R"([adapter]
      command = "none"
      [state]
      balances.gold = "/gold"
      [promises]
      malformed = { close = 1007 }
      [commands.go]
      send = '["GO",${x}]'
      slots.x = { integer = [0, 200] }
      )" + more);
    seat.profile.dialect.hooks = hooks;
    seat.adapter = &adapter;
    return seat;
  }
  NarrowAdapter adapter;
};

TEST_F(ThroughAnAdapter, AFoulIsWhatIsReadBack) {
  Sender seat = with({.encode = true, .readback = true});
  EXPECT_EQ(seat.goes({{"x", 261}}).foul, Foul::fair);
  EXPECT_EQ(seat.goes({{"x", "5"}}).foul, Foul::fair);
  EXPECT_EQ(seat.goes({{"x", 201}}).foul, Foul::range);
  seat.sends(edited(send({"go"}), {.op = Edit::Op::add_to_byte, .value = 1, .offset = 1}));
  EXPECT_THAT(seat.message.payload, testing::StartsWith("GP "));
  EXPECT_EQ(seat.message.fault, Fault::malformed);
  seat.goes({{"x", "@nested/200"}});
  EXPECT_EQ(seat.message.payload, "GO " + std::string(200, '[') + std::string(200, ']'));
}

TEST_F(ThroughAnAdapter, WithNoReadbackAFoulMustBeSpeltOut) {
  Sender seat = with({.encode = true});
  for (const json::value& x : json::array{261, "5", json::array{5}}) {
    const Invocation call = seat.goes({{"x", x}});
    EXPECT_TRUE(call.foul == Foul::fair && call.ambiguous) << x;
  }
  EXPECT_EQ(seat.goes({{"x", 201}}).foul, Foul::range);
  EXPECT_EQ(seat.goes({{"x", true}}).foul, Foul::type);
  EXPECT_FALSE(seat.goes({{"x", 5}}).doubtful);
  seat.sends(edited(send({"go"}), {.op = Edit::Op::cut, .offset = 1}));
  EXPECT_TRUE(seat.message.irregular && seat.message.fault == Fault::sound);
}

TEST_F(ThroughAnAdapter, FunctionsChooseArgumentsAndPriceThem) {
  Sender seat = with({}, "requires = 'sevenfold'\ncost.gold = { amount = 'price' }");
  const Invocation legal = seat.goes({});
  const std::int64_t x = legal.args.at("x").as_int64();
  EXPECT_TRUE(x % 7 == 0 && !legal.unmet);
  const Command& go = seat.profile.commands.front();
  EXPECT_EQ(evaluate(go.costs.front(), go, legal.args, {}, 0), 2 * x);
  Step foul = send({"go"});
  foul.unmet = 2;
  EXPECT_TRUE(seat.sends(foul).unmet);
  EXPECT_EQ(with({}, "arguments = 'next'").goes({}).args.at("x"), 21);
}

TEST(Keepalive, GoesOutOnceAPeriodWhileSeated) {
  struct Owner : Session::Owner {
    json::object& variables() override { return captured; }
    void transmit(const Message& message, bool /*greeting*/) override { sent.push_back(message.payload); }
    void on_untranslatable(const std::string& cause) override { ADD_FAILURE() << cause; }
    void on_greeted(const std::optional<std::string>& /*fault*/) override {}
    const Update& read(const Unwrapped& /*message*/) override { return update; }
    void on_heard(Heard& /*heard*/) override {}
    void on_farewell() override {}
    void on_settled(Pending& /*pending*/) override {}
    json::object captured{{"unique", "abc"}};
    Update update;
    std::vector<std::string> sent;
  } owner;
  const Sender seat(R"([wire]
    keepalive = { send = '["beat",${unique}]', every = "2s" })" +
                    positional_go);
  Session session(seat.profile);
  session.connect();
  session.keep_alive(from_ms(100), owner);
  session.greet(owner);
  for (int second = 5; second <= 10; ++second) session.keep_alive(from_ms(1000) * second, owner);
  EXPECT_THAT(owner.sent, ElementsAre(R"(["beat","abc"])", R"(["beat","abc"])"));
}

TEST(Definitions, MayComeFromTheEnvironment) {
  const auto prefix_by = [](const std::string& definition) {
    return Sender("[define]\np = " + definition + "\n[wire]\nprefix = '${p}'" + positional_go).profile.dialect.prefix;
  };
  setenv("FOULPLAY_TEST_PREFIX", "42", 1);
  EXPECT_EQ(prefix_by("{ env = 'FOULPLAY_TEST_PREFIX', default = '1' }"), "42");
  EXPECT_EQ(prefix_by("{ env = 'FOULPLAY_TEST_UNSET', default = '1' }"), "1");
  EXPECT_THAT([&] { prefix_by("{ env = 'FOULPLAY_TEST_UNSET' }"); },
              ThrowsMessage<UsageError>(HasSubstr("test.toml:5")));
}

TEST(ByteEdits, LeaveASecretWholeSoThatItIsRedacted) {
  Sender seat(R"([secrets]
    token = { env = "UNREAD" }
    [wire]
    encoding = "msgpack"
    [commands.go]
    send = '["GO",${token},1]')");
  seat.variables.front()["token"] = json::object{{"$bin", "00112233445566778899"}};
  EXPECT_THROW(seat.sends(edited(send({"go"}), {.op = Edit::Op::cut, .offset = -3})), Untranslatable);
  seat.sends(edited(send({"go"}), {.op = Edit::Op::cut, .offset = -1}));
  EXPECT_THAT(without_secrets(describe(seat.message), std::array{"00112233445566778899"s}),
              testing::EndsWith("[secret]"));
}

TEST(ByteEdits, SurviveBeingSaved) {
  Step step = edited(edited(send({"go"}), {.op = Edit::Op::cut, .offset = -2}),
                     {.op = Edit::Op::set_byte, .value = 255, .offset = 3});
  step.unmet = 2;
  const Scenario scenario{.steps = {step}};
  EXPECT_EQ(parse_scenario(write_scenario({scenario}), "s.toml", nullptr).scenario, scenario);
}

}  // namespace
