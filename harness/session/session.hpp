#pragma once

#include "harness/codec/dialect.hpp"
#include "harness/session/outstanding.hpp"
#include "harness/session/usual_answer.hpp"

namespace foulplay {

// One client's side of the protocol, with no socket and no clock: it goes through the greetings, answers heartbeats,
// numbers commands and settles them. A player, an intruder and a bot are each one of these and an owner.
class Session {
 public:
  enum class Stage : std::uint8_t { absent, connecting, greeting, seated, leaving };

  class Owner : public Outstanding::Owner {
   public:
    virtual json::object& variables() = 0;
    // Greetings that are for other roles are left out.
    virtual Roles cast() const { return member_role; }
    // It goes no further than so many greetings, and then counts as seated.
    virtual std::size_t most_greetings() const { return SIZE_MAX; }
    // What it sends for this greeting, if not what the profile says.
    virtual std::optional<Message> in_place_of(const Greeting& /*greeting*/) { return std::nullopt; }
    // A greeting or a heartbeat that is to be sent.
    virtual void transmit(const Message& message, bool greeting) = 0;
    // `messages` is what a frame that is not text was decoded to.
    virtual void on_frame(std::string_view /*frame*/, std::span<const std::string> /*messages*/) {}
    // A message could not be translated, so the rest may be misread.
    virtual void on_untranslatable(const std::string& cause) = 0;
    // A greeting was answered, or the last one is done. `fault` says what the answer lacked, if anything.
    virtual void on_greeted(const std::optional<std::string>& fault) = 0;
    // As much of the message as the owner has a use for.
    virtual const Update& read(const Unwrapped& message) = 0;
    // Before the orders that it settles.
    virtual void on_heard(Heard& heard) = 0;
    // The server has ended the session, though it may leave the socket open.
    virtual void on_farewell() = 0;
  };

  explicit Session(const Profile& profile);

  void connect() { stage_ = Stage::connecting; }
  // The socket is open.
  void greet(Owner& owner);
  // With `usual`, an answer that is like the last goes unparsed, and the owner hears only what it settles.
  void hear(std::string_view payload, Owner& owner, UsualAnswer* usual = nullptr);
  // Sends the profile's keepalive, if it is due.
  void keep_alive(Time now, Owner& owner);
  void hear_pong(std::string_view payload, Owner& owner);
  void leave() { stage_ = Stage::leaving; }
  // The connection has ended, and with it whatever was outstanding.
  void end(Owner& owner);

  Stage stage() const { return stage_; }
  // Of the latest connection; null without an adapter.
  AdapterLink* adapter() const { return adapter_.get(); }
  // Where the joining has got to, for an error.
  std::string place() const;

  Outstanding outstanding;
  std::int64_t next_seq;
  std::int64_t highest_accepted;  // As far as we know; the server may say otherwise when the seat comes back.
  std::int64_t resumed_at = 0;    // The highest number that the server had seen when this connection was seated.

 private:
  void send_greetings(Owner& owner);
  void hear_frame(std::string_view frame, Owner& owner, UsualAnswer* usual);
  void hear_decoded(std::string_view frame, Owner& owner);
  bool says_farewell(std::string_view frame) const;
  // `frame` is empty unless the message is its last.
  void hear_message(const Unwrapped& message, std::string_view frame, Owner& owner, UsualAnswer* usual = nullptr);
  void hear_greeting(const Unwrapped& message, std::string_view frame, Owner& owner);
  void reduce(std::string_view message, Owner& owner);

  const Profile* profile_;
  std::unique_ptr<AdapterLink> adapter_;
  Time keepalive_due_ = 0;
  Stage stage_ = Stage::absent;
  std::size_t next_greeting_ = 0;
  Greeting::Occasion skipped_ = Greeting::Occasion::again;
};

}  // namespace foulplay
