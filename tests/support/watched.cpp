#include "support/watched.hpp"

#include <set>

#include "db/driver.hpp"

namespace sqlrewrite::test {
namespace {

std::function<bool(std::string_view)> watcher;

class WatchedConnection final : public tool::Connection {
 public:
  explicit WatchedConnection(const std::string& url) : real_(tool::connect(url)) {}

  const Dialect& dialect() const override { return real_->dialect(); }
  tool::QueryResult execute(std::string_view sql) override {
    return real_->execute(watcher(sql) ? "SELECT * FROM made_to_fail" : sql);
  }
  std::vector<tool::DatabaseColumn> describe(std::string_view query) override { return real_->describe(query); }
  std::optional<tool::DatabaseTable> find_table(Path name) override { return real_->find_table(name); }

 private:
  std::unique_ptr<tool::Connection> real_;
};

}  // namespace

std::string watched_url(std::string_view engine, const std::string& url, std::function<bool(std::string_view)> fails) {
  static std::set<std::string> registered;
  const std::string scheme = "watched" + std::string(engine);
  if (registered.insert(scheme).second) {
    tool::register_scheme(scheme, *find_dialect(engine),
                          [](const std::string& real) { return std::make_unique<WatchedConnection>(real); });
  }
  watcher = std::move(fails);
  return scheme + ":" + url;
}

}  // namespace sqlrewrite::test
