#include "harness/process/coprocess.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <optional>
#include <thread>

#include "harness/model/stop.hpp"

namespace foulplay {
namespace {

constexpr std::size_t kept_error_bytes = 4096;

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  return pointers;
}

// Keeps this thread and the child on one core for an exchange. They never run at once, and waking an idle core takes
// several times as long as most answers do.
class SharedCore {
 public:
  SharedCore(int child, int& childs_core) {
    const int core = sched_getcpu();
    held_ = core >= 0 && sched_getaffinity(0, sizeof allowed_, &allowed_) == 0;
    if (!held_) return;
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(core, &only);
    sched_setaffinity(0, sizeof only, &only);
    if (std::exchange(childs_core, core) != core) sched_setaffinity(child, sizeof only, &only);
  }
  SharedCore(const SharedCore&) = delete;
  SharedCore& operator=(const SharedCore&) = delete;
  ~SharedCore() {
    if (held_) sched_setaffinity(0, sizeof allowed_, &allowed_);
  }

 private:
  cpu_set_t allowed_{};
  bool held_ = false;
};

// Between fork and exec, where nothing may allocate.
[[noreturn]] void become(char* const* command, char* const* environment, const char* folder,
                         const std::array<int, 3>& streams) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  for (int target = 0; const int stream : streams) dup2(stream, target++);
  // Our sockets must end when we close them.
  closefrom(3);
  if (chdir(folder) == 0) execvpe(command[0], command, environment);
  for (const char* text : {static_cast<const char*>(command[0]), ": ", strerrordesc_np(errno), "\n"}) {
    if (write(STDERR_FILENO, text, std::strlen(text)) < 0) break;
  }
  _exit(127);
}

}  // namespace

Coprocess::Coprocess(std::vector<std::string> command, const std::filesystem::path& folder,
                     std::vector<std::string> settings) {
  // A handler, as children would inherit the signal's being ignored.
  std::signal(SIGPIPE, [](int) {});
  std::vector<char*> words = pointers_to(command);
  words.push_back(nullptr);
  std::vector<char*> environment = pointers_to(settings);
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view name(*inherited, std::strcspn(*inherited, "=") + 1);
    if (std::ranges::none_of(settings, [&](const std::string& own) { return own.starts_with(name); }))
      environment.push_back(*inherited);
  }
  environment.push_back(nullptr);

  std::array<std::array<int, 2>, 3> pipes{{{-1, -1}, {-1, -1}, {-1, -1}}};
  if (std::ranges::all_of(pipes, [](auto& ends) { return pipe2(ends.data(), O_CLOEXEC) == 0; })) id_ = fork();
  const std::array theirs{pipes[0][0], pipes[1][1], pipes[2][1]};
  if (id_ == 0) become(words.data(), environment.data(), folder.c_str(), theirs);
  const int error = errno;
  std::tie(input_, output_, errors_) = std::tuple(pipes[0][1], pipes[1][0], pipes[2][0]);
  for (const int end : theirs) close(end);
  for (const int end : {input_, output_, errors_}) id_ < 0 ? close(end) : fcntl(end, F_SETFL, O_NONBLOCK);
  if (id_ < 0) throw Broke("could not be started: " + std::generic_category().message(error));
  setpgid(id_, id_);
}

Coprocess::~Coprocess() {
  kill(-id_, SIGKILL);
  waitpid(id_, nullptr, 0);
  for (const int end : {input_, output_, errors_}) close(end);
}

void Coprocess::read_errors() {
  std::array<char, 65536> block;
  const ssize_t count = errors_ < 0 ? -1 : read(errors_, block.data(), block.size());
  if (count == 0) close(std::exchange(errors_, -1));
  if (count > 0) error_text_.append(block.data(), count);
  if (error_text_.size() <= kept_error_bytes) return;
  // From the start of a line, because a secret cut in two could not be redacted.
  const std::size_t end = error_text_.find('\n', error_text_.size() - kept_error_bytes);
  error_text_.erase(0, end == std::string::npos ? end : end + 1);
}

std::string Coprocess::errors() {
  read_errors();
  return error_text_;
}

bool Coprocess::read_answer() {
  std::array<char, 65536> block;
  const ssize_t count = read(output_, block.data(), block.size());
  if (count > 0) answer_.append(block.data(), count);
  if (answer_.size() > longest_line) throw Broke("wrote a line of over 16 MiB");
  return count != 0;
}

// It is left unreaped, so that its id stays ours to signal.
void Coprocess::throw_if_ended(std::chrono::milliseconds grace) const {
  constexpr std::chrono::milliseconds pause(5);
  for (;; grace -= pause, std::this_thread::sleep_for(pause)) {
    siginfo_t end{};
    if (waitid(P_PID, id_, &end, WEXITED | WNOHANG | WNOWAIT) == 0 && end.si_pid != 0)
      throw Broke(fmt::format("ended {} {}", end.si_code == CLD_EXITED ? "with status" : "by signal", end.si_status));
    if (grace < pause) return;
  }
}

std::string_view Coprocess::exchange(std::string line, std::chrono::microseconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  std::string_view unsent = line.insert(0, std::exchange(posted_, {})) += '\n';
  // Not for the first, as the threads and children that it starts with would inherit the one core.
  std::optional<SharedCore> shared;
  if (std::exchange(started_, true)) shared.emplace(id_, core_);
  answer_.clear();
  for (std::size_t searched = 0;;) {
    if (!unsent.empty()) unsent.remove_prefix(std::max<ssize_t>(write(input_, unsent.data(), unsent.size()), 0));
    std::array<pollfd, 3> ends{{{output_, POLLIN}, {errors_, POLLIN}, {unsent.empty() ? -1 : input_, POLLOUT}}};
    poll(ends.data(), ends.size(), 100);
    if (ends[1].revents != 0) read_errors();
    if (ends[0].revents != 0 && !read_answer()) {
      throw_if_ended(std::chrono::seconds(1));
      throw Broke("closed its output");
    }
    for (; unheeded_ > 0 && answer_.find('\n', searched) != std::string::npos; --unheeded_, searched = 0)
      answer_.erase(0, answer_.find('\n', searched) + 1);
    if (const std::size_t end = answer_.find('\n', searched); end != std::string::npos) {
      if (end + 1 < answer_.size() || !unsent.empty()) {
        error_text_ += "(on its output) " + answer_.substr(0, std::min<std::size_t>(end, kept_error_bytes)) + '\n';
        throw Broke("wrote more than it was asked for");
      }
      return std::string_view(answer_).substr(0, end);
    }
    searched = answer_.size();
    if (ends[0].revents == 0) throw_if_ended({});
    if (stopping()) throw Broke("was interrupted");
    if (std::chrono::steady_clock::now() >= deadline)
      throw Broke(fmt::format("gave no answer within {} s", std::chrono::duration<double>(limit).count()));
  }
}

}  // namespace foulplay
