#!/usr/bin/env python3
"""check_labels.py DOT FILE: lays out each graph in FILE, and fails if a label is not beside its own arrow."""

from __future__ import annotations

import json
import math
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Point = tuple[float, float]
Json = dict[str, Any]

# In points. Graphviz sets a label about this close to its edge, so one that is nearer to it cannot mislead.
BESIDE = 8.0


def point(text: str) -> Point:
    x, y = text.split(",")
    return float(x), float(y)


def course(edge: Json) -> Iterator[Point]:
    """Points along the part of an edge that is drawn."""
    for step in edge.get("_draw_", []):
        controls = step["points"] if step["op"] == "b" else []
        for first in range(0, len(controls) - 3, 3):
            for t in (n / 40 for n in range(41)):
                weights = ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3)
                x, y = (sum(w * c[axis] for w, c in zip(weights, controls[first:])) for axis in (0, 1))
                yield x, y


def gap(label: Json, centre: Point, edge: Json) -> float:
    """How far an edge passes from the text of a label."""
    lines = [step for step in label["_ldraw_"] if step["op"] == "T"]
    half_width, half_height = max(line["width"] for line in lines) / 2, 6 * len(lines)
    gaps = (
        math.hypot(max(0, abs(x - centre[0]) - half_width), max(0, abs(y - centre[1]) - half_height))
        for x, y in course(edge)
    )
    return min(gaps, default=math.inf)


def labels(graph: Json) -> Iterator[tuple[str, float]]:
    """Each arrow's label, with its distance from the arrow. A label is an edge's own, or a node between two edges."""
    for edge in graph["edges"]:
        if edge.get("label"):
            yield edge["label"], gap(edge, point(edge["lp"]), edge)
    for node in graph["objects"]:
        if node.get("shape") == "plaintext":
            halves = [edge for edge in graph["edges"] if node["_gvid"] in (edge["tail"], edge["head"])]
            yield node["label"], max(gap(node, point(node["pos"]), edge) for edge in halves)


def lay_out(dot: str, graph: str) -> Any:
    return json.loads(subprocess.run([dot, "-Tjson"], input=graph, check=True, capture_output=True, text=True).stdout)


def main(dot: str, file: str) -> None:
    graphs = [lay_out(dot, "digraph" + text) for text in Path(file).read_text(encoding="utf-8").split("digraph")[1:]]
    found = [(number, *label) for number, graph in enumerate(graphs) for label in labels(graph)]
    astray = [(number, text, distance) for number, text, distance in found if distance > BESIDE]
    for number, text, distance in astray:
        print(f"In graph {number}, {text!r} is {distance:.0f} points from its arrow.")
    print(f"{len(astray)} of {len(found)} labels are astray, in {len({one[0] for one in astray})} of {len(graphs)} graphs.")
    sys.exit(bool(astray) or not found)


if __name__ == "__main__":
    main(*sys.argv[1:])
