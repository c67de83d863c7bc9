// Reads executable content: what stands in <onentry>, <onexit> and <transition>.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stance/scxml/detail/document.hpp>
#include <stance/scxml/detail/xml.hpp>

namespace stance::detail::scxml {

class ActionReader {
public:
    /// Actions are appended to `block`.
    ActionReader(Xml& xml, Problems& problems, Block& block) noexcept : xml_{xml}, problems_{problems}, block_{block} {}

    void read(const Element& parent) {
        xml_.for_each_child(parent, {"raise", "send", "cancel", "log", "script"}, [&](const Element& element) {
            if (element.name == "script") return read_script(element);
            if (element.name == "raise") read_subject(element, FileAction::Kind::raise, "event", {"event"});
            if (element.name == "cancel") read_subject(element, FileAction::Kind::cancel, "sendid", {"sendid"});
            if (element.name == "send") read_send(element, parent.name == "onentry");
            if (element.name == "log") read_log(element);
            xml_.allow_no_children(element);
        });
    }

private:
    /// Adds an action that needs one name. @return whether it has that name.
    bool read_subject(const Element& element, FileAction::Kind kind, const char* attribute, Names allowed) {
        const bool sound = xml_.allow_attributes(element, allowed);
        Phrase subject = xml_.name(element, attribute);
        if (!subject) {
            if (sound) problems_.add(element.line, {"<", element.name, "> has no ", attribute, ". Give it one."});
            return false;
        }
        block_.push_back({kind, std::move(subject)});
        return true;
    }

    void read_send(const Element& element, bool on_entry) {
        xml_.chooses(element, "type", "http://www.w3.org/TR/scxml/#SCXMLEventProcessor", "scxml");
        if (const Phrase target = xml_.attribute(element, "target"); target && target.text != "#_internal") {
            problems_.add(target.line, {"<send> cannot go to the target ", quote(target.text),
                                        ". Leave the target out: the game hears each send through on_send()."});
        }
        if (!read_subject(element, FileAction::Kind::send, "event", {"event", "id", "delay", "target", "type"})) return;
        FileAction& send = block_.back();
        send.id = xml_.name(element, "id").text;

        const Phrase delay = xml_.attribute(element, "delay");
        const std::optional<double> seconds = delay ? parse_delay(delay.text) : std::optional{0.0};
        if (!seconds) {
            problems_.add(delay.line,
                          {"the delay ", quote(delay.text), R"( is not a time. Write it like "2s" or "300ms".)"});
        } else if (*seconds > 0 && !on_entry) {
            problems_.add(delay.line, {"a <send> with a delay is a state's timer, so it can only stand in <onentry>. "
                                       "Move it to the <onentry> of the state that waits for ",
                                       quote(send.subject.text), "."});
        } else if (*seconds > 0) {
            send.kind = FileAction::Kind::timer;
            send.delay = *seconds;
        }
    }

    /// There is nothing to evaluate an expression with, so any but a plain string is logged as it is written.
    void read_log(const Element& element) {
        xml_.allow_attributes(element, {"label", "expr"});
        const std::string label = xml_.attribute(element, "label").text;
        const std::string expression = xml_.attribute(element, "expr").text;
        Scanner scanner{expression};
        const std::optional<std::string_view> plain = scanner.take_string();
        const std::string_view text = plain && scanner.done() ? *plain : expression;
        block_.push_back(
            {FileAction::Kind::log, {concat({label, label.empty() || text.empty() ? "" : ": ", text}), element.line}});
    }

    void read_script(const Element& element) {
        xml_.allow_attributes(element, {});
        std::vector<Phrase> texts;
        xml_.for_each_child(
            element, {}, [](const Element&) {}, &texts);
        for (const Phrase& text : texts) read_calls(text);
    }

    /// Names of actions, each perhaps with () or ; after it, and // comments.
    void read_calls(const Phrase& script) {
        const auto earlier_actions = static_cast<std::ptrdiff_t>(block_.size());
        const char* counted = script.text.data();
        Line line = script.line;
        for (Scanner scanner{script.text}; !scanner.done();) {
            line += static_cast<Line>(std::count(counted, scanner.rest().data(), '\n'));
            counted = scanner.rest().data();
            if (scanner.rest().starts_with("//")) {
                scanner.take_until("\n");
            } else if (const std::string_view name = scanner.take_name(); !name.empty()) {
                scanner.skip_call();
                block_.push_back({FileAction::Kind::call, {std::string{name}, line}});
            } else if (!scanner.take(";")) {
                block_.erase(block_.begin() + earlier_actions, block_.end());  // they were code, and no actions' names
                return problems_.add(line,
                                     {"<script> has ", quote(scanner.take_until("\n")),
                                      " where it needs an action's name. It only lists actions, with no arguments. "
                                      "Put other code in an action."});
            }
        }
    }

    Xml& xml_;
    Problems& problems_;
    Block& block_;
};

}  // namespace stance::detail::scxml
