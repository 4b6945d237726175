// Resolves FROM: tables, derived tables, table functions and joins.
#include "infer/resolver.hpp"

namespace sqlrewrite::detail {
namespace {

Attribute counter(const Name& name, const Value& type, Ref item) {
  const Key key = type_key(*type.type);
  return {name, type, {key, key}, item};
}

}  // namespace

Name offset_name(Ref clause) {
  const Ref last = as<Clause>(clause)->parts.back();
  return is<Keyword>(last) ? Name{"offset"} : output_name(last);
}

Key table_key(Path name, const CatalogTable* table) {
  if (table != nullptr && !table->id.empty()) return text_key(table->id);
  Key key = 0;
  for (const Name& part : name) key = mix(key, folded_key(part.text));
  return key;
}

void Resolver::from_item(Ref node, Scope& scope) {
  if (const auto* joined = as<Joined>(node)) {
    const std::size_t first_source = scope.sources.size();
    const std::size_t first_visible = scope.visible.size();
    from_item(joined->first, scope);
    for (const Ref step : joined->joins) {
      if (const auto* next = as<Join>(step)) {
        join(*next, first_source, first_visible, scope);
      } else {
        bind({.relation = &unresolved(step, tables_key(step), "this join")}, scope);
      }
    }
  } else if (const auto* paren = as<Paren>(node)) {
    from_item(paren->operand, scope);
  } else {
    source(node, scope);
  }
}

void Resolver::join(const Join& join, std::size_t first_source, std::size_t first_visible, Scope& scope) {
  const std::size_t right_source = scope.sources.size();
  const std::size_t right_visible = scope.visible.size();
  if (join.kind == JoinKind::Array || join.kind == JoinKind::LeftArray) {
    // An array with no alias is replaced by its element, so no column on the left is sure to keep its type.
    const Relation& relation = unresolved(join.source, row_of(scope).contents_key(), "ARRAY JOIN");
    for (Binding& binding : std::span(scope.sources).subspan(first_source)) binding.relation = &relation;
    scope.visible.resize(first_visible);
    return;
  }
  from_item(join.source, scope);
  if (join.natural || !join.using_columns.empty()) {
    merge_using(join, std::span(scope.sources).subspan(first_source), right_source - first_source, first_visible,
                right_visible, scope);
  }
  check(join.on, scope);
  for (const Ref clause : join.clauses) check(clause, scope);

  if (join.kind == JoinKind::Semi || join.kind == JoinKind::Anti) {
    if (scoping_.loose_names) return;
    scope.sources.resize(right_source);
    scope.indexed = std::min(scope.indexed, right_source);
    scope.visible.resize(right_visible);
  }
}

void Resolver::merge_using(const Join& join, std::span<const Binding> sides, std::size_t left_count,
                           std::size_t first_visible, std::size_t right_visible, Scope& scope) {
  const std::span<const Binding> left = sides.first(left_count);
  const std::span<const Binding> right = sides.subspan(left_count);
  const auto visible = std::span(scope.visible);
  const std::span<const Visible> left_columns = visible.subspan(first_visible, right_visible - first_visible);
  const std::span<const Visible> right_columns = visible.subspan(right_visible);
  std::vector<std::pair<Name, Span>> names;
  for (const Ref node : join.using_columns) names.emplace_back(output_name(node), node->span);
  Relation listed;
  for (const auto& entry : names) listed.add({entry.first});
  Relation left_row;
  Relation right_row;
  for (const Visible& column : right_columns) right_row.add(*column.attribute);
  for (const Visible& column : left_columns) {
    if ((join.natural ? right_row : listed).find(column.attribute->name, dialect_) != nullptr)
      left_row.add(*column.attribute);
  }
  for (const Attribute& column : join.natural ? left_row.columns() : std::span<const Attribute>{})
    names.emplace_back(column.name, Span{});

  Relation shared;
  std::vector<Visible> merged;
  for (const auto& [name, span] : names) {
    const auto side = [&, &name = name, &span = span](const Relation& row, std::span<const Binding> sources) {
      if (const Attribute* column = row.find(name, dialect_)) return *column;
      if (const std::optional<Attribute> column = unlisted(name, sources)) return *column;
      if (!scoping_.aliases_anywhere()) report_missing(span, {&name, 1}, sources);
      return Attribute{name};
    };
    Attribute column = side(left_row, left);
    const Attribute other = side(right_row, right);
    Name qualifier;
    const bool one_side = scoping_.using_column == UsingColumn::InPlace && join.kind != JoinKind::Full;
    if (one_side && join.kind == JoinKind::Right) {
      column.value = other.value;
      column.origin = other.origin;
    } else if (!one_side) {
      const bool differ = *column.value.type != *other.value.type;
      unite(column, other, join.source);
      if (differ && scoping_.using_column == UsingColumn::First) column.value = {};
    }
    if (join.kind != JoinKind::Full) {
      const std::span<const Binding> kept = join.kind == JoinKind::Right ? right : left;
      const auto has = [&, &name = name](const Binding& b) { return b.relation->find(name, dialect_) != nullptr; };
      const auto holder = std::ranges::find_if(kept, has);
      // After a full join no one side has the value.
      const Lookup earlier = in_sources(name, {}, scope);
      const bool coalesced = earlier.attribute != nullptr && join.kind != JoinKind::Right &&
                             std::ranges::any_of(left_columns, [&](const Visible& v) {
                               return v.attribute == earlier.attribute && v.qualifier.empty();
                             });
      if (holder != kept.end() && !coalesced) qualifier = holder->alias;
    }
    shared.add(column);
    merged.push_back({qualifier, &scope.merged.emplace_front(column)});
  }

  const bool in_place = scoping_.using_column == UsingColumn::InPlace;
  std::vector<Visible> columns;
  for (const Visible& column : merged) {
    if (!in_place || left_row.find(column.attribute->name, dialect_) == nullptr) columns.push_back(column);
  }
  for (const Visible& column : left_columns) {
    const Attribute* found = shared.find(column.attribute->name, dialect_);
    if (found == nullptr) columns.push_back(column);
    if (found != nullptr && in_place)
      columns.push_back(merged[static_cast<std::size_t>(found - shared.columns().data())]);
  }
  const bool filters = join.kind == JoinKind::Semi || join.kind == JoinKind::Anti;
  for (const Visible& column : right_columns) {
    if (!filters && shared.find(column.attribute->name, dialect_) == nullptr) columns.push_back(column);
  }
  if (filters) return;
  scope.visible.resize(first_visible);
  scope.visible.insert(scope.visible.end(), columns.begin(), columns.end());
}

const Relation& Resolver::row_of(const Scope& scope) {
  Relation& row = new_relation();
  for (const Visible& column : scope.visible) row.add(*column.attribute);
  for (const Binding& binding : scope.sources) {
    row.add_gaps(*binding.relation);
    row.hidden_key += binding.relation->hidden_key;
  }
  return row;
}

void Resolver::bind(const Binding& binding, Scope& scope) {
  scope.sources.push_back(binding);
  for (const Attribute& column : binding.relation->columns()) scope.visible.push_back({binding.alias, &column});
}

void Resolver::source(Ref node, Scope& scope) {
  const Source plain{.relation = node};
  const Source& item = is<Source>(node) ? *as<Source>(node) : plain;
  Binding binding{.alias = item.alias, .node = node};
  const Ref name = named_table(item.relation);
  if (const auto* named = as<Table>(name)) {
    // On some engines `FROM t, t.items` unnests a column.
    const Binding* parent = nullptr;
    const Scope* level = named->path.size() > 1 ? &scope : nullptr;
    while (level != nullptr && (parent = find_binding(named->path.first(1), *level)) == nullptr) level = level->outer;
    const bool unnests =
        parent != nullptr &&
        (parent->relation->find(named->path[1], dialect_) != nullptr ||
         (scoping_.paths_start_at_tables && !named->path[0].quoted && level->at.part != Part::DerivedTable));
    if (item.alias.empty()) binding.alias = named->path.back();
    if (unnests) {
      const Ref array = scratch_.make(Column{named->path}, item.relation->span);
      const Ref unnest = scratch_.make(Call{scratch_.path({Name{"unnest"}}), scratch_.list({array})}, array->span);
      binding.relation = &table_function(unnest, scope, binding);
      if (notes_names() && is<Source>(node)) annotations_->lateral.insert(node);
    } else {
      binding.relation = &table(name);
      binding.table = named->path;
    }
  } else if (is_query(item.relation)) {
    const Position outside = std::exchange(scope.at, {Part::DerivedTable, node});
    const bool lateral = item.lateral || scoping_.lateral_word != LateralWord::Required;
    binding.relation = &derived(query(item.relation, lateral ? &scope : scope.outer), {});
    scope.at = outside;
  } else if (hides_table(item.relation, dialect_)) {
    binding.relation = &unresolved(item.relation, any_table_key(), "this table, whose name is computed,");
  } else if (is<Call>(item.relation)) {
    binding.relation = &table_function(item.relation, scope, binding);
  } else if (const auto* operation = as<TableOperator>(item.relation)) {
    Scope inner{.outer = &scope};
    from_item(operation->input, inner);
    if (item.alias.empty() && inner.sources.size() == 1) binding.alias = inner.sources.front().alias;
    binding.is_anonymous = item.alias.empty();
    binding.relation = &table_operator(item.relation, inner);
  } else if (is<Paren>(item.relation)) {
    if (item.alias.empty() && item.columns.empty()) return from_item(item.relation, scope);
    Scope inner{.outer = &scope};
    from_item(item.relation, inner);
    binding.relation = &row_of(inner);
  } else {
    binding.relation =
        &unresolved(item.relation, tables_key(item.relation), is<Literal>(item.relation) ? "this file" : "this source");
  }

  const auto append = [&](const Name& name) {
    Relation& longer = new_relation();
    longer = *binding.relation;
    longer.add(counter(name, rules_.call("row_number", {}), node));
    binding.relation = &longer;
  };
  if (item.ordinality) append({"ordinality"});
  binding.relation = &unless_reshaped(renamed(*binding.relation, item.columns), item.clauses);
  for (const Ref clause : item.clauses) {
    if (starts_with(clause, "WITH OFFSET")) append(offset_name(clause));
  }
  bind(binding, scope);
}

const Relation& Resolver::table(Ref node) {
  const Ref cte = ctes_.find(node);
  note_referent(node, {cte != nullptr ? Referent::Kind::Cte : Referent::Kind::Table, cte});
  if (cte != nullptr) {
    CommonTable& common = common_tables_[cte];
    ++common.reads;
    for (const Diagnostic& error : common.errors) report(error.span, error.message, error.hint);
    return common.relation != nullptr ? *common.relation
                                      : unresolved(node, any_table_key(), "this CTE, which is defined later,");
  }
  const FoundTable found = finder_(as<Table>(node)->path);
  read_own_table_ |= found.own;
  const void* identity = found.model != nullptr ? static_cast<const void*>(found.model) : found.table;
  if (identity == nullptr) return declared_table(node, found);
  const Relation*& relation = tables_[identity];
  if (relation == nullptr) relation = found.model != nullptr ? &model_table(found) : &declared_table(node, found);
  return *relation;
}

const DataType* Resolver::imported(const DataType& type, const Dialect* from) {
  return from == nullptr || from->name == dialect_.name ? &type : rules_.keep(in_dialect(type, from, dialect_)).type;
}

const Relation& Resolver::declared_table(Ref node, const FoundTable& found) {
  const Path path = as<Table>(node)->path;
  const CatalogTable* table = found.table;
  const Key key = found.own ? text_key(found.label) : table_key(path, table);
  std::string name(found.label);
  if (!found.own) name = table != nullptr ? dotted(table->name) : dotted(path);
  const std::string_view label = texts_.emplace_front(name);
  const char* const hint = "declare them in external_models.yaml, or give them with --schema";
  Relation& relation = new_relation();
  for (const TypedColumn& column : table != nullptr ? std::span(table->columns) : std::span<const TypedColumn>{}) {
    const DataType* type = imported(column.type, table->dialect);
    Origin origin{.definition = mix(key, folded_key(column.name.text)), .lineage = lineage_.leaf(label, column.name)};
    origin.type_key = type->known() ? type_key(*type) : mix(origin.definition, type_key(column.type));
    if (!type->known()) origin.cause = explain(node->span, fmt::format("{} has columns of unknown type", label), hint);
    relation.add({column.name, {type}, origin});
  }
  if (table != nullptr && table->complete && !table->columns.empty()) return relation;
  if (found.own && own_gap_ != nullptr) {
    relation.add_gap(own_gap_);
    relation.hidden_key = key;
    return relation;
  }
  add_gap(relation, node->span, fmt::format("the columns of {} are not known", label),
          found.own ? "declare the model's `columns (...)`" : hint, key, name);
  if (found.own) own_gap_ = relation.gaps().front();
  return relation;
}

const Relation& Resolver::model_table(const FoundTable& found) {
  Relation& relation = new_relation();
  for (const InferredColumn& column : found.model->columns) {
    const Origin origin{column.type_key, column.definition, lineage_.leaf(found.label, column.name),
                        column.unknown_because.get()};
    relation.add({column.name, {imported(column.type, found.dialect)}, origin});
  }
  for (const ColumnGap& gap : found.model->gaps) {
    relation.add_gap(&gaps_.emplace_front(ColumnGap{gap.reason, std::string(found.label), gap.key}));
  }
  relation.hidden_key = found.model->hidden_key;
  relation.lenient = found.own;
  return relation;
}

const Relation& Resolver::table_function(Ref node, Scope& scope, Binding& binding) {
  const Call* function = as<Call>(node);
  if (is_call(node, "table") && function->arguments.size() == 1 && is<Call>(function->arguments.front())) {
    function = as<Call>(function->arguments.front());
  }
  const Name& name = function->name.back();
  const std::string lower_name = lower(name.text);
  binding.is_anonymous = binding.alias.empty();
  if (binding.is_anonymous) binding.alias = name;
  binding.is_function = scoping_.names_items_implicitly;

  // The arguments of one that is not known may be tables, options or anything else.
  const int quiet = typing_.table_functions.of(lower_name).empty() ? 1 : 0;
  const std::size_t mark = inputs_.size();
  quiet_ += quiet;
  const std::vector<Value> given = arguments(*function, scope);
  quiet_ -= quiet;
  Origin origin{.type_key = shape_key(node)};
  origin.definition = quiet != 0 ? hash(node) : origin.type_key;
  if (quiet != 0) origin.type_key = mix(origin.definition, tables_key(node));
  origin = with_inputs(origin, mark);

  Relation& relation = new_relation();
  const auto add = [&](const Name& column, const DataType& type) {
    Origin own = origin;
    own.definition = mix(origin.definition, relation.columns().size());
    own.type_key = is_storable(type) ? type_key(type) : mix(origin.type_key, relation.columns().size());
    if (is_storable(type)) own.cause = nullptr;
    relation.add({column, {&type}, own, node});
  };
  const bool built_in =
      function->name.size() == 1 || is_listed(function->name.front().text, typing_.function_qualifiers);
  for (const Value& column : built_in ? rules_.table_call(lower_name, given) : std::vector<Value>{}) {
    if (!column.name.text.starts_with('*')) {
      add(column.name, *column.type);
    } else if (column.name.text == "**" && column.type->kind == TypeKind::Struct) {
      binding.element = column.type;
      for (const TypedColumn& part : column.type->fields) add(part.name, part.type);
    } else if (column.type->kind != TypeKind::Other) {
      add(binding.alias, *column.type);
    }
  }
  if (!relation.columns().empty()) return relation;
  const std::string message = fmt::format("the columns that {} gives here are not known", name.text);
  add_gap(relation, node->span, message, cast_each_hint, origin.type_key);
  return relation;
}

Name Resolver::engine_name(const Attribute& column) const {
  return column.name.empty() && scoping_.names_items_implicitly ? implicit_name(column.item) : column.name;
}

const Relation& Resolver::derived(const Relation& relation, Refs names) {
  Relation& result = new_relation();
  std::unordered_map<Key, int> repeats;
  for (Attribute column : relation.columns()) {
    column.value = rules_.adjust("<subquery>", column.value);
    column.name = engine_name(column);
    // The engine makes up a name of its own for it.
    result.lenient |= column.name.empty() && names.size() <= result.columns().size();
    const Name written = column.name;
    while (scoping_.numbers_duplicate_names && result.find(column.name, dialect_) != nullptr) {
      column.name.text = texts_.emplace_front(fmt::format("{}_{}", written.text, ++repeats[folded_key(written.text)]));
    }
    result.add(column);
  }
  result.add_gaps(relation);
  result.hidden_key = relation.hidden_key;
  return renamed(result, names);
}

const Relation& Resolver::renamed(const Relation& relation, Refs names) {
  if (names.empty()) return relation;
  Relation& result = new_relation();
  const std::span<const Attribute> columns = relation.columns();
  const Binding whole{.relation = &relation};
  Key listed = 0;
  for (const Attribute& column : relation.complete() ? columns.first(0) : columns)
    listed = mix(listed, column.origin.type_key);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto* definition = as<ColumnDef>(names[i]);
    Attribute column;
    if (!relation.complete()) {
      // Positions among unlisted columns are not known.
      column = *unlisted({}, {&whole, 1});
      column.origin.type_key = mix(mix(column.origin.type_key, relation.hidden_key), mix(listed, i));
      column.origin.definition = column.origin.type_key;
      column.origin.lineage = Lineage::none;
    } else if (i < columns.size()) {
      column = columns[i];
    }
    column.name = definition != nullptr ? definition->name : Name{};
    if (definition != nullptr && definition->type != nullptr) {
      column.value = rules_.keep(resolve_type(names[i], dialect_));
      column.origin.type_key = type_key(*column.value.type);
      column.origin.cause = nullptr;
    }
    result.add(column);
  }
  const auto* first = as<ColumnDef>(names.front());
  if (first != nullptr && first->type != nullptr) return result;
  for (std::size_t i = names.size(); relation.complete() && i < columns.size(); ++i) result.add(columns[i]);
  result.add_gaps(relation);
  result.hidden_key = relation.complete() ? 0 : mix(relation.hidden_key, mix(listed, names.size()));
  result.lenient = relation.lenient && names.size() < columns.size();
  return result;
}

}  // namespace sqlrewrite::detail
