#pragma once

#include "harness/model/address.hpp"
#include "load/worker.hpp"

// Ordinary play with a checkpoint after each command, and an audit once it has drained. It finds what a busy server
// does now and then to anybody, such as a command applied twice or a save that is rolled back.
namespace foulplay {

// The same scenario cannot be counted on to show such a fault again, so what counts is that a rule is broken in several
// matches under load, and in none of them on the idle server.
class CheckedPlay {
 public:
  CheckedPlay(const Profile& profile, Address address) : profile_(profile), address_(std::move(address)) {}

  static bool made(const Scenario& scenario) { return scenario.title == title; }
  static constexpr std::string_view title = "ordinary play, checked after each command";

  // A few matches at a time, until the swarm is about to stop.
  void play_beside(const SwarmPlan& plan, const Signals& signals);
  void play_copies(const Scenario& scenario, const Signals& signals);
  // Once the swarm has gone. Adds the findings, each with that load, and the notes.
  void conclude(const BackgroundLoad& load, RunResult& run) const;

 private:
  struct Sightings {
    std::vector<Finding> findings;  // One for each match.
    std::set<int> batches;

    // One event may have struck all the matches of a batch.
    bool recur() const { return findings.size() >= 3 && batches.size() >= 2; }
  };

  // Whether the idle server is clean for twice the time that lay between sightings, as a timer of its own would show by
  // then.
  bool stay_away_when_idle(const Sightings& sightings) const;
  void play(std::span<const Scenario> scenarios, Time deadline);

  const Profile& profile_;
  Address address_;
  RunResult seen_;
  std::map<Rule, Sightings> sightings_;
  int played_ = 0;
  int batches_ = 0;
};

}  // namespace foulplay
