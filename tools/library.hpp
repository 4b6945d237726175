// The command is a program on `sqlrewrite::project`, and uses its names bare.
#pragma once

#include <sqlrewrite/project/files.hpp>
#include <sqlrewrite/text.hpp>

namespace sqlrewrite::tool {

using namespace project;

}  // namespace sqlrewrite::tool
