#include "game.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>
#include <utility>

namespace arena {
namespace {

using namespace std::chrono_literals;

constexpr int frames_between_snapshots = 10;
constexpr std::size_t most_snapshots = 60;
constexpr int frames_in_a_jump = 30;

constexpr stance::Key<int> bites{"bites taken"};
constexpr stance::Key<int> stunned{"stunned by the last landing"};

/// The player has landed here.
struct Shock {
    Vec centre;
};

float roll(Enemy& enemy, float least, float most) {
    enemy.seed = enemy.seed * 747796405U + 2891336453U;
    const std::uint32_t mixed = (enemy.seed ^ (enemy.seed >> 15U)) * 277803737U;
    return least + (most - least) * static_cast<float>(mixed >> 8U) / (1U << 24U);
}

Vec heading(float angle) { return {std::cos(angle), std::sin(angle)}; }

Vec toward(Vec from, Vec to) { return (to - from) * (1 / std::max(distance(from, to), 0.01F)); }

Vec on_field(Vec place) { return {std::clamp(place.x, 0.0F, field_size.x), std::clamp(place.y, 0.0F, field_size.y)}; }

void coast(Enemy& enemy, float dt) {
    const Vec next = enemy.position + enemy.velocity * dt;
    enemy.position = on_field(next);
    if (enemy.position.x != next.x) enemy.velocity.x = -enemy.velocity.x;
    if (enemy.position.y != next.y) enemy.velocity.y = -enemy.velocity.y;
}

auto between(float least, float most) {
    return [=](Enemy& enemy) { return roll(enemy, least, most); };
}

auto set_off_at(float speed) {
    return [=](Enemy& enemy) { enemy.velocity = heading(roll(enemy, 0, 2 * std::numbers::pi_v<float>)) * speed; };
}

stance::Chart<Enemy> make_enemy_chart(World& world) {
    const Vec& player = world.player.attributes().position;
    const auto within = [&player](const Enemy& e, float range) { return distance(e.position, player) < range; };

    stance::Builder<Enemy> b;
    auto calm = b.state("Calm");
    auto rest = calm.state("Rest");
    auto wander = calm.state("Wander").on_enter(set_off_at(1.5F)).on_stay<&coast>();
    auto hunting = b.state("Hunting");
    auto listen = hunting.state("Listen");
    auto chase = hunting.state("Chase");
    auto lunge = hunting.state("Lunge").on_stay<&coast>();
    auto flee = b.state("Flee").on_enter(set_off_at(7)).on_stay<&coast>();
    auto dazed = b.state("Stunned");

    chase.on_stay([&player](Enemy& e, float dt) { example::move_toward(e.position, player, 5 * dt); });
    lunge.on_enter([&player](Enemy& e) { e.velocity = toward(e.position, player) * 14; });

    rest.to(wander).after(between(0.5F, 4));
    wander.to(rest).after(between(1, 4));
    calm.to(hunting).when([&world, within](const Enemy& e) { return within(e, world.noise); }).named("hears player");
    listen.to(chase).after(between(0.2F, 4));
    chase.to(lunge).when([within](const Enemy& e) { return within(e, 4); }).named("close");
    lunge.to(flee)
        .when([&world, within](const Enemy& e) { return world.frames_to_land == 0 && within(e, 0.7F); })
        .then([&world] { world.tally.edit(bites, [](int& count) { ++count; }); })
        .named("bite");
    lunge.to(flee).after(400ms).named("miss");
    hunting.to(calm)
        .when([&world, within](const Enemy& e) { return !within(e, world.noise + 4); })
        .named("lost player");
    flee.to(calm.history()).after(between(1, 6));
    dazed.to(flee).after(between(2, 3));
    b.any().to(dazed).on<Shock>().when(
        [](const Enemy& e, const Shock& shock) { return distance(e.position, shock.centre) < shock_radius; });
    return b.build();
}

}  // namespace

Game::Game(std::size_t enemies) {
    world.player.place_at(field_size * 0.5F);
    world.tally[bites] = 0;
    world.tally[stunned] = 0;
    world.crowd = stance::Crowd{make_enemy_chart(world)};
    world.enemies.resize(enemies);
    Enemy dice;
    for (Enemy& enemy : world.enemies) {
        enemy.position = {roll(dice, 0, field_size.x), roll(dice, 0, field_size.y)};
        enemy.seed = ~dice.seed;
        world.crowd.add(enemy);
    }
}

void Game::step(const Input& input) {
    if (world.frame % frames_between_snapshots == 0) {
        if (snapshots_.size() == most_snapshots) snapshots_.pop_front();
        snapshots_.push_back(world);
    }
    ++world.frame;
    steer(input);

    const auto start = std::chrono::steady_clock::now();
    world.crowd.update(world.enemies, frame_seconds);
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    update_milliseconds_ += (taken.count() - update_milliseconds_) / std::min(world.frame, 20);
}

bool Game::rewind() {
    if (snapshots_.empty()) return false;
    world = snapshots_.back();  // a copy, not a move, so that observers stay attached
    snapshots_.pop_back();
    return true;
}

void Game::steer(const Input& input) {
    example::Character& player = world.player;
    const Input before = std::exchange(world.held, input);
    const bool turned = input.direction.x != before.direction.x || input.direction.y != before.direction.y;
    if (turned) player.move(input.direction);
    // The machine drops what it cannot do, such as a sprint while tired, so nothing is checked here.
    if (input.sprint && length(input.direction) != 0 && (turned || !before.sprint)) player.sprint();
    if (!input.sprint && before.sprint) player.stop_sprinting();
    if (input.crouch && !before.crouch) player.crouch();
    if (input.jump && !before.jump) player.jump();

    if (player.state() != "Jumping") {
        world.frames_to_land = 0;
    } else if (world.frames_to_land == 0) {
        world.frames_to_land = frames_in_a_jump;
    } else if (--world.frames_to_land == 0) {
        player.done_jumping();
        const Shock shock{player.attributes().position};
        world.tally[stunned] = static_cast<int>(world.crowd.broadcast(world.enemies, shock));
    }

    player.update(frame_seconds);
    player.place_at(on_field(player.attributes().position));
    world.noise = 6 + 3 * player.attributes().speed;
}

std::optional<std::size_t> Game::nearest_enemy(Vec place) const {
    const auto nearest = std::min_element(
        world.enemies.begin(), world.enemies.end(),
        [&](const Enemy& a, const Enemy& b) { return distance(a.position, place) < distance(b.position, place); });
    if (nearest == world.enemies.end()) return std::nullopt;
    return static_cast<std::size_t>(nearest - world.enemies.begin());
}

Input autopilot(int frame) {
    const int second = frame / 60;
    const int beat = frame % 480;
    return {.direction = heading(static_cast<float>(second) * 0.45F),
            .sprint = beat >= 150 && beat < 280,
            .jump = beat == 100};
}

}  // namespace arena
