"""GeNIe's XDSL. Deterministic and noisy-MAX nodes are read as the full tables that they imply."""

import math
from functools import partial
from html import escape

import numpy as np
from lxml import etree

from workbench.bayes.formats.names import NOTE, Spelling
from workbench.bayes.formats.parsed_nodes import (
    Draft,
    Malformed,
    States,
    Table,
    Variable,
    counted,
    grid,
    numbers,
    rows,
)
from workbench.bayes.formats.xmlbif import XML_TEXT
from workbench.bayes.model.network import Floats, Network

_IDENTIFIER = r"[^\W\d_]\w*"
SPELLING = Spelling(node=_IDENTIFIER, state=_IDENTIFIER, text=XML_TEXT)

_LOOK = (
    '  <interior color="e5f6f7" /><outline color="000080" />'
    '<font color="000000" name="Arial" size="8" />'
)

Words = dict[str, list[str]]


def read(root: etree._Element) -> Draft:
    draft = Draft(note=root.findtext(f"properties/property[@id='{NOTE}']", ""))
    shown = {node.get("id"): node for node in root.iter("node")}
    for element in root.iterfind("nodes/*"):
        name = element.get("id", "")
        if element.get("dynamic"):
            draft.refuse("temporal", name)
        elif element.tag in _KINDS:
            _declare(draft, name, element, shown.get(name, ()))
        else:
            draft.refuse(element.tag, name)
    return draft


def _declare(draft: Draft, name: str, element: etree._Element, shown: etree._Element) -> None:
    def line() -> int | None:
        return element.sourceline

    states, words = [], {}
    for child in element:
        if child.tag == "state":
            states.append(child.get("id", ""))
        else:
            words[child.tag] = (child.text or "").split()
    texts = {child.tag: child.text or "" for child in shown}
    label = "" if texts.get("name", name) == name else texts["name"]
    draft.variables.append(Variable(name, tuple(states), line, label, texts.get("comment", "")))
    parents = tuple(words.get("parents", ()))
    draft.tables.append(Table(name, parents, partial(_KINDS[element.tag], words), line))


def _plain(words: Words, axes: list[States]) -> Floats:
    return numbers(words.get("probabilities", []))


def _deterministic(words: Words, axes: list[States]) -> Floats:
    results = words.get("resultingstates", [])
    if len(results) != math.prod(map(len, axes[:-1])) or not set(results) <= set(axes[-1]):
        raise Malformed("does not name one of the node's states for each row.")
    return np.equal.outer(np.array(results), np.array(axes[-1])).astype(float)


def _noisy_max(words: Words, axes: list[States]) -> Floats:
    """Each parent, and the leak, proposes a state by itself; the first in the node's order wins.

    The parameters hold a row for each state of each parent, strongest first, and one for the leak.
    """
    *parents, own = map(len, axes)
    strengths = counted(numbers(words.get("strengths", [])), sum(parents))
    proposals = counted(numbers(words.get("parameters", [])), (sum(parents) + 1) * own).reshape(
        -1, own
    )
    if not ((proposals >= 0) & (proposals <= 1)).all():
        raise Malformed("has parameters outside 0 to 1.")
    no_earlier = proposals[:, ::-1].cumsum(axis=1)[:, ::-1]
    combined, start = no_earlier[-1], 0
    for size in parents:
        order = strengths[start : start + size]
        if sorted(order) != list(range(size)):
            raise Malformed("has strengths that do not put each parent's states in an order.")
        combined = combined[..., None, :] * no_earlier[start + order.argsort()]
        start += size
    return abs(np.diff(combined, append=0))


_KINDS = {"cpt": _plain, "deterministic": _deterministic, "noisymax": _noisy_max}


def write(net: Network, note: str) -> str:
    lines = ['<?xml version="1.0" encoding="UTF-8"?>']
    lines.append(f'<smile version="1.0" id="{net.name}" numsamples="10000">')
    lines.append(f'<properties><property id="{NOTE}">{escape(note, False)}</property></properties>')
    lines.append("<nodes>")
    for node in map(net.node, _parents_first(net)):
        lines += [f'<cpt id="{node.name}">', *(f'  <state id="{s}" />' for s in node.states)]
        lines += [f"  <parents>{' '.join(node.parents)}</parents>"] if node.parents else []
        lines += [f"  <probabilities>{' '.join(rows(node))}</probabilities>", "</cpt>"]
    lines += ["</nodes>", "<extensions>", f'<genie version="1.0" app="{NOTE}" name="{net.name}">']
    for node, (x, y) in zip(net.nodes.values(), grid(net), strict=True):
        lines += [f'<node id="{node.name}">', f"  <name>{escape(node.title, False)}</name>", _LOOK]
        lines.append(f"  <position>{x} {y} {x + 110} {y + 50}</position>")
        lines += [f"  <comment>{escape(node.comment, False)}</comment>"] if node.comment else []
        lines.append("</node>")
    return "\n".join([*lines, "</genie>", "</extensions>", "</smile>", ""])


def _parents_first(net: Network) -> tuple[str, ...]:
    """GeNIe needs that order. The network's own is kept if it is one."""
    place = {name: number for number, name in enumerate(net.nodes)}
    return tuple(place) if all(place[a] < place[b] for a, b in net.arcs) else net.order
