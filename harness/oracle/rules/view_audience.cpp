#include <fmt/core.h>

#include "harness/model/examples.hpp"
#include "harness/model/view_document.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class ViewAudience : public Oracle {
 public:
  using Oracle::Oracle;

  void on_heard(const Heard& heard) override {
    constexpr std::size_t most_texts = 256;
    constexpr std::size_t longest = 4096;
    auto& texts = heard_.at(heard.seat);
    for (std::size_t at = heard.text.find(text_mark); at != std::string_view::npos && texts.size() < most_texts;
         at = heard.text.find(text_mark, at + 1))
      texts.try_emplace(std::string(heard.text.substr(at, marked_text_size)),
                        heard.text.size() > longest ? "a long message" : heard.text);
  }

  void on_round(const Round& round) override {
    for (const Order& order : round.orders) {
      if (profile().room && order.call().command == profile().room->join && !order.turned_down() &&
          !order.message->scripted)
        joined_late_.set(order.seat());
      if (order.call().command == none || !command_of(order).audience) continue;
      for (const auto& [slot, value] : order.call().args) {
        if (value.is_string() && value.get_string().starts_with(text_mark)) judge(round, order, text_of(value));
      }
    }
    // What a seat has once been told may be shown to it again.
    for (int seat = 0; seat < seat_count; ++seat) {
      for (const auto& [text, message] : std::exchange(heard_.at(seat), {})) {
        if (told_.size() < 4096) told_.emplace(seat, text);
      }
    }
  }

 private:
  bool is_listed(const View& view, const std::string& name) const {
    return names_at(profile().state, view, profile().room->roster).contains(name);
  }

  // Why it must not hear the order; empty if it may, or if that is not known.
  std::string_view exclusion(const Round& round, const Order& order, int seat) const {
    const Audience& audience = *command_of(order).audience;
    const View& view = round.after->at(seat);
    const View& sender = round.after->at(order.seat());
    const auto names_it = [&](const Slot& slot) {
      return slot.type == Slot::Type::seat &&
             std::ranges::any_of(items_of(order.call().args, slot),
                                 [&](const json::value* name) { return text_of(*name) == view.me; });
    };
    if (!view.me || !sender.me || view.me == sender.me) return "";
    const auto is_deaf = [&](const View& listener) {
      const json::object holes{{"me", *view.me}, {"sender", *sender.me}};
      return audience.deaf.read(full_document(profile().state, listener), holes).holds == true;
    };
    if (!audience.deaf.tests.empty() && is_deaf(view) && is_deaf(round.before->at(seat)))
      return "meets its `unheard_when`";
    if (audience.anyone || (audience.named && std::ranges::any_of(command_of(order).slots, names_it))) return "";
    if (audience.roles == 0) return "is no party to it";
    if (sender.standing != Standing::member) return "";
    if (view.standing == Standing::left || view.standing == Standing::kicked) return "is no longer in the room";
    if (is_outside(view.standing)) return "is not in the room";
    if (view.standing == Standing::member)
      return round.disturbed || is_for(audience.roles, view.roles | round.before->at(seat).roles)
                 ? ""
                 : "has no role that may hear it";
    const bool struck_off = !joined_late_[seat] && profile().room && !profile().room->roster.empty() &&
                            is_listed(sender, sender.me.value_or("")) && !is_listed(sender, *view.me) &&
                            !is_listed(round.before->at(order.seat()), *view.me);
    return struck_off ? "is no longer in the room" : "";
  }

  void judge(const Round& round, const Order& order, const std::string& text) {
    if (round.after == nullptr || round.lone() == nullptr || !order.plain() || order.turned_down()) return;
    for (int seat = 0; seat < seat_count; ++seat) {
      const std::string why(exclusion(round, order, seat));
      if (why.empty() || told_.contains({seat, text})) continue;
      if (const auto message = heard_.at(seat).find(text); message != heard_.at(seat).end()) {
        violated({order.message.get(), order.call().command, why, "it is not heard by one who " + why,
                  fmt::format("{} was sent {}", seat_name(seat), message->second)});
      } else if (std::ranges::any_of(heard_, [&](const auto& texts) { return texts.contains(text); })) {
        tested(order.call().command).slots.insert(why);
      }
    }
  }

  std::array<std::map<std::string, std::string>, seat_count> heard_;  // In this round: each text, and its message.
  std::set<std::pair<int, std::string>> told_;
  std::bitset<seat_count> joined_late_;  // Perhaps to watch, which the roster need not show.
};

const RegisteredRule<ViewAudience> view_audience({
    .id = "view.audience",
    .severity = "high",
    .cwe = 200,
    .holds_when = "A command's text reaches only those whom it is for.",
    .remedy = "Work the audience out from who is there when the message is sent, and keep no second list of them.",
    .needs = "it needs a command whose `heard_by` is not \"anyone\", or with `unheard_when`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return any_command(profile,
                         [](const Command& command) { return command.audience && command.audience->is_limited(); });
    },
});

}  // namespace
}  // namespace foulplay
