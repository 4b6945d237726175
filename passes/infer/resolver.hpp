// One pass over a statement that resolves its names, and finds the type and origin of each column.
// Its parts are in queries.cpp, sources.cpp, pivot.cpp, names.cpp, referents.cpp and expressions.cpp.
#pragma once

#include <sqlrewrite/code.hpp>

#include <fmt/core.h>
#include <forward_list>
#include <utility>

#include "infer/annotations.hpp"
#include "infer/relation.hpp"
#include "infer/table_names.hpp"

namespace sqlrewrite::detail {

/// What a table's name refers to: a declared table, a model, or with neither an unknown one.
struct FoundTable {
  const CatalogTable* table = nullptr;
  const InferredColumns* model = nullptr;
  /// Of a model.
  std::string_view label;
  const Dialect* dialect = nullptr;
  /// The table that the query itself fills. It may hold more than is listed; with no `model` nothing is yet known.
  bool own = false;
  /// For the empty name, which stands for any table: all that their columns depend on.
  Key any_table_key = 0;
};
using TableFinder = std::function<FoundTable(Path)>;

/// Of the columns that a table has but does not list. An `id` stands in for the name.
Key table_key(Path name, const CatalogTable* table);

/// Whether some engine reads the name as a value, though the grammar cannot tell it from a column.
bool is_niladic(Path name);

/// Whether a key of GROUP BY, ORDER BY or a window is one name with no qualifier.
inline bool is_bare_key(Ref key) { return bare_name(without_parens(order_key(key))) != nullptr; }
inline constexpr char cast_each_hint[] = "select them by name with a CAST each, or declare the model's `columns (...)`";

inline bool keeps_columns(Ref clause) { return has_effect(clause, ClauseEffect::KeepsColumns); }

class Resolver {
 public:
  Resolver(const Dialect& dialect, TableFinder finder, std::shared_ptr<const SourceFile> file = nullptr,
           Annotations* annotations = nullptr, Notes notes = Notes::Types);

  /// With `engine_names`, a column with no alias is called what the engine calls it, where that is a plain name.
  InferredColumns infer(Ref query, bool engine_names = false);
  void annotate(Ref statement);
  bool read_own_table() const { return read_own_table_; }

 private:
  /// An item of FROM.
  struct Binding {
    Name alias;
    const Relation* relation = nullptr;
    Ref node{};
    /// For messages: the table that it reads.
    Path table;
    /// What its alias means as a value, where that is not its row: the element of UNNEST.
    const DataType* element = nullptr;
    /// A name after its alias may be a function to call on it.
    bool is_function = false;
    /// Its alias is only its function's or its input's name, which few engines take as a qualifier.
    bool is_anonymous = false;
  };
  struct Visible {
    Name qualifier;
    const Attribute* attribute = nullptr;
  };
  struct CommonTable {
    const Cte* cte = nullptr;
    const Relation* relation = nullptr;
    /// Held back until something reads it.
    Diagnostics errors;
    std::size_t reads = 0;
  };
  struct Scope {
    Scope* outer = nullptr;
    std::vector<Binding> sources;
    /// For a long FROM: the places of the first `indexed` sources, by the `folded_key` of their alias.
    mutable std::unordered_map<Key, std::vector<std::size_t>> by_alias;
    mutable std::size_t indexed = 0;
    /// What `*` gives.
    std::vector<Visible> visible;
    /// The columns of USING, latest first.
    std::forward_list<Attribute> merged;

    /// The Select, its items so far, and the place in it that is being resolved.
    Ref select{};
    const Relation* outputs = nullptr;
    Position at;
    SelectAliases aliases;
    /// The WINDOW clause by `folded_key`, and what each window reads; both found on first need.
    using Windowing = std::pair<const NamedWindow*, std::optional<Origin>>;
    std::unordered_multimap<Key, Windowing> windows;
  };
  struct Lookup {
    /// With neither of these, the name is in no scope.
    const Attribute* attribute = nullptr;
    std::optional<Attribute> uncertain;
    Referent referent;
    /// Where it is found, and its source there if that is known.
    Scope* level = nullptr;
    const Binding* source = nullptr;
    /// The alias of that scope that it means, unless `in_doubt`.
    std::optional<std::size_t> alias;
    /// It may be here or in some other place.
    bool in_doubt = false;
    bool ambiguous = false;

    const Attribute* found() const { return uncertain ? &*uncertain : attribute; }
  };

  // queries.cpp
  const Relation& query(Ref node, Scope* outer, CommonTable* defining = nullptr);
  const Relation& wrapped(Ref node, Scope* outer, CommonTable* defining);
  void define_cte(Ref node, Scope& scope);
  const Relation& select(Ref node, Scope* outer, const Query& wrapper = {});
  void select_items(Refs with, Scope& scope, Relation& outputs);
  void check_keys(Refs keys, Part part, Scope& scope);
  void select_item(Ref item, Scope& scope, Relation& outputs);
  void expand_star(Ref node, Scope& scope, Relation& outputs);
  void add_star_columns(Ref node, std::span<const Visible> columns, bool complete, Scope& scope, Relation& outputs);
  const Relation& set_operation(Ref node, Scope* outer, CommonTable* defining);
  void unite(Relation& all, const Relation& branch, Ref operation);
  void unite_by_name(Relation& all, const Relation& branch);
  Relation kept_columns(Ref node, const Relation& all, const Relation& left, const Relation& right);
  void unite(Attribute& all, const Attribute& other, Ref place);
  const Relation& values(const Values& values, Scope* outer);
  const Relation& unless_reshaped(const Relation& relation, Refs clauses);
  /// A gap in place of columns that `node` makes, in a way that is not understood, from those with this `contents_key`.
  const Relation& unresolved(Ref node, Key input, std::string_view what);
  /// All that is known of the columns of the tables that `node` names.
  Key tables_key(Ref node);
  Key any_table_key() const { return finder_({}).any_table_key; }

  // sources.cpp
  void from_item(Ref node, Scope& scope);
  void join(const Join& join, std::size_t first_source, std::size_t first_visible, Scope& scope);
  void merge_using(const Join& join, std::span<const Binding> sides, std::size_t left_count, std::size_t first_visible,
                   std::size_t right_visible, Scope& scope);
  void source(Ref node, Scope& scope);
  /// All the columns of a FROM, as one relation.
  const Relation& row_of(const Scope& scope);
  void bind(const Binding& binding, Scope& scope);
  const Relation& table(Ref node);
  const Relation& declared_table(Ref node, const FoundTable& found);
  const Relation& model_table(const FoundTable& found);
  const Relation& table_function(Ref node, Scope& scope, Binding& binding);
  /// A query's columns as a derived table or CTE has them.
  const Relation& derived(const Relation& relation, Refs names);
  const Relation& renamed(const Relation& relation, Refs names);
  Name engine_name(const Attribute& column) const;
  const DataType* imported(const DataType& type, const Dialect* from);

  // pivot.cpp
  /// `inner` holds the TableOperator's input.
  const Relation& table_operator(Ref node, Scope& inner);

  // names.cpp
  Value column(Ref node, Path path, Scope& scope);
  void report_unresolved(Ref node, Path path, const Scope& scope);
  Lookup look_up(Path path, Scope& scope);
  Lookup look_up_qualified(Path path, Scope& scope);
  Lookup look_up_bare(const Name& name, Scope& scope);
  Lookup in_sources(const Name& name, std::span<const Binding> sources, const Scope& scope);
  std::optional<Attribute> whole_row(const Name& name, Scope& scope);
  const Binding* find_binding(Path qualifier, const Scope& scope) const;
  /// The same in this scope or the nearest outer one.
  const Binding* nearest_binding(Path qualifier, const Scope& scope) const;
  /// A column that these sources may have, though they do not list it; nothing if they list all.
  std::optional<Attribute> unlisted(const Name& name, std::span<const Binding> sources);
  Value field(const Value& whole, const Name& name, Span span);
  void report_missing(Span span, Path path, std::span<const Binding> sources);
  void report(Span span, std::string message, std::string hint = {});

  // referents.cpp
  bool notes_names() const { return annotations_ != nullptr && notes_ == Notes::Names; }
  void note_column(Ref node, Path path, const Lookup& lookup, Scope& scope);
  void note_alias_use(Ref node, const Name& name, const Lookup& lookup, Scope& scope);
  void note_referent(Ref node, const Referent& referent);
  void note_scope(Ref node, const Scope& scope);
  void note_aliases(Scope& scope);
  Referent column_referent(const Lookup& lookup, const Scope& scope) const;

  // expressions.cpp
  /// An expression's value, with its origin worked out from the columns that it reads.
  Attribute compute(Ref node, Scope& scope);
  /// For an expression that gives no column.
  void check(Ref node, Scope& scope);
  Value expression(Ref node, Scope& scope);
  Value evaluate(Ref node, Scope& scope);
  Value compound(Ref node, Scope& scope);
  Value chain(Ref node, Scope& scope);
  Value unary(const Unary& unary, Scope& scope);
  Value case_value(const Case& choice, Scope& scope);
  Value call(Ref node, Scope& scope);
  std::vector<Value> arguments(const Call& call, Scope& scope);
  void window(Ref node, Scope& scope);
  Value braces(const Braces& braces, Scope& scope);
  Value subscript(const Subscript& subscript, Scope& scope);
  Value scalar_subquery(Ref node, Scope& scope);
  /// Counts the columns of a window of the WINDOW clause as read.
  void read_window(const Name& name, Scope& scope);
  void read_all(const Relation& relation);
  /// Hashes an expression, leaving out the names of its columns and tables, which its inputs stand for.
  Key shape_key(Ref node);
  /// Why a type is unknown.
  const Diagnostic* explain(Span span, std::string message,
                            std::string hint = "CAST it to the type that it should have");
  /// `origin`, fed by the columns that were read since `inputs_` had this size, which it has again.
  Origin with_inputs(Origin origin, std::size_t mark);
  void note(Ref node, const Value& value);

  Relation& new_relation() { return relations_.emplace_back(); }
  /// Says that the relation has columns that it does not list.
  void add_gap(Relation& relation, Span span, std::string message, std::string hint, Key key, std::string table = {});

  const Dialect& dialect_;
  const Typing& typing_;
  const Scoping& scoping_;
  TableFinder finder_;
  std::shared_ptr<const SourceFile> file_;
  Annotations* annotations_;
  Notes notes_;

  CteScope ctes_;
  /// By their Cte, once their definition has begun.
  std::unordered_map<Ref, CommonTable> common_tables_;
  TypeRules rules_;
  Lineage lineage_;
  std::deque<Relation> relations_;
  std::unordered_map<const void*, const Relation*> tables_;
  std::forward_list<ColumnGap> gaps_;
  std::forward_list<Diagnostic> causes_;
  std::forward_list<std::string> texts_;
  const std::shared_ptr<Arena> implied_ = std::make_shared<Arena>();
  Arena& scratch_ = *implied_;

  Diagnostics errors_;
  /// The columns read by the expressions being resolved.
  std::vector<Origin> inputs_;
  /// The parameters of enclosing lambdas.
  std::vector<Name> locals_;
  /// In the select item being resolved: a call with no signature, and whether it repeats for several columns.
  Ref unknown_call_{};
  bool repeats_item_ = false;
  /// Above zero within syntax whose names may not be columns at all.
  int quiet_ = 0;
  int window_depth_ = 0;
  const ColumnGap* own_gap_ = nullptr;
  bool read_own_table_ = false;
};

}  // namespace sqlrewrite::detail
