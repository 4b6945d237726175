// Lines and columns for many places in the same files, in time that does not grow with their length.
#pragma once

#include <sqlrewrite/diagnostic.hpp>

#include <map>

namespace sqlrewrite {

class Locator {
 public:
  Position locate(const std::shared_ptr<const SourceFile>& file, std::uint32_t offset);
  std::string describe(const Diagnostic& diagnostic);

 private:
  /// The positions at regular offsets in each file, as far as it has been looked at.
  std::map<std::shared_ptr<const SourceFile>, std::vector<Position>> marks_;
};

}  // namespace sqlrewrite
