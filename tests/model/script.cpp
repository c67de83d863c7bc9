#include "model/script.hpp"

#include <cstdlib>

#include "model/interpreter.hpp"
#include "support/catch.hpp"

namespace model {
namespace {

constexpr Index calls_per_script = 60;

long setting(const char* name, long fallback) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::stol(text) : fallback;
}

}  // namespace

Script::Script(std::uint64_t chart_seed) : seed{chart_seed}, scenario{random_scenario(chart_seed)} {
    Interpreter interpreter{scenario.sketch, agent()};
    Random random{~seed};
    for (Call call; calls.size() < calls_per_script; call = random_call(random, scenario, outcomes.back().running)) {
        std::optional<Outcome> outcome = interpreter.apply(call);
        if (!outcome) break;
        calls.push_back(call);
        outcomes.push_back(std::move(*outcome));
        steps = interpreter.steps();
    }
}

void Script::expect(Index call, const Outcome& outcome) const {
    if (outcome == outcomes[call]) return;
    std::string report = "STANCE_MODEL_SEED=" + std::to_string(seed) + '\n' + describe(scenario.sketch) + "calls:";
    for (Index earlier = 0; earlier <= call; ++earlier) report += ' ' + describe(calls[earlier]) + ';';
    if (call > 0) report += "\nactive before the last: " + describe(outcomes[call - 1].active);
    FAIL(report << "\nthe interpreter:\n" << describe(outcomes[call]) << "the engine:\n" << describe(outcome));
}

std::uint64_t first_seed() { return static_cast<std::uint64_t>(setting("STANCE_MODEL_SEED", 1)); }

long step_budget() { return setting("STANCE_MODEL_STEPS", 20'000); }

}  // namespace model
