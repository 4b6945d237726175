#include <sqlrewrite/tree.hpp>

#include <fmt/core.h>
#include <algorithm>
#include <boost/describe/enum.hpp>
#include <boost/describe/enum_to_string.hpp>

#include "members.hpp"

namespace sqlrewrite {

BOOST_DESCRIBE_ENUM(LiteralKind, Null, True, False, Number, String, NationalString, MacroString, Bytes, Hex, Bits)
BOOST_DESCRIBE_ENUM(Place, Other, AfterSelect, AfterItems, AfterFrom, AfterWhere, AfterGroup, AfterQualify, AfterOrder,
                    AfterLimit, BeforeAlias, AfterAlias, AfterVerb, BeforeSources)
BOOST_DESCRIBE_ENUM(UnaryOp, Not, Negate, Plus, BitNot, Other)
BOOST_DESCRIBE_ENUM(BinaryOp, Or, Xor, And, Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, Distinct,
                    NotDistinct, Concat, Add, Subtract, Multiply, Divide, IntegerDivide, Modulo, Power, BitOr, BitXor,
                    BitAnd, ShiftLeft, ShiftRight, JsonGet, JsonGetText, AtTimeZone, Other)
BOOST_DESCRIBE_ENUM(Truth, Null, True, False, Unknown)
BOOST_DESCRIBE_ENUM(LikeOp, Like, ILike, Similar, Regexp, Glob, Match)
BOOST_DESCRIBE_ENUM(CastForm, Function, Colons, Prefix)
BOOST_DESCRIBE_ENUM(CallForm, Plain, Bare, Keywords)
BOOST_DESCRIBE_ENUM(NullTreatment, Default, Ignore, Respect)
BOOST_DESCRIBE_ENUM(TrimSide, Both, Leading, Trailing)
BOOST_DESCRIBE_ENUM(Direction, Default, Ascending, Descending)
BOOST_DESCRIBE_ENUM(NullOrder, Default, First, Last)
BOOST_DESCRIBE_ENUM(BoundKind, Preceding, CurrentRow, Following)
BOOST_DESCRIBE_ENUM(FrameUnit, Rows, Range, Groups)
BOOST_DESCRIBE_ENUM(JoinKind, Inner, Left, Right, Full, Cross, Semi, Anti, RightSemi, RightAnti, Positional, CrossApply,
                    OuterApply, LateralView, OuterLateralView, Array, LeftArray)
BOOST_DESCRIBE_ENUM(GroupingKind, Rollup, Cube, Sets, Distinct)
BOOST_DESCRIBE_ENUM(KeptColumns, Default, Full, Left, Common)
BOOST_DESCRIBE_ENUM(SetOp, Union, Intersect, Except)
BOOST_DESCRIBE_ENUM(Materialization, Default, Always, Never)
BOOST_DESCRIBE_ENUM(ObjectKind, Table, View, MaterializedView, Schema, Index)
BOOST_DESCRIBE_ENUM(MergeMatch, Matched, NotMatched, NotMatchedBySource)
BOOST_DESCRIBE_ENUM(MergeAction, Update, Insert, Delete, Nothing)
BOOST_DESCRIBE_ENUM(TransactionStep, Begin, Commit, Rollback)
BOOST_DESCRIBE_ENUM(JinjaKind, Query, Statement)

namespace {

// Text to write, then a node to expand if there is one.
struct Piece {
  std::string text;
  Ref node{};
};

// Turns the members of one node into pieces.
struct MemberWriter {
  std::vector<Piece>& pieces;

  void write(std::string_view text) const { pieces.back().text += text; }
  void key(const char* name) const { write(fmt::format(",\"{}\":", name)); }
  void child(Ref node) const {
    pieces.back().node = node;
    pieces.emplace_back();
  }
  void string(std::string_view text) const {
    write("\"");
    for (const char c : text) {
      if (c == '"' || c == '\\') write("\\");
      write(static_cast<unsigned char>(c) < ' ' ? fmt::format("\\u{:04x}", int{c}) : std::string(1, c));
    }
    write("\"");
  }
  void identifier(const Name& name) const {
    write("{\"text\":");
    string(name.text);
    write(name.quoted ? ",\"quoted\":true}" : "}");
  }

  void operator()(const char* name, const Ref& node) const {
    if (node == nullptr) return;
    key(name);
    child(node);
  }
  template <class Item>
  void operator()(const char* name, const std::span<const Item>& list) const {
    if (list.empty()) return;
    key(name);
    for (const Item& item : list) {
      write(&item == list.data() ? "[" : ",");
      if constexpr (std::is_same_v<Item, Ref>) {
        child(item);
      } else {
        identifier(item);
      }
    }
    write("]");
  }
  void operator()(const char* name, const Name& value) const {
    if (value.empty()) return;
    key(name);
    identifier(value);
  }
  void operator()(const char* name, const std::string_view& text) const {
    if (text.empty()) return;
    key(name);
    string(text);
  }
  void operator()(const char* name, const bool& flag) const {
    if (!flag) return;
    key(name);
    write("true");
  }
  void operator()(const char* /*name*/, const ClauseEffect& /*effect*/) const {}
  template <class Enum>
  void operator()(const char* name, const Enum& value) const {
    key(name);
    string(boost::describe::enum_to_string(value, ""));
  }
};

}  // namespace

std::string to_json(Ref root) {
  std::string json;
  std::vector<Piece> pending{{root != nullptr ? "" : "null", root}};
  while (!pending.empty()) {
    const Piece piece = std::move(pending.back());
    pending.pop_back();
    json += piece.text;
    const Ref node = piece.node;
    if (node == nullptr) continue;
    const auto earlier = static_cast<std::ptrdiff_t>(pending.size());
    pending.push_back(
        {fmt::format(R"({{"node":"{}","span":[{},{}])", kind_name(node), node->span.begin, node->span.end)});
    const MemberWriter writer{pending};
    visit(
        [&]<class Kind>(const Kind* kind) {
          detail::for_each_member<Kind>([&](const char* name, auto member) { writer(name, kind->*member); });
        },
        node->value);
    writer.write("}");
    std::reverse(pending.begin() + earlier, pending.end());
  }
  return json;
}

}  // namespace sqlrewrite
