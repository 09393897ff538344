#pragma once

#include "harness/play/handshake.hpp"
#include "harness/session/session.hpp"

namespace foulplay {

// A session on a link.
class Client : public Listener, protected Session::Owner {
 public:
  bool seated() const { return session_.stage() == Session::Stage::seated; }
  AdapterLink* adapter() const { return session_.adapter(); }
  void keep_alive(Time now) { session_.keep_alive(now, *this); }

 protected:
  explicit Client(const Profile& profile) : session_(profile) {}

  // Opens the profile's WebSocket, and returns once that has been answered for good, or has failed.
  Task dial(TaskContext& context, LinkOptions options, bool unwelcome = false);
  // Until the greetings are done. Throws BrokeOff.
  Task await_seat(TaskContext& context, Time limit = patience);
  // Ends the joining.
  void fail(const std::string& cause, bool server_silent);

  void on_response(const Response& response) override;
  void on_failure(const std::string& cause) override { fail(cause, true); }
  void on_greeted(const std::optional<std::string>& fault) override;
  void on_farewell() override { on_closed(closed_without_code); }
  void on_untranslatable(const std::string& cause) override { fail(cause, false); }
  void transmit(const Message& message, bool /*greeting*/) override { link_->send(message.payload, Framing::text); }

  Session session_;
  std::unique_ptr<Link> link_;
  std::unique_ptr<BrokeOff> failure_;

 private:
  Response response_;
};

}  // namespace foulplay
