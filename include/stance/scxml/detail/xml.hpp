// The SCXML in an XML file: namespaces resolved, editors' own markup left out, and all else accounted for.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <pugixml.hpp>

#include <stance/scxml/detail/document.hpp>
#include <stance/scxml/detail/lines.hpp>
#include <stance/scxml/detail/scanner.hpp>

namespace stance::detail::scxml {

static_assert(std::is_same_v<pugi::char_t, char>,
              "stance: <stance/scxml.hpp> needs pugixml without PUGIXML_WCHAR_MODE.");

using Names = std::initializer_list<std::string_view>;

inline bool is_among(std::string_view name, Names names) noexcept {
    return std::find(names.begin(), names.end(), name) != names.end();
}

/// What to do instead of a part of SCXML that is not read; empty if `name` is none of those.
inline std::string_view remedy_for(std::string_view name) noexcept {
    if (name == "invoke") return "Start the work from an action in <onentry>, and stop it from one in <onexit>.";
    if (is_among(name, {"if", "elseif", "else", "foreach"})) return "Use transitions with a cond, or an action.";
    if (name.ends_with("expr")) return "There is no data model to evaluate it. Write the value out, or name an action.";
    if (is_among(name, {"data", "assign", "param", "content", "donedata", "namelist", "idlocation", "src"})) {
        return "There is no data model. Keep the data in C++, and name a guard or an action.";
    }
    return {};
}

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
        const pugi::xml_parse_result result =
            document_.load_buffer(bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_fragment);
        lines_ = Lines{bytes, result.encoding};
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
                texts != nullptr ? texts->push_back({node.value(), line}) : report_text(parent, node.value(), line);
                continue;
            }
            for_each_declaration(node, [&](auto prefix, bool is_scxml) { prefixes_[prefix].push_back(is_scxml); });
            const std::string_view name = node.name();
            const std::size_t colon = name.find(':');
            const Element child{node, colon == std::string_view::npos ? name : name.substr(colon + 1), line};
            if (is_scxml(name, line))
                is_among(child.name, allowed) ? visit(child) : report_child(parent, child, allowed);
            for_each_declaration(node, [&](auto prefix, bool) { prefixes_[prefix].pop_back(); });
        }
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
                       (name.find(':') == std::string_view::npos || is_scxml(name, line))) {
                problems_.add(line, {"<", element.name, "> cannot have the attribute ", quote(name), ". ",
                                     remedy(name, allowed, "Remove it.")});
                sound = false;
            }
        }
        return sound;
    }

    /// Its text is empty if the attribute is missing.
    [[nodiscard]] Phrase attribute(const Element& element, const char* name) const {
        const pugi::xml_attribute found = element.node.attribute(name);
        return {std::string{trim(found.value())}, found ? line_of(element, found) : element.line};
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
            visit(name.substr(name == "xmlns" ? 5 : 6), uri.empty() || uri == "http://www.w3.org/2005/07/scxml");
        }
    }

    /// A name in no namespace counts, since files written by hand often declare none.
    bool is_scxml(std::string_view name, Line line) {
        const std::size_t colon = name.find(':');
        const std::string_view prefix = name.substr(0, colon == std::string_view::npos ? 0 : colon);
        const auto declared = prefixes_.find(prefix);
        if (declared != prefixes_.end() && !declared->second.empty()) return declared->second.back();
        if (!prefix.empty()) {
            problems_.add(line, {"the prefix of ", quote(name), " is not declared. Add its xmlns to <scxml>."});
        }
        return prefix.empty();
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
    std::map<std::string_view, std::vector<bool>> prefixes_;  // whether each is SCXML's, innermost declaration last
};

}  // namespace stance::detail::scxml
