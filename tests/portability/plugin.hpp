// What a host and its plugin share. The plugin hides every symbol but these functions.
#pragma once

#include <span>
#include <string>

#include <stance/crowd.hpp>
#include <stance/stance.hpp>

#if defined(_WIN32) && defined(game_plugin_EXPORTS)
#define PLUGIN_API __declspec(dllexport)
#else
#define PLUGIN_API STANCE_VISIBLE
#endif

namespace plugin {

enum class Order { charge, halt };

struct Hit {
    std::string weapon;
};

struct Knight {
    std::string log;
    stance::Blackboard memory;
};

struct Charging : stance::State<Knight> {
    int strides = 0;

    void stay(Knight&, stance::Control&) override { ++strides; }
    void serialize(stance::Archive& archive) override { archive(strides); }
};

/// "Idle" goes to "Charge", a `Charging`, on `Order::charge`. A `Hit` is logged and remembered under "hit", and
/// raises `Order::halt`, which leads back. The plugin's own `Secret` leads from "Idle" to "Told".
PLUGIN_API stance::Chart<Knight> make_chart();

PLUGIN_API bool send(stance::FSM<Knight>& fsm, Knight& knight, const Hit& hit);
PLUGIN_API std::size_t broadcast(stance::Crowd<Knight>& crowd, std::span<Knight> knights, Order order);
PLUGIN_API void update(stance::FSM<Knight>& fsm, Knight& knight);

/// Sends a `Secret` from the plugin's anonymous namespace, and keeps one under "secret".
PLUGIN_API bool send_secret(stance::FSM<Knight>& fsm, Knight& knight);

}  // namespace plugin
