// The main() of every test program.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <mutex>
#include <set>

#include <sqlrewrite/failure.hpp>
#include "cli/parallel.hpp"
#include "support/files.hpp"

namespace sqlrewrite::test {
namespace {

std::mutex skips_mutex;
std::set<std::string> skips;

void isolate_environment() {
  std::signal(SIGPIPE, SIG_IGN);
  unsetenv("SQL_REWRITE_DB");
  setenv("SQL_REWRITE_DUCKDB_SETTINGS", "autoinstall_known_extensions=false", 1);
  const std::string duckdb = repository_path(".deps/duckdb/lib/libduckdb.so");
  if (std::filesystem::exists(duckdb)) setenv("SQL_REWRITE_DUCKDB_LIBRARY", duckdb.c_str(), 0);
}

REGISTER_EXCEPTION_TRANSLATOR(const Failure& failure) { return describe(failure.diagnostic).c_str(); }

}  // namespace

void skip(std::string_view reason) {
  const std::lock_guard lock(skips_mutex);
  skips.emplace(reason);
}

}  // namespace sqlrewrite::test

int main(int argc, char** argv) {
  sqlrewrite::test::isolate_environment();
  int status = 0;
  sqlrewrite::tool::with_large_stack([&] { status = doctest::Context(argc, argv).run(); });
  for (const std::string& reason : sqlrewrite::test::skips) std::cout << "SKIPPED: " << reason << '\n';
  return !sqlrewrite::test::skips.empty() && std::getenv("SQL_REWRITE_NO_SKIPS") != nullptr ? 1 : status;
}
