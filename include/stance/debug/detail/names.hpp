// How the debugging tools name events, times, states and transitions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <stance/detail/chart/chart_data.hpp>

namespace stance::detail {

/// Where the first of `marks` lies outside all brackets, or the size.
inline std::size_t find_outside_brackets(std::string_view text, std::string_view marks) noexcept {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (depth == 0 && marks.find(letter) != std::string_view::npos) return at;
        if (letter == '<' || letter == '(' || letter == '{') ++depth;
        if (letter == '>' || letter == ')' || letter == '}') --depth;
    }
    return text.size();
}

/// A compiler's name for something, without its scopes or a leading "struct".
inline std::string_view unqualified(std::string_view name) noexcept {
    for (std::size_t cut = 0; (cut = find_outside_brackets(name, ": ")) != name.size();) {
        const std::string_view word = name.substr(0, cut);
        const bool keyword = word.empty() || word == "struct" || word == "class" || word == "enum";
        if (name[cut] == ' ' && !keyword && name.find("::", cut) == std::string_view::npos) break;  // "unsigned int"
        name.remove_prefix(cut + 1);
    }
    return name;
}

/// The name of an enum's value, from `EventNames::enumerators`; empty if that does not have it.
inline std::string_view enumerator_name(std::string_view signature, std::uint64_t value) noexcept {
    constexpr std::string_view list_opens = "values = ";  // MSVC lists them as template arguments instead
    const std::size_t named = signature.find(list_opens);
    signature.remove_prefix((named == std::string_view::npos ? signature.find('<') : named + list_opens.size()) + 1);
    for (;; --value) {
        const std::size_t end = find_outside_brackets(signature, ",>}");
        if (value == 0) {
            const std::string_view name = unqualified(signature.substr(0, end));
            const bool number = name.empty() || name.back() == ')' || name[0] == '(' || name[0] == '-' ||
                                (name[0] >= '0' && name[0] <= '9');
            return number ? std::string_view{} : name;
        }
        if (end == signature.size() || signature[end] != ',') return {};
        signature.remove_prefix(end + 1);
    }
}

/// "Hit", "Input::jump", or "Input(40)" for a value whose name is not known. `join` makes a text of the parts.
template <CallableWith<TextParts> Join>
auto spell_event(const Event& event, Join join) {
    const std::string_view type = unqualified(event.names->type);
    if (!event.names->is_enum) return join({type});
    const char* const spelled = event.names->enumerators;
    const std::string_view name = spelled == nullptr ? std::string_view{} : enumerator_name(spelled, event.value);
    if (!name.empty()) return join({type, "::", name});
    const bool negative = static_cast<std::int64_t>(event.value) < 0;
    return join({type, negative ? "(-" : "(", Number{negative ? 0 - event.value : event.value}, ")"});
}

inline std::string event_name(const Event& event) { return spell_event(event, concat); }

/// The event that a transition or an `on_event` waits for.
template <class Declared>
std::string awaited_event(const Declared& transition) {
    if (transition.wait == Wait::event_value) return event_name(transition.event);
    return concat({unqualified(transition.event.names->type)});
}

/// What `name_event` called an event, or empty.
inline std::string_view declared_name(const Draft& draft, TypeId type, std::uint64_t value) noexcept {
    if (draft.named_events.empty()) return {};
    const std::uint32_t named = draft.named_event_index.find(static_cast<std::uint64_t>(type), value);
    return named == none ? std::string_view{} : draft.text(draft.named_events[named].name);
}

/// That, or else the compiler's name.
inline std::string event_name(const Draft& draft, const Event& event) {
    const std::string_view given = declared_name(draft, event.type, event.value);
    return given.empty() ? event_name(event) : concat({given});
}

template <class Declared>
std::string awaited_event(const Draft& draft, const Declared& transition) {
    return transition.wait == Wait::event_value ? event_name(draft, transition.event) : awaited_event(transition);
}

constexpr bool is_event(Wait wait) noexcept { return wait == Wait::event_type || wait == Wait::event_value; }

/// Seconds to the nearest millisecond, as "1.250" in any locale.
inline std::string fixed_seconds(Ticks ticks) {
    constexpr auto millisecond = static_cast<Ticks>(ticks_per_second / 1000);
    const auto count = static_cast<std::uint64_t>((ticks + millisecond / 2) / millisecond);
    return concat({Number{count / 1000}, ".", std::string_view{Number{1000 + count % 1000}}.substr(1)});
}

/// Likewise, as "1.25 s".
inline std::string short_seconds(Ticks ticks) {
    if (ticks >= longest_span) return "forever";
    std::string text = fixed_seconds(ticks);
    while (text.back() == '0') text.pop_back();
    if (text.back() == '.') text.pop_back();
    return text + " s";
}

inline std::string path_of(const ChartData& chart, StateIndex state) {
    std::string text;
    append_path(text, chart.draft, chart.states[state].declared);
    return text;
}

inline std::string_view name_of(const ChartData& chart, StateIndex state) noexcept {
    return chart.draft.name(chart.states[state].declared);
}

/// "Idle -> Walk", "any -> Dead", "any in Alive -> Stunned" or "Idle reacts", and then its name if it has one.
inline std::string route_of(const ChartData& chart, std::uint32_t transition) {
    const TransitionNode& node = chart.transitions[transition];
    std::string text = concat({!node.any ? "" : node.source == 0 ? "any" : "any in ", path_of(chart, node.source)});
    const char* separator = " -> ";
    for (const StateIndex target : chart.targets[node.targets]) {
        append(text, {std::exchange(separator, ", "), path_of(chart, target)});
    }
    if (node.targets.empty()) text += " reacts";
    const Range name = chart.draft.transitions[transition].name;
    if (!name.empty()) append(text, {" '", chart.draft.text(name), "'"});
    return text;
}

}  // namespace stance::detail
