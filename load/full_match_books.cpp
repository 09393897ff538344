// How what a full match's players send and hear is counted.
#include "harness/campaign/verdicts.hpp"
#include "load/full_match.hpp"

namespace foulplay {

bool FullMatch::send(Entrant& entrant, const Step& step, Time due, bool varied) {
  std::vector<Parcel> parcels = entrant.seat.pack(step, 0, Player::Purpose::trial);
  if (!parcels.empty()) send(entrant, std::move(parcels.front()), due, varied);
  return !parcels.empty();
}

void FullMatch::send(Entrant& entrant, Parcel parcel, Time due, bool varied) {
  const Order& order = parcel.orders.front();
  const int command = order.kind == Order::Kind::command ? order.call().command : none;
  // On a lossy wire, a legal command may not read back as one.
  if (order.kind == Order::Kind::command || entrant.cohort == Cohort::honest)
    entrant.sent.push_back({parcel.message.get(), due, entrant.last = {command, varied}});
  worker_.sent(entrant.cohort, command, due, match_->now());
  if (entrant.cohort == Cohort::honest && command != none) {
    if (shows_only_in_state(worker_.profile.commands[command])) ++entrant.pulse.commands;
    if (effects_) effects_->sent(order, due);
  }
  entrant.seat.send(std::move(parcel));
}

void FullMatch::record(Event&& event) {
  if (const auto* heard = std::get_if<Heard>(&event); heard != nullptr && heard->seat < std::ssize(entrants_))
    count(*heard);
  if (const auto* order = std::get_if<Order>(&event); order != nullptr && order->seat() < std::ssize(entrants_))
    count(*order);
  if (referee_) referee_->record(std::move(event));
}

void FullMatch::count(const Heard& heard) {
  Entrant& entrant = entrants_[heard.seat];
  const LegalMoves::Use use = entrant.sent.empty() ? entrant.last : entrant.sent.front().use;
  const auto refusal =
      worker_.overhear_refusal(entrant.cohort, use.command, *heard.update, match_->variables.at(heard.seat), heard.at);
  if (entrant.cohort != Cohort::honest) return;
  const std::int64_t bytes = entrant.seat.bytes_heard();
  worker_.received(bytes - std::exchange(entrant.bytes_counted, bytes), heard.at);
  // What a command writes into its sender's own view has no text.
  if (moves_ && heard.update->has_state && !heard.text.empty()) worker_.updated(entrant.pulse, heard.at);
  if (refusal) entrant.pulse.commands = 0;
  if (moves_ && heard.update->whole && !worker_.profile.shared_world &&
      heard.text.find(text_mark) != std::string_view::npos)
    check_the_sender(heard);
  if (moves_) refusal ? moves_->refused(heard.seat, use, *refusal) : moves_->heard(heard);
  if (effects_) refusal ? effects_->refused(heard.seat) : effects_->heard(heard);
}

// Bots talk only within their match, so what is not for everybody cannot rightly come from another.
void FullMatch::check_the_sender(const Heard& heard) {
  const json::value& message = *heard.update->whole;
  const json::object anyone;
  const auto may_announce = [&](const Command& command) {
    return command.announced && command.announced->matches(message, &anyone);
  };
  const auto is_public = [&](const Command& command) {
    return may_announce(command) && (!command.audience || command.audience->anyone);
  };
  if (std::ranges::any_of(worker_.profile.commands, is_public)) return;
  const auto command = std::ranges::find_if(worker_.profile.commands, may_announce);
  if (command == worker_.profile.commands.end() || !command->announced->mentions("me")) return;
  const bool is_ours = std::ranges::any_of(entrants_, [&](const Entrant& entrant) {
    const json::value* me = match_->variables.at(entrant.seat.index()).if_contains("me");
    const json::object sender = me == nullptr ? anyone : json::object{{"me", *me}};
    return command->announced->matches(message, &sender);
  });
  if (is_ours) return static_cast<void>(++worker_.run.evidence[{"view.audience", command->name}].tests);
  // The message is left out, as it may hold the other match's secrets.
  const PlayResult found{.findings = {{.rule = "view.audience",
                                       .command = command->name,
                                       .detail = "another match",
                                       .expected = "only its audience hears it",
                                       .seen = "a bot of another match heard it"}}};
  gather(worker_.run, found, {});
}

void FullMatch::count(const Order& order) {
  Entrant& entrant = entrants_[order.seat()];
  const auto found = std::ranges::find(entrant.sent, order.message.get(), &Sent::message);
  if (found == entrant.sent.end()) return;
  const Sent sent = *found;
  entrant.sent.erase(found);
  if (entrant.cohort == Cohort::honest && entrant.sent.empty()) moves_->settled(order.seat());
  const bool unanswered = order.lost || (order.expects_answer && !order.answered);
  if (effects_) unanswered || order.turned_down() ? effects_->refused(order.seat()) : effects_->settled(order);
  if (unanswered) return worker_.unanswered(entrant.cohort, sent.use.command, sent.due, order.settled_at);
  worker_.settled(entrant.cohort, sent.use.command, sent.due, order.settled_at);
  if (!order.turned_down()) return;
  worker_.refused(entrant.cohort, sent.use.command, order.reason, match_->variables.at(order.seat()), order.settled_at);
  if (entrant.cohort == Cohort::honest) moves_->refused(order.seat(), sent.use, order.reason);
}

}  // namespace foulplay
