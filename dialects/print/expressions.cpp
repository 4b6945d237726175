

#include "print/printer.hpp"

namespace sqlrewrite::detail {
namespace {

Precedence above(Precedence level) { return static_cast<Precedence>(static_cast<int>(level) + 1); }

// Engines disagree on how comparisons, IS, IN and LIKE nest, and some refuse it, so one inside another gets
// parentheses.
bool is_predicate(Precedence level) { return level >= Precedence::Is && level <= Precedence::Range; }

// `x(+)` and `x.method()` cling to their operand.
bool clings(const Postfix& postfix) {
  const auto* clause = as<Clause>(postfix.clause);
  return clause != nullptr && (is<Tuple>(clause->parts.front()) || is_tight(postfix.clause));
}

}  // namespace

bool is_tight(Ref clause) {
  const Refs parts = member_of(clause, &Clause::parts);
  return parts.size() > 1 && is_any(parts.front(), &Keyword::text, ".", "[", "!", "@");
}

Precedence Printer::precedence(const Binary& binary) const {
  if (const InfixOperator* known = syntax_.find_operator(binary.op, binary.symbol)) return known->precedence;
  if (binary.op == BinaryOp::Distinct || binary.op == BinaryOp::NotDistinct) return Precedence::Is;
  return binary.op == BinaryOp::AtTimeZone ? Precedence::TimeZone : Precedence::Other;
}

Precedence Printer::precedence(Ref expression) const {
  if (is<Column, Literal, Call>(expression)) return Precedence::Atom;
  if (const auto* binary = as<Binary>(expression)) {
    // Where an arrow also makes lambdas, the engine lets it take in more on both sides than its user means.
    const bool arrow = binary->op == BinaryOp::JsonGet || binary->op == BinaryOp::JsonGetText;
    return arrow && syntax_.has(Feature::Lambdas) ? Precedence::Assignment : precedence(*binary);
  }
  if (const auto* unary = as<Unary>(expression)) {
    const PrefixOperator* known = syntax_.find_operator(unary->op, unary->symbol);
    return known != nullptr ? known->precedence : Precedence::Other;
  }
  if (is<Is, Between, In, Like>(expression)) return Precedence::Is;
  if (is<Collate>(expression)) return Precedence::Collate;
  if (is<Interval>(expression)) return Precedence::Sign;
  if (const auto* postfix = as<Postfix>(expression)) return clings(*postfix) ? Precedence::Suffix : Precedence::None;
  return is<Lambda, Alias, Select, SetOperation, Query, Values>(expression) ? Precedence::None : Precedence::Atom;
}

bool Printer::needs_parens(Ref expression, Precedence loosest) const {
  return precedence(expression) < (is_predicate(loosest) ? Precedence::Other : loosest);
}

void Printer::operand(Ref expression, Precedence loosest) {
  needs_parens(expression, loosest) ? in_parens(expression) : node(expression);
}

void Printer::infix(const Binary& binary) {
  const bool logical = binary.op == BinaryOp::And || binary.op == BinaryOp::Or;
  logical ? line(binary.right) : text(" ");
  const InfixOperator* known = syntax_.find_operator(binary.op, binary.symbol);
  const bool has_symbol =
      !binary.symbol.empty() && std::ranges::any_of(syntax_.infix_operators, [&](const InfixOperator& other) {
        return other.op == binary.op && other.spelling == binary.symbol;
      });
  text(has_symbol ? binary.symbol : known != nullptr ? known->spelling : symbol_of(binary));
  text(" ");
  operand(binary.right, above(precedence(binary)));
}

void Printer::write(const Binary& binary) {
  if (!is<Binary>(binary.left) && binary.op != BinaryOp::And && binary.op != BinaryOp::Or) {
    operand(binary.left, precedence(binary));
    return infix(binary);
  }
  const std::vector<Ref> spine = left_spine(current_);
  const auto closes_left = [&](std::size_t i) {
    return i > 0 && needs_parens(spine[i - 1], precedence(*as<Binary>(spine[i])));
  };
  group(current_->span.end, [&] {
    for (std::size_t i = 0; i < spine.size(); ++i) text_if(closes_left(i), "(");
    const Binary& innermost = *as<Binary>(spine.front());
    operand(innermost.left, precedence(innermost));
    for (std::size_t i = 0; i < spine.size() && !overflowed(); ++i) {
      text_if(closes_left(i), ")");
      infix(*as<Binary>(spine[i]));
    }
  });
}

void Printer::write(const Unary& unary) {
  const std::string_view symbol = spelling(unary.op, {"NOT", "-", "+", "~", unary.symbol});
  text(symbol);
  // Two signs in a row could start a comment or make another operator.
  const std::size_t after_symbol = out_.size();
  const Precedence level = precedence(current_);
  operand(unary.operand, level == Precedence::Other ? above(level) : level);
  const char next = after_symbol < out_.size() ? out_[after_symbol] : ' ';
  const bool apart =
      is_letter(next) || is_digit(next) || std::string_view("(\"'`[_.").find(next) != std::string_view::npos;
  if (is_letter(symbol.back()) || unary.op == UnaryOp::Other || !apart) {
    out_.insert(after_symbol, " ");
    if (line_start_ > after_symbol) ++line_start_;
  }
}

void Printer::write(const Is& test) {
  const bool is_taken_apart = syntax_.has(Feature::TightIs) && precedence(test.operand) == Precedence::Other;
  is_taken_apart ? in_parens(test.operand) : operand(test.operand, Precedence::Is);
  text(test.negated ? " IS NOT " : " IS ");
  text(spelling(test.value, {"NULL", "TRUE", "FALSE", "UNKNOWN"}));
}

void Printer::write(const Between& between) {
  operand(between.operand, Precedence::Range);
  text(between.negated ? " NOT BETWEEN " : " BETWEEN ");
  text_if(between.symmetric, "SYMMETRIC ");
  operand(between.low, Precedence::Range);
  text(" AND ");
  operand(between.high, Precedence::Range);
}

void Printer::write(const In& in) {
  operand(in.operand, Precedence::Range);
  text_if(in.global, " GLOBAL");
  text(in.negated ? " NOT IN " : " IN ");
  operand(in.set, Precedence::Range);
}

void Printer::write(const Like& like) {
  operand(like.operand, Precedence::Range);
  text(like.negated ? " NOT " : " ");
  text(spelling(like.op, {"LIKE", "ILIKE", "SIMILAR TO", syntax_.regexp_operator, "GLOB", "MATCH"}));
  text(" ");
  operand(like.pattern, Precedence::Range);
  if (like.escape == nullptr) return;
  text(" ESCAPE ");
  operand(like.escape, Precedence::Range);
}

void Printer::write(const Quantified& quantified) {
  text(quantified.all ? "ALL " : "ANY ");
  is<Tuple, Subquery, Paren>(quantified.operand) || is_call(quantified.operand, "UNNEST")
      ? node(quantified.operand)
      : in_parens(quantified.operand);
}

void Printer::collation(Ref named) {
  text_if(named != nullptr, " COLLATE ");
  is<Column>(named) ? path(as<Column>(named)->path, true) : node(named);
}

void Printer::write(const Collate& collate) {
  operand(collate.operand, Precedence::Collate);
  collation(collate.collation);
}

void Printer::write(const Postfix& postfix) {
  // MySQL's `!a` is printed as `NOT a`, which binds more loosely.
  is<Unary>(postfix.operand) ? operand(postfix.operand, Precedence::Range) : node(postfix.operand);
  optional(clings(postfix) ? "" : " ", postfix.clause);
}

void Printer::write(const Column& column) { path(column.path); }

void Printer::write(const Star& star) {
  if (star.operand != nullptr) operand(star.operand, Precedence::Suffix);
  path(star.qualifier);
  text(star.operand != nullptr || !star.qualifier.empty() ? ".*" : "*");
  const auto modifier = [&](std::string_view keyword, Refs items) {
    if (items.empty()) return;
    text(" ");
    text(keyword);
    bracketed(" (", items, ")");
  };
  // Snowflake's ILIKE filter comes before the other modifiers, and ClickHouse's APPLY after them.
  const bool filter_first = !star.clauses.empty() && starts_with(star.clauses.front(), "ILIKE");
  if (filter_first) spaced(star.clauses);
  modifier(syntax_.star_except, star.except);
  modifier("REPLACE", star.replace);
  modifier("RENAME", star.rename);
  if (!filter_first) spaced(star.clauses);
}

void Printer::write(const Parameter& parameter) { text(parameter.text); }

void Printer::write(const Macro& macro) {
  text(macro.braced ? "@{" : "@");
  text(macro.name);
  text_if(macro.braced, "}");
  if (macro.called) bracketed("(", macro.arguments, ")");
  text_if(!macro.body.empty(), " ");
  // In `@LIMIT(condition) 10` the macro stands for the keyword.
  const auto* limit = macro.body.empty() ? nullptr : as<Limit>(macro.body.front());
  limit != nullptr ? node(limit->count) : inline_list(macro.body);
}

void Printer::write(const Keyword& keyword) { text(keyword.text); }

void Printer::write(const Clause& clause) {
  if (starts_with(current_, "'")) return string(sqlrewrite::print(clause.parts.back(), dialect_), false);
  const bool tight = is_tight(current_);
  bool glued = true;
  for (const Ref part : clause.parts) {
    const std::string_view word = member_of(part, &Keyword::text);
    text_if(!glued && word != "," && word != "." && word != ";", " ");
    node(part);
    glued = tight || word == ".";
  }
}

void Printer::write(const Sequence& sequence) { inline_list(sequence.items); }

void Printer::write(const Paren& paren) { in_parens(paren.operand); }

void Printer::write(const Tuple& tuple) { bracketed("(", tuple.items, ")"); }

void Printer::write(const When& when) {
  text("WHEN ");
  indented([&] { node(when.condition); });
  optional(" THEN ", when.result);
}

void Printer::write(const Case& choice) {
  group(current_->span.end, [&] {
    text("CASE");
    optional(" ", choice.subject);
    indented([&] {
      for (const Ref when : choice.whens) on_line(when);
      on_line(choice.otherwise, "ELSE ");
    });
    line(current_->span.end);
    text("END");
  });
}

void Printer::write(const Cast& cast) {
  const auto* type = as<Type>(cast.type);
  const auto* literal = as<Literal>(cast.operand);
  if (cast.form == CastForm::Prefix && !cast.safe && type != nullptr && literal != nullptr &&
      (syntax_.literal_types.contains(type->name) ||
       (syntax_.has(Feature::AnyTypedLiteral) && type->name != "ARRAY"))) {
    node(cast.type);
    return optional(" ", cast.operand);
  }
  if (cast.form == CastForm::Colons && !cast.safe && cast.clauses.empty() &&
      (syntax_.has(Feature::ColonCast) || !source_.empty())) {
    operand(cast.operand, Precedence::Suffix);
    return optional("::", cast.type);
  }
  text(cast.safe ? syntax_.safe_cast : "CAST");
  optional("(", cast.operand);
  optional(" AS ", cast.type);
  spaced(cast.clauses);
  text(")");
}

void Printer::type_arguments(const Type& type, std::string_view opening) {
  text(opening);
  for (const Ref& argument : type.arguments) {
    text_if(&argument != type.arguments.data(), ", ");
    const auto* field = as<ColumnDef>(argument);
    if (field == nullptr || field->name.empty() ||
        !(syntax_.has(Feature::ColonFields) || name_quote_ == syntax_.ddl_name_quote)) {
      node(argument);
      continue;
    }
    name(field->name);
    ColumnDef rest = *field;
    rest.name = {};
    text(": ");
    write(rest);
  }
  text(opening.ends_with('<') ? ">" : ")");
}

void Printer::write(const Type& type) {
  const bool nested = !type.arguments.empty();
  if (nested && type.name == "ARRAY" && (syntax_.array_type.empty() || type.arguments.size() > 1)) {
    node(type.arguments[0]);
    text("[");
    if (type.arguments.size() > 1) node(type.arguments[1]);
    text("]");
  } else if (nested && name_quote_ == syntax_.ddl_name_quote &&
             (type.name == "ARRAY" || type.name == "STRUCT" || type.name == "MAP")) {
    // DDL that has Hive's quotes has its types too.
    text(type.name);
    type_arguments(type, "<");
  } else if (nested && (type.name == "ARRAY" || type.name == "STRUCT" || type.name == "MAP")) {
    type_arguments(type, type.name == "ARRAY" ? syntax_.array_type
                         : type.name == "MAP" ? syntax_.map_type
                                              : syntax_.struct_type);
  } else {
    path(type.user_type, true);
    text(syntax_.has(Feature::CaseSensitiveTypes) ? std::string(type.name) : upper(type.name));
    // `INTERVAL DAY TO SECOND(3)`, but `TIMESTAMP(3) WITH TIME ZONE`.
    const bool arguments_last = equal_ignoring_case(type.name, "INTERVAL");
    if (nested && !arguments_last) type_arguments(type, equal_ignoring_case(type.name, "RANGE") ? "<" : "(");
    text_if(!type.suffix.empty(), " ");
    text(type.suffix);
    if (nested && arguments_last) type_arguments(type, "(");
  }
  spaced(type.clauses);
}

// Inside the parentheses, the words need an expression to follow.
bool Printer::has_nulls_inside(const Call& call) const {
  return call.nulls != NullTreatment::Default && syntax_.has(Feature::NullsInsideCall) && !call.arguments.empty() &&
         !is<Select, SetOperation, Query, Values, NamedArgument>(call.arguments.back());
}

void Printer::call_arguments(const Call& call) {
  if (call.form == CallForm::Keywords) {
    const bool overlay = equal_ignoring_case(call.name.back().text, "OVERLAY");
    const bool position = equal_ignoring_case(call.name.back().text, "POSITION");
    for (std::size_t i = 0; i < call.arguments.size(); ++i) {
      text(i == 0     ? "("
           : position ? " IN "
                      : spelling(std::min<std::size_t>(overlay ? i - 1 : i, 2), {" PLACING ", " FROM ", " FOR "}));
      position ? operand(call.arguments[i], Precedence::Range) : node(call.arguments[i]);
    }
    return text(")");
  }
  const bool nulls_inside = has_nulls_inside(call);
  if (!nulls_inside && !call.distinct && call.order_by.empty() && call.clauses.empty()) {
    return bracketed("(", call.arguments, ")");
  }
  text(call.distinct ? "(DISTINCT " : "(");
  inline_list(call.arguments);
  const auto nulls = [&] { text_if(nulls_inside, spelling(call.nulls, {"", " IGNORE NULLS", " RESPECT NULLS"})); };
  if (!syntax_.has(Feature::NullsAfterOrder)) nulls();
  text_if(!call.order_by.empty(), call.arguments.empty() ? "ORDER BY " : " ORDER BY ");
  inline_list(call.order_by);
  if (syntax_.has(Feature::NullsAfterOrder)) nulls();
  spaced(call.clauses);
  text(")");
}

void Printer::write(const Call& call) {
  path(call.name, true);
  if (call.form == CallForm::Bare) return;
  node(call.parameters);
  call_arguments(call);
  if (!call.within_group.empty()) {
    text(" WITHIN GROUP (ORDER BY ");
    inline_list(call.within_group);
    text(")");
  }
  optional(" FILTER (WHERE ", call.filter);
  text_if(call.filter != nullptr, ")");
  text_if(!has_nulls_inside(call), spelling(call.nulls, {"", " IGNORE NULLS", " RESPECT NULLS"}));
  optional(" OVER ", call.over);
}

void Printer::write(const NamedArgument& argument) {
  name(argument.name, true);
  text(" ");
  text(argument.symbol);
  optional(" ", argument.value);
}

void Printer::write(const Lambda& lambda) {
  const bool parens = !lambda.keyword && lambda.parameters.size() != 1;
  text(lambda.keyword ? "LAMBDA " : parens ? "(" : "");
  inline_list(lambda.parameters);
  optional(lambda.keyword ? ": " : parens ? ") -> " : " -> ", lambda.body);
}

void Printer::write(const Extract& extract) {
  optional("EXTRACT(", extract.part);
  optional(" FROM ", extract.operand);
  text(")");
}

void Printer::write(const Trim& trim) {
  text(spelling(trim.side, {"TRIM(BOTH", "TRIM(LEADING", "TRIM(TRAILING"}));
  optional(" ", trim.characters);
  optional(" FROM ", trim.operand);
  text(")");
}

void Printer::write(const Interval& interval) {
  text("INTERVAL ");
  const bool bare =
      is<Literal, Paren, Subquery, Macro, Parameter>(interval.value) ||
      (is<Literal>(member_of(interval.value, &Unary::operand)) && syntax_.has(Feature::SignedIntervals)) ||
      (syntax_.has(Feature::IntervalExpressions) && !needs_parens(interval.value, Precedence::Add));
  bare ? node(interval.value) : in_parens(interval.value);
  text_if(!interval.unit.empty(), " ");
  text(interval.unit);
  spaced(interval.rest);
}

void Printer::write(const Array& array) { bracketed(array.keyword ? "ARRAY[" : "[", array.items, "]"); }

void Printer::write(const Entry& entry) {
  node(entry.key);
  optional(": ", entry.value);
}

void Printer::write(const Braces& braces) { bracketed(braces.map ? "MAP {" : "{", braces.entries, "}"); }

void Printer::write(const Construct& construct) {
  node(construct.type);
  node(construct.values);
}

void Printer::write(const Comprehension& comprehension) {
  optional("[", comprehension.element);
  text(" FOR ");
  inline_list(comprehension.variables);
  optional(" IN ", comprehension.source);
  optional(" IF ", comprehension.condition);
  text("]");
}

void Printer::write(const Slice& slice) {
  // A parameter's own colon must not join the slice's.
  const auto after_colon = [&](Ref bound) {
    text(bound != nullptr && contains(bound, [](Ref part) { return is<Parameter>(part); }) ? ": " : ":");
    node(bound);
  };
  node(slice.from);
  after_colon(slice.to);
  if (slice.step == nullptr) return;
  text_if(slice.to == nullptr, " ");
  after_colon(slice.step);
}

void Printer::write(const Subscript& subscript) {
  // After `x::T` a bracket would be read as part of the type.
  is_any(subscript.operand, &Cast::form, CastForm::Colons) && syntax_.has(Feature::SuffixArrays)
      ? in_parens(subscript.operand)
      : operand(subscript.operand, Precedence::Suffix);
  optional("[", subscript.index);
  text("]");
}

void Printer::write(const Field& field) {
  const bool position = !field.name.quoted && std::ranges::all_of(field.name.text, is_digit);
  // `a.b` would be a column of the table `a`, and `@@a.b` one variable.
  const bool joins =
      (is<Column>(field.operand) && !position) || member_of(field.operand, &Parameter::text).starts_with("@@");
  joins && !field.colon ? in_parens(field.operand) : operand(field.operand, Precedence::Suffix);
  text(field.colon ? ":" : ".");
  if (position) return text(field.name.text);
  // The keys of semi-structured data keep their case, so they are never folded into quotes.
  if (syntax_.has(Feature::ColonPaths) && !field.name.quoted && !is_plain(field.name.text)) {
    return name({field.name.text, true});
  }
  name(field.name, syntax_.has(Feature::ColonPaths));
}

void Printer::write(const Alias& alias) {
  node(alias.value);
  text(" AS ");
  name(alias.name);
  if (!alias.columns.empty()) bracketed("(", alias.columns, ")");
}

}  // namespace sqlrewrite::detail
