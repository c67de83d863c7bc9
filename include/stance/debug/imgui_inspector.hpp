// A live view of one machine, for Dear ImGui 1.86 or later. No other header includes this one.
#pragma once
#pragma push_macro("new")
#undef new

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include <imgui.h>

#include <stance/blackboard.hpp>
#include <stance/debug/detail/value_text.hpp>
#include <stance/debug/explain.hpp>
#include <stance/debug/machine_view.hpp>
#include <stance/debug/recorder.hpp>
#include <stance/detail/base/scope_guard.hpp>

namespace stance {

struct InspectorOptions {
    /// One that observes this machine. Its latest transitions and dropped events are listed.
    const Recorder* recorder = nullptr;
    std::size_t recent = 8;
    /// Its entries are listed, and then those that it inherits.
    const Blackboard* blackboard = nullptr;
    /// Text for the game's own types of value; empty leaves the value to the inspector.
    std::function<std::string(const BlackboardEntry&)> value_text = nullptr;
    /// Whether a click on a state calls `go_to`.
    bool can_force = true;
    /// Whether "Why not?" starts open. While it is, each draw runs the machine's guards, and so rolls any dice in them.
    bool opens_why_not = false;
};

namespace detail::inspector {

inline ImVec4 plain_colour() noexcept { return ImGui::GetStyleColorVec4(ImGuiCol_Text); }
inline ImVec4 dim_colour() noexcept {
    const ImVec4 text = plain_colour();
    return {text.x, text.y, text.z, text.w * 0.7F};
}

/// Amber: bright under a dark theme, whose text is light, and deep under a light one.
inline ImVec4 lit_colour() noexcept {
    return plain_colour().y > 0.5F ? ImVec4{0.99F, 0.83F, 0.30F, 1.0F} : ImVec4{0.62F, 0.27F, 0.02F, 1.0F};
}

/// Names never reach ImGui as a format or a label, where `%` and `##` would mean something.
inline void show(std::string_view text, const ImVec4& colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
    ImGui::PopStyleColor();
}

inline void show_wrapped(std::string_view text, const ImVec4& colour) {
    ImGui::PushTextWrapPos();
    show(text, colour);
    ImGui::PopTextWrapPos();
}

inline bool section(const char* title, bool starts_open = true) {
    return ImGui::CollapsingHeader(title, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : ImGuiTreeNodeFlags_None);
}

/// @return whether the state's children are to be shown.
inline bool draw_state(const Machine& machine, StateIndex state, StateIndex& clicked) {
    const StateNode& node = machine.chart->states[state];
    const bool active = machine.leaf != 0 && machine.is_active(state);
    ImGuiTreeNodeFlags flags = ImGuiTreeNodeFlags_DefaultOpen | ImGuiTreeNodeFlags_OpenOnArrow |
                               ImGuiTreeNodeFlags_SpanAvailWidth | ImGuiTreeNodeFlags_NoTreePushOnOpen;
    if (node.leaf) flags |= ImGuiTreeNodeFlags_Leaf;
    if (node.leaf && active) flags |= ImGuiTreeNodeFlags_Selected;
    ImGui::PushID(state);
    const bool open = ImGui::TreeNodeEx("##state", flags);
    ImGui::PopID();
    if (ImGui::IsItemClicked() && !ImGui::IsItemToggledOpen()) clicked = state;

    ImGui::SameLine();
    const char* const kind = node.kind == Kind::parallel ? " (parallel)" : node.kind == Kind::final ? " (final)" : "";
    const std::string time = active ? concat({"  ", fixed_seconds(machine.elapsed(state)), " s"}) : std::string{};
    show(concat({name_of(*machine.chart, state), kind, time}), active ? lit_colour() : plain_colour());
    return open && !node.leaf;
}

inline void draw_children(const Machine& machine, StateIndex parent, StateIndex& clicked) {
    const Array<StateNode>& states = machine.chart->states;
    for (auto state = static_cast<StateIndex>(parent + 1); state < states[parent].end; state = states[state].end) {
        if (!draw_state(machine, state, clicked)) continue;
        ImGui::Indent();
        draw_children(machine, state, clicked);
        ImGui::Unindent();
    }
}

inline void draw_why_not(const Explanation& explanation) {
    if (explanation.prospects.empty()) show("No transition leads out of here.", dim_colour());
    for (const Explanation::Prospect& prospect : explanation) {
        show_wrapped(prospect.route, plain_colour());
        ImGui::Indent();
        const bool ready = prospect.obstacle == Explanation::Obstacle::nothing;
        show_wrapped(prospect.reason, ready ? lit_colour() : dim_colour());
        ImGui::Unindent();
    }
}

inline void draw_recent(const Recorder& recorder, const MachineView& view, std::size_t most) {
    const Actor actor = Access::inside(recorder).find(Access::inside(view).source);
    for (std::size_t at = recorder.size(); at-- != 0 && most != 0;) {
        const Observation& observation = recorder[at];
        const bool fired = observation.kind() == Observation::Kind::fired;
        if (actor_of(observation) != actor || (!fired && observation.kind() != Observation::Kind::dropped)) continue;
        --most;
        show(fixed_seconds(Access::inside(observation).time), dim_colour());
        ImGui::SameLine();
        show_wrapped(observation.text(), fired ? plain_colour() : dim_colour());
    }
}

inline void draw_blackboard(const InspectorOptions& options) {
    for (const Blackboard* board = options.blackboard; board != nullptr; board = board->parent()) {
        for (const BlackboardEntry entry : *board) {
            const Blackboard* holder = options.blackboard;
            while (!holder->contains_local(entry.name())) holder = holder->parent();
            if (holder != board) continue;
            const std::string custom = options.value_text ? options.value_text(entry) : std::string{};
            const bool own = board == options.blackboard;
            show_wrapped(
                concat({entry.name(), " = ", custom.empty() ? value_text(entry) : custom, own ? "" : " (inherited)"}),
                own ? plain_colour() : dim_colour());
        }
    }
}

/// @return the state to force, or null.
template <CallableWith Explain>
StateId draw(const MachineView& view, Explain ask_why_not, const InspectorOptions& options) {
    const Machine& machine = Access::inside(view);
    if (machine.chart == nullptr || !machine.chart->valid) {
        show("This machine has no chart.", dim_colour());
        return {};
    }
    StateIndex clicked = 0;
    const bool running = !machine.is(Machine::halted);
    ImGui::PushID("stance");
    const ScopeGuard pop{[] { ImGui::PopID(); }};
    if (!running) show("This machine is not running.", dim_colour());
    if (section("States")) draw_children(machine, 0, clicked);
    if (running && section("Why not?", options.opens_why_not)) draw_why_not(ask_why_not());
    if (options.recorder != nullptr && section("Recent")) draw_recent(*options.recorder, view, options.recent);
    if (options.blackboard != nullptr && section("Blackboard")) draw_blackboard(options);
    return running && options.can_force ? machine.chart->state_id(clicked) : StateId{};
}

}  // namespace detail::inspector

/// Draws into the current ImGui window: the state tree with each active state's time, `explain`'s list, and what
/// `options` adds. It runs no callback until that list is opened or a state is clicked. Put two in one window under
/// different `ImGui::PushID`s.
/// @return whether a click forced a state.
template <class C>
bool draw_inspector(FSM<C>& fsm, detail::Context<std::type_identity_t<C>> context,
                    const InspectorOptions& options = {}) {
    const auto ask_why_not = [&] { return explain(fsm, *static_cast<const C*>(context.address)); };
    const StateId forced = detail::inspector::draw(fsm, ask_why_not, options);
    if (forced) fsm.go_to(context, forced);
    return static_cast<bool>(forced);
}

/// Likewise for one agent of a crowd.
template <class C>
bool draw_inspector(Crowd<C>& crowd, std::span<std::type_identity_t<C>> agents, std::size_t agent,
                    const InspectorOptions& options = {}) {
    const auto ask_why_not = [&] { return explain(crowd, agents, agent); };
    const StateId forced = detail::inspector::draw({crowd, agent}, ask_why_not, options);
    if (forced) crowd.go_to(agents, agent, forced);
    return static_cast<bool>(forced);
}

}  // namespace stance

#pragma pop_macro("new")
