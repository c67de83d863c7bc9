// Runs the inspector in a real ImGui context, with no window or renderer.
#include <functional>
#include <string>
#include <vector>

#include <imgui.h>
#include <imgui_internal.h>

#include <stance/crowd.hpp>
#include <stance/debug/imgui_inspector.hpp>

#include "charts.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace charts;
using support::mentions;

namespace {

class Screen {
public:
    explicit Screen(std::function<void()> draw) : draw_{std::move(draw)} {
        ImGui::CreateContext();
        ImGuiIO& io = ImGui::GetIO();
        io.IniFilename = nullptr;
        io.DisplaySize = {1000, 2000};
        unsigned char* pixels = nullptr;
        int size = 0;
        io.Fonts->GetTexDataAsAlpha8(&pixels, &size, &size);
        frame();
    }
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;
    ~Screen() { ImGui::DestroyContext(); }

    /// All the text that a frame shows.
    std::string text() {
        std::string shown;
        frame([&] {
            ImGui::LogToBuffer(0);
            draw_();
            shown = ImGui::GetCurrentContext()->LogBuffer.c_str();
            ImGui::LogFinish();
        });
        return shown;
    }

    /// Clicks on a row of the state tree, counted from 0.
    void click(int row, float x = 200) {
        const ImVec2 at{x, first_row_ + (static_cast<float>(row) + 0.4F) * row_height_};
        for (const bool down : {false, true, false}) {
#if IMGUI_VERSION_NUM >= 18700
            ImGui::GetIO().AddMousePosEvent(at.x, at.y);
            ImGui::GetIO().AddMouseButtonEvent(0, down);
#else
            ImGui::GetIO().MousePos = at;
            ImGui::GetIO().MouseDown[0] = down;
#endif
            frame();
        }
    }

private:
    void frame(const std::function<void()>& contents = nullptr) {
        ImGui::NewFrame();
        ImGui::SetNextWindowPos({0, 0});
        ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
        ImGui::Begin("test");
        first_row_ = ImGui::GetCursorScreenPos().y + ImGui::GetFrameHeightWithSpacing();
        row_height_ = ImGui::GetTextLineHeightWithSpacing();
        contents ? contents() : draw_();
        ImGui::End();
        ImGui::Render();
    }

    std::function<void()> draw_;
    float first_row_ = 0;
    float row_height_ = 0;
};

}  // namespace

TEST_CASE("the inspector shows states with their times, why not, recent transitions and a blackboard") {
    Guard guard;
    stance::Recorder recorder;
    stance::FSM fsm{charts::guard()};
    observe(fsm, recorder);
    fsm.start(guard);
    fsm.send(guard, Order::hold);
    fsm.send(guard, Noise{});
    fsm.update(guard, 1.5);
    stance::FSM other{fsm.chart()};
    observe(other, recorder);
    other.start(guard);
    other.send(guard, Order::hold);  // which is not this machine's to show

    stance::Blackboard squad;
    squad["ammo"] = 99;
    squad["alarm"] = true;
    stance::Blackboard board{&squad};
    board["ammo"] = 3;
    board["%s##"] = "100%";
    board["hit"] = Hit{4};
    board["noise"] = Noise{};
    const auto hit_text = [](const stance::BlackboardEntry& entry) {
        return entry.try_get<Hit>() != nullptr ? "a hit" : "";
    };
    const stance::InspectorOptions options{
        .recorder = &recorder, .recent = 1, .blackboard = &board, .value_text = hit_text, .opens_why_not = true};
    const std::string text = Screen{[&] { draw_inspector(fsm, guard, options); }}.text();

    INFO(text);
    for (const char* part : {"Search  1.500 s", "Combat (parallel)", "3.5 s still to wait", "(on Noise)", "ammo = 3",
                             "%s## = \"100%\"", "hit = a hit", "Noise)", "alarm = true (inherited)"}) {
        CHECK(mentions(text, part));
    }
    for (const char* part : {"Patrol  0", "Order::hold", "99"}) CHECK_FALSE(mentions(text, part));
}

TEST_CASE("a click forces a state, unless it is on an arrow or forcing is off") {
    Guard guard;
    stance::FSM fsm{charts::guard()};
    fsm.start(guard);
    stance::InspectorOptions options;
    int forced = 0;
    Screen screen{[&] { forced += draw_inspector(fsm, guard, options) ? 1 : 0; }};

    screen.click(6);
    CHECK(fsm.is_in("Combat/Legs/Cover"));
    options.can_force = false;
    screen.click(2);
    options.can_force = true;
    screen.click(0, 16);
    CHECK(forced == 1);
    CHECK_FALSE(mentions(screen.text(), "Search"));
}

TEST_CASE("the inspector shows and forces one agent of a crowd") {
    std::vector<Guard> guards(2);
    stance::Crowd crowd{guard()};
    for (Guard& each : guards) crowd.add(each);
    Screen screen{[&] { draw_inspector(crowd, guards, 1, {.opens_why_not = true}); }};
    screen.click(2);
    CHECK(crowd.is_in(0, "Duty/Patrol"));
    CHECK(crowd.is_in(1, "Duty/Search"));
    CHECK(mentions(screen.text(), "5 s still to wait"));
}

TEST_CASE("the inspector rolls no guard's dice until its why not is opened") {
    int rolls = 0;
    stance::Builder<Guard> b;
    const auto idle = b.state("Idle");
    idle.to(b.state("Away")).when([&rolls](const Guard&) { return ++rolls < 0; });
    std::vector<Guard> guards(1);
    stance::Crowd crowd{b.build()};
    crowd.add(guards);
    stance::FSM fsm = crowd.machine(0);
    const bool in_crowd = GENERATE(false, true);
    Screen screen{[&] { in_crowd ? draw_inspector(crowd, guards, 0) : draw_inspector(fsm, guards[0]); }};
    CHECK(mentions(screen.text(), "Why not?"));
    CHECK(rolls == 0);
    screen.click(2);
    CHECK(mentions(screen.text(), "its guard is false"));
    CHECK(rolls > 0);
}

TEST_CASE("the inspector shows any name as written, and a machine that is not running") {
    stance::FSM<Guard> fsm;
    Screen screen{[&] { draw_inspector(fsm, Guard{}); }};
    CHECK(mentions(screen.text(), "no chart"));
    fsm = stance::FSM{awkward()};
    screen.click(2);
    const std::string text = screen.text();
    CHECK(mentions(text, "not running"));
    for (const std::string& name : awkward_names) CHECK(mentions(text, name));
}
