#include "schema/conversion.hpp"

#include <algorithm>
#include <limits>

#include "schema/user_types.hpp"
#include "script/engine_sql.hpp"
#include "text.hpp"

namespace sqlrewrite::detail {
namespace {

constexpr std::int64_t microseconds = 6;

/// The zoneless timestamp by way of which a date or time passes to or from a zoned one; else Unknown.
DataType utc_stopover(const DataType& from, const DataType& to, const Dialect& dialect) {
  const bool needed = (from.kind == TypeKind::Date && to.kind == TypeKind::TimestampTz) ||
                      (from.kind == TypeKind::TimestampTz && (to.kind == TypeKind::Date || to.kind == TypeKind::Time));
  if (!needed || dialect.types().zone_argument) return {};
  return make_type(TypeKind::Timestamp, dialect, std::max(microseconds, from.size.value_or(0)));
}

/// The text type like `type` that cuts no value short.
DataType unbounded(const DataType& type, const Dialect& dialect) {
  DataType text = make_type(TypeKind::Text, dialect);
  if (is_text(type.kind)) text.qualifier = type.qualifier;
  text.nullable = type.nullable;
  return text;
}

bool holds_instant(const DataType& type) {
  return type.kind == TypeKind::TimestampTz || std::any_of(type.fields.begin(), type.fields.end(),
                                                           [](const auto& field) { return holds_instant(field.type); });
}

DataType holding_null(DataType type) {
  if (!is_nested(type.kind)) type.nullable = true;
  type.low_cardinality = false;
  return type;
}

}  // namespace

Ref ValueConverter::convert(Ref value, const DataType& from, const DataType& to) {
  if (Ref converted = by_definition(value, from, to)) return converted;
  if (nested_alike(from, to)) return nested(value, from, to);
  const ValueVerdict verdict = judge_values(from, to, sql_.dialect());
  if (verdict.fate == ValueFate::Same) return value;
  if (find_cast(from, to, sql_.dialect()) == nullptr) return cast(sql_.null(), to);
  if (verdict.total) return strict(value, from, to);
  // A type that excludes NULL then stops the statement, where a default would pass for a value.
  Ref converted = safe(value, holding_null(from), holding_null(to));
  return to.nullable ? converted : cast(converted, to);
}

/// For domains, composites, and arrays of a user's types. Null for any other pair.
Ref ValueConverter::by_definition(Ref value, const DataType& from, const DataType& to) {
  const Dialect& dialect = sql_.dialect();
  if (!holds_user_type(from, dialect) && !holds_user_type(to, dialect)) return nullptr;
  const ValueVerdict verdict = judge_all_values(from, to, dialect);
  if (verdict.fate == ValueFate::Same) return value;
  const DataType source = without_domains(from);
  const DataType target = without_domains(to);
  if (source != from || target != to) {
    Ref plain = convert(value, source, target);
    if (target == to) return plain;
    const bool may_fail = !added_rule(from, to).empty() && !domain_excludes_null(to);
    return may_fail ? attempt(plain, target, to) : cast(plain, to);
  }
  if (is_defined_as(from, TypeDefinition::Form::Composite) && is_defined_as(to, TypeDefinition::Form::Composite)) {
    Ref made = sql_.expression("ROW(@fields)", {{"fields", fields(value, from.definition->base, to.definition->base)}});
    return sql_.when(is_present(value, from), cast(made, to), nullptr);
  }
  if (!nested_alike(from, to) || !engine_.named_types.cast_by_text) return nullptr;
  if (!same_layout(from, to, dialect)) return cast(sql_.null(), to);
  if (verdict.assumes_utc) need(engine_.in_utc);
  const DataType text = make_type(TypeKind::Text, dialect);
  return verdict.total ? cast(cast(value, text), to) : attempt(cast(value, text), text, to);
}

/// A composite IS NOT NULL only if none of its fields is NULL.
Ref ValueConverter::is_present(Ref value, const DataType& type) const {
  const bool has_fields = is_defined_as(without_domains(type), TypeDefinition::Form::Composite);
  return sql_.is_not_null(has_fields ? cast(value, make_type(TypeKind::Text, sql_.dialect())) : value);
}

/// The value of each field of the struct `to`.
std::vector<Ref> ValueConverter::fields(Ref value, const DataType& from, const DataType& to) {
  std::vector<Ref> values;
  for (std::size_t i = 0; i < to.fields.size(); ++i) {
    const TypedColumn* source = find_field(from, to.fields[i].name, i, sql_.dialect());
    const DataType& type = to.fields[i].type;
    if (source == nullptr) {
      values.push_back(cast(sql_.null(), holding_null(type)));
    } else {
      const std::string name = source->name.text.empty() ? std::to_string(i + 1) : source->name.text;
      values.push_back(
          convert(sql_.arena().make(Field{value, sql_.name({name, source->name.quoted})}), source->type, type));
    }
  }
  return values;
}

Ref ValueConverter::assign(Ref value, const DataType& from, const DataType& to) {
  const Dialect& dialect = sql_.dialect();
  const auto assigns = [&](const TypePart& part) {
    if (part.from == nullptr || part.to == nullptr) return cast_suffices(from, to);
    if (holds_user_type(*part.from, dialect) || holds_user_type(*part.to, dialect)) return false;
    const CastRule* rule = find_cast(*part.from, *part.to, dialect);
    return rule != nullptr && rule->form.empty() &&
           (!utc_stopover(*part.from, *part.to, dialect).known() || engine_.retyping != Retyping::WithUsing);
  };
  const std::vector<TypePart> parts = differing_parts(from, to, dialect, Depth::ToScalars);
  const bool total = judge_all_values(from, to, dialect).total;
  if (total && std::all_of(parts.begin(), parts.end(), assigns)) {
    for (const TypePart& part : parts) {
      if (part.from != nullptr && part.to != nullptr) prepare_session(*part.from, *part.to);
    }
    return nullptr;
  }
  // A cast would cut a text that is too long, where an assignment refuses it.
  return convert(value, from, total && is_text(to.kind) ? unbounded(to, dialect) : to);
}

bool ValueConverter::cast_suffices(const DataType& from, const DataType& to) const {
  const Dialect& dialect = sql_.dialect();
  if (!nested_alike(from, to)) {
    const ValueVerdict verdict = judge_values(from, to, dialect);
    const CastRule* rule = find_cast(from, to, dialect);
    return verdict.fate == ValueFate::Same ||
           (verdict.total && !verdict.assumes_utc && rule != nullptr && rule->form.empty());
  }
  const bool by_name = from.kind == TypeKind::Struct && engine_.casts_fields_by_name;
  if (!by_name && from.fields.size() != to.fields.size()) return false;
  bool paired = false;
  for (std::size_t i = 0; i < to.fields.size(); ++i) {
    const TypedColumn* source = find_field(from, to.fields[i].name, i, dialect);
    if (!by_name && source != &from.fields[i]) return false;
    if (source != nullptr && !cast_suffices(source->type, to.fields[i].type)) return false;
    paired = paired || source != nullptr;
  }
  return paired;
}

Ref ValueConverter::nested(Ref value, const DataType& from, const DataType& to) {
  const Dialect& dialect = sql_.dialect();
  const ValueVerdict verdict = judge_all_values(from, to, dialect);
  const bool resized = from.size != to.size && to.size;
  if (from == to) return value;
  if (!resized && cast_suffices(from, to) && (from.kind != TypeKind::Array || engine_.casts_arrays)) {
    if (holds_instant(from) && !holds_instant(to)) need(engine_.in_utc);
    return cast(value, to);
  }
  if (from.kind == TypeKind::Struct && !engine_.make_struct.empty()) {
    Ref made = cast(sql_.expression(engine_.make_struct, {{"fields", fields(value, from, to)}}), to);
    return to.nullable ? sql_.when(sql_.is_not_null(value), made, nullptr) : made;
  }
  const std::string_view mapping = from.kind == TypeKind::Array ? engine_.map_elements : engine_.map_values;
  const bool same_keys = from.kind != TypeKind::Map || cast_suffices(from.fields[0].type, to.fields[0].type);
  if (!resized && from.kind != TypeKind::Struct && !mapping.empty() && same_keys) {
    const Name item = sql_.name(Name{"item" + std::to_string(++depth_)});
    Ref body = convert(sql_.column(item), from.fields.back().type, to.fields.back().type);
    --depth_;
    Ref mapped = sql_.expression(mapping, {{"value", value}, {"item", item}, {"body", body}});
    return engine_.casts_arrays ? cast(mapped, to) : mapped;
  }
  if (verdict.assumes_utc) need(engine_.in_utc);
  return verdict.total ? cast(value, to) : attempt(value, from, to);
}

Ref ValueConverter::strict(Ref value, const DataType& from, const DataType& to) {
  if (const DataType stopover = utc_stopover(from, to, sql_.dialect()); stopover.known()) {
    return strict(strict(value, from, stopover), stopover, to);
  }
  prepare_session(from, to);
  const CastRule* rule = find_cast(from, to, sql_.dialect());
  if (rule == nullptr || rule->form.empty()) return cast(value, to);
  Ref converted = fill(rule->form, value, from, to);
  return rule->form == "@value" || rule->form.find("@type") != std::string_view::npos ? converted : cast(converted, to);
}

Ref ValueConverter::safe(Ref value, const DataType& from, const DataType& to) {
  const Dialect& dialect = sql_.dialect();
  if (judge_values(from, to, dialect).total) return strict(value, from, to);
  if (is_text(to.kind) || (to.kind == TypeKind::Binary && to.size)) return safe_text(value, from, to);
  if (is_number(to.kind)) return safe_number(value, from, to);
  if (to.kind == TypeKind::Enum && engine_.tries == TryCast::Nothing) {
    std::vector<Ref> labels;
    for (const TypedColumn& label : to.fields) labels.push_back(sql_.string(label.name.text));
    Ref text = cast(value, make_type(TypeKind::Text, dialect));
    return sql_.when(sql_.expression("@text IN (@labels)", {{"text", text}, {"labels", labels}}), text, nullptr);
  }
  if (is_label_set(from, dialect) && is_label_set(to, dialect)) {
    std::vector<Ref> lost;
    for (const TypedColumn& label : from.fields) {
      if (std::ranges::count(to.fields, label) != 0) continue;
      lost.push_back(sql_.expression(engine_.has_label, {{"label", sql_.string(label.name.text)}, {"value", value}}));
    }
    return sql_.when(sql_.chain(BinaryOp::Or, lost), sql_.null(), cast(value, to));
  }
  if (const DataType stopover = utc_stopover(from, to, dialect); stopover.known()) {
    return safe(safe(value, from, stopover), stopover, to);
  }
  if ((family_of(from.kind) & type_family::Moments) != 0 && (family_of(to.kind) & type_family::Moments) != 0) {
    // Engines clamp or wrap a time that is out of range, or fail even in TRY_CAST.
    if (from.kind == TypeKind::TimestampTz) need(engine_.in_utc);
    const Limits source = moment_limits(from, dialect);
    const Limits target = moment_limits(to, dialect);
    const DataType wide = from.kind == TypeKind::Date ? make_type(TypeKind::Timestamp, dialect, microseconds) : from;
    const auto bound = [&](const std::string& text) { return cast(sql_.string(text), wide); };
    Ref moment = from.kind == TypeKind::Date ? cast(value, wide) : value;
    Ref inside = sql_.expression("@value BETWEEN @least AND @greatest",
                                 {{"value", moment},
                                  {"least", bound(std::max(source.least, target.least))},
                                  {"greatest", bound(std::min(source.greatest, target.greatest))}});
    return sql_.when(inside, strict(value, from, to), nullptr);
  }
  return attempt(value, from, to);
}

/// The engine's own attempt at a conversion, which may not know the target's limits.
Ref ValueConverter::attempt(Ref value, const DataType& from, const DataType& to) {
  prepare_session(from, to);
  const CastRule* rule = find_cast(from, to, sql_.dialect());
  need(engine_.lenient);
  if (rule != nullptr && !rule->safe_form.empty()) return fill(rule->safe_form, value, from, to);
  const bool tries = engine_.tries == TryCast::Anything || (engine_.tries == TryCast::Text && is_text(from.kind));
  if (!tries) return strict(value, from, to);
  uses_try_cast_ = true;
  // Padding is no part of the value.
  if (from.kind == TypeKind::Char) value = cast(value, make_type(TypeKind::Text, sql_.dialect()));
  if (rule != nullptr && !rule->form.empty()) value = fill(rule->form, value, from, to);
  return fill(engine_.try_cast, value, from, to);
}

Ref ValueConverter::safe_number(Ref value, const DataType& from, const DataType& to) {
  const Dialect& dialect = sql_.dialect();
  Arena& arena = sql_.arena();
  const bool tries = engine_.tries == TryCast::Anything || (engine_.tries == TryCast::Text && is_text(from.kind));
  const bool knows_limits = tries && as<Type>(type_node(arena, to, dialect))->arguments.size() ==
                                         as<Type>(cast_type_node(arena, to, dialect))->arguments.size();
  // A comparison is much faster than a function that catches errors.
  const bool compares = !engine_.define_try_cast.empty() && is_exact_number(from.kind) && !is_float(to.kind);
  if (knows_limits && !compares) return attempt(value, from, to);

  const bool is_parsed = !is_number(from.kind);
  Ref number = is_parsed ? attempt(value, from, to) : value;
  Ref inside = in_range(number, is_parsed ? DataType{TypeKind::Decimal} : from, to);
  if (inside == nullptr) return is_parsed ? number : strict(value, from, to);
  need(engine_.lenient);
  return sql_.when(inside, is_parsed ? cast(number, to) : strict(value, from, to), nullptr);
}

Ref ValueConverter::in_range(Ref value, const DataType& from, const DataType& to) const {
  const Dialect& dialect = sql_.dialect();
  const Limits limits = number_limits(to, dialect);
  if (limits.greatest.empty()) return nullptr;
  const auto number = [&](std::string_view text) {
    const bool negative = text.starts_with('-');
    Ref digits = sql_.arena().make(Literal{LiteralKind::Number, sql_.arena().text(text.substr(negative ? 1 : 0))});
    Ref literal = negative ? sql_.arena().make(Unary{UnaryOp::Negate, digits}) : digits;
    return engine_.exact_limit.empty() || is_float(from.kind) || is_float(to.kind)
               ? literal
               : fill(engine_.exact_limit, sql_.string(text), to, to);
  };
  // As a float, a limit of many digits may be rounded up.
  const bool rounded = is_float(from.kind) && limits.greatest.size() > std::numeric_limits<double>::digits10;
  Ref inside =
      sql_.expression(rounded ? "@value > @least AND @value < @greatest" : "@value BETWEEN @least AND @greatest",
                      {{"value", value}, {"least", number(limits.least)}, {"greatest", number(limits.greatest)}});
  const bool keeps_nan = has_trait(from, dialect, type_trait::HoldsNaN) && has_trait(to, dialect, type_trait::HoldsNaN);
  return keeps_nan ? sql_.expression("@inside OR @value = 'NaN'", {{"inside", inside}, {"value", value}}) : inside;
}

Ref ValueConverter::safe_text(Ref value, const DataType& from, const DataType& to) {
  const Dialect& dialect = sql_.dialect();
  const bool to_bytes = to.kind == TypeKind::Binary;
  const DataType open = to_bytes ? make_type(TypeKind::Binary, dialect) : unbounded(to, dialect);
  const bool narrows = narrows_characters(from, to, dialect);
  const bool is_ready = family_of(from.kind) == family_of(to.kind);
  Ref text = is_ready                                  ? value
             : judge_values(from, open, dialect).total ? strict(value, from, open)
                                                       : attempt(value, from, open);
  std::vector<Ref> conditions;
  if (to.size) {
    const bool in_bytes = to_bytes || has_trait(to, dialect, type_trait::CountsBytes);
    Ref length = sql_.expression(in_bytes ? engine_.bytes : engine_.characters, {{"value", text}});
    conditions.push_back(sql_.binary(length, BinaryOp::LessEqual, sql_.number(*to.size)));
  }
  if (narrows) {
    // A character that the target lacks would become a question mark.
    need(engine_.lenient);
    const DataType bytes = make_type(TypeKind::Binary, dialect);
    Ref round_trip = cast(cast(value, to), unbounded(from, dialect));
    conditions.push_back(
        sql_.binary(cast(round_trip, bytes), BinaryOp::Equal, cast(cast(value, unbounded(from, dialect)), bytes)));
  }
  return conditions.empty() ? text : sql_.when(sql_.chain(BinaryOp::And, conditions), cast(text, to), nullptr);
}

Ref ValueConverter::loses(Ref value, const DataType& from, const DataType& to) {
  const Dialect& dialect = sql_.dialect();
  const bool has_cast = nested_alike(from, to) || find_cast(from, to, dialect) != nullptr;
  Ref present = is_present(value, from);
  Ref lost = present;
  if (has_cast) {
    Ref converted = convert(value, holding_null(from), holding_null(to));
    Ref differs = changed(value, converted, holding_null(from), holding_null(to));
    lost = sql_.binary(present, BinaryOp::And, sql_.chain(BinaryOp::Or, {sql_.is_null(converted), differs}));
  }
  return from.nullable && !to.nullable ? sql_.binary(sql_.is_null(value), BinaryOp::Or, lost) : lost;
}

/// Whether a value that converts is another one afterwards; null where that cannot be.
Ref ValueConverter::changed(Ref value, Ref converted, const DataType& from, const DataType& to) {
  const Dialect& dialect = sql_.dialect();
  const auto differ = [&](Ref a, Ref b) { return sql_.binary(a, BinaryOp::Distinct, b); };
  if (is_label_set(from, dialect) && is_label_set(to, dialect)) return nullptr;
  if (is_text(to.kind) && !has_trait(from, dialect, type_trait::ShortText)) {
    const bool trims = to.kind == TypeKind::Char && from.kind == TypeKind::Text;
    return trims ? sql_.expression("@value LIKE '% '", {{"value", value}}) : nullptr;
  }
  if (is_text(from.kind) && !is_integer(to.kind) && !dialect.types().times_as_text) {
    // '1.5' and '1.50' are one number, so what the text says is compared, not how.
    const TypeKind finest = to.kind == TypeKind::Date || to.kind == TypeKind::Timestamp ? TypeKind::Timestamp
                            : to.kind == TypeKind::Decimal                              ? TypeKind::Float64
                                                                                        : TypeKind::Unknown;
    if (finest == TypeKind::Unknown) return nullptr;
    const DataType meaning = make_type(finest, dialect, microseconds);
    return sql_.binary(convert(value, from, meaning), BinaryOp::NotEqual, convert(converted, to, meaning));
  }
  if (!nested_alike(from, to) && find_cast(to, from, dialect) == nullptr) return sql_.is_not_null(value);
  Ref back = convert(converted, to, from);
  if (is_text(from.kind) && dialect.loading().comparison.loose_collation) {
    // The cast's collation is the session's, which may clash with the column's, and overlooks case.
    const EngineSql exact(sql_);
    return differ(exact.comparable(back, from), exact.comparable(value, from));
  }
  if (has_equality(from, dialect)) return differ(back, value);
  const DataType text = make_type(TypeKind::Text, dialect);
  return differ(strict(back, from, text), strict(value, from, text));
}

Ref ValueConverter::fill(std::string_view form, Ref value, const DataType& from, const DataType& to) const {
  DataType plain = to;
  plain.nullable = !sql_.dialect().types().explicit_nulls;
  return sql_.expression(form, {{"value", value},
                                {"type", cast_type_node(sql_.arena(), to, sql_.dialect())},
                                {"name", sql_.string(type_text(plain, sql_.dialect()))},
                                {"digits", sql_.number(from.size.value_or(0))},
                                {"scale", sql_.number(to.scale.value_or(0))}});
}

Ref ValueConverter::cast(Ref value, const DataType& to) const {
  return sql_.cast(value, cast_type_node(sql_.arena(), to, sql_.dialect()));
}

void ValueConverter::prepare_session(const DataType& from, const DataType& to) {
  if (is_float(from.kind) && is_text(to.kind)) need(engine_.full_floats);
  if (is_text(to.kind) && holds_instant(from)) need(engine_.in_utc);
  const bool zoned = from.kind == TypeKind::TimestampTz || to.kind == TypeKind::TimestampTz;
  // Where a zoned timestamp has no offset even as text, every conversion of one follows the session's zone.
  if (zoned && from.kind != to.kind && (!engine_.prints_offsets || is_text(from.kind))) need(engine_.in_utc);
}

void ValueConverter::need(const SessionState& state) {
  if (!state.enter.empty() && std::find(states_.begin(), states_.end(), &state) == states_.end()) {
    states_.push_back(&state);
  }
}

std::vector<Ref> ValueConverter::set_up() const {
  std::vector<Ref> statements;
  if (uses_try_cast_ && !engine_.define_try_cast.empty()) statements.push_back(sql_.clause(engine_.define_try_cast));
  for (const SessionState* state : states_) {
    for (const std::string_view shape : split(state->enter, ';')) statements.push_back(sql_.clause(shape));
  }
  return statements;
}

std::vector<Ref> ValueConverter::tear_down() const {
  std::vector<Ref> statements;
  for (const SessionState* state : states_) {
    if (!state->leave.empty()) statements.push_back(sql_.clause(state->leave));
  }
  return statements;
}

}  // namespace sqlrewrite::detail
