#include "project/dbt/node_query.hpp"

#include <sqlrewrite/tree.hpp>

#include <unordered_set>

#include "macro/expander.hpp"
#include "text.hpp"

namespace sqlrewrite::project::dbt {
namespace {

using detail::jinja::Trace;

Span source_of(Span span, std::span<const Trace> traces) {
  if (traces.empty()) return span;
  const auto at = [&](std::uint32_t offset, bool is_end) {
    const auto next = std::ranges::upper_bound(traces, offset - (is_end && offset > 0 ? 1 : 0), {}, &Trace::offset);
    const Trace& trace = next == traces.begin() ? *next : next[-1];
    if (!trace.is_verbatim || offset < trace.offset) return is_end ? trace.source.end : trace.source.begin;
    return std::min(trace.source.begin + offset - static_cast<std::uint32_t>(trace.offset), trace.source.end);
  };
  const std::uint32_t begin = at(span.begin, false);
  return {begin, std::max(at(span.end, true), begin + 1)};
}

Ref parse_query(Arena& arena, const Branch& branch, const Dialect& dialect) {
  Result<Script> script = parse(arena.text(branch.sql), dialect, arena, plain_sql);
  if (!script) {
    Diagnostic& error = script.diagnostics.back();
    error.span = source_of(error.span, branch.traces);
    error.code = Code::RenderedSyntax;
    throw Failure(error);
  }
  if (script->statements.size() != 1 || !is_query(script->statements[0])) fail({}, "the model's SQL is not one query");
  return script->statements[0];
}

class EphemeralParents {
 public:
  EphemeralParents(Arena& arena, const Dialect& dialect, const EphemeralText& text_of)
      : arena_(arena), dialect_(dialect), text_of_(text_of) {}
  std::vector<Ref> ctes;

  void add_those_of(const Branch& branch, unsigned depth) {
    constexpr unsigned deepest = 100;
    for (const Node* parent : branch.parents) {
      if (!parent->is_ephemeral() || !seen_.insert(parent).second) continue;
      if (depth == deepest)
        fail({}, fmt::format("ephemeral models nest deeper than the limit of {} levels", deepest),
             "make one of them a view");
      const NodeText& text = text_of_(*parent);
      add_those_of(text.first, depth + 1);
      const auto query = guarded(Code::Macro, [&](Diagnostics&) {
        if (text.problem) throw Failure(*text.problem);
        return parse_query(arena_, text.first, dialect_);
      });
      if (!query)
        fail({}, fmt::format("it reads the ephemeral model {}: {}", parent->name, query.diagnostics.back().message),
             query.diagnostics.back().hint);
      ctes.push_back(arena_.make(
          Cte{{arena_.text("__dbt__cte__" + parent->relation.parts[2])}, detail::all_placed(arena_, *query, {})}));
    }
  }

 private:
  Arena& arena_;
  const Dialect& dialect_;
  const EphemeralText& text_of_;
  std::unordered_set<const Node*> seen_;
};

}  // namespace

Ref parse_branch(Arena& arena, const Branch& branch, const Dialect& dialect, const EphemeralText& text_of) {
  Ref query = parse_query(arena, branch, dialect);
  if (!branch.traces.empty())
    query = rewrite(arena, query, [&](Ref node) {
      return node->span.empty() ? node : detail::placed(arena, node, source_of(node->span, branch.traces));
    });
  EphemeralParents parents(arena, dialect, text_of);
  parents.add_those_of(branch, 0);
  if (parents.ctes.empty()) return query;
  Query whole = is<Query>(query) ? *as<Query>(query) : Query{.body = query};
  parents.ctes.insert(parents.ctes.end(), whole.with.begin(), whole.with.end());
  whole.with = arena.list(parents.ctes);
  return arena.make(whole, query->span);
}

Ref parse_fragment(Arena& arena, Fragment kind, std::string_view sql, const Dialect& dialect, std::string_view what) {
  const Result<Ref> parsed = parse(kind, arena.text(sql), dialect, arena, plain_sql);
  if (!parsed) fail({}, fmt::format("cannot read {} '{}': {}", what, sql, parsed.diagnostics.back().message));
  return detail::all_placed(arena, *parsed, {});
}

std::vector<Ref> parse_statements(Arena& arena, std::string_view sql, const Dialect& dialect) {
  std::vector<Ref> statements;
  sql = arena.text(sql);
  for (StatementReader reader(sql, dialect, plain_sql); reader.next();) {
    const Result<Ref> parsed = reader.parse(arena);
    std::string_view text = sql.substr(reader.span().begin, reader.span().end - reader.span().begin);
    if (text.ends_with(';')) text.remove_suffix(1);
    // Hooks define functions and policies in forms that are not parsed. None of these can end a transaction by itself.
    const std::string_view verb = text.substr(0, text.find_first_of(" \t\r\n"));
    if (!parsed && !detail::is_listed(verb, "create alter grant revoke comment"))
      fail({}, parsed.diagnostics.back().message);
    statements.push_back(parsed ? detail::all_placed(arena, *parsed, {})
                                : arena.make(Clause{arena.list({arena.make(Keyword{text})})}));
  }
  return statements;
}

Path to_path(Arena& arena, const Relation& relation, const Adapter& adapter, const Dialect& dialect) {
  const auto parsed = parse(Fragment::Table, arena.text(relation_text(relation, adapter)), dialect, arena, plain_sql);
  if (const auto* table = parsed ? as<Table>(*parsed) : nullptr) return table->path;
  std::vector<Name> parts;
  for (std::size_t i = adapter.has_databases ? 0 : 1; i < relation.parts.size(); ++i) {
    if (!relation.parts.at(i).empty()) parts.push_back({arena.text(relation.parts.at(i)), relation.quoted.at(i)});
  }
  if (parts.empty()) fail({}, "a node or source has no name");
  return arena.path(parts);
}

}  // namespace sqlrewrite::project::dbt
