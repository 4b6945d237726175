// YAML as SQLMesh reads it: Jinja first, for `{{ env_var('NAME') }}`.
#pragma once

#include <sqlrewrite/project/files.hpp>
#include <sqlrewrite/read_model.hpp>

namespace sqlrewrite::project {

/// The nodes that aliases may add to one file; sixteen bytes of text count as one.
constexpr std::size_t max_yaml_alias_nodes = 1'000'000;
constexpr std::size_t max_yaml_depth = 100;

struct Yaml {
  /// An Unknown is a value that cannot be read, such as one that needs a variable which the environment lacks.
  enum class Kind : std::uint8_t { Null, Scalar, List, Map, Unknown };
  Kind kind = Kind::Null;
  bool quoted = false;
  Span span;
  std::string text;
  /// A List's items or a Map's values. An Unknown under the key `*` stands for every other key.
  std::vector<Yaml> items;
  std::vector<Yaml> keys;
  /// What `span` refers to. It has a stand-in for each value of the environment, which may be a password.
  std::shared_ptr<const SourceFile> file;
  /// Of an Unknown.
  std::string why;

  /// A Map's value for a key in any letter case; a Null if there is none. Each part of an Unknown is unknown.
  const Yaml& operator[](std::string_view key) const;
  explicit operator bool() const { return kind != Kind::Null; }
  /// The first Unknown in it, or null.
  const Yaml* unknown() const;
  Variable to_variable() const;

  /// Itself, which must be Null or of this kind; `what` names it in the error.
  const Yaml& expect(Kind wanted, std::string_view what) const;
  [[noreturn]] void refuse(std::string message, std::string hint = {}) const;
  /// Makes it a Map that has this value for the key.
  void set(const Yaml& key, Yaml value);
  /// Maps are merged key by key. Any other value takes its place.
  void merge(const Yaml& other);
};

/// The dialect that a setting names; `otherwise` if it names none.
const Dialect& dialect_of(const Yaml& setting, const Dialect& otherwise, const Environment& environment);

/// Fails with a `Failure`.
Yaml read_yaml(std::shared_ptr<const SourceFile> file, const Environment& environment);
/// As dbt reads it: Jinja stays text, and of two equal keys the last counts.
Yaml read_plain_yaml(const std::shared_ptr<const SourceFile>& file);

/// `--var`. A value in brackets is a YAML list or mapping, and one in quotes is a text whatever it spells.
Variable command_line_variable(const std::string& name, const std::string& value, const Environment& environment);

}  // namespace sqlrewrite::project
