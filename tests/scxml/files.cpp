// Files as editors and people save them.
#include <cstddef>
#include <random>
#include <string>
#include <string_view>

#include "rig.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace scxml_test;

namespace {

/// Wide letters come early, so that counting them wrongly would move the lines after them.
std::u32string drawn_file(std::u32string_view target, std::u32string_view line_end) {
    std::u32string file = U"\uFEFF<?xml version='1.0'?>\n<!-- ";
    for (int copy = 0; copy < 40; ++copy) file += U"\u00E9\u20AC\U0001F600";
    file += U" -->\n<scxml>\n<state id='A'>\n<transition event='go'\ntarget='" + std::u32string{target} +
            U"'\n/>\n</state>\n<state id='Caf\u00E9'/>\n</scxml>\n";
    std::u32string ended;
    for (const char32_t letter : file) letter == U'\n' ? ended += line_end : ended += letter;
    return ended;
}

std::string encode(const std::u32string& text, unsigned width, bool big_endian) {
    std::string bytes;
    const auto put = [&](char32_t unit) {
        for (unsigned byte = 0; byte < width; ++byte)
            bytes += static_cast<char>(unit >> 8 * (big_endian ? width - 1 - byte : byte));
    };
    for (const char32_t letter : text) {
        if (width == 1 && letter >= 0x80) {
            const unsigned more = letter < 0x800 ? 1 : letter < 0x10000 ? 2 : 3;
            put(0xFF80U >> more | letter >> 6 * more);
            for (unsigned left = more; left-- != 0;) put(0x80U | (letter >> 6 * left & 0x3FU));
        } else if (width == 2 && letter >= 0x10000) {
            put(0xD800 + ((letter - 0x10000) >> 10U));
            put(0xDC00 + (letter & 0x3FFU));
        } else {
            put(letter);
        }
    }
    return bytes;
}

constexpr std::string_view edited_file = R"(<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE scxml>
<sc:scxml xmlns:sc="http://www.w3.org/2005/07/scxml" xmlns:ed="urn:editor" version="1.0" binding="early"
          datamodel="ecmascript" name="Guard" ed:version="4" xml:lang="en" initial=" A ">
  <ed:layout><sc:invoke/>any text</ed:layout>
  <sc:datamodel/>
  <?editor fold?>
  <sc:state id="A" ed:x="10">
    <state xmlns="urn:editor" id="NotOurs"/>
    <sc:onentry><sc:send event="ring" id="t" delay="1s" eventexpr=""/></sc:onentry>
    <sc:onexit><sc:cancel sendid="t"/></sc:onexit>
    <sc:transition event="go ring" cond="" type="external" target="B">
      <editorinfo xmlns="http://www.qt.io/2015/02/scxml-ext" localGeometry="1;2"/>
      <sc:script><!-- first -->one<!-- then -->two</sc:script>
    </sc:transition>
  </sc:state>
  <state xmlns="http://www.w3.org/2005/07/scxml" id="B"><history/><final/></state>
</sc:scxml><!-- the editor's drawing -->)";

}  // namespace

TEST_CASE("a file means the same, and its problems have the same lines, in any encoding and with any line ends") {
    for (const unsigned width : {1U, 2U, 4U}) {
        for (const bool big_endian : {false, true}) {
            for (const std::u32string_view line_end : {U"\n", U"\r\n", U"\r"}) {
                CAPTURE(width, big_endian, line_end.size());
                CHECK(Game{read_file(encode(drawn_file(U"Caf\u00E9", line_end), width, big_endian))}
                          .send(Cue::go)
                          .where() == "Caf\xC3\xA9");
                CHECK(problems_of(read_file(encode(drawn_file(U"Z", line_end), width, big_endian))).substr(0, 11) ==
                      "6: no state");
            }
        }
    }
    const std::string latin = "<?xml version='1.0' encoding='ISO-8859-1'?><!--" + std::string(99, '\xE9') + "-->\n";
    CHECK(problems_of(read_file(latin + "<scxml initial='Z'>\n<state/>\n</scxml>")).substr(0, 11) == "2: no state");
}

TEST_CASE("an encoding that would be misread is a problem, whether or not the file declares it") {
    const auto problems = [](const std::string& encoding, const std::string& inside) {
        const std::string declaration = encoding.empty() ? "" : "<?xml version='1.0' encoding='" + encoding + "'?>";
        return problems_of(read_file(declaration + "<scxml>\n" + inside + "</scxml>"));
    };
    CHECK(problems("windows-1252", "<state id='Ferm\xE9'/>") ==
          R"(1: the encoding "windows-1252" cannot be read. Save the file as UTF-8, and say so here.)");
    CHECK(support::mentions(problems("Shift_JIS", "<state/>"), "Shift_JIS"));
    for (const std::string encoding : {"", "utf-8", "US-ASCII"}) {
        CHECK(problems(encoding, "<!-- \xE9 --><state id='Ferm\xC3\xA9'/>").empty());
        CHECK(
            problems(encoding, "<state id='Ferm\xE9'/>").starts_with("2: this line has a letter that is not in UTF-8"));
    }
    CHECK(support::mentions(problems("", "<state><onexit><script>play('\xE9', 1)</script></onexit></state>"),
                            "not in UTF-8"));
    CHECK(problems("latin1", "<state id='Ferm\xE9'/>").empty());
}

TEST_CASE("prefixes, comments, empty attributes and an editor's own markup change nothing") {
    Game game{read_file(edited_file)};
    CHECK(game.where() == "A");
    CHECK(game.send(Cue::go).diary() == "one two ");
}

TEST_CASE("a file that was cut short while it was saved is refused") {
    const std::size_t end = edited_file.rfind("><!--");
    for (std::size_t size = 0; size <= end; size += 3) REQUIRE(!read_file(edited_file.substr(0, size)));
}

TEST_CASE("a damaged file is read or refused, and nothing worse") {
    std::mt19937 random{3};
    for (int round = 0; round < 500; ++round) {
        std::string file{edited_file};
        file.replace(random() % file.size(), random() % 12, file.substr(random() % file.size(), random() % 12));
        REQUIRE_NOTHROW(read_anything(file));
    }
}
