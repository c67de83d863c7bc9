#!/usr/bin/env python3
"""Checks that includes under include/stance/detail only go down the layers, and that no folder grows too large.

A header may reach its own layer and those before it. That holds through public headers too: one of them belongs to the
highest layer that it reaches. The modules, such as goap/ and debug/, lie above every layer.

It also checks that separate compilation compiles each header that defines an entry once, through implementation.hpp,
and that each public header sets a macro named `new` aside.
"""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

LAYERS = ["base", "archive", "board", "chart", "machine", "engine", "fast", "build", "save", "crowd"]
MOST_FILES = 20
ROOT = Path(__file__).resolve().parent.parent / "include" / "stance"

Header = PurePosixPath
Graph = dict[Header, list[Header]]

IMPLEMENTATION = Header("implementation.hpp")
ENTRY_DEFINITION = re.compile(r"^\s*STANCE_(COLD_|LAZY_)?ENTRY\b[^;]*?\)[\w\s]*\{", re.MULTILINE)
SET_NEW_ASIDE = '#pragma once\n#pragma push_macro("new")\n#undef new\n'
PUT_NEW_BACK = '#pragma pop_macro("new")\n'
HEADER_ONLY_PART = re.compile(r"#ifndef STANCE_SEPARATE_COMPILATION\n.*?#endif", re.DOTALL)


def layer_of(header: Header) -> int | None:
    """None for a public header at the top, which has no layer of its own."""
    if len(header.parts) == 1:
        return None
    in_layer = header.parts[0] == "detail" and header.parts[1] in LAYERS
    return LAYERS.index(header.parts[1]) if in_layer else len(LAYERS)


def ways_up(graph: Graph, header: Header, layer: int) -> Iterator[list[Header]]:
    """Each chain of includes that leads from `header`, through public headers only, to a higher layer."""
    chains, seen = [[header]], {header}
    for chain in chains:
        for included in graph.get(chain[-1], []):
            if included in seen:
                continue
            seen.add(included)
            found = layer_of(included)
            if found is None:
                chains.append([*chain, included])
            elif found > layer:
                yield [*chain, included]


def includes_of(text: str) -> list[Header]:
    return [Header(name) for name in re.findall(r"^\s*#\s*include\s*<stance/(.+?)>", text, re.MULTILINE)]


def misplaced_entries(texts: dict[Header, str]) -> Iterator[str]:
    heavy = {header for header, text in texts.items() if ENTRY_DEFINITION.search(text)}
    for header in sorted(heavy.difference(includes_of(texts[IMPLEMENTATION]))):
        yield f"{header} defines an entry. Include it in {IMPLEMENTATION}."
    for header in sorted(texts.keys() - heavy - {IMPLEMENTATION}):
        for included in sorted(heavy.intersection(includes_of(HEADER_ONLY_PART.sub("", texts[header])))):
            yield f"{header} includes {included}, which defines an entry. Use #ifndef STANCE_SEPARATE_COMPILATION."


def unshielded(texts: dict[Header, str]) -> Iterator[str]:
    """An engine may define `new` as a macro, which neither our code nor the standard library's survives."""
    for header, text in texts.items():
        is_public = header.suffix == ".hpp" and "detail" not in header.parts
        has_code = re.search(r"^#include <(?!stance/)|^#include <.*/detail/", text, re.MULTILINE)
        if is_public and has_code and not (SET_NEW_ASIDE in text and text.endswith(PUT_NEW_BACK)):
            yield f"{header} must open with\n{SET_NEW_ASIDE}and end with\n{PUT_NEW_BACK}"


def problems() -> Iterator[str]:
    graph: Graph = {}
    texts: dict[Header, str] = {}
    for path in sorted(path for path in ROOT.rglob("*") if path.is_file()):
        header, text = Header(path.relative_to(ROOT)), path.read_text(encoding="utf-8")
        graph[header], texts[header] = includes_of(text), text
        for name in re.findall(r'^\s*#\s*include\s*(".+?")', text, re.MULTILINE):
            yield f"{header} includes {name}. Write <stance/...>, which this check and the single header can follow."

    yield from misplaced_entries(texts)
    yield from unshielded(texts)

    for header in graph:
        layer = layer_of(header)
        if header.parts[0] != "detail" or layer is None:
            continue
        if layer == len(LAYERS):
            yield f"{header} is in no layer. Move it into one, or add its folder to LAYERS in .ci/layers.py."
        for chain in ways_up(graph, header, layer):
            yield f"{' -> '.join(map(str, chain))} goes up. Move what both need into {LAYERS[layer]}/ or below."

    # The top folder is left out, since the paths of public headers cannot change.
    for folder, count in Counter(header.parent for header in graph if len(header.parts) > 1).items():
        if count > MOST_FILES:
            yield f"{folder}/ has {count} files, and the most is {MOST_FILES}. Split it by job."


if __name__ == "__main__":
    found_problems = list(problems())
    if found_problems:
        sys.exit("\n".join([*found_problems, f"The layers, from the bottom, are: {', '.join(LAYERS)}."]))
