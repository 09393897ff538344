#pragma once

#include "harness/draft/har.hpp"

namespace foulplay {

struct Draft {
  std::string profile;
  std::string adapter;  // A skeleton, if the wire is not one that Foulplay reads.
  std::vector<std::string> remarks;
};

// `source` names the recording in an error, and `adapter_file` is where a skeleton would go. Throws UsageError.
Draft draft_profile(std::vector<RecordedRequest> entries, const std::string& source, const std::string& adapter_file);

}  // namespace foulplay
