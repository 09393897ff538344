#pragma once

#include "harness/model/view_document.hpp"
#include "harness/oracle/round.hpp"

// What there is of each conserved stock, and what the commands of a match may have made of it.
namespace foulplay {

struct StockKind {
  int stock = 0;
  std::string kind;
  auto operator<=>(const StockKind&) const = default;
};
using Totals = std::map<StockKind, double>;
using Margins = std::map<StockKind, Range>;

// What one seat holds, or has in transit. With `shared`, what is the room's instead.
Totals take_stock(const Profile& profile, const View& view, bool shared);

// What the order does to the totals if it is obeyed.
Margins flows_of(const Order& order, const Profile& profile, const Round& round);

struct Discrepancy {
  StockKind what;
  double change = 0;
  Range allowed;
};

class StockLedger {
 public:
  void post(Margins flows, bool certain);
  // The first change that no outcome of the uncertain orders explains. Losses are let pass for the stocks in `leaky`.
  // Unless `exact`, each order may have been obeyed for some stocks and not for others, which is quick to work out.
  std::optional<Discrepancy> reconcile(const Totals& changes, const std::set<int>& leaky, bool exact) const;

 private:
  Margins settled_;
  std::vector<Margins> uncertain_;
};

// Follows the stores that refill.
class Sources {
 public:
  // What they have gained since the last call.
  Margins refills(const Profile& profile, const View& view);

 private:
  std::map<std::string, double> amounts_;  // By each item's pointer.
};

}  // namespace foulplay
