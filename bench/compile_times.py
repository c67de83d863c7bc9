"""Times the compiler on files that use Stance, against a file with only the standard headers that Stance needs.

bench/run prints these times last, and the sizes of two programs. For them alone: python3 bench/compile_times.py COMPILER...
"""

from __future__ import annotations

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

STATES, EVENTS, TRANSITIONS = 100, 20, 300
ROUNDS = 7
ENOUGH_SECONDS = 12  # a file that has taken this long in all sits out the remaining rounds

SEPARATE = "#define STANCE_SEPARATE_COMPILATION\n"

DRIVER = """\
#include <stance/fsm.hpp>
struct Enemy;
struct Hit { int damage; };
bool drive(const stance::FSM<Enemy>& prototype, Enemy& enemy, float dt) {
    stance::FSM<Enemy> fsm = prototype;
    fsm.start(enemy);
    fsm.update(enemy, dt);
    return fsm.send(enemy, Hit{3});
}
"""

TICK = """\
#include "machines/charts.hpp"
int main() {
    workload::Enemy enemy{1};
    stance::FSM<workload::Enemy> fsm{workload::enemy_chart()};
    fsm.start(enemy);
    fsm.update(enemy, workload::frame_seconds);
    return enemy.distance;
}
"""

FIGHTERS = """\
#include <stance/crowd.hpp>
#include "games/fighter.hpp"
int main() {
    std::vector<workload::Fighter> fighters(1, workload::Fighter{1});
    stance::Crowd<workload::Fighter> crowd{workload::fighter_chart()};
    crowd.add(fighters);
    crowd.send(fighters, 0, workload::Press::attack);
    crowd.update(fighters, workload::frame_seconds);
    return fighters[0].hitboxes;
}
"""

INCLUDES_ONLY = """\
#include <chrono>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>
int main() {}
"""


def large_machine() -> str:
    """Every action is a lambda of its own type, and every third transition has a guard."""
    lines = ["#include <stance/stance.hpp>", "struct Context { int value = 0; };"]
    lines += [f"struct Event{event} {{ int amount; }};" for event in range(EVENTS)]
    lines += ["int main(int count, char**) {", "stance::Builder<Context> b;"]
    lines += [f'auto s{state} = b.state("S{state}");' for state in range(STATES)]
    for number in range(TRANSITIONS):
        event = f"Event{(number + number // STATES) % EVENTS}"
        guard = f".when([](const Context& c) {{ return c.value != {number}; }})" if number % 3 == 0 else ""
        action = f".then([](Context& c, const {event}& e) {{ c.value += e.amount + {number}; }})"
        lines.append(f"s{number % STATES}.to(s{(number * 7 + 1) % STATES}).on<{event}>(){guard}{action};")
    lines += ["Context context;", "stance::FSM<Context> fsm{b.build()};", "fsm.start(context);"]
    lines += [f"fsm.send(context, Event{event}{{count}});" for event in range(EVENTS)]
    return "\n".join([*lines, "return context.value;", "}", ""])


def readme_machine(root: Path) -> str:
    return (root / "README.md").read_text(encoding="utf-8").split("```cpp\n")[1].split("```")[0]


def processor_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(compiler: str, root: Path) -> dict[str, str]:
    """Each file's least time, and its ratio to the first's. The files take turns, so that a slow spell hits them all."""
    sources = {
        "standard headers alone": INCLUDES_ONLY,
        "driving a machine": DRIVER,
        "README's machine": readme_machine(root),
        "README's machine, separate": SEPARATE + readme_machine(root),
        "tick machine": TICK,
        "300 transitions": large_machine(),
        "300 transitions, separate": SEPARATE + large_machine(),
        "implementation.hpp": SEPARATE + "#include <stance/implementation.hpp>\n",
    }
    times: dict[str, list[float]] = {name: [] for name in sources}
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "compile_time.cpp"
        command = [compiler, "-std=c++20", "-O2", f"-I{root}/include", f"-I{root}/bench", "-c", str(source)]
        for _ in range(ROUNDS):
            for name, text in sources.items():
                if sum(times[name]) < ENOUGH_SECONDS:
                    source.write_text(text, encoding="utf-8")
                    times[name].append(processor_seconds([*command, "-o", f"{source}.o"]))
    baseline = min(times["standard headers alone"])
    return {name: f"{min(runs):.2f} s ({min(runs) / baseline:.2f})" for name, runs in times.items()}


def code_sizes(compiler: str, root: Path) -> dict[str, str]:
    """The code and constants of whole programs, as `size` counts them."""
    sizes: dict[str, str] = {}
    with tempfile.TemporaryDirectory() as folder:
        program = str(Path(folder) / "program")
        for name, text in {"README's machine": readme_machine(root), "a crowd of fighters": FIGHTERS}.items():
            command = [compiler, "-std=c++20", "-O2", f"-I{root}/include", f"-I{root}/bench", "-xc++", "-", "-o", program]
            subprocess.run(command, input=text, text=True, check=True)
            table = subprocess.run(["size", program], capture_output=True, text=True, check=True).stdout
            sizes[name] = f"{int(table.splitlines()[1].split()[0]) / 1000:.0f} KB"
    return sizes


if __name__ == "__main__":
    for compiler_name in sys.argv[1:] or ["c++"]:
        for file_name, result in measure(compiler_name, Path(__file__).resolve().parent.parent).items():
            print(f"{compiler_name:<12}{file_name:<30}{result}")
