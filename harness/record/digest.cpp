#include "harness/record/digest.hpp"

#include <fmt/format.h>

#include "harness/draft/recording.hpp"
#include "harness/draft/words.hpp"

namespace foulplay {
namespace {

// Nothing for a heartbeat or an acknowledgement.
std::optional<std::string> kind_of_frame(std::string_view url, std::string_view frame, bool binary) {
  const auto engineio = engineio_wire(url);
  auto packet = read_packet(engineio.value_or(binary ? RecordedWire::msgpack : RecordedWire::json), frame, binary);
  if (!packet && !engineio && !frame.empty())
    return fmt::format("({} that begins with byte {})", binary ? "binary" : "text",
                       static_cast<unsigned char>(frame[0]));
  if (!packet || packet->type != RecordedPacket::Type::message) return std::nullopt;
  const RecordedMessage message{*std::move(packet)};
  const auto tag = guess_tag(std::array{&message});
  return tag && is_a_usual_tag(*tag) ? text_of(*find_at(message.body, *tag)) : "(unnamed)";
}

}  // namespace

void Digest::note(const std::string& player, std::string_view url, bool sent, std::string_view frame, bool binary) {
  constexpr std::size_t most_kinds = 200;
  const auto kind = kind_of_frame(url, frame, binary);
  has_refusal_ |= !sent && (sounds_like_a_no(kind.value_or("")) || frame.find(R"("error")") != std::string_view::npos);
  if (!kind) return;
  if (!sent) {
    if (events_.size() < most_kinds && events_.insert(*kind).second) say_("  new event:   " + *kind);
    return;
  }
  const auto [number, is_new] = players_.try_emplace(player, static_cast<int>(players_.size()) + 1);
  if (is_new) say_(fmt::format("player {} has connected", number->second));
  if (commands_.size() == most_kinds) return;
  if (!commands_.contains(*kind)) say_("  new command: " + *kind);
  has_news_ |= commands_[*kind].insert(number->second).second;
}

void Digest::sum_up() {
  if (!std::exchange(has_news_, false)) return;
  std::vector<std::string> left;
  std::vector<std::string> by_one;
  for (const auto& [kind, senders] : commands_) {
    if (senders.size() == 1) by_one.push_back(kind);
  }
  if (players_.size() < 2) {
    left.emplace_back("a second player");
  } else if (!by_one.empty()) {
    left.push_back(fmt::format("{} from another player", fmt::join(by_one, ", ")));
  }
  if (!has_refusal_) left.emplace_back("something that the server refuses");
  left.emplace_back("whatever has not been named above");
  say_(fmt::format("So far: {} players, {} commands, {} events. Left to try: {}.", players_.size(), commands_.size(),
                   events_.size(), fmt::join(left, "; ")));
}

}  // namespace foulplay
