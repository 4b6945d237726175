// What is attached to a table or view that is dropped or replaced is put back, or the judge rules on its loss.
#include <fmt/core.h>

#include <algorithm>

#include "facts/inspection.hpp"
#include "script/table_script.hpp"
#include "text.hpp"

namespace sqlrewrite::detail {
namespace {

/// In upper case: the names that a statement gives to what it attaches, and the keywords of what has no name.
void add_attached_names(std::string text, std::vector<std::string>& names) {
  text = upper(text);
  std::ranges::replace_if(
      text, [](char c) { return std::string_view("\"`[](),;").find(c) != std::string_view::npos; }, ' ');
  std::vector<std::string_view> words = split(text);
  std::erase_if(words, [](std::string_view word) { return word == "IF" || word == "EXISTS"; });
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    const std::string_view next = i + 1 < words.size() ? words[i + 1] : "";
    if (word == "UNIQUE" ? next != "INDEX" : word == "CHECK" || word == "DEFAULT" || word == "COMMENT")
      names.emplace_back(word);
    if (next == "KEY" || (word == "NOT" && next == "NULL")) names.push_back(fmt::format("{} {}", word, next));
    if (word != "INDEX" && word != "KEY" && word != "TRIGGER" && word != "CONSTRAINT" && word != "POLICY") continue;
    const std::string_view name = next == "NOT" && i + 2 < words.size() ? words[i + 2] : next;
    names.emplace_back(name.substr(name.rfind('.') + 1));
  }
}

Consequence loss_of(const Attachment& attachment, Stored stored) {
  const bool is_nameless = equal_ignoring_case(attachment.kind, attachment.name);
  return {Effect::LosesAttachment,
          fmt::format("replacing the {} would lose its {}{}{}", stored == Stored::View ? "view" : "table",
                      attachment.kind, is_nameless ? "" : " " + attachment.name,
                      attachment.column.text.empty() ? "" : " on " + attachment.column.text),
          "remove it, run again, and then add it anew"};
}

}  // namespace

void TableScript::disregard_attachments_of(Refs statements) {
  for (const Ref statement : statements) {
    if (!is<Insert, Update, Delete, Merge, Jinja>(statement))
      add_attached_names(print(statement, sql_.dialect()), own_attachments_);
  }
}

bool TableScript::is_own(const Attachment& attachment) const {
  // A comment is put back even so, as the model may set only some of them.
  return (attachment.kind != "comment" || attachment.restore.empty()) &&
         std::ranges::find(own_attachments_, upper(attachment.name)) != own_attachments_.end();
}

bool TableScript::has_fixed_attachments() const {
  return !stored_.attachments || std::ranges::any_of(*stored_.attachments, [&](const Attachment& attachment) {
    return attachment.restore.empty() && !is_own(attachment);
  });
}

Ref TableScript::foreign_attachments(Ref like) const {
  const Ref all = catalog_query(sql_, sql_.dialect().inspection().attachments, target_, like);
  if (all == nullptr) return nullptr;
  std::vector<Ref> own;
  for (const std::string& name : own_attachments_) own.push_back(sql_.string(name));
  return own.empty() ? all
                     : sql_.statement("SELECT * FROM (@all) AS attached WHERE UPPER(name) NOT IN (@own)",
                                      {{"all", all}, {"own", own}});
}

void TableScript::let_go_of_attachments(Stored successor, Ref like) {
  if (std::exchange(attachments_let_go_, true) || stored_.kind == Stored::Nothing) return;
  std::vector<Consequence> losses;
  if (stored_.attachments) {
    for (const Attachment& attachment : *stored_.attachments) {
      // Only a grant is the same statement for a table and a view.
      const bool fits = !attachment.restore.empty() && (successor == stored_.kind || attachment.kind == "grant");
      if (is_own(attachment)) continue;
      fits ? to_restore_.push_back(attachment) : losses.push_back(loss_of(attachment, stored_.kind));
    }
  } else if (const Ref attached = foreign_attachments(like)) {
    guard(Effect::LosesAttachment,
          sql_.statement("SELECT kind, name FROM (@attached) AS attached", {{"attached", attached}}),
          "replacing it would lose an index or comment or other attachment that sql-rewrite run would keep");
  } else if (!sql_.dialect().inspection().may_drop_unseen && !expects_no_attachments_) {
    losses.push_back({Effect::LosesAttachment,
                      fmt::format("replacing it would lose any grants and policies, which cannot be listed on {}",
                                  sql_.dialect().name),
                      stored_.kind == Stored::Unknown
                          ? "use `run`; or list its columns or pass --schema, so that it can be refilled"
                          : ""});
  }
  rule(losses);
  // Dropping a table deletes its rows first, on some engines.
  if (stored_.kind != Stored::View && successor != Stored::Unknown && !sql_.engine().views.bind)
    guard_cascades(nullptr);
}

void TableScript::let_go_of_view_options() {
  const Inspection& inspection = sql_.dialect().inspection();
  if (inspection.attachments.empty() || listed_attachments_ != nullptr) attachments_let_go_ = true;
  if (inspection.replacing_loses_only_options && stored_.attachments)
    std::erase_if(*stored_.attachments, [](const Attachment& attachment) { return attachment.kind != "option"; });
  const Stored kind = std::exchange(stored_.kind, stored_.kind == Stored::Unknown ? Stored::View : stored_.kind);
  let_go_of_attachments(Stored::View);
  stored_.kind = kind;
}

void TableScript::drop_target(Stored successor, Effect effect) {
  let_go_of_attachments(successor);
  const bool is_view = (stored_.kind == Stored::Unknown ? successor : stored_.kind) == Stored::View;
  add(Role::Write,
      sql_.arena().make(Drop{is_view ? ObjectKind::View : ObjectKind::Table, sql_.arena().list({target()}), true}),
      effect);
  if (stored_.kind != Stored::Unknown) stored_ = {.kind = Stored::Nothing};
}

Ref TableScript::procedure(std::string_view block, Ref like, bool by_position) const {
  const auto name_of = [&](Ref table) { return table != nullptr ? print(as<Table>(table)->path, sql_.dialect()) : ""; };
  const auto text_of = [&](Ref table) { return print(sql_.string(name_of(table)), sql_.dialect()); };
  const std::string code =
      fmt::format(fmt::runtime(block), fmt::arg("target", name_of(target())),
                  fmt::arg("target_name", text_of(target())), fmt::arg("like_name", text_of(like)),
                  fmt::arg("by_position", by_position), fmt::arg("attached", name_of(listed_attachments_)));
  return sql_.clause(engine_->blocks.run_text, {sql_.string(code)});
}

void TableScript::drop_if_needed(std::string_view block, Effect effect, Ref like, bool by_position) {
  Ref attached = foreign_attachments(nullptr);
  if (judge(Effect::LosesAttachment, policy_) != Treatment::Refused)
    attached = sql_.statement("SELECT * FROM (@all) AS attached WHERE restore IS NOT NULL", {{"all", attached}});
  listed_attachments_ = stage_aside("attached", attached);
  add(Role::Write, procedure(block, like, by_position), effect);
}

void TableScript::restore_attachments(std::span<const TypedColumn> columns) {
  if (listed_attachments_ != nullptr) append({Role::Write, procedure(engine_->blocks.restore_attached)});
  for (const Attachment& attachment : std::exchange(to_restore_, {})) {
    const auto is_its = [&](const TypedColumn& column) {
      return sql_.dialect().same_name(column.name, attachment.column);
    };
    if (attachment.column.text.empty() || columns.empty() || std::ranges::any_of(columns, is_its))
      append({Role::Write, sql_.keyword(attachment.restore)});
  }
}

}  // namespace sqlrewrite::detail
