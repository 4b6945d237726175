#include "support/bridge.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <set>

#include <sqlrewrite/project/files.hpp>
#include "db/driver.hpp"
#include "io/descriptor.hpp"
#include "io/write.hpp"

namespace sqlrewrite::test {
namespace {

using tool::DatabaseError;

// The protocol is described in bridge.py.
class BridgeConnection final : public tool::Connection {
 public:
  BridgeConnection(const Dialect& dialect, const std::string& port) : dialect_(dialect) {
    const sockaddr_in address{.sin_family = AF_INET,
                              .sin_port = htons(static_cast<std::uint16_t>(std::stoi(port))),
                              .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) lose_connection();
    start_session();
  }

  const Dialect& dialect() const override { return dialect_; }

  tool::QueryResult execute(std::string_view sql) override {
    if (!tool::write_all(socket_.get(), std::to_string(sql.size()).append("\n").append(sql))) lose_connection();
    if (const tool::Cell error = read_text()) throw DatabaseError(*error);
    tool::QueryResult result{.affected = read_number()};
    result.columns.resize(static_cast<std::size_t>(read_number()));
    result.rows.resize(static_cast<std::size_t>(read_number()), tool::Row(result.columns.size()));
    for (std::string& column : result.columns) column = read_text().value();
    for (tool::Row& row : result.rows) {
      for (tool::Cell& cell : row) cell = read_text();
    }
    return result;
  }

 private:
  [[noreturn]] static void lose_connection() {
    throw DatabaseError("the bridge to the engine does not answer", DatabaseError::Kind::Unavailable);
  }

  std::string read_bytes(std::size_t count) {
    std::string bytes(count, '\0');
    if (count > 0 && recv(socket_.get(), bytes.data(), count, MSG_WAITALL) != static_cast<ssize_t>(count))
      lose_connection();
    return bytes;
  }

  std::int64_t read_number() {
    std::string line;
    while (!line.ends_with('\n')) line += read_bytes(1);
    return std::stoll(line);
  }

  tool::Cell read_text() {
    const std::int64_t size = read_number();
    return size < 0 ? tool::Cell() : read_bytes(static_cast<std::size_t>(size));
  }

  const Dialect& dialect_;
  tool::Descriptor socket_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
};

}  // namespace

void prepare_bridge(const std::string& url) {
  static std::set<std::string> registered;
  const std::string engine = url.substr(0, url.find(':'));
  if (registered.insert(engine).second) {
    const Dialect& dialect = *find_dialect(engine);
    tool::register_scheme(engine, dialect,
                          [&](const std::string& port) { return std::make_unique<BridgeConnection>(dialect, port); });
  }
  tool::connect(url)->execute("\\reset");
}

}  // namespace sqlrewrite::test
