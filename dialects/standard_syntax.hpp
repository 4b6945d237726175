// The syntax that every engine starts from, and groups of syntax that several engines share.
#pragma once

#include "engines.hpp"
#include "facts/syntax.hpp"

namespace sqlrewrite::detail {

using enum ClauseEffect;

Syntax standard_syntax();

void add_postgres_operators(Syntax& sql);
/// `ON CONFLICT` and `RETURNING`.
void add_upserts(Syntax& sql);
/// `JSON_VALUE(... RETURNING ...)`, `JSON_TABLE` and their kin.
void add_sql_json(Syntax& sql);
void add_pivots(Syntax& sql);
/// `FROM t |> WHERE ...`
void add_pipes(Syntax& sql);
void add_match_recognize(Syntax& sql);
/// Also Oracle's `(+)`.
void add_connect_by(Syntax& sql);
void add_hive_tables(Syntax& sql);

}  // namespace sqlrewrite::detail
