"""Times the compiler on the "tick" machine and on a large generated one."""

from __future__ import annotations

import resource
import subprocess
from pathlib import Path

STATES, EVENTS, TRANSITIONS = 100, 20, 300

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

INCLUDES_ONLY = """\
#include <chrono>
#include <memory>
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


def processor_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(compiler: str, root: Path, folder: Path) -> dict[str, float]:
    """The least of three runs for each file, in seconds."""
    sources = {"standard headers alone": INCLUDES_ONLY, "tick machine": TICK, "300 transitions": large_machine()}
    source = folder / "compile_time.cpp"
    command = [compiler, "-std=c++20", "-O2", f"-I{root}/include", f"-I{root}/bench", "-c", str(source)]
    times: dict[str, float] = {}
    for name, text in sources.items():
        source.write_text(text, encoding="utf-8")
        times[name] = min(processor_seconds([*command, "-o", f"{source}.o"]) for _ in range(3))
    return times
