"""XMLBIF (Cozman, version 0.3), as JavaBayes, Weka, AIspace, pgmpy and pyAgrum write it."""

from html import escape

from lxml import etree

from workbench.bayes.formats.names import NOTE, Spelling
from workbench.bayes.formats.parsed_nodes import CHANCE, Draft, Table, Variable, point, rows
from workbench.bayes.model.network import Network
from workbench.bayes.model.positions import for_file

XML_TEXT = r"(?!\s)(?!.*\s\Z)(?!.*  )[^\x00-\x1f\ufffe\uffff]+"
SPELLING = Spelling(node=XML_TEXT, state=XML_TEXT, text=XML_TEXT)

_KINDS = dict.fromkeys(("nature", "discrete"), CHANCE)
_REDUNDANT = ("fast", "weight", "software", "")
"""Properties in which pyAgrum and pgmpy say nothing that the elements do not."""


def read(root: etree._Element, draft: Draft) -> None:
    if root.tag != "BIF":
        for element in root.iter("{*}*"):
            element.tag = etree.QName(element).localname.upper()
    for network in root:
        for element in network:
            tag = element.tag
            if tag == "VARIABLE":
                _declare(draft, element)
            elif tag == "DEFINITION":
                draft.tables.append(_table(element))
            elif tag == "PROPERTY":
                key, value = _property(element.text or "")
                if key == NOTE:
                    draft.note = value
                elif not key.startswith("software"):
                    draft.drop("properties of the network")


def _property(text: str) -> tuple[str, str]:
    key, _, value = text.partition("=")
    return key.strip(), value.strip()


def _declare(draft: Draft, element: etree._Element) -> None:
    kind = (element.get("TYPE") or element.get("type", "nature")).lower()
    variable = Variable("", (), element.sourceline, _KINDS.get(kind, kind))
    states, others = [], False
    for child in element:
        tag, text = child.tag, child.text or ""
        if tag == "OUTCOME":
            states.append(text.strip())
        elif tag == "NAME":
            variable.name = text.strip()
        elif tag == "PROPERTY":
            key, value = _property(text)
            if key == "position":
                variable.position = point(value)
            elif key == "label":
                variable.label = value
            elif key in ("comment", "description"):
                variable.comment = "" if key != "comment" and value == variable.name else value
            elif key not in (*_REDUNDANT, variable.name):
                others = True
    variable.states = tuple(states)
    draft.variables.append(variable)
    if others:
        draft.drop("properties", variable.name)


def _table(element: etree._Element) -> Table:
    node, parents, cells = "", [], ""
    for child in element:
        tag, text = child.tag, child.text or ""
        if tag == "GIVEN":
            parents.append(text.strip())
        elif tag == "FOR":
            node = text.strip()
        elif tag == "TABLE":
            cells += f" {text}"
    return Table(node, tuple(parents), cells, element.sourceline)


def write(net: Network, note: str) -> str:
    def elements(tag: str, *texts: str) -> list[str]:
        return [f"  <{tag}>{escape(text, quote=False)}</{tag}>" for text in texts]

    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<BIF VERSION="0.3">', "<NETWORK>"]
    lines += elements("NAME", net.name) + elements("PROPERTY", f"{NOTE} = {note}")
    for node, place in zip(net.diagram.values(), for_file(net.diagram).values(), strict=True):
        given = {"position": place, "label": node.label, "comment": node.comment}
        kind = "nature" if node.kind == CHANCE else node.kind
        lines += [f'<VARIABLE TYPE="{kind}">', *elements("NAME", node.name)]
        lines += elements("OUTCOME", *node.states)
        lines += elements("PROPERTY", *(f"{key} = {text}" for key, text in given.items() if text))
        lines.append("</VARIABLE>")
    for node in net.diagram.values():
        lines += ["<DEFINITION>", *elements("FOR", node.name), *elements("GIVEN", *node.parents)]
        lines += elements("TABLE", " ".join(rows(node))) if node.cpt.size else []
        lines.append("</DEFINITION>")
    return "\n".join([*lines, "</NETWORK>", "</BIF>", ""])
