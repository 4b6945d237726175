#include <sqlrewrite/parse.hpp>

#include <sqlrewrite/failure.hpp>
#include "rules.hpp"

namespace sqlrewrite {
namespace detail::grammar {
namespace {

// A lexer, and the memory that parsing reuses from one statement to the next.
struct Session {
  Session(std::string_view source_text, const Dialect& engine, const ParseOptions& parse_options)
      : text(source_text),
        dialect(engine),
        syntax(dialect.syntax()),
        options(parse_options),
        lexer(source_text, syntax, options.macros) {}

  State state(Arena& arena) {
    stack.clear();
    return {text.data(), lexer.tokens(),    lexer.last(),        arena, dialect, syntax, Lexicon::of(syntax),
            stack,       options.max_depth, lexer.reads_macros()};
  }

  template <class Parser>
  Ref parse_all(const Parser& parser, Arena& arena) {
    State shared = state(arena);
    It at = shared.first;
    Ref root{};
    if (!run(parser, at, shared, root)) shared.expected(at, label(parser));
    if (at != shared.last) shared.expected(at, is<Block>(root) ? "';' after the header" : "the end of the statement");
    return root;
  }

  Ref parse(Fragment fragment, Arena& arena) {
    switch (fragment) {
      case Fragment::Statement: break;
      case Fragment::Expression: return parse_all(expression, arena);
      case Fragment::Type: return parse_all(type, arena);
      case Fragment::Table: return parse_all(table, arena);
      case Fragment::Item: return parse_all(item, arena);
      case Fragment::Source: return parse_all(from_item, arena);
    }
    return parse_all(statement, arena);
  }

  std::string_view text;
  const Dialect& dialect;
  const Syntax& syntax;
  ParseOptions options;
  Lexer lexer;
  std::vector<Ref> stack;
};

}  // namespace
}  // namespace detail::grammar

using detail::grammar::Session;
using detail::grammar::Tok;

struct StatementReader::State : Session {
  using Session::Session;
};

StatementReader::StatementReader(std::string_view text, const Dialect& dialect, const ParseOptions& options)
    : state_(std::make_unique<State>(text, dialect, options)) {}
StatementReader::StatementReader(StatementReader&& other) noexcept = default;
StatementReader& StatementReader::operator=(StatementReader&& other) noexcept = default;
StatementReader::~StatementReader() = default;

bool StatementReader::next() { return state_->lexer.next_statement(); }
Span StatementReader::span() const { return state_->lexer.span(); }
std::span<const Comment> StatementReader::comments() const { return state_->lexer.comments(); }

bool StatementReader::starts_with(std::string_view keywords) const {
  const detail::grammar::Token* token = state_->lexer.tokens();
  for (const std::string_view word : detail::split(keywords)) {
    if (token->id == Tok::LParen ||
        !detail::equal_ignoring_case(state_->text.substr(token->offset, token->length), word))
      return false;
    ++token;
  }
  return true;
}

Result<Ref> StatementReader::parse(Arena& arena) {
  return guarded(Code::Syntax, [&](Diagnostics& /*warnings*/) { return state_->parse(Fragment::Statement, arena); });
}

Result<Script> parse(std::string_view text, const Dialect& dialect, Arena& arena, const ParseOptions& options) {
  constexpr std::size_t most_errors = 20;
  Result<Script> result = guarded(Code::Syntax, [&](Diagnostics& errors) {
    Script script;
    Session session(text, dialect, options);
    for (bool more = true; more && errors.size() < most_errors;) {
      more = session.lexer.next_statement();
      script.comments.insert(script.comments.end(), session.lexer.comments().begin(), session.lexer.comments().end());
      try {
        if (more) script.statements.push_back(session.parse(Fragment::Statement, arena));
      } catch (Failure& failure) {
        errors.push_back(std::move(failure.diagnostic));
      }
    }
    return script;
  });
  if (!result.diagnostics.empty()) result.value.reset();
  return result;
}

Result<Ref> parse(Fragment fragment, std::string_view text, const Dialect& dialect, Arena& arena,
                  const ParseOptions& options) {
  return guarded(Code::Syntax, [&](Diagnostics& /*warnings*/) {
    Session session(text, dialect, options);
    session.lexer.next_statement();
    const Ref root = session.parse(fragment, arena);
    if (session.lexer.next_statement()) fail(session.lexer.span(), "expected the end of the text");
    return root;
  });
}

std::string_view declared_dialect(std::string_view text) {
  // Headers are read alike in every dialect but for quotes, and this one has all kinds of them.
  static const detail::Syntax lenient = [] {
    detail::Syntax syntax;
    syntax.name_quotes = "\"`";
    syntax.features.add({detail::Feature::HashComments, detail::Feature::SlashComments});
    return syntax;
  }();
  detail::grammar::Lexer lexer(text, lenient, MacroMode::IfModel);
  if (!lexer.next_statement() || !lexer.reads_macros()) return {};
  for (const auto* at = lexer.tokens() + 2; at < lexer.last();
       at = at->id == Tok::LParen ? at + at->length + 1 : at + 1) {
    if (at->id != Tok::Word || !detail::equal_ignoring_case(text.substr(at->offset, at->length), "dialect") ||
        (at[-1].id != Tok::Comma && at[-1].id != Tok::LParen) || at[1].id == Tok::LParen) {
      continue;
    }
    const std::uint32_t quote = at[1].id == Tok::String || at[1].id == Tok::Quoted ? 1 : 0;
    return text.substr(at[1].offset + quote, at[1].length - 2 * quote);
  }
  return {};
}

bool accepts(const Dialect& dialect, Ref clause) {
  const std::string text = print(clause, dialect);
  Session session(text, dialect, {.macros = MacroMode::Off});
  session.lexer.next_statement();
  Arena arena;
  for (auto slot = static_cast<unsigned>(Slot::AfterSelect); slot <= static_cast<unsigned>(Slot::BeforeSources);
       ++slot) {
    detail::grammar::State state = session.state(arena);
    detail::grammar::It at = state.first;
    Ref matched{};
    try {
      if (match_pattern(at, state, static_cast<Slot>(slot), Place::Other, matched) && at == state.last) return true;
    } catch (const Failure&) {
      continue;  // It only began like one of this slot's patterns.
    }
  }
  return false;
}

}  // namespace sqlrewrite
