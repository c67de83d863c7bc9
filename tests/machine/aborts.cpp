// Commits the fault that its argument names. It is built without exceptions, and expect_abort.cmake watches it die.
#include <optional>
#include <string_view>
#include <utility>

#include <stance/stance.hpp>

namespace {

struct Agent {
    std::string_view fault;
    std::optional<stance::FSM<Agent>> fsm;
};

void misbehave(Agent& agent) {
    if (agent.fault == "destroy") agent.fsm.reset();
    if (agent.fault == "move") stance::FSM<Agent>{std::move(*agent.fsm)}.stop(agent);
    if (agent.fault == "move_into") *agent.fsm = {};
}

}  // namespace

int main(int argc, char** argv) {
    Agent agent{argc > 1 ? argv[1] : "", {}};
    stance::Builder<Agent> builder;
    builder.state("Idle").on_stay(misbehave);
    if (agent.fault == "wrong_chart") builder.state("Idle");
    agent.fsm.emplace(builder.build());
    if (agent.fault != "misuse") agent.fsm->start(agent);
    agent.fsm->update(agent, 0);
}
