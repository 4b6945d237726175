#include "io/write.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <tuple>

#include <sqlrewrite/failure.hpp>
#include "io/descriptor.hpp"

namespace sqlrewrite::tool {
namespace {

[[noreturn]] void fail_to_write(std::string_view path, int error) {
  fail({}, fmt::format("cannot write '{}': {}", path, std::generic_category().message(error)));
}

// After a failed write: whether to try again. A parent may hand over a pipe that does not block.
bool can_retry(int descriptor) {
  pollfd waited{.fd = descriptor, .events = POLLOUT};
  return errno == EINTR || (errno == EAGAIN && (poll(&waited, 1, -1) >= 0 || errno == EINTR));
}

// Holds back Ctrl-C, so that it cannot leave a temporary file behind.
class SignalsHeld {
 public:
  SignalsHeld() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
  ~SignalsHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

std::string resolve_links(const std::string& path) {
  const std::unique_ptr<char, decltype(&std::free)> resolved(realpath(path.c_str(), nullptr), std::free);
  return resolved ? resolved.get() : path;
}

}  // namespace

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && !can_retry(descriptor)) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

void replace_file(const std::string& path, std::string_view bytes) {
  const std::string target = resolve_links(path);
  struct stat status {};
  const bool exists = stat(target.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) fail({}, fmt::format("cannot write '{}': not a regular file", path));
  if (exists && access(target.c_str(), W_OK) != 0) fail_to_write(path, errno);

  const SignalsHeld held;
  std::string temporary = target.substr(0, target.rfind('/') + 1) + ".sql-rewrite-XXXXXX";
  const Descriptor file(mkostemp(temporary.data(), O_CLOEXEC));
  if (!file) fail_to_write(path, errno);
  // Only root may give a file away; for anyone else it becomes their own, as with any editor.
  if (exists) std::ignore = fchown(file.get(), status.st_uid, status.st_gid);
  if (fchmod(file.get(), exists ? status.st_mode & ALLPERMS : 0644) != 0 || !write_all(file.get(), bytes) ||
      fsync(file.get()) != 0 || std::rename(temporary.c_str(), target.c_str()) != 0) {
    const int error = errno;
    unlink(temporary.c_str());
    fail_to_write(path, error);
  }
}

}  // namespace sqlrewrite::tool
