#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct CoreDeterministic : Oracle {
  using Oracle::Oracle;

  void on_replayed(std::string_view difference) override {
    if (difference.empty()) {
      tested();
    } else {
      violated({nullptr, none, "", "a replay gives the same world", std::string(difference)});
    }
  }
};

}  // namespace

FOULPLAY_ORACLE(core_deterministic, CoreDeterministic)

}  // namespace foulplay
