// Snowflake's FLATTEN of an array and SPLIT_TO_TABLE, as the UNNEST that unnest.cpp places for any target.
//
//     LATERAL FLATTEN(INPUT => a) AS f    becomes    UNNEST(a) AS f (value) WITH OFFSET AS index
#include <algorithm>
#include <array>

#include "text.hpp"
#include "translate/steps.hpp"

namespace sqlrewrite::detail::translation {
namespace {

/// The call in `FLATTEN(...)` or `TABLE(FLATTEN(...))`; null for any other item of FROM.
Ref flattening_call(Ref item) {
  Ref call = is<Source>(item) ? as<Source>(item)->relation : nullptr;
  if (is_call(call, "table") && as<Call>(call)->arguments.size() == 1) call = as<Call>(call)->arguments[0];
  return is_call(call, "flatten") || is_call(call, "split_to_table") ? call : nullptr;
}

/// Rewrites the FLATTENs of one block.
class Flattener {
 public:
  Flattener(Context& context, const Annotations& annotations, QueryBlock& block)
      : context_(context), sql_(context.arena, context.from), annotations_(annotations), block_(block) {}

  Ref run() {
    std::vector<Ref> from;
    for (const Ref item : block_.select.from) {
      const auto* joined = as<Joined>(item);
      std::vector<Ref> joins;
      Ref first = joined != nullptr ? joined->first : item;
      if (flattening_call(first) != nullptr) {
        const Unnested unnested = unnest(first, from.empty());
        first = unnested.source;
        if (unnested.outer) {
          joins.push_back(context_.make(Join{JoinKind::Left, first, sql_.boolean(true)}));
          first = from.back();
          from.pop_back();
          if (const auto* earlier = as<Joined>(first)) {
            joins.insert(joins.begin(), earlier->joins.begin(), earlier->joins.end());
            first = earlier->first;
          }
        }
      }
      for (const Ref link : joined != nullptr ? joined->joins : Refs{}) joins.push_back(rejoined(link));
      from.push_back(joins.empty() ? first : context_.make(Joined{first, context_.arena.list(joins)}));
    }
    block_.select.from = context_.arena.list(from);
    block_.select.where = sql_.chain(BinaryOp::And, {block_.select.where, present_});
    return make_block(context_, block_);
  }

 private:
  struct Unnested {
    Ref source{};
    bool outer = false;
  };

  Ref rejoined(Ref link) {
    const auto* original = as<Join>(link);
    if (original == nullptr) return link;
    if (flattening_call(original->source) == nullptr) {
      if (present_ != nullptr && (original->kind == JoinKind::Right || original->kind == JoinKind::Full))
        context_.refuse(link, "this join after FLATTEN");
      return link;
    }
    Join join = *original;
    if ((join.kind != JoinKind::Inner && join.kind != JoinKind::Cross) || join.on != nullptr)
      context_.refuse(link, "an outer or conditional join with FLATTEN");
    const Unnested unnested = unnest(join.source, false);
    join.source = unnested.source;
    join.kind = unnested.outer ? JoinKind::Left : JoinKind::Cross;
    join.on = unnested.outer ? sql_.boolean(true) : nullptr;
    return context_.make(join, link->span);
  }

  /// Gives the array, and sets `outer`.
  Ref flattened_array(Ref node, bool& outer) const {
    const Refs arguments = as<Call>(node)->arguments;
    if (is_call(node, "split_to_table"))
      return context_.make(Call{context_.arena.path({Name{"SPLIT"}}), arguments}, node->span);
    Ref array = nullptr;
    for (const Ref argument : arguments) {
      const auto* named = as<NamedArgument>(argument);
      const std::string name = named != nullptr ? detail::lower(named->name.text) : array == nullptr ? "input" : "";
      const Ref value = named != nullptr ? named->value : argument;
      const LiteralKind kind = is<Literal>(value) ? as<Literal>(value)->kind : LiteralKind::Null;
      const std::string text = detail::lower(string_value(value).value_or("?"));
      const bool changes_nothing = ((name == "outer" || name == "recursive") && kind == LiteralKind::False) ||
                                   (name == "mode" && (text == "array" || text == "both")) ||
                                   (name == "path" && text.empty());
      if (name == "input") {
        array = value;
      } else if (name == "outer" && kind == LiteralKind::True) {
        outer = true;
      } else if (!changes_nothing) {
        context_.refuse(argument, "this argument of FLATTEN");
      }
    }
    if (array == nullptr || (!is_constructor(array) && !is_call(array, "array_generate_range") &&
                             annotations_.type_of(array).kind != TypeKind::Array)) {
      context_.refuse(node, "FLATTEN", "its input is not known to be an array, and a variant may hold an object",
                      schema_hint);
    }
    return array;
  }

  static bool is_constructor(Ref array) { return is<Array>(array) || is_call(array, "array_construct"); }

  /// The first reference in the block that may mean this column of the source called `alias`; else null.
  Ref reference_to(const Name& alias, const Name& name) const {
    Ref found = nullptr;
    walk(block_.node, [&](Ref node) {
      const auto* column = as<Column>(node);
      if (found == nullptr && column != nullptr && context_.from.same_name(column->path.back(), name) &&
          (column->path.size() == 1 || context_.from.same_name(column->path[0], alias))) {
        found = node;
      }
      return true;
    });
    return found;
  }

  void check_columns(Ref call, const Name& alias) const {
    for (const Ref item : block_.select.items) {
      const auto* star = as<Star>(item);
      if (star != nullptr && (star->qualifier.empty() || context_.from.same_name(star->qualifier.back(), alias)))
        context_.refuse(item, "* beside FLATTEN", "only its VALUE and INDEX have a counterpart", "name the columns");
    }
    constexpr std::array<std::string_view, 4> others{"seq", "key", "path", "this"};
    for (const std::string_view name : std::span(others).first(is_call(call, "flatten") ? others.size() : 1)) {
      if (const Ref reference = reference_to(alias, {name}))
        context_.refuse(reference, "this column of FLATTEN", "only its VALUE and INDEX have a counterpart");
    }
  }

  Unnested unnest(Ref item, bool is_first) {
    const Ref call = flattening_call(item);
    const Source& original = *as<Source>(item);
    if (!original.columns.empty() || !original.clauses.empty()) context_.refuse(item, "this form of FLATTEN");
    bool outer = false;
    const Ref array = flattened_array(call, outer);
    if (outer && (is_first || is_constructor(array))) context_.refuse(call, "this FLATTEN with OUTER");
    const Name alias = original.alias.empty() ? context_.fresh("f") : original.alias;
    check_columns(call, alias);
    // A NULL given to a constructor leaves a gap in the array, which FLATTEN passes over.
    if (is_constructor(array))
      present_ = sql_.chain(BinaryOp::And, {present_, sql_.is_not_null(sql_.column(alias, {"value"}))});

    Arena& arena = context_.arena;
    Source source{context_.make(Call{arena.path({Name{"UNNEST"}}), arena.list({array})}, call->span), alias};
    std::vector<Ref> columns{context_.make(ColumnDef{{"value"}})};
    if (reference_to(alias, {"index"}) != nullptr) {
      source.ordinality = is_call(call, "split_to_table");
      if (source.ordinality) columns.push_back(context_.make(ColumnDef{{"index"}}));
      if (!source.ordinality)
        source.clauses = arena.list({sql_.clause("WITH OFFSET AS {}", {sql_.column({"index"})}, Place::AfterAlias,
                                                 ClauseEffect::KeepsColumns)});
    }
    source.columns = arena.list(columns);
    return {context_.make(source, item->span), outer};
  }

  Context& context_;
  /// The tree is still the source's.
  const Quoter sql_;
  const Annotations& annotations_;
  QueryBlock& block_;
  /// That no element is a gap.
  Ref present_{};
};

}  // namespace

Ref unnest_flattens(Context& context, Ref tree) {
  const auto is_flatten = [](Ref node) { return flattening_call(node) != nullptr; };
  if (context.source.unnest != UnnestForm::Flatten || !contains(tree, is_flatten)) return tree;
  const Annotations annotations = annotate(tree, context.from, context.catalog);
  tree = rewrite_blocks(context, tree, [&](QueryBlock& block) {
    return std::ranges::any_of(sources_of(block.select.from), is_flatten) ? Flattener(context, annotations, block).run()
                                                                          : nullptr;
  });
  walk(tree, [&](Ref node) {
    if (is_flatten(node)) context.refuse(node, "FLATTEN in this place");
    return true;
  });
  return tree;
}

}  // namespace sqlrewrite::detail::translation
