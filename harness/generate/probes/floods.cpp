#include <cmath>

#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

// `per_window` messages a window for so many windows, in waves that are each answered before the next: the answers
// are what bounds the time at which the server read them.
Steps flood(const Step& step, double per_window, double windows, Time window) {
  const double waves = std::min(std::clamp(to_seconds(window) * 10, 4.0, 40.0), std::max(per_window, 1.0));
  const double size = std::ceil(per_window / waves);
  const double period_ms = to_seconds(window) * 1000 * size / per_window;
  return {rushed(step, size), act(Action::settle),
          repeat(2, static_cast<int>(windows * per_window / size), std::llround(period_ms)), check()};
}

void probe_abuse(Script& script, Rule rule, const Step& step, Limit limit, const std::string& what) {
  const Promises::Abuse abuse = script.profile.promises.abuse.value_or(Promises::Abuse{1, 1});
  const auto refusals = static_cast<double>(abuse.refusals);
  const double refill = limit.per_second * to_seconds(abuse.window);
  const double tolerated = limit.burst + refill + refusals;
  const auto add = [&](const std::string& title, const Steps& steps, bool optional) {
    script.add(rule, "", title + what, steps, optional);
  };

  add("a heavy flood of ", flood(step, 2.5 * tolerated, abuse.windows + 1.6, abuse.window), false);
  add("a flood just over the threshold of ", flood(step, 1.35 * tolerated, abuse.windows + 1.6, abuse.window), true);
  // Nothing says which pings were refused, so all of them together must stay below the threshold.
  const double mild = 0.8 * refusals + (rule == "flood.ping" ? 0 : refill);
  add("a flood below the threshold of ",
      Steps{rushed(step, limit.burst)} + flood(step, mild, abuse.windows + 0.5, abuse.window), true);
  // Far enough apart that no window holds two, and that the bucket is full for each.
  const auto apart_ms =
      std::llround(1000 * std::max(1.1 * to_seconds(abuse.window), 1.05 * limit.burst / limit.per_second));
  if (rule == "close.abuse" && apart_ms < 5000) {
    add("exactly the threshold of ",
        {wait(apart_ms), rushed(step, limit.burst + refusals), act(Action::settle), repeat(3, 2 * (abuse.windows - 1)),
         check()},
        true);
  }
  const Step burst = rushed(step, limit.burst + refusals * (abuse.windows > 2 ? 2.5 : 0.9));
  add("a single burst of ", {burst, check()}, true);
  if (abuse.windows > 2) {
    add("bursts with calm between them of ",
        {burst, act(Action::settle), repeat(2, abuse.windows - 1, abuse.window * 21 / 10'000), check()}, true);
  }
}

void probe_acks(Script& script, const Call& filler, Limit limit) {
  const Profile& profile = script.profile;
  const double cap = static_cast<double>(profile.promises.ack_cap.value_or(8));
  script.add("ack.cap", "", "more refusals than a frame may list",
             {rushed(send(filler), limit.burst + 5 * cap), check()});
  script.add("ack.answered", "", "a burst past the rate", {rushed(send(filler), limit.burst + 3 * cap), check()});

  // Short of the abuse threshold where one window decides, so that the flooder stays to do its harm.
  const auto& abuse = profile.promises.abuse;
  constexpr int waves = 6;
  const double wave =
      !abuse || abuse->windows > 2 ? 100 : (limit.burst + 0.9 * static_cast<double>(abuse->refusals)) / (waves + 1);
  for (const int flooder : {0, 1}) {
    const Steps steps{rushed(send(filler, flooder), wave), send(filler, rival_of(flooder)), repeat(2, waves, 60),
                      check()};
    script.add("ack.fairness", "", "an honest seat beside a flood", steps);
  }
}

// The longest lists, as many as the rate allows at once, to fill whatever queue is behind it.
void probe_heavy_bursts(Script& script) {
  for (const Command& command : script.profile.commands) {
    const auto limit = script.limit_of(command);
    const Call longest = with_longest_lists(script.profile, command);
    if (!limit || longest.args.empty()) continue;
    const Step burst = rushed(send(longest), std::min(limit->burst, 200.0));
    script.add("ack.answered", command.name, "a burst of the longest lists",
               {burst, check(), wait(1100), burst, check()}, true);
  }
}

void probe_floods(Script& script) {
  const Profile& profile = script.profile;
  if (profile.promises.ping_limit != none) {
    const Limit limit = profile.limits[profile.promises.ping_limit];
    if (profile.ping) probe_abuse(script, "flood.ping", act(Action::ping), limit, "pings");
    probe_abuse(script, "flood.ping", act(Action::ping_frame), limit, "ping frames");
    probe_abuse(script, "flood.ping", act(Action::pong_frame), limit, "pong frames");
  }
  const Call filler = script.filler();
  if (const auto limit = script.limit_of(script.command_of(filler))) {
    const int shared = profile.promises.shared_limit;
    probe_abuse(script, "close.abuse", send(filler), shared == none ? *limit : profile.limits[shared], "commands");
    probe_acks(script, filler, *limit);
  }
  probe_heavy_bursts(script);
}

const RegisteredProbes floods_probes({.derive = probe_floods, .rank = 20});

}  // namespace
}  // namespace foulplay
