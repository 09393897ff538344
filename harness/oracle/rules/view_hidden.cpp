#include <fmt/core.h>

#include <algorithm>
#include <boost/json/parse.hpp>

#include "harness/oracle/oracle.hpp"
#include "harness/oracle/private_copies.hpp"
#include "harness/oracle/room_leaks.hpp"

namespace foulplay {
namespace {

class ViewHidden : public Oracle {
 public:
  using Oracle::Oracle;

  void on_heard(const Heard& heard) override {
    look_for_private_fields(heard);
    look_for_secrets(heard);
    look_for_the_password(heard);
    std::vector<std::string>& texts = texts_.at(heard.seat);
    if (heard.text.size() > longest_text) return;
    if (!profile().state.private_names.empty() && texts.size() < max_texts) texts.emplace_back(heard.text);
    std::vector<std::string>& suspects = suspects_.at(heard.seat);
    if (suspects.size() < max_texts && sieve_.catches(heard.text, heard.update->entities))
      suspects.emplace_back(heard.text);
  }

  void on_round(const Round& round) override {
    for (const Order& order : round.orders) {
      if (const auto& room = profile().room; room && room->password)
        knows_password_[order.seat()] =
            knows_password_[order.seat()] || describe(*order.message).find(*room->password) != std::string::npos;
    }
    for (const auto& [seat, text] : shown_password_) {
      if (!knows_password_[seat])
        violated({nullptr, none, "password", "a room's password is not shown to those outside it",
                  fmt::format("{} was sent {}", seat_name(seat), text)});
    }
    shown_password_.clear();
    judge_fouls(round, Foul::hidden, true, "a refusal and no change: the sender cannot see that entity");
    if (round.after != nullptr && std::exchange(fresh_, false) && promises().fog) look_for_fog(*round.after);
    for (const Account& account : round.accounts) {
      if (account.after == account.before ||
          !profile().state.private_names.contains(profile().state.balances[account.balance].name))
        continue;
      follow_balance(account, rival_of(account.seat), round.orders.size());
      follow_balance(account, spectator_seat, round.orders.size());
    }
    if (round.after != nullptr && profile().shares_views()) report(room_leaks_.judge(round, context().post));
    for (int seat = 0; seat < seat_count; ++seat) {
      texts_.at(seat).clear();
      for (const std::string& text : suspects_.at(seat)) look_for_copies(seat, text);
      suspects_.at(seat).clear();
    }
  }

 private:
  static constexpr std::size_t max_texts = 16;

  static constexpr std::size_t longest_text = std::size_t{256} * 1024;

  void report(Leaks leaks) const {
    for (VerdictLog::Violation& leak : leaks.found) violated(std::move(leak));
    for (const std::string& what : leaks.looked_for) tested().slots.insert(what);
  }

  void look_for_copies(int onlooker, const std::string& text) {
    json::error_code not_json;
    const json::value message = json::parse(text, not_json, {}, {.max_depth = 256});
    for (int seat = 0; seat < max_players; ++seat) {
      const Views& views = context().views;
      if (seat == onlooker || (views.at(seat).me && views.at(seat).me == views.at(onlooker).me) ||
          !views.at(seat).current || views.at(seat).standing == Standing::neighbour ||
          views.at(onlooker).standing == Standing::neighbour)
        continue;
      for (const PrivateCopy& copy : private_copies(profile(), context().views.at(seat), message)) {
        violated({nullptr, none, copy.what + " in " + copy.pointer.substr(0, copy.pointer.find('/', 3)),
                  copy.what + " is shown to its owner alone",
                  fmt::format("{} was sent {}'s at {}", seat_name(onlooker), seat_name(seat), copy.pointer)});
      }
      if (!std::exchange(copies_looked_for_, true)) tested().slots.insert("copies");
    }
  }

  void look_for_private_fields(const Heard& heard) {
    const View& view = context().views.at(heard.seat);
    if (!view.me && heard.seat != spectator_seat) return;
    bool looked = false;
    for (const auto& entity : heard.update->entities) {
      if (!entity->owner || view.owns(*entity)) continue;
      if (profile().state.groups[entity->key.group].private_fields.empty()) continue;
      looked = true;
      if (profile().shares_views()) {
        room_leaks_.withhold(heard.seat, entity);
      } else {
        report(private_fields_of(profile(), heard.seat, *entity));
      }
    }
    if (looked) tested().slots.insert("private fields");
  }

  void look_for_secrets(const Heard& heard) {
    // A shorter one could turn up by chance.
    constexpr std::size_t shortest = 8;
    for (const std::string& name : profile().secrets) {
      const json::value* own = context().variables.at(heard.seat).if_contains(name);
      for (const json::object& variables : context().variables) {
        const json::value* theirs = variables.empty() ? nullptr : variables.if_contains(name);
        if (theirs == nullptr || !theirs->is_string() || theirs->get_string().size() < shortest ||
            (own != nullptr && *own == *theirs))
          continue;
        if (heard.text.find(theirs->get_string()) != std::string_view::npos) {
          violated({nullptr, none, name, "no other seat's `" + name + "` in any message",
                    fmt::format("{} was sent {}", seat_name(heard.seat), heard.text)});
        } else if (!std::exchange(secrets_looked_for_, true)) {
          tested().slots.insert("secrets");
        }
      }
    }
  }

  // Only where it is given in a command, since a greeting's would not be among the orders.
  void look_for_the_password(const Heard& heard) {
    constexpr std::size_t shortest = 6;
    const auto& room = profile().room;
    if (room && room->join != none && room->password && room->password->size() >= shortest &&
        context().views.at(heard.seat).standing == Standing::stranger &&
        heard.text.find(*room->password) != std::string_view::npos)
      shown_password_.try_emplace(heard.seat, heard.text);
  }

  void look_for_fog(const Views& views) {
    const auto hidden = [&](const auto& entry) {
      return views[1].owns(*entry.second) && !views[0].entities.contains(entry.first);
    };
    if (std::ranges::none_of(views[1].entities, hidden)) {
      violated({nullptr, none, "fog", "some of the rival's entities are hidden at the start",
                "seat 1 was shown all of seat 2's"});
    }
  }

  // A tick or a count of commands can keep pace with a balance, but only in even steps.
  static bool erratic(const std::set<double>& values) {
    std::set<double> gaps;
    for (auto value = values.begin(); std::next(value) != values.end(); ++value)
      gaps.insert(*std::next(value) - *value);
    return gaps.size() >= 3;
  }

  // Whatever a leak is called, it is a place in the other seat's messages that keeps showing this balance.
  void follow_balance(const Account& account, int onlooker, std::size_t orders) {
    const View& view = context().views.at(onlooker);
    if (!view.current || view.balance(account.balance) == account.after) return;
    Trail& trail = trails_[{account.seat, account.balance, onlooker}];
    // Where each command moves the balance by one, a count of commands keeps pace in uneven steps too.
    const bool is_telling = std::abs(account.after - account.before) > static_cast<double>(orders);
    std::map<std::string, std::set<double>> places;
    for (const std::string& text : texts_.at(onlooker)) {
      if (text.find(fmt::format("{}", account.after)) == std::string::npos) continue;
      json::error_code not_json;
      walk(json::parse(text, not_json), "", [&](const std::string& pointer, const json::value& node) {
        if (number_of(node) != account.after) return;
        std::set<double>& values = places.try_emplace(pointer, trail[pointer]).first->second;
        if (is_telling) values.insert(account.after);
      });
    }
    trail = std::move(places);
    const std::string& name = profile().state.balances[account.balance].name;
    for (const auto& [pointer, values] : trail) {
      if (values.empty() || !erratic(values)) continue;
      violated({nullptr, none, name, name + " is shown to its owner alone",
                fmt::format("{} in the messages to {} followed {}'s {} through {} values in a row", pointer,
                            seat_name(onlooker), seat_name(account.seat), name, values.size())});
    }
    if (trail.empty()) tested().slots.insert("balances");
  }

  using Trail = std::map<std::string, std::set<double>>;

  std::array<std::vector<std::string>, seat_count> texts_;  // Of this round.
  std::array<std::vector<std::string>, seat_count> suspects_;
  RoomLeaks room_leaks_{profile()};
  PrivateCopySieve sieve_{profile().state};
  bool copies_looked_for_ = false;

  std::map<std::tuple<int, int, int>, Trail> trails_;
  std::map<int, std::string> shown_password_;
  std::bitset<seat_count> knows_password_;
  bool fresh_ = true;
  bool secrets_looked_for_ = false;
};

const RegisteredRule<ViewHidden> view_hidden({
    .id = "view.hidden",
    .severity = "high",
    .cwe = 200,
    .holds_when = "Private state and secrets reach no other seat, a room's play reaches nobody who has left it, and "
                  "hidden ids do not resolve.",
    .remedy = "Build each seat's messages from what it may see, and resolve its ids against that view.",
    .needs = "it needs a `secret`, a `private` in [state], state.hidden or promises.fog",
    .applies = [](const Profile& profile, Mode) -> bool {
      return profile.promises.fog || !profile.secrets.empty() || !profile.state.private_names.empty() ||
             !profile.state.hidden.empty() ||
             (profile.room && (profile.room->leave != none || profile.room->kick != none) &&
              !profile.state.values.empty()) ||
             std::ranges::any_of(profile.state.groups,
                                 [](const Group& group) { return !group.private_fields.empty(); });
    },
    .borrows = {"room.member", "view.audience"},
});

}  // namespace
}  // namespace foulplay
