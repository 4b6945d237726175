#include "support/cli.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <csignal>
#include <utility>

#include <sqlrewrite/project/files.hpp>
#include "cli/program.hpp"
#include "io/descriptor.hpp"
#include "io/write.hpp"

namespace sqlrewrite::test {
namespace {

int memory_file(std::string_view content = {}) {
  const int descriptor = memfd_create("test", MFD_CLOEXEC);
  tool::write_all(descriptor, content);
  lseek(descriptor, 0, SEEK_SET);
  return descriptor;
}

std::string content_of(int descriptor) {
  return project::DiskFiles().bytes("/proc/self/fd/" + std::to_string(descriptor));
}

std::vector<char*> c_strings(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> changed_environment(const std::vector<std::string>& changes) {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) variables.emplace_back(*variable);
  for (const std::string& change : changes) {
    const std::string prefix = change.substr(0, change.find('=')) + '=';
    std::erase_if(variables, [&](const std::string& variable) { return variable.starts_with(prefix); });
    if (change.starts_with(prefix)) variables.push_back(change);
  }
  return variables;
}

}  // namespace

Outcome run_cli(const std::vector<std::string>& arguments, std::string_view input) {
  dup2(tool::Descriptor(memory_file(input)).get(), STDIN_FILENO);
  const tool::Descriptor out(memory_file());
  const tool::Descriptor err(memory_file());
  tool::Console console(out.get(), err.get());
  const tool::ExitCode code = tool::run_program(arguments, console);
  return {static_cast<int>(code), content_of(out.get()), content_of(err.get())};
}

Process::Process(const std::vector<std::string>& command, const Launch& launch)
    : out_(memory_file()), err_(memory_file()) {
  const tool::Descriptor input(memory_file(launch.input));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out_, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err_, STDERR_FILENO);
  if (!launch.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());

  // Whoever started the tests may ignore Ctrl-C; the child starts as it would from a terminal.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  std::vector<std::string> words = command;
  std::vector<std::string> variables = changed_environment(launch.environment);
  const int error = posix_spawnp(&pid_, command.at(0).c_str(), &actions, &attributes, c_strings(words).data(),
                                 c_strings(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + command[0]);
}

Process::~Process() {
  send_signal(SIGKILL);
  if (pid_ != 0) waitpid(pid_, nullptr, 0);
  close(out_);
  close(err_);
}

void Process::send_signal(int signal) const {
  if (pid_ != 0) kill(pid_, signal);
}

std::string Process::messages() const { return content_of(err_); }

Outcome Process::wait() {
  int status = 0;
  if (pid_ != 0) waitpid(std::exchange(pid_, 0), &status, 0);
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), content_of(out_), content_of(err_)};
}

}  // namespace sqlrewrite::test
