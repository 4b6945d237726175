#include "project/sqlmesh/python_config.hpp"

#include <fmt/core.h>

#include <set>

#include "common/budget.hpp"
#include "jinja.hpp"
#include "text.hpp"

namespace sqlrewrite::project {
namespace {

using detail::JinjaNode;
using Syntax = JinjaNode::Kind;

/// `os.environ.get`; empty for anything but names with dots between them.
std::string dotted_name(const JinjaNode& node) {
  if (node.kind == Syntax::Name) return std::string(node.word);
  const std::string owner = node.kind == Syntax::Attribute ? dotted_name(node.parts[0]) : "";
  return owner.empty() ? owner : fmt::format("{}.{}", owner, node.word);
}

/// The `name` of a kind's class: `IncrementalByTimeRangeKind` gives INCREMENTAL_BY_TIME_RANGE.
std::string kind_of_class(std::string_view name) {
  for (int kind = 0; kind <= static_cast<int>(ModelKind::HistoryByColumn); ++kind) {
    std::string joined(to_string(static_cast<ModelKind>(kind)));
    std::erase(joined, '_');
    if (detail::equal_ignoring_case(name, joined + "Kind")) return std::string(to_string(static_cast<ModelKind>(kind)));
  }
  return {};
}

/// The place of the last `=` outside brackets that is no comparison.
std::size_t assignment_sign(std::string_view code) {
  std::size_t sign = std::string_view::npos;
  int open = 0;
  for (std::size_t at = 1; at + 1 < code.size(); ++at) {
    open += detail::is_one_of(code[at - 1], "([{") ? 1 : detail::is_one_of(code[at - 1], ")]}") ? -1 : 0;
    if (code[at] == '=' && open <= 0 && code[at + 1] != '=' && !detail::is_one_of(code[at - 1], "=!<>")) sign = at;
  }
  return sign;
}

class PythonConfig {
 public:
  PythonConfig(std::shared_ptr<const SourceFile> file, const Environment& environment)
      : file_(std::move(file)), environment_(environment), module_(detail::parse_python_assignments(file_->text)) {}

  Yaml read() {
    // A list or a dict is shared by all who hold it, so a change counts wherever it stands.
    for (const JinjaNode& statement : module_.parts) find_changes(statement);
    for (auto statement = module_.parts.rbegin(); statement != module_.parts.rend(); ++statement) {
      const bool is_alias = statement->kind == Syntax::Set && statement->parts[1].kind == Syntax::Name;
      if (is_alias && changes_.contains(statement->parts[0].word))
        changes_[statement->parts[1].word].push_back({statement->span});
    }
    for (const JinjaNode& statement : module_.parts) {
      if (statement.kind != Syntax::Set) continue;
      Yaml value = evaluate(statement.parts[1]);
      const std::string_view name = statement.parts[0].word;
      for (const Change& change : changes_[name]) apply(change, value);
      values_[name] = std::move(value);
    }
    const auto found = values_.find("config");
    return found != values_.end() ? found->second : unknown({0, 1});
  }

 private:
  /// A use of a name by code that is not understood.
  struct Change {
    Span span;
    /// The attribute or the key that it is confined to.
    std::string_view member;
    /// It may give the name another value. Otherwise it can only alter a list, a dict or an object.
    bool rebinds = false;
  };

  Yaml scalar(Span span, std::string text, bool quoted = true) const {
    return {.kind = Yaml::Kind::Scalar, .quoted = quoted, .span = span, .text = std::move(text), .file = file_};
  }
  Yaml unknown(Span span, std::string why = "config.py computes it, and Python is never run") const {
    return {.kind = Yaml::Kind::Unknown, .span = span, .file = file_, .why = std::move(why)};
  }

  void apply(const Change& change, Yaml& value) const {
    if (!change.rebinds && value.kind != Yaml::Kind::Map && value.kind != Yaml::Kind::List) return;
    if (change.member.empty() || value.kind != Yaml::Kind::Map) {
      value = unknown(change.span);
    } else {
      value.set(scalar(change.span, std::string(change.member)), unknown(change.span));
    }
  }

  void find_changes(const JinjaNode& node) {
    if (node.kind == Syntax::Unread) return find_changes_in_text(node);
    if (node.kind == Syntax::Call) {
      const std::string callee = dotted_name(node.parts[0]);
      const bool only_reads =
          !callee.empty() &&
          (is_constructor(callee) ||
           detail::is_listed(callee.substr(callee.rfind('.') + 1),
                             "copy model_copy deepcopy get getenv join format keys values items str len list"));
      if (!only_reads) return find_changes_in_text(node);
    }
    for (const JinjaNode& part : node.parts) find_changes(part);
  }

  /// By its words alone, so a name in a comment or a string counts too.
  void find_changes_in_text(const JinjaNode& node) {
    const std::string_view code =
        std::string_view(file_->text).substr(node.span.begin, node.span.end - node.span.begin);
    const bool imports = code.starts_with("import ") || code.starts_with("from ");
    if (code.starts_with("print(") || code.find_first_of("'\"") == 0) return;
    const auto word_at = [&](std::size_t at) {
      const std::string_view rest = code.substr(std::min(at, code.size()));
      return std::string_view(rest.begin(), std::ranges::find_if_not(rest, detail::is_word_character));
    };
    // All that stands before an assignment's sign, or in a loop's or an import's header, may be its target.
    const std::size_t sign = assignment_sign(code);
    const bool binds_any = imports || detail::is_listed(word_at(0), "for with def class del global except") ||
                           code.find(":=") != std::string_view::npos;
    for (std::size_t at = 0; at < code.size(); ++at) {
      const std::string_view name = word_at(at);
      if (name.empty()) continue;
      const bool is_target = binds_any || (sign != std::string_view::npos && at < sign);
      at += name.size();
      const std::string_view next = code.substr(at);
      std::string_view member = word_at(at + (next.starts_with('.')                               ? 1
                                              : next.starts_with("[\"") || next.starts_with("['") ? 2
                                                                                                  : code.size()));
      if (!member.empty() && !detail::is_one_of(*member.end(), next.starts_with('.') ? " .[=,)" : "'\"")) member = {};
      if (name == "environ" && (is_target || next.starts_with(".update") || next.starts_with(".setdefault")))
        changes_environment_ |= !imports;
      if (name == "load_dotenv" && next.starts_with('(') && !next.starts_with("()")) changes_environment_ = true;
      if (detail::is_listed(word_at(0), "def class") && at == word_at(0).size() + 1 + name.size())
        redefined_.insert(name);
      if (!imports) changes_[name].push_back({node.span, member, is_target && member.empty()});
    }
  }

  bool is_constructor(std::string_view callee) const {
    const std::string_view name = callee.substr(callee.rfind('.') + 1);
    return !redefined_.contains(name) &&
           (name == "dict" || name.ends_with("ConnectionConfig") || !kind_of_class(name).empty() ||
            detail::is_listed(name,
                              "Config GatewayConfig ModelDefaultsConfig NameInferenceConfig DuckDBAttachOptions"));
  }

  Yaml evaluate(const JinjaNode& node) {
    budget_.spend(1, node.span);
    switch (node.kind) {
      case Syntax::String: return scalar(node.span, node.text);
      case Syntax::Number: {
        Yaml number = scalar(node.span, std::string(node.word), false);
        std::erase(number.text, '_');
        return number;
      }
      case Syntax::Format: return formatted(node);
      case Syntax::Name: return named(node.word, node.span);
      case Syntax::Attribute:
        if (detail::is_listed(dotted_name(node.parts[0]),
                              "OnDestructiveChange OnAdditiveChange IntervalUnit ModelKindName"))
          return scalar(node.span, detail::lower(node.word));
        return member(evaluate(node.parts[0]), node.word, node.span);
      case Syntax::Index:
        if (node.parts[1].kind != Syntax::String) return unknown(node.span);
        if (dotted_name(node.parts[0]).ends_with("environ"))
          return from_environment(node, unknown(node.span, unset(node)));
        return member(evaluate(node.parts[0]), node.parts[1].text, node.span);
      case Syntax::List:
      case Syntax::Tuple: {
        Yaml list{.kind = Yaml::Kind::List, .span = node.span, .file = file_};
        for (const JinjaNode& part : node.parts) list.items.push_back(evaluate(part));
        return list;
      }
      case Syntax::Dict: return entries(node, 0);
      case Syntax::Call: return call(node);
      case Syntax::Operator: return operate(node);
      default: return unknown(node.span);
    }
  }

  /// Each use of a name is a copy, so its size is paid for.
  void pay_for(const Yaml& value, Span span) {
    const detail::Budget::Level level(budget_, span);
    budget_.spend(8 + value.text.size() / 16, span);
    for (const Yaml& item : value.items) pay_for(item, span);
  }

  Yaml named(std::string_view name, Span span) {
    if (name == "None") return {};
    if (name == "True" || name == "False") return scalar(span, detail::lower(name), false);
    const auto found = values_.find(name);
    if (found == values_.end()) return unknown(span);
    pay_for(found->second, span);
    return found->second;
  }

  Yaml member(const Yaml& owner, std::string_view key, Span span) const {
    return owner[key] ? owner[key] : unknown(span);
  }

  Yaml formatted(const JinjaNode& node) {
    std::string text;
    for (std::string_view rest = node.text; !rest.empty();) {
      const bool has_field = detail::is_one_of('{', rest);
      text += detail::take_until(rest, '{');
      const Yaml value = has_field ? named(detail::take_until(rest, '}'), node.span) : scalar(node.span, "");
      if (value.kind != Yaml::Kind::Scalar || value.to_variable().kind == Variable::Kind::Boolean)
        return unknown(node.span);
      text += value.text;
    }
    return scalar(node.span, std::move(text));
  }

  Yaml operate(const JinjaNode& node) {
    Yaml left = evaluate(node.parts[0]);
    if (node.parts.size() == 1)
      return node.word == "-" && node.parts[0].kind == Syntax::Number ? scalar(node.span, "-" + left.text, false)
                                                                      : unknown(node.span);
    const Yaml right = evaluate(node.parts[1]);
    if (node.word == "or" && (!left || left.quoted)) return left.text.empty() ? right : left;
    if (node.word != "+" || left.kind != right.kind ||
        (left.kind != Yaml::Kind::List && !(left.quoted && right.quoted)))
      return unknown(node.span);
    left.text += right.text;
    left.items.insert(left.items.end(), right.items.begin(), right.items.end());
    return left;
  }

  /// A dict's entries, or a call's keyword arguments.
  Yaml entries(const JinjaNode& node, std::size_t first) {
    Yaml map{.kind = Yaml::Kind::Map, .span = node.span, .file = file_};
    for (auto part = node.parts.begin() + static_cast<std::ptrdiff_t>(first); part != node.parts.end(); ++part) {
      budget_.spend(map.keys.size() / 16, part->span);
      if (part->kind == Syntax::Keyword) {
        map.set(scalar(part->span, std::string(part->word)), evaluate(part->parts[0]));
        continue;
      }
      const bool is_key = node.kind == Syntax::Dict && part->kind != Syntax::Spread;
      const Yaml given = evaluate(part->kind == Syntax::Spread ? part->parts[0] : *part);
      const Yaml value = is_key ? evaluate(*++part) : Yaml{};
      if (is_key && given.kind == Yaml::Kind::Scalar) {
        map.set(given, value);
        continue;
      }
      // In a dict, what is not known may replace any earlier entry.
      const bool is_whole = !is_key && given.kind == Yaml::Kind::Map && given["*"].kind != Yaml::Kind::Unknown;
      if (!is_whole && node.kind == Syntax::Dict) map = unknown(part->span);
      if (!is_whole) map.set(scalar(part->span, "*"), unknown(part->span));
      for (std::size_t i = 0; i < given.keys.size(); ++i) map.set(given.keys[i], given.items[i]);
    }
    return map;
  }

  static std::string unset(const JinjaNode& node) {
    return fmt::format("the environment variable {} is not set", node.parts[1].text);
  }

  Yaml from_environment(const JinjaNode& node, Yaml otherwise) const {
    if (changes_environment_) return unknown(node.span);
    const std::optional<std::string> value = environment_.value(node.parts[1].text);
    return value ? scalar(node.span, *value) : std::move(otherwise);
  }

  Yaml call(const JinjaNode& node) {
    const std::string callee = dotted_name(node.parts[0]);
    if (detail::is_listed(callee, "os.getenv getenv os.environ.get environ.get") && node.parts.size() > 1 &&
        node.parts[1].kind == Syntax::String) {
      const JinjaNode& last = node.parts.back();
      return from_environment(node, node.parts.size() == 2
                                        ? unknown(node.span, unset(node))
                                        : evaluate(last.kind == Syntax::Keyword ? last.parts[0] : last));
    }
    if (callee == "int" && node.parts.size() == 2) {
      const Yaml digits = evaluate(node.parts[1]);
      const auto number = detail::parse_integer(digits.text);
      return number ? scalar(node.span, std::to_string(*number), false) : unknown(node.span);
    }
    if (callee.empty() || !is_constructor(callee)) return unknown(node.span);
    const std::string name = callee.substr(callee.rfind('.') + 1);
    Yaml object = entries(node, 1);
    if (const std::size_t end = name.find("ConnectionConfig"); end != std::string::npos)
      object.set(scalar(node.span, "type"), scalar(node.span, detail::lower(name.substr(0, end))));
    if (const std::string kind = kind_of_class(name); !kind.empty())
      object.set(scalar(node.span, "name"), scalar(node.span, kind));
    return object;
  }

  std::shared_ptr<const SourceFile> file_;
  const Environment& environment_;
  JinjaNode module_;
  detail::Budget budget_;
  std::map<std::string_view, Yaml> values_;
  std::map<std::string_view, std::vector<Change>> changes_;
  std::set<std::string_view> redefined_;
  bool changes_environment_ = false;
};

}  // namespace

Yaml read_python_config(const std::shared_ptr<const SourceFile>& file, const Environment& environment) {
  Diagnostics ignored;
  return unwrap(guarded(
                    Code::Input, [&](Diagnostics&) { return PythonConfig(file, environment).read(); }, file),
                ignored);
}

}  // namespace sqlrewrite::project
