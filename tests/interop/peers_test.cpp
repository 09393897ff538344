#include "tests/support/flaws.hpp"
#include "tests/support/program.hpp"

namespace {

using namespace foulplay;
using testing::Contains;
using testing::HasSubstr;

const std::string peers = SOURCE_DIR "/tests/interop/peers/";

// One of the four peers, which Foulplay starts itself.
class Peer {
 public:
  explicit Peer(const std::string& name, const std::string& flaw = "")
      : flags_{"--profile", peers + name + ".toml", "--spawn"} {
    const std::string environment = "FLAW=" + flaw + " exec ";
    if (name != "websockets_tls") {
      flags_.push_back(environment + "node '" + peers + name + ".js'");
      return;
    }
    const std::string certificate = folder_ / "certificate.pem";
    const std::string key = folder_ / "key.pem";
    const Ran made({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                    "-subj", "/CN=apiary", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out",
                    certificate});
    setenv("APIARY_KEY", "apiary-key-71c04d", 1);
    flags_ = flags_ + Words{environment + "/usr/bin/python3 '" + peers + name + ".py' " + certificate + ' ' + key,
                            "--ca-file", certificate};
  }

  std::unique_ptr<Ran> run(const Words& arguments, const std::string& programs = BIN_DIR) const {
    return Ran::foulplay(arguments + flags_, programs);
  }
  void distrust() { flags_.resize(flags_.size() - 2); }

 private:
  ScratchFolder folder_;
  Words flags_;
};

struct SoundPeer : testing::TestWithParam<std::string> {};

TEST_P(SoundPeer, PassesTheCheckAndTakesLoad) {
  const Peer peer(GetParam());
  const auto checked = peer.run({"check"}, ASAN_BIN_DIR);
  EXPECT_EXIT_CODE(checked, 0);
  const auto loaded =
      peer.run({"load", "--bots", "8", "--refereed", "2", "--duration", "2s", "--rate", "4"}, ASAN_BIN_DIR);
  EXPECT_EQ(loaded->report().at_pointer("/figures/errors"), 0) << loaded->output;
  EXPECT_GT(loaded->report().at_pointer("/figures/commands_settled").as_int64(), 30) << loaded->output;
}

// boardgame.io 0.50.2 leaks its initial state, as is publicly known. Its whole review takes minutes.
TEST_P(SoundPeer, GetsNoFalseFindingInAReview) {
  const bool leaks = GetParam() == "boardgameio";
  const auto ran =
      Peer(GetParam())
          .run(Words{"review"} +
               (leaks ? Words{"--only", "seat.ownership,seat.identity,seat.turn,input.range,economy,view"} : Words{}));
  EXPECT_THAT(ran->rules_with("held"),
              testing::IsSupersetOf({"seat.ownership", "seat.identity", "input.range", "economy.affordable"}))
      << ran->output;
  EXPECT_EXIT_CODE(ran, leaks ? 1 : 0);
  if (!leaks) return;
  EXPECT_THAT(ran->rules_with("violated"), testing::ElementsAre("view.hidden")) << ran->output;
  EXPECT_THAT(ran->output, HasSubstr("/initialState/"));
}

TEST_P(SoundPeer, GetsNoFalseFindingInLiveFuzzing) {
  const auto ran = Peer(GetParam()).run({"fuzz", "--live", "--fresh", "--runs", "192", "--time", "5m"});
  EXPECT_THAT(ran->rules_with("held"), Contains("seat.ownership")) << ran->output;
  EXPECT_THAT(ran->rules_with("violated"),
              testing::IsSubsetOf(GetParam() == "boardgameio" ? Words{"view.hidden", "server.alive"} : Words{}))
      << ran->output;
}

INSTANTIATE_TEST_SUITE_P(Each, SoundPeer, testing::Values("socketio", "colyseus", "boardgameio", "websockets_tls"),
                         named_after_flaw);

using PeerFlaw = std::array<std::string, 3>;
const std::vector<PeerFlaw> peer_flaws{{"socketio", "sail-any-ship", "seat.ownership"},
                                       {"socketio", "negative-count", "input.range"},
                                       {"socketio", "price-of-one", "economy.affordable"},
                                       {"socketio", "null-crashes", "server.alive"},
                                       {"socketio", "any-token", "seat.auth"},
                                       {"colyseus", "checks-first-sheep", "seat.ownership"},
                                       {"colyseus", "field-off-by-one", "input.range"},
                                       {"colyseus", "buys-on-credit", "economy.affordable"},
                                       {"colyseus", "trusts-herder-field", "seat.identity"},
                                       {"boardgameio", "push-any-cart", "seat.ownership"},
                                       {"boardgameio", "builds-on-credit", "economy.affordable"},
                                       {"boardgameio", "takes-a-string", "input.type"},
                                       {"boardgameio", "anyone-moves", "seat.turn"},
                                       {"websockets_tls", "cookie-prefix", "seat.auth"},
                                       {"websockets_tls", "feed-any-hive", "seat.ownership"},
                                       {"websockets_tls", "feeds-before-paying", "refusal.inert"},
                                       {"websockets_tls", "no-size-limit", "close.size"}};

struct FlawedPeer : testing::TestWithParam<PeerFlaw> {};

TEST_P(FlawedPeer, BreaksItsRule) {
  const auto& [name, flaw, rule] = GetParam();
  const auto ran = Peer(name, flaw).run({"review", "--only", rule});
  EXPECT_THAT(ran->rules_with("violated"), Contains(rule)) << ran->output;
  EXPECT_THAT(ran->everything(), testing::Not(HasSubstr("apiary-key")));
}

INSTANTIATE_TEST_SUITE_P(Each, FlawedPeer, testing::ValuesIn(peer_flaws),
                         [](const auto& each) { return test_name(each.param[0] + '_' + each.param[1]); });

TEST(Tls, ACertificateThatIsNotTrustedIsRefused) {
  Peer peer("websockets_tls");
  peer.distrust();
  const auto ran = peer.run({"check"});
  EXPECT_EXIT_CODE(ran, 3);
  EXPECT_THAT(ran->output, HasSubstr("give --ca-file"));
}

}  // namespace
