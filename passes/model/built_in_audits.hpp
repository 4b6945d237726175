// The audits that every SQLMesh project has.
#pragma once

#include "macro/expander.hpp"

namespace sqlrewrite::detail {

/// By lower-case name.
using AuditArguments = std::map<std::string, Ref, std::less<>>;

/// Without their `_non_blocking` variants.
std::vector<std::string_view> built_in_audit_names();

/// The query of one of those over `table`, in the expander's dialect. An argument that is missing, or that the audit
/// does not take, is an error.
Ref built_in_audit(Expander& expander, std::string_view name, const AuditArguments& arguments, Ref table);

}  // namespace sqlrewrite::detail
