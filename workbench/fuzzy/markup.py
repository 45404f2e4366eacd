"""The small markup inside a ``fuzzyLabel``.

It is meant to be XML, but published files hold raw angle brackets in values, values without quotes
and any letter case, which an XML parser refuses.

>>> parse_label('<fuzzyOWL2><Concept type=weighted base="<urn:x:Tall>"/></fuzzyOWL2>').attributes
{'type': 'weighted', 'base': '<urn:x:Tall>'}
"""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field
from xml.sax.saxutils import unescape

from workbench.core.errors import WorkbenchError

_VALUE = r"""(?:"[^"]*+"|'[^']*+'|[^\s"'<>/]++)"""
_ATTRIBUTE = re.compile(rf"([\w:.-]++)\s*+=\s*+({_VALUE})")
_PIECE = re.compile(
    rf"""<[?!][^<>]*+>
    |<(?P<closing>/)?(?:\w++:)?(?P<tag>[A-Za-z0-9]++)
        (?P<attributes>(?:\s*+[\w:.-]++\s*+=\s*+{_VALUE})*+)\s*+(?P<empty>/)?\s*+>
    |(?P<text>[^<]++|<\w++:[^\s<>]++>)
    |(?P<stray><)""",
    re.VERBOSE,
)


@dataclass
class Element:
    """Tags and attribute names are in lower case."""

    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list[Element] = field(default_factory=list)
    text: str = ""

    def __getitem__(self, name: str) -> str:
        if not self.attributes.get(name):
            raise WorkbenchError(f"The label's {self.tag} element lacks the attribute {name!r}.")
        return self.attributes[name]

    def number(self, name: str) -> float:
        return to_number(self[name], name)

    def texts(self, tag: str) -> list[str]:
        """The texts of a list such as ``<Names><Name>A</Name></Names>``."""
        lists = (child for child in self.children if child.tag == tag)
        return [item.text.strip() for items in lists for item in items.children]


def to_number(text: str, name: str) -> float:
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise WorkbenchError(f"The label's {name} should be a number, not {text!r}.")


def parse_label(text: str) -> Element:
    """The element inside ``<fuzzyOwl2>``."""
    document = Element("")
    open_elements = [document]
    for piece in _PIECE.finditer(text):
        if piece["stray"]:
            near = text[piece.start() : piece.start() + 40]
            raise WorkbenchError(f"The label has a broken tag at {near!r}.")
        if piece["text"]:
            open_elements[-1].text += _plain(piece["text"])
        elif piece["closing"]:
            if open_elements.pop().tag != piece["tag"].lower():
                raise WorkbenchError(f"The label closes {piece['tag']!r}, which is not open.")
        elif piece["tag"]:
            attributes = {
                name.lower(): _plain(value[1:-1] if value[0] in "\"'" else value).strip()
                for name, value in _ATTRIBUTE.findall(piece["attributes"])
            }
            element = Element(piece["tag"].lower(), attributes)
            open_elements[-1].children.append(element)
            if not piece["empty"]:
                open_elements.append(element)
    roots = [root for root in document.children if root.tag == "fuzzyowl2" and root.children]
    if not roots:
        raise WorkbenchError("The label is not a fuzzyOwl2 element with something inside it.")
    return next((c for c in roots[0].children if c.tag != "fuzzylogic"), roots[0].children[0])


def _plain(text: str) -> str:
    return unescape(text, {"&quot;": '"', "&apos;": "'"})
