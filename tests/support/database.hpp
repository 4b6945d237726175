// Real databases for tests.
//
//     for (const std::string& engine : engines()) {
//       CAPTURE(engine);
//       const ScratchDatabase database(engine);
//       database.execute("CREATE TABLE t (a INT)");
//       CHECK(run_cli({"run", model, "--db", database.url()}).code == 0);
//       CHECK(database.rows("SELECT a, b FROM t ORDER BY a") == "1|x\n2|NULL\n");
//     }
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "db/connect.hpp"
#include "support/files.hpp"

namespace sqlrewrite::test {

/// `duckdb`, `postgres` and `sqlite`. One that is not there is reported as skipped and left out.
const std::vector<std::string>& main_engines();

/// The engines to test on: the main ones, or those listed with commas in `SQL_REWRITE_ENGINES`, which may also be
/// `mysql`, `clickhouse`, `spark` and `trino`.
const std::vector<std::string>& engines();

/// Whether `engines()` has this one, for a test of a single engine.
bool has_engine(std::string_view engine);

/// What `tools/dev start ENGINE` printed. A `DatabaseError` if that server is not running.
std::string server_url(std::string_view engine);

/// An empty database. MySQL, ClickHouse, Spark and Trino have only one, so keep one of those at a time.
class ScratchDatabase {
 public:
  explicit ScratchDatabase(std::string_view engine);
  ScratchDatabase(const ScratchDatabase&) = delete;
  ScratchDatabase& operator=(const ScratchDatabase&) = delete;
  ~ScratchDatabase();

  /// For `--db`. With ClickHouse, Spark and Trino it works through `run_cli` only.
  const std::string& url() const { return url_; }
  const Dialect& dialect() const { return *dialect_; }

  /// A connection that stays open. Another process can open a DuckDB file only after `disconnect`.
  tool::Connection& connection() const;
  void disconnect() const { connection_.reset(); }

  tool::QueryResult execute(std::string_view sql) const { return connection().execute(sql); }
  /// A query's rows, a line each, with `|` between values and `NULL` for NULL.
  std::string rows(std::string_view query) const;

 private:
  class Lease;

  TempFolder folder_;
  std::unique_ptr<Lease> lease_;
  const Dialect* dialect_;
  std::string url_;
  mutable std::unique_ptr<tool::Connection> connection_;
};

}  // namespace sqlrewrite::test
