#include "statement_starts.hpp"

#include "text.hpp"

namespace sqlrewrite::detail::grammar {
namespace {

// WITH and THROW are not here: the engine itself needs a `;` before them.
constexpr std::string_view statement_words =
    "SELECT INSERT UPDATE DELETE MERGE CREATE ALTER DROP TRUNCATE DECLARE SET EXEC EXECUTE IF PRINT RAISERROR BEGIN "
    "COMMIT ROLLBACK USE GRANT DENY REVOKE";
/// No statement ends in one of these.
constexpr std::string_view unfinished_words =
    "UNION EXCEPT INTERSECT AS THEN ELSE FOR OR WITH INNER LEFT RIGHT FULL OUTER BULK UPDATE DELETE TABLE VIEW COLUMN "
    ", .";

}  // namespace

StatementStarts::Awaited StatementStarts::awaited_after(std::string_view word) {
  if (is_listed(word, "IF WITH")) return Awaited::Statement;
  if (is_listed(word, "INSERT")) return Awaited::Rows;
  if (is_listed(word, "UPDATE")) return Awaited::Assignments;
  if (is_listed(word, "ALTER")) return Awaited::Action;
  if (is_listed(word, "GRANT DENY REVOKE")) return Awaited::Grantee;
  if (is_listed(word, "BEGIN")) return Awaited::Transaction;
  return !is_listed(word, "MERGE") && (is_listed(word, statement_words) || is_listed(word, "THROW"))
             ? Awaited::Nothing
             : Awaited::Terminator;
}

bool StatementStarts::is_awaited(std::string_view word) const {
  switch (awaited_) {
    case Awaited::Rows: return is_listed(word, "SELECT VALUES EXEC EXECUTE");
    case Awaited::Assignments: return is_listed(word, "SET");
    case Awaited::Action: return is_listed(word, "ADD ALTER DROP SET CHECK NOCHECK AS INDEX");
    case Awaited::Grantee: return is_listed(word, "TO FROM");
    case Awaited::Transaction: return is_listed(word, "TRAN TRANSACTION");
    default: return false;
  }
}

bool StatementStarts::starts_another(std::string_view word, const char* source, const Token* first, const Token* next) {
  const auto follows = [&](std::ptrdiff_t distance, std::string_view list) {
    if (next - first < distance || next[-distance].id == Tok::LParen) return false;
    return is_listed({source + next[-distance].offset, next[-distance].length}, list);
  };
  if (awaited_ == Awaited::Terminator) return false;
  const bool opens_statement = is_listed(word, statement_words);
  const bool is_due = follows(1, "ELSE") || awaited_ == Awaited::Statement;
  if (next == first || (is_due && (opens_statement || is_listed(word, "THROW")))) {
    awaited_ = awaited_after(word);
  } else if (is_awaited(word)) {
    awaited_ = Awaited::Nothing;
  } else if (awaited_ == Awaited::Transaction ||
             (follows(1, "CREATE ALTER") && is_listed(word, "PROC PROCEDURE FUNCTION TRIGGER SCHEMA"))) {
    // These hold statements of their own.
    awaited_ = Awaited::Terminator;
  } else if (is_listed(word, "WITH") && follows(1, "AS")) {
    awaited_ = Awaited::Statement;
  } else if (is_listed(word, "REFERENCES")) {
    has_foreign_key_ = true;
  } else if (opens_statement && awaited_ != Awaited::Grantee) {
    const bool continues =
        follows(1, unfinished_words) || (follows(1, "ALL") && follows(2, "UNION EXCEPT INTERSECT")) ||
        (has_foreign_key_ && follows(1, "ON")) || (is_listed(word, "IF") && follows(2, "CREATE DROP")) ||
        (follows(2, "COLUMN") && follows(3, "ALTER"));
    return !continues;
  }
  return false;
}

}  // namespace sqlrewrite::detail::grammar
