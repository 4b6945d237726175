// A node's rendered SQL as a tree, with its places in the node's own file.
#pragma once

#include <sqlrewrite/parse.hpp>

#include "project/dbt/node_text.hpp"

namespace sqlrewrite::project::dbt {

constexpr ParseOptions plain_sql{.macros = MacroMode::Off};

/// The rendering of an ephemeral model.
using EphemeralText = std::function<const NodeText&(const Node&)>;

/// As in dbt, the ephemeral models that it reads come first in its WITH. Fails on anything but one query.
Ref parse_branch(Arena& arena, const Branch& branch, const Dialect& dialect, const EphemeralText& text_of);

/// SQL from a node's configuration, which has no place in its file. `what` names it in an error.
Ref parse_fragment(Arena& arena, Fragment kind, std::string_view sql, const Dialect& dialect, std::string_view what);
std::vector<Ref> parse_statements(Arena& arena, std::string_view sql, const Dialect& dialect);

Path to_path(Arena& arena, const Relation& relation, const Adapter& adapter, const Dialect& dialect);

}  // namespace sqlrewrite::project::dbt
