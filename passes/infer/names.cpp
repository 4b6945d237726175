// Resolves the names of columns. One is reported as broken only where every source in scope is fully known.
#include "infer/resolver.hpp"

namespace sqlrewrite::detail {
namespace {

/// More would bury the first, and each costs a search for a suggestion.
constexpr std::size_t most_errors = 20;

constexpr std::size_t long_from = 32;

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

bool is_niladic(Path name) {
  return name.size() == 1 && !name[0].quoted &&
         is_listed(name[0].text, "current_* localtime* session_user sysdate system_user user default");
}

Value Resolver::column(Ref node, Path path, Scope& scope) {
  const auto is_local = [&](const Name& local) { return dialect_.same_name(local, path.front()); };
  const bool local =
      std::ranges::any_of(locals_, is_local) && (scope.at.in_lambda || !scope.aliases.defines(path.front()));
  const Lookup lookup = local ? Lookup{.referent = {Referent::Kind::Other}} : look_up(path, scope);
  if (notes_names()) note_column(node, path, lookup, scope);
  const Attribute* found = lookup.found();
  Origin origin = found != nullptr ? found->origin : Origin{};
  Value value = found != nullptr ? Value{found->value.type} : Value{};
  if (found != nullptr && lookup.referent.kind == Referent::Kind::Item) value = found->value;
  for (const Name& name : path.subspan(found != nullptr ? lookup.referent.length : 0)) {
    value = field(value, name, node->span);
    origin.type_key = is_storable(*value.type) ? type_key(*value.type) : mix(origin.type_key, folded_key(name.text));
    origin.definition = mix(origin.definition, folded_key(name.text));
  }
  if (lookup.ambiguous && !scoping_.loose_names && !scope.aliases.defines(path.front(), scope.at.item)) {
    report(node->span, fmt::format("column '{}' is in more than one source", path.front().text),
           "qualify it with the name of its table");
  }
  if (found == nullptr && !local && is_niladic(path)) value = rules_.call(lower(path.front().text), {});
  if (found == nullptr && !local && !value.known()) {
    report_unresolved(node, path, scope);
    origin.cause = explain(node->span, fmt::format("the type of '{}' is not known", dotted(path)));
  }
  inputs_.push_back(origin);
  value.name = path.back();
  return value;
}

void Resolver::report_unresolved(Ref node, Path path, const Scope& scope) {
  const Scope* level = &scope;
  while (level->sources.empty() && level->outer != nullptr) level = level->outer;
  std::span<const Binding> sources = level->sources;
  const Binding* binding = nearest_binding(path.first(path.size() - 1), scope);
  if (binding != nullptr) sources = {binding, 1};
  const Path missing = binding != nullptr ? path.last(1) : path;
  // A dotted name may be one column's on ClickHouse, and `f.jsonb` is a cast of a function's result on PostgreSQL.
  const bool of_function = path.size() > missing.size() && sources.front().is_function;
  if (!of_function && !(missing.size() > 1 && scoping_.loose_names)) report_missing(node->span, missing, sources);
}

Resolver::Lookup Resolver::look_up(Path path, Scope& scope) {
  Lookup lookup = look_up_qualified(path, scope);
  if (lookup.found() != nullptr) return lookup;
  const bool names_a_source = lookup.referent.length > 1;
  lookup = look_up_bare(path.front(), scope);
  // `t.x` with a known `t` that lacks `x` is broken, whatever unknown sources stand beside it.
  if (names_a_source && lookup.attribute == nullptr) return {};
  if (lookup.attribute != nullptr || path.size() > 1) return lookup;
  const std::optional<Attribute> row = whole_row(path.front(), scope);
  if (!row) return lookup;
  if (!lookup.uncertain) return {.uncertain = row, .referent = {Referent::Kind::Other}};
  const Key key = mix(row->origin.type_key, lookup.uncertain->origin.type_key);
  lookup.uncertain = Attribute{row->name, {}, row->origin};
  lookup.uncertain->origin.type_key = key;
  lookup.in_doubt = true;
  return lookup;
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
  if (found != nullptr || !scoping_.loose_names) return found;
  // There a table keeps its own name beside its alias.
  const auto named = std::ranges::find_if(scope.sources, [&](const Binding& binding) {
    return !binding.table.empty() && binding.table.back().text == qualifier.back().text;
  });
  return named != scope.sources.end() ? &*named : nullptr;
}

const Resolver::Binding* Resolver::nearest_binding(Path qualifier, const Scope& scope) const {
  const Binding* found = find_binding(qualifier, scope);
  return found != nullptr || scope.outer == nullptr ? found : nearest_binding(qualifier, *scope.outer);
}

Resolver::Lookup Resolver::look_up_qualified(Path path, Scope& scope) {
  Lookup lookup;
  for (Scope* level = &scope; level != nullptr; level = level->outer) {
    for (std::size_t parts = 1; parts < path.size() && parts <= 3; ++parts) {
      const Binding* binding = find_binding(path.first(parts), *level);
      if (binding == nullptr) continue;
      lookup = {binding->relation->find(path[parts], dialect_),
                {},
                {Referent::Kind::Column, {}, {}, parts + 1},
                level,
                binding};
      if (lookup.attribute == nullptr) lookup.uncertain = unlisted(path[parts], {binding, 1});
      if (lookup.found() != nullptr) return lookup;
    }
  }
  return lookup;
}

Resolver::Lookup Resolver::in_sources(const Name& name, std::span<const Binding> sources, const Scope& scope) {
  Lookup lookup{.referent = {Referent::Kind::Column}};
  for (const Attribute& merged : scope.merged) {
    if (dialect_.same_name(merged.name, name)) return {&merged, {}, lookup.referent};
  }
  for (const Binding& binding : sources) {
    const Attribute* found = binding.relation->find(name, dialect_);
    if (found == nullptr) continue;
    // The alias of UNNEST hides a column of its name.
    if (is<Call>(found->item) && binding.alias == found->name) return {found, {}, {Referent::Kind::Other}};
    lookup.ambiguous = lookup.attribute != nullptr;
    if (lookup.ambiguous) continue;
    lookup.attribute = found;
    lookup.source = &binding;
  }
  if (lookup.attribute != nullptr) return lookup;
  lookup.uncertain = unlisted(name, sources);
  for (const Binding& binding : sources) {
    if (binding.relation->complete() && !binding.relation->lenient) continue;
    lookup.in_doubt = lookup.source != nullptr || lookup.in_doubt;
    lookup.source = lookup.in_doubt ? nullptr : &binding;
  }
  return lookup;
}

Resolver::Lookup Resolver::look_up_bare(const Name& name, Scope& scope) {
  // Once a source may have it, whatever is found further out is only a candidate.
  Lookup possible;
  for (Scope* level = &scope; level != nullptr; level = level->outer) {
    const auto settle = [&](Lookup lookup) {
      lookup.level = level;
      if (!possible.uncertain) return lookup;
      possible.uncertain->origin.type_key = mix(possible.uncertain->origin.type_key, lookup.found()->origin.type_key);
      if (possible.level == level) possible.alias = lookup.alias;
      possible.in_doubt = true;
      return possible;
    };
    const Position& at = level->at;
    const SelectAliases& aliases = level->aliases;
    const AliasRank rank = rank_at(scoping_, at);
    const std::optional<std::size_t> alias = aliases.visible(name, at);
    // An alias that is not resolved yet, or that the engine's rules may hide.
    const auto other_alias = [&] { return Attribute{name, {}, {folded_key(name.text), folded_key(name.text)}}; };
    const auto as_alias = [&] {
      const DefinedAlias& defined = aliases.all[*alias];
      const Referent item{Referent::Kind::Item, defined.node};
      return settle(defined.value ? Lookup{.attribute = &*defined.value, .referent = item, .alias = alias}
                                  : Lookup{.uncertain = other_alias(), .referent = item, .alias = alias});
    };
    // The ranks say what an engine is sure to take. That is no proof that it refuses the rest.
    const bool is_lenient =
        level->select != nullptr &&
        (rank != AliasRank::Hidden || at.part > Part::Where || (at.part == Part::Item && at.item == nullptr) ||
         (at.part == Part::Join && scoping_.aliases.where != AliasRank::Hidden));
    const auto output = [&] { return is_lenient ? level->outputs->find(name, dialect_) : nullptr; };
    const auto as_output = [&] { return settle({output(), {}, {Referent::Kind::Item, output()->item}}); };

    if (at.is_key_of(Part::Order) && output() != nullptr) return as_output();
    if (alias && aliases.comes_first(name, at, rank)) return as_alias();
    const bool is_defined = aliases.defines(name, at.item);
    if (scoping_.aliases_anywhere() && is_defined && aliases.called(name).empty())
      return settle({.uncertain = other_alias(), .referent = {Referent::Kind::Other}});
    const Lookup lookup = in_sources(name, level->sources, *level);
    // `SELECT a.id ... GROUP BY id` means the selected one.
    if (lookup.attribute != nullptr && !(lookup.ambiguous && (alias || output() != nullptr))) return settle(lookup);
    if (lookup.uncertain) possible = settle(lookup);
    if (alias) return as_alias();
    if (possible.uncertain) continue;
    if (output() != nullptr) return as_output();
    if (is_defined && (is_lenient || scoping_.aliases_anywhere())) return {.uncertain = other_alias()};
  }
  return possible;
}

std::optional<Attribute> Resolver::whole_row(const Name& name, Scope& scope) {
  const Binding* binding = nearest_binding({&name, 1}, scope);
  if (binding == nullptr) return std::nullopt;
  const Relation& relation = *binding->relation;
  Attribute row{name, {binding->element != nullptr ? binding->element : &unknown_type}, {relation.hidden_key}};
  for (const Attribute& column : relation.columns()) {
    row.origin.type_key = mix(row.origin.type_key, mix(folded_key(column.name.text), column.origin.type_key));
    row.origin.lineage = lineage_.join(row.origin.lineage, column.origin.lineage);
  }
  row.origin.definition = row.origin.type_key;
  if (!relation.complete()) row.origin.cause = &relation.gaps().front()->reason;
  return row;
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
  if (is_listed(name.text, scoping_.pseudo_columns) || is_listed(path.front().text, scoping_.pseudo_columns)) return;
  if (name.quoted ? scoping_.quoted_names_may_be_strings : is_niladic(path)) return;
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
         sources.empty() ? fmt::format("there is no column '{}'", dotted(path))
                         : fmt::format("there is no column '{}' in {}", dotted(path), tables),
         suggestion(name.text, candidates));
}

void Resolver::report(Span span, std::string message, std::string hint) {
  const auto same = [&](const Diagnostic& error) { return error.message == message; };
  if (quiet_ > 0 || errors_.size() >= most_errors || std::ranges::any_of(errors_, same)) return;
  errors_.push_back({Severity::Error, std::move(message), span, std::move(hint), file_, Code::Name});
}

}  // namespace sqlrewrite::detail
