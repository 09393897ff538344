// A whole server core behind the Core interface. It has one bug left in, for the fuzzer to find: see `fell`.
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <cmath>
#include <map>

#include "harness/drive/core.hpp"

namespace {

namespace json = boost::json;

std::optional<std::int64_t> integer(const json::value* value) {
  if (value == nullptr || !value->is_number()) return std::nullopt;
  const auto number = value->to_number<double>();
  return number == std::floor(number) && std::abs(number) < 0x1p53 ? std::optional(static_cast<std::int64_t>(number))
                                                                   : std::nullopt;
}

class Orchard final : public foulplay::Core {
 public:
  int connect(Client& client, const foulplay::Request& request) override {
    const int seat = request.target.back() - '0';
    if (coins_.try_emplace(seat, 100).second) plant(seat, 2);
    seats_[&client] = seat;
    client.send(json::serialize(json::object{{"kind", "hello"}, {"seat", seat}}));
    return 101;
  }

  void disconnect(Client& client) override { seats_.erase(&client); }

  void receive(Client& client, std::string_view payload, bool /*binary*/) override {
    json::error_code error;
    const json::value message = json::parse(payload, error, {}, {.max_depth = 100});
    const json::object* fields = message.if_object();
    const auto n = fields == nullptr ? std::nullopt : integer(fields->if_contains("n"));
    if (!n || !fields->contains("do") || !fields->at("do").is_string()) {
      client.close(1007);
      return disconnect(client);
    }
    const int seat = seats_.at(&client);
    const json::value& verb = fields->at("do");
    const bool done = verb == "look" ||
                      (verb == "plant" && plant(seat, integer(fields->if_contains("count")).value_or(0))) ||
                      (verb == "fell" && fell(seat, fields->if_contains("trees")));
    json::object trees;
    for (const auto& [id, grower] : growers_) trees[std::to_string(id)] = json::object{{"grower", grower}};
    client.send(json::serialize(
        json::object{{"kind", "orchard"}, {"coins", coins_[seat]}, {"trees", trees}, {"n", *n}, {"done", done}}));
  }

 private:
  bool plant(int seat, std::int64_t count) {
    if (count < 1 || count > 5 || coins_[seat] < 10 * count) return false;
    coins_[seat] -= 10 * count;
    while (count-- > 0) growers_[++last_tree_] = seat;
    return true;
  }

  bool fell(int seat, const json::value* trees) {
    const json::array* ids = trees == nullptr ? nullptr : trees->if_array();
    if (ids == nullptr || ids->empty() || ids->size() > 8) return false;
    for (const json::value& id : *ids) {
      const auto tree = growers_.find(integer(&id).value_or(0));
      if (tree == growers_.end() || tree->second != seat) return false;
    }
    for (const json::value& id : *ids) {
      growers_.erase(integer(&id).value_or(0));
      coins_[seat] += 4;  // Paid again for an id that is listed twice.
    }
    return true;
  }

  std::map<const Client*, int> seats_;
  std::map<int, std::int64_t> coins_;
  std::map<std::int64_t, int> growers_;
  std::int64_t last_tree_ = 0;
};

}  // namespace

std::unique_ptr<foulplay::Core> foulplay::make_core() { return std::make_unique<Orchard>(); }
