#include <fmt/core.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

struct SeatDistinct : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    if (round.after == nullptr || round.suspect == nullptr) return;
    for (const auto& [value, ignoring_case] : profile().state.distinct) {
      if (!clash(*round.before, value, ignoring_case).empty()) continue;
      const std::string& name = profile().state.values[value].name;
      if (std::string seen = clash(*round.after, value, ignoring_case); !seen.empty()) {
        violated({round.suspect->message.get(), round.suspect->call().command, name,
                  "no two seats have the same " + name, std::move(seen)});
      } else if (asks_for_anothers(*round.suspect, *round.after, value)) {
        withstood(*round.suspect).slots.insert(name);
      }
    }
  }

  static bool asks_for_anothers(const Order& order, const Views& views, int value) {
    return std::ranges::any_of(views, [&](const View& view) {
      const auto is_theirs = [&](const auto& argument) { return argument.value() == view.values[value]; };
      return view.current && &view != &views.at(order.seat()) && std::ranges::any_of(order.call().args, is_theirs);
    });
  }

  static std::string clash(const Views& views, int value, bool ignoring_case) {
    std::map<std::string, int> holders;
    for (int seat = 0; seat < max_players; ++seat) {
      const View& view = views.at(seat);
      if (!view.current || is_blank(view.values[value]) || view.standing == Standing::neighbour) continue;
      const std::string text = text_of(view.values[value]);
      const auto [holder, is_new] = holders.emplace(ignoring_case ? boost::algorithm::to_lower_copy(text) : text, seat);
      if (!is_new)
        return fmt::format("{} has {}, and {} has {}", seat_name(holder->second),
                           text_of(views.at(holder->second).values[value]), seat_name(seat), text);
    }
    return "";
  }
};

const RegisteredRule<SeatDistinct> seat_distinct({
    .id = "seat.distinct",
    .severity = "medium",
    .cwe = 694,
    .holds_when = "No seat takes a name, a colour or a place that another has.",
    .remedy = "Look the normalised value up and claim it in one step, on every route that sets it.",
    .needs = "it needs state.distinct",
    .applies = [](const Profile& profile, Mode) -> bool { return !profile.state.distinct.empty(); },
});

}  // namespace
}  // namespace foulplay
