#include "load/monitor.hpp"

#include "harness/transport/live.hpp"
#include "load/server_sampler.hpp"

namespace foulplay {
namespace {

class Monitor {
 public:
  Monitor(const SwarmPlan& plan, Signals& signals, const SwarmWatch& watch)
      : sampler(watch.server), plan_(plan), signals_(signals), watch_(watch) {}

  Task run(TaskContext& context) {
    for (Time shown_at = context.now();
         signals_.threads_joining > 0 && signals_.stop == never && !interrupted(context);) {
      co_await context.sleep_until(context.now() + from_ms(5));
      if (context.now() - shown_at > from_ms(1000)) show(-1), shown_at = context.now();
    }
    if (signals_.stop != never || signals_.bots + (plan_.bots_at(0) == 0 || plan_.shards > 1 ? 1 : 0) == 0) {
      signals_.stop = context.now();
      co_return;
    }
    // The wait for other shards is no part of the first second's rates.
    while (context.now() < plan_.start_at - from_ms(300) && !interrupted(context))
      co_await context.sleep_until(context.now() + from_ms(50));
    if (signals_.stop != never) co_return;
    co_await sampler.sample(context, 0);
    // A little ahead, so that every thread has seen it by then.
    const Time start = std::max(context.now() + from_ms(80), plan_.start_at);
    signals_.stop = start + plan_.duration();
    signals_.start = start;
    for (Time due = start + plan_.interval(); context.now() < signals_.stop; due += plan_.interval()) {
      // The threads hand over a second just after it has ended.
      const Time look = std::min<Time>(due, signals_.stop) + from_ms(60);
      while (context.now() < look && !interrupted(context))
        co_await context.sleep_until(std::min(look, context.now() + from_ms(200)));
      const Time offset = std::max<Time>(std::min<Time>(due, signals_.stop) - start, 0);
      show(offset);
      co_await sampler.sample(context, offset);
    }
  }

  ServerSampler sampler;

 private:
  bool interrupted(const TaskContext& context) {
    if (!watch_.interrupted || !watch_.interrupted()) return false;
    signals_.stop = std::min<Time>(signals_.stop, context.now());
    return true;
  }

  void show(Time offset) {
    std::unique_lock lock(signals_.mutex);
    const Traffic recent = std::exchange(signals_.recent, {});
    lock.unlock();
    if (watch_.show) watch_.show(offset, signals_.bots, recent);
  }

  const SwarmPlan& plan_;
  Signals& signals_;
  const SwarmWatch& watch_;
};

}  // namespace

json::array monitor_swarm(const Profile& profile, const Address& address, const SwarmPlan& plan, Signals& signals,
                          const SwarmWatch& watch, const std::function<void()>& launch) {
  Monitor monitor(plan, signals, watch);
  run_errand(address, profile, [&](TaskContext& context) {
    launch();
    return monitor.run(context);
  });
  return std::move(monitor.sampler.rows);
}

}  // namespace foulplay
