#include "schema/user_types.hpp"

#include <algorithm>

namespace sqlrewrite::detail {
namespace {

using Form = TypeDefinition::Form;

/// Of an opaque type, or of the domains that each value or element passes.
std::vector<std::string> rules_of(const DataType& type) {
  if (type.kind == TypeKind::Array) return rules_of(type.fields[0].type);
  if (type.definition == nullptr) return {};
  std::vector<std::string> rules = rules_of(type.definition->base);
  for (const TypeDefinition::Rule& rule : type.definition->rules) rules.push_back(rule.text);
  return rules;
}

bool both_defined_as(const DataType& a, const DataType& b, Form form) {
  return is_defined_as(a, form) && is_defined_as(b, form);
}

using TypeRelation = bool (*)(const DataType&, const DataType&, const Dialect&);

bool fields_pair_up(const DataType& a, const DataType& b, const Dialect& dialect, TypeRelation holds) {
  return std::ranges::equal(a.fields, b.fields, [&](const TypedColumn& x, const TypedColumn& y) {
    return dialect.same_name(x.name, y.name) && holds(x.type, y.type, dialect);
  });
}

ValueVerdict judge_domains(const DataType& from, const DataType& to, const Dialect& dialect) {
  ValueVerdict verdict = judge_all_values(without_domains(from), without_domains(to), dialect);
  const std::string rule = added_rule(from, to);
  if (!rule.empty()) verdict.total = false;
  if (!rule.empty() && verdict.fate <= ValueFate::Lossless) {
    verdict.fate = ValueFate::Unknown;
    verdict.reason = "holds only the values that pass " + rule;
  }
  const bool drops_rule = !added_rule(to, from).empty();
  if (drops_rule) verdict.fate = std::max(verdict.fate, ValueFate::Lossless);
  return verdict;
}

std::optional<ValueVerdict> judge_meanings(const DataType& from, const DataType& to, const Dialect& dialect) {
  if (is_defined_as(from, Form::Domain) || is_defined_as(to, Form::Domain)) return judge_domains(from, to, dialect);
  if (both_defined_as(from, to, Form::Enum) || both_defined_as(from, to, Form::Composite)) {
    return judge_all_values(from.definition->base, to.definition->base, dialect);
  }
  if (is_defined_as(from, Form::Enum) && is_text(to.kind)) return judge_values(from.definition->base, to, dialect);
  if (is_text(from.kind) && is_defined_as(to, Form::Enum)) return judge_values(from, to.definition->base, dialect);
  if (!are_namesakes(from, to, dialect)) return {};
  if (both_defined_as(from, to, Form::Opaque) && rules_of(from) == rules_of(to)) return ValueVerdict{};
  return ValueVerdict{ValueFate::Unknown, {}, "is defined anew, in a way that has no rule", false};
}

}  // namespace

bool is_user_type(const DataType& type, const Dialect& dialect) {
  return type.kind == TypeKind::Other && facts_of(type, dialect) == nullptr;
}

bool holds_user_type(const DataType& type, const Dialect& dialect) {
  const auto holds = [&](const TypedColumn& field) { return holds_user_type(field.type, dialect); };
  return is_nested(type.kind) ? std::ranges::any_of(type.fields, holds) : is_user_type(type, dialect);
}

bool is_defined_as(const DataType& type, Form form) {
  return type.definition != nullptr && type.definition->form == form;
}

bool are_namesakes(const DataType& a, const DataType& b, const Dialect& dialect) {
  return is_user_type(a, dialect) && a.kind == b.kind && a.name == b.name && a.fields == b.fields &&
         (a.qualifier == b.qualifier || a.qualifier.empty() || b.qualifier.empty());
}

DataType without_domains(DataType type) {
  if (is_defined_as(type, Form::Domain)) return without_domains(type.definition->base);
  if (!is_nested(type.kind)) return type;
  for (TypedColumn& field : type.fields) field.type = without_domains(std::move(field.type));
  return type;
}

std::string added_rule(const DataType& from, const DataType& to) {
  const std::vector<std::string> passed = rules_of(from);
  for (std::string& rule : rules_of(to)) {
    if (std::ranges::find(passed, rule) == passed.end()) return std::move(rule);
  }
  return {};
}

bool domain_excludes_null(const DataType& type) {
  return type.kind != TypeKind::Array && std::ranges::count(rules_of(type), "NOT NULL") != 0;
}

bool only_gains_labels(const DataType& from, const DataType& to, const Dialect& dialect) {
  if (!holds_user_type(from, dialect)) return judge_all_values(from, to, dialect).fate == ValueFate::Same;
  if (nested_alike(from, to)) return fields_pair_up(from, to, dialect, only_gains_labels);
  if (!are_namesakes(from, to, dialect)) return false;
  if (judge_values(from, to, dialect).fate == ValueFate::Same) return true;
  const DataType& before = from.definition->base;
  const DataType& after = to.definition->base;
  if (both_defined_as(from, to, Form::Enum)) {
    std::vector<TypedColumn> kept = after.fields;
    std::erase_if(kept, [&](const TypedColumn& label) { return std::ranges::count(before.fields, label) == 0; });
    return kept == before.fields;
  }
  return from.definition->form == to.definition->form && rules_of(from) == rules_of(to) &&
         only_gains_labels(before, after, dialect);
}

bool same_layout(const DataType& from, const DataType& to, const Dialect& dialect) {
  const DataType source = without_domains(from);
  const DataType target = without_domains(to);
  if (nested_alike(source, target)) return fields_pair_up(source, target, dialect, same_layout);
  return !both_defined_as(source, target, Form::Composite) ||
         same_layout(source.definition->base, target.definition->base, dialect);
}

std::optional<ValueVerdict> judge_definitions(const DataType& from, const DataType& to, const Dialect& dialect) {
  if (from.definition == nullptr && to.definition == nullptr) return {};
  if (from.kind <= TypeKind::Null || to.kind <= TypeKind::Null) return {};
  const bool namesakes = are_namesakes(from, to, dialect);
  if (namesakes && (from.definition == nullptr || to.definition == nullptr)) return ValueVerdict{};
  std::optional<ValueVerdict> verdict = judge_meanings(from, to, dialect);
  const bool names_count = dialect.types().altering.named_types.cast_by_text;
  if (verdict && !namesakes && names_count) verdict->fate = std::max(verdict->fate, ValueFate::Lossless);
  return verdict;
}

}  // namespace sqlrewrite::detail
