// Resolves queries: CTEs, select lists, stars, set operations and VALUES.
#include "infer/resolver.hpp"

namespace sqlrewrite::detail {
namespace {

/// The entries of one of a star's modifiers, by name.
class StarModifier {
 public:
  StarModifier(Refs entries, bool is_replacement) {
    for (const Ref entry : entries) {
      const Path path = is_replacement && is<Alias>(entry) ? Path(&as<Alias>(entry)->name, 1)
                                                           : member_of(without_alias(entry), &Column::path);
      if (path.empty()) continue;
      by_name_.emplace(folded_key(path.back().text), entries_.size());
      entries_.push_back({entry, path});
    }
  }

  /// The entry for a column, if there is one.
  Ref use(const Name& qualifier, const Name& name, const Dialect& dialect) {
    if (entries_.empty()) return nullptr;
    for (auto [found, end] = by_name_.equal_range(folded_key(name.text)); found != end; ++found) {
      Modified& entry = entries_[found->second];
      if (!dialect.same_name(entry.path.back(), name)) continue;
      if (entry.path.size() > 1 && !dialect.same_name(entry.path[entry.path.size() - 2], qualifier)) continue;
      entry.used = true;
      return entry.node;
    }
    return nullptr;
  }

  struct Modified {
    Ref node;
    Path path;
    bool used = false;
  };
  std::span<const Modified> entries() const { return entries_; }

 private:
  std::vector<Modified> entries_;
  std::unordered_multimap<Key, std::size_t> by_name_;
};

/// Of a type with unknown parts, the structs: a field that goes missing is found even if another has no type.
DataType known_fields(DataType type) {
  if (is_storable(type)) return type;
  if (type.kind != TypeKind::Struct && type.kind != TypeKind::Array) return {};
  for (TypedColumn& field : type.fields) field.type = known_fields(std::move(field.type));
  return type.kind == TypeKind::Struct || type.fields.front().type.known() ? type : DataType{};
}

}  // namespace

Resolver::Resolver(const Dialect& dialect, TableFinder finder, std::shared_ptr<const SourceFile> file,
                   Annotations* annotations, Notes notes)
    : dialect_(dialect),
      typing_(dialect.typing()),
      scoping_(typing_.scoping),
      finder_(std::move(finder)),
      file_(std::move(file)),
      annotations_(annotations),
      notes_(notes),
      ctes_(dialect),
      rules_(dialect) {}

InferredColumns Resolver::infer(Ref node, bool engine_names) {
  const Relation& relation = query(node, nullptr);
  InferredColumns result{.hidden_key = relation.hidden_key, .errors = std::move(errors_)};
  result.columns.reserve(relation.columns().size());
  for (const Attribute& attribute : relation.columns()) {
    InferredColumn& column = result.columns.emplace_back();
    column.name = engine_names ? engine_name(attribute) : attribute.name;
    column.sources = lineage_.sources(attribute.origin.lineage);
    column.item = attribute.item;
    column.definition = attribute.origin.definition;
    const DataType& type = *rules_.adjust("<stored>", attribute.value).type;
    if (is_storable(type)) {
      column.type = type;
      column.type_key = type_key(type);
      continue;
    }
    column.type = known_fields(type);
    column.type_key = attribute.origin.type_key;
    const Diagnostic* cause = attribute.origin.cause;
    if (cause == nullptr) cause = explain(attribute.item->span, "the type that the engine stores this as is not known");
    column.unknown_because = std::make_shared<const Diagnostic>(*cause);
  }
  for (const ColumnGap* gap : relation.gaps()) result.gaps.push_back(*gap);
  return result;
}

void Resolver::annotate(Ref statement) {
  Scope scope;
  if (is_query(statement) || starts_with(statement, "TABLE")) {
    query(statement, nullptr);
  } else {
    expression(statement, scope);
  }
  annotations_->errors = std::move(errors_);
  annotations_->implied = implied_;
}

const Relation& Resolver::query(Ref node, Scope* outer, CommonTable* defining) {
  if (is<Select>(node)) return select(node, outer);
  if (is<Query>(node)) return wrapped(node, outer, defining);
  if (is<SetOperation>(node)) return set_operation(node, outer, defining);
  if (const auto* rows = as<Values>(node)) return values(*rows, outer);
  if (const auto* subquery = as<Subquery>(node)) return query(subquery->query, outer, defining);
  if (starts_with(node, "TABLE") && is<Table>(as<Clause>(node)->parts.back())) {
    const Select all{scratch_.list({scratch_.make(Star{}, node->span)}), as<Clause>(node)->parts.last(1)};
    return select(scratch_.make(all, node->span), outer);
  }
  Scope scope{.outer = outer};
  ++quiet_;
  check(node, scope);
  --quiet_;
  return unresolved(node, tables_key(node), "this kind of query");
}

const Relation& Resolver::wrapped(Ref node, Scope* outer, CommonTable* defining) {
  const Query& wrapper = *as<Query>(node);
  Scope scope{.outer = outer};
  const std::size_t locals = locals_.size();
  for (const Ref item : wrapper.with) {
    if (const auto* alias = as<Alias>(item)) locals_.push_back(alias->name);
  }
  const Relation* body = nullptr;
  const auto resolve_body = [&] {
    const bool is_block = is<Select>(wrapper.body);
    body = is_block ? &select(wrapper.body, &scope, wrapper) : &query(wrapper.body, &scope, defining);
    // Engines differ on what else may be named here.
    if (!is_block) scope.sources.push_back({.relation = body});
    ++quiet_;
    for (const Ref order : is_block ? Refs{} : wrapper.order_by) check(order, scope);
    check(wrapper.limit, scope);
    --quiet_;
  };
  ctes_.enter(
      wrapper, [&](Ref item) { define_cte(item, scope); }, resolve_body);
  locals_.resize(locals);
  return unless_reshaped(*body, wrapper.clauses);
}

void Resolver::define_cte(Ref node, Scope& scope) {
  const Cte* cte = as<Cte>(node);
  if (cte == nullptr) return;
  CommonTable& entry = common_tables_[node] = {cte};
  Diagnostics earlier = std::exchange(errors_, {});
  entry.relation = &unless_reshaped(derived(query(cte->query, &scope, &entry), cte->columns), cte->clauses);
  entry.errors = std::exchange(errors_, std::move(earlier));
  if (!scoping_.checks_unused_ctes) return;
  for (const Diagnostic& error : std::exchange(entry.errors, {})) report(error.span, error.message, error.hint);
}

const Relation& Resolver::select(Ref node, Scope* outer, const Query& wrapper) {
  const Select& body = *as<Select>(node);
  Relation& outputs = new_relation();
  Scope scope{.outer = outer,
              .select = node,
              .outputs = &outputs,
              .at = {Part::Join},
              .aliases = {body, wrapper.with, dialect_}};
  for (const Ref item : body.from) from_item(item, scope);
  note_scope(node, scope);
  // A clause that is not understood may bring names of its own.
  const int reshapes = std::ranges::all_of(body.clauses, keeps_columns) ? 0 : 1;
  quiet_ += reshapes;
  select_items(wrapper.with, scope, outputs);
  scope.at = {.part = Part::Item, .aliases_before = 0};
  for (const Ref window : body.windows) check(window, scope);
  const auto check_in = [&](Part part, Ref condition) {
    scope.at = {part};
    check(condition, scope);
  };
  check_in(Part::Where, body.where);
  check_keys(body.group_by, Part::GroupBy, scope);
  for (const Ref clause : body.clauses) check_in(Part::Clause, clause);
  check_in(Part::Having, body.having);
  check_in(Part::Qualify, body.qualify);
  check_keys(body.distinct_on, Part::Order, scope);
  check_keys(wrapper.order_by, Part::Order, scope);
  quiet_ -= reshapes;
  note_aliases(scope);
  outputs.as_struct = std::ranges::any_of(body.clauses, [](Ref clause) { return starts_with(clause, "AS STRUCT"); });
  return unless_reshaped(outputs, body.clauses);
}

void Resolver::check_keys(Refs keys, Part part, Scope& scope) {
  for (const Ref key : keys) {
    scope.at = {.part = part, .in_grouping = is<Grouping>(key), .is_key = is_bare_key(key)};
    check(key, scope);
  }
}

void Resolver::select_items(Refs with, Scope& scope, Relation& outputs) {
  std::size_t defined = 0;
  for (const Ref entry : with) {
    if (!is<Alias>(entry)) continue;
    scope.at = {Part::Item, entry, defined};
    // It may be meant for a subquery, and read that one's tables.
    ++quiet_;
    scope.aliases.all[defined++].value = compute(as<Alias>(entry)->value, scope);
    --quiet_;
  }
  for (const Ref item : as<Select>(scope.select)->items) {
    scope.at = {Part::Item, item, defined};
    const std::size_t width = outputs.columns().size();
    select_item(item, scope, outputs);
    if (is<Alias>(item) && outputs.columns().size() > width)
      scope.aliases.all[defined].value = outputs.columns().back();
    if (is<Alias>(item)) ++defined;
  }
}

void Resolver::select_item(Ref item, Scope& scope, Relation& outputs) {
  if (is<Star>(item)) return expand_star(item, scope, outputs);
  const bool outer_repeats = std::exchange(repeats_item_, false);
  Attribute column = compute(without_alias(item), scope);
  const bool repeats = std::exchange(repeats_item_, outer_repeats);
  column.name = output_name(item);
  column.item = item;
  note(item, column.value);

  if (const Refs names = member_of(item, &Alias::columns); !names.empty()) {
    column.value = {};
    for (const Ref name : names) {
      if (const auto* definition = as<ColumnDef>(name)) column.name = definition->name;
      column.origin.type_key = mix(column.origin.type_key, 1);
      outputs.add(column);
    }
    return;
  }
  const auto* called = as<Call>(item);
  const bool generates = called != nullptr && is_listed(called->name.back().text, typing_.generators);
  if (!repeats && !is<Macro>(item) && !(generates && !column.value.known())) return outputs.add(column);
  add_gap(outputs, item->span, "the columns that this select item gives are not known",
          "list them, or declare the model's `columns (...)`",
          mix(column.origin.type_key, folded_key(column.name.text)));
}

void Resolver::expand_star(Ref node, Scope& scope, Relation& outputs) {
  const Star& star = *as<Star>(node);
  std::span<const Binding> sources = scope.sources;
  std::vector<Visible> chosen;
  Binding fields;
  const bool qualified = !star.qualifier.empty() || star.operand != nullptr;
  if (qualified) {
    const Binding* binding = nearest_binding(star.qualifier, scope);
    if (binding == nullptr) {
      const Ref operand = star.operand != nullptr ? star.operand : scratch_.make(Column{star.qualifier}, node->span);
      const Attribute whole = compute(operand, scope);
      Relation& relation = new_relation();
      if (whole.value.type->kind == TypeKind::Struct) {
        for (const TypedColumn& part : whole.value.type->fields) {
          Origin origin = whole.origin;
          origin.type_key =
              is_storable(part.type) ? type_key(part.type) : mix(origin.type_key, text_key(part.name.text));
          origin.definition = mix(origin.definition, text_key(part.name.text));
          relation.add({part.name, {&part.type}, origin});
        }
      } else {
        add_gap(relation, node->span, "the fields that this `*` gives are not known",
                "list them, or CAST the value to its type", whole.origin.type_key);
      }
      fields.relation = &relation;
      binding = &fields;
    }
    sources = {binding, 1};
    const Name qualifier = star.qualifier.empty() ? Name{} : star.qualifier.back();
    for (const Attribute& column : binding->relation->columns()) chosen.push_back({qualifier, &column});
  }
  const std::span<const Visible> columns = qualified ? chosen : scope.visible;

  // `SELECT *, *` doubles the columns with each CTE.
  constexpr std::size_t most_columns = 100'000;
  if (outputs.columns().size() + columns.size() > most_columns) {
    const std::string message = fmt::format("this `*` exceeds the limit of {} columns", most_columns);
    report(node->span, message, {});
    outputs = Relation();
    return add_gap(outputs, node->span, message, "", hash(node));
  }

  Relation expansion;
  for (const Binding& binding : sources) {
    expansion.add_gaps(*binding.relation);
    expansion.hidden_key += binding.relation->hidden_key;
  }
  const bool listed = expansion.complete() &&
                      std::ranges::none_of(sources, [](const Binding& binding) { return binding.relation->lenient; });
  add_star_columns(node, columns, listed, scope, expansion);
  const Relation& shaped = unless_reshaped(expansion, star.clauses);
  for (const Attribute& column : shaped.columns()) outputs.add(column);
  outputs.add_gaps(shaped);
  if (!shaped.complete()) outputs.hidden_key += shaped.hidden_key;

  const auto unnamed = [](const Visible& column) { return column.attribute->name.empty(); };
  if (annotations_ == nullptr || !shaped.complete() || std::ranges::any_of(columns, unnamed)) return;
  std::vector<ScopeColumn> names;
  for (const Visible& column : columns) names.push_back({column.qualifier, column.attribute->name});
  annotations_->stars[node] = std::move(names);
}

void Resolver::add_star_columns(Ref node, std::span<const Visible> columns, bool complete, Scope& scope,
                                Relation& outputs) {
  const Star& star = *as<Star>(node);
  StarModifier except(star.except, false);
  StarModifier replace(star.replace, true);
  StarModifier rename(star.rename, false);
  const auto add = [&](Attribute column, const Name& qualifier) {
    const Name name = column.name;
    column.item = node;
    if (const Ref entry = replace.use(qualifier, name, dialect_)) {
      scope.at.item = entry;
      column = compute(as<Alias>(entry)->value, scope);
      column.name = name;
      column.item = entry;
    }
    if (const auto* alias = as<Alias>(rename.use(qualifier, name, dialect_))) column.name = alias->name;
    outputs.add(column);
  };
  for (const Visible& column : columns) {
    if (except.use(column.qualifier, column.attribute->name, dialect_) == nullptr)
      add(*column.attribute, column.qualifier);
  }
  for (const StarModifier* modifier : {&except, &replace, &rename}) {
    for (const StarModifier::Modified& entry : modifier->entries()) {
      if (entry.used) continue;
      const Name& name = entry.path.back();
      outputs.hidden_key += folded_key(name.text);
      if (complete) {
        // A qualified name may be the other side's copy of a column of USING.
        if (entry.path.size() == 1 && !scoping_.loose_names)
          report_missing(entry.node->span, entry.path, scope.sources);
      } else if (const auto column = modifier != &except ? unlisted(name, scope.sources) : std::nullopt) {
        add(*column, entry.path.size() > 1 ? entry.path[entry.path.size() - 2] : Name{});
      }
    }
  }
}

const Relation& Resolver::set_operation(Ref node, Scope* outer, CommonTable* defining) {
  const std::vector<Ref> spine = left_spine(node);
  Relation& all = new_relation();
  all = query(as<SetOperation>(spine.front())->left, outer);
  for (const Ref step : spine) {
    const SetOperation& operation = *as<SetOperation>(step);
    const std::size_t reads = defining != nullptr ? defining->reads : 0;
    if (defining != nullptr) defining->relation = &derived(all, defining->cte->columns);
    const std::size_t relations = relations_.size();
    const std::size_t tables = tables_.size();
    const Relation& branch = query(operation.right, outer);
    if (operation.by_name) {
      const Relation left = all;
      unite_by_name(all, branch);
      if (operation.kept > KeptColumns::Full || !operation.columns.empty()) all = kept_columns(step, all, left, branch);
    } else if (defining != nullptr && defining->reads != reads) {
      // The recursive term is cast to the types of what comes before it.
      for (std::size_t i = 0; branch.complete() && i < std::min(all.columns().size(), branch.columns().size()); ++i) {
        Attribute& column = all.at(i);
        column.origin.lineage = lineage_.join(column.origin.lineage, branch.columns()[i].origin.lineage);
      }
    } else {
      unite(all, branch, step);
    }
    // A chain may have very many branches, and nothing refers to this one's relations unless a table is among them.
    if (tables_.size() == tables) relations_.resize(relations);
  }
  for (std::size_t i = 0; i < all.columns().size(); ++i) all.at(i).value = {all.at(i).value.type};
  return all;
}

void Resolver::unite(Attribute& all, const Attribute& other, Ref place) {
  const auto seen = [&](const Value& value) {
    return typing_.literals == LiteralTyping::UntilSetOperation ? Value{value.type} : value;
  };
  all.value = rules_.common(seen(all.value), seen(other.value));
  Origin& origin = all.origin;
  origin.lineage = lineage_.join(origin.lineage, other.origin.lineage);
  origin.definition = mix(origin.definition, other.origin.definition);
  if (is_storable(*all.value.type) || all.value.type == &null_type) {
    origin.type_key = type_key(*all.value.type);
    origin.cause = nullptr;
    return;
  }
  if (origin.type_key != other.origin.type_key) origin.type_key = mix(origin.type_key, other.origin.type_key);
  if (origin.cause == nullptr) origin.cause = other.origin.cause;
  if (origin.cause == nullptr) {
    origin.cause = explain(place->span, "the common type of this and the other branches is not known",
                           "CAST each branch to the same type");
  }
}

void Resolver::unite(Relation& all, const Relation& branch, Ref operation) {
  const auto is_own = [&](const Relation& side) { return side.gaps().size() == 1 && side.gaps().front() == own_gap_; };
  if (is_own(branch)) return;
  if (is_own(all) && all.columns().empty()) {
    all = branch;
    return;
  }
  const std::size_t width = all.columns().size();
  if (all.complete() && branch.complete()) {
    if (width == branch.columns().size()) {
      for (std::size_t i = 0; i < width; ++i) {
        const Attribute& other = branch.columns()[i];
        unite(all.at(i), other, other.item != nullptr ? other.item : operation);
      }
      return;
    }
    if (!all.lenient && !branch.lenient) {
      report(as<SetOperation>(operation)->right->span,
             fmt::format("this side of the set operation has {} columns, and the other has {}", branch.columns().size(),
                         width));
    }
  }
  // Which columns meet is not known, so each type may depend on any of the other side's.
  const Key other = branch.contents_key();
  const std::span<const ColumnGap* const> gaps = branch.complete() ? all.gaps() : branch.gaps();
  const Diagnostic* cause = gaps.empty() ? nullptr : &gaps.front()->reason;
  for (std::size_t i = 0; i < width; ++i) {
    Attribute& column = all.at(i);
    column.value = {};
    column.origin.type_key = mix(column.origin.type_key, mix(other, i));
    column.origin.cause = cause;
  }
  if (all.complete() || branch.gap_key() == all.gap_key()) return;
  const ColumnGap& gap = *gaps.front();
  all.add_gap(&gaps_.emplace_front(ColumnGap{gap.reason, gap.table, other}));
  all.hidden_key = mix(all.hidden_key, other);
}

void Resolver::unite_by_name(Relation& all, const Relation& branch) {
  const Binding left{.relation = &all};
  const Binding right{.relation = &branch};
  // A column that one side lacks is NULL there, unless that side has it unlisted.
  const auto absent = [&](const Attribute& column, const Binding& side) {
    return unlisted(column.name, {&side, 1}).value_or(Attribute{.value = {&null_type}});
  };
  for (std::size_t i = 0; i < all.columns().size(); ++i) {
    Attribute& column = all.at(i);
    const Attribute* other = branch.find(column.name, dialect_);
    unite(column, other != nullptr ? *other : absent(column, right), column.item);
  }
  for (Attribute column : branch.columns()) {
    if (all.find(column.name, dialect_) != nullptr) continue;
    unite(column, absent(column, left), column.item);
    all.add(column);
  }
  all.add_gaps(branch);
  all.hidden_key += branch.hidden_key;
}

/// The columns of `all` that `LEFT UNION`, `INNER UNION` or a list of names keeps.
Relation Resolver::kept_columns(Ref node, const Relation& all, const Relation& left, const Relation& right) {
  const SetOperation& operation = *as<SetOperation>(node);
  Relation kept;
  if (!all.complete()) {
    kept.add_gaps(all);
    kept.hidden_key = mix(all.contents_key(), hash(node));
    return kept;
  }
  std::vector<Name> names;
  for (const Ref column : operation.columns) names.push_back(as<ColumnDef>(column)->name);
  for (const Attribute& column : names.empty() ? left.columns() : std::span<const Attribute>()) {
    if (operation.kept == KeptColumns::Left || right.find(column.name, dialect_) != nullptr)
      names.push_back(column.name);
  }
  for (const Name& name : names) {
    const Attribute* column = all.find(name, dialect_);
    column != nullptr ? kept.add(*column) : report(node->span, fmt::format("neither side has a column {}", name.text));
  }
  return kept;
}

const Relation& Resolver::values(const Values& rows, Scope* outer) {
  Scope scope{.outer = outer};
  Relation& relation = new_relation();
  for (const Ref& row : rows.rows) {
    const Refs items = items_of<Tuple>(row);
    for (std::size_t i = 0; i < items.size(); ++i) {
      Attribute column = compute(items[i], scope);
      if (i < relation.columns().size()) {
        unite(relation.at(i), column, items[i]);
        continue;
      }
      column.item = items[i];
      column.name = {texts_.emplace_front(values_column(scoping_, i))};
      relation.add(column);
    }
  }
  for (std::size_t i = 0; i < relation.columns().size(); ++i) relation.at(i).value = {relation.at(i).value.type};
  return relation;
}

const Relation& Resolver::unless_reshaped(const Relation& relation, Refs clauses) {
  const Relation* result = &relation;
  for (const Ref clause : clauses) {
    if (!keeps_columns(clause)) result = &unresolved(clause, result->contents_key(), "this clause");
  }
  return *result;
}

Key Resolver::tables_key(Ref node) {
  Key key = 0;
  walk(node, [&](Ref part) {
    if (is<Table>(part)) key = mix(key, table(part).contents_key());
    if (is<Source>(part) && hides_table(as<Source>(part)->relation, dialect_)) key = mix(key, any_table_key());
    return true;
  });
  return key;
}

const Relation& Resolver::unresolved(Ref node, Key input, std::string_view what) {
  Relation& relation = new_relation();
  add_gap(relation, node->span, fmt::format("the columns that {} gives are not known", what), cast_each_hint,
          mix(hash(node), input));
  return relation;
}

void Resolver::add_gap(Relation& relation, Span span, std::string message, std::string hint, Key key,
                       std::string table) {
  const Diagnostic reason{Severity::Warning, std::move(message), span, std::move(hint), file_, Code::UnknownColumns};
  relation.add_gap(&gaps_.emplace_front(ColumnGap{reason, std::move(table), key}));
  relation.hidden_key += key;
}

}  // namespace sqlrewrite::detail
