#include "harness/process/child.hpp"

#include <sys/prctl.h>

#define BOOST_PROCESS_USE_STD_FS
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/io.hpp>
#include <boost/process/search_path.hpp>
#include <thread>

#include "harness/model/files.hpp"

namespace foulplay {
namespace {

namespace process = boost::process;
using namespace std::chrono_literals;

constexpr auto poll_period = 5ms;

}  // namespace

struct Child::Process {
  process::child child;
};

Child::Child(const std::vector<std::string>& command, const std::filesystem::path& output, int signal_at_our_death) {
  const std::string& name = command.front();
  const std::filesystem::path program =
      name.find('/') == std::string::npos ? process::search_path(name) : std::filesystem::path(name);
  write_file(output, "");
  std::error_code error;
  process_ = std::make_unique<Process>(process::child(
      process::exe = program.string(), process::args = std::vector(command.begin() + 1, command.end()),
      process::std_in<process::null, (process::std_out & process::std_err)> output.string(), error,
      process::extend::on_exec_setup = [=](auto& /*executor*/) {
        prctl(PR_SET_PDEATHSIG, signal_at_our_death);
        // Ctrl-C is ours to handle, and to pass on in good order.
        setpgid(0, 0);
      }));
  if (error) throw UsageError("cannot start " + name + ": " + error.message());
}

Child::~Child() {
  std::error_code already_gone;
  if (!process_->child.running(already_gone)) return;
  kill(-id(), SIGKILL);
  process_->child.wait(already_gone);
}

std::optional<int> Child::wait(std::chrono::milliseconds limit) {
  for (const auto deadline = std::chrono::steady_clock::now() + limit; process_->child.running();
       std::this_thread::sleep_for(poll_period)) {
    if (std::chrono::steady_clock::now() >= deadline) return std::nullopt;
  }
  return process_->child.exit_code();
}

int Child::id() const { return process_->child.id(); }

void Child::signal(int number) {
  if (process_->child.running()) kill(process_->child.id(), number);
}

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "foulplay-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw UsageError("cannot make the folder " + name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code left_behind;
  std::filesystem::remove_all(path_, left_behind);
}

std::filesystem::path sibling_program(std::string_view name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
}

}  // namespace foulplay
