"""The Bayesian Interchange Format (Cozman, version 0.15), as JavaBayes and bnlearn write it."""

import math
import re
from functools import partial
from itertools import product

import numpy as np

from workbench.bayes.formats.names import NOTE, Spelling
from workbench.bayes.formats.parsed_nodes import (
    Draft,
    Line,
    Malformed,
    States,
    Table,
    Variable,
    counted,
    line_at,
    numbers,
    rows,
)
from workbench.bayes.model.network import Floats, Network

_KEYWORDS = "network|variable|probability|property|type|discrete|default|table"
_WORD = rf"(?!({_KEYWORDS})\Z)([0-9]+(?![eE]))?[A-Za-z_][A-Za-z0-9_.-]*"
SPELLING = Spelling(node=_WORD, state=f"{_WORD}|-?[0-9]+", text="")

_STRING = r'"[^"\n]*+"'
_CODE = re.compile(rf'((?:[^"/]++|{_STRING}|"|/(?![/*]))++)|//[^\n]*|(/\*.*?(?:\*/|\Z))', re.DOTALL)
_FLAT = rf'[^{{}}"]++|{_STRING}'
_BLOCK = re.compile(
    rf"(network|variable|probability)\b((?:{_FLAT})*+)\{{((?:{_FLAT}|\{{(?:{_FLAT})*+\}})*+)\}}[\s;]*+"
)
_STATEMENT = re.compile(rf'(?:[^;"\s]|{_STRING})(?:[^;"]++|{_STRING})*+')
_TYPE = re.compile(r"type\s+discrete\s*+\[\s*+(\d{1,9})\s*+\]\s*+\{(.*)\}\s*", re.DOTALL)


def read(text: str) -> Draft:
    note = re.search(rf"// {NOTE} (.*)", text)
    draft = Draft(note=note[1] if note else "")
    if "//" in text or "/*" in text:
        text = "".join(
            code or " " + "\n" * comment.count("\n") for code, comment in _CODE.findall(text)
        )
    at = len(text) - len(text.lstrip())
    while at < len(text):
        line = line_at(text, at)
        if not (block := _BLOCK.match(text, at)):
            raise Malformed("expected a whole network, variable or probability block.", line())
        kind, head, body = block.groups()
        if kind == "variable":
            _declare(draft, head.strip().strip('"'), body, line)
        elif kind == "probability":
            node, bar, given = head.strip().removeprefix("(").removesuffix(")").partition("|")
            family = [node.strip().strip('"'), *_names(given)] if bar else _names(node) or [""]
            draft.tables.append(Table(family[0], tuple(family[1:]), partial(_values, body), line))
        at = block.end()
    return draft


def _declare(draft: Draft, name: str, body: str, line: Line) -> None:
    declared = next(filter(None, map(_TYPE.fullmatch, _STATEMENT.findall(body))), None)
    if not declared:
        raise Malformed(f"{name} is not declared as 'type discrete [n] {{ states }}'.", line())
    size = int(declared[1])
    states = _names(declared[2], size)
    if len(states) != size:
        raise Malformed(f"{name} announces {size} states but lists {len(states)}.", line())
    draft.variables.append(Variable(name, states, line))


def _names(text: str, expected: int = 0) -> States:
    """Names are parted by commas or else by spaces, and may be quoted."""
    if '"' in text:
        return tuple(word.strip('"') for word in re.findall(rf'{_STRING}|[^\s,"]+', text))
    return tuple(map(str.strip, text.split(",")) if "," in text or expected == 1 else text.split())


def _values(body: str, axes: list[States]) -> Floats:
    *parents, own = axes
    size = math.prod(map(len, parents))
    cpt = np.full((size, len(own)), np.nan)
    given: dict[States, list[str]] = {}
    for statement in _STATEMENT.findall(body):
        if statement[0] == "(":
            states, _, row = statement[1:].rpartition(")")
            key = _names(states, len(parents))
            if key in given:
                raise Malformed(f"has two rows for ({states}).")
            given[key] = row.replace(",", " ").split()
            continue
        keyword, *words = statement.replace(",", " ").split() or [","]
        if keyword == "table":  # Here, unlike anywhere else, the node's own state varies slowest.
            cpt[:] = counted(numbers(words), cpt.size).reshape(len(own), size).T
        elif keyword == "default":
            cpt[np.isnan(cpt[:, 0])] = counted(numbers(words), len(own))
        elif keyword != "property":
            raise Malformed(f"holds {keyword[:40]!r} where a row, 'table' or 'default' belongs.")
    if given:
        places = _places(given, parents, len(own))
        cpt[places] = numbers([word for row in given.values() for word in row]).reshape(
            -1, len(own)
        )
    if math.isnan(cpt.sum()):
        absent = np.unravel_index(np.isnan(cpt).any(axis=1).argmax(), [*map(len, parents), 1])
        row = ", ".join(states[i] for states, i in zip(parents, absent, strict=False))
        raise Malformed(f"has no numbers for ({row})." if row else "has no numbers.")
    return cpt


def _places(given: dict[States, list[str]], parents: list[States], width: int) -> list[int]:
    """Where in the table each of the file's rows belongs."""
    for key, row in given.items():
        if len(row) != width:
            raise Malformed(f"has {len(row)} numbers for ({', '.join(key)}), not {width}.")
    places = {key: place for place, key in enumerate(product(*parents)) if key in given}
    for unknown in given.keys() - places.keys():
        raise Malformed(f"has a row for ({', '.join(unknown)}), which are not its parents' states.")
    return [places[key] for key in given]


def write(net: Network, note: str) -> str:
    lines = [f"network {net.name} {{", "}", f"// {NOTE} {note}"]
    for node in net.nodes.values():
        declaration = f"  type discrete [ {len(node.states)} ] {{ {', '.join(node.states)} }};"
        lines += [f"variable {node.name} {{", declaration, "}"]
    for node in net.nodes.values():
        given = f" | {', '.join(node.parents)}" if node.parents else ""
        lines.append(f"probability ( {node.name}{given} ) {{")
        keys = product(*(net.nodes[parent].states for parent in node.parents))
        for key, row in zip(keys, rows(node, ", "), strict=True):
            lines.append(f"  ({', '.join(key)}) {row};" if key else f"  table {row};")
        lines.append("}")
    return "\n".join([*lines, ""])
