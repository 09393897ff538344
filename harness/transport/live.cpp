#include "harness/transport/live.hpp"

#include <fmt/core.h>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "harness/transport/connection.hpp"

namespace foulplay {
namespace {

namespace asio = boost::asio;
using Clock = std::chrono::steady_clock;

// One actor with its timer. Whoever wakes it holds it meanwhile.
class Stage final : public Network, public Sleeper, public std::enable_shared_from_this<Stage> {
 public:
  Stage(Site& site, std::set<std::shared_ptr<Stage>>& playing, LiveDriver::OnDone on_done)
      : site_(site), playing_(playing), timer_(site.io), on_done_(std::move(on_done)) {}

  Time now() const override { return live_time(); }
  Time event_time() const override { return site_.event_time; }
  void catch_up() override {
    if (!site_.at_leisure) return;
    site_.at_leisure->serve_all();
    site_.event_time = live_time();
  }
  const Address& home() const override { return site_.address; }
  // Unique even among runs, as rooms outlive them.
  std::string new_match_name() override { return fmt::format("foulplay-{:016x}", site_.names()); }

  std::unique_ptr<Link> open(const Request& request, LinkOptions options, Listener& listener) override {
    return open_socket(site_, request, options, listener, weak_from_this());
  }

  void wake() override {
    if (!actor) return;
    actor->poll();
    if (actor->done()) {
      timer_.cancel();
      playing_.erase(shared_from_this());
      return on_done_(*std::exchange(actor, nullptr));
    }
    // A timer that fires early costs one idle poll, which is cheaper than moving it at every message.
    const Time due = std::min(actor->deadline(), never - 1);
    if (due >= armed_for_) return;
    armed_for_ = std::min(due, now() + from_ms(60'000));
    timer_.expires_at(Clock::time_point(std::chrono::microseconds(armed_for_)));
    timer_.async_wait([self = shared_from_this()](boost::system::error_code error) {
      if (error) return;
      self->armed_for_ = never;
      self->site_.event_time = live_time();
      self->wake();
    });
  }

  std::unique_ptr<Actor> actor;

 private:
  Site& site_;
  std::set<std::shared_ptr<Stage>>& playing_;
  asio::steady_timer timer_;
  Time armed_for_ = never;
  LiveDriver::OnDone on_done_;
};

}  // namespace

struct LiveDriver::State : Site {
  std::set<std::shared_ptr<Stage>> stages;  // Those whose actors are not done.
};

LiveDriver::LiveDriver(const Address& address) : state_(std::make_unique<State>()) { state_->address = address; }

// After an exception, actors are left whose links must close while the site is still whole.
LiveDriver::~LiveDriver() {
  for (const auto& stage : state_->stages) stage->actor.reset();
}

void LiveDriver::add(const MakeActor& make, OnDone on_done) {
  auto stage = std::make_shared<Stage>(*state_, state_->stages, std::move(on_done));
  stage->actor = make(*stage);
  state_->stages.insert(stage);
  asio::post(state_->io, [stage] { stage->wake(); });
}

void LiveDriver::run() {
  state_->io.restart();
  state_->io.run();
}

void run_errand(const Address& address, const Profile& profile, const std::function<Task(TaskContext&)>& errand) {
  struct Errand final : Actor {
    Errand(const Profile& profile, Network& network, const std::function<Task(TaskContext&)>& start)
        : context(profile, network), lane{start(context)} {}
    void poll() override { context.advance(lane); }
    Time deadline() const override { return lane.waiter.deadline(); }
    bool done() const override { return lane.task.done(); }

    TaskContext context;
    Lane lane;
  };
  LiveDriver driver(address);
  driver.add([&](Network& network) { return std::make_unique<Errand>(profile, network, errand); }, [](Actor&) {});
  driver.run();
}

// Any answer will do, but a refusal.
bool accepts(const Address& address) {
  struct Knock : Listener {
    void on_response(const Response& /*response*/) override { open = true; }
    void on_failure(const std::string& cause) override {
      open = cause.find("refused") == std::string::npos || cause.find("certificate") != std::string::npos;
    }
    std::optional<bool> open;
  } knock;
  run_errand(address, Profile(), [&](TaskContext& context) -> Task {
    const auto link = context.network.open({"GET", "/"}, {}, knock);
    co_await context.until([&] { return knock.open.has_value(); }, from_ms(500));
  });
  return knock.open.value_or(true);
}

}  // namespace foulplay
