// What is attached to a table is there after its migration too, or is among the migration's losses.
#include <sqlrewrite/parse.hpp>
#include <sqlrewrite/tree.hpp>

#include <fmt/core.h>

#include <algorithm>

#include <sqlrewrite/failure.hpp>
#include "schema/migration_writer.hpp"

namespace sqlrewrite::detail {
namespace {

constexpr std::string_view remove_it_first = "remove it first, and create what should take its place afterwards";

/// A catalog may list an object once for each of its columns.
std::vector<Dependent> each_once(std::span<const Dependent> listed) {
  std::vector<Dependent> dependents;
  for (const Dependent& dependent : listed) {
    const auto same = std::ranges::find_if(dependents, [&](const Dependent& other) {
      return other.kind == dependent.kind && other.name == dependent.name && other.definition == dependent.definition;
    });
    if (same == dependents.end()) {
      dependents.push_back(dependent);
    } else {
      same->columns.insert(same->columns.end(), dependent.columns.begin(), dependent.columns.end());
    }
  }
  return dependents;
}

bool is_gone(const ColumnFate& fate, MigrationStage stage) {
  return stage == MigrationStage::Done ? fate.drop != nullptr : by_rebuild(fate.drop);
}

bool is_renamed(const ColumnFate& fate, MigrationStage stage) {
  return stage == MigrationStage::Done ? fate.rename != nullptr : by_rebuild(fate.rename);
}

bool is_dropped(const ColumnFate* fate) { return fate->drop != nullptr; }

}  // namespace

void MigrationWriter::lose(std::string text, std::string_view hint) {
  if (std::ranges::any_of(losses_, [&](const Consequence& loss) { return loss.text == text; })) return;
  losses_.push_back({Effect::LosesAttachment, std::move(text), std::string(hint)});
}

std::vector<const ColumnFate*> MigrationWriter::fates_of(std::span<const OwnedName> columns) const {
  std::vector<const ColumnFate*> fates;
  for (const OwnedName& column : columns) {
    const auto found = old_index_.find(dialect_.name_key(column));
    if (found != old_index_.end()) fates.push_back(&fates_[found->second]);
  }
  return fates;
}

/// Whether something over these columns goes because one is dropped. That is a loss if another stays.
bool MigrationWriter::goes_with_column(const std::string& label, std::span<const OwnedName> columns) {
  const std::vector<const ColumnFate*> fates = fates_of(columns);
  const auto dropped = std::ranges::find_if(fates, is_dropped);
  const auto kept = std::ranges::find_if_not(fates, is_dropped);
  if (dropped != fates.end() && kept != fates.end()) {
    lose(fmt::format("{} would go with the column {}, though it also covers {}", label, (*dropped)->old->name.text,
                     (*kept)->result.name.text),
         remove_it_first);
  }
  return dropped != fates.end();
}

/// Puts back what went with the old table; or, once all is done, what went with a column that was made anew.
void MigrationWriter::restore_dependents(MigrationStage stage) {
  using enum Dependent::Kind;
  const bool new_table = stage == MigrationStage::Rebuilt;
  for (const Dependent& dependent : each_once(before_.dependents)) {
    // A constraint with no statement of its own is part of the table's definition.
    const bool is_in_definition =
        dependent.kind == Constraint && dependent.definition == nullptr && before_.definition != nullptr;
    if (dependent.kind == View || (dependent.kind == Trigger && !new_table)) continue;
    const std::string label = dependent_label(dependent);
    const std::vector<const ColumnFate*> fates = fates_of(dependent.columns);
    const bool dropped_by_rebuild = std::ranges::any_of(fates, [](const auto* fate) { return by_rebuild(fate->drop); });
    if (is_in_definition && (new_table || dropped_by_rebuild)) continue;
    if (dependent.kind != Trigger && goes_with_column(label, dependent.columns)) continue;
    const auto remade = std::ranges::find_if(fates, [](const ColumnFate* fate) {
      return fate->retype_method == ChangeMethod::Copy || fate->retype_method == ChangeMethod::DropAdd;
    });
    if (!new_table && remade == fates.end()) continue;
    // The engine makes the user remove it.
    if (!new_table && dependent.kind != Other && engine_.indexes_block != Blocking::Nothing) continue;
    // An emptied column may break a constraint, and with no transaction a failure would stop the script halfway.
    const bool can_replay = new_table || dependent.kind == Other || (dependent.kind == Index && transactional_);
    if (Ref statement = can_replay ? restoring_statement(dependent, stage) : nullptr) {
      statements_.push_back(statement);
    } else {
      lose(fmt::format("{} cannot be carried over to the new {}", label,
                       new_table ? "table" : "column " + (*remade)->result.name.text),
           remove_it_first);
    }
  }
}

/// Null if there is none, or if a column of its is renamed and its text does not parse.
Ref MigrationWriter::restoring_statement(const Dependent& dependent, MigrationStage stage) const {
  const auto renamed = [&](const ColumnFate* fate) { return is_renamed(*fate, stage); };
  Ref statement = dependent.definition;
  if (statement == nullptr || std::ranges::none_of(fates_of(dependent.columns), renamed)) return statement;
  if (const auto* text = as<Keyword>(statement)) {
    statement = parse(Fragment::Statement, text->text, dialect_, sql_.arena(), {.macros = MacroMode::Off})
                    .value.value_or(nullptr);
  }
  return statement != nullptr ? follow(statement, stage) : nullptr;
}

/// A clause or statement of the old table, with the columns' new names; null if it uses a column that is dropped.
Ref MigrationWriter::follow(Ref node, MigrationStage stage) const {
  bool lost = false;
  const bool names_column_as_table = starts_with(node, "COMMENT ON COLUMN");
  const std::vector<Ref> ours = column_nodes_in(node);
  Ref followed = rewrite(sql_.arena(), node, [&](Ref part) {
    const auto* column = std::ranges::count(ours, part) != 0 ? as<Column>(part) : nullptr;
    const auto* table = names_column_as_table ? as<Table>(part) : nullptr;
    if (column == nullptr && table == nullptr) return part;
    const Path path = column != nullptr ? column->path : table->path;
    const auto found = old_index_.find(dialect_.name_key(path.back()));
    if (found == old_index_.end()) return part;
    const ColumnFate& fate = fates_[found->second];
    lost = lost || is_gone(fate, stage);
    if (!is_renamed(fate, stage)) return part;
    std::vector<Name> renamed(path.begin(), path.end());
    renamed.back() = fate.result.name;
    return column != nullptr ? sql_.column(fate.result.name) : sql_.table(renamed);
  });
  return lost ? nullptr : followed;
}

/// The same for a part of the table's definition, which is a loss if it covered a column that stays.
Ref MigrationWriter::carry(Ref clause) {
  Ref followed = follow(clause, MigrationStage::Rebuilt);
  if (followed == nullptr) goes_with_column(print(clause, dialect_), columns_named_in(clause));
  return followed;
}

/// The clause for the keys under their new names; null if there is none.
Ref MigrationWriter::key_clause(std::string_view shape, const std::vector<Ref>& keys, MigrationStage stage) {
  if (keys.empty()) return nullptr;
  Ref list = sql_.sequence(keys);
  const std::string label = "the key " + print(sql_.tuple(keys), dialect_);
  if (goes_with_column(label, columns_named_in(list))) return nullptr;
  if (!shape.empty()) return sql_.clause(shape, {follow(list, stage)});
  lose(label + " cannot be carried over to the new table", "give the table's whole CREATE statement");
  return nullptr;
}

/// A column that stays loses a formula, a check or any other clause that uses one that is dropped.
void MigrationWriter::check_column_clauses() {
  for (const ColumnFate& fate : fates_) {
    const auto* old = as<ColumnDef>(fate.old->definition);
    if (old == nullptr || fate.drop != nullptr) continue;
    for (Ref clause : old->clauses) {
      std::vector<OwnedName> columns = columns_named_in(clause);
      columns.push_back(fate.old->name);
      goes_with_column(print(clause, dialect_), columns);
    }
  }
}

/// Notes what a column that is made anew as `made` lacks of `wanted`, if the old one had it.
void MigrationWriter::check_remade(const ColumnFate& fate, const ColumnDef& wanted, const ColumnDef& made) {
  const std::string& name = fate.result.name.text;
  const auto* old = as<ColumnDef>(fate.old->definition);
  if (old == nullptr) {
    if (!before_.lists_all_dependents) lose_unknown_attributes(fate);
    return;
  }
  const auto lacks = [&](std::string_view what) {
    lose(fmt::format("{} would lose {}, which {} cannot give the column that takes its place", name, what,
                     dialect_.name),
         remove_it_first);
  };
  if (old->not_null && wanted.not_null && !made.not_null) lacks("NOT NULL");
  if (has_default(*old) && has_default(wanted) && !has_default(made)) lacks("its default");
  for (Ref clause : old->clauses) {
    const bool is_computed = computes_value(clause) && std::ranges::any_of(made.clauses, computes_value);
    if (numbers_rows(clause) || (computes_value(clause) && !is_computed)) lacks(print(clause, dialect_));
  }
}

void MigrationWriter::lose_unknown_attributes(const ColumnFate& fate) {
  lose(fmt::format("{} would lose any NOT NULL, default or comment, since its definition is not known",
                   fate.result.name.text),
       "give the table's CREATE statement as the old definition");
}

/// Values that are read through a policy may be masked or missing.
void MigrationWriter::refuse_policies(Refs clauses, const std::string& subject) const {
  const auto is_policy = [](Ref clause) {
    return contains(clause, [](Ref word) { return starts_with(word, "POLICY"); });
  };
  if (std::ranges::none_of(clauses, is_policy)) return;
  fail({}, fmt::format("{} has a policy, so a copy of it might hold masked values and would be unprotected", subject),
       "unset the policy first, and set it again afterwards");
}

}  // namespace sqlrewrite::detail
