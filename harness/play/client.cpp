#include "harness/play/client.hpp"

#include <fmt/format.h>

namespace foulplay {

void Client::dial(TaskContext& context, LinkOptions options) {
  options.upgrade = true;
  options.binary = context.profile.dialect.binary();
  failure_.reset();
  session_.connect();
  link_ = context.network.open(request_for(context.profile.join_steps.back(), variables()), options, *this);
}

Task Client::await_seat(TaskContext& context, Time limit) {
  const auto joining = [this] {
    return !failure_ &&
           (session_.stage() == Session::Stage::connecting || session_.stage() == Session::Stage::greeting);
  };
  if (!co_await context.until([&] { return !joining(); }, limit))
    fail(session_.stage() == Session::Stage::connecting ? "no response to the handshake"
                                                        : "no message matched its `await`",
         true);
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
  if (response.status == 101) return session_.greet(*this);
  fail(fmt::format("status {}", response.status), is_gateway_error(response.status));
}

void Client::on_greeted(const std::optional<std::string>& fault) {
  if (fault && !failure_) failure_ = std::make_unique<BrokeOff>(*fault, false);
}

}  // namespace foulplay
