#include "harness/transport/in_process.hpp"

#include <deque>
#include <utility>

#include "harness/model/profile.hpp"

namespace foulplay {

constexpr std::size_t socket_buffer_bytes = std::size_t{64} * 1024;

class InProcessNetwork::Pipe final : public Core::Client {
 public:
  explicit Pipe(Listener& to) : listener(&to) {}

  void send(std::string_view text) override {
    if (!open) return;
    queued_bytes_ += text.size();
    events_.push_back({Opcode::text, std::string(text)});
  }
  void close(int code) override {
    if (!std::exchange(open, false)) return;
    events_.push_back({Opcode::close, "", code});
    // As a reset would, this reaches even a client that is not reading.
    reading = true;
  }
  std::size_t unsent_bytes() const override {
    return reading ? 0 : queued_bytes_ - std::min(queued_bytes_, socket_buffer_bytes);
  }

  void pong(std::string_view payload) { events_.push_back({Opcode::pong, std::string(payload)}); }

  // Returns whether there was anything to deliver.
  bool deliver_next() {
    if (listener == nullptr) return false;
    if (const auto answer = std::exchange(response, std::nullopt)) {
      listener->on_response(*answer);
      return true;
    }
    if (events_.empty() || !reading) return false;
    const Event event = std::move(events_.front());
    events_.pop_front();
    if (event.opcode == Opcode::close) {
      listener->on_closed(event.code);
    } else if (event.opcode == Opcode::pong) {
      listener->on_pong(event.payload);
    } else {
      queued_bytes_ -= event.payload.size();
      listener->on_message(event.payload);
    }
    return true;
  }

  Listener* listener;
  std::optional<Response> response;
  bool open = false;
  bool reading = true;

 private:
  struct Event {
    Opcode opcode;
    std::string payload;
    int code = 0;
  };
  std::deque<Event> events_;
  std::size_t queued_bytes_ = 0;
};

namespace {

using Pipe = InProcessNetwork::Pipe;

class PipeLink final : public Link {
 public:
  PipeLink(Core& core, Pipe& pipe, bool binary) : core_(core), pipe_(pipe), binary_(binary) {}
  ~PipeLink() override {
    pipe_.listener = nullptr;
    hang_up(dropped);
  }

  // There are no frames here, so this stands in for the WebSocket library as well.
  void send(std::string_view payload, Framing framing) override {
    if (is_fault(framing)) return hang_up(1002);
    if (framing == Framing::declared_huge) return hang_up(1009);
    if (framing == Framing::fragmented_around_ping) send_control(Opcode::ping, "");
    if (pipe_.open) core_.receive(pipe_, payload, (framing == Framing::binary) != binary_);
  }

  void send_control(Opcode opcode, std::string_view payload) override {
    if (opcode == Opcode::close) return hang_up(1000);
    if (pipe_.open) core_.receive_ping_or_pong(pipe_, payload.size());
    if (pipe_.open && opcode == Opcode::ping) pipe_.pong(payload);
  }

  void set_reading(bool reading) override { pipe_.reading = reading || !pipe_.open; }

 private:
  void hang_up(int code) {
    if (!pipe_.open) return;
    pipe_.close(code);
    core_.disconnect(pipe_);
  }

  Core& core_;
  Pipe& pipe_;
  bool binary_;
};

}  // namespace

InProcessNetwork::InProcessNetwork(std::unique_ptr<Core> core) : core_(std::move(core)) {}
InProcessNetwork::~InProcessNetwork() = default;

std::unique_ptr<Link> InProcessNetwork::open(const Request& request, LinkOptions options, Listener& listener) {
  Pipe& pipe = pipes_.emplace_back(listener);
  pipe.open = options.upgrade;
  pipe.response = options.upgrade ? Response{core_->connect(pipe, request)} : core_->serve(request);
  if (pipe.response->status != 101) pipe.open = false;
  return std::make_unique<PipeLink>(*core_, pipe, options.binary);
}

void InProcessNetwork::run(Actor& actor) {
  for (Time core_due = core_->advance(now_);; core_due = core_->advance(now_)) {
    for (bool delivered = true; delivered;) {
      actor.poll();
      delivered = false;
      for (auto next = pipes_.begin(); next != pipes_.end();) {
        const auto pipe = next++;
        while (pipe->deliver_next()) delivered = true;
        if (pipe->listener == nullptr) abandoned_.splice(abandoned_.end(), pipes_, pipe);
      }
    }
    if (actor.done()) return;
    // What the actor just sent may have given the core something to do sooner.
    core_due = std::min(core_due, core_->advance(now_));
    now_ = std::max(now_ + 1, std::min(core_due, actor.deadline()));
  }
}

}  // namespace foulplay
