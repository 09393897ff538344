#include "harness/exhibit/tape.hpp"

#include "harness/model/stop.hpp"
#include "harness/oracle/referee.hpp"
#include "harness/play/play.hpp"
#include "harness/transport/live.hpp"

namespace foulplay {
namespace {

using EventType = WireEvent::Type;

class TapingNetwork final : public Network {
 public:
  TapingNetwork(Network& inner, Take& take) : inner_(inner), take_(take) {}

  Time now() const override { return inner_.now(); }
  const Address& home() const override { return inner_.home(); }
  std::string new_match_name() override { return inner_.new_match_name(); }
  std::unique_ptr<Link> open(const Request& request, LinkOptions options, Listener& listener) override;

  void note(WireEvent event) {
    constexpr std::size_t most_bytes = std::size_t{16} << 20U;
    take_.is_whole &= (bytes_ += sizeof event + event.text.size()) < most_bytes;
    event.at = now();
    if (take_.is_whole && !is_over) take_.tape.push_back(std::move(event));
  }

  bool is_over = false;

 private:
  Network& inner_;
  Take& take_;
  int links_ = 0;
  std::size_t bytes_ = 0;
};

class TapedLink final : public Link, public Listener {
 public:
  TapedLink(TapingNetwork& network, int number, bool binary, Listener& listener)
      : network_(network), number_(number), binary_(binary), listener_(listener) {}
  ~TapedLink() override {
    if (is_open_) note(EventType::drop);
  }

  void send(std::string_view payload, Framing framing) override {
    if (framing == Framing::text) {
      note(EventType::send, payload, static_cast<int>(binary_ ? Opcode::binary : Opcode::text));
    } else {
      FrameWriter writer(binary_);
      writer.message(payload, framing);
      // Masked, the bytes would hide a token from those who look for one.
      network_.note(
          {.type = EventType::frames, .link = number_, .text = writer.buffer(), .unmasked = std::string(payload)});
    }
    inner->send(payload, framing);
  }
  void send_control(Opcode opcode, std::string_view payload) override {
    note(EventType::send, payload, static_cast<int>(opcode));
    inner->send_control(opcode, payload);
  }
  void send_frames(std::string_view bytes) override { note(EventType::frames, bytes), inner->send_frames(bytes); }
  void reset() override { note(EventType::reset), inner->reset(), is_open_ = false; }
  void half_close() override { note(EventType::half_close), inner->half_close(); }
  void set_reading(bool reading) override {
    note(EventType::deafness, "", reading ? 0 : 1), inner->set_reading(reading);
  }
  std::size_t unsent_bytes() const override { return inner->unsent_bytes(); }
  int bytes_saved() const override { return inner->bytes_saved(); }

  void on_response(const Response& response) override {
    is_open_ = response.status == 101;
    network_.note({.type = EventType::response,
                   .link = number_,
                   .text = response.body,
                   .headers = response.headers,
                   .number = response.status});
    listener_.on_response(response);
  }
  void on_failure(const std::string& cause) override { on_end(dropped), listener_.on_failure(cause); }
  void on_message(std::string_view payload) override {
    note(EventType::message, payload), listener_.on_message(payload);
  }
  void on_pong(std::string_view payload) override { listener_.on_pong(payload); }
  void on_fault(const std::string& cause) override { listener_.on_fault(cause); }
  void on_closed(int ending) override { on_end(ending), listener_.on_closed(ending); }

  std::unique_ptr<Link> inner;

 private:
  void note(EventType type, std::string_view text = "", int number = 0) {
    network_.note({.type = type, .link = number_, .text = std::string(text), .number = number});
  }
  void on_end(int ending) {
    is_open_ = false;
    note(EventType::closed, "", ending);
  }

  TapingNetwork& network_;
  int number_;
  bool binary_;
  Listener& listener_;
  bool is_open_ = true;
};

std::unique_ptr<Link> TapingNetwork::open(const Request& request, LinkOptions options, Listener& listener) {
  auto link = std::make_unique<TapedLink>(*this, links_, options.binary, listener);
  note({request.corrupt   ? EventType::raw_request
        : options.upgrade ? EventType::upgrade
                          : EventType::request,
        links_++, 0,
        request.corrupt ? write_request(request, "localhost", home().base_path, options.upgrade) : request.body,
        request.method, request.target, request.headers});
  link->inner = inner_.open(request, options, *link);
  return link;
}

class TapedPlay final : public Actor, public History {
 public:
  TapedPlay(const Profile& profile, const Scenario& scenario, Network& network, Take& take, Time cut_at)
      : take_(take),
        cut_at_(cut_at),
        network_(network, take),
        referee_(profile, every_rule(), Mode::live, whole_transcript_lines),
        play_(profile, scenario, network_, *this) {}

  void record(Event&& event) override {
    if (const auto* begun = std::get_if<StepBegun>(&event);
        begun != nullptr && begun->step == 1 && take_.case_begins == 0)
      take_.case_begins = take_.tape.size();
    referee_.record(std::move(event));
  }
  void poll() override { play_.poll(); }
  Time deadline() const override { return std::min(play_.deadline(), live_time() + from_ms(100)); }
  bool done() const override { return play_.done() || stopping() || live_time() >= cut_at_; }

  void finish() {
    network_.is_over = true;
    take_.is_whole &= play_.done();
    take_.result = referee_.finish(play_.course());
  }

 private:
  Take& take_;
  Time cut_at_;
  TapingNetwork network_;
  Referee referee_;
  Play play_;
};

}  // namespace

std::vector<Take> play_taped(const Profile& profile, const Address& address, std::span<const Scenario> scenarios,
                             Time deadline) {
  constexpr int most_at_once = 12;
  std::vector<Take> takes(scenarios.size());
  LiveDriver driver(address);
  std::size_t next = 0;
  const std::function<void()> launch = [&] {
    if (next == scenarios.size() || stopping() || live_time() >= deadline) return;
    const std::size_t index = next++;
    driver.add(
        [&](Network& network) {
          return std::make_unique<TapedPlay>(profile, scenarios[index], network, takes[index], deadline);
        },
        [&](Actor& actor) { static_cast<TapedPlay&>(actor).finish(), launch(); });
  };
  for (int lane = 0; lane < std::min(profile.parallel, most_at_once); ++lane) launch();
  driver.run();
  return takes;
}

}  // namespace foulplay
