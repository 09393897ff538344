#pragma once

#include <deque>
#include <mutex>

#include "harness/model/json_reader.hpp"
#include "harness/model/profile.hpp"
#include "harness/process/child.hpp"
#include "harness/process/coprocess.hpp"

namespace foulplay {

// The user's program: a process of it for each thread, and what happens when one of them fails.
class AdapterProgram final : public Adapter, public std::enable_shared_from_this<AdapterProgram> {
 public:
  using Process = std::shared_ptr<Coprocess>;
  static constexpr int protocol_version = 1;

  explicit AdapterProgram(const Profile& profile);

  std::unique_ptr<AdapterLink> open(const json::object& variables) override;
  std::optional<Failure> failure() const override;

  // These throw Untranslatable. What they return of an answer lasts until this thread's next parse.
  // This thread's process, and unless it was running already, its answer to `hello`.
  Process process(simdjson::dom::element* hello = nullptr);
  simdjson::dom::element request(Coprocess& process, std::string line, Time extra_time = 0);
  // Ends the run. `answer` is shown with the error output.
  [[noreturn]] void give_up(Coprocess* process, const std::string& what, std::string_view answer = "");

  void note_secrets(const json::object& variables);

 private:
  AdapterCommand command_;
  std::filesystem::path folder_;
  Fields secret_names_;
  ScratchFolder modules_;
  std::atomic<std::int64_t> connections_ = 0;
  std::atomic<bool> failed_ = false;
  mutable std::mutex mutex_;
  std::optional<Failure> failure_;
  std::deque<std::string> secrets_;
};

}  // namespace foulplay
