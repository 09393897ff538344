#include <fmt/core.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>

#include "target/flaws/flaws.hpp"
#include "target/host/server.hpp"
#include "target/tools/replay_file.hpp"

namespace {

using namespace target;

constexpr int bad_usage = 2;

using RateFlag = std::tuple<std::string, int, int>;

void set_rates(ingress::Limits& limits, const std::vector<RateFlag>& rates) {
  for (const auto& [name, per_second, burst] : rates) {
    const auto* traits = std::ranges::find(commands::traits_table, name, &commands::Traits::name);
    if (traits == commands::traits_table.end()) throw std::invalid_argument("--rate: no command is called " + name);
    limits.rates.at(traits - commands::traits_table.begin()) = {per_second, burst};
  }
}

void set_flaw(const std::string& name, const std::string& address) {
  const auto flaw = flaw_named(name);
  if (!flaw) throw std::invalid_argument("no flaw is called " + name + "; see --list-flaws");
  if (!host::is_loopback(address))
    throw std::invalid_argument("--flaw is refused unless the server is bound to loopback");
  switch_on(*flaw);
}

void list_flaws() {
  constexpr std::array wire_marks{"", " (json)", " (binary)"};
  for (const FlawEntry& entry : flaw_catalogue()) {
    fmt::print("{:<32} {:<20} {}{}{}\n", entry.name, entry.rule, entry.mistake,
               wire_marks.at(static_cast<std::size_t>(entry.wires)), entry.needs_fuzzing ? " (fuzz)" : "");
  }
}

void allow_many_sockets() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

int run(int argc, char** argv) {
  host::Settings settings;
  std::string flaw;
  std::vector<RateFlag> rates;
  CLI::App app("The reference server: an authoritative real-time strategy game over WebSocket.", "foulplay-target");
  app.add_option("--host", settings.address, "Address to bind")->capture_default_str();
  app.add_option("--port", settings.port, "Port; 0 takes a free one")->capture_default_str();
  app.add_option("--flaw", flaw, "Switch on one seeded flaw (on loopback only)");
  app.add_option("--record", settings.record_folder, "Save each match here when it ends")->type_name("DIR");
  std::string recording;
  CLI::App* replay = app.add_subcommand("replay", "Replay a recorded match, and check its digests");
  replay->add_option("file", recording, "The recording")->required()->check(CLI::ExistingFile);
  std::vector<std::string> traced;
  replay->add_option("--trace", traced, "Print each change of this entity, whoever could see it")
      ->type_name("ID")
      ->allow_extra_args(false);
  bool listing = false;
  app.add_flag("--list-flaws", listing, "List each flaw with the rule that it breaks");
  app.add_option("--rate", rates, "A command's rate: NAME PER_SECOND BURST")->group("Limits");
  for (const ingress::LimitFlag& flag : ingress::limit_flags()) {
    app.add_option(flag.name, settings.limits.*flag.member, flag.meaning)->capture_default_str()->group("Limits");
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_usage;
  }
  if (listing) {
    list_flaws();
    return 0;
  }
  set_rates(settings.limits, rates);
  if (const auto cause = settings.limits.contradiction()) throw std::invalid_argument(*cause);
  if (!flaw.empty()) set_flaw(flaw, settings.address);
  if (*replay) return tools::replay_file(recording, traced) ? 0 : 1;
  allow_many_sockets();
  host::serve(settings);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "foulplay-target: " << error.what() << '\n';
    return bad_usage;
  }
}
