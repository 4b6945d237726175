#include <doctest/doctest.h>
#include <filesystem>

#include <sqlrewrite/failure.hpp>
#include <sqlrewrite/project/files.hpp>
#include "io/write.hpp"
#include "project/io/csv.hpp"
#include "support/files.hpp"

namespace sqlrewrite::test {
namespace {

using namespace std::string_literals;
namespace fs = std::filesystem;

template <class Work>
std::string first_line_of_failure(const Work& work) {
  try {
    work();
  } catch (const Failure& failure) {
    const std::string text = describe(failure.diagnostic);
    return text.substr(0, text.find('\n'));
  }
  return "no failure";
}

std::string decoding_error(const std::string& bytes) {
  return first_line_of_failure([&] { project::decode_source("f", bytes); });
}

// The table with `|` after each field and `/` after each row, or the error.
std::string csv(const std::string& text, const project::CsvOptions& options = {}) {
  std::string shown;
  const std::string error = first_line_of_failure([&] {
    project::CsvTable table = project::read_csv(project::decode_source("f", text), options);
    table.rows.insert(table.rows.begin(), table.header);
    for (const project::CsvRow& row : table.rows) {
      for (const project::CsvField& field : row) shown += field.text + '|';
      shown += '/';
    }
  });
  return shown.empty() ? error : shown;
}

TEST_CASE("every encoding gives the same text, and is written back as it was") {
  const std::string text = "a é€😀\r\n";
  const std::string little = "a\0 \0\xE9\0\xAC\x20\x3D\xD8\0\xDE\r\0\n\0"s;
  const std::string big = "\0a\0 \0\xE9\x20\xAC\xD8\x3D\xDE\0\0\r\0\n"s;
  for (const std::string& bytes : {text, "\xEF\xBB\xBF" + text, "\xFF\xFE" + little, "\xFE\xFF" + big}) {
    CHECK(project::decode_source("f", bytes)->text == text);
    CHECK(project::encode(text, project::byte_order_mark(bytes)) == bytes);
  }
  CHECK(project::decode_source("f", "caf\xE9 \x80", "WINDOWS-1252")->text == "café €");
  CHECK(project::decode_source("f", "")->text.empty());
}

TEST_CASE("what is not text is refused at its place") {
  CHECK(decoding_error("SELECT 1;\nSELECT 'caf\xE9', 'a long tail'") ==
        "f:2:12: error: byte 0xE9 is not UTF-8; the file may be in Latin-1 or Windows-1252");
  CHECK(decoding_error("0123456789\0 and a long tail"s) ==
        "f:1:11: error: this file holds a NUL byte: it is no text, or UTF-16 with no byte-order mark");
  CHECK(decoding_error("\xFF\xFEx\0y"s) == "f:1:2: error: this is not text in UTF-16LE");
  CHECK(decoding_error("\xFF\xFEx\0\x3D\xD8y\0"s) == "f:1:2: error: this is not text in UTF-16LE");
  // Too long a form, a surrogate, past U+10FFFF, cut short, and a stray continuation.
  for (const char* bytes : {"\xC0\x80", "\xE0\x9F\xBF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82", "\x80"}) {
    CHECK(decoding_error(bytes).starts_with("f:1:1: error: byte"));
  }
}

TEST_CASE("a file that cannot be read says why") {
  const TempFolder folder;
  const auto error = [](const std::string& path) {
    return first_line_of_failure([&] { project::DiskFiles().source(path); });
  };
  CHECK(error(folder.path("absent")).ends_with("absent': No such file or directory"));
  CHECK(error(folder.path()).ends_with("Is a directory"));
  fs::resize_file(folder.write("huge", ""), project::max_input_bytes + 1);
  CHECK(error(folder.path("huge")).ends_with("is larger than the limit of 1024 MiB"));
}

TEST_CASE("a file is replaced through its link, with its permissions, and nothing is left beside it") {
  const TempFolder folder;
  const std::string file = folder.write("a b.sql", "old");
  fs::permissions(file, fs::perms::owner_all);
  fs::create_symlink(file, folder.path("link"));
  tool::replace_file(folder.path("link"), "new");
  CHECK(read_file(file) == "new");
  CHECK(fs::is_symlink(folder.path("link")));
  CHECK(fs::status(file).permissions() == fs::perms::owner_all);
  CHECK(list_files(folder.path()).size() == 2);
  CHECK_THROWS_AS(tool::replace_file(folder.path(), "new"), Failure);
  CHECK_THROWS_AS(tool::replace_file(folder.path("absent/file"), "new"), Failure);
}

TEST_CASE("a CSV file reads the same however it was saved") {
  for (const char* text :
       {"a,b\n1,\n", "a,b\r\n1,\r\n", "a,b\r1,", "a;b\n1;\n", "a\tb\n1\t\n", "a|b\n1|\n", "sep=:\na:b\n1:\n",
        "\n\n a , b \n\n1,\n,\n  \n", "\"a\",\"b\"\n\"1\" ,\"\"\n", "a,b,,\n1,,,\n",
        "\xEF\xBB\xBF"
        "a,b\n1,"}) {
    CAPTURE(text);
    CHECK(csv(text) == "a|b|/1||/");
  }
}

TEST_CASE("CSV quotes keep separators, quotes and line breaks") {
  CHECK(csv("\"a;x;y\",b\n\"1,\"\"2\"\"\n3\",4\"\n") == "a;x;y|b|/1,\"2\"\n3|4\"|/");
  CHECK(csv("a b\n'x\\'y' z\n", {.separator = ' ', .quote = '\'', .escape = '\\'}) == "a|b|/x'y|z|/");
  CHECK(csv("a,b\n1, \"2,3\"\n", {.skip_initial_space = true}) == "a|b|/1|2,3|/");
  CHECK(csv("a,b\n\"1\" x\",2\n") == "a|b|/1 x\"|2|/");
  CHECK(csv("a\n1\n2\n", {.max_rows = 1}) == "a|/1|/");
  const project::CsvTable table = project::read_csv(project::decode_source("f", "Id,Note\n\"\",\n"));
  CHECK(table.column("NOTE") == 1);
  CHECK_FALSE(table.column("other"));
  CHECK(table.rows.at(0)[0].quoted);
  CHECK_FALSE(table.rows.at(0)[1].quoted);
}

TEST_CASE("a broken CSV file is refused at its line") {
  CHECK(csv("\n") == "f:1:1: error: this CSV file is empty: it needs a row of column names");
  CHECK(csv("a,b\n1,2\n3\n") == "f:3:1: error: this row has 1 field, but the header has 2");
  CHECK(csv("a,b\n1,2,3\n") == "f:2:1: error: this row has 3 fields, but the header has 2");
  CHECK(csv("a,b\n1,\"2\n3,4\n") == "f:2:3: error: this quote is never closed");
}

}  // namespace
}  // namespace sqlrewrite::test
