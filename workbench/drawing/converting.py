"""A drawing's SVG as a PNG or a PDF."""

import re

import vl_convert
from lxml import etree

from workbench.drawing.shapes import TITLE_SCALE, text_width

_MOST_PIXELS = 2**26
_RULE = re.compile(r"([^{}]+)\{([^{}]*)\}")
_SETTING = re.compile(r"(--[\w-]+): (?:var\([\w-]+, )?(#\w+)\)?;")
_MIX = re.compile(r"color-mix\(in srgb, (#\w+) (\d+)%, (#\w+)\)")
_FONT = re.compile(r"font: (\S+) ([^;]+);")


def png(svg: str) -> bytes:
    """The picture at twice its size, or as near to that as fits in memory."""
    root = _flattened(svg)
    area = float(root.get("width", 1)) * float(root.get("height", 1))
    zoom = min(2, (_MOST_PIXELS / max(area, 1)) ** 0.5)
    return vl_convert.svg_to_png(etree.tostring(root, encoding="unicode"), zoom)


def pdf(svg: str) -> bytes:
    """A page of the picture's own size, with its lines as vectors and its words as text."""
    return vl_convert.svg_to_pdf(etree.tostring(_flattened(svg), encoding="unicode"))


def _flattened(svg: str) -> etree._Element:
    root = etree.fromstring(svg.encode())
    _settle_colours(root)
    _fit_titles(root)
    return root


def _fit_titles(root: etree._Element) -> None:
    """A machine's bold font may be wider than the boxes allow for."""
    for title in root.iterfind(".//{*}text[@class='title']"):
        title.set("textLength", f"{text_width(title.text or '') * TITLE_SCALE:.0f}")
        title.set("lengthAdjust", "spacingAndGlyphs")


def _settle_colours(root: etree._Element) -> None:
    """The converter knows no CSS variables, so the styles are written out for each palette."""
    style = next(root.iter("{*}style"))
    rules = _RULE.findall(style.text or "")
    settings = {
        selector.rpartition(".")[2].strip(): dict(found)
        for selectors, body in rules
        if (found := _SETTING.findall(body))
        for selector in selectors.split(",")
    }
    palettes: dict[tuple[tuple[str, str], ...], int] = {}

    def mark(element: etree._Element, colours: dict[str, str]) -> None:
        for name in element.get("class", "").split():
            colours = colours | settings.get(name, {})
        element.set("palette", str(palettes.setdefault(tuple(colours.items()), len(palettes))))
        for child in element:
            mark(child, colours)

    mark(root, {})
    style.text = "".join(
        f"{selector.strip()}[palette='{number}'] {{{_plain(body, dict(colours))}}}"
        for colours, number in palettes.items()
        for selectors, body in rules
        for selector in selectors.split(",")
    )


def _plain(body: str, colours: dict[str, str]) -> str:
    body = re.sub(r"var\((--[\w-]+)\)", lambda name: colours[name[1]], _SETTING.sub("", body))
    return _FONT.sub(r"font-size: \1; font-family: \2;", _MIX.sub(_mixed, body))


def _mixed(found: re.Match[str]) -> str:
    codes = (
        code[1:] if len(code) == 7 else re.sub("(.)", r"\1\1", code[1:])
        for code in found.group(1, 3)
    )
    share, pairs = int(found[2]) / 100, zip(*map(bytes.fromhex, codes), strict=True)
    return "#" + bytes(round(share * a + (1 - share) * b) for a, b in pairs).hex()
