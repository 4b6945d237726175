// `audits (...)` in a header, and the `AUDIT` blocks that it calls.
#pragma once

#include "macro/templates.hpp"
#include "model/options.hpp"

namespace sqlrewrite::detail {

/// Finds the audits in the files of a project's `audits` folder. Only their headers are parsed here.
std::map<std::string, AuditSource> index_audits(std::span<const std::shared_ptr<const SourceFile>> files,
                                                const Dialect& dialect, Diagnostics& warnings);

/// A model's statements, parted.
struct InlineAudits {
  std::map<std::string, AuditSource> by_name;
  std::vector<Ref> other_statements;
};
InlineAudits find_inline_audits(const Model& model, Refs statements);

bool has_audits(const Model& model, const ModelContext& context, const InlineAudits& inline_audits);

/// Fills `model.audits`. What is wrong with one goes into its `unread`. True if any reads `@start_*` or `@end_*`.
bool read_audits(Model& model, const Expander& expander, const ModelContext& context, const JinjaScope& jinja,
                 const InlineAudits& inline_audits);

/// Leaves the audit with no query, and with `cause` as the reason. A cause with no place gets that of the call.
void give_up_audit(Audit& audit, const Model& model, Diagnostic cause);

// Two parts of an audit's query can be written only for the target. Until then each is a test that holds a marker and
// that every translation leaves alone.

/// Whether this WHERE stands for "the row is in the range that is being loaded".
bool is_range_marker(Ref condition);
/// Stands for "the text matches the regular expression".
Ref regex_marker(const Builder& build, Ref text, Ref pattern);
/// The text and the pattern of such a test; empty for any other node.
Refs regex_operands(Ref node);

}  // namespace sqlrewrite::detail
