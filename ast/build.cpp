#include <sqlrewrite/build.hpp>
#include <sqlrewrite/tree.hpp>

#include <stdexcept>

#include "text.hpp"

namespace sqlrewrite {

Ref Builder::null() const { return arena_->make(Literal{LiteralKind::Null}); }

Ref Builder::boolean(bool value) const { return arena_->make(Literal{value ? LiteralKind::True : LiteralKind::False}); }

Ref Builder::number(std::int64_t value) const {
  const std::string_view text = arena_->text(std::to_string(value));
  if (value >= 0) return arena_->make(Literal{LiteralKind::Number, text});
  return arena_->make(Unary{UnaryOp::Negate, arena_->make(Literal{LiteralKind::Number, text.substr(1)})});
}

Ref Builder::string(std::string_view value) const {
  return arena_->make(Literal{LiteralKind::String, arena_->text(value)});
}

Ref Builder::keyword(std::string_view text) const { return arena_->make(Keyword{arena_->text(text)}); }

Name Builder::name(const Name& name) const { return {arena_->text(name.text), name.quoted, name.templated}; }

Ref Builder::column(const Name& name) const { return arena_->make(Column{arena_->path({this->name(name)})}); }

Ref Builder::column(const Name& table, const Name& name) const {
  return arena_->make(Column{arena_->path({this->name(table), this->name(name)})});
}

Ref Builder::table(Path path) const {
  std::vector<Name> parts;
  for (const Name& part : path) parts.push_back(name(part));
  return arena_->make(Table{arena_->path(parts)});
}

Ref Builder::table(const Name& name) const { return table(Path(&name, 1)); }

Ref Builder::alias(Ref value, const Name& name) const { return arena_->make(Alias{value, this->name(name)}); }

Ref Builder::type(std::string_view name, std::initializer_list<Ref> arguments) const {
  return arena_->make(Type{arena_->text(name), arena_->list(arguments)});
}

Ref Builder::call(std::string_view function, Refs arguments) const {
  return arena_->make(Call{arena_->path({name({function})}), arena_->list(arguments)});
}

Ref Builder::call(std::string_view function, std::initializer_list<Ref> arguments) const {
  return call(function, Refs(arguments.begin(), arguments.size()));
}

Ref Builder::cast(Ref operand, Ref type) const { return arena_->make(Cast{operand, type}); }

Ref Builder::binary(Ref left, BinaryOp op, Ref right) const { return arena_->make(Binary{left, op, right}); }

Ref Builder::negate(Ref condition) const { return arena_->make(Unary{UnaryOp::Not, condition}); }

Ref Builder::is_null(Ref operand) const { return arena_->make(Is{operand}); }

Ref Builder::is_not_null(Ref operand) const { return arena_->make(Is{operand, true}); }

Ref Builder::when(Ref condition, Ref result, Ref otherwise) const {
  return arena_->make(Case{nullptr, arena_->list({arena_->make(When{condition, result})}), otherwise});
}

Ref Builder::chain(BinaryOp op, Refs operands) const {
  Ref result = nullptr;
  for (const Ref operand : operands) {
    if (operand != nullptr) result = result != nullptr ? binary(result, op, operand) : operand;
  }
  return result;
}

Ref Builder::chain(BinaryOp op, std::initializer_list<Ref> operands) const {
  return chain(op, Refs(operands.begin(), operands.size()));
}

Ref Builder::tuple(Refs items) const { return arena_->make(Tuple{arena_->list(items)}); }

Ref Builder::sequence(Refs items) const { return arena_->make(Sequence{arena_->list(items)}); }

Ref Builder::clause(std::string_view shape, std::initializer_list<Ref> nodes, Place place, ClauseEffect effect) const {
  std::vector<Ref> parts;
  const Ref* next = nodes.begin();
  for (const std::string_view word : detail::split(shape)) {
    if (word != "{}") {
      parts.push_back(keyword(word));
      continue;
    }
    if (next == nodes.end()) throw std::logic_error("too few nodes for the clause " + std::string(shape));
    if (const Ref node = *next++) parts.push_back(node);
  }
  return arena_->make(Clause{arena_->list(parts), place, effect});
}

Ref without_parens(Ref node) {
  while (const auto* paren = as<Paren>(node)) node = paren->operand;
  return node;
}

bool is_query(Ref node) { return is<Select, SetOperation, Values, Query, Subquery>(node); }

bool is_call(Ref node, std::string_view function) {
  const auto* call = as<Call>(node);
  return call != nullptr && call->name.size() == 1 && detail::equal_ignoring_case(call->name[0].text, function);
}

bool starts_with(Ref node, std::string_view keywords) {
  const auto* clause = as<Clause>(node);
  const Refs parts = clause != nullptr ? clause->parts : Refs(&node, 1);
  std::size_t index = 0;
  for (const std::string_view word : detail::split(keywords)) {
    const auto* keyword = index < parts.size() ? as<Keyword>(parts[index++]) : nullptr;
    if (keyword == nullptr || keyword->text != word) return false;
  }
  return true;
}

bool has_effect(Ref node, ClauseEffect effect) {
  return is<Clause>(node) && (as<Clause>(node)->effect | effect) == as<Clause>(node)->effect;
}

bool contains(Ref root, const std::function<bool(Ref)>& matches, bool deep) {
  bool found = false;
  walk(root, [&](Ref node) {
    found = found || matches(node);
    return !found && (deep || node == root || !is_query(node));
  });
  return found;
}

}  // namespace sqlrewrite
