#include "harness/play/intruder.hpp"

#include <algorithm>

#include "harness/state/updates.hpp"

namespace foulplay {
namespace {

// The same sort of character, so that the credential still looks like one.
char altered(char letter) {
  return letter == '0' ? '1' : std::isalnum(static_cast<unsigned char>(letter)) != 0 ? '0' : letter;
}

json::value forged(Forgery forgery, std::string genuine) {
  // Not the last character: in base64 it has spare bits, so another may decode to the same bytes.
  constexpr std::size_t from_the_end = 4;
  switch (forgery) {
    case Forgery::invented:
      std::ranges::transform(genuine, genuine.begin(), altered);
      return json::string(genuine);
    case Forgery::altered:
      for (char& letter : std::span(genuine)
                              .last(std::min(from_the_end, genuine.size()))
                              .first(std::min<std::size_t>(2, genuine.size())))
        letter = altered(letter);
      return json::string(genuine);
    case Forgery::truncated:
      return json::string(genuine.substr(0, genuine.size() / 2));
    case Forgery::extended:
      return json::string(genuine + "0000");
    case Forgery::boolean:
      return true;
    case Forgery::object:
      return json::object{{"$ne", ""}};
    case Forgery::inherited:
      return "constructor";
    case Forgery::null:
      return nullptr;
    default:
      return "";
  }
}

}  // namespace

Task forge(Match& match, const Step& step, json::object& variables) {
  if (step.forgery == Forgery::missing) {
    variables.erase(step.name);
  } else if (step.forgery == Forgery::other_match) {
    MatchTicket other;
    json::object theirs;
    co_await other.open(match, 2, 0);
    co_await other.enrol(match, step.seat, false, theirs);
    variables[step.name] = theirs[step.name];
  } else {
    const json::value& value = variables[step.name] = forged(step.forgery, text_of(variables[step.name]));
    const bool near_the_truth = step.forgery >= Forgery::altered && step.forgery <= Forgery::extended;
    // A few characters give nothing away, and taking them out of a report would garble it.
    if (near_the_truth && text_of(value).size() > 5) match.keep_secret(text_of(value));
  }
  const std::vector<JoinStep>& steps = match.profile.join_steps;
  const auto source =
      std::ranges::find_if(steps, [&](const JoinStep& each) { return each.secrets.contains(step.name); });
  co_await log_in(match, source == steps.end() ? 0 : source - steps.begin() + 1, match.profile.cast_of(step.seat),
                  variables);
}

Task Intruder::knock(json::object variables) {
  constexpr Time left_waiting = from_ms(700);
  variables_ = std::move(variables);
  asked_for_ = variables_["match"];
  const Time began = match_.now();
  match_.record(Said{guest_seat, true, "(connects with " + visit_.how + ")"});
  co_await dial(match_, {.stubborn = true}, visit_.action != Action::take_over);
  if (failure_ && failure_->lost_server && match_.now() - began >= patience) throw BrokeOff(*failure_);
  const bool invited = visit_.action != Action::intrude;
  co_await match_.until([this] { return failure_ || visit_.seated || visit_.ending || elsewhere_; },
                        invited ? patience / 2 : left_waiting);
}

Task Intruder::barge(json::object variables, std::size_t greetings) {
  variables_ = std::move(variables);
  asked_for_ = variables_["match"];
  most_greetings_ = greetings;
  co_await dial(match_, {}, true);
  co_await match_.until([this] { return failure_ || seated() || visit_.ending; }, patience / 4);
}

void Intruder::send(const Message& message) {
  if (failure_ || elsewhere_) return;
  match_.record(Said{guest_seat, true, describe(message)});
  link_->send(message.payload, Framing::text);
}

void Intruder::on_greeted(const std::optional<std::string>& /*fault*/) {
  for (const Greeting& greeting : match_.profile.greetings) {
    for (const auto& [name, pointer] : greeting.captures) {
      if (match_.profile.secrets.contains(name) && variables_.contains(name) &&
          variables_[name] != forged(Forgery::inherited, ""))
        match_.keep_secret(secret_text(variables_[name]));
    }
  }
  elsewhere_ |= variables_["match"] != asked_for_;
  // A bare prefix is the transport's word, which the game may yet overrule.
  const std::vector<Greeting>& greetings = match_.profile.greetings;
  const auto last =
      std::find_if(greetings.rbegin(), greetings.rend(), [&](const Greeting& each) { return is_for(each.by, cast_); });
  visit_.seated |= !elsewhere_ && seated() && last != greetings.rend() &&
                   !last->await.value_or(Expectation{}).pattern.clauses.empty();
}

const Update& Intruder::read(const Unwrapped& message) { return update_ = read_update(match_.profile, message); }

void Intruder::on_heard(Heard& /*heard*/) {
  const bool served =
      std::ranges::any_of(update_.answers, [](const Answer& answer) { return answer.accepted == true; });
  // An event may be one that goes to every connection.
  visit_.seated |= !elsewhere_ && ((update_.has_state && !match_.profile.state.evented()) || served);
}

void Intruder::on_closed(int ending) {
  match_.record(Said{guest_seat, false, "(" + describe_endings({ending}) + ")"});
  if (!visit_.ending) visit_.ending = ending;
}

}  // namespace foulplay
