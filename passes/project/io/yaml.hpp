// YAML as SQLMesh reads it: Jinja first, for `{{ env_var('NAME') }}`.
#pragma once

#include <sqlrewrite/project/files.hpp>
#include <sqlrewrite/read_model.hpp>

namespace sqlrewrite::project {

/// The nodes that aliases may add to one file; sixteen bytes of text count as one.
constexpr std::size_t max_yaml_alias_nodes = 1'000'000;
constexpr std::size_t max_yaml_depth = 100;

struct Yaml {
  enum class Kind : std::uint8_t { Null, Scalar, List, Map };
  Kind kind = Kind::Null;
  bool quoted = false;
  Span span;
  std::string text;
  /// A List's items or a Map's values.
  std::vector<Yaml> items;
  std::vector<Yaml> keys;

  /// A Map's value for a key in any letter case; a Null if there is none.
  const Yaml& operator[](std::string_view key) const;
  explicit operator bool() const { return kind != Kind::Null; }
  Variable to_variable() const;
};

struct YamlFile {
  /// What the spans refer to. It has a stand-in for each value of the environment, which may be a password.
  std::shared_ptr<const SourceFile> file;
  Yaml root;
  const Environment* environment = &process_environment();

  /// `node`, which must be Null or of this kind; `what` names it in the error.
  const Yaml& expect(const Yaml& node, Yaml::Kind kind, std::string_view what) const;
  /// The dialect that a setting names; `otherwise` if it is Null.
  const Dialect& dialect(const Yaml& setting, const Dialect& otherwise) const;
  /// Most keys are SQLMesh's own business. One that is nearly one of `ours` would be a setting lost in silence.
  void refuse_misspelt_keys(const Yaml& map, std::string_view ours) const;
};

/// Fails with a `Failure`.
YamlFile read_yaml(std::shared_ptr<const SourceFile> file, const Environment& environment);

}  // namespace sqlrewrite::project
