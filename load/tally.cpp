#include "load/tally.hpp"

#include <numeric>

namespace foulplay {
namespace {

// Each of these lists a type's members once, for adding, saving and reading alike.
template <class Visit>
void members(const Traffic* /*type*/, Visit visit) {
  visit("sent", &Traffic::sent), visit("refused", &Traffic::refused), visit("throttled", &Traffic::throttled);
  visit("unanswered", &Traffic::unanswered), visit("latency", &Traffic::latency);
}
template <class Visit>
void members(const CohortTally* /*type*/, Visit visit) {
  using Type = CohortTally;
  visit("bots", &Type::bots), visit("joins", &Type::joins), visit("failed_joins", &Type::failed_joins);
  visit("unsent", &Type::unsent), visit("commands", &Type::commands), visit("refusals", &Type::refusals);
  visit("closes", &Type::closes), visit("cut_off", &Type::cut_off);
}
template <class Visit>
void members(const Moment* /*type*/, Visit visit) {
  visit("honest", &Moment::honest), visit("bots", &Moment::bots), visit("hostile_sent", &Moment::hostile_sent);
  visit("closes", &Moment::closes);
}
template <class Visit>
void members(const Experience* /*type*/, Visit visit) {
  using Type = Experience;
  for (const auto& [name, member] : felt_latencies) visit(name, member);
  visit("bytes_down", &Type::bytes_down), visit("updates", &Type::updates), visit("idle_turns", &Type::idle_turns);
  visit("matches_finished", &Type::matches_finished), visit("unheeded", &Type::unheeded);
  visit("asked_for_us", &Type::asked_for), visit("seated_us", &Type::seated), visit("excused_us", &Type::excused);
  visit("steps", &Type::steps), visit("steps_in_vain", &Type::steps_in_vain);
  visit("caps", &Type::caps), visit("kinds", &Type::kinds);
}
template <class Visit>
void members(const Tally* /*type*/, Visit visit) {
  visit("cohorts", &Tally::cohorts), visit("timeline", &Tally::timeline), visit("quiet", &Tally::quiet);
  visit("attacked", &Tally::attacked), visit("given_up", &Tally::given_up), visit("lag", &Tally::lag);
  visit("experience", &Tally::experience);
}

template <class Type>
void sum(Type& into, const Type& other) {
  if constexpr (std::is_integral_v<Type>) {
    into += other;
  } else if constexpr (std::is_same_v<Type, Latencies>) {
    into.add(other);
  } else if constexpr (std::is_same_v<Type, Breakdown>) {
    for (const auto& [name, count] : other.counts) into.add(name, count);
  } else if constexpr (std::ranges::range<Type>) {
    if constexpr (requires { into.resize(0); }) into.resize(std::max(into.size(), other.size()));
    for (std::size_t index = 0; index < other.size(); ++index) sum(into[index], other[index]);
  } else {
    members(&into, [&](std::string_view, auto member) { sum(into.*member, other.*member); });
  }
}

template <class Type>
json::value save(const Type& value) {
  if constexpr (std::is_integral_v<Type>) {
    return value;
  } else if constexpr (std::is_same_v<Type, Latencies>) {
    return value.to_json();
  } else if constexpr (std::is_same_v<Type, Breakdown>) {
    return json::object(value.counts.begin(), value.counts.end());
  } else if constexpr (std::ranges::range<Type>) {
    json::array items;
    for (const auto& item : value) items.push_back(save(item));
    return items;
  } else {
    json::object saved;
    members(&value, [&](std::string_view name, auto member) { saved[name] = save(value.*member); });
    return saved;
  }
}

template <class Type>
void read(Type& into, const json::value& saved) {
  if constexpr (std::is_integral_v<Type>) {
    into = saved.to_number<Type>();
  } else if constexpr (std::is_same_v<Type, Latencies>) {
    into = Latencies::from_json(saved);
  } else if constexpr (std::is_same_v<Type, Breakdown>) {
    for (const auto& [name, count] : saved.as_object()) into.add(name, count.template to_number<std::int64_t>());
  } else if constexpr (std::ranges::range<Type>) {
    if constexpr (requires { into.resize(0); }) into.resize(saved.as_array().size());
    for (std::size_t index = 0; const json::value& item : saved.as_array()) read(into.at(index++), item);
  } else {
    members(&into, [&](std::string_view name, auto member) { read(into.*member, saved.at(name)); });
  }
}

}  // namespace

void Breakdown::add(std::string_view name, std::int64_t count) {
  constexpr std::size_t most_names = 32;
  const auto known = counts.find(name);
  (known != counts.end() ? known->second : counts[std::string(counts.size() < most_names ? name : "other")]) += count;
}

std::int64_t Breakdown::total() const {
  return std::transform_reduce(counts.begin(), counts.end(), std::int64_t{0}, std::plus(),
                               [](const auto& entry) { return entry.second; });
}

void Traffic::add(const Traffic& other) { sum(*this, other); }

Traffic CohortTally::total() const {
  Traffic all;
  for (const Traffic& each : commands) all.add(each);
  return all;
}

void Tally::add(const Tally& other) { sum(*this, other); }
json::value Tally::to_json() const { return save(*this); }

Tally Tally::from_json(const json::value& saved) {
  Tally tally;
  json::object whole = saved.as_object();
  // A shard of release 0.1 has none.
  whole.emplace("experience", save(tally.experience));
  read(tally, whole);
  return tally;
}

}  // namespace foulplay
