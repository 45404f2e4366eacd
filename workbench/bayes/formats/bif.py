"""The Bayesian Interchange Format (Cozman, version 0.15), as JavaBayes and bnlearn write it."""

import math
import re
from functools import partial
from itertools import product

from workbench.bayes.formats.names import NOTE, Spelling, note_in
from workbench.bayes.formats.parsed_nodes import (
    Cells,
    Draft,
    Malformed,
    States,
    Table,
    Variable,
    counted,
    point,
    rows,
    without_c_comments,
)
from workbench.bayes.model.network import Network
from workbench.bayes.model.positions import for_file

_KEYWORDS = "network|variable|probability|property|type|discrete|default|table"
_WORD = rf"(?!({_KEYWORDS})\Z)([0-9]+(?![eE]))?[A-Za-z_][A-Za-z0-9_.-]*"
SPELLING = Spelling(node=_WORD, state=f"{_WORD}|-?[0-9]+", text="")

_STRING = r'"[^"\n]*+"'
_FLAT = rf'[^{{}}"]++|{_STRING}'
_BLOCK = re.compile(
    rf"(network|variable|probability)\b((?:{_FLAT})*+)\{{((?:{_FLAT}|\{{(?:{_FLAT})*+\}})*+)\}}[\s;]*+"
)
_STATEMENT = re.compile(rf'(?:[^;"\s]|{_STRING})(?:[^;"]++|{_STRING})*+')
_TYPE = re.compile(rf"\btype\s+discrete\s*+\[\s*+(\d{{1,9}})\s*+\]\s*+\{{((?:{_FLAT})*+)\}}")
_PROPERTY = re.compile(rf'property\s++"?(\w*+)\s*+=?\s*+((?:[^;"]++|{_STRING})*+)')
_QUOTED = re.compile(rf'{_STRING}|[^\s,"]+')
_WITH_BRACKETS = re.compile(r"(?:[(\[][^()\[\]]*+[)\]\[]|[^,])+")


def read(text: str, draft: Draft) -> None:
    draft.note = note_in(text, "//")
    text = draft.text = without_c_comments(text)
    at, end = len(text) - len(text.lstrip()), len(text)
    spaced: set[str] = set()
    while at < end:
        if not (block := _BLOCK.match(text, at)):
            raise Malformed("expected a whole network, variable or probability block.", at)
        kind, head, body = block.groups()
        if kind == "variable":
            _declare(draft, name := head.strip().strip('"'), body, at)
            if " " in name:
                spaced.add(name)
        elif kind == "probability":
            node, bar, given = head.strip().removeprefix("(").removesuffix(")").partition("|")
            if bar:
                family = (node.strip().strip('"'), *_nodes(given, spaced))
            else:
                family = _nodes(node, spaced) or ("",)
            draft.tables.append(Table(family[0], family[1:], partial(_cells, body), at))
        elif "property" in body:
            draft.drop("properties of the network")
        at = block.end()


def _declare(draft: Draft, name: str, body: str, at: int) -> None:
    if not (declared := _TYPE.search(body)):
        raise Malformed(f"{name} is not declared as 'type discrete [n] {{ states }}'.", at)
    size = int(declared[1])
    states = _names(declared[2], size)
    if len(states) != size:
        raise Malformed(f"{name} announces {size} states but lists {len(states)}.", at)
    draft.variables.append(variable := Variable(name, states, at))
    for key, value in _PROPERTY.findall(body) if "property" in body else ():
        if key == "position":
            variable.position = point(value)
        elif value.strip() != "None":  # pgmpy writes "weight = None" on every variable.
            draft.drop("properties", name)


def _nodes(text: str, spaced: set[str]) -> States:
    """bnlearn does not quote a name that holds a space."""
    return (text.strip(),) if text.strip() in spaced else _names(text)


def _names(text: str, expected: int = 0) -> States:
    """Names are parted by commas or else by spaces. They may be quoted, or be like ``(0, 5]``."""
    if '"' in text:
        return tuple(word.strip('"') for word in _QUOTED.findall(text))
    if "," not in text and expected != 1:
        return tuple(text.split())
    names = text.split(",")
    return tuple(
        map(str.strip, _WITH_BRACKETS.findall(text) if len(names) > expected > 0 else names)
    )


def _cells(body: str, axes: list[States]) -> Cells:
    return _regular_rows(body, axes) or _statements(body, axes)


def _regular_rows(body: str, axes: list[States]) -> Cells:
    """The cells, in a few passes over the whole, if the body is just one plain row for each key."""
    *parents, own = axes
    parts = body.replace(";", ")").split(")")
    if parts.pop().strip():
        return ()
    if not parents:
        words = parts[0].replace(",", " ").split() if len(parts) == 1 else []
        return " ".join(words[1:]) if words[:1] == ["table"] else ()
    given = dict(
        zip(
            [key.strip().removeprefix("(").lstrip() for key in parts[::2]],
            parts[1::2],
            strict=False,
        )
    )
    try:
        ordered = [given[key] for key in map(", ".join, product(*parents))]
    except KeyError:
        return ()
    words, step = " ; ".join(ordered).replace(",", " ").split(), len(own) + 1
    if 2 * len(ordered) != len(parts) or words[len(own) :: step] != [";"] * (len(ordered) - 1):
        return ()
    del words[len(own) :: step]
    return " ".join(words) if len(words) == len(ordered) * len(own) else ()


def _statements(body: str, axes: list[States]) -> Cells:
    *parents, own = axes
    size = math.prod(map(len, parents))
    given: dict[States, Cells] = {}
    whole: Cells = ()
    default: Cells = ()
    for statement in _STATEMENT.findall(body):
        if statement[0] == "(":
            states, _, row = statement[1:].rpartition(")")
            key = _names(states, len(parents))
            if key in given:
                raise Malformed(f"has two rows for ({states}).")
            given[key] = row.replace(",", " ").split()
            if len(given[key]) != len(own):
                found = f"{len(given[key])} numbers for ({', '.join(key)})"
                raise Malformed(f"has {found}, not {len(own)}.")
            continue
        keyword, *words = statement.replace(",", " ").split() or [","]
        if keyword == "table":  # Here, unlike anywhere else, the node's own state varies slowest.
            whole = counted(words, size * len(own))
        elif keyword == "default":
            default = counted(words, len(own))
        elif keyword != "property":
            raise Malformed(f"holds {keyword[:40]!r} where a row, 'table' or 'default' belongs.")
    keys = list(product(*parents))
    for unknown in given.keys() - keys:
        raise Malformed(f"has a row for ({', '.join(unknown)}), which are not its parents' states.")
    cells: list[str | float] = []
    for place, key in enumerate(keys):
        if not (found_row := given.get(key) or whole[place::size] or default):
            raise Malformed(f"has no numbers for ({', '.join(key)})." if key else "has no numbers.")
        cells += found_row
    return cells


def write(net: Network, note: str) -> str:
    lines = [f"network {net.name} {{", "}", f"// {NOTE} {note}"]
    places = for_file(net.nodes)
    for node in net.nodes.values():
        declaration = f"  type discrete [ {len(node.states)} ] {{ {', '.join(node.states)} }};"
        lines += [f"variable {node.name} {{", declaration]
        lines += [f"  property position = {places[node.name]};"] if node.position else []
        lines.append("}")
    for node in net.nodes.values():
        given = f" | {', '.join(node.parents)}" if node.parents else ""
        lines.append(f"probability ( {node.name}{given} ) {{")
        keys = product(*(net.nodes[parent].states for parent in node.parents))
        for key, row in zip(keys, rows(node, ", "), strict=True):
            lines.append(f"  ({', '.join(key)}) {row};" if key else f"  table {row};")
        lines.append("}")
    return "\n".join([*lines, ""])
