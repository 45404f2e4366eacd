"""The things that a graph is drawn from, and the SVG of each."""

from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import Literal
from unicodedata import east_asian_width

from workbench.core.files import NOT_XML
from workbench.drawing.layout import Point

Tone = Literal["plain", "target", "observed", "forced", "muted", "selected", "added", "warning"]
Shape = Literal["box", "rounded", "square", "pointed", "dot"]

_PAD, _TITLE, _ROW, _LINE, _DOT = 10, 28, 22, 17, 7
_BAR_BOX, _WIDEST = 176, 250
TITLE_SCALE = 1.08


@dataclass(frozen=True)
class Bar:
    """A share of 1 inside a node, with a tick where its ``baseline`` was."""

    label: str
    value: float
    baseline: float | None = None
    marked: bool = False


@dataclass(frozen=True)
class GraphNode:
    """A box with a title, lines of text and bars; or a dot with text ``above`` and ``lines`` below.

    ``note`` is a last line that takes no part in sizing, so that changing it moves nothing; give
    ``""`` to keep its room. A graph whose nodes all have a ``position`` is drawn as placed.
    """

    id: str
    title: str = ""
    lines: tuple[str, ...] = ()
    bars: tuple[Bar, ...] = ()
    note: str | None = None
    tone: Tone = "plain"
    shape: Shape = "box"
    above: tuple[str, ...] = ()
    tooltip: str = ""
    position: Point | None = None


@dataclass(frozen=True)
class GraphEdge:
    source: str
    target: str
    tone: Tone = "plain"
    width: float = 1.4
    arrow: bool = True
    label: str = ""
    tooltip: str = ""


def text(value: str) -> str:
    """A user's text, safe in SVG content and attributes."""
    return escape(NOT_XML.sub("\ufffd", value))


@lru_cache(maxsize=8192)
def text_width(words: str) -> float:
    """Generous, since the font is the viewer's."""
    return sum(map(_letter_width, words))


def _letter_width(letter: str) -> float:
    if east_asian_width(letter) in "WF":
        return 13.5
    return 4.2 if letter in " .,:;'ijlft" else 9.2 if letter.isupper() else 7.3


def _fit(words: str, room: float) -> str:
    if text_width(words) > room:
        words = words[: int(room / 4)]
        while words and text_width(words + "…") > room:
            words = words[:-1]
        words += "…"
    return text(words)


def size(node: GraphNode) -> Point:
    """The room that a node needs."""
    widths = [text_width(node.title) * TITLE_SCALE, *map(text_width, node.lines + node.above)]
    widths += [text_width(bar.label) + 62 for bar in node.bars]
    width = min(max(widths) + 2 * _PAD + 2, _WIDEST)
    if node.shape == "dot":
        return max(width - _PAD, 2 * _DOT), 2 * (
            _DOT + _LINE * max(len(node.above), len(node.lines))
        )
    body = _LINE * (len(node.lines) + (node.note is not None)) + _ROW * len(node.bars)
    return max(width, _BAR_BOX if node.bars else 48), _TITLE + body + (6 if body else 0)


def node_svg(node: GraphNode, number: int, centre: Point) -> str:
    width, height = size(node)
    dot = node.shape == "dot"
    x, y = centre if dot else (centre[0] - width / 2, centre[1] - height / 2)
    name = text(node.title or ", ".join(node.above + node.lines))
    return (
        f'<g class="node {node.tone}" data-node="{number}" aria-label="{name}" '
        f'transform="translate({x:.1f} {y:.1f})"><title>{text(node.tooltip) or name}</title>'
        f"{_dot(node) if dot else _box(node, width, height)}</g>"
    )


def _dot(node: GraphNode) -> str:
    rows = [("above", -_DOT - 5 - _LINE * i, line) for i, line in enumerate(reversed(node.above))]
    rows += [("below", _DOT + 14 + _LINE * i, line) for i, line in enumerate(node.lines)]
    labels = (
        f'<text class="{kind}" y="{y}">{_fit(line, _WIDEST - _PAD)}</text>'
        for kind, y, line in rows
    )
    return f'<circle class="frame" r="{_DOT}"/>{"".join(labels)}'


def _box(node: GraphNode, width: float, height: float) -> str:
    room = width - 2 * _PAD
    parts = [
        _frame(node.shape, width, height),
        f'<text class="title" x="{_PAD}" y="19">{_fit(node.title, room / TITLE_SCALE)}</text>',
    ]
    y = _TITLE
    for line in node.lines:
        parts.append(f'<text class="line" x="{_PAD}" y="{y + 10}">{_fit(line, room)}</text>')
        y += _LINE
    for number, bar in enumerate(node.bars):
        parts.append(_bar(bar, number, y, room + 4))
        y += _ROW
    if node.note:
        parts.append(
            f'<text class="note" x="{_PAD}" y="{y + 13}">{_fit(node.note, room * 1.1)}</text>'
        )
    return "".join(parts)


def _frame(shape: Shape, width: float, height: float) -> str:
    if shape == "pointed":
        half = height / 2
        outline = f"M4 0H{width - 4:.0f}l12 {half}l-12 {half}H4l-12 -{half}z"
        return f'<path class="frame pointed" d="{outline}"/>'
    corner = {"rounded": 14, "square": 0}.get(shape, 4)
    classes = "frame square" if shape == "square" else "frame"
    return f'<rect class="{classes}" width="{width:.0f}" height="{height}" rx="{corner}"/>'


def _bar(bar: Bar, number: int, y: float, width: float) -> str:
    moved = bar.baseline is not None and abs(bar.baseline - bar.value) >= 0.005
    tick = (
        f'<path class="tick" d="M{width * (bar.baseline or 0):.1f} 16l3.5 5h-7z"/>' if moved else ""
    )
    return (
        f'<g class="bar{" marked" if bar.marked else ""}" data-bar="{number}" '
        f'aria-label="{text(bar.label)}" transform="translate({_PAD - 2} {y})">'
        f'<rect class="track" width="{width:.0f}" height="19" rx="3"/>'
        f'<rect class="fill" width="{width * bar.value:.1f}" height="19" rx="3"/>{tick}'
        f'<text x="5" y="14">{"✓ " if bar.marked else ""}{_fit(bar.label, width - 58)}</text>'
        f'<text class="value" x="{width - 5:.0f}" y="14">{text(percent(bar.value))}</text></g>'
    )


def percent(share: float) -> str:
    """A probability for reading. Only what is certain shows as 0% or 100%.

    >>> [percent(p) for p in (0, 0.0001, 0.123, 0.9999, 1)]
    ['0%', '<0.1%', '12.3%', '>99.9%', '100%']
    """
    if share < 1e-12 or share > 1 - 1e-12:
        return f"{abs(share):.0%}"
    return "<0.1%" if share < 0.0005 else ">99.9%" if share >= 0.9995 else f"{share:.1%}"
