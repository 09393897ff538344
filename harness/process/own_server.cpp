#include "harness/process/own_server.hpp"

#include <unistd.h>

#include <csignal>
#include <fstream>
#include <regex>
#include <sstream>
#include <thread>

#include "harness/model/files.hpp"
#include "harness/model/stop.hpp"

namespace foulplay {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// Leads the server's process group, and takes all of it down when told to, when we die, or when the server ends.
constexpr const char* keeper = R"sh(
trap 'trap "" TERM; kill -TERM -$$; (sleep 2; kill -KILL -$$) & wait $server; kill -KILL -$$' TERM
"$@" & server=$!
wait $server
echo "(it ended with status $?)"
kill -KILL -$$)sh";

constexpr std::size_t output_bytes = std::size_t{64} * 1024;

}  // namespace

OwnServer::OwnServer(std::vector<std::string> command, Address address, Readiness accepts)
    : command_(std::move(command)),
      address_(std::move(address)),
      accepts_(accepts),
      prints_address_(address_.host.empty()) {
  command_.insert(command_.begin(), {"sh", "-c", keeper, "sh"});
  if (!prints_address_ && accepts_(address_))
    throw UsageError("--spawn: something already listens at " + url() +
                     ", and it would be tested in your server's place");
  restart();
}

void OwnServer::stop() {
  if (!child_) return;
  child_->signal(SIGTERM);
  child_->wait(3s);
  child_.reset();
}

bool OwnServer::find_address() {
  if (!prints_address_) return true;
  static const std::regex printed(
      R"(((?:http|ws)s?://(?:localhost|127(?:\.\d{1,3}){3}|\[::1\]):\d{1,5}(?:/[\w/.-]{0,200})?)\s)");
  const std::string output = end_of_file(folder_ / "output", output_bytes);
  std::smatch match;
  if (!std::regex_search(output, match, printed)) return false;
  Address found = parse_address(match.str(1));
  std::tie(found.ca_file, found.allowed_hosts, found.sources, found.seed) =
      std::tie(address_.ca_file, address_.allowed_hosts, address_.sources, address_.seed);
  address_ = std::move(found);
  return true;
}

void OwnServer::restart() {
  stop();
  // A process that a shell started may outlive it for a moment, and its port must not pass for the new one's.
  for (int tries = 0; tries < 250 && !prints_address_ && accepts_(address_); ++tries) std::this_thread::sleep_for(20ms);
  child_ = std::make_unique<Child>(command_, folder_ / "output", SIGTERM);
  for (const auto deadline = std::chrono::steady_clock::now() + 60s; std::chrono::steady_clock::now() < deadline;) {
    if (child_->wait(20ms)) throw UsageError("the server ended before it was ready: " + last_output());
    if (stopping() || (find_address() && accepts_(address_))) return;
  }
  stop();
  throw UsageError(address_.host.empty() ? "--spawn: the server printed no loopback URL within 60 s; give --url"
                                         : "--spawn: nothing listened at " + url() + " within 60 s: " + last_output());
}

std::string OwnServer::last_output() const {
  constexpr int most_lines = 30;
  const std::string text = end_of_file(folder_ / "output", output_bytes);
  // Whole lines, because a secret cut in two could not be redacted.
  std::size_t start = text.size();
  for (int lines = 0; lines <= most_lines && start != std::string::npos && start > 0; ++lines)
    start = text.rfind('\n', start - 1);
  if (start == std::string::npos && text.size() == output_bytes) start = std::min(text.find('\n'), text.size() - 1);
  return text.substr(start == std::string::npos || text.empty() ? 0 : start + 1);
}

std::string OwnServer::output_since(std::uintmax_t& read) const {
  std::error_code gone;
  const std::uintmax_t size = std::filesystem::file_size(folder_ / "output", gone);
  if (gone || size <= read) return "";
  const std::uintmax_t from = std::max(std::exchange(read, size), size - std::min<std::uintmax_t>(size, output_bytes));
  std::string text(size - from, '\0');
  std::ifstream(folder_ / "output", std::ios::binary)
      .seekg(static_cast<std::streamoff>(from))
      .read(text.data(), std::ssize(text));
  return text;
}

ResourceUse OwnServer::resource_use() const {
  // Fields of /proc/PID/stat, counted from the one after the program's name.
  enum Field : std::uint8_t { group = 2, user_ticks = 11, system_ticks = 12, resident_pages = 21 };
  ResourceUse use;
  std::error_code gone;
  for (const auto& entry : fs::directory_iterator("/proc", gone)) {
    std::string line;
    if (std::isdigit(entry.path().filename().c_str()[0]) == 0 ||
        !std::getline(std::ifstream(entry.path() / "stat"), line))
      continue;
    std::istringstream rest(line.substr(line.rfind(')') + 1));
    const std::vector<std::string> fields(std::istream_iterator<std::string>(rest), {});
    if (fields.size() <= resident_pages || fields[group] != std::to_string(child_->id())) continue;
    use.cpu_seconds +=
        (std::stod(fields[user_ticks]) + std::stod(fields[system_ticks])) / static_cast<double>(sysconf(_SC_CLK_TCK));
    use.resident_mib += std::stod(fields[resident_pages]) * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
  }
  return use;
}

}  // namespace foulplay
