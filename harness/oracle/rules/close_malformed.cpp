#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct CloseMalformed : Oracle {
  using Oracle::Oracle;

  void on_closure(const Closure& closure) override { judge_ending(closure, Fault::malformed); }
};

const RegisteredRule<CloseMalformed> close_malformed({
    .id = "close.malformed",
    .severity = "medium",
    .cwe = 20,
    .holds_when =
        "Bad UTF-8, bad JSON, JSON of the wrong kind and promised schema faults end the connection as promised.",
    .remedy = "Decode and validate the whole message, and close with 1007 on any fault.",
    .needs = "decoders differ on what is not MessagePack",
    .applies = [](const Profile& profile, Mode) -> bool { return profile.dialect.knows_malformed(); },
    .kinship = Kinship::central,
    .hinges_on_wire = true,
});

}  // namespace
}  // namespace foulplay
