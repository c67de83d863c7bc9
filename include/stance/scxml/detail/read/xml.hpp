// The SCXML in an XML file: namespaces resolved, editors' own markup left out, and all else accounted for.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <pugixml.hpp>

#include <stance/debug/detail/escape.hpp>
#include <stance/scxml/detail/document.hpp>
#include <stance/scxml/detail/read/expression_parser.hpp>
#include <stance/scxml/detail/read/lines.hpp>
#include <stance/scxml/detail/read/scanner.hpp>

namespace stance::detail::scxml {

static_assert(std::is_same_v<pugi::char_t, char>,
              "stance: <stance/scxml.hpp> needs pugixml without PUGIXML_WCHAR_MODE.");

using Names = std::initializer_list<std::string_view>;

inline bool is_among(std::string_view name, Names names) noexcept {
    return std::find(names.begin(), names.end(), name) != names.end();
}

/// What to do instead of a part of SCXML that is not read; empty if `name` is none of those.
inline std::string_view remedy_for(std::string_view name) noexcept {
    if (name == "foreach") return "There are no lists. Do that in an action.";
    if (name != "expr" && name.ends_with("expr")) return "An expression cannot give a name. Write the name out.";
    if (is_among(name, {"param", "content", "donedata", "namelist", "idlocation", "finalize"})) {
        return "A file's events carry no data. Keep that in <data>, or pass it to an action.";
    }
    return name == "src" ? "A chart is one file. Write the content here." : "";
}

STANCE_HIDDEN inline constexpr std::string_view scxml_namespace = "http://www.w3.org/2005/07/scxml";

struct Element {
    pugi::xml_node node;
    std::string_view name;  ///< without a prefix
    Line line;
};

class Xml {
public:
    Xml(std::string_view bytes, Problems& problems) : problems_{problems} {
        if (bytes.size() > max_file_mebibytes << 20U) {
            problems_.stop(1,
                           {"the file is larger than the limit of ", Number{max_file_mebibytes}, " MiB. Split it up."});
            return;
        }
        // As a fragment, so that text outside the root is kept, and can be reported.
        const pugi::xml_parse_result result = document_.load_buffer(
            bytes.data(), bytes.size(),
            pugi::parse_default | pugi::parse_fragment | pugi::parse_declaration | pugi::parse_doctype);
        lines_ = Lines{bytes, result.encoding};
        check_encoding(result.encoding);
        if (!result) problems_.stop(lines_.at(result.offset), {"the XML is broken here: ", result.description(), "."});
    }

    /// The file itself, as the parent of its root.
    [[nodiscard]] Element file() const { return {document_, {}, 1}; }

    /// Visits the SCXML elements in `parent` that are `allowed`, and reports any other. Text is a problem too, unless
    /// there is a `texts` to put it in.
    template <class Visit>
    void for_each_child(const Element& parent, Names allowed, Visit visit, std::vector<Phrase>* texts = nullptr) {
        for (pugi::xml_node node = parent.node.first_child(); node && !problems_.stopped();
             node = node.next_sibling()) {
            const Line line = lines_.at(node.offset_debug());
            if (node.type() != pugi::node_element) {
                read_other_node(parent, node, line, texts);
                continue;
            }
            for_each_declaration(node, [&](auto prefix, auto uri) { prefixes_[prefix].push_back(uri); });
            const std::string_view name = node.name();
            const std::size_t colon = name.find(':');
            const Element child{node, colon == std::string_view::npos ? name : name.substr(colon + 1), line};
            if (const std::string_view uri = namespace_of(name, line); uri != scxml_namespace) {
                check_foreign(parent, child, uri);
            } else {
                is_among(child.name, allowed) ? visit(child) : report_child(parent, child, allowed);
            }
            for_each_declaration(node, [&](auto prefix, auto) { prefixes_[prefix].pop_back(); });
        }
    }

    /// The text in an element that has no others in it, in the pieces that comments leave.
    std::vector<Phrase> texts(const Element& element) {
        std::vector<Phrase> found;
        for_each_child(
            element, {}, [](const Element&) {}, &found);
        return found;
    }

    void allow_no_children(const Element& element) {
        for_each_child(element, {}, [](const Element&) {});
    }

    /// Reports any other attribute, unless it is an editor's or is empty. @return whether there was none.
    bool allow_attributes(const Element& element, Names allowed) {
        bool sound = true;
        for (auto at = element.node.first_attribute(); at && !problems_.stopped(); at = at.next_attribute()) {
            const std::string_view name = at.name();
            if (name == "xmlns" || name.starts_with("xmlns:") || name.starts_with("xml:")) continue;
            const Line line = line_of(element, at);
            if (is_among(name, allowed)) {
                if (element.node.attribute(at.name()) == at) continue;
                problems_.add(line, {"<", element.name, "> has ", name, " twice. Keep one."});
            } else if (!trim(at.value()).empty() &&
                       (name.find(':') == std::string_view::npos || namespace_of(name, line) == scxml_namespace)) {
                problems_.add(line, {"<", element.name, "> cannot have the attribute ", quote(name), ". ",
                                     remedy(name, allowed, "Remove it.")});
                sound = false;
            }
        }
        return sound;
    }

    /// Its text is empty if the attribute is missing.
    Phrase attribute(const Element& element, const char* name) {
        const pugi::xml_attribute found = element.node.attribute(name);
        return checked({std::string{trim(found.value())}, found ? line_of(element, found) : element.line});
    }

    /// An attribute that holds an expression.
    Code code(const Element& element, const char* name) { return parse(attribute(element, name), name); }

    /// `what` is the word for it in a message.
    Code parse(Phrase source, std::string_view what) {
        Code parsed{std::move(source)};
        if (!parsed) return parsed;
        Scanner scanner{parsed.text};
        ExpressionParser parser{scanner};
        parsed.expression = parser.parse_all();
        if (!parsed.expression) {
            problems_.add(parsed.line,
                          {"the ", what, " ", quote(parsed.text), " ", parser.fault(),
                           ". Use names, numbers, In('id'), + - * / %, comparisons, !, &&, || and brackets."});
        }
        return parsed;
    }

    /// An attribute that lists ids or events.
    std::vector<Phrase> names(const Element& element, const char* name) {
        const Phrase list = attribute(element, name);
        std::vector<Phrase> found;
        for (Scanner scanner{list.text}; !scanner.done() && !problems_.stopped();) {
            found.push_back({std::string{scanner.take_until(blanks)}, list.line});
            if (found.back().text.size() > max_name_bytes) {
                problems_.stop(list.line, {"the name ", quote(found.back().text), " is longer than the limit of ",
                                           Number{max_name_bytes}, " bytes. Shorten it."});
            }
        }
        return found;
    }

    /// An attribute that holds one id or event.
    Phrase name(const Element& element, const char* attribute_name) {
        Phrase whole = attribute(element, attribute_name);
        if (names(element, attribute_name).size() > 1) {
            problems_.add(whole.line,
                          {"the ", attribute_name, " ", quote(whole.text), " has a blank in it. Use _ instead."});
        }
        return whole;
    }

    /// Whether an attribute is `other` rather than `usual`, which is its default. Any third value is a problem.
    bool chooses(const Element& element, const char* name, std::string_view usual, std::string_view other) {
        const Phrase value = attribute(element, name);
        if (value && value.text != usual && value.text != other) {
            problems_.add(value.line, {"the ", name, " of <", element.name, "> cannot be ", quote(value.text),
                                       ". Use \"", usual, "\" or \"", other, "\", or leave it out."});
        }
        return value.text == other;
    }

private:
    template <class Visit>
    static void for_each_declaration(pugi::xml_node node, Visit visit) {
        for (pugi::xml_attribute at = node.first_attribute(); at; at = at.next_attribute()) {
            const std::string_view name = at.name();
            if (name != "xmlns" && !name.starts_with("xmlns:")) continue;
            const std::string_view uri = at.value();
            visit(name.substr(name == "xmlns" ? 5 : 6), uri.empty() ? scxml_namespace : uri);
        }
    }

    /// A name in no namespace is SCXML's, since files written by hand often declare none. Empty after a problem.
    std::string_view namespace_of(std::string_view name, Line line) {
        const std::size_t colon = name.find(':');
        const std::string_view prefix = name.substr(0, colon == std::string_view::npos ? 0 : colon);
        const auto declared = prefixes_.find(prefix);
        if (declared != prefixes_.end() && !declared->second.empty()) return declared->second.back();
        if (!prefix.empty()) {
            problems_.add(line, {"the prefix of ", quote(name), " is not declared. Add its xmlns to <scxml>."});
        }
        return prefix.empty() ? scxml_namespace : std::string_view{};
    }

    /// Another namespace's element is an editor's own, unless it would bring in a file, or stands where SCXML takes
    /// it for an action.
    void check_foreign(const Element& parent, const Element& child, std::string_view uri) {
        const bool is_layout =
            is_among(child.name, {"editorinfo", "metadata"}) &&
            is_among(uri, {"http://www.qt.io/2015/02/scxml-ext", "http://theqtcompany.com/scxml/2015/06/"});
        const std::string name = excerpt(child.node.name());
        if (uri.starts_with("http://www.w3.org/") && uri.ends_with("/XInclude")) {
            problems_.add(child.line, {"<", name, "> cannot be followed. ", remedy_for("src")});
        } else if (is_among(parent.name, {"onentry", "onexit", "transition", "if"}) && !is_layout && !uri.empty()) {
            problems_.add(child.line, {"<", name,
                                       "> is an action that only another interpreter knows. "
                                       "Name one of the vocabulary's in a <script>."});
        }
    }

    /// pugixml reads a file as UTF-8 if it does not know the encoding that the file declares.
    void check_encoding(pugi::xml_encoding used) {
        const pugi::xml_node first = document_.first_child();
        if (used != pugi::encoding_utf8 || first.type() != pugi::node_declaration) return;
        const std::string_view declared = first.attribute("encoding").value();
        std::string name{declared};
        for (char& letter : name)
            letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
        // A file that says UTF-16 and has no zero bytes was saved again as UTF-8.
        if (is_among(name, {"", "UTF-8", "UTF8", "UTF-16", "US-ASCII", "ASCII"})) return;
        problems_.stop(1,
                       {"the encoding ", quote(declared), " cannot be read. Save the file as UTF-8, and say so here."});
    }

    Phrase checked(Phrase phrase) {
        for (std::string_view rest = phrase.text; !rest.empty();) {
            const char* const start = rest.data();
            if (take_letter(rest).data() == start) continue;
            problems_.stop(phrase.line,
                           {"this line has a letter that is not in UTF-8. Save the file in that encoding."});
            break;
        }
        return phrase;
    }

    void read_other_node(const Element& parent, pugi::xml_node node, Line line, std::vector<Phrase>* found) {
        const std::string_view value = node.value();
        if (node.type() == pugi::node_doctype) {
            if (value.find("<!ENTITY") == std::string_view::npos && value.find("<!ATTLIST") == std::string_view::npos)
                return;
            problems_.add(line, {"what a DOCTYPE declares is not read. Write it out, or name a number with <data>."});
        } else if (node.type() != pugi::node_declaration) {
            found != nullptr ? found->push_back(checked({std::string{value}, line})) : report_text(parent, value, line);
        }
    }

    // pugixml parses in place, so an attribute's name lies as far from its element's as it does in the text.
    [[nodiscard]] Line line_of(const Element& element, pugi::xml_attribute attribute) const {
        return lines_.at(element.node.offset_debug() + (attribute.name() - element.node.name()));
    }

    static std::string place_of(const Element& parent) {
        return parent.name.empty() ? "the top of the file" : concat({"<", parent.name, ">"});
    }

    std::string remedy(std::string_view name, Names allowed, std::string_view otherwise) {
        const std::string_view known = remedy_for(name);
        return known.empty() ? problems_.suggest(name, allowed, otherwise) : std::string{known};
    }

    void report_child(const Element& parent, const Element& child, Names allowed) {
        problems_.add(child.line, {place_of(parent), " cannot have <", excerpt(child.name), ">. ",
                                   remedy(child.name, allowed, "Move it or remove it.")});
    }

    void report_text(const Element& parent, std::string_view text, Line line) {
        const std::string_view words = trim(text);
        if (words.empty()) return;
        line += static_cast<Line>(std::count(text.data(), words.data(), '\n'));
        problems_.add(line, {"the text ", quote(words), " means nothing ", parent.name.empty() ? "outside" : "in", " <",
                             parent.name.empty() ? "scxml" : parent.name, ">. Remove it, or make it a comment."});
    }

    Problems& problems_;
    pugi::xml_document document_;
    Lines lines_;
    std::map<std::string_view, std::vector<std::string_view>> prefixes_;  // each one's namespaces, innermost last
};

}  // namespace stance::detail::scxml
