// A session on a database. Each driver's library is loaded when it is first needed.
#pragma once

#include <sqlrewrite/dialect.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace sqlrewrite::tool {

/// The engine's own message, with any password removed.
struct DatabaseError : std::runtime_error {
  enum class Kind : std::uint8_t {
    Statement,    ///< The engine refused a statement, or a guard raised. The connection is still of use.
    Conflict,     ///< Another writer got there first, or a deadlock: a retry may succeed.
    Unavailable,  ///< No driver, no server, or the connection was lost.
    Missing,      ///< The database's file does not exist, and `Access::ReadOnly` does not create it.
    LockTimeout,  ///< The statement gave up waiting for a lock, under the session's own limit.
  };
  Kind kind;
  explicit DatabaseError(const std::string& message, Kind cause = Kind::Statement)
      : std::runtime_error(message), kind(cause) {}
};

/// A value as the engine writes it in text, or NULL.
using Cell = std::optional<std::string>;
using Row = std::vector<Cell>;

struct QueryResult {
  std::vector<std::string> columns;
  std::vector<Row> rows;
  /// Rows that an INSERT, UPDATE, DELETE or MERGE changed; else 0.
  std::int64_t affected = 0;
};

struct DatabaseColumn {
  std::string name;
  /// As the engine spells it in DDL, such as `character varying(20)`. Empty where it has none (SQLite).
  std::string type;
  bool not_null = false;
  /// The default as an expression in the engine's SQL.
  std::optional<std::string> default_value;
  /// The CREATE statements of the user's types that `type` names, and of those in them.
  std::string type_definitions;
};

struct DatabaseTable {
  bool is_view = false;
  std::vector<DatabaseColumn> columns;
};

/// In autocommit and in UTC. Closing it rolls back an open transaction. For one thread at a time.
///
/// Each call throws `DatabaseError` if it fails, and `Interrupted` (cli/interrupt.hpp) after Ctrl-C.
class Connection {
 public:
  Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection() = default;

  virtual const Dialect& dialect() const = 0;

  /// Runs one statement. DuckDB, PostgreSQL and SQLite also take a script, and give its last statement's result.
  virtual QueryResult execute(std::string_view sql) = 0;

  /// The names and types of a query's columns, without running it.
  virtual std::vector<DatabaseColumn> describe(std::string_view query) = 0;

  /// The table or view that a statement on this connection would mean by `name`, temporary ones included.
  /// Finding none leaves an open transaction usable.
  virtual std::optional<DatabaseTable> find_table(Path name) = 0;
};

enum class Access : std::uint8_t {
  ReadWrite,
  /// Never creates or changes a DuckDB or SQLite file; temporary tables still work. A server is opened as usual.
  ReadOnly,
};

struct ConnectOptions {
  Access access = Access::ReadWrite;
  /// The engine behind an `odbc:` URL, where its driver's name does not tell: `--to`.
  const Dialect* dialect = nullptr;
  /// How long to wait for another process to let go of a DuckDB or SQLite file.
  std::chrono::milliseconds lock_timeout = std::chrono::minutes(10);
  /// Called once, with a message for the user, when such a wait begins; and once for each statement that has waited
  /// a second for a lock on PostgreSQL.
  std::function<void(std::string)> on_wait;
};

/// Opens `duckdb:FILE`, `sqlite:FILE` (either may be `:memory:`), `postgresql://...` or `odbc:CONNECTION_STRING`.
/// Any other URL is a `detail::Failure`.
std::unique_ptr<Connection> connect(std::string_view url, const ConnectOptions& options = {});

/// The engine that a URL names, without connecting. Null for `odbc:`, where only the connection can tell.
const Dialect* url_dialect(std::string_view url);

/// Whether the URL is of a DuckDB or SQLite file that does not exist.
bool names_missing_file(std::string_view url);

/// Whether `text` starts as the URLs of `connect` do.
bool is_database_url(std::string_view text);

/// `url` with `***` for each password, fit to print.
std::string redact_url(std::string_view url);

}  // namespace sqlrewrite::tool
