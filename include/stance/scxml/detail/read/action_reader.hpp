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
#include <stance/scxml/detail/read/xml.hpp>

namespace stance::detail::scxml {

/// The value of a <data> or an <assign>: its expr, or else its text.
inline Code read_value(Xml& xml, const Element& element, Problems& problems) {
    Phrase value = xml.attribute(element, "expr");
    std::string text;
    for (const Phrase& piece : xml.texts(element)) text += piece.text;
    if (static_cast<bool>(value) == !trim(text).empty()) {
        problems.add(element.line, {"<", element.name,
                                    value ? "> has both an expr and text. Keep one."
                                          : "> has no expr. Give it a number, true or false."});
    }
    if (!value) value.text = trim(text);
    return xml.parse(std::move(value), "expr");
}

class ActionReader {
public:
    /// Actions are appended to `block`.
    ActionReader(Xml& xml, Problems& problems, ActionList& block) noexcept
        : xml_{xml}, problems_{problems}, block_{block} {}

    void read(const Element& parent) {
        xml_.for_each_child(parent, {"raise", "send", "cancel", "log", "script", "assign", "if"},
                            [&](const Element& element) { read_action(element, 0); });
    }

private:
    using Kind = FileAction::Kind;

    void read_action(const Element& element, std::size_t depth) {
        if (element.name == "script") return read_script(element);
        if (element.name == "if") return read_if(element, depth + 1);
        if (element.name == "assign") return read_assign(element);
        if (element.name == "raise" && read_subject(element, Kind::raise, "event", {"event"}))
            block_.back().internal = true;
        if (element.name == "cancel") read_subject(element, Kind::cancel, "sendid", {"sendid"});
        if (element.name == "send") read_send(element);
        if (element.name == "log") read_log(element);
        xml_.allow_no_children(element);
    }

    /// Adds an action that needs one name. @return whether it has that name.
    bool read_subject(const Element& element, Kind kind, const char* attribute, Names allowed) {
        const bool sound = xml_.allow_attributes(element, allowed);
        Phrase subject = xml_.name(element, attribute);
        if (!subject) {
            if (sound) problems_.add(element.line, {"<", element.name, "> has no ", attribute, ". Give it one."});
            return false;
        }
        block_.push_back({kind, std::move(subject)});
        return true;
    }

    void read_send(const Element& element) {
        xml_.chooses(element, "type", "http://www.w3.org/TR/scxml/#SCXMLEventProcessor", "scxml");
        const Phrase target = xml_.attribute(element, "target");
        if (target && target.text != "#_internal") {
            problems_.add(target.line, {"<send> cannot go to the target ", quote(target.text),
                                        ". Leave the target out: the game hears each send through on_send()."});
        }
        if (!read_subject(element, Kind::send, "event", {"event", "id", "delay", "delayexpr", "target", "type"}))
            return;
        FileAction& send = block_.back();
        send.id = xml_.name(element, "id").text;
        send.internal = static_cast<bool>(target);
        send.code = xml_.code(element, "delayexpr");

        Phrase delay = xml_.attribute(element, "delay");
        if (delay && send.code) problems_.add(delay.line, {"<send> has both delay and delayexpr. Keep one."});
        if (send.code.expression && send.code.expression->kind == Expression::Kind::text) {
            delay = {send.code.expression->text, send.code.line};
            send.code = {};
        } else if (!delay) {
            return;
        }
        const std::optional<double> seconds = parse_delay(delay.text);
        send.delay = seconds.value_or(0);
        if (seconds) return;
        problems_.add(delay.line, {"the delay ", quote(delay.text),
                                   R"( is not a time. Write it like "2s" or "300ms", or put seconds in delayexpr.)"});
    }

    /// A log does nothing to the game, so an expr that cannot be parsed is left for a warning.
    void read_log(const Element& element) {
        xml_.allow_attributes(element, {"label", "expr"});
        Code code{xml_.attribute(element, "expr")};
        Scanner scanner{code.text};
        code.expression = ExpressionParser{scanner}.parse_all();
        block_.push_back({Kind::log, xml_.attribute(element, "label"), std::move(code)});
    }

    void read_assign(const Element& element) {
        if (read_subject(element, Kind::assign, "location", {"location", "expr"}))
            block_.back().code = read_value(xml_, element, problems_);
    }

    void read_if(const Element& element, std::size_t depth) {
        if (depth > max_nesting) {
            return problems_.stop(element.line,
                                  {"<if> is nested more than ", Number{max_nesting}, " deep. Flatten it."});
        }
        const std::size_t first = block_.size();
        std::size_t branch = add_branch(element);  // `absent` after the <else>
        std::vector<std::size_t> jumps;
        const Names allowed = {"raise", "send", "cancel", "log", "script", "assign", "if", "elseif", "else"};
        xml_.for_each_child(element, allowed, [&](const Element& child) {
            if (child.name != "elseif" && child.name != "else") return read_action(child, depth);
            if (branch == absent)
                return problems_.add(child.line, {"<", child.name, "> follows the <else>. Move it up."});
            xml_.allow_no_children(child);
            jumps.push_back(block_.size());
            block_.push_back({Kind::jump, {}});
            block_[branch].skip_to = block_.size();
            if (child.name == "else") xml_.allow_attributes(child, {});
            branch = child.name == "else" ? absent : add_branch(child);
        });
        if (branch != absent) jumps.push_back(branch);
        for (const std::size_t jump : jumps) block_[jump].skip_to = block_.size();
        for (std::size_t at = first; at < block_.size() && depth == 1; ++at) block_[at].conditional = true;
    }

    std::size_t add_branch(const Element& element) {
        xml_.allow_attributes(element, {"cond"});
        block_.push_back({Kind::branch, {}, xml_.code(element, "cond")});
        if (!block_.back().code) problems_.add(element.line, {"<", element.name, "> has no cond. Give it one."});
        return block_.size() - 1;
    }

    void read_script(const Element& element) {
        xml_.allow_attributes(element, {});
        for (const Phrase& text : xml_.texts(element)) read_calls(text);
    }

    /// Names of actions, each perhaps with arguments or ; after it, and // comments.
    void read_calls(const Phrase& script) {
        const auto earlier_actions = static_cast<std::ptrdiff_t>(block_.size());
        const char* counted = script.text.data();
        Line line = script.line;
        for (Scanner scanner{script.text}; !scanner.done();) {
            line += static_cast<Line>(std::count(counted, scanner.rest().data(), '\n'));
            counted = scanner.rest().data();
            if (scanner.rest().starts_with("//")) {
                scanner.take_until("\n");
            } else if (!scanner.take(";")) {
                ExpressionParser parser{scanner};
                std::optional<Expression> call = parser.parse_action();
                if (!call) {
                    block_.erase(block_.begin() + earlier_actions, block_.end());  // they were code, and no actions
                    return problems_.add(line, {"<script> ", parser.fault(),
                                                ". It only lists actions, as in play('roar', 2). Use <assign> or <if>, "
                                                "or put the code in an action."});
                }
                const Phrase name{call->text, line};
                block_.push_back({Kind::call, name, {name, std::move(call)}});
            }
        }
    }

    Xml& xml_;
    Problems& problems_;
    ActionList& block_;
};

}  // namespace stance::detail::scxml
