// The helpers of <sqlrewrite/text.hpp>, under their short names.
#pragma once

#include <sqlrewrite/text.hpp>

namespace sqlrewrite::detail {

using namespace text;

}  // namespace sqlrewrite::detail
