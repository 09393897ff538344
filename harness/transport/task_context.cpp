#include "harness/transport/task_context.hpp"

namespace foulplay {

Task TaskContext::together(std::vector<Task> tasks) {
  Waiter* const own = waiter_;
  std::vector<Lane> lanes;
  lanes.reserve(tasks.size());
  for (Task& task : tasks) lanes.push_back({std::move(task)});
  const auto any_is_due = [&] {
    return std::ranges::any_of(lanes, [&](const Lane& lane) { return lane.waiter.is_due(now()); });
  };
  while (true) {
    Time deadline = never;
    try {
      for (Lane& lane : lanes) advance(lane);
    } catch (...) {
      waiter_ = own;
      throw;
    }
    waiter_ = own;
    if (std::ranges::all_of(lanes, [](const Lane& lane) { return lane.task.done(); })) co_return;
    for (const Lane& lane : lanes) deadline = std::min(deadline, lane.waiter.deadline());
    co_await own->until(any_is_due, deadline);
  }
}

}  // namespace foulplay
