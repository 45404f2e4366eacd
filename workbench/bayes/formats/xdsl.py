"""GeNIe's XDSL. Deterministic and noisy-MAX nodes are read as the full tables that they imply."""

import math
from functools import partial
from html import escape

import numpy as np
from lxml import etree

from workbench.bayes.formats import intervals
from workbench.bayes.formats.decision_nodes import parents_first
from workbench.bayes.formats.names import NOTE, Spelling
from workbench.bayes.formats.parsed_nodes import (
    CHANCE,
    Cells,
    Draft,
    Malformed,
    States,
    Table,
    Variable,
    certain,
    counted,
    numbers,
    point,
    rows,
)
from workbench.bayes.formats.xmlbif import XML_TEXT
from workbench.bayes.model.network import Network
from workbench.bayes.model.node import DECISION, UTILITY
from workbench.bayes.model.positions import for_file
from workbench.core import reading

_IDENTIFIER = r"[^\W\d_]\w*"
SPELLING = Spelling(node=_IDENTIFIER, state=_IDENTIFIER, text=XML_TEXT)

_LOOK = (
    '  <interior color="e5f6f7" /><outline color="000080" />'
    '<font color="000000" name="Arial" size="8" />'
)

_NOT_KEPT = {
    "cases": "saved cases",
    "observationcost": "costs of observation",
    "submodel": "submodels around nodes",
    "textbox": "text boxes",
    "arccomment": "comments on arcs",
}
_COLOURED = etree.XPath("boolean(node/interior[@color != 'e5f6f7'])")

Words = dict[str, list[str]]


def read(root: etree._Element, draft: Draft) -> None:
    genie = next(root.iter("genie"), None)
    by_agrum = genie is not None and "agrum" in genie.get("app", "").lower()
    for part in root:
        if part.tag == "nodes":
            for element in part:
                if element.tag != "mau":
                    _declare(draft, element, by_agrum)
            _weigh(draft, part.findall("mau"))
        elif part.tag == "properties":
            given = {each.get("id"): each.text or "" for each in part}
            draft.note = given.pop(NOTE, "")
            if given:
                draft.drop("properties of the network")
    if genie is not None:
        _describe(draft, genie)
    for tag in dict.fromkeys(element.tag for element in root.iter(*_NOT_KEPT)):
        draft.drop(_NOT_KEPT[tag])
    if by_agrum and any(len(table.parents) > 1 for table in draft.tables):
        what = "aGrUM wrote this file, so its tables are read with the first parent fastest."
        reading.note("guessed", what)


def _declare(draft: Draft, element: etree._Element, by_agrum: bool) -> None:
    name, tag, at = element.get("id", ""), element.tag, element.sourceline
    states, words, cells, labelled = [], {}, "", False
    for child in element:
        if (key := child.tag) == "state":
            states.append(child.get("id", ""))
            labelled = labelled or bool(child.get("label"))
        elif key in ("probabilities", "utilities"):
            cells = child.text or ""
        else:
            words[key] = (child.text or "").split()
    kind = "temporal" if element.get("dynamic") else CHANCE if tag in _CHANCE_TAGS else tag
    draft.variables.append(variable := Variable(name, tuple(states), at, kind))
    if "intervals" in words:
        variable.bins = intervals.between(words["intervals"], name, len(states), at)
    if labelled:
        draft.drop("labels of the states", name)
    if "diagtype" in element.attrib:
        draft.drop("roles in diagnosis", name)
    if "property" in words:
        draft.drop("properties", name)
    table = Table(name, tuple(words.get("parents", ())), cells, at)
    if tag in _IMPLIED:
        table.cells = partial(_IMPLIED[tag], words)
    elif by_agrum and len(table.parents) > 1:
        table.cells = partial(_first_parent_fastest, cells)
    draft.tables.append(table)


def _weigh(draft: Draft, sums: list[etree._Element]) -> None:
    """Multiply each utility by its weight in the multi-attribute nodes that add them up."""
    weights: dict[str, float] = {}
    for element in reversed(sums):  # Parents come first in the file.
        name, parts = element.get("id", ""), element.findtext("parents", "").split()
        given = element.findtext("weights", "").split()
        if len(given) != len(parts) or element.find("expressions") is not None:
            reason = f"the utility {name} is not a plain weighted sum. Give it one weight a parent."
            raise Malformed(reason, element.sourceline)
        for part, weight in zip(parts, numbers(given), strict=True):
            weights[part] = weights.get(part, 0) + weight * weights.get(name, 1)
        reading.note("changed", f"The weights of {name} were multiplied into its utilities.")
    for table in draft.tables if sums else ():
        if table.node in weights and isinstance(table.cells, str):
            table.cells = (numbers(table.cells.split()) * weights[table.node]).tolist()


def _describe(draft: Draft, genie: etree._Element) -> None:
    """Add what only the editor's part of the file says."""
    variables = {variable.name: variable for variable in draft.variables}
    for shown in genie.iter("name", "position", "comment"):
        owner, tag, text = shown.getparent(), shown.tag, shown.text or ""
        if owner is genie:
            draft.description = text if tag == "comment" else draft.description
        elif (variable := variables.get(owner.get("id"))) and owner.tag == "node":
            if tag == "name":
                variable.label = text
            elif tag == "position":
                variable.position = point(text)
            else:
                variable.comment = text
    if not draft.note and _COLOURED(genie):
        draft.drop("colours of the nodes")


def _first_parent_fastest(text: str, axes: list[States]) -> Cells:
    *parents, own = map(len, axes)
    words = np.array(counted(text.split(), math.prod(parents) * own), object)
    return " ".join(np.moveaxis(words.reshape(*parents[::-1], own).T, 0, -1).ravel().tolist())


def _deterministic(words: Words, axes: list[States]) -> Cells:
    results = words.get("resultingstates", [])
    if len(results) != math.prod(map(len, axes[:-1])) or not set(results) <= set(axes[-1]):
        raise Malformed("does not name one of the node's states for each row.")
    return certain(map(axes[-1].index, results), len(axes[-1]))


def _noisy_max(words: Words, axes: list[States]) -> Cells:
    """Each parent, and the leak, proposes a state by itself; the first in the node's order wins.

    The parameters hold a row for each state of each parent, strongest first, and one for the leak.
    """
    *parents, own = map(len, axes)
    strengths = numbers(counted(words.get("strengths", []), sum(parents)))
    parameters = counted(words.get("parameters", []), (sum(parents) + 1) * own)
    proposals = numbers(parameters).reshape(-1, own)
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
    return abs(np.diff(combined, append=0)).ravel().tolist()


_IMPLIED = {"deterministic": _deterministic, "noisymax": _noisy_max}
_CHANCE_TAGS = {"cpt", *_IMPLIED}


def write(net: Network, note: str) -> str:
    lines = ['<?xml version="1.0" encoding="UTF-8"?>']
    lines.append(f'<smile version="1.0" id="{net.name}" numsamples="10000">')
    lines.append(f'<properties><property id="{NOTE}">{escape(note, False)}</property></properties>')
    lines.append("<nodes>")
    for node in parents_first(net):
        tag = "cpt" if node.kind == CHANCE else node.kind
        lines.append(f'<{tag} id="{node.name}">')
        lines += [f'  <state id="{s}" />' for s in node.states if node.kind != UTILITY]
        lines += [f"  <parents>{' '.join(node.parents)}</parents>"] if node.parents else []
        if node.kind != DECISION:
            table = "utilities" if node.kind == UTILITY else "probabilities"
            lines.append(f"  <{table}>{' '.join(rows(node))}</{table}>")
        lines.append(f"</{tag}>")
    lines += ["</nodes>", "<extensions>", f'<genie version="1.0" app="{NOTE}" name="{net.name}">']
    for node, (x, y) in zip(net.diagram.values(), for_file(net.diagram).values(), strict=True):
        lines += [f'<node id="{node.name}">', f"  <name>{escape(node.title, False)}</name>", _LOOK]
        lines.append(f"  <position>{x} {y} {x + 110} {y + 50}</position>")
        lines += [f"  <comment>{escape(node.comment, False)}</comment>"] if node.comment else []
        lines.append("</node>")
    return "\n".join([*lines, "</genie>", "</extensions>", "</smile>", ""])
