// Resolves the names of columns. One is reported as broken only where every source in scope is fully known.
#include <sqlrewrite/build.hpp>
#include <sqlrewrite/tree.hpp>

#include <fmt/core.h>

#include <algorithm>

#include "infer/resolver.hpp"
#include "text.hpp"

namespace sqlrewrite::detail {
namespace {

/// More would bury the first, and each costs a search for a suggestion.
constexpr std::size_t most_errors = 20;

constexpr std::size_t long_from = 32;

/// Words that some engine reads as a value, though the grammar cannot tell them from a column.
constexpr std::string_view niladic_words = "current_* localtime* session_user sysdate system_user user default";

std::string spelt(Path path) { return dotted(TableName(path.begin(), path.end())); }

}  // namespace

Name implicit_name(Ref item) {
  if (is<Column, Alias>(item)) return {};
  while (item != nullptr && !is<Column, Call, Field>(item)) {
    item = is<Cast>(item)        ? as<Cast>(item)->operand
           : is<Case>(item)      ? as<Case>(item)->otherwise
           : is<Paren>(item)     ? as<Paren>(item)->operand
           : is<Collate>(item)   ? as<Collate>(item)->operand
           : is<Subscript>(item) ? as<Subscript>(item)->operand
                                 : nullptr;
  }
  // TRIM is syntax for a function with another name.
  return item == nullptr || is_call(item, "trim") ? Name{}
         : is<Call>(item)                         ? as<Call>(item)->name.back()
                                                  : output_name(item);
}

std::string values_column(const Scoping& scoping, std::size_t index) {
  const std::string_view first = scoping.first_values_column;
  if (first.empty()) return {};
  return fmt::format("{}{}", first.substr(0, first.size() - 1), static_cast<std::size_t>(first.back() - '0') + index);
}

Value Resolver::column(Ref node, Scope& scope) {
  const Path path = as<Column>(node)->path;
  const auto is_local = [&](const Name& local) { return dialect_.same_name(local, path.front()); };
  const bool local = std::any_of(locals_.begin(), locals_.end(), is_local);
  const Lookup lookup = local ? Lookup{} : look_up(path, scope);
  const Attribute* found = lookup.found();
  Origin origin = found != nullptr ? found->origin : Origin{};
  Value value = found != nullptr ? Value{found->value.type} : Value{};
  if (lookup.is_alias) value = found->value;
  for (const Name& name : path.subspan(found != nullptr ? lookup.length : 0)) {
    value = field(value, name, node->span);
    origin.type_key = is_storable(*value.type) ? type_key(*value.type) : mix(origin.type_key, folded_key(name.text));
    origin.definition = mix(origin.definition, folded_key(name.text));
  }
  if (lookup.is_alias && annotations_ != nullptr && path.size() == 1 && is<Alias>(found->item)) {
    annotations_->aliases[node] = found->item;
  }
  // `SELECT a.id ... GROUP BY id` means the selected one.
  const bool selected =
      lookup.ambiguous && scope.aliases != Aliases::None && scope.outputs->find(path.front(), dialect_) != nullptr;
  if (lookup.ambiguous && !selected && !scoping_.aliases_anywhere() && !is_other_alias(path.front(), scope)) {
    report(node->span, fmt::format("column '{}' is in more than one source", path.front().text),
           "qualify it with the name of its table");
  }
  if (found == nullptr && !local && path.size() == 1 && !path.front().quoted &&
      has_word(niladic_words, path.front().text)) {
    value = rules_.call(lower(path.front().text), {});
  }
  if (found == nullptr && !local && !value.known()) {
    const Scope* level = &scope;
    while (level->sources.empty() && level->outer != nullptr) level = level->outer;
    std::span<const Binding> sources = level->sources;
    Path missing = path;
    for (level = &scope; level != nullptr && missing.size() > 1; level = level->outer) {
      if (const Binding* binding = find_binding(path.first(path.size() - 1), *level)) {
        sources = {binding, 1};
        missing = path.last(1);
      }
    }
    // A dotted name may be one column's on ClickHouse, and `f.jsonb` is a cast of a function's result on PostgreSQL.
    const bool of_function = path.size() > missing.size() && sources.front().is_function;
    if (!of_function && !(missing.size() > 1 && scoping_.aliases_anywhere()))
      report_missing(node->span, missing, sources);
    origin.cause = explain(node->span, fmt::format("the type of '{}' is not known", spelt(path)),
                           "CAST it to the type that it should have");
  }
  inputs_.push_back(origin);
  value.name = path.back();
  return value;
}

Resolver::Lookup Resolver::look_up(Path path, Scope& scope) {
  Lookup lookup = look_up_qualified(path, scope);
  if (lookup.found() != nullptr) return lookup;
  const bool names_a_source = lookup.length > 1;
  lookup = look_up_bare(path.front(), scope);
  // `t.x` with a known `t` that lacks `x` is broken, whatever unknown sources stand beside it.
  if (names_a_source && lookup.attribute == nullptr) return {};
  if (lookup.attribute != nullptr || path.size() > 1) return lookup;
  Lookup row = whole_row(path.front(), scope);
  if (!row.uncertain) return lookup;
  if (lookup.uncertain && row.uncertain->value.known()) row.uncertain->value = {};
  if (lookup.uncertain)
    row.uncertain->origin.type_key = mix(row.uncertain->origin.type_key, lookup.uncertain->origin.type_key);
  return row;
}

const Resolver::Binding* Resolver::find_binding(Path qualifier, const Scope& scope) const {
  if (qualifier.empty()) return nullptr;
  const Binding* found = nullptr;
  const auto is_exact = [&](const Binding& binding) {
    // Some engines fold the names of tables otherwise than those of columns.
    if (!equal_ignoring_case(binding.alias.text, qualifier.back().text)) return false;
    if (qualifier.size() > 1) {
      if (binding.table.empty()) return false;
      const Name* schema = binding.table.size() > 1 ? &binding.table[binding.table.size() - 2] : nullptr;
      if (schema != nullptr && !equal_ignoring_case(schema->text, qualifier[qualifier.size() - 2].text)) return false;
    }
    found = &binding;
    return dialect_.same_name(binding.alias, qualifier.back());
  };
  if (scope.sources.size() < long_from) {
    if (std::ranges::any_of(scope.sources, is_exact)) return found;
  } else {
    for (; scope.indexed < scope.sources.size(); ++scope.indexed)
      scope.by_alias[folded_key(scope.sources[scope.indexed].alias.text)].push_back(scope.indexed);
    // A semi join takes its source away again, so a place may be past the end.
    for (const std::size_t place : scope.by_alias[folded_key(qualifier.back().text)]) {
      if (place < scope.sources.size() && is_exact(scope.sources[place])) return found;
    }
  }
  if (found != nullptr || !scoping_.aliases_anywhere()) return found;
  // There a table keeps its own name beside its alias.
  const auto named = std::find_if(scope.sources.begin(), scope.sources.end(), [&](const Binding& binding) {
    return !binding.table.empty() && binding.table.back().text == qualifier.back().text;
  });
  return named != scope.sources.end() ? &*named : nullptr;
}

Resolver::Lookup Resolver::look_up_qualified(Path path, Scope& scope) {
  Lookup lookup;
  for (const Scope* level = &scope; level != nullptr; level = level->outer) {
    for (std::size_t parts = 1; parts < path.size() && parts <= 3; ++parts) {
      const Binding* binding = find_binding(path.first(parts), *level);
      if (binding == nullptr) continue;
      lookup.length = parts + 1;
      lookup.attribute = binding->relation->find(path[parts], dialect_);
      if (lookup.attribute == nullptr) lookup.uncertain = unlisted(path[parts], {binding, 1});
      if (lookup.found() != nullptr) return lookup;
    }
  }
  return lookup;
}

Resolver::Lookup Resolver::in_sources(const Name& name, std::span<const Binding> sources, const Scope& scope) {
  for (const Attribute& merged : scope.merged) {
    if (dialect_.same_name(merged.name, name)) return {&merged};
  }
  Lookup lookup;
  for (const Binding& binding : sources) {
    const Attribute* found = binding.relation->find(name, dialect_);
    if (found == nullptr) continue;
    // The alias of UNNEST hides a column of its name.
    const bool is_element = is<Call>(found->item) && binding.alias == found->name;
    if (is_element) return {found};
    lookup.ambiguous = lookup.attribute != nullptr;
    if (lookup.attribute == nullptr) lookup.attribute = found;
  }
  if (lookup.attribute == nullptr) lookup.uncertain = unlisted(name, sources);
  return lookup;
}

Resolver::Lookup Resolver::look_up_bare(const Name& name, Scope& scope) {
  // Once a source may have it, whatever is found further out is only a candidate.
  std::optional<Attribute> possible;
  const auto settle = [&](Lookup lookup) {
    if (!possible) return lookup;
    possible->origin.type_key = mix(possible->origin.type_key, lookup.found()->origin.type_key);
    return Lookup{.uncertain = possible};
  };
  for (Scope* level = &scope; level != nullptr; level = level->outer) {
    const Attribute* alias = level->aliases != Aliases::None ? level->outputs->find(name, dialect_) : nullptr;
    if (alias != nullptr && level->aliases == Aliases::BeforeSources)
      return settle({.attribute = alias, .is_alias = true});
    const Attribute later{name, {}, {folded_key(name.text), folded_key(name.text)}};
    if (scoping_.aliases_anywhere() && is_other_alias(name, *level)) return settle({.uncertain = later});
    const Lookup lookup = in_sources(name, level->sources, *level);
    if (lookup.attribute != nullptr) return settle(lookup);
    if (lookup.uncertain) possible = settle(lookup).uncertain;
    if (alias != nullptr) return settle({.attribute = alias, .is_alias = true});
    if (!possible && level->aliases != Aliases::None && is_other_alias(name, *level)) return {.uncertain = later};
  }
  return {.uncertain = possible};
}

bool Resolver::is_other_alias(const Name& name, Scope& scope) {
  if (scope.select == nullptr) return false;
  if (!scope.alias_names) {
    Relation& names = scope.alias_names.emplace();
    const auto collect = [&](Ref node) {
      if (const auto* alias = as<Alias>(node)) names.add({.name = alias->name, .item = node});
      return scoping_.aliases_anywhere() && !is<Subquery>(node);
    };
    const Select& body = *scope.select;
    for (const Refs list : {body.items, body.group_by, Refs(&body.where, 1), Refs(&body.having, 1)}) {
      for (const Ref part : list) {
        if (part != nullptr) walk(part, collect);
      }
    }
  }
  const Attribute* alias = scope.alias_names->find(name, dialect_);
  return alias != nullptr && alias->item != scope.item;
}

Resolver::Lookup Resolver::whole_row(const Name& name, Scope& scope) {
  for (const Scope* level = &scope; level != nullptr; level = level->outer) {
    const Binding* binding = find_binding({&name, 1}, *level);
    if (binding == nullptr) continue;
    const Relation& relation = *binding->relation;
    Attribute row{name, {binding->element != nullptr ? binding->element : &unknown_type}, {relation.hidden_key}};
    for (const Attribute& column : relation.columns()) {
      row.origin.type_key = mix(row.origin.type_key, mix(folded_key(column.name.text), column.origin.type_key));
      row.origin.lineage = lineage_.join(row.origin.lineage, column.origin.lineage);
    }
    row.origin.definition = row.origin.type_key;
    if (!relation.complete()) row.origin.cause = &relation.gaps().front()->reason;
    return {.uncertain = row};
  }
  return {};
}

std::optional<Attribute> Resolver::unlisted(const Name& name, std::span<const Binding> sources) {
  const ColumnGap* first = nullptr;
  bool one_table = true;
  bool lenient = false;
  Key key = 0;
  for (const Binding& binding : sources) {
    lenient |= binding.relation->lenient;
    key += binding.relation->gap_key();
    for (const ColumnGap* gap : binding.relation->gaps()) {
      if (first == nullptr) first = gap;
      one_table &= gap->table == first->table;
    }
  }
  if (first == nullptr && !lenient) return std::nullopt;
  key = mix(key, folded_key(name.text));
  Attribute column{name, {}, {key, key}};
  if (first == nullptr) return column;
  if (one_table && first == own_gap_) column.value.type = &own_type;
  column.origin.lineage = lineage_.leaf(one_table ? std::string_view(first->table) : std::string_view{}, name);
  column.origin.cause = &first->reason;
  return column;
}

Value Resolver::field(const Value& whole, const Name& name, Span span) {
  if (whole.type->kind == TypeKind::Json) return rules_.call("<subscript>", {whole});
  if (whole.type->kind != TypeKind::Struct) return {};
  std::vector<std::string_view> names;
  for (const TypedColumn& part : whole.type->fields) {
    if (equal_ignoring_case(part.name.text, name.text)) return {&part.type};
    names.push_back(part.name.text);
  }
  report(span, fmt::format("the struct has no field '{}'", name.text), suggestion(name.text, names));
  return {};
}

void Resolver::report_missing(Span span, Path path, std::span<const Binding> sources) {
  if (quiet_ > 0 || errors_.size() >= most_errors) return;
  const Name& name = path.back();
  if (has_word(typing_.pseudo_columns, name.text) || has_word(typing_.pseudo_columns, path.front().text)) return;
  if (name.quoted ? typing_.quoted_names_may_be_strings : has_word(niladic_words, name.text) && path.size() == 1)
    return;
  std::vector<std::string_view> candidates;
  std::string tables;
  for (const Binding& binding : sources) {
    for (const Attribute& column : binding.relation->columns()) {
      // Snowflake's QUOTED_IDENTIFIERS_IGNORE_CASE, a setting of the account, may make these one name.
      if (dialect_.name_case == NameCase::FoldsUpper && equal_ignoring_case(column.name.text, name.text)) return;
      candidates.push_back(column.name.text);
    }
    // Without its catalog and schema, the message is the same in versions that differ in those.
    const std::string_view table = binding.table.empty() ? binding.alias.text : binding.table.back().text;
    tables += fmt::format("{}{}", tables.empty() ? "" : " or ", table.empty() ? "the subquery" : table);
  }
  report(span,
         sources.empty() ? fmt::format("there is no column '{}'", spelt(path))
                         : fmt::format("there is no column '{}' in {}", spelt(path), tables),
         suggestion(name.text, candidates));
}

void Resolver::report(Span span, std::string message, std::string hint) {
  const auto same = [&](const Diagnostic& error) { return error.message == message; };
  if (quiet_ > 0 || errors_.size() >= most_errors || std::any_of(errors_.begin(), errors_.end(), same)) return;
  errors_.push_back({Severity::Error, std::move(message), span, std::move(hint), file_});
}

}  // namespace sqlrewrite::detail
