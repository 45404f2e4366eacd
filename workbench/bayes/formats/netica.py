"""Netica's text format, DNET-1 (.dne and .dnet)."""

import math
import re
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

from workbench.bayes.formats import intervals
from workbench.bayes.formats.decision_nodes import parents_first
from workbench.bayes.formats.names import NOTE, Spelling, note_in
from workbench.bayes.formats.parsed_nodes import (
    CHANCE,
    Bins,
    Cells,
    Draft,
    Malformed,
    States,
    Table,
    Variable,
    certain,
    nested,
    numbers,
    point,
    without_c_comments,
)
from workbench.bayes.model.network import Network
from workbench.bayes.model.node import DECISION, UTILITY
from workbench.bayes.model.positions import for_file

_IDENTIFIER = r"[A-Za-z][A-Za-z0-9_]{0,29}"
SPELLING = Spelling(node=_IDENTIFIER, state=_IDENTIFIER, text=r'(?!.*["\\])[ -~]*')

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_STATEMENT = re.compile(
    rf'(?:(\w++)\s*+=\s*+((?:[^;"{{}}]++|{_STRING})*+);|([^;"{{}}]*+)\{{|\}})[\s;]*+', re.DOTALL
)
_STRINGS = re.compile(_STRING, re.DOTALL)
_ENTRY = re.compile(rf'((?:[^,"]++|{_STRING})*+),', re.DOTALL)
_ESCAPE = re.compile(r"\\(?:\r?\n\s*|(.))")
_PUNCTUATION = str.maketrans("(),", "   ")
_KINDS = {"NATURE": CHANCE, "ASSUME": "constant"}
_NOT_KEPT = {
    "evidence": "findings",
    "value": "findings",
    "equation": "equations behind the tables",
    "numcases": "counts of experience",
    "statecomments": "comments on the states",
}


@dataclass(slots=True)
class _Block:
    head: list[str]
    at: int
    fields: dict[str, str] = field(default_factory=dict)
    blocks: list["_Block"] = field(default_factory=list)


def read(text: str, draft: Draft) -> None:
    draft.note = note_in(text, "//")
    draft.text = without_c_comments(text)
    nets = [block for block in _blocks(draft.text) if block.head[:1] == ["bnet"]]
    if len(nets) != 1:
        raise Malformed(f"it holds {len(nets)} blocks that start with bnet, in place of one.")
    draft.description = _text(nets[0].fields.get("comment", ""))
    templates: dict[str, dict[str, str]] = {}
    for block in nets[0].blocks:
        defines = block.head[:1] == ["define"]
        kind, name, *bases = [*block.head[defines:], "", ""]
        if kind != "node":
            continue
        for base in filter(None, bases):
            if base not in templates:
                raise Malformed(f"{name} builds on {base}, which is not defined.", block.at)
            block.fields = templates[base] | block.fields
        templates[name] = block.fields
        if not defines:
            _declare(draft, name, block)


def _blocks(text: str) -> list[_Block]:
    opened, at = [_Block([], 0)], len(text) - len(text.lstrip())
    while at < len(text):
        found = _STATEMENT.match(text, at)
        if not found or (not found.lastindex and len(opened) == 1):
            raise Malformed("expected 'name = value;', or the start or end of a block.", at)
        key, value, head = found.groups()
        if key:
            opened[-1].fields[key] = value.rstrip()
        elif head is None:
            opened.pop()
        else:
            opened[-1].blocks.append(block := _Block(_words(head), at))
            opened.append(block)
        at = found.end()
    if len(opened) > 1:
        raise Malformed("a block is never closed. The file may be cut short.", opened[-1].at)
    return opened[0].blocks


def _declare(draft: Draft, name: str, block: _Block) -> None:
    given = block.fields
    word = given.get("kind", "NATURE")
    kind = _KINDS.get(word, word.lower())
    if kind == "constant":  # Titles and notes on the canvas, and the parameters of equations.
        return draft.drop("constants and captions", name)
    levels, measured = _words(given.get("levels", "")), given.get("discrete") == "FALSE"
    states = _states(given, levels, measured)
    if kind == CHANCE and measured and not levels:
        kind = "continuous"
    elif any(delay != "0" for delay in _words(given.get("delays", ""))):
        kind = "temporal"
    bins = intervals.between(levels, name, len(states), block.at) if measured and levels else ()
    centres = (inner.fields["center"] for inner in block.blocks if "center" in inner.fields)
    label, comment, unit = (_text(given.get(key, "")) for key in ("title", "comment", "units"))
    position = point(next(centres, ""))
    draft.variables.append(
        Variable(name, states, block.at, kind, label, comment, position, bins, unit)
    )
    parents = tuple(_words(given.get("parents", "")))
    cells = partial(_values, given) if kind == UTILITY else partial(_cells, given, bins)
    draft.tables.append(Table(name, parents, cells, block.at))
    if kind == DECISION and "functable" in given:
        draft.drop("saved policies", name)
    for key in _NOT_KEPT.keys() & given.keys():
        draft.drop(_NOT_KEPT[key], name)
    if "states" in given and "statetitles" in given:
        draft.drop("titles of the states", name)
    if "states" in given and levels and not measured:
        draft.drop("numbers attached to the states", name)
    return None


def _states(given: dict[str, str], levels: list[str], measured: bool) -> States:
    if "states" in given:
        return tuple(_words(given["states"]))
    listed = given.get("statetitles", "()")[1:-1]
    titles = dict(enumerate(map(_text, _ENTRY.findall(f"{listed},")))) if listed.strip() else {}
    if levels:
        plain = [f"{low} to {high}" for low, high in pairwise(levels)] if measured else levels
    else:
        count = given.get("numstates", "")
        size = int(count) if count.isdecimal() and len(count) < 7 else len(titles)
        plain = [f"state{place}" for place in range(size)]
    return tuple(titles.get(place) or name for place, name in enumerate(plain))


def _cells(given: dict[str, str], bins: Bins, axes: list[States]) -> Cells:
    own = axes[-1]
    if "probs" in given:
        text = given["probs"].replace("@imposs", "0").translate(_PUNCTUATION)
        if "#" not in text:
            return text
        sure = {f"#{place}": certain([place], len(own)) for place in range(len(own))}
        return [cell for word in text.split() for cell in sure.get(word, [word])]
    if "functable" in given:
        levels = _words(given.get("levels", ""))
        places = (_place(word, own, levels, bins) for word in _words(given["functable"]))
        return certain(places, len(own))
    if "equation" in given:
        raise Malformed("is only an equation. In Netica, choose Table, Equation to Table.")
    return [0.0] * math.prod(map(len, axes))


def _values(given: dict[str, str], axes: list[States]) -> Cells:
    if "functable" in given:
        return _words(given["functable"].replace("@imposs", "0"))
    return _cells(given, (), axes)


def _place(word: str, states: States, levels: list[str], bins: Bins) -> int | None:
    """The state that a function's value is, by name, by ``#place`` or by number."""
    if word in ("@imposs", "@undef", "*"):
        return None
    for names in (states, [f"#{place}" for place in range(len(states))], () if bins else levels):
        if word in names:
            return names.index(word)
    value = numbers([word])[0] if bins else math.nan
    for place, (low, high) in enumerate(bins):
        if low <= value <= high:
            return place
    raise Malformed(f"gives {word[:40]!r}, which is none of the node's states.")


def _words(value: str) -> list[str]:
    return value.translate(_PUNCTUATION).split()


def _text(value: str) -> str:
    def unescaped(found: re.Match[str]) -> str:
        return {"n": "\n", "t": "\t", "r": "", None: ""}.get(found[1], found[1])

    return _ESCAPE.sub(unescaped, "".join(text[1:-1] for text in _STRINGS.findall(value)))


def write(net: Network, note: str) -> str:
    lines = ["// ~->[DNET-1]->~", "", f"// {NOTE} {note}", "", f"bnet {net.name} {{"]
    lines += ["autoupdate = TRUE;", "", "visual V1 {", "\tdefdispform = LABELBOX;", "\t};"]
    places = for_file(net.diagram)
    for node in parents_first(net):
        edges = intervals.edges_of(intervals.bins_of(node))
        levels = ", ".join(map(repr, edges)).replace("inf", "INFINITY")
        fields = {
            "kind": "NATURE" if node.kind == CHANCE else node.kind.upper(),
            "discrete": "FALSE" if edges or node.kind == UTILITY else "TRUE",
            "chance": "CHANCE" if node.kind == CHANCE else "DETERMIN",
            "states": node.kind != UTILITY and f"({', '.join(node.states)})",
            "levels": levels and f"({levels})",
            "parents": f"({', '.join(node.parents)})",
            "probs": node.kind == CHANCE and nested(node, ","),
            "functable": node.kind == UTILITY and nested(node, ","),
            "title": node.label and f'"{node.label}"',
            "comment": node.comment and f'"{node.comment}"',
        }
        lines += ["", f"node {node.name} {{"]
        lines += [f"\t{key} = {value};" for key, value in fields.items() if value]
        lines += ["\tvisual V1 {", f"\t\tcenter = {places[node.name]};", "\t\t};", "\t};"]
    return "\n".join([*lines, "};", ""])
