// Writing output, and replacing files safely.
#pragma once

#include <string>
#include <string_view>

namespace sqlrewrite::tool {

/// Gives the file these bytes, or leaves it as it was and fails. Keeps its permissions, and writes through a symbolic
/// link.
void replace_file(const std::string& path, std::string_view bytes);

/// Writes to a file descriptor. Gives false, with `errno` set, if not all was taken.
bool write_all(int descriptor, std::string_view bytes);

}  // namespace sqlrewrite::tool
