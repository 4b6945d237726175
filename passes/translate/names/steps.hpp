// The steps for the names of columns and tables. translate.cpp has their order.
#pragma once

#include "translate/base/blocks.hpp"

namespace sqlrewrite::detail::translation {

Ref resolve_aliases(Context& context, Ref tree);
Ref drop_catalogs(Context& context, Ref tree);
Ref write_out_implicit_names(Context& context, Ref tree);
Ref hide_implicit_names(Context& context, Ref tree);
Ref translate_names(Context& context, Ref tree);
Ref rename_range_variables(Context& context, Ref tree);
Ref lower_range_variables(Context& context, Ref tree);
Ref expand_stars(Context& context, Ref tree);
Ref lower_late_stars(Context& context, Ref tree);

}  // namespace sqlrewrite::detail::translation
