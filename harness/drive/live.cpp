#include "harness/drive/live.hpp"

#include <fmt/core.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <random>

#include "harness/model/profile.hpp"

namespace foulplay {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;

// What all the connections of a driver share.
struct Site {
  Address address;
  asio::io_context io{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE};
  std::vector<tcp::endpoint> endpoints;
  error_code lookup_error;
  std::vector<char> scratch = std::vector<char>(std::size_t{64} * 1024);  // So that an idle connection holds no buffer.
  std::mt19937_64 names{std::random_device()()};
};

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Site& site, LinkOptions options, Listener& listener, std::function<void()> wake)
      : site_(site), options_(options), listener_(&listener), wake_(std::move(wake)), socket_(site.io) {}

  void start(const Request& request) {
    writer_.buffer() = write_request(request, site_.address.authority(), site_.address.base_path, options_.upgrade);
    connect(0, site_.lookup_error);
  }

  // Whatever is queued in one turn of the event loop leaves in one write.
  FrameWriter& writer() {
    if (!std::exchange(flushing_, true)) asio::post(site_.io, [self = shared_from_this()] { self->flush(); });
    return writer_;
  }

  void set_reading(bool reading) {
    paused_ = !reading;
    if (paused_) return;
    error_code ignored_error;
    if (options_.small_receive_buffer) socket_.set_option(tcp::socket::receive_buffer_size(1 << 20), ignored_error);
    await_input();
  }

  void abandon() {
    listener_ = nullptr;
    error_code ignored_error;
    socket_.close(ignored_error);
  }

  bool closing = false;  // We have sent a close frame.

 private:
  void connect(std::size_t index, error_code error) {
    if (index == site_.endpoints.size()) {
      return asio::post(site_.io, [self = shared_from_this(), error] { self->end(error.message()); });
    }
    socket_.close(error);
    socket_.open(site_.endpoints[index].protocol(), error);
    if (error) return connect(index + 1, error);
    // Before the handshake, where the window is agreed.
    if (options_.small_receive_buffer) socket_.set_option(tcp::socket::receive_buffer_size(4096), error);
    socket_.async_connect(site_.endpoints[index], [self = shared_from_this(), index](error_code outcome) {
      if (self->listener_ == nullptr) return;
      if (outcome) return self->connect(index + 1, outcome);
      self->socket_.set_option(tcp::no_delay(true), outcome);
      self->socket_.non_blocking(true, outcome);
      self->flush();
      self->await_input();
    });
  }

  void flush() {
    std::string& bytes = writer_.buffer();
    error_code error;
    while (!bytes.empty() && !error) bytes.erase(0, socket_.write_some(asio::buffer(bytes), error));
    flushing_ = error == asio::error::would_block;
    if (flushing_)
      return socket_.async_wait(tcp::socket::wait_write, [self = shared_from_this()](error_code) { self->flush(); });
    if (!error) return;
    // The close frame may be waiting behind the reset, so only a read ends the connection.
    bytes.clear();
    set_reading(true);
  }

  void await_input() {
    if (paused_ || listener_ == nullptr || std::exchange(awaiting_, true)) return;
    socket_.async_wait(tcp::socket::wait_read, [self = shared_from_this()](error_code) {
      self->awaiting_ = false;
      if (self->listener_ != nullptr && !self->paused_) self->read();
    });
  }

  void read() {
    error_code error;
    std::string_view bytes(site_.scratch.data(), socket_.read_some(asio::buffer(site_.scratch), error));
    if (error == asio::error::would_block) return await_input();
    const bool carried = !partial_.empty();
    if (carried) bytes = partial_.append(bytes);
    try {
      consume(bytes, error.failed());
    } catch (const std::runtime_error& fault) {
      return end(fault.what());
    }
    if (carried) {
      partial_.erase(0, partial_.size() - bytes.size());
    } else {
      partial_ = bytes;
    }
    if (error) return end(error.message());
    await_input();
    wake_();
  }

  void consume(std::string_view& bytes, bool at_end) {
    if (http_) {
      const auto response = http_->read(bytes, at_end);
      if (!response) return;
      http_.reset();
      listener_->on_response(*response);
      if (response->status != 101) abandon();
    }
    while (listener_ != nullptr) {
      const auto item = frames_.next(bytes);
      if (!item) return;
      if (item->opcode == Opcode::ping) {
        writer().control(Opcode::pong, item->payload);
      } else if (item->opcode == Opcode::pong) {
        listener_->on_pong(item->payload);
      } else if (item->opcode == Opcode::close) {
        on_close_frame(item->payload);
      } else {
        listener_->on_message(item->payload);
      }
    }
  }

  void on_close_frame(std::string_view payload) {
    const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(payload[index]); };
    if (!std::exchange(ended_, true))
      listener_->on_closed(payload.size() < 2 ? closed_without_code : std::max(byte(0) << 8U | byte(1), 1));
    if (options_.stubborn) return;
    if (!closing) writer_.control(Opcode::close, payload.substr(0, 2));
    listener_ = nullptr;
    if (!flushing_) flush();
    abandon();
  }

  void end(const std::string& cause) {
    if (listener_ != nullptr && http_) {
      listener_->on_failure(cause);
    } else if (listener_ != nullptr && !ended_) {
      listener_->on_closed(dropped);
    }
    abandon();
    wake_();
  }

  Site& site_;
  LinkOptions options_;
  Listener* listener_;
  std::function<void()> wake_;
  tcp::socket socket_;
  std::optional<ResponseReader> http_{std::in_place};
  FrameWriter writer_;
  FrameReader frames_;
  std::string partial_;
  bool flushing_ = true;
  bool awaiting_ = false;
  bool paused_ = false;
  bool ended_ = false;
};

class SocketLink final : public Link {
 public:
  explicit SocketLink(std::shared_ptr<Connection> connection) : connection_(std::move(connection)) {}
  ~SocketLink() override { connection_->abandon(); }

  void send(std::string_view payload, Framing framing) override { connection_->writer().message(payload, framing); }
  void send_control(Opcode opcode, std::string_view payload) override {
    connection_->closing |= opcode == Opcode::close;
    connection_->writer().control(opcode, payload);
  }
  void set_reading(bool reading) override { connection_->set_reading(reading); }

 private:
  std::shared_ptr<Connection> connection_;
};

// One actor with its timer. Its pending wait keeps it alive until the actor is done.
class Stage final : public Network, public std::enable_shared_from_this<Stage> {
 public:
  Stage(Site& site, LiveDriver::OnDone on_done) : site_(site), timer_(site.io), on_done_(std::move(on_done)) {}

  Time now() const override {
    return duration_cast<std::chrono::microseconds>(Clock::now().time_since_epoch()).count();
  }
  // Unique even among runs, as rooms outlive them.
  std::string new_match_name() override { return fmt::format("foulplay-{:016x}", site_.names()); }

  std::unique_ptr<Link> open(const Request& request, LinkOptions options, Listener& listener) override {
    auto connection = std::make_shared<Connection>(site_, options, listener, [weak = weak_from_this()] {
      if (const auto self = weak.lock()) self->poll();
    });
    connection->start(request);
    return std::make_unique<SocketLink>(std::move(connection));
  }

  void poll() {
    if (!actor) return;
    actor->poll();
    if (actor->done()) {
      timer_.cancel();
      return on_done_(*std::exchange(actor, nullptr));
    }
    // A timer that fires early costs one idle poll, which is cheaper than moving it at every message.
    const Time due = std::min(actor->deadline(), now() + from_ms(60'000));
    if (due >= armed_for_) return;
    armed_for_ = due;
    timer_.expires_at(Clock::time_point(std::chrono::microseconds(due)));
    timer_.async_wait([self = shared_from_this()](error_code error) {
      if (error) return;
      self->armed_for_ = never;
      self->poll();
    });
  }

  std::unique_ptr<Actor> actor;

 private:
  Site& site_;
  asio::steady_timer timer_;
  Time armed_for_ = never;
  LiveDriver::OnDone on_done_;
};

}  // namespace

struct LiveDriver::State : Site {};

LiveDriver::LiveDriver(const Address& address) : state_(std::make_unique<State>()) {
  state_->address = address;
  // Never looked up, so that no resolver can point it elsewhere.
  if (address.host == "localhost") {
    state_->endpoints = {{asio::ip::address_v4::loopback(), address.port},
                         {asio::ip::address_v6::loopback(), address.port}};
    return;
  }
  for (const auto& entry :
       tcp::resolver(state_->io)
           .resolve(address.host, std::to_string(address.port), tcp::resolver::numeric_service, state_->lookup_error)) {
    state_->endpoints.push_back(entry.endpoint());
  }
}

LiveDriver::~LiveDriver() = default;

void LiveDriver::add(const MakeActor& make, OnDone on_done) {
  auto stage = std::make_shared<Stage>(*state_, std::move(on_done));
  stage->actor = make(*stage);
  asio::post(state_->io, [stage] { stage->poll(); });
}

void LiveDriver::run() {
  state_->io.restart();
  state_->io.run();
}

}  // namespace foulplay
