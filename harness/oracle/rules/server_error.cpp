#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class ServerError : public Oracle {
 public:
  using Oracle::Oracle;

  void on_heard(const Heard& heard) override {
    const auto& pattern = promises().error_message;
    if (pattern && heard.update->whole && pattern->matches(*heard.update->whole))
      error_ = seat_name(heard.seat) + " was sent " + std::string(heard.text);
  }

  void on_closure(const Closure& closure) override {
    if (std::ranges::count(promises().error_close, closure.ending) > 0)
      error_ = seat_name(closure.seat) + " got " + describe_endings({closure.ending});
  }

  void on_printed(const Printed& printed) override {
    watched_ = true;
    last_input_.payload = printed.last_input;
    std::string_view text = printed.text;
    const std::size_t at = text.find(promises().error_output);
    if (at == std::string_view::npos) return;
    // Whole, because a secret cut in two could not be redacted.
    text = text.substr(0, text.find('\n', at));
    error_ = "it printed: " + std::string(text.substr(text.rfind('\n', at) + 1));
  }

  void on_round(const Round& round) override {
    const Order* order = round.suspect != nullptr ? round.suspect : round.lone();
    const int command = order == nullptr ? none : order->call().command;
    if (!error_.empty()) {
      violated({order == nullptr ? &last_input_ : order->message.get(), command,
                command == none ? "" : order->call().slot, "no internal error", std::exchange(error_, {})});
    } else if (order != nullptr && watched_) {
      tested(command);
    }
  }

 private:
  std::string error_;
  Message last_input_;
  bool watched_ = promises().error_message || !promises().error_close.empty();
};

const RegisteredRule<ServerError> server_error({
    .id = "server.error",
    .severity = "medium",
    .cwe = 248,
    .holds_when = "No input makes the server report an error of its own.",
    .remedy =
        "Validate the message before the handler uses it: the handler threw, and may have left its work half done.",
    .needs = "it needs promises.errors",
    .applies = [](const Profile& profile, Mode) -> bool {
      return profile.promises.error_message || !profile.promises.error_close.empty() ||
             !profile.promises.error_output.empty();
    },
    .borrows = {every_quick_rule},
    .kinship = Kinship::symptom,
});

}  // namespace
}  // namespace foulplay
