// All that one life has: a project, a database, a clock, and the script of what was done to them.
#pragma once

#include <set>

#include "life/contents.hpp"

namespace sqlrewrite::test::life {

/// What the last `run` that loaded a table knew of it. The simulator keeps this itself.
struct Record {
  Definition model;
  Names columns;
  std::optional<int> next_day;
};

using Files = std::map<std::string, std::string>;

class World {
 public:
  /// Empties the database, and gives it a source table with no rows.
  explicit World(const ScratchDatabase& scratch);

  const ScratchDatabase& database;
  Project project;
  int today = 4;
  std::vector<Attachment> attachments;
  std::map<std::string, Record> records;
  /// The project's files at the last load, and the models whose tables it left just as those describe them. Of these
  /// `plan` has the facts.
  Files deployed;
  std::set<std::string> as_deployed;

  bool is(std::string_view engine) const { return project.engine == engine; }
  /// A later time at each call.
  std::string tick();
  int fresh_number() { return ++numbers_; }

  /// A person's statement. False if the engine rejects it.
  bool attempt(const std::string& statement);
  /// As of now. It is read again only after `attempt` or `touch`.
  const Contents& contents();
  void touch() { contents_.reset(); }
  /// Lets another process open a DuckDB file. DuckDB spells its views anew when it next reads them from there.
  void lend_file();

  /// Makes a folder hold just these files, and gives its path.
  std::string save(const std::string& folder, const Files& files);
  /// The project's files, with each seed as an export of the source table.
  Files files() const;

  void log(const std::string& line) { script_ += line + "\n"; }
  /// A shell script of the life so far.
  const std::string& script() const { return script_; }

 private:
  TempFolder folder_;
  std::map<std::string, Files> saved_;
  std::optional<Contents> contents_;
  std::string script_;
  int minutes_ = 0;
  int numbers_ = 0;
};

}  // namespace sqlrewrite::test::life
