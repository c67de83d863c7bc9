"""Pretty-printers for Stance. In gdb, or in ~/.gdbinit: source <this file>

They only read memory and never call into the program, so they work on a core dump. That memory may be anything, as it
is before a constructor has run, so no loop here trusts it to end.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Union

import gdb
import gdb.printing

Child = tuple[str, Union[gdb.Value, str]]

AS_BYTES, AS_STRING = 0, 2  # of AnyValue::Handling
TICKS_PER_SECOND = 705_600_000
MOST_STATES = 1 << 16
LONGEST_TEXT = 1000


class Unreadable(Exception):
    """The memory cannot be what its type says."""


READ_ERRORS = (Unreadable, gdb.error)


def address_of(value: gdb.Value) -> int:
    if value.address is None:  # the optimiser keeps it in registers
        raise Unreadable
    return int(value.address)


def word_at(address: int) -> int:
    return int(gdb.Value(address).cast(gdb.lookup_type("char").pointer().pointer()).dereference())


def read_text(address: int, size: int) -> str:
    """UTF-8, with escapes for whatever the terminal could not show."""
    data = bytes(gdb.selected_inferior().read_memory(address, min(size, LONGEST_TEXT))) if size else b""
    text = data.decode("utf-8", "backslashreplace") + ("..." if size > LONGEST_TEXT else "")
    text = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
    charset = gdb.host_charset()
    return text.encode(charset, "backslashreplace").decode(charset)


def string_bytes(string: gdb.Value) -> tuple[int, int]:
    """Where a std::string's bytes are, and how many. It goes by layout, since Clang omits this type's members."""
    start = address_of(string)
    word = gdb.lookup_type("char").pointer().sizeof
    if "__cxx11" in str(string.type.strip_typedefs()):  # libstdc++
        return word_at(start), word_at(start + word)
    head = word_at(start) & 0xFF  # libc++: odd for a string on the heap, and otherwise twice the length
    return (word_at(start + 2 * word), word_at(start + word)) if head & 1 else (start + 1, head >> 1)


def element(array: gdb.Value, index: int) -> gdb.Value:
    """Of a stance::detail::Array."""
    if not 0 <= index < int(array["size_"]) <= 2 * MOST_STATES:
        raise Unreadable
    return array["items_"].cast(array.type.strip_typedefs().template_argument(0).pointer())[index]


def path_of(chart: gdb.Value, declared: int) -> str:
    """Of a state, by its place in the order of declaration. The root is 0."""
    draft = chart["draft"]
    texts = int(draft["texts"]["items_"])
    names: list[str] = []
    while declared != 0:
        state = element(draft["states"], declared)
        first, last = int(state["name"]["first"]), int(state["name"]["last"])
        if int(state["parent"]) >= declared or last < first:
            raise Unreadable
        names.append(read_text(texts + first, last - first))
        declared = int(state["parent"])
    return "/".join(reversed(names))


def counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"


class Printer:
    """Turns a failure to read into a word, so that one bad variable does not spoil a backtrace."""

    name = ""

    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def summary(self) -> str:
        raise NotImplementedError

    def to_string(self) -> str:
        try:
            return f"{self.name} {self.summary()}"
        except READ_ERRORS:
            return f"{self.name} <unreadable>"


class Label:
    """Text as a child. An IDE would show a plain string as an array of chars, and hide them behind its size.

    So it becomes an array whose first index is one that no C++ array has, and this class is the printer of those.
    """

    FIRST_INDEX = 0x57A

    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    @staticmethod
    def make(text: str) -> gdb.Value:
        data = text.encode()
        kind = gdb.lookup_type("char").array(Label.FIRST_INDEX, Label.FIRST_INDEX + len(data) - 1)
        construct: Callable[..., gdb.Value] = gdb.Value  # the type stubs lack this form
        return construct(data, kind)

    def to_string(self) -> str:
        return self.value.string("utf-8")


class ParentPrinter(Printer):
    def parts(self) -> Iterator[Child]:
        raise NotImplementedError

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        try:
            for name, part in self.parts():
                yield name, Label.make(part) if isinstance(part, str) else part
        except READ_ERRORS:
            return


class IdPrinter(Printer):
    def summary(self) -> str:
        number = int(self.value["number_"])
        return str(number - 1) if number else "null"


class StateIdPrinter(IdPrinter):
    name = "StateId"


class TransitionIdPrinter(IdPrinter):
    name = "TransitionId"


class ChartPrinter(ParentPrinter):
    """Lists the states under the indices of their ids."""

    name = "Chart"

    def chart(self) -> gdb.Value | None:
        chart = self.value["inside_"]["chart_"]
        return chart.dereference() if int(chart) and chart["valid"] else None

    def summary(self) -> str:
        chart = self.chart()
        if chart is None:
            return "(empty)"
        return "of " + counted(int(chart["draft"]["states"]["size_"]) - 1, "state", "states")

    def parts(self) -> Iterator[Child]:
        chart = self.chart()
        if chart is not None:
            for declared in range(1, int(chart["draft"]["states"]["size_"])):
                yield f"[{declared - 1}]", path_of(chart, declared)


class MachinePrinter(ParentPrinter):
    """Names the innermost active states, and lists every active state with its time."""

    name = "FSM"

    def __init__(self, value: gdb.Value) -> None:
        super().__init__(value)
        self.machine = value["inside_"]

    def node(self, state: int) -> gdb.Value:
        return element(self.machine["chart"]["states"], state)

    def path(self, state: int) -> str:
        return path_of(self.machine["chart"].dereference(), int(self.node(state)["declared"]))

    def stored(self, offset: int, like: str, index: int) -> int:
        """From an array in the machine's block of memory, whose elements have the type of the member `like`."""
        start = word_at(address_of(self.machine["spare"])) + offset
        return int(gdb.Value(start).cast(self.machine[like].type.pointer())[index])

    def innermost(self) -> list[int]:
        """The deepest active state of each region."""
        if not int(self.machine["chart"]) or not int(self.machine["leaf"]):
            return []
        lanes = int(self.machine["chart"]["lanes"])
        if lanes > MOST_STATES:
            raise Unreadable
        others = (self.stored(int(self.machine["chart"]["storage"]["deepest"]), "leaf", lane) for lane in range(1, lanes))
        return sorted([int(self.machine["leaf"]), *filter(None, others)])

    def finished(self) -> bool:
        leaf = self.node(int(self.machine["leaf"]))
        return int(leaf["parent"]) == 0 and str(leaf["kind"]).endswith("final")

    def seconds_in(self, state: int) -> float:
        node = self.node(state)
        entered = int(self.machine["entered"])
        now = entered if self.finished() else int(self.machine["now"])
        if not node["inline_clock"]:
            entered = self.stored(0, "now", int(node["first_cell"]))
        return (now - entered) / TICKS_PER_SECOND

    def summary(self) -> str:
        if not int(self.machine["chart"]):
            return "with no chart"
        paths = ", ".join(self.path(state) for state in self.innermost())
        if not paths:
            return "not running"
        return f"finished in {paths}" if self.finished() else f"in {paths}"

    def parts(self) -> Iterator[Child]:
        active: set[int] = set()
        for state in self.innermost():
            while state != 0 and state not in active:
                active.add(state)
                state = int(self.node(state)["parent"])
        for state in sorted(active):
            yield self.path(state), f"{self.seconds_in(state):.3f}".rstrip("0").rstrip(".") + " s"


class CrowdPrinter(Printer):
    name = "Crowd"

    def summary(self) -> str:
        shared = self.value["inside_"]["store_"]["block_"]
        return "of " + counted(int(shared["object"]["size_"]) if int(shared) else 0, "agent", "agents")


def held_by(node: gdb.Value) -> gdb.Value | str:
    """The value of a blackboard's entry."""
    any_value = node["value"]
    handling = int(any_value["handling_"])
    short = node["short_type_name"]
    name = read_text(address_of(short["letters_"]), int(short["size_"])).replace("{anonymous}", "(anonymous namespace)")
    on_heap = handling != AS_BYTES
    if handling == AS_STRING:
        text = address_of(any_value["storage_"])
        kind = node["name"].type  # which is laid out as a std::string is
        text = text if kind.sizeof <= any_value["storage_"].type.sizeof else word_at(text)
        return f'"{read_text(*string_bytes(gdb.Value(text).cast(kind.pointer()).dereference()))}"'
    if handling > AS_STRING:
        # The symbol of its table of operations spells a template as gdb does, with every default argument.
        operations = gdb.Value(handling).cast(gdb.lookup_type("stance::detail::AnyValue::Ops").pointer())
        symbol = re.search(r"ops_for<(.*)>>$", operations.format_string(raw=True, symbols=True))
        name = symbol[1].strip() if symbol else name
        on_heap = not int(operations["relocate"])
    try:
        kind = gdb.lookup_type(name)
    except gdb.error:
        try:
            kind = gdb.parse_and_eval(f"({name} *) 0").type.target()
        except gdb.error:
            return f"<{name}>"
    address = address_of(any_value["storage_"])
    return gdb.Value(word_at(address) if on_heap else address).cast(kind.pointer()).dereference()


class BlackboardPrinter(ParentPrinter):
    """Lists the board's own entries, and then its parent."""

    name = "Blackboard"

    def summary(self) -> str:
        table = self.value["values_"]["parts_"]
        if int(table["size"]) != 0 and int(table["first"]["previous"]) != 0:
            raise Unreadable
        return "of " + counted(int(table["size"]), "entry", "entries")

    def parts(self) -> Iterator[Child]:
        node = self.value["values_"]["parts_"]["first"]
        seen = {0}
        while int(node) not in seen:
            seen.add(int(node))
            yield f'["{read_text(*string_bytes(node["name"]))}"]', held_by(node)
            node = node["next"]
        if int(self.value["parent_"]):
            yield "parent", self.value["parent_"].dereference()


PRINTERS: dict[str, Callable[[gdb.Value], Printer]] = {
    "stance::FSM": MachinePrinter,
    "stance::Chart": ChartPrinter,
    "stance::Crowd": CrowdPrinter,
    "stance::StateId": StateIdPrinter,
    "stance::TransitionId": TransitionIdPrinter,
    "stance::Blackboard": BlackboardPrinter,
}


class Lookup(gdb.printing.PrettyPrinter):
    def __call__(self, value: gdb.Value) -> Printer | Label | None:
        kind = value.type.strip_typedefs()
        if kind.code == gdb.TYPE_CODE_ARRAY:
            return Label(value) if kind.range()[0] == Label.FIRST_INDEX else None
        printer = PRINTERS.get(re.sub("<.*>$", "", kind.tag or ""))
        return printer(value) if printer else None


gdb.printing.register_pretty_printer(None, Lookup("stance"), replace=True)
