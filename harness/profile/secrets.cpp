#include <boost/algorithm/string/trim.hpp>
#include <sstream>

#include "harness/model/files.hpp"
#include "harness/profile/load.hpp"

namespace foulplay {
namespace {

void read_lines(GivenSecret& secret, const std::filesystem::path& file) {
  constexpr std::size_t max_bytes = std::size_t{64} << 20U;
  try {
    std::istringstream lines(read_text_file(file, max_bytes));
    for (std::string line; std::getline(lines, line);) {
      if (boost::trim(line); !line.empty()) secret.values.push_back(std::make_shared<const std::string>(line));
    }
  } catch (const UsageError& error) {
    throw UsageError(secret.place + ": " + error.what());
  }
  if (secret.values.empty()) throw UsageError(secret.place + ": " + file.string() + " has no lines");
}

}  // namespace

void read_given_secrets(Profile& profile) {
  for (GivenSecret& secret : profile.given_secrets) {
    if (secret.fresh) continue;
    if (secret.file.empty()) {
      const char* value = std::getenv(secret.variable.c_str());
      if (value == nullptr || *value == '\0')
        throw UsageError(secret.place + ": the environment has no " + secret.variable);
      secret.values = {std::make_shared<const std::string>(value)};
      continue;
    }
    read_lines(secret, std::filesystem::path(profile.file).parent_path() / secret.file);
    // An account that sat in two matches at once would throw itself out of one of them.
    const int per_match = std::max(profile.promises.seats, 2) + 2;
    profile.parallel_given = true;
    profile.parallel = std::clamp(static_cast<int>(secret.values.size()) / per_match, 1, profile.parallel);
  }
}

}  // namespace foulplay
