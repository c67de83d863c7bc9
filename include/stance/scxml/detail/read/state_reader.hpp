// Reads a file's states and transitions into a Document.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include <stance/detail/build/validate.hpp>
#include <stance/scxml/detail/document.hpp>
#include <stance/scxml/detail/read/action_reader.hpp>
#include <stance/scxml/detail/read/xml.hpp>

namespace stance::detail::scxml {

class StateReader {
public:
    StateReader(Xml& xml, Problems& problems, Document& document) noexcept
        : xml_{xml}, problems_{problems}, document_{document}, states_{document.states} {}

    void read() {
        xml_.for_each_child(xml_.file(), {"scxml"}, [&](const Element& root) {
            if (!states_.empty()) return problems_.add(root.line, {"the file has a second <scxml>. Keep one."});
            xml_.allow_attributes(root, {"initial", "name", "version", "datamodel", "binding"});
            binds_late_ = xml_.chooses(root, "binding", "early", "late");
            read_content(root, add_state(Kind::plain, {{}, root.line}, 0), 0,
                         {"state", "parallel", "final", "initial", "datamodel"});
        });
        if (states_.empty()) {
            problems_.stop(1, {"the file has no <scxml> element in the namespace http://www.w3.org/2005/07/scxml."});
        } else if (states_.size() == 1) {
            problems_.stop(states_[0].id.line, {"<scxml> has no states. Add a <state>."});
        }
    }

private:
    std::size_t add_state(Kind kind, Phrase id, std::size_t parent) {
        if (states_.size() > max_states) {
            problems_.stop(id.line,
                           {"the file has more states than the limit of ", Number{max_states}, ". Split it up."});
        }
        FileState& state = states_.emplace_back();
        state.kind = kind;
        state.id = std::move(id);
        state.parent = parent;
        state.end = states_.size();
        return states_.size() - 1;
    }

    void read_state(const Element& element, std::size_t parent, std::size_t depth) {
        if (depth > max_nesting) {
            return problems_.stop(element.line,
                                  {"states are nested more than ", Number{max_nesting}, " deep. Flatten them."});
        }
        const Kind kind = element.name == "parallel" ? Kind::parallel
                          : element.name == "final"  ? Kind::final
                                                     : Kind::plain;
        const std::size_t state = add_state(kind, {xml_.name(element, "id").text, element.line}, parent);
        kind == Kind::plain ? xml_.allow_attributes(element, {"id", "initial"})
                            : xml_.allow_attributes(element, {"id"});
        if (kind == Kind::final) return read_content(element, state, depth, {"onentry", "onexit"});
        read_content(element, state, depth,
                     {"state", "parallel", "final", "history", "initial", "transition", "onentry", "onexit",
                      "datamodel", "invoke"});
    }

    void read_content(const Element& element, std::size_t state, std::size_t depth, Names allowed) {
        bool has_initial = states_[state].kind == Kind::plain && xml_.attribute(element, "initial");
        if (has_initial) states_[state].start.target_ids = xml_.names(element, "initial");
        xml_.for_each_child(element, allowed, [&](const Element& child) {
            if (child.name == "transition") {
                states_[state].transitions.push_back(read_transition(child));
            } else if (child.name == "onentry" || child.name == "onexit") {
                xml_.allow_attributes(child, {});
                ActionList& block = child.name == "onentry" ? states_[state].on_entry : states_[state].on_exit;
                ActionReader{xml_, problems_, block}.read(child);
            } else if (child.name == "datamodel") {
                xml_.for_each_child(child, {"data"}, [&](const Element& data) { read_data(data, state); });
            } else if (child.name == "invoke") {
                read_invoke(child, state);
            } else if (child.name == "history") {
                xml_.allow_attributes(child, {"id", "type"});
                const Kind kind =
                    xml_.chooses(child, "type", "shallow", "deep") ? Kind::deep_history : Kind::shallow_history;
                read_start(child, add_state(kind, {xml_.name(child, "id").text, child.line}, state));
            } else if (child.name != "initial") {
                read_state(child, state, depth + 1);
            } else if (states_[state].kind == Kind::parallel) {
                problems_.add(child.line,
                              {"<parallel> starts all its regions, so it has no <initial>. Move it into one."});
            } else if (std::exchange(has_initial, true)) {
                problems_.add(child.line, {"the state has more than one initial attribute or <initial>. Keep one."});
            } else {
                xml_.allow_attributes(child, {"id"});
                if (!read_start(child, state)) problems_.add(child.line, {"<initial> has no <transition>. Add one."});
            }
        });
        drop_idle_histories(state);
        states_[state].end = states_.size();
    }

    /// A designer may draw a history before the states that it is for, and that should not hold up a reload.
    void drop_idle_histories(std::size_t state) {
        const auto children = states_.begin() + static_cast<std::ptrdiff_t>(state) + 1;
        const auto is_idle = [](const FileState& child) {
            return is_history(child.kind) && child.start.target_ids.empty();
        };
        if (!std::all_of(children, states_.end(), is_idle)) return;
        for (; states_.size() != state + 1; states_.pop_back()) {
            const Phrase& id = states_.back().id;
            problems_.warn(id.line, {"this history has nothing to remember. Add states beside it, or remove it."});
            if (id) document_.idle_histories.emplace_back(id, state);
        }
    }

    FileTransition read_transition(const Element& element) {
        xml_.allow_attributes(element, {"event", "cond", "target", "type"});
        FileTransition transition;
        transition.line = element.line;
        transition.descriptors = xml_.names(element, "event");
        transition.target_ids = xml_.names(element, "target");
        transition.internal = xml_.chooses(element, "type", "external", "internal");
        transition.condition = xml_.code(element, "cond");
        ActionReader{xml_, problems_, transition.actions}.read(element);
        return transition;
    }

    void read_data(const Element& element, std::size_t state) {
        if (!xml_.allow_attributes(element, {"id", "expr"})) return;
        Phrase id = xml_.attribute(element, "id");
        if (!id || Scanner{id.text}.take_name() != id.text || is_among(id.text, {"true", "false", "In"})) {
            return problems_.add(id.line, {"an expression cannot name the <data> ", quote(id.text),
                                           ". Give it an id of letters, digits and _, such as sight_range."});
        }
        document_.data.push_back({std::move(id), read_value(xml_, element, problems_), binds_late_ && state != 0});
    }

    void read_invoke(const Element& element, std::size_t state) {
        const bool sound = xml_.allow_attributes(element, {"src", "id", "type", "autoforward"});
        xml_.allow_no_children(element);
        Phrase name = xml_.attribute(element, "src");
        if (xml_.attribute(element, "type") || xml_.chooses(element, "autoforward", "false", "true") ||
            (sound && !name)) {
            problems_.add(element.line,
                          {"<invoke> can only start one of the vocabulary's activities. Name that in src, "
                           "and leave out type and autoforward."});
        } else if (name) {
            states_[state].activities.push_back(std::move(name));
        }
    }

    /// Reads the transition in an <initial> or a <history>. @return whether there is one.
    bool read_start(const Element& element, std::size_t owner) {
        bool found = false;
        xml_.for_each_child(element, {"transition"}, [&](const Element& child) {
            FileTransition transition = read_transition(child);
            // Qt Creator names these arrows too, and then hides the name.
            std::erase_if(transition.descriptors, [](const Phrase& event) { return is_placeholder_event(event.text); });
            if (std::exchange(found, true)) {
                problems_.add(child.line, {"<", element.name, "> has more than one <transition>. Keep one."});
            } else if (transition.target_ids.empty() || !transition.descriptors.empty() || transition.condition) {
                problems_.add(child.line, {"the <transition> of <", element.name,
                                           "> is always taken. Give it a target, and no event or cond."});
            } else {
                states_[owner].start = std::move(transition);
            }
        });
        return found;
    }

    Xml& xml_;
    Problems& problems_;
    Document& document_;
    std::vector<FileState>& states_;
    bool binds_late_ = false;
};

inline Document read_document(std::string_view bytes, Problems& problems) {
    Document document;
    Xml xml{bytes, problems};
    if (!problems.stopped()) StateReader{xml, problems, document}.read();
    return document;
}

}  // namespace stance::detail::scxml
