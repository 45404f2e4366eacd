"""A drawing's SVG as a PNG or a PDF."""

import re
from io import BytesIO

import resvg_py
from lxml import etree
from PIL import Image

from workbench.drawing.shapes import TITLE_SCALE, text_width

_MOST_PIXELS, _PIXELS_AN_INCH = 2**26, 96
_RULE = re.compile(r"([^{}]+)\{([^{}]*)\}")
_SETTING = re.compile(r"(--[\w-]+): (?:var\([\w-]+, )?(#\w+)\)?;")
_MIX = re.compile(r"color-mix\(in srgb, (#\w+) (\d+)%, (#\w+)\)")
_FONT = re.compile(r"font: (\S+) ([^;]+);")


def png(svg: str, zoom: float = 2) -> bytes:
    """The picture at ``zoom`` times its size, or as near to that as fits in memory."""
    root = etree.fromstring(svg.encode())
    _settle_colours(root)
    _fit_titles(root)
    area = float(root.get("width", 1)) * float(root.get("height", 1))
    zoom = min(zoom, (_MOST_PIXELS / max(area, 1)) ** 0.5)
    flat = etree.tostring(root, encoding="unicode")
    return bytes(resvg_py.svg_to_bytes(flat, zoom=zoom, sans_serif_family="DejaVu Sans"))


def pdf(svg: str, width: float) -> bytes:
    """A page of the picture's own size, at nearly 400 dots an inch."""
    picture, file = Image.open(BytesIO(png(svg, 4))).convert("RGBA"), BytesIO()
    page = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
    page.save(file, "PDF", resolution=_PIXELS_AN_INCH * page.width / width, quality=95)
    return file.getvalue()


def _fit_titles(root: etree._Element) -> None:
    """A machine's bold font may be wider than the boxes allow for."""
    for title in root.iterfind(".//{*}text[@class='title']"):
        title.set("textLength", f"{text_width(title.text or '') * TITLE_SCALE:.0f}")
        title.set("lengthAdjust", "spacingAndGlyphs")


def _settle_colours(root: etree._Element) -> None:
    """resvg knows no CSS variables, so the style sheet is written out for each set of colours."""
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
