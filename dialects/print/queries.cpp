

#include "facts/typing.hpp"
#include "print/printer.hpp"

namespace sqlrewrite::detail {
namespace {

// `INNER HASH JOIN`, but `ASOF LEFT JOIN`.
bool follows_join_kind(Ref modifier) {
  return std::ranges::any_of(std::initializer_list<std::string_view>{"HASH", "LOOP", "MERGE", "REMOTE", "DIRECTED"},
                             [&](std::string_view word) { return starts_with(modifier, word); });
}

}  // namespace

void Printer::write(const Subquery& subquery) { in_parens(subquery.query); }

void Printer::write(const Exists& exists) {
  text("EXISTS ");
  in_parens(exists.query);
}

void Printer::write(const Order& order) {
  node(order.key);
  text(spelling(order.direction, {"", " ASC", " DESC"}));
  const bool operator_first = !order.clauses.empty() && starts_with(order.clauses.front(), "USING");
  if (operator_first) spaced(order.clauses);
  text(spelling(order.nulls, {"", " NULLS FIRST", " NULLS LAST"}));
  if (!operator_first) spaced(order.clauses);
}

void Printer::write(const FrameBound& bound) {
  if (bound.kind == BoundKind::CurrentRow) return text("CURRENT ROW");
  bound.offset != nullptr ? operand(bound.offset, Precedence::Range) : text("UNBOUNDED");
  text(bound.kind == BoundKind::Preceding ? " PRECEDING" : " FOLLOWING");
}

void Printer::write(const Frame& frame) {
  text(spelling(frame.unit, {"ROWS", "RANGE", "GROUPS"}));
  optional(frame.end != nullptr ? " BETWEEN " : " ", frame.start);
  optional(" AND ", frame.end);
  spaced(frame.clauses);
}

void Printer::write(const Window& window) {
  if (window.bare) return name(window.base);
  group(current_->span.end, [&] {
    text("(");
    name(window.base);
    bool first = window.base.empty();
    const auto part = [&](std::string_view keyword, Refs items) {
      if (items.empty() || items.front() == nullptr) return;
      line(items.front(), first ? "" : " ");
      first = false;
      text(keyword);
      inline_list(items);
    };
    indented([&] {
      part("PARTITION BY ", window.partition_by);
      part("ORDER BY ", window.order_by);
      part("", Refs(&window.frame, 1));
    });
    line(current_->span.end, "");
    text(")");
  });
}

void Printer::write(const Table& table) { path(table.path); }

void Printer::write(const Source& source) {
  text_if(source.lateral, "LATERAL ");
  is<Select, SetOperation, Query, Values, Joined>(source.relation) ? in_parens(source.relation) : node(source.relation);
  clauses_at(source.clauses, Place::BeforeAlias, false);
  text_if(source.ordinality, " WITH ORDINALITY");
  text_if(!source.alias.empty() || !source.columns.empty(), " AS ");
  name(source.alias);
  if (!source.columns.empty()) bracketed("(", source.columns, ")");
  clauses_at(source.clauses, Place::AfterAlias, false);
  clauses_at(source.clauses, Place::Other, false);
}

void Printer::write(const TableOperator& applied) {
  node(applied.input);
  on_line(applied.clause);
}

void Printer::join_keywords(const Join& join) {
  const auto modifiers = [&](bool after_kind) {
    for (const Ref modifier : join.modifiers) {
      if (follows_join_kind(modifier) != after_kind) continue;
      node(modifier);
      text(" ");
    }
  };
  modifiers(false);
  if (!join.modifiers.empty() && starts_with(join.modifiers.front(), "STRAIGHT_JOIN")) return;
  text_if(join.natural, "NATURAL ");
  const bool bare_semi = syntax_.has(Feature::BareSemiJoin);
  text(spelling(join.kind,
                {std::ranges::any_of(join.modifiers, follows_join_kind) ? "INNER " : "", "LEFT ", "RIGHT ",
                 "FULL OUTER ", "CROSS ", bare_semi ? "SEMI " : "LEFT SEMI ", bare_semi ? "ANTI " : "LEFT ANTI ",
                 "RIGHT SEMI ", "RIGHT ANTI ", "POSITIONAL ", "CROSS ", "OUTER ", "", "", "ARRAY ", "LEFT ARRAY "}));
  modifiers(true);
  text(join.kind == JoinKind::CrossApply || join.kind == JoinKind::OuterApply ? "APPLY " : "JOIN ");
}

void Printer::write(const Join& join) {
  const auto* view = as<Source>(join.source);
  if (view != nullptr && (join.kind == JoinKind::LateralView || join.kind == JoinKind::OuterLateralView)) {
    optional(join.kind == JoinKind::LateralView ? "LATERAL VIEW " : "LATERAL VIEW OUTER ", view->relation);
    text_if(!view->alias.empty(), " ");
    name(view->alias);
    text_if(!view->columns.empty(), " AS ");
    return inline_list(view->columns);
  }
  join_keywords(join);
  is<Joined>(join.source) ? in_parens(join.source) : node(join.source);
  spaced(join.clauses);
  if (join.on != nullptr) {
    group(join.on->span.end, [&] { indented([&] { on_line(join.on, "ON "); }); });
  }
  if (!join.using_columns.empty()) bracketed(" USING (", join.using_columns, ")");
}

void Printer::write(const Joined& joined) {
  node(joined.first);
  for (const Ref join : joined.joins) {
    if (overflowed()) return;
    on_line(join);
  }
}

void Printer::write(const Grouping& grouping) {
  if (grouping.kind == GroupingKind::Distinct) {
    text("DISTINCT ");
    return inline_list(grouping.items);
  }
  bracketed(spelling(grouping.kind, {"ROLLUP (", "CUBE (", "GROUPING SETS ("}), grouping.items, ")");
}

void Printer::write(const NamedWindow& named) {
  name(named.name);
  if (!member_of(named.window, &Window::bare)) return optional(" AS ", named.window);
  bracketed(" AS (", Refs(&named.window, 1), ")");
}

void Printer::top(Ref limit_node) {
  const auto* limit = as<Limit>(limit_node);
  if (limit == nullptr) return;
  text(" TOP ");
  is<Literal, Paren, Subquery>(limit->count) ? node(limit->count) : in_parens(limit->count);
  text_if(limit->percent, " PERCENT");
  text_if(limit->with_ties, " WITH TIES");
}

void Printer::write(const Limit& limit) {
  const bool with_ties = limit.with_ties && limit.count != nullptr;
  if (syntax_.limit_form == LimitForm::Top || (with_ties && !syntax_.has(Feature::LimitWithTies))) {
    if (limit.offset != nullptr || syntax_.limit_form == LimitForm::Top) {
      limit.offset != nullptr ? optional("OFFSET ", limit.offset) : text("OFFSET 0");
      text(limit.count != nullptr ? " ROWS " : " ROWS");
    }
    if (limit.count == nullptr) return;
    text("FETCH FIRST ");
    operand(limit.count, Precedence::Suffix);
    text_if(limit.percent, " PERCENT");
    return text(limit.with_ties ? " ROWS WITH TIES" : " ROWS ONLY");
  }
  if (limit.count == nullptr && syntax_.no_limit.empty()) {
    return limit.offset != nullptr ? optional("OFFSET ", limit.offset) : text("LIMIT ALL");
  }
  const bool offset_first = syntax_.limit_form == LimitForm::OffsetLimit && limit.offset != nullptr;
  if (offset_first) optional("OFFSET ", limit.offset);
  text(offset_first ? " LIMIT " : "LIMIT ");
  limit.count != nullptr ? node(limit.count) : text(syntax_.no_limit);
  text_if(limit.percent, " PERCENT");
  if (!offset_first) optional(" OFFSET ", limit.offset);
  text_if(with_ties, " WITH TIES");
}

void Printer::write(const Select& select) {
  text("SELECT");
  // A hint counts only straight after SELECT.
  while (!comments_.empty() && comments_.front().text.starts_with("/*+") && !select.items.empty() &&
         comments_.front().span.begin < select.items.front()->span.begin) {
    text(" ");
    text(comments_.front().text);
    comments_ = comments_.subspan(1);
  }
  text_if(select.distinct || !select.distinct_on.empty(), " DISTINCT");
  if (!select.distinct_on.empty()) bracketed(" ON (", select.distinct_on, ")");
  top(select.top);
  clauses_at(select.clauses, Place::AfterSelect, false);
  const auto items = [&] { indented([&] { lines(select.items, " "); }); };
  select.items.size() == 1 ? group(select.items.front()->span.end, items) : items();
  clauses_at(select.clauses, Place::AfterItems, true);
  if (select.from.size() == 1) {
    on_line(select.from.front(), "FROM ");
  } else {
    section("FROM", select.from);
  }
  clauses_at(select.clauses, Place::AfterFrom, true);
  section("WHERE", select.where);
  clauses_at(select.clauses, Place::AfterWhere, true);
  section("GROUP BY", select.group_by);
  clauses_at(select.clauses, Place::AfterGroup, false);
  section("HAVING", select.having);
  if (syntax_.has(Feature::QualifyBeforeWindow)) section("QUALIFY", select.qualify);
  section("WINDOW", select.windows);
  if (!syntax_.has(Feature::QualifyBeforeWindow)) section("QUALIFY", select.qualify);
  clauses_at(select.clauses, Place::AfterQualify, true);
  clauses_at(select.clauses, Place::Other, true);
}

void Printer::set_operand(Ref query, bool binds_too_loosely) {
  binds_too_loosely || is<Query>(query) ? in_parens(query) : node(query);
}

void Printer::write(const SetOperation& /*operation*/) {
  const auto strength = [&](Ref query) {
    const auto* operation = as<SetOperation>(query);
    if (operation == nullptr) return 2;
    return operation->op == SetOp::Intersect && !syntax_.has(Feature::FlatSetOperators) ? 1 : 0;
  };
  const std::vector<Ref> spine = left_spine(current_);
  const auto closes_left = [&](std::size_t i) { return i > 0 && strength(spine[i - 1]) < strength(spine[i]); };
  for (std::size_t i = 0; i < spine.size(); ++i) text_if(closes_left(i), "(");
  set_operand(as<SetOperation>(spine.front())->left, false);
  for (std::size_t i = 0; i < spine.size() && !overflowed(); ++i) {
    const SetOperation& operation = *as<SetOperation>(spine[i]);
    text_if(closes_left(i), ")");
    // A comment with no room for the operator before it stood before the operator.
    line(operation.left->span.end + static_cast<std::uint32_t>(sizeof("UNION")));
    text(spelling(operation.kept, {"", "FULL OUTER ", "LEFT OUTER ", "INNER "}));
    text(spelling(operation.op, {"UNION", "INTERSECT", "EXCEPT"}));
    text(operation.all ? " ALL" : syntax_.has(Feature::ExplicitSetDistinct) ? " DISTINCT" : "");
    text_if(operation.by_name, " BY NAME");
    if (!operation.columns.empty()) bracketed(" ON (", operation.columns, ")");
    line(operation.right);
    set_operand(operation.right, strength(operation.right) <= strength(spine[i]));
  }
}

void Printer::write(const Values& values) {
  text("VALUES");
  const bool row_keyword = syntax_.has(Feature::RowValues) && current_ != inserted_rows_;
  group(current_->span.end, [&] {
    indented([&] {
      for (const Ref& row : values.rows) {
        if (overflowed()) return;
        text_if(&row != values.rows.data(), ",");
        on_line(row, row_keyword && is<Tuple>(row) ? "ROW" : "");
      }
    });
  });
}

void Printer::write(const Cte& cte) {
  name(cte.name);
  if (!cte.columns.empty()) bracketed("(", cte.columns, ")");
  clauses_at(cte.clauses, Place::BeforeAlias, false);
  text(spelling(cte.materialized, {" AS ", " AS MATERIALIZED ", " AS NOT MATERIALIZED "}));
  in_parens(cte.query, true);
  clauses_at(cte.clauses, Place::Other, false);
}

void Printer::write(const Query& query) {
  for (const Ref& cte : query.with) {
    if (overflowed()) return;
    if (&cte != query.with.data()) {
      text(",");
      line(cte);
    } else if (member_of(cte, &Macro::body).empty()) {
      text(query.recursive && dialect_.typing().scoping.recursive_word != RecursiveWord::Absent ? "WITH RECURSIVE "
                                                                                                : "WITH ");
    }
    node(cte);
  }
  if (!query.with.empty()) line(query.body);
  // An inner WITH, ORDER BY or LIMIT must not run into the outer one.
  const auto* inner = as<Query>(query.body);
  const bool adds_only_with = query.order_by.empty() && query.limit == nullptr && query.clauses.empty();
  inner != nullptr && !(adds_only_with && inner->with.empty()) ? in_parens(query.body) : node(query.body);
  section("ORDER BY", query.order_by);
  clauses_at(query.clauses, Place::AfterOrder, true);
  on_line(query.limit);
  clauses_at(query.clauses, Place::AfterLimit, true);
  clauses_at(query.clauses, Place::Other, true);
}

}  // namespace sqlrewrite::detail
