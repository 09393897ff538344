#include "load/effect_watch.hpp"

namespace foulplay {

json::array EffectWatch::subject_for(int seat) const {
  const StateFormat& format = match_.profile.state;
  const View& view = match_.views.at(seat);
  const bool own = seat == message_->seat;
  const auto add = [&](json::array& subject, const std::vector<Named>& names, const std::vector<json::value>& values) {
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (!format.drifts.contains(names[index].name)) subject.push_back(values[index]);
    }
  };
  json::array subject;
  if (own && (!command_->costs.empty() || !command_->gains.empty())) add(subject, format.balances, view.balances);
  if (vague_ || (own && (!command_->flows.empty() ||
                         std::ranges::count(command_->effects, none, &Effect::value) < std::ssize(command_->effects))))
    add(subject, format.values, view.values);
  const bool adds = std::ranges::count(command_->effects, none, &Effect::adds) < std::ssize(command_->effects);
  const auto& sender = match_.views.at(message_->seat).me;
  for (const auto& [key, entity] : view.entities) {
    if (!in_the_world_) break;
    if (std::ranges::count(named_, key) == 0 && ((!named_.empty() && !adds) || entity->owner != sender)) continue;
    json::value& body = subject.emplace_back(entity->body);
    for (const std::string& field : format.drifts) {
      if (body.is_object()) body.get_object().erase(field);
    }
  }
  return subject;
}

void EffectWatch::sent(const Order& order, Time due) {
  const Profile& profile = match_.profile;
  conclude();
  others_busy_until_ = never;
  has_a_successor_ = true;
  if (!onlookers_.empty()) return;
  const Command& command = profile.commands[order.call().command];
  if (command.unseen || (profile.sync && profile.sync->command == command.name && command.effects.empty())) return;
  const bool priced = !command.costs.empty() || !command.gains.empty() || !command.flows.empty();
  in_the_world_ = !command.effects.empty() || !command.later.empty() ||
                  (profile.movement && profile.movement->command == order.call().command);
  vague_ = !in_the_world_ && !priced && !command.announced;
  if (vague_ && command.accepted) return;
  in_the_world_ |= vague_;
  command_ = &command;
  message_ = order.message;
  due_ = due;
  settled_at_ = never;
  has_a_successor_ = false;
  holes_ = order.call().args;
  for (const auto& [name, value] : match_.variables.at(order.seat())) holes_.emplace(name, value);
  named_.clear();
  for (const Slot& slot : command.slots) {
    if (slot.names_entity()) std::ranges::move(keys_named(order.call().args, slot), std::back_inserter(named_));
  }
  onlookers_.push_back({order.seat(), &experience_.effect, subject_for(order.seat())});
  if (const int other = (order.seat() + 1) % seats_; other != order.seat()) {
    json::array subject = subject_for(other);
    if (command.announced || !subject.empty())
      onlookers_.push_back({other, &experience_.broadcast, std::move(subject)});
  }
}

// Until the server has dealt with the command, a change may be another's, so the last one before then counts.
void EffectWatch::heard(const Heard& heard) {
  const auto onlooker = std::ranges::find(onlookers_, heard.seat, &Onlooker::seat);
  if (onlooker == onlookers_.end() || heard.text.empty()) return;
  const bool announced =
      command_->announced && heard.update->whole && command_->announced->matches(*heard.update->whole, &holes_);
  json::array subject = heard.update->has_state ? subject_for(heard.seat) : onlooker->subject;
  if (announced || subject != onlooker->subject) onlooker->shown_at = heard.at;
  onlooker->subject = std::move(subject);
  const bool is_late = settled_at_ != never && heard.update->has_state;
  // The command may have changed nothing, and this be a later one's doing.
  if (is_late && !announced && has_a_successor_ && (onlooker->was_updated || heard.at <= others_busy_until_)) {
    onlookers_.erase(onlooker);
  } else {
    onlooker->was_updated |= is_late;
  }
  conclude();
}

void EffectWatch::settled(const Order& order) {
  if (order.message != message_) return static_cast<void>(others_busy_until_ = order.settled_at + from_ms(5));
  settled_at_ = order.settled_at;
  conclude();
}

void EffectWatch::refused(int seat) {
  others_busy_until_ = 0;
  if (message_ && seat == message_->seat) onlookers_.clear();
}

void EffectWatch::conclude() {
  // What has not shown by then is taken to show nothing.
  constexpr Time longest_wait = from_ms(2000);
  if (settled_at_ != never && match_.now() - settled_at_ > longest_wait) onlookers_.clear();
  std::erase_if(onlookers_, [this](const Onlooker& onlooker) {
    if (settled_at_ == never || onlooker.shown_at == never) return false;
    onlooker.latencies->add(onlooker.shown_at - due_);
    return true;
  });
}

}  // namespace foulplay
