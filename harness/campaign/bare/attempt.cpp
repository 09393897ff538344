#include "harness/campaign/bare/attempt.hpp"

#include "harness/play/attempt.hpp"
#include "harness/transport/live.hpp"

namespace foulplay {
namespace {

Task try_alone(TaskContext& context, const Request& request, const Trial& trial, Time limit, BareAttempt& result,
               bool& done) {
  TrialClient client(context);
  co_await make_attempt(context, client, request, trial, limit);
  static_cast<Attempt&>(result) = std::move(client.seen);
  result.transcript = std::move(client.transcript);
  done = true;
}

Task keep_connecting(TaskContext& context, const Request& request, Time until, Time& longest, const bool& done) {
  for (Time gap = from_ms(3); longest == 0 || !done || context.now() < until; gap = from_ms(10)) {
    co_await context.sleep_until(context.now() + gap);
    const Time began = context.now();
    TrialClient bystander(context);
    co_await bystander.connect(request);
    longest = std::max({longest, context.now() - began, Time{1}});
  }
}

}  // namespace

BareAttempt attempt(const Address& address, const Headers& headers, const Trial& trial, Time limit,
                    std::optional<Time> timed_for) {
  Address root = address;
  root.base_path.clear();
  const Request request{"GET", address.target, headers};
  BareAttempt result;
  bool done = false;
  run_errand(root, Profile(), [&](TaskContext& context) {
    std::vector<Task> lanes;
    lanes.push_back(try_alone(context, request, trial, limit, result, done));
    if (timed_for) lanes.push_back(keep_connecting(context, request, context.now() + *timed_for, result.lag, done));
    return context.together(std::move(lanes));
  });
  return result;
}

}  // namespace foulplay
