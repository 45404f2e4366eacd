"""A drawing's SVG as a PNG or a PDF."""

import math
import re
from base64 import b64encode

import resvg_py
from lxml import etree

from workbench import limits
from workbench.core.errors import TooLarge
from workbench.core.workers.calling import borrowed
from workbench.drawing.chrome import chart_bytes
from workbench.drawing.shapes import TITLE_SCALE, text_width

_MOST_PIXELS, _QUICK_LENGTH = 2**26, 100_000
_LAST_FONTS = '"DejaVu Sans", "Liberation Sans", "Noto Sans", sans-serif;'
"""resvg takes "sans-serif" for Arial, and leaves the text out if that is missing."""
_RULE = re.compile(r"([^{}]+)\{([^{}]*)\}")
_SETTING = re.compile(r"(--[\w-]+): (?:var\([\w-]+, )?(#\w+)\)?;")
_MIX = re.compile(r"color-mix\(in srgb, (#\w+) (\d+)%, (#\w+)\)")
_FONT = re.compile(r"font: (\S+) ([^;]+);")


def png(svg: str) -> bytes:
    """The picture at twice its size, or as near to that as fits in memory."""
    root = etree.fromstring(svg.replace("sans-serif;", _LAST_FONTS, 1).encode())
    area = float(root.get("width", 1)) * float(root.get("height", 1))
    zoom = min(2, (_MOST_PIXELS / max(area, 1)) ** 0.5)
    if len(flat := _flattened(root)) <= _QUICK_LENGTH:
        return _rendered(flat, zoom)
    try:  # The converter cannot be stopped, so a large picture goes to a worker.
        with borrowed("pictures") as worker:
            return worker.call(_rendered, flat, zoom, seconds=limits.SOLVER_SECONDS)
    except (OSError, MemoryError):
        raise TooLarge(
            "The picture could not be made within workbench.limits.SOLVER_SECONDS and "
            "WORKER_BYTES. Save it as SVG, or draw fewer nodes."
        ) from None


def _rendered(svg: str, zoom: float) -> bytes:
    return bytes(resvg_py.svg_to_bytes(svg, zoom=zoom))


def pdf(svg: str) -> bytes:
    """A page of the picture's own size, with its lines as vectors and its words as text.

    Chrome prints it, as the only image of an otherwise empty chart.
    """
    root = etree.fromstring(svg.encode())
    width, height = (math.ceil(float(root.get(side, 1))) for side in ("width", "height"))
    source = f"data:image/svg+xml;base64,{b64encode(_flattened(root).encode()).decode()}"
    layout = {
        "images": [{"source": source, "x": 0, "y": 1, "sizex": 1, "sizey": 1}],
        "margin": dict.fromkeys("lrtb", 0),
        "plot_bgcolor": "white",
        **{axis: {"visible": False} for axis in ("xaxis", "yaxis")},
    }
    return chart_bytes({"data": [], "layout": layout}, ".pdf", width, height)


def _flattened(root: etree._Element) -> str:
    _settle_colours(root)
    _fit_titles(root)
    return etree.tostring(root, encoding="unicode")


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
