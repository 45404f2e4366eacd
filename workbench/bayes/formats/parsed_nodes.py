"""What a reader finds in a file, before any of it is checked."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from workbench.bayes.model.network import Floats, Node
from workbench.bayes.model.node import CHANCE as CHANCE
from workbench.bayes.model.node import UTILITY
from workbench.core.errors import listing
from workbench.core.reading import note
from workbench.drawing.layout import Point

States = tuple[str, ...]
Cells = Sequence[str | float]
"""A table's numbers, with the last axis varying fastest: as such, as words, or as one text."""
Bins = Sequence[tuple[float, float]]
"""The lowest and the highest measurement in each state."""

_STRING = r'"(?:[^"\\\n]++|\\[\s\S])*+"'
_C_CODE = re.compile(rf'((?:[^"/]++|{_STRING}|"|/(?![/*]))++)|//[^\n]*|(/\*.*?(?:\*/|\Z))', re.S)
_DECIMAL = re.compile(r"-?\d{1,9}(?:\.\d+)?(?:[eE][-+]?\d)?")
_UNKNOWN = {"NA", "NULL", "*", "?", "@undef", "-nan(ind)", "-1.#IND"}


class Malformed(Exception):
    """A fault in a file whose name the reader does not know. ``at`` is as in ``Draft.line``."""

    def __init__(self, reason: str, at: int | None = None) -> None:
        self.reason, self.at = reason, at


@dataclass(slots=True)
class Variable:
    """``kind`` is ``CHANCE``, or the file's word for another, such as decision or utility."""

    name: str
    states: States
    at: int | None
    kind: str = CHANCE
    label: str = ""
    comment: str = ""
    position: Point | None = None
    bins: Bins = ()
    unit: str = ""


@dataclass(slots=True)
class Table:
    """``cells`` may be a function of the parents' states and the node's."""

    node: str
    parents: tuple[str, ...]
    cells: Cells | Callable[[list[States]], Cells]
    at: int | None


@dataclass(slots=True)
class Draft:
    """A reader fills this. ``dropped`` holds, by what a network cannot keep, who had it."""

    text: str = ""
    note: str = ""
    description: str = ""
    variables: list[Variable] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    dropped: dict[str, list[str]] = field(default_factory=dict)

    def line(self, at: int | None) -> int | None:
        """The line of a place: an offset into ``text`` if there is one, and else a line already."""
        return self.text.count("\n", 0, at) + 1 if self.text and at is not None else at

    def drop(self, what: str, owner: str = "") -> None:
        self.dropped.setdefault(what, []).append(owner)

    def report_dropped(self) -> None:
        for what, owners in self.dropped.items():
            whose = f" of {listing(dict.fromkeys(owners))}" if any(owners) else ""
            note("dropped", f"The {what}{whose} are not kept.")


def without_c_comments(text: str) -> str:
    """The code of a text with comments as in C. Every line keeps its number."""
    if "/" not in text:
        return text
    parts = _C_CODE.findall(text)
    return "".join([code or " " + "\n" * comment.count("\n") for code, comment in parts])


def numbers(words: Cells) -> Floats:
    """NaN stands for each program's way of writing that a number is not known."""
    try:
        return np.fromiter(map(float, words), float, len(words))
    except ValueError:
        return np.array([_number(word) for word in words])


def _number(word: str | float) -> float:
    try:
        return np.nan if word in _UNKNOWN else float(word)
    except ValueError as error:
        raise Malformed(f"holds {str(word)[:40]!r}, which is not a number.") from error


def counted(cells: Cells, wanted: int) -> Cells:
    if len(cells) != wanted:
        raise Malformed(f"has {len(cells):,} numbers where its states call for {wanted:,}.")
    return cells


def certain(places: Iterable[int | None], width: int) -> Cells:
    """Rows that are each sure of one state, or all zeros for None."""
    return [float(state == place) for place in places for state in range(width)]


def point(text: str) -> Point | None:
    """The first two numbers of a position, however they are bracketed."""
    found = _DECIMAL.findall(text)
    return (float(found[0]), float(found[1])) if len(found) > 1 else None


def rows(node: Node, separator: str = " ") -> Iterable[str]:
    """Each row of a table, in digits that read back as the same numbers."""
    return (
        separator.join(map(repr, row)) for row in node.cpt.reshape(-1, len(node.states)).tolist()
    )


def nested(node: Node, comma: str = "") -> str:
    """The table with a pair of parentheses for each axis."""
    table = np.atleast_1d(node.cpt[..., 0]) if node.kind == UTILITY else node.cpt
    lines = table.reshape(-1, table.shape[-1]).tolist()
    parts = [f"({f'{comma} '.join(map(repr, line))})" for line in lines]
    for size in reversed(table.shape[:-1]):
        groups = (parts[start : start + size] for start in range(0, len(parts), size))
        parts = ["(" + f"{comma}\n        ".join(group) + ")" for group in groups]
    return parts[0]
