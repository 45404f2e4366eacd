"""Hugin's NET language, as Hugin, SamIam and bnlearn write it."""

import math
import re
from functools import partial
from itertools import pairwise

import numpy as np

from workbench.bayes.formats.names import NOTE, Spelling
from workbench.bayes.formats.parsed_nodes import (
    Draft,
    Line,
    Malformed,
    States,
    Table,
    Variable,
    grid,
    line_at,
    numbers,
    rows,
)
from workbench.bayes.model.network import Floats, Network, Node

_KEYWORDS = "net|node|potential|class|discrete|continuous|decision|utility|function|instance"
SPELLING = Spelling(
    node=rf"(?!({_KEYWORDS}|data|states|experience)\Z)[A-Za-z_][A-Za-z0-9_]*",
    state=r'(?!.*["\\])[ -~]+',
    text=r'[^"\\\x00-\x1f]*',
)

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_CODE = re.compile(rf'((?:[^"%]++|{_STRING})++|".*)|%[^\n]*', re.DOTALL)
_BLOCK = re.compile(rf'([^{{}}"]*+)\{{((?:[^{{}}"]++|{_STRING})*+)\}}\s*+', re.DOTALL)
_ATTRIBUTE = re.compile(rf'\s*+([^=;"\s]*+)\s*+=?\s*+((?:[^;"]++|{_STRING})*+);?', re.DOTALL)
_STRINGS = re.compile(_STRING, re.DOTALL)
_CLASS = re.compile(
    rf'class\s++\w++\s*+\{{(?:\s*+\w++\s*+=(?:[^;"]++|{_STRING})*+;)*+\s*+', re.DOTALL
)


def read(text: str) -> Draft:
    note = re.search(rf"% {NOTE} (.*)", text)
    draft = Draft(note=note[1] if note else "")
    text = "".join(_CODE.findall(text)).rstrip()
    at = len(text) - len(text.lstrip())
    if wrapper := _CLASS.match(text, at):
        at, text = wrapper.end(), text.removesuffix("}")
    while at < len(text):
        line = line_at(text, at)
        block = _BLOCK.match(text, at)
        head = re.findall(r"[^\s()|]+", block[1]) if block else []
        if not block or head[:1] == ["class"] or not (len(head) > 1 or head == ["net"]):
            raise Malformed("expected a whole net, node or potential block.", line())
        if head[0] == "potential":
            values = partial(_values, block[2])
            draft.tables.append(Table(head[1], tuple(head[2:]), values, line))
        elif head[:-1] in (["node"], ["discrete", "node"]):
            draft.variables.append(_variable(head[-1], dict(_ATTRIBUTE.findall(block[2])), line))
        elif head[0] == "instance":
            draft.refuse("instance", head[1].rstrip(":"))
        elif head[0] != "net":
            draft.refuse(" ".join(word for word in head[:-1] if word != "node"), head[-1])
        at = block.end()
    return draft


def _variable(name: str, attributes: dict[str, str], line: Line) -> Variable:
    states = _texts(attributes.get("states", ""))
    values, subtype = (
        _words(attributes.get("state_values", "")),
        attributes.get("subtype", "").strip(),
    )
    if not any(states):  # Hugin leaves the labels of numbered, interval and boolean states empty.
        if subtype == "interval":
            values = [f"{low} - {high}" for low, high in pairwise(values)]
        states = ["false", "true"] if subtype == "boolean" else values or states
    label, comment = ("".join(_texts(attributes.get(key, ""))) for key in ("label", "HR_Desc"))
    return Variable(name, tuple(states), line, "" if label == name else label, comment)


def _texts(value: str) -> list[str]:
    texts = [text[1:-1] for text in _STRINGS.findall(value)]
    if "\\" not in value:
        return texts
    return [re.sub(r'\\(["\\n])', lambda m: m[1].replace("n", "\n"), text) for text in texts]


def _words(value: str) -> list[str]:
    return value.replace("(", " ").replace(")", " ").split()


def _values(body: str, axes: list[States]) -> Floats:
    attributes = dict(_ATTRIBUTE.findall(body))
    if "data" in attributes:
        return numbers(_words(attributes["data"]))
    if body.strip():
        raise Malformed("has no data. If it is an expression, have Hugin generate the numbers.")
    return np.full(math.prod(map(len, axes)), 1 / len(axes[-1]))


def write(net: Network, note: str) -> str:
    lines = ["net", "{", "    node_size = (100 40);", "}", f"% {NOTE} {note}"]
    for node, (x, y) in zip(net.nodes.values(), grid(net), strict=True):
        states = " ".join(f'"{state}"' for state in node.states)
        lines += ["", f"node {node.name}", "{", f'    label = "{node.label}";']
        lines += [f'    HR_Desc = "{node.comment}";'] if node.comment else []
        lines += [f"    position = ({x} {y});", f"    states = ({states});", "}"]
    for node in net.nodes.values():
        given = f" | {' '.join(node.parents)}" if node.parents else ""
        lines += ["", f"potential ({node.name}{given})", "{", f"    data = {_nested(node)};", "}"]
    return "\n".join([*lines, ""])


def _nested(node: Node) -> str:
    """The table with a pair of parentheses for each axis."""
    parts = [f"({row})" for row in rows(node)]
    for size in reversed(node.cpt.shape[:-1]):
        groups = (parts[start : start + size] for start in range(0, len(parts), size))
        parts = ["(" + "\n        ".join(group) + ")" for group in groups]
    return parts[0]
