"""Hugin's NET language, as Hugin, SamIam, bnlearn and pyAgrum write it."""

import math
import re
from collections.abc import Mapping
from functools import partial
from itertools import pairwise

from workbench.bayes.formats import intervals
from workbench.bayes.formats.names import NOTE, Spelling, note_in
from workbench.bayes.formats.parsed_nodes import (
    CHANCE,
    Cells,
    Draft,
    Malformed,
    States,
    Table,
    Variable,
    nested,
    point,
)
from workbench.bayes.model.network import Network
from workbench.bayes.model.node import DECISION, FAR, UTILITY
from workbench.bayes.model.positions import for_file
from workbench.drawing.layout import Point

_KEYWORDS = "net|node|potential|class|discrete|continuous|decision|utility|function|instance"
SPELLING = Spelling(
    node=rf"(?!({_KEYWORDS}|data|states|experience)\Z)[A-Za-z_][A-Za-z0-9_]*",
    state=r'(?!.*["\\])[ -~]+',
    text=r'[^"\\\x00-\x1f]*',
)

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_CODE = re.compile(rf'((?:[^"%]++|{_STRING})++|".*)|%[^\n]*', re.DOTALL)
_BLOCK = re.compile(rf'([^{{}}"]*+)\{{((?:[^{{}}"]++|{_STRING})*+)\}}\s*+', re.DOTALL)
_ATTRIBUTE = re.compile(rf'(\w++)\s*+=\s*+((?:[^;"]++|{_STRING})*+)', re.DOTALL)
_QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*+)"', re.DOTALL)
_CLASS = re.compile(
    rf'class\s++\w++\s*+\{{(?:\s*+\w++\s*+=(?:[^;"]++|{_STRING})*+;)*+\s*+', re.DOTALL
)
_BARE_STATES = re.compile(r'states = \(([^"\n]*) \);')
"""pyAgrum quotes no state, even one such as ``[0;5[`` or ``5%``."""
_STATE_TEXT = re.compile(r'HR_State_\d+\s*=\s*"[^"]')
_TABLE_EXTRAS = {
    "model_data": "expressions behind the tables",
    "experience": "counts of experience",
}


def read(text: str, draft: Draft) -> None:
    draft.note = note_in(text, "%")
    if '"aGrUM' in text[:1000]:
        text = _BARE_STATES.sub(_with_quotes, text)
    text = draft.text = ("".join(_CODE.findall(text)) if "%" in text else text).rstrip()
    at = len(text) - len(text.lstrip())
    if wrapper := _CLASS.match(text, at):
        at, text = wrapper.end(), text.removesuffix("}")
    end, spaced = len(text), list[Variable]()
    while at < end:
        block = _BLOCK.match(text, at)
        head = _words(block[1].replace("|", " ")) if block else []
        if not block or not (len(head) > 1 or head == ["net"]) or head[0] == "class":
            raise Malformed("expected a whole net, node or potential block.", at)
        if head[0] == "potential":
            family = _family(head[1:], spaced, at) if spaced else head[1:]
            _tabulate(draft, family[0], tuple(family[1:]), block[2], at)
        elif head[0] != "net":
            _declare(draft, head, block[2], at)
            if head[0] == "node" and len(head) > 2:
                spaced = draft.variables
        elif described := block[2].partition("HR_Desc")[2]:
            draft.description = "".join(_texts(described.partition("\n")[0])[:1])
        at = block.end()
    flipped = _upside_down({each.name: each.position for each in draft.variables if each.position})
    for variable in draft.variables:
        variable.position = flipped.get(variable.name)


def _family(words: list[str], variables: list[Variable], at: int) -> list[str]:
    """The names that these words spell, where some hold a space."""
    names = {variable.name for variable in variables}
    ways: list[list[list[str]]] = [[[]]]
    for end in range(1, len(words) + 1):
        last = {start: " ".join(words[start:end]) for start in range(end)}
        ways.append([[*way, n] for i, n in last.items() if n in names for way in ways[i]][:2])
    if len(ways[-1]) > 1:
        reason = f"spaces in names let {' '.join(words)!r} be read in two ways. Use BIF for it."
        raise Malformed(reason, at)
    return ways[-1][0] if ways[-1] else words


def _with_quotes(found: re.Match[str]) -> str:
    states = '" "'.join(found[1].replace("\\", "\\\\").split())
    return f'states = ("{states}");'


def _upside_down(places: Mapping[str, Point]) -> dict[str, Point]:
    """Hugin's y runs upwards. Mirrored within their own bounds, twice gives the same numbers."""
    heights = [y for _, y in places.values()] or [0]
    level = min(heights) + max(heights)
    return {name: (x, level - y) for name, (x, y) in places.items()}


def _declare(draft: Draft, head: list[str], body: str, at: int) -> None:
    *words, name = head
    if words[0] == "node":  # bnlearn and pyAgrum write a name as it is, spaces included.
        words, name = words[:1], " ".join(head[1:])
    if words[0] == "instance":
        words, name = words[:1], head[1].rstrip(":")
    plain = words in (["node"], ["discrete", "node"])
    kind = CHANCE if plain else " ".join(word for word in words if word not in ("node", "discrete"))
    given = dict(_ATTRIBUTE.findall(body))
    listed, subtype = given.get("states", ""), given.get("subtype", "").strip()
    states = _texts(listed) if '"' in listed else _words(listed)
    values = _words(given["state_values"]) if "state_values" in given else []
    if not any(states):  # Hugin leaves the labels of numbered, interval and boolean states empty.
        spans = [f"{low} - {high}" for low, high in pairwise(values)]
        named = {"boolean": ["false", "true"], "interval": spans}
        states = named.get(subtype, values) or [f"state{n}" for n in range(len(states))]
    elif values and subtype != "interval" and states != values:
        draft.drop("numbers attached to the states", name)
    variable = Variable(name, tuple(states), at, kind, "".join(_texts(given.get("label", ""))))
    if "position" in given:
        variable.position = point(given["position"])
    if "HR_Desc" in given:
        variable.comment = "".join(_texts(given["HR_Desc"]))
    if subtype == "interval" and values:
        variable.bins = intervals.between(values, name, len(states), at)
    if "HR_State_" in body and _STATE_TEXT.search(body):
        draft.drop("comments on the states", name)
    draft.variables.append(variable)


def _tabulate(draft: Draft, name: str, parents: tuple[str, ...], body: str, at: int) -> None:
    key, _, data = body.partition("=")
    alone = key.strip() == "data" and "=" not in data  # As a rule, and then quick to find.
    given = {"data": data.partition(";")[0]} if alone else dict(_ATTRIBUTE.findall(body))
    cells = _unbracketed(given["data"]) if "data" in given else partial(_unfilled, body)
    draft.tables.append(Table(name, parents, cells, at))
    for key in given:
        if key in _TABLE_EXTRAS:
            draft.drop(_TABLE_EXTRAS[key], name)


def _unfilled(body: str, axes: list[States]) -> Cells:
    if body.strip():
        raise Malformed("has no data. If it is an expression, have Hugin generate the numbers.")
    return [0.0] * math.prod(map(len, axes))


def _texts(value: str) -> list[str]:
    texts = _QUOTED.findall(value)
    if "\\" not in value:
        return texts
    return [re.sub(r'\\(["\\n])', lambda m: m[1].replace("n", "\n"), text) for text in texts]


def _unbracketed(value: str) -> str:
    return value.replace("(", " ").replace(")", " ")


def _words(value: str) -> list[str]:
    return _unbracketed(value).split()


def write(net: Network, note: str) -> str:
    lines = ["net", "{", "    node_size = (100 40);", "}", f"% {NOTE} {note}"]
    places = _upside_down(for_file(net.diagram))
    for node, (x, y) in zip(net.diagram.values(), places.values(), strict=True):
        states = " ".join(f'"{state}"' for state in node.states)
        word = "node" if node.kind == CHANCE else node.kind
        lines += ["", f"{word} {node.name}", "{", f'    label = "{node.label}";']
        lines += [f'    HR_Desc = "{node.comment}";'] if node.comment else []
        lines += [f"    position = ({x} {y});"]
        lines += [f"    states = ({states});"] if node.kind != UTILITY else []
        if edges := intervals.edges_of(intervals.bins_of(node)):
            # pyAgrum refuses a file with Hugin's word for infinity.
            values = " ".join(map(repr, edges)).replace("inf", f"{FAR:.1e}")
            lines += ["    subtype = interval;", f"    state_values = ({values});"]
        lines.append("}")
    for node in net.diagram.values():
        given = f" | {' '.join(node.parents)}" if node.parents else ""
        data = [f"    data = {nested(node)};"] if node.kind != DECISION else []
        lines += ["", f"potential ({node.name}{given})", "{", *data, "}"]
    return "\n".join([*lines, ""])
