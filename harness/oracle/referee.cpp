#include "harness/oracle/referee.hpp"

#include <algorithm>
#include <cmath>

#include "harness/model/assert.hpp"
#include "harness/oracle/blame.hpp"
#include "harness/oracle/changes.hpp"
#include "harness/oracle/signs.hpp"

namespace foulplay {

Referee::Referee(const Profile& profile, const RuleSet& rules, Mode mode, std::size_t transcript_lines)
    : profile_(profile),
      scene_(profile),
      log_(profile, transcript_lines),
      mask_(profile),
      bookkeeper_(profile, mask_),
      before_(scene_.views) {
  // Both are in the order of the ids.
  auto maker = oracle_makers().begin();
  for (const RuleInfo& rule : all_rules()) {
    FOULPLAY_ASSERT(maker->first == rule.id);
    const MakeOracle make = (maker++)->second;
    // A death is reported whatever was asked for.
    if ((rules.contains(rule.id) || rule.id == "server.alive") &&
        (rule.applies == nullptr || (rule.opportunistic && mode == Mode::live) || rule.applies(profile, mode)))
      oracles_.push_back(make(rule, context_));
  }
  for (const auto& oracle : oracles_) {
    if (oracle->wants_heard) hearers_.push_back(oracle.get());
    if (oracle->wants_settled) settlers_.push_back(oracle.get());
  }
}

void Referee::record(Event&& event) {
  const bool ends_round = std::holds_alternative<Checkpoint>(event);
  if (!ends_round) scene_.follow(event);
  std::visit([this](auto& each) { take(each); }, event);
  if (ends_round) scene_.follow(event);
}

void Referee::take(const Connecting& connecting) {
  attendance_.note_arrival(connecting.seat);
  renewed_.new_connection.set(connecting.seat);
  for (const auto& oracle : oracles_) oracle->on_connecting(connecting.seat);
}

void Referee::take(const Heard& heard) {
  if (const auto& turn = scene_.views.at(heard.seat).turn; turn && heard.seat != guest_seat)
    renewed_.new_turn |= std::exchange(turns_.at(heard.seat), turn) != turn;
  leads_.hear(heard);
  if (overhear) overhear(heard.text, scene_.views.at(heard.seat).me.value_or(""));
  for (const auto& entity : heard.update->entities) {
    if (!before_.at(heard.seat).entities.contains(entity->key)) glimpsed_.at(heard.seat).insert(entity->key);
  }
  for (Oracle* oracle : hearers_) oracle->on_heard(heard);
}

void Referee::take(Order& order) {
  FOULPLAY_ASSERT(order.message && order.sent_at <= order.settled_at);
  FOULPLAY_ASSERT(order.kind != Order::Kind::command || order.invocation);
  if (observer) observer(order);
  for (Oracle* oracle : settlers_) oracle->on_settled(order);
  if (!order.message->chore) orders_.push_back(std::move(order));
}

void Referee::take(const Closure& closure) {
  Closure judged = closure;
  // The server's idle timer may have started a little before ours.
  judged.idle = closure.silence > profile_.promises.idle / 10 * 9;
  // A server may throw out a cheat, and whether a command was one shows only against the scene.
  for (const Order& sent : orders_) {
    if (sent.seat() != closure.seat || judged.fouled) continue;
    Order order = sent;
    Round alone{.before = &before_, .disturbed = attendance_.disturbed()};
    if (profile_.has_rooms()) alone.orders = {sent};
    appraise(order, profile_, scene_, glimpsed_, alone);
    judged.fouled |=
        order.call().foul != Foul::fair || order.call().doubtful || order.call().claims_rival ||
        order.outcome == Outcome::refused || may_be_refused(profile_, scene_, order) ||
        (order.lost && order.call().command != none && !profile_.commands[order.call().command].costs.empty());
  }
  attendance_.note_closure(judged);
  for (const auto& oracle : oracles_) oracle->on_closure(judged);
}

void Referee::take(const Backlog& backlog) {
  for (const auto& oracle : oracles_) oracle->on_backlog(backlog);
}

void Referee::take(const Stall& stall) {
  for (const auto& oracle : oracles_) oracle->on_stall(stall);
}

void Referee::take(const Printed& printed) {
  for (const auto& oracle : oracles_) oracle->on_printed(printed);
}

void Referee::take(const Audit& audit) {
  for (const auto& oracle : oracles_) oracle->on_audit(audit);
}

void Referee::take(const Census& census) {
  for (const auto& oracle : oracles_) oracle->on_census(census);
}

void Referee::take(const Asserted& asserted) {
  for (const auto& oracle : oracles_) oracle->on_asserted(asserted);
}

void Referee::take(const Replayed& replayed) {
  for (const auto& oracle : oracles_) oracle->on_replayed(replayed.difference);
}

void Referee::take(const Crash& crash) {
  for (const auto& oracle : oracles_) oracle->on_crash(crash);
}

void Referee::take(const Tried& tried) {
  for (const auto& oracle : oracles_) oracle->judge_trial(tried);
}

void Referee::take(const Raced& raced) {
  for (const auto& oracle : oracles_) oracle->on_raced(raced);
}

void Referee::take(const Refilled& refilled) {
  for (const auto& oracle : oracles_) oracle->on_refilled(refilled);
}

void Referee::take(const Lag& lag) {
  for (const auto& oracle : oracles_) oracle->on_lag(lag);
}

void Referee::take(const Misjoined& misjoined) {
  if (misjoined.status == 500) log_.lead({misjoined.part, "answered bad input with status 500", misjoined.sent});
}

void Referee::take(Visit& visit) {
  // A newcomer's command may rightly have been obeyed, and the History does not say what that sets going.
  barged_ |= visit.action == Action::barge;
  visit_ = std::move(visit);
}

Round Referee::open_round(const Views* before, Time now) {
  Round round{.orders = std::exchange(orders_, {}),
              .before = before,
              .visit = std::exchange(visit_, std::nullopt),
              .disturbed = attendance_.disturbed(),
              .began_at = round_began_,
              .ended_at = now,
              .new_connection = std::exchange(renewed_.new_connection, {}),
              .new_match = std::exchange(renewed_.new_match, {}),
              .new_turn = std::exchange(renewed_.new_turn, false)};
  for (Order& order : round.orders) appraise(order, profile_, scene_, glimpsed_, round);
  return round;
}

void Referee::take(const Checkpoint& checkpoint) {
  if (!checkpoint.at_rest || barged_) {
    Round round = open_round(nullptr, 0);
    close_round(round);
    // Under load this comes for every answer, so the room for the orders is kept.
    orders_ = std::move(round.orders);
    return orders_.clear();
  }
  const bool unsettled = visit_ && (visit_->action == Action::drop || visit_->action == Action::second_login);
  unsettled ? judge_unsettled(checkpoint.at) : judge_at_rest(checkpoint.at);
}

// A seat has been away, or in two places, so its view does not show what the round did. Answers still do.
void Referee::judge_unsettled(Time now) {
  Round round = open_round(nullptr, now);
  read_signs(profile_, scene_, round.orders);
  for (const Order& order : round.orders) mask_.widen(order);
  std::vector<Change> unknown;
  attendance_.account_for_moves(round, unknown);
  close_round(round);
  attendance_.update(round, true);
  before_ = scene_.views;
  round_began_ = now;
}

void Referee::note_renewals(Round& round) {
  for (int seat = 0; seat < seat_count; ++seat) {
    if (std::exchange(phases_.at(seat), scene_.views.at(seat).phase) != phases_.at(seat)) round.new_match.set(seat);
  }
  for (const Order& order : round.orders) {
    if (profile_.room && profile_.room->moves_seats(order.call().command) && !order.turned_down())
      round.new_match.set();
  }
}

void Referee::judge_at_rest(Time now) {
  Round round = open_round(&before_, now);
  round.after = &scene_.views;
  const Announcements announcements = read_signs(profile_, scene_, round.orders);
  for (const Order& order : round.orders) {
    if (may_act(order)) mask_.widen(order);
  }
  std::vector<Change> changes = find_changes(profile_, before_, scene_.views, mask_);
  changes.insert(changes.end(), announcements.heard.begin(), announcements.heard.end());
  for (const Order& order : round.orders) {
    if (profile_.shared_world)
      std::ranges::move(changes_aimed_at(profile_, round, order, mask_), std::back_inserter(changes));
  }
  const bool changed =
      std::ranges::any_of(changes, [&](const Change& change) { return !is_drift(change, round, profile_); });
  // Where no reply says so, a command shows that it was accepted by changing something.
  if (round.lone() != nullptr && round.lone()->plain() && !round.lone()->lost &&
      (changed || before_.front().turn != scene_.views.front().turn ||
       set_itself_going(profile_, round, *round.lone()))) {
    Outcome& outcome = round.orders.front().outcome;
    if (outcome == Outcome::unknown) outcome = Outcome::accepted;
  }
  // The script is not on trial, and may set up the match in any way.
  const bool scripted = !round.orders.empty() && round.orders.front().message->scripted;
  if (!scripted && !round.orders.empty() && (changed || std::ranges::any_of(round.orders, obeyed)))
    log_.result().last_effect = log_.step();
  scripted ? changes.clear() : static_cast<void>(round.accounts = bookkeeper_.balance(round));
  attendance_.account_for_moves(round, changes);
  assign_blame(round, std::move(changes), profile_);
  round.unexplained.insert(round.unexplained.end(), announcements.impersonations.begin(),
                           announcements.impersonations.end());
  if (first_checkpoint_) observations_.note_motion(round, attendance_);
  close_round(round);
  attendance_.update(round, changed);
  // What an obeyed foul set going has been reported, and must not be blamed on the next case too.
  for (const Order& order : round.orders) {
    if (!may_act(order) && (obeyed(order) || round.blames(order))) mask_.widen(order);
  }
  annotate_findings(round, now);
  before_ = scene_.views;
  round_began_ = now;
  if (!first_checkpoint_) first_checkpoint_ = now;
}

void Referee::annotate_findings(const Round& round, Time now) {
  for (std::vector<Finding>& findings = log_.result().findings; annotated_ < findings.size(); ++annotated_) {
    Finding& finding = findings[annotated_];
    finding.before = describe_holdings(before_, profile_);
    finding.after = describe_holdings(scene_.views, profile_);
    finding.lasted = first_checkpoint_ ? now - round_began_ : 0;
    finding.age = now - first_checkpoint_.value_or(now);
    for (const Account& account : round.accounts) {
      if (account.drifts) finding.excess = std::max(finding.excess, std::abs(account.excess()));
    }
  }
}

void Referee::close_round(Round& round) {
  note_renewals(round);
  leads_.note(round);
  observations_.note_outcomes(round);
  for (const auto& oracle : oracles_) oracle->on_round(round);
  for (std::set<EntityKey>& keys : glimpsed_) {
    if (!keys.empty()) keys.clear();
  }
}

}  // namespace foulplay
