#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/json/parse.hpp>

#include "harness/oracle/disclosure.hpp"
#include "harness/oracle/oracle.hpp"
#include "harness/oracle/private_copies.hpp"

namespace foulplay {
namespace {

class ViewHidden : public Oracle {
 public:
  using Oracle::Oracle;

  void on_heard(const Heard& heard) override {
    look_for_private_fields(heard);
    look_for_secrets(heard);
    std::vector<std::string>& texts = texts_.at(heard.seat);
    if (heard.text.size() > longest_text) return;
    if (!profile().state.private_names.empty() && texts.size() < max_texts) texts.emplace_back(heard.text);
    std::vector<std::string>& suspects = suspects_.at(heard.seat);
    if (suspects.size() < max_texts && may_hold_private_copies(profile(), heard.text, heard.update->entities))
      suspects.emplace_back(heard.text);
  }

  void on_round(const Round& round) override {
    judge_fouls(round, Foul::hidden, true, "a refusal and no change: the sender cannot see that entity");
    if (round.after != nullptr && std::exchange(fresh_, false) && promises().fog) look_for_fog(*round.after);
    for (const Account& account : round.accounts) {
      if (account.after == account.before ||
          !profile().state.private_names.contains(profile().state.balances[account.balance].name))
        continue;
      follow_balance(account, rival_of(account.seat));
      follow_balance(account, spectator_seat);
    }
    if (round.after != nullptr && profile().shares_views()) look_through_the_post(round);
    for (int seat = 0; seat < seat_count; ++seat) {
      texts_.at(seat).clear();
      for (const std::string& text : std::exchange(suspects_.at(seat), {})) look_for_copies(seat, text);
    }
  }

 private:
  static constexpr std::size_t max_texts = 16;
  static constexpr std::size_t max_withheld = 4096;
  static constexpr std::size_t longest_text = std::size_t{256} * 1024;

  // Roles and phases are known only at checkpoints, so what depends on them is judged here, and must be a leak at both.
  void look_through_the_post(const Round& round) {
    for (const Scene::Received& each : context().post.messages) {
      if (round.after->at(each.seat).standing == Standing::neighbour) continue;
      for (int seat = 0; seat < max_players; ++seat) {
        if (seat != each.seat && round.after->at(seat).current && round.after->at(seat).standing == Standing::member) {
          look_for_private_values(round, seat, each);
          look_for_hidden_values(round, seat, each);
        }
      }
    }
    for (const auto& [onlooker, entity] : std::exchange(withheld_, {})) {
      const auto disclosed = [&](const Views& views) {
        const auto* owner = std::ranges::find_if(views, [&](const View& view) { return view.owns(*entity); });
        return is_disclosed(profile(), profile().state.groups[entity->key.group].name,
                            owner == views.end() ? nullptr : owner, views.at(onlooker), entity->body);
      };
      // A seat may learn its own name only with its first state.
      if (!round.after->at(onlooker).owns(*entity) && !disclosed(*round.before) && !disclosed(*round.after))
        report_fields(onlooker, *entity);
    }
  }

  void look_for_private_values(const Round& round, int seat, const Scene::Received& each) {
    const View& owner = round.after->at(seat);
    if (profile().state.private_names.empty() || owner.me == round.after->at(each.seat).me) return;
    View earlier = {.me = owner.me,
                    .values = owner.values,
                    .roles = round.before->at(seat).roles,
                    .phase = round.before->at(seat).phase};
    for (const auto& leak : private_values_in(profile(), owner, round.after->at(each.seat), *each.message)) {
      if (std::ranges::count(private_values_in(profile(), earlier, round.before->at(each.seat), *each.message), leak) ==
          0)
        continue;
      violated({nullptr, none, leak.first + " in " + outline(leak.second), leak.first + " is shown to its owner alone",
                fmt::format("{} was sent {}'s at {} in {}", seat_name(each.seat), seat_name(seat), leak.second,
                            text_of(*each.message))});
    }
    if (!std::exchange(values_looked_for_, true)) tested().slots.insert("private values");
  }

  void look_for_hidden_values(const Round& round, int seat, const Scene::Received& each) {
    const View& knower = round.after->at(seat);
    const View& onlooker = round.after->at(each.seat);
    for (const HiddenValue& hidden : profile().state.hidden) {
      const json::value& secret = knower.values[hidden.value];
      if ((onlooker.roles & hidden.from) == 0 || (knower.roles & hidden.from) != 0 || is_blank(secret) ||
          (hidden.during != 0 && (hidden.during & bit(onlooker.phase)) == 0))
        continue;
      const std::string& name = profile().state.values[hidden.value].name;
      // A number or a flag could be anything else, but for where the profile reads it.
      const std::string place =
          secret.is_string() || secret.is_structured() ? place_showing(*each.message, secret) : "";
      if (place.empty() && !same(onlooker.values[hidden.value], secret)) {
        tested().slots.insert(name);
      } else {
        violated({nullptr, none, name, name + " is hidden from this seat's role",
                  fmt::format("{} was sent {}{}", seat_name(each.seat), text_of(secret),
                              place.empty() ? "" : " at " + place)});
      }
    }
  }

  // A pointer without its indices and ids, which differ from match to match.
  static std::string outline(const std::string& pointer) {
    std::vector<std::string> steps;
    boost::split(steps, pointer, [](char letter) { return letter == '/'; });
    for (std::string& step : steps) step = step.find_first_of("0123456789") == std::string::npos ? step : "*";
    return boost::join(steps, "/");
  }

  void report_fields(int onlooker, const Entity& entity) const {
    for (const std::string& pointer : profile().state.groups[entity.key.group].private_fields) {
      // A server may blank a field rather than leave it out.
      const json::value* value = find_at(entity.body, pointer);
      if (value == nullptr || value->is_null() || *value == json::array() || *value == json::object()) continue;
      violated({nullptr, none, pointer, pointer + " is shown to the owner alone",
                fmt::format("{} was sent {}", seat_name(onlooker), text_of(entity.body))});
    }
  }

  void look_for_copies(int onlooker, const std::string& text) {
    json::error_code not_json;
    const json::value message = json::parse(text, not_json, {}, {.max_depth = 256});
    for (int seat = 0; seat < max_players; ++seat) {
      const Views& views = context().views;
      if (seat == onlooker || !views.at(seat).current || views.at(seat).standing == Standing::neighbour ||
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
      if (!profile().shares_views()) report_fields(heard.seat, *entity);
      if (profile().shares_views() && withheld_.size() < max_withheld) withheld_.emplace_back(heard.seat, entity);
    }
    if (looked) tested().slots.insert("private fields");
  }

  void look_for_secrets(const Heard& heard) {
    // A shorter one could turn up by chance.
    constexpr std::size_t shortest = 8;
    for (const std::string& name : profile().secrets) {
      const json::value* own = context().variables.at(heard.seat).if_contains(name);
      for (const json::object& variables : context().variables) {
        const json::value* theirs = variables.if_contains(name);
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
  void follow_balance(const Account& account, int onlooker) {
    const View& view = context().views.at(onlooker);
    if (!view.current || view.balance(account.balance) == account.after) return;
    Trail& trail = trails_[{account.seat, account.balance, onlooker}];
    std::map<std::string, std::set<double>> places;
    for (const std::string& text : texts_.at(onlooker)) {
      if (text.find(fmt::format("{}", account.after)) == std::string::npos) continue;
      json::error_code not_json;
      walk(json::parse(text, not_json), "", [&](const std::string& pointer, const json::value& node) {
        if (number_of(node) == account.after)
          places.try_emplace(pointer, trail[pointer]).first->second.insert(account.after);
      });
    }
    trail = std::move(places);
    const std::string& name = profile().state.balances[account.balance].name;
    for (const auto& [pointer, values] : trail) {
      if (!erratic(values)) continue;
      violated({nullptr, none, name, name + " is shown to its owner alone",
                fmt::format("{} in the messages to {} followed {}'s {} through {} values in a row", pointer,
                            seat_name(onlooker), seat_name(account.seat), name, values.size())});
    }
    if (trail.empty()) tested().slots.insert("balances");
  }

  using Trail = std::map<std::string, std::set<double>>;

  std::array<std::vector<std::string>, seat_count> texts_;  // Of this round.
  std::array<std::vector<std::string>, seat_count> suspects_;
  std::vector<std::pair<int, std::shared_ptr<const Entity>>> withheld_;  // Others' entities, by who was shown them.
  bool copies_looked_for_ = false;
  bool values_looked_for_ = false;
  std::map<std::tuple<int, int, int>, Trail> trails_;
  bool fresh_ = true;
  bool secrets_looked_for_ = false;
};

const RegisteredRule<ViewHidden> view_hidden({
    .id = "view.hidden",
    .severity = "high",
    .cwe = 200,
    .holds_when = "Private fields, private balances and secrets reach no other seat, and hidden ids do not resolve.",
    .remedy = "Build each seat's messages from what it may see, and resolve its ids against that view.",
    .needs = "it needs a `secret`, a `private` in [state], state.hidden or promises.fog",
    .applies = [](const Profile& profile, Mode) -> bool {
      return profile.promises.fog || !profile.secrets.empty() || !profile.state.private_names.empty() ||
             !profile.state.hidden.empty() || std::ranges::any_of(profile.state.groups, [](const Group& group) {
               return !group.private_fields.empty();
             });
    },
});

}  // namespace
}  // namespace foulplay
