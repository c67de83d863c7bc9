// An engine's own macro takes Stance's assertions. This one is a statement, as many are.
namespace {
int asked = 0;
int failed = 0;
}  // namespace

#define STANCE_ASSERT(condition)    \
    do {                            \
        ++asked;                    \
        if (!(condition)) ++failed; \
    } while (false)

#include <stance/crowd.hpp>
#include <stance/stance.hpp>

int main() {
    stance::Builder<int> b;
    auto idle = b.state("Idle");
    idle.to(b.state("Busy")).after(1);
    stance::FSM<int> machine{b.build()};
    int context = 0;
    machine.start(context);
    machine.update(context, 1);
    return asked > 0 && failed == 0 ? 0 : 1;
}
