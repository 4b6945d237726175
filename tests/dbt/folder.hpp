// A dbt project in a folder, with a database to load it into.
#pragma once

#include <fmt/core.h>

#include "dbt/project.hpp"
#include "support/database.hpp"

namespace sqlrewrite::test {

class DbtFolder {
 public:
  struct File {
    std::string name;
    std::string text;
  };
  using Files = std::vector<File>;

  /// `settings` is the rest of dbt_project.yml. The schema is `main`, and the source `raw` has the table `events`.
  explicit DbtFolder(const Files& files, const std::string& adapter, const std::string& settings = "") {
    write("dbt_project.yml", "name: shop\nprofile: shop\n" + settings);
    write("profiles.yml", fmt::format("shop: {{target: dev, outputs: {{dev: {{type: {}, schema: main}}}}}}", adapter));
    write("models/sources.yml",
          "sources: [{name: raw, schema: main, tables: [{name: events, config: {event_time: seen}}]}]");
    for (const auto& [name, text] : files) write(name, text);
  }

  std::string write(const std::string& name, const std::string& text) const { return folder_.write(name, text); }
  std::string path(const std::string& name = "") const { return folder_.path(name); }

  Outcome operator()(const std::string& command, std::vector<std::string> flags = {}) const {
    flags.insert(flags.begin(), {command, path()});
    return run_cli(flags);
  }

 private:
  TempFolder folder_;
};

}  // namespace sqlrewrite::test
