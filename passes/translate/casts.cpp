// Casts and types: rounding, cutting, the types that a target lacks, and TRY_CAST where it has none.
#include <fmt/core.h>
#include <sqlrewrite/print.hpp>
#include <sqlrewrite/type_system.hpp>

#include <sqlrewrite/failure.hpp>
#include "translate/mapper.hpp"

namespace sqlrewrite::detail::translation {
namespace {

/// The meaning under which a target may spell a cast to this sort in its own way.
std::string_view cast_meaning(Sort sort) {
  switch (sort) {
    case Sort::Bool: return "cast_bool";
    case Sort::Int: return "cast_int";
    case Sort::Decimal: return "cast_decimal";
    case Sort::Text: return "cast_text";
    case Sort::Date: return "cast_date";
    case Sort::Naive: return "cast_timestamp";
    case Sort::Instant: return "cast_instant";
    case Sort::Time: return "cast_time";
    case Sort::Json: return "cast_json";
    default: return {};
  }
}

bool is_whole_already(Ref node) {
  const std::string_view name = meaning_of(without_parens(node));
  const bool rounds =
      name == "floor" || name == "ceil" || name == "round" || name == "truncate" || name == "round_even";
  return rounds && as<Call>(without_parens(node))->arguments.size() == 1;
}

/// The least number too large for an integer of this kind.
std::string integer_bound(TypeKind kind) {
  const int bits = integer_bits(kind) - (is_unsigned(kind) ? 0 : 1);
  return bits < 64    ? std::to_string(std::uint64_t{1} << static_cast<unsigned>(bits))
         : bits == 64 ? "18446744073709551616"
                      : "1e38";
}

}  // namespace

DataType Mapper::target_type(const DataType& type, const Dialect& dialect, Ref origin) {
  Result<DataType> converted = convert_type(type, dialect, context_.to);
  if (!converted) fail(place_of(origin), converted.diagnostics.back().message, converted.diagnostics.back().hint);
  if (&dialect == &context_.from && is<Type, Cast, ColumnDef>(origin)) {
    for (Diagnostic& warning : converted.diagnostics) context_.warn(origin, std::move(warning.message), warning.hint);
  }
  return *converted;
}

Ref Mapper::read_type(Ref node) {
  const auto* column = as<ColumnDef>(node);
  const Ref written = column != nullptr ? column->type : node;
  if (!is<Type>(written)) return read_children(node);
  const DataType type = target_type(resolve_type(node, context_.from), context_.from, written);
  read_[written] = type_node(context_.arena, type, context_.to);
  if (read_[written] == nullptr) context_.refuse(written, fmt::format("the type {}", print(written, context_.from)));
  if (column != nullptr && column->collation != nullptr) context_.refuse(column->collation, "COLLATE");
  if (column == nullptr) return read_[written];
  const bool is_relative = context_.source.functions == context_.target.functions;
  return map_children(context_.arena, node,
                      [&](Ref part) { return part == written || !is_relative ? read(part) : part; });
}

Ref Mapper::read_cast(Ref node, Ref operand, Ref type, bool safe) {
  if (!is<Type>(type)) return read_children(node);
  const DataType wanted = resolve_cast_type(type, context_.from);
  if (wanted.kind == TypeKind::Interval && (string_value(operand) || is<Binary>(without_parens(operand)))) {
    return read_interval(node, operand, {});
  }
  operand = read(operand);
  const Sort given = sort(operand);
  const bool from_path = meaning_of(operand) == "json_get" && context_.from.syntax().has(Feature::ColonPaths);
  if (from_path && sort_of(wanted) < Sort::Array) {
    // The cast of a variant takes a string out of its quotes.
    operand = meaning("json_text", as<Call>(operand)->arguments, node);
  }
  const bool may_have_fraction =
      given == Sort::Decimal || given == Sort::Float || (given == Sort::Unknown && !is<Literal>(operand));
  const bool is_emulated = safe && context_.lacks(Ability::SafeCast);
  if (is_integer(wanted.kind) && may_have_fraction && !is_whole_already(operand) && !is_emulated &&
      context_.source.casts_round != context_.target.casts_round) {
    if (safe && given == Sort::Unknown) operand = neutral(node, "TRY_CAST(@x AS DECIMAL(38, 18))", {{"x", operand}});
    operand = meaning(context_.source.casts_round ? "whole_rounded" : "whole_truncated", {operand}, node);
  }
  if (is_text(wanted.kind) && wanted.size && context_.source.casts_cut_text && !context_.target.casts_cut_text) {
    operand = neutral(node, "first_chars(CAST(@x AS VARCHAR), @n)",
                      {{"x", operand}, {"n", context_.sql.number(*wanted.size)}});
  }
  return cast(operand, wanted, context_.from, safe, node);
}

/// `CONVERT(type, x, style)`: the rule for the style, and then a plain cast.
Ref Mapper::read_styled_cast(Ref node) {
  Call styled = *as<Call>(node);
  const Ref type = styled.arguments[0];
  const Sort wanted = sort_of(resolve_cast_type(type, context_.from));
  if (wanted != Sort::Text && !is_temporal(wanted)) refuse(node, {"not with a style"});
  styled.arguments = context_.arena.list(
      {context_.sql.type(wanted == Sort::Text ? "VARCHAR" : "DATE"), styled.arguments[1], styled.arguments[2]});
  const Ref operand = context_.make(styled, node->span);
  Miss miss;
  const Ref result = read_by_rule(operand, miss);
  if (result == nullptr) refuse(node, miss.needs_type ? miss : Miss{"not with this style"});
  read_[operand] = result;
  return read_cast(node, operand, type, false);
}

Ref Mapper::cast(Ref operand, const DataType& type, const Dialect& dialect, bool safe, Ref origin) {
  const DataType converted = &dialect == &context_.to ? type : target_type(type, dialect, origin);
  const Ref written = cast_type_node(context_.arena, converted, context_.to);
  if (written == nullptr) context_.refuse(origin, fmt::format("a cast to {}", type.name));
  cast_types_[written] = type;
  Cast result{operand, written, safe};
  const auto* original = as<Cast>(origin);
  if (original != nullptr && original->form == CastForm::Prefix && type.kind == TypeKind::Date &&
      string_value(operand) && context_.to.syntax().literal_types.contains(as<Type>(written)->name)) {
    result.form = CastForm::Prefix;
  }
  const Ref node = context_.make(result, origin->span);
  const auto parent = descents_.find(origin);
  descents_[node] = parent == descents_.end() ? Descent{origin} : parent->second;
  if (sort_of(type) == Sort::Naive && sort(operand) == Sort::Date) as_date_[node] = operand;
  return node;
}

Ref Mapper::cast(Ref operand, TypeKind kind, Ref origin) {
  return cast(operand, make_type(kind, neutral_dialect()), neutral_dialect(), false, origin);
}

Ref Mapper::write_cast(Ref node) {
  Cast result = *as<Cast>(node);
  const auto known = cast_types_.find(result.type);
  if (known != cast_types_.end()) {
    const DataType type = known->second;
    if (result.safe && context_.lacks(Ability::SafeCast)) return write(checked_cast(node));
    if (context_.times_become_text() && is_temporal(sort_of(type)) && sort(result.operand) == sort_of(type)) {
      return write(result.operand);
    }
    const auto* literal = as<Literal>(result.operand);
    const bool is_null = literal != nullptr && literal->kind == LiteralKind::Null;
    if (result.safe) {
      const Ref operand = meaning("safe_operand", {result.operand}, node);
      result.operand = write(is_text(type.kind) ? operand : meaning("unless_blank", {operand}, node));
      const Ref converted = context_.make(result, node->span);
      if (!is_integer(type.kind) || is_unsigned(type.kind) || integer_bits(type.kind) >= 64 ||
          resolve_cast_type(result.type, context_.to).kind == type.kind)
        return converted;
      // The target's integer is wider, so its own check of the range is too lenient.
      return context_.sql.expression(
          "CASE WHEN @x >= -@bound AND @x < @bound THEN @x END",
          {{"x", converted}, {"bound", context_.sql.number(std::int64_t{1} << (integer_bits(type.kind) - 1))}});
    } else if (const std::string_view name = cast_meaning(sort_of(type)); !name.empty() && !is_null) {
      std::vector<Ref> arguments{result.operand};
      if (type.kind == TypeKind::Decimal && type.scale) arguments.push_back(context_.sql.number(*type.scale));
      Miss miss;
      if (const Ref own =
              write_by_rule(meaning(name, arguments, node), context_.target.functions(), Side::Writing, miss)) {
        if (name != "cast_int") return own;
        result.operand = own;
        return context_.make(result, node->span);
      }
    }
  }
  result.operand = write(result.operand);
  return context_.make(result, node->span);
}

/// A plain cast of the operand where that will succeed, and else of NULL.
Ref Mapper::checked_cast(Ref node) {
  Cast plain = *as<Cast>(node);
  plain.safe = false;
  const DataType type = cast_types_[plain.type];
  const Sort wanted = sort_of(type);
  const Sort given = sort(plain.operand);
  if (is_numeric(wanted)) {
    Ref number = is_numeric(given) || given == Sort::Bool ? as_number(plain.operand)
                                                          : meaning("number_or_null", {plain.operand}, node);
    std::string bound;
    if (wanted == Sort::Int) {
      if (given != Sort::Int)
        number = meaning(context_.source.casts_round ? "whole_rounded" : "whole_truncated", {number}, node);
      bound = integer_bound(type.kind);
    } else if (wanted == Sort::Decimal && type.size) {
      number = meaning("round", {number, context_.sql.number(type.scale.value_or(0))}, node);
      bound = "1" + std::string(
                        static_cast<std::size_t>(std::max<std::int64_t>(*type.size - type.scale.value_or(0), 0)), '0');
    }
    const std::string_view within = wanted != Sort::Int      ? "CASE WHEN abs(@x) < @bound THEN @x END"
                                    : is_unsigned(type.kind) ? "CASE WHEN @x >= 0 AND @x < @bound THEN @x END"
                                                             : "CASE WHEN @x >= -@bound AND @x < @bound THEN @x END";
    const Ref limit = context_.make(Literal{LiteralKind::Number, context_.arena.text(bound)});
    plain.operand = bound.empty() ? number : neutral(node, within, {{"x", number}, {"bound", limit}});
  } else if (is_temporal(wanted) && !is_temporal(given)) {
    plain.operand = meaning("date_text_or_null", {plain.operand}, node);
  } else if (wanted == Sort::Bool && given != Sort::Bool && !is_numeric(given)) {
    return meaning("boolean_or_null", {plain.operand}, node);
  } else if (wanted != Sort::Text && wanted != Sort::Bool && !is_temporal(wanted)) {
    context_.refuse(node, fmt::format("TRY_CAST to {}", type.name));
  }
  plain.form = CastForm::Function;
  return context_.make(plain, node->span);
}

Ref Mapper::emulate_safe_cast(Ref node) {
  const Cast& safe = *as<Cast>(node);
  cast_types_[safe.type] = resolve_cast_type(safe.type, context_.to);
  written_[safe.operand] = safe.operand;
  sorts_[safe.operand] = Sort::Unknown;
  descents_[node] = {node};
  return write(checked_cast(node));
}

}  // namespace sqlrewrite::detail::translation
