// A database URL through which a test sees each statement of a command, and can make it fail.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace sqlrewrite::test {

/// For `--db` in `run_cli`, until the next call. A statement for which `fails` is true is not sent: the engine gets
/// one that it must reject, so that the transaction is as after a real error.
std::string watched_url(std::string_view engine, const std::string& url, std::function<bool(std::string_view)> fails);

}  // namespace sqlrewrite::test
