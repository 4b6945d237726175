#include <sqlrewrite/project/regex.hpp>

#include <sqlrewrite/failure.hpp>

#include <fmt/core.h>
#include <boost/locale/encoding_utf.hpp>

#define BOOST_REGEX_STANDALONE
#include <boost/regex.hpp>

namespace sqlrewrite::project {
namespace {

std::wstring widened(std::string_view text) {
  return boost::locale::conv::utf_to_utf<wchar_t>(text.begin(), text.end());
}
std::string narrowed(const std::wstring& text) { return boost::locale::conv::utf_to_utf<char>(text); }

}  // namespace

struct Regex::Compiled {
  boost::wregex expression;
};

Regex::Regex(std::string_view pattern) {
  try {
    // As in Python and RE2, `.` stops at a line break, and `^` and `$` mean the whole text.
    compiled_ = std::make_shared<Compiled>(
        Compiled{boost::wregex(widened(pattern), boost::wregex::no_mod_m | boost::wregex::no_mod_s)});
  } catch (const std::runtime_error&) {
    fail({}, fmt::format("cannot read the regular expression {}", pattern));
  }
}

std::vector<Regex::Match> Regex::matches(std::string_view text, std::size_t most) const {
  const std::wstring wide = widened(text);
  std::vector<Match> found;
  try {
    for (boost::wsregex_iterator next(wide.begin(), wide.end(), compiled_->expression), end; next != end; ++next) {
      Match& match = found.emplace_back(Match{narrowed(next->prefix().str())});
      for (const auto& group : *next)
        match.groups.push_back(group.matched ? std::optional(narrowed(group.str())) : std::nullopt);
      if (found.size() == most) break;
    }
  } catch (const std::runtime_error&) {
    fail({}, "this regular expression takes too long on its text");
  }
  return found;
}

}  // namespace sqlrewrite::project
