// The report for code scanning: one result for each finding, placed at the edit that causes it.
#include <fmt/core.h>

#include <array>
#include <filesystem>

#include "cli/json_writer.hpp"
#include "report/plan_report.hpp"
#include "report/wording.hpp"
#include "text.hpp"

namespace sqlrewrite::tool {
namespace {

enum class SarifRule : std::uint8_t { Broken, Destructive, Rebuild, Unknown, Additive, Opaque };

constexpr std::array<std::pair<std::string_view, std::string_view>, 6> sarif_rules{{
    {"broken", "The model would not build."},
    {"destructive", "A change would lose stored data."},
    {"rebuild", "A change would lose stored data unless the table is rebuilt."},
    {"unknown", "A change reaches a stored table, and could not be checked."},
    {"additive", "A column is added to a table whose policy watches for that."},
    {"opaque", "The model could not be read in full."},
}};

/// In a SARIF message, square brackets make a link, and braces a placeholder.
std::string sarif_text(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    if (c == '[' || c == ']' || c == '\\') result += '\\';
    result.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return result;
}

/// Relative to the working directory where the file is below it, which is how code scanning finds it.
std::string sarif_uri(const std::string& path) {
  std::error_code ignored;
  const std::filesystem::path whole = std::filesystem::absolute(path, ignored).lexically_normal();
  const std::string relative = whole.lexically_relative(std::filesystem::current_path(ignored));
  const bool below = !relative.empty() && !relative.starts_with("../");
  std::string uri = below ? "" : "file://";
  for (const char c : below ? relative : whole.string()) {
    const bool plain =
        detail::is_letter(c) || detail::is_digit(c) || std::string_view("-._~/").find(c) != std::string_view::npos;
    uri += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

class SarifReport {
 public:
  std::string write(const Plan& plan) {
    json_.begin_object().key("$schema").string("https://json.schemastore.org/sarif-2.1.0.json");
    json_.key("version").string("2.1.0").key("runs").begin_array().begin_object();
    write_tool();
    json_.key("columnKind").string("unicodeCodePoints").key("results").begin_array();
    for (const PlannedModel* model : models_needing_attention(plan)) write_model(*model);
    for (const Model* model : plan.opaque)
      write_result(SarifRule::Opaque, "note", *model, sarif_text(model->opaque->message), model->opaque->file,
                   model->opaque->span);
    return json_.end_array().end_object().end_array().end_object().text();
  }

 private:
  /// `"key": {"member": "text"}`
  void write_wrapped(std::string_view key, std::string_view member, std::string_view text) {
    json_.key(key).begin_object().key(member).string(text).end_object();
  }

  void write_tool() {
    json_.key("tool").begin_object().key("driver").begin_object();
    json_.key("name").string("sql-rewrite").key("rules").begin_array();
    for (const auto& [id, meaning] : sarif_rules) {
      json_.begin_object().key("id").string(id);
      write_wrapped("shortDescription", "text", meaning);
      json_.end_object();
    }
    json_.end_array().end_object().end_object();
  }

  void write_model(const PlannedModel& planned) {
    const Model& model = *planned.model;
    const std::string_view level = planned.status != 0 ? "error" : "warning";
    const SarifRule loss_rule = planned.verdict == Verdict::Rebuild ? SarifRule::Rebuild : SarifRule::Destructive;
    std::string ways;
    for (const std::string& way : say_.ways_on(planned)) ways += '\n' + way;

    for (const Diagnostic& error : planned.errors)
      write_result(SarifRule::Broken, level, model, sarif_text(error.message), error.file, error.span);
    for (const std::string& loss : planned.losses) {
      write_result(loss_rule, level, model, sarif_text(loss) + '.' + ways, model.file,
                   model.header != nullptr ? model.header->span : Span{});
    }
    for (const PlannedColumn& column : planned.columns) {
      if (!column.loses_data && column.treatment == Treatment::Applied) continue;
      const ChainLink* cause = nullptr;
      for (const ChainLink& link : column.chain) cause = link.file != nullptr ? &link : cause;
      std::string text = say_.column(planned, column);
      if (column.chain.size() > 1) text += fmt::format(" Why: {}. Via: {}.", say_.cause(column), say_.chain(column));
      const bool fails =
          column.treatment == Treatment::Refused || (column.loses_data && planned.verdict == Verdict::Rebuild);
      write_result(column.change.action == ChangeAction::Add ? SarifRule::Additive : loss_rule,
                   fails ? level : "warning", model, text + ways, cause != nullptr ? cause->file : nullptr,
                   cause != nullptr ? cause->span : Span{});
    }
    const std::string_view unknown_level = planned.verdict == Verdict::Unknown ? level : "warning";
    for (const Diagnostic& unknown : planned.unknowns)
      write_result(SarifRule::Unknown, unknown_level, model,
                   sarif_text(unknown.message + (unknown.hint.empty() ? "" : "; ") + unknown.hint), unknown.file,
                   unknown.span);
    if (planned.unknowns.empty() && planned.verdict == Verdict::Unknown)
      write_result(SarifRule::Unknown, level, model, say_.unchecked(planned), nullptr, {});
  }

  /// With no `file` it is placed at the start of the model's own.
  void write_result(SarifRule rule, std::string_view level, const Model& model, std::string_view text,
                    std::shared_ptr<const SourceFile> file, Span span) {
    if (file == nullptr) span = {};
    if (file == nullptr) file = model.file;
    json_.begin_object().key("ruleId").string(sarif_rules.at(static_cast<std::size_t>(rule)).first);
    json_.key("level").string(level);
    write_wrapped("message", "text", fmt::format("{}: {}", sarif_text(model.label), text));
    json_.key("locations").begin_array().begin_object();
    if (file != nullptr) {
      const Position start = say_.locator.locate(file, span.begin);
      json_.key("physicalLocation").begin_object();
      write_wrapped("artifactLocation", "uri", sarif_uri(file->path));
      json_.key("region").begin_object().key("startLine").number(start.line).key("startColumn").number(start.column);
      json_.end_object().end_object();
    }
    json_.key("logicalLocations").begin_array().begin_object().key("fullyQualifiedName").string(model.label);
    json_.end_object().end_array().end_object().end_array().end_object();
  }

  const Wording say_{sarif_text, sarif_text};
  JsonWriter json_;
};

}  // namespace

std::string plan_sarif(const Plan& plan) { return SarifReport().write(plan); }

}  // namespace sqlrewrite::tool
