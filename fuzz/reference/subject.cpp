#include "fuzz/arena/subject.hpp"

#include "fuzz/reference/target_core.hpp"
#include "harness/model/files.hpp"
#include "harness/profile/load.hpp"
#include "target/flaws/flaws.hpp"

namespace foulplay {

Subject fuzz_subject() {
  if (const char* name = std::getenv("FOULPLAY_FLAW")) {
    const auto flaw = target::flaw_named(name);
    if (!flaw) throw UsageError(std::string("no flaw is called ") + name);
    target::switch_on(*flaw);
  }
  return {reference_profile(), [] { return std::make_unique<TargetCore>(); }};
}

}  // namespace foulplay
