#include "harness/play/client.hpp"

#include <fmt/format.h>

#include "harness/play/persistence.hpp"

namespace foulplay {

Task Client::dial(TaskContext& context, LinkOptions options, bool unwelcome) {
  options.upgrade = true;
  options.binary = context.profile.dialect.binary();
  const JoinStep& step = context.profile.join_steps.back();
  Persistence persistence(context, &Admission::connections, unwelcome);
  do {
    co_await persistence.wait();
    failure_.reset();
    response_ = {};
    session_.connect();
    link_ = context.network.open(request_for(step, variables(), context.network.home()), options, *this);
    if (!co_await context.until([this] { return failure_ || response_.status != 0; }, patience))
      fail("no response to the handshake", true);
  } while (response_.status != 0 && persistence.should_retry(response_, step.name));
}

Task Client::await_seat(TaskContext& context, Time limit) {
  if (!co_await context.until([this] { return failure_ || session_.stage() != Session::Stage::greeting; }, limit))
    fail("no message matched its `await`", true);
  context.keep_secrets(variables());
  if (!failure_) co_return;
  link_.reset();
  session_.end(*this);
  throw BrokeOff(*failure_);
}

void Client::fail(const std::string& cause, bool server_silent) {
  if (!failure_) failure_ = std::make_unique<BrokeOff>(session_.place() + ": " + cause, server_silent);
}

void Client::on_response(const Response& response) {
  response_ = {response.status, "", means_try_later(response.status) ? response.headers : Headers()};
  if (response.status == 101) return session_.greet(*this);
  fail(fmt::format("status {}", response.status), is_gateway_error(response.status));
}

void Client::on_greeted(const std::optional<std::string>& fault) {
  if (fault && !failure_) failure_ = std::make_unique<BrokeOff>(*fault, false);
}

}  // namespace foulplay
