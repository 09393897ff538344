#include "harness/transport/connection.hpp"

#include <atomic>
#include <boost/asio/post.hpp>
#include <cstring>

#include "harness/model/files.hpp"
#include "harness/model/profile.hpp"
#include "harness/model/stop.hpp"
#include "harness/transport/host_guard.hpp"

namespace foulplay {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

// A server that pings and never reads must not fill our memory with pongs.
constexpr std::size_t most_unsent_for_a_pong = std::size_t{1} << 20U;

const Site::Lookup& look_up(Site& site, const Address& address) {
  const auto [place, is_new] = site.lookups.try_emplace(address.authority());
  Site::Lookup& lookup = place->second;
  if (!is_new) return lookup;
  // Never looked up, so that no resolver can point it elsewhere.
  if (address.host == "localhost") {
    lookup.endpoints = {{asio::ip::address_v4::loopback(), address.port},
                        {asio::ip::address_v6::loopback(), address.port}};
    return lookup;
  }
  error_code error;
  for (const auto& entry : tcp::resolver(site.io).resolve(address.host, std::to_string(address.port),
                                                          tcp::resolver::numeric_service, error))
    lookup.endpoints.push_back(entry.endpoint());
  if (error) lookup.failure = error.message();
  return lookup;
}

class Connection final : public SocketWatch::Watcher, public std::enable_shared_from_this<Connection> {
 public:
  Connection(Site& site, LinkOptions options, Listener& listener, std::weak_ptr<Sleeper> sleeper)
      : site_(site),
        listener_(&listener),
        sleeper_(std::move(sleeper)),

        writer_(options.binary),
        options_(options) {}

  void start(const Request& request, const Address& address) {
    static std::atomic<std::uint64_t> handshakes = 0;
    const std::string key = handshake_key(site_.address.seed, handshakes++);
    http_.emplace(key);
    offers_extensions_ = find_header(request.headers, extensions_header) != nullptr;
    writer_.buffer() = write_request(request, address.host_header(), address.base_path, options_.upgrade, key);
    if (address.tls) {
      if (!site_.tls) site_.tls = make_tls_context(site_.address.ca_file);
      secure_ = std::make_unique<Secure>(Tls(site_.tls, address.host));
    }
    const Site::Lookup& lookup = look_up(site_, address);
    connect(lookup.endpoints, lookup.failure);
  }

  void fail(std::string cause) {
    asio::post(site_.io, [self = shared_from_this(), cause = std::move(cause)] { self->end(cause); });
  }

  // Whatever is queued in one turn of the event loop leaves in one write.
  FrameWriter& writer() {
    if (std::exchange(flush_due_, true)) return writer_;
    site_.unflushed.push_back(shared_from_this());
    if (site_.unflushed.size() == 1) asio::post(site_.io, [&site = site_] { flush_all(site); });
    return writer_;
  }

  int bytes_saved() const { return frames_.bytes_saved(); }
  std::size_t unsent_bytes() {
    return writer_.buffer().size() + (secure_ ? secure_->unsent.size() : 0) + (dialling_ ? 1 : 0);
  }

  void reset() {
    const linger at_once{1, 0};
    if (socket_ >= 0) setsockopt(socket_, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    abandon();
  }

  void half_close() {
    flush();
    if (socket_ >= 0) shutdown(socket_, SHUT_WR);
  }

  void set_reading(bool reading) {
    paused_ = !reading;
    if (const int bytes = 1 << 20; reading && options_.small_receive_buffer)
      setsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &bytes, sizeof bytes);
    watch();
  }

  void read_at_leisure() {
    const int yes = 1;
    if (socket_ < 0 || at_leisure_ || setsockopt(socket_, SOL_SOCKET, SO_TIMESTAMP, &yes, sizeof yes) != 0) return;
    try {
      if (!site_.at_leisure) site_.at_leisure.emplace(site_.io, false);
    } catch (const std::system_error&) {
      return ask_to_stop(Stop::no_descriptors);
    }
    site_.sockets.want(socket_, nullptr, false, false);
    at_leisure_ = true;
    watch();
  }

  void abandon() {
    listener_ = nullptr;
    dialling_.reset();
    watch();
    if (socket_ >= 0) close(std::exchange(socket_, -1));
  }

  bool closing = false;  // We have sent a close frame.

 private:
  struct Secure {
    Tls tls;
    std::string unsent;
  };

  // Together, as a server that is woken for the first then finds the rest waiting.
  static void flush_all(Site& site) {
    for (const auto& connection : site.unflushed) static_cast<Connection&>(*connection).flush();
    site.unflushed.clear();
  }

  void connect(std::span<const tcp::endpoint> endpoints, std::string failure) {
    if (endpoints.empty()) return fail(std::move(failure));
    error_code error;
    dialling_ = std::make_unique<tcp::socket>(site_.io);
    dialling_->open(endpoints.front().protocol(), error);
    if (error.value() == EMFILE || error.value() == ENFILE) ask_to_stop(Stop::no_descriptors);
    if (error.value() == ENOMEM || error.value() == ENOBUFS) ask_to_stop(Stop::no_memory);
    if (!error && !site_.address.sources.empty()) bind_source(error);
    if (error) return connect(endpoints.subspan(1), failure.empty() ? error.message() : failure);
    // Before the handshake, where the window is agreed.
    if (options_.small_receive_buffer) dialling_->set_option(tcp::socket::receive_buffer_size(4096), error);
    dialling_->async_connect(endpoints.front(), [self = shared_from_this(), endpoints, failure](error_code outcome) {
      if (self->listener_ == nullptr) return;
      if (outcome) return self->connect(endpoints.subspan(1), failure.empty() ? outcome.message() : failure);
      self->dialling_->set_option(tcp::no_delay(true), outcome);
      self->socket_ = std::exchange(self->dialling_, nullptr)->release();
      self->flush();
      if (self->options_.holds_socket) self->wake();
    });
  }

  // The port is left for connect() to choose, which lets every source address use the whole range.
  void bind_source(error_code& error) {
    const std::vector<std::string>& sources = site_.address.sources;
    const int yes = 1;
    setsockopt(dialling_->native_handle(), IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, &yes, sizeof yes);
    const auto source = asio::ip::make_address(sources[site_.connections_made++ % sources.size()], error);
    if (!error) dialling_->bind({source, 0}, error);
  }

  void watch() {
    if (socket_ >= 0)
      (at_leisure_ ? *site_.at_leisure : site_.sockets)
          .want(socket_, shared_from_this(), listener_ != nullptr && !paused_, listener_ != nullptr && blocked_);
  }

  void on_ready(bool to_write) override {
    if (to_write && blocked_) flush();
    // The next look at one that is at leisure may be a while off.
    for (int reads = at_leisure_ ? 16 : 1; reads > 0 && listener_ != nullptr && !paused_ && read(); --reads) continue;
  }

  void flush() {
    if (socket_ < 0) return;
    if (secure_) secure_->tls.encrypt(writer_.buffer(), secure_->unsent);
    std::string& bytes = secure_ ? secure_->unsent : writer_.buffer();
    const ssize_t count = bytes.empty() ? 0 : send(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0 && errno != EAGAIN) {
      // The close frame may be waiting behind the reset, so only a read ends the connection.
      bytes.clear();
      flush_due_ = blocked_ = false;
      return set_reading(true);
    }
    bytes.erase(0, std::max<ssize_t>(count, 0));
    flush_due_ = !bytes.empty();
    if (http_) bytes.shrink_to_fit();
    if (std::exchange(blocked_, flush_due_) != flush_due_ || http_) watch();
  }

  // It sets the event's time to when the kernel got the last of these bytes.
  ssize_t receive_with_its_time() {
    iovec into{site_.scratch.data(), site_.scratch.size()};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timeval))> control;
    msghdr header{.msg_iov = &into, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
    const ssize_t count = recvmsg(socket_, &header, MSG_DONTWAIT);
    site_.event_time = live_time();
    if (const cmsghdr* stamp = count > 0 ? CMSG_FIRSTHDR(&header) : nullptr) {
      timeval came{};
      std::memcpy(&came, CMSG_DATA(stamp), sizeof came);
      const auto now =
          std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::system_clock::now().time_since_epoch());
      // The wall clock may have been set meanwhile.
      const Time age = now.count() - (came.tv_sec * 1'000'000 + came.tv_usec);
      if (age > 0 && age < from_ms(100)) site_.event_time -= age;
    }
    return count;
  }

  // Returns whether more may be waiting.
  bool read() {
    const ssize_t count =
        at_leisure_ ? receive_with_its_time() : recv(socket_, site_.scratch.data(), site_.scratch.size(), MSG_DONTWAIT);
    const int error = count < 0 ? errno : 0;
    if (error == EAGAIN) return false;
    if (!at_leisure_) site_.event_time = live_time();
    try {
      if (!take({site_.scratch.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))}, count <= 0))
        end(error != 0 ? std::generic_category().message(error) : "the server ended the connection");
    } catch (const std::runtime_error& fault) {
      if (listener_ != nullptr && !http_) listener_->on_fault(fault.what());
      end(fault.what());
    }
    // TLS may have something to say in return.
    if (secure_) writer();
    wake();
    return count == std::ssize(site_.scratch);
  }

  // Returns whether more may follow.
  bool take(std::string_view bytes, bool at_end) {
    const bool carried = !partial_.empty() || secure_;
    if (secure_) {
      at_end |= secure_->tls.decrypt(bytes, partial_);
    } else if (carried) {
      partial_.append(bytes);
    }
    if (carried) bytes = partial_;
    consume(bytes, at_end);
    if (carried) {
      partial_.erase(0, partial_.size() - bytes.size());
    } else if (!bytes.empty()) {
      partial_ = bytes;
    }
    return !at_end;
  }

  void consume(std::string_view& bytes, bool at_end) {
    if (http_) {
      const auto response = http_->read(bytes, at_end);
      if (!response) return;
      http_.reset();
      const std::string* agreed = offers_extensions_ ? find_header(response->headers, extensions_header) : nullptr;
      if (agreed != nullptr && agreed->find(deflate_extension) != std::string::npos) {
        writer_.agree_to_deflate();
        frames_.agree_to_deflate();
      }
      listener_->on_response(*response);
      if (response->status != 101) stop_listening();
    }
    while (listener_ != nullptr) {
      const auto item = frames_.next(bytes);
      if (!item) return;
      if (item->opcode < Opcode::close) {
        listener_->on_message(item->payload);
      } else if (item->opcode == Opcode::pong) {
        listener_->on_pong(item->payload);
      } else if (item->opcode == Opcode::close) {
        on_close_frame(item->payload);
      } else if (unsent_bytes() < most_unsent_for_a_pong) {
        writer().control(Opcode::pong, item->payload);
      }
    }
  }

  void on_close_frame(std::string_view payload) {
    const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(payload[index]); };
    if (!std::exchange(ended_, true))
      listener_->on_closed(payload.size() < 2 ? closed_without_code : std::max(byte(0) << 8U | byte(1), 1));
    if (options_.stubborn || options_.holds_socket) return;
    if (!closing) writer_.control(Opcode::close, payload.substr(0, 2));
    listener_ = nullptr;
    flush();
    abandon();
  }

  void end(const std::string& cause) {
    if (listener_ != nullptr && http_) {
      listener_->on_failure(cause);
    } else if (listener_ != nullptr && !ended_) {
      listener_->on_closed(dropped);
    }
    stop_listening();
    wake();
  }

  void stop_listening() {
    if (!options_.holds_socket) return abandon();
    listener_ = nullptr;
    dialling_.reset();
    watch();
  }

  void wake() const {
    if (const auto sleeper = at_leisure_ ? nullptr : sleeper_.lock()) sleeper->wake();
  }

  Site& site_;
  Listener* listener_;
  std::weak_ptr<Sleeper> sleeper_;
  std::unique_ptr<tcp::socket> dialling_;
  int socket_ = -1;
  std::unique_ptr<Secure> secure_;
  std::optional<ResponseReader> http_{std::in_place};
  FrameWriter writer_;
  FrameReader frames_;
  std::string partial_;
  LinkOptions options_;
  bool flush_due_ = true;
  bool blocked_ = false;  // Until the socket has room.
  bool paused_ = false;
  bool at_leisure_ = false;
  bool ended_ = false;
  bool offers_extensions_ = false;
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
  void send_frames(std::string_view bytes) override { connection_->writer().buffer() += bytes; }
  void reset() override { connection_->reset(); }
  void half_close() override { connection_->half_close(); }
  void set_reading(bool reading) override { connection_->set_reading(reading); }
  void read_at_leisure() override { connection_->read_at_leisure(); }
  std::size_t unsent_bytes() const override { return connection_->unsent_bytes(); }
  int bytes_saved() const override { return connection_->bytes_saved(); }

 private:
  std::shared_ptr<Connection> connection_;
};

}  // namespace

std::unique_ptr<Link> open_socket(Site& site, Request request, LinkOptions options, Listener& listener,
                                  std::weak_ptr<Sleeper> sleeper) {
  auto connection = std::make_shared<Connection>(site, options, listener, std::move(sleeper));
  try {
    if (request.target.starts_with('/')) {
      connection->start(request, site.address);
    } else {
      const Address elsewhere = follow_url(request.target, site.address);
      request.target = elsewhere.target;
      connection->start(request, elsewhere);
    }
  } catch (const UsageError& refusal) {
    connection->fail(refusal.what());
  }
  return std::make_unique<SocketLink>(std::move(connection));
}

}  // namespace foulplay
