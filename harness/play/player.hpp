#pragma once

#include "harness/play/client.hpp"
#include "harness/play/match.hpp"
#include "harness/session/allowance.hpp"

namespace foulplay {

// A message with its reading, ready to go.
struct Parcel {
  std::shared_ptr<const Message> message;
  std::vector<Order> orders;
  Opcode opcode = Opcode::text;
};

// Ends a play when a seat has left a server that takes nobody back.
struct SeatLost : std::exception {};

// A client in a seat: it knows what each of its orders means, and writes all that it sends and sees into the History.
class Player final : public Client {
 public:
  Player(int index, Match& match, Roles cast = member_role);

  // With the variables that the seat has now. Throws BrokeOff or SeatLost.
  Task join(bool small_receive_buffer = false);
  Task leave();
  // With the profile's message for it, and then a close.
  Task log_out();
  // Without seeing the closing handshake through. After a half-close or a linger, the socket stays open.
  Task drop(Departure how);

  enum class Purpose : std::uint8_t { trial, chore, script };
  std::vector<Parcel> pack(const Step& step, std::size_t step_index, Purpose purpose);
  // The same command under the next sequence number, which spares a flood its writing and reading. Nothing if the
  // place of the number is not plain.
  std::optional<Parcel> pack_again(const Parcel& model);
  Parcel pack_payload(Message message);
  Parcel pack_ping(std::size_t step_index);
  // Something that the server answers only after it has dealt with all that came before.
  Parcel pack_barrier();
  std::optional<Parcel> pack_query();
  Parcel pack_control(Opcode opcode, std::size_t step_index, bool chore);
  Time ready_at(const Parcel& parcel) const { return allowance_.ready_at(parcel.orders, match_.now()); }
  void send(Parcel parcel);

  // Stops waiting for answers that should have come by now. If they count as `lost`, the server is not blamed.
  void give_up(bool lost = false) { session_.outstanding.abandon(lost, *this); }
  void report_survival();
  void set_reading(bool reading);
  void excuse() { closure_.excused = true; }
  // A checkpoint has shown that nothing sent so far ended the connection.
  void clear_record() {
    closure_ = {.seat = index_};
    asked_blindly_ = false;
    pings_in_round_ = 0;
  }

  // Sends the query, whose answer may be a refusal, or nothing.
  void ask_blindly(Parcel query);
  // Whether the server has refused a chore for rate since this was last asked.
  bool was_put_off() { return std::exchange(put_off_, false); }

  // What an HTTP request for the state came back with.
  void hear_fetched(std::string_view body);

  // It may be out of the room, where a server need not answer a query, nor take it back.
  bool adrift = false;
  bool away = false;  // It has gone on purpose, and comes back only when a step needs it.
  int eyes;           // The seat whose view its symbols are looked up in.

  Roles cast() const override { return cast_; }
  int index() const { return index_; }

  bool reading() const { return reading_; }
  std::optional<int> ending() const { return ending_; }
  std::int64_t next_seq() const { return session_.next_seq; }
  std::int64_t bytes_heard() const { return bytes_heard_; }
  const Outstanding& outstanding() const { return session_.outstanding; }

 private:
  void on_response(const Response& response) override;
  void on_message(std::string_view payload) override;
  void on_pong(std::string_view payload) override { session_.hear_pong(payload, *this); }
  void on_fault(const std::string& cause) override;
  void on_closed(int ending) override;

  json::object& variables() override { return match_.variables.at(index_); }
  void transmit(const Message& message, bool greeting) override;
  void on_frame(std::string_view frame, std::span<const std::string> messages) override;
  void on_untranslatable(const std::string& cause) override { on_fault(cause); }
  void on_greeted(const std::optional<std::string>& fault) override;
  const Update& read(const Unwrapped& message) override;
  void on_heard(Heard& heard) override;
  void on_settled(Pending& pending) override;

  void classify(Order& order);

  int index_;
  Roles cast_;
  Match& match_;
  const Profile& profile_;
  bool has_sat_ = false;
  std::optional<int> ending_;
  bool reading_ = true;
  bool put_off_ = false;
  bool has_asked_ = false;      // On this connection, with the profile's query.
  bool asked_blindly_ = false;  // In this round, so what comes may be about the query.
  Allowance allowance_;
  Update update_;    // Of the message in hand.
  Closure closure_;  // What this connection has done that bears on how it may end.
  Time spoke_at_ = 0;
  std::optional<std::pair<Parcel, json::object>> last_sync_;  // With the variables that it was made from.

  std::int64_t highest_sent_;
  std::int64_t pings_sent_ = 0;
  int pings_in_round_ = 0;
  std::int64_t bytes_heard_ = 0;
};

}  // namespace foulplay
