#include "cli/json.hpp"

namespace sqlrewrite::tool {

void add_place(Json& object, const std::shared_ptr<const SourceFile>& file, Span span, Locator& locator) {
  if (file == nullptr) return;
  object["file"] = file->path;
  if (!span.empty()) object["line"] = locator.locate(file, span.begin).line;
}

Json json_of(const Diagnostic& diagnostic, Locator& locator) {
  Json object{{"code", to_string(diagnostic.code)}, {"message", diagnostic.message}};
  if (!diagnostic.hint.empty()) object["hint"] = diagnostic.hint;
  add_place(object, diagnostic.file, diagnostic.span, locator);
  return object;
}

Json json_of(const Diagnostics& diagnostics, Locator& locator) {
  Json list = Json::array();
  for (const Diagnostic& diagnostic : diagnostics) list.push_back(json_of(diagnostic, locator));
  return list;
}

}  // namespace sqlrewrite::tool
