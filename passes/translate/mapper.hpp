// Functions, operators, casts and literals, from the source's meaning to the target's spelling.
//
//     DATEADD(day, 1, d)  --read-->  add_day(d, 1)  --write-->  DATE_ADD(d, INTERVAL 1 DAY)
//
// Between the two steps the tree is neutral: each known function is a meaning, and types are already the target's.
#pragma once

#include "translate/patterns.hpp"

namespace sqlrewrite::detail::translation {

/// As much of a type as a choice between spellings depends on.
enum class Sort : std::uint8_t {
  Unknown,
  Bool,
  Int,
  Decimal,
  Float,
  Text,
  Date,
  Naive,
  Instant,
  Time,
  Interval,
  Array,
  Json,
  Other,
};
constexpr bool is_numeric(Sort sort) { return sort >= Sort::Int && sort <= Sort::Float; }
constexpr bool is_temporal(Sort sort) { return sort >= Sort::Date && sort <= Sort::Instant; }
Sort sort_of(const DataType& type);

/// What a meaning is made of, for a target with no spelling for it.
const FunctionMap& definitions();
/// The dialect whose syntax meanings are written in.
const Dialect& neutral_dialect();
/// The name of the meaning that a node of a neutral tree calls; else empty.
std::string_view meaning_of(Ref node);

/// Folds `+`, `-` and `*` of two decimal literals exactly; null if these are not such, or too large.
Ref fold_arithmetic(const Builder& build, Ref left, BinaryOp op, Ref right);

class Mapper {
 public:
  Mapper(Context& context, RuleCache& rules) : context_(context), rules_(rules) {}

  Ref translate(Ref tree);
  /// `TRY_CAST` for a target without it, where the cast is already in the target's meaning.
  Ref emulate_safe_cast(Ref node);

 private:
  enum class Side : std::uint8_t { Reading, Defining, Writing };
  /// The call that a template stands for: its place, and its DISTINCT, ORDER BY, FILTER and OVER.
  struct Origin {
    Ref node{};
    Call modifiers;
    Side side = Side::Reading;
  };
  /// Why the nearest rule did not apply.
  struct Miss {
    std::string reason;
    bool needs_type = false;
  };
  struct IntervalPart {
    std::string_view unit;
    Ref amount{};
  };

  // read.cpp
  Ref read(Ref node);
  Ref read_node(Ref node);
  Ref read_children(Ref node);
  Ref read_by_rule(Ref node, Miss& miss);
  Ref read_call(Ref node);
  Ref read_operator(Ref node);
  Ref read_binary(Ref node);
  Ref read_concatenation(Ref node);
  Ref read_literal(Ref node);
  Ref read_path(Ref node);
  Call read_modifiers(Ref node, bool keep_order);
  void read_spine(Ref node);
  Ref read_like(Ref node);                                 // like.cpp
  Ref like(Ref node, Ref operand, Ref pattern);            // like.cpp
  Ref place_generators(Ref node, const Select& original);  // unnest.cpp

  // write.cpp
  Ref write(Ref node);
  Ref write_meaning(Ref node);
  Ref write_by_rule(Ref node, const FunctionMap& map, Side side, Miss& miss);
  [[noreturn]] void refuse(Ref node, const Miss& miss) const;
  std::string construct_name(Ref node) const;

  // templates.cpp
  Ref neutral(Ref origin, std::string_view text, std::initializer_list<std::pair<std::string_view, Ref>> holes);
  Ref instantiate(std::string_view text, std::span<const Hole> holes, const Origin& origin);
  Ref finish(Ref node, const std::unordered_set<Ref>& given, const Origin& origin);
  Ref finish_call(Ref node, const Origin& origin);
  Ref with_modifiers(Ref node, const Origin& origin, bool all);
  Ref meaning(std::string_view name, Refs arguments, Ref origin);
  Ref meaning(std::string_view name, std::initializer_list<Ref> arguments, Ref origin) {
    return meaning(name, Refs(arguments.begin(), arguments.size()), origin);
  }
  Ref computed(std::string_view name, std::vector<Ref>& arguments, Ref origin);  // meanings.cpp

  // guards.cpp
  bool apply_guards(const HoleName& hole, std::vector<Ref>& nodes, Side side, Miss& miss);
  std::optional<bool> passes(std::string_view guard, Ref node, Miss& miss);
  Ref convert(std::string_view guard, Ref node, Side side, Miss& miss);
  bool convert_path(std::string_view guard, std::vector<Ref>& nodes, Side side);

  // sorts.cpp
  Sort sort(Ref node);
  Sort derived_sort(Ref node);
  Sort meaning_sort(Ref node);
  Sort common_sort(Refs nodes);
  void note_sort(Ref original, Ref result);

  // coercions.cpp
  Ref coerce(Ref node);
  void align(std::vector<Ref>& operands, Ref origin);
  Ref as_condition(Ref node);
  Ref as_number(Ref node);
  Ref as_temporal(Ref node);

  // casts.cpp
  Ref read_cast(Ref node, Ref operand, Ref type, bool safe);
  Ref read_styled_cast(Ref node);
  Ref read_type(Ref node);
  Ref cast(Ref operand, const DataType& type, const Dialect& dialect, bool safe, Ref origin);
  Ref cast(Ref operand, TypeKind kind, Ref origin);
  Ref write_cast(Ref node);
  Ref checked_cast(Ref node);
  DataType target_type(const DataType& type, const Dialect& dialect, Ref origin);

  // intervals.cpp
  Ref read_interval(Ref node, Ref value, std::string_view unit);
  bool interval_parts(Ref node, std::vector<IntervalPart>& parts);
  Ref arithmetic(Ref left, BinaryOp op, Ref right, Ref origin);
  Ref modified_time(Refs arguments, Ref origin);

  Context& context_;
  RuleCache& rules_;
  Annotations annotations_;
  std::unordered_map<Ref, Ref> read_;
  std::unordered_map<Ref, Ref> written_;
  /// Of neutral nodes.
  std::unordered_map<Ref, Sort> sorts_;
  /// What the Type node of a neutral Cast meant in its source.
  std::unordered_map<Ref, DataType> cast_types_;
  /// For a timestamp that is known to be a midnight: the same as a date.
  std::unordered_map<Ref, Ref> as_date_;
  /// The node of the source that a meaning came from, and through how many definitions.
  struct Descent {
    Ref source{};
    int definitions = 0;
  };
  std::unordered_map<Ref, Descent> descents_;
  int depth_ = 0;
};

}  // namespace sqlrewrite::detail::translation
