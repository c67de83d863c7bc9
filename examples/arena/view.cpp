#include "view.hpp"

#include <array>
#include <utility>

#include <imgui.h>

#include <stance/debug/imgui_inspector.hpp>

namespace arena {
namespace {

constexpr float pixels_per_metre = 10;
constexpr float field_width = field_size.x * pixels_per_metre;

constexpr std::array<std::pair<const char*, SDL_Color>, 7> palette{{
    {"Calm/Rest", {58, 72, 104, 255}},
    {"Calm/Wander", {72, 122, 176, 255}},
    {"Hunting/Listen", {240, 214, 92, 255}},
    {"Hunting/Chase", {250, 140, 52, 255}},
    {"Hunting/Lunge", {255, 56, 72, 255}},
    {"Flee", {84, 208, 150, 255}},
    {"Stunned", {200, 140, 255, 255}},
}};

ImVec2 on_screen(Vec place) { return {place.x * pixels_per_metre, place.y * pixels_per_metre}; }

Input read_keys() {
    const Uint8* const keys = SDL_GetKeyboardState(nullptr);
    const auto either = [&](SDL_Scancode a, SDL_Scancode b) { return keys[a] != 0 || keys[b] != 0 ? 1.0F : 0.0F; };
    return {.direction = {either(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - either(SDL_SCANCODE_A, SDL_SCANCODE_LEFT),
                          either(SDL_SCANCODE_S, SDL_SCANCODE_DOWN) - either(SDL_SCANCODE_W, SDL_SCANCODE_UP)},
            .sprint = either(SDL_SCANCODE_LSHIFT, SDL_SCANCODE_RSHIFT) != 0};
}

}  // namespace

View::View(Game& game) : game_{game}, world_{game.world} {
    for (const auto& [path, colour] : palette) groups_.push_back({world_.crowd.chart().find(path).value(), colour, {}});
    observe(world_.player.machine(), player_recorder_);
}

View::~View() {
    unobserve(world_.player.machine());
    if (selected_) unobserve(world_.crowd, *selected_);
}

void View::select(Vec place) {
    if (selected_) unobserve(world_.crowd, *selected_);
    selected_ = game_.nearest_enemy(place);
    enemy_recorder_.clear();
    if (selected_) observe(world_.crowd, *selected_, enemy_recorder_);
}

void View::handle(const SDL_Event& event) {
    if (event.type == SDL_MOUSEBUTTONDOWN && static_cast<float>(event.button.x) < field_width) {
        select(Vec{static_cast<float>(event.button.x), static_cast<float>(event.button.y)} * (1 / pixels_per_metre));
    }
    if (event.type != SDL_KEYDOWN) return;
    const SDL_Keycode key = event.key.keysym.sym;
    if (key == SDLK_n) step();
    if (key == SDLK_r) rewind();
    if (event.key.repeat != 0) return;
    if (key == SDLK_p) paused_ = !paused_;
    if (key == SDLK_c) tapped_.crouch = true;
    if (key == SDLK_SPACE) tapped_.jump = true;
}

void View::play() {
    if (paused_) return;
    Input input = read_keys();
    input.crouch = std::exchange(tapped_.crouch, false);
    input.jump = std::exchange(tapped_.jump, false);
    game_.step(input);
}

void View::step() {
    paused_ = false;
    play();
    paused_ = true;
}

void View::rewind() {
    paused_ = true;
    if (!game_.rewind()) return;
    // What they hold has not happened now.
    enemy_recorder_.clear();
    player_recorder_.clear();
}

void View::draw(SDL_Renderer* renderer) {
    draw_enemies(renderer);
    draw_markers();
    ImGui::SetNextWindowPos({field_width, 0});
    ImGui::SetNextWindowSize({width - field_width, height});
    ImGui::SetNextWindowBgAlpha(1);
    ImGui::Begin("Arena", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    draw_controls();
    draw_inspectors();
    ImGui::End();
}

void View::draw_enemies(SDL_Renderer* renderer) {
    for (Group& group : groups_) group.dots.clear();
    for (std::size_t enemy = 0; enemy < world_.enemies.size(); ++enemy) {
        const stance::StateId state = world_.crowd.current(enemy);
        const ImVec2 centre = on_screen(world_.enemies[enemy].position);
        for (Group& group : groups_) {
            if (group.state == state) group.dots.push_back({centre.x - 1, centre.y - 1, 2, 2});
        }
    }
    for (const Group& group : groups_) {
        SDL_SetRenderDrawColor(renderer, group.colour.r, group.colour.g, group.colour.b, group.colour.a);
        if (!group.dots.empty()) SDL_RenderFillRectsF(renderer, group.dots.data(), static_cast<int>(group.dots.size()));
    }
}

void View::draw_markers() const {
    ImDrawList& layer = *ImGui::GetBackgroundDrawList();
    const ImVec2 player = on_screen(world_.player.attributes().position);
    layer.AddCircle(player, world_.noise * pixels_per_metre, IM_COL32(255, 255, 255, 70), 96, 2);
    if (world_.frames_to_land != 0)
        layer.AddCircle(player, shock_radius * pixels_per_metre, IM_COL32(200, 140, 255, 255), 96, 2);
    layer.AddCircleFilled(player, world_.frames_to_land != 0 ? 10.0F : 7.0F, IM_COL32_WHITE);
    if (selected_) layer.AddCircle(on_screen(world_.enemies[*selected_].position), 8, IM_COL32_WHITE, 24, 2);
}

void View::draw_controls() {
    ImGui::Text("%zu enemies, updated in %.2f ms", world_.enemies.size(), game_.update_milliseconds());
    if (ImGui::Button(paused_ ? "Resume (P)" : "Pause (P) ")) paused_ = !paused_;
    ImGui::PushButtonRepeat(true);
    ImGui::SameLine();
    if (ImGui::Button("Step (N)")) step();
    ImGui::SameLine();
    if (ImGui::Button("Rewind (R)")) rewind();
    ImGui::PopButtonRepeat();
    ImGui::SameLine();
    ImGui::Text("frame %d", world_.frame);
    ImGui::TextDisabled("WASD move, Shift sprint, C crouch, Space jump to stun");
    ImGui::Separator();

    ImGui::Columns(2, nullptr, false);
    for (const Group& group : groups_) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        ImGui::GetWindowDrawList()->AddRectFilled({corner.x, corner.y + 2}, {corner.x + 10, corner.y + 12},
                                                  IM_COL32(group.colour.r, group.colour.g, group.colour.b, 255));
        ImGui::Text("  %-15s%7zu", world_.crowd.chart().path(group.state).c_str(), group.dots.size());
        ImGui::NextColumn();
    }
    ImGui::Columns();
    ImGui::Separator();
}

void View::draw_inspectors() {
    if (!ImGui::BeginTabBar("who")) return;
    if (ImGui::BeginTabItem("Enemy")) {
        if (selected_) {
            ImGui::TextDisabled("Enemy %zu. Click another, or a state to force it.", *selected_);
            draw_inspector(
                world_.crowd, world_.enemies, *selected_,
                {.recorder = &enemy_recorder_, .recent = 6, .blackboard = &world_.tally, .opens_why_not = true});
        } else {
            ImGui::TextDisabled("Click an enemy to inspect it.");
        }
        ImGui::EndTabItem();
    }
    if (ImGui::BeginTabItem("Player")) {
        // The character keeps its attributes to itself, so the inspector gets a copy, and may only look.
        example::Attributes attributes = world_.player.attributes();
        ImGui::ProgressBar(static_cast<float>(attributes.energy / attributes.max_energy), {-1, 0}, "energy");
        draw_inspector(world_.player.machine(), attributes,
                       {.recorder = &player_recorder_, .can_force = false, .opens_why_not = true});
        ImGui::EndTabItem();
    }
    ImGui::EndTabBar();
}

std::string View::trace() const {
    return enemy_recorder_.chrome_trace(selected_ ? stance::MachineView{world_.crowd, *selected_}
                                                  : stance::MachineView{});
}

std::string View::counts() const {
    std::string lines;
    for (const Group& group : groups_) {
        lines += world_.crowd.chart().path(group.state) + ' ' + std::to_string(world_.crowd.count(group.state)) + '\n';
    }
    return lines;
}

}  // namespace arena
