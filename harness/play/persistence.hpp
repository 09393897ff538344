#pragma once

#include "harness/transport/task_context.hpp"

namespace foulplay {

// Ends a play that is to be begun again, once fewer are in flight.
struct GaveWay : std::exception {};

// Keeps trying one request while the server says "try later".
class Persistence {
 public:
  Persistence(TaskContext& context, EntryGate Admission::* gate, bool unwelcome)
      : context_(context), which_(gate), unwelcome_(unwelcome || context.unwelcome) {}

  // Before each try.
  Task wait();
  // After each. Throws GaveWay, or BrokeOff if the server lets nobody in.
  bool should_retry(const Response& response, const std::string& place);

 private:
  TaskContext& context_;
  EntryGate Admission::* which_;
  bool unwelcome_;
  int refusals_ = 0;
  Time first_refused_ = 0;
  Time next_try_ = 0;
};

}  // namespace foulplay
