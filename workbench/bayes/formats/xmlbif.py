"""XMLBIF (Cozman, version 0.3), as JavaBayes, Weka and AIspace write it."""

from collections import defaultdict
from html import escape

from lxml import etree

from workbench.bayes.formats.names import NOTE, Spelling
from workbench.bayes.formats.parsed_nodes import Draft, Table, Variable, grid, numbers, rows
from workbench.bayes.model.network import Network

XML_TEXT = r"(?!\s)(?!.*\s\Z)(?!.*  )[^\x00-\x1f\ufffe\uffff]+"
SPELLING = Spelling(node=XML_TEXT, state=XML_TEXT, text=XML_TEXT)


def read(root: etree._Element) -> Draft:
    draft = Draft()
    for element in root.iterfind("*/*"):
        tag = _tag(element)
        if tag == "VARIABLE":
            _declare(draft, element)
        elif tag == "DEFINITION":
            draft.tables.append(_table(element))
        elif tag == "PROPERTY":
            draft.note = _properties([element.text or ""]).get(NOTE, draft.note)
    return draft


def _tag(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2].upper()


def _texts(element: etree._Element) -> dict[str, list[str]]:
    """The texts of the children, by tag."""
    texts = defaultdict(list)
    for child in element:
        texts[_tag(child)].append((child.text or "").strip())
    return texts


def _properties(texts: list[str]) -> dict[str, str]:
    return {key.strip(): value.strip() for key, _, value in (text.partition("=") for text in texts)}


def _declare(draft: Draft, element: etree._Element) -> None:
    texts = _texts(element)
    name, kind = "".join(texts["NAME"]), element.get("TYPE", element.get("type", "nature")).lower()
    if kind not in ("nature", "chance", "discrete"):
        draft.refuse(kind, name)
    states, given = tuple(texts["OUTCOME"]), _properties(texts["PROPERTY"])
    label, comment = given.get("label", ""), given.get("comment", "")
    draft.variables.append(Variable(name, states, lambda: element.sourceline, label, comment))


def _table(element: etree._Element) -> Table:
    texts = _texts(element)
    words = " ".join(texts["TABLE"]).split()
    node, parents = "".join(texts["FOR"]), tuple(texts["GIVEN"])
    return Table(node, parents, lambda _: numbers(words), lambda: element.sourceline)


def write(net: Network, note: str) -> str:
    def elements(tag: str, *texts: str) -> list[str]:
        return [f"  <{tag}>{escape(text, quote=False)}</{tag}>" for text in texts]

    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<BIF VERSION="0.3">', "<NETWORK>"]
    lines += elements("NAME", net.name) + elements("PROPERTY", f"{NOTE} = {note}")
    for node, place in zip(net.nodes.values(), grid(net), strict=True):
        given = {"position": place, "label": node.label, "comment": node.comment}
        lines += ['<VARIABLE TYPE="nature">', *elements("NAME", node.name)]
        lines += elements("OUTCOME", *node.states)
        lines += elements("PROPERTY", *(f"{key} = {text}" for key, text in given.items() if text))
        lines.append("</VARIABLE>")
    for node in net.nodes.values():
        lines += ["<DEFINITION>", *elements("FOR", node.name), *elements("GIVEN", *node.parents)]
        lines += [*elements("TABLE", " ".join(rows(node))), "</DEFINITION>"]
    return "\n".join([*lines, "</NETWORK>", "</BIF>", ""])
