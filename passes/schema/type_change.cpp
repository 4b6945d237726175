// A type change as a whole: nested types part by part, and the method that the engine needs.
#include <sqlrewrite/parse.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <sqlrewrite/failure.hpp>
#include "facts/loading.hpp"
#include "schema/user_types.hpp"

namespace sqlrewrite {
namespace detail {
namespace {

bool holds_struct(const DataType& type) {
  return type.kind == TypeKind::Struct ||
         (is_nested(type.kind) && std::any_of(type.fields.begin(), type.fields.end(),
                                              [](const TypedColumn& field) { return holds_struct(field.type); }));
}

class PartFinder {
 public:
  PartFinder(const Dialect& dialect, Depth depth) : dialect_(dialect), depth_(depth) {}

  void compare(const DataType& from, const DataType& to) {
    if (!nested_alike(from, to)) {
      if (judge_values(from, to, dialect_).fate != ValueFate::Same) parts.push_back({path_, &from, &to});
    } else if (depth_ == Depth::ToFields && !(holds_struct(from) && holds_struct(to))) {
      if (judge_all_values(from, to, dialect_).fate != ValueFate::Same) parts.push_back({path_, &from, &to});
    } else if (from.kind == TypeKind::Struct) {
      compare_fields(from, to);
    } else if (from.kind == TypeKind::Map) {
      step({FieldStep::Into::Key}, &from.fields[0].type, &to.fields[0].type);
      step({FieldStep::Into::Value}, &from.fields[1].type, &to.fields[1].type);
    } else if (dialect_.types().loose_arrays) {
      step({FieldStep::Into::Element}, &innermost_element(from), &innermost_element(to));
    } else {
      if (from.size != to.size) parts.push_back({path_, &from, &to});
      step({FieldStep::Into::Element}, &from.fields[0].type, &to.fields[0].type);
    }
  }

  std::vector<TypePart> parts;

 private:
  void compare_fields(const DataType& from, const DataType& to) {
    const auto named = [](const TypedColumn& field, std::size_t i) {
      return FieldStep{FieldStep::Into::Field, field.name.text.empty() ? OwnedName(std::to_string(i + 1)) : field.name};
    };
    for (std::size_t i = 0; i < from.fields.size(); ++i) {
      const TypedColumn* twin = find_field(to, from.fields[i].name, i, dialect_);
      step(named(from.fields[i], i), &from.fields[i].type, twin != nullptr ? &twin->type : nullptr);
    }
    for (std::size_t i = 0; i < to.fields.size(); ++i) {
      if (find_field(from, to.fields[i].name, i, dialect_) == nullptr) {
        step(named(to.fields[i], i), nullptr, &to.fields[i].type);
      }
    }
  }

  void step(FieldStep into, const DataType* from, const DataType* to) {
    path_.push_back(std::move(into));
    if (from != nullptr && to != nullptr) {
      compare(*from, *to);
    } else {
      parts.push_back({path_, from, to});
    }
    path_.pop_back();
  }

  const Dialect& dialect_;
  Depth depth_;
  std::vector<FieldStep> path_;
};

/// A value of the nested type that has `inner` at the end of `path`, in the notation of reports.
std::string witness_at(std::span<const FieldStep> path, std::string inner, const Dialect& dialect) {
  if (inner.empty()) return inner;
  for (auto step = path.rbegin(); step != path.rend(); ++step) {
    switch (step->into) {
      case FieldStep::Into::Field: inner = fmt::format("{{'{}': {}}}", step->field.text, inner); break;
      case FieldStep::Into::Element:
        inner = fmt::format("{}[{}]", dialect.types().loose_arrays ? "ARRAY" : "", inner);
        break;
      case FieldStep::Into::Key: inner = fmt::format("MAP {{{}: NULL}}", inner); break;
      case FieldStep::Into::Value: inner = fmt::format("MAP {{'1': {}}}", inner); break;
    }
  }
  return inner;
}

std::string any_value(const DataType& type) {
  if (type.kind == TypeKind::Array) return "[]";
  if (type.kind == TypeKind::Struct) {
    return fmt::format("{{'{}': NULL}}", type.fields.empty() ? "" : type.fields[0].name.text);
  }
  if (type.kind == TypeKind::Date || is_timestamp(type.kind)) return "'2024-01-02'";
  return is_time(type.kind) ? "'03:04:05'" : is_number(type.kind) ? "1" : "'1'";
}

ValueVerdict judge_part(const TypePart& part, const Dialect& dialect) {
  if (part.from == nullptr) return {ValueFate::Lossless};
  if (part.to == nullptr) {
    return {ValueFate::Lossy, any_value(*part.from), "drops the field " + part.path.back().field.text};
  }
  if (!nested_alike(*part.from, *part.to)) {
    ValueVerdict verdict = judge_values(*part.from, *part.to, dialect);
    const auto is_element = [](const FieldStep& step) { return step.into == FieldStep::Into::Element; };
    const bool goes_by_text =
        dialect.types().altering.named_types.cast_by_text && std::ranges::any_of(part.path, is_element);
    if (!goes_by_text || same_layout(*part.from, *part.to, dialect)) return verdict;
    return {
        ValueFate::Unknown, {}, "loses every value, since no cast changes the fields of an array's elements", false};
  }
  if (!part.to->size) return {ValueFate::Lossless};
  return {ValueFate::Lossy, "[]", fmt::format("holds only arrays of {} elements", *part.to->size), false};
}

/// Whether a value of the whole column can be computed with this part changed.
bool can_compute(const TypePart& part, const Dialect& dialect) {
  const Altering& engine = dialect.types().altering;
  const bool retype = part.from != nullptr && part.to != nullptr;
  if (retype && part.from->kind != TypeKind::Null && find_cast(*part.from, *part.to, dialect) == nullptr) return false;
  return retype || engine.casts_fields_by_name || !engine.make_struct.empty();
}

bool alters_in_place(const TypePart& part, const Dialect& dialect) {
  const Altering& engine = dialect.types().altering;
  if (part.from == nullptr || part.to == nullptr) return engine.field_changes != FieldChanges::None;
  if (!part.path.empty() &&
      !(part.path.back().into == FieldStep::Into::Field ? engine.retypes_fields : engine.retypes_elements)) {
    return false;
  }
  if (engine.retypes == nullptr || !engine.retypes(*part.from, *part.to)) return false;
  const CastRule* cast = find_cast(*part.from, *part.to, dialect);
  return cast != nullptr &&
         (engine.retyping == Retyping::WithUsing || (cast->form.empty() && judge_part(part, dialect).total));
}

}  // namespace

bool nested_alike(const DataType& from, const DataType& to) { return is_nested(from.kind) && from.kind == to.kind; }

const DataType& innermost_element(const DataType& type) {
  return type.kind == TypeKind::Array ? innermost_element(type.fields[0].type) : type;
}

const TypedColumn* find_field(const DataType& type, const OwnedName& name, std::size_t position,
                              const Dialect& dialect) {
  const auto answers = [&](const TypedColumn& field) { return dialect.same_name(field.name, name); };
  if (position < type.fields.size() && answers(type.fields[position])) return &type.fields[position];
  if (name.text.empty()) return nullptr;
  const auto field = std::find_if(type.fields.begin(), type.fields.end(), answers);
  return field != type.fields.end() ? &*field : nullptr;
}

std::vector<TypePart> differing_parts(const DataType& from, const DataType& to, const Dialect& dialect, Depth depth) {
  PartFinder finder(dialect, depth);
  finder.compare(from, to);
  return std::move(finder.parts);
}

ValueVerdict judge_all_values(const DataType& from, const DataType& to, const Dialect& dialect) {
  ValueVerdict worst;
  for (const TypePart& part : differing_parts(from, to, dialect, Depth::ToScalars)) {
    ValueVerdict verdict = judge_part(part, dialect);
    if (verdict.fate > worst.fate) {
      worst.fate = verdict.fate;
      worst.witness = witness_at(part.path, std::move(verdict.witness), dialect);
      worst.reason = std::move(verdict.reason);
    }
    worst.total = worst.total && verdict.total;
    worst.assumes_utc = worst.assumes_utc || verdict.assumes_utc;
  }
  return worst;
}

ChangeMethod method_for(const TypePart& part, const Dialect& dialect) {
  if (alters_in_place(part, dialect)) return ChangeMethod::InPlace;
  if (!can_compute(part, dialect)) return ChangeMethod::DropAdd;
  const Altering& engine = dialect.types().altering;
  const bool copies = engine.copies_columns && (part.path.empty() || engine.rebuilding != Rebuilding::Replace);
  return copies ? ChangeMethod::Copy : ChangeMethod::Rebuild;
}

bool rewrites_values(const DataType& from, const DataType& to, const Dialect& dialect) {
  const auto rewrites = dialect.types().altering.rewrites;
  if (rewrites == nullptr || (holds_user_type(from, dialect) && only_gains_labels(from, to, dialect))) return false;
  return holds_user_type(to, dialect) || rewrites(from, to);
}

void add_hazards(TypeChange& change, bool rewrites_in_place, const Dialect& dialect) {
  if (change.method == ChangeMethod::None) return;
  const bool several_steps = change.method != ChangeMethod::InPlace;
  change.hazards.rewrites_table = several_steps ? change.method != ChangeMethod::DropAdd : rewrites_in_place;
  change.hazards.locks_table = dialect.types().altering.locks;
  const bool replaces = change.method == ChangeMethod::Rebuild &&
                        dialect.types().altering.rebuilding == Rebuilding::Replace && !change.hazards.partition_column;
  change.hazards.not_atomic =
      several_steps && !replaces && dialect.loading().transactions.scope != Transactions::RowsAndDdl;
}

}  // namespace detail

TypeChange judge_type_change(const DataType& from, const DataType& to, const Dialect& dialect, bool in_place_only) {
  detail::ValueVerdict verdict = detail::judge_all_values(from, to, dialect);
  TypeChange change{verdict.fate, ChangeMethod::None, std::move(verdict.witness), std::move(verdict.reason)};
  change.hazards.assumes_utc = verdict.assumes_utc;
  for (const detail::TypePart& part : detail::differing_parts(from, to, dialect, detail::Depth::ToScalars)) {
    change.method = std::max(change.method, detail::method_for(part, dialect));
  }
  if (in_place_only && change.method > ChangeMethod::InPlace) change.method = ChangeMethod::DropAdd;
  detail::add_hazards(change, detail::rewrites_values(from, to, dialect), dialect);
  return change;
}

Result<DataType> read_type(std::string_view text, const Dialect& dialect) {
  return guarded(Code::Type, [&](Diagnostics& warnings) {
    Arena arena;
    return resolve_type(unwrap(parse(Fragment::Type, text, dialect, arena), warnings), dialect);
  });
}

Result<DataType> read_column_type(std::string_view text, const Dialect& source, const Dialect& target) {
  return guarded(Code::Type, [&](Diagnostics& warnings) {
    const DataType type = unwrap(read_type(text, source), warnings);
    if (std::string hint; !is_built_in(type, source, &hint))
      warnings.push_back(
          {Severity::Warning, fmt::format("{} is not a built-in type of {}", text, source.name), {}, hint});
    const detail::TypeFacts* facts = detail::facts_of(type, source);
    if (facts != nullptr && facts->max_size != detail::unlimited && type.size > std::max(facts->max_size, facts->size))
      warnings.push_back({Severity::Warning, fmt::format("{} does not take {}: the size is at most {}", source.name,
                                                         text, facts->max_size)});
    DataType converted = unwrap(convert_type(type, source, target), warnings);
    if (const auto* kept = detail::facts_of(converted, target);
        kept != nullptr && kept->has(detail::type_trait::QueryOnly))
      warnings.push_back(
          {Severity::Warning, fmt::format("{} cannot store {}, so a migration refuses it", target.name, kept->name())});
    return converted;
  });
}

std::string_view to_string(ValueFate values) {
  constexpr std::array<std::string_view, 4> words{"same", "lossless", "unknown", "lossy"};
  return words.at(static_cast<std::size_t>(values));
}

std::string_view to_string(ChangeMethod method) {
  constexpr std::array<std::string_view, 5> words{"none", "in_place", "copy", "rebuild", "drop_add"};
  return words.at(static_cast<std::size_t>(method));
}

std::vector<std::string_view> to_strings(const Hazards& hazards) {
  std::vector<std::string_view> words;
  if (hazards.assumes_utc) words.emplace_back("assumes_utc");
  if (hazards.rewrites_table) words.emplace_back("rewrites_table");
  if (hazards.locks_table) words.emplace_back("locks_table");
  if (hazards.not_atomic) words.emplace_back("not_atomic");
  if (hazards.partition_column) words.emplace_back("partition_column");
  return words;
}

}  // namespace sqlrewrite
