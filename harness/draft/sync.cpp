// [sync]: how to know that a view is current.
#include <fmt/core.h>

#include <cmath>

#include "harness/draft/study.hpp"

namespace foulplay {

void draft_sync(Study& study) {
  DraftTable table("[sync]");
  const auto is_idle = [](const DraftedCommand& command) {
    return command.slots.empty() && hints_at(command.name, {"ping", "look", "sync", "heartbeat", "state"});
  };
  const auto idle = std::ranges::find_if(study.commands, is_idle);
  const RecordedMove* use = idle == study.commands.end() ? nullptr : idle->model;
  const RecordedMessage* greeting = study.greetings[0].empty() ? nullptr : study.greetings[0].back();
  if (use != nullptr && study.numbered && use->reply != nullptr) {
    study.sections += table.set("call", json::string(idle->name), "it changes nothing").text();
    return;
  }
  if (greeting != nullptr && !greeting->number.empty() && hints_at(greeting->kind, {"state"})) {
    table.set("send", json::string(study.last_greeting)).set("await", json::string("43" + study.recording.space + '0'));
  } else if (use != nullptr && study.commands.size() > 1 && !study.seq && !use->effects.empty() &&
             !use->effects.front()->tag.empty() && !study.recording.is_socketio()) {
    table.set("send", json::string(idle->send)).set("await", use->effects.front()->tag);
    study.commands.erase(idle);
  }
  // State may come on a tick, so it is given the time that most of it took.
  std::vector<double> delays{0.03};
  const RecordedMove* unanswered = nullptr;
  for (const RecordedMove& move : study.moves) {
    if (unanswered == nullptr) unanswered = &move;
    if (move.effects.empty()) continue;
    delays.push_back(move.effects.front()->at - std::exchange(unanswered, nullptr)->sent->at);
  }
  std::erase_if(delays, [](double delay) { return delay > 0.3; });
  table.set("quiet", json::string(fmt::format("{:.0f}0ms", std::ceil(std::ranges::max(delays) * 130))));
  study.sections += table.text();
}

}  // namespace foulplay
