#include <fmt/format.h>

#include "harness/cli/subcommands.hpp"
#include "harness/draft/draft.hpp"
#include "harness/model/files.hpp"
#include "harness/model/printable.hpp"
#include "harness/profile/load.hpp"
#include "reports/wording.hpp"

namespace foulplay {
namespace {

Draft draft_from(const std::vector<std::string>& hars, const std::filesystem::path& adapter) {
  if (hars.empty()) return {std::string(shipped_profile_text("bases/starter.toml"))};
  std::vector<RecordedRequest> entries;
  for (const std::string& har : hars) std::ranges::move(read_har(har), std::back_inserter(entries));
  return draft_profile(std::move(entries), fmt::format("{}", fmt::join(hars, ", ")), adapter.filename());
}

}  // namespace

ExitCode run_init(const InitFlags& flags) {
  const bool prints = flags.file == "-";
  const std::filesystem::path adapter =
      std::filesystem::path(prints ? "game" : flags.file).replace_extension("adapter.cjs");
  Draft draft = draft_from(flags.hars, adapter);
  try {
    parse_profile(draft.profile, flags.file);
  } catch (const UsageError& error) {
    draft.remarks.push_back(std::string("Mend this first: ") + error.what());
  }
  for (const std::string& remark : draft.remarks) fmt::print(prints ? stderr : stdout, "{}\n", printable(remark));
  if (prints) return std::fputs(draft.profile.c_str(), stdout), ExitCode::held;
  std::vector<std::pair<std::filesystem::path, std::string>> files{{flags.file, draft.profile}};
  if (!draft.adapter.empty()) files.emplace_back(adapter, draft.adapter);
  for (const auto& [file, text] : files) {
    if (std::filesystem::exists(file))
      throw UsageError(file.string() + " exists already; name another file, or - for standard output");
  }
  write_files(files);
  fmt::print("Wrote {0}. {1}:\n  foulplay check --profile {0} --url URL\n", printable(shell_word(flags.file)),
             flags.hars.empty() ? "Edit it, and then run" : "Next, with the server's own URL");
  return ExitCode::held;
}

}  // namespace foulplay
