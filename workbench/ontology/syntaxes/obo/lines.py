"""An OBO file as frames of clauses. Each line stands alone, so a bad one costs only itself."""

import re
from dataclasses import dataclass, field

QUOTED = r'"((?:[^"\\]++|\\.)*+)"'
_PAIR = rf'\s*+((?:[^\s={{}},"\\]|\\.)++)\s*+=\s*+(?:{QUOTED}|([^,{{}}"]*+))\s*+'
_QUALIFIER = re.compile(_PAIR, re.DOTALL)
_QUALIFIERS = re.compile(rf"(?<!\\)\{{(?:{_PAIR}[,;]?)*+\s*\}}$", re.DOTALL)
_BEFORE_COMMENT = re.compile(rf'(?:[^"\\!]++|\\.|{QUOTED}|["\\]|(?<![\s\]}}"])!)*+', re.DOTALL)
_TAG = re.compile(r"\s*+([^\s:!\[\"]++)[ \t]*+:\s*+")
_FRAME = re.compile(r"\s*\[\s*(\w+)\s*\]\s*(?:!.*)?$")
_WHOLE_QUOTES = re.compile(rf'(?:[^"\\]++|\\.|{QUOTED})*+$', re.DOTALL)
_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
_MEANT = {"n": "\n", "t": "\t", "r": "\r", "W": " ", "\n": ""}
_PLAIN_TEXT = ("name", "comment", "remark")
_OPENS_QUOTES = ("def", "synonym", "property_value")
_OLD_TAGS = {
    **dict.fromkeys(("xref_analog", "xref_unknown", "xref_unk"), "xref"),
    "use_term": "consider",
    "version": "data-version",
}

Qualifiers = tuple[tuple[str, str], ...]


@dataclass(slots=True, eq=False)
class Clause:
    """``text`` is the line as written, and ``value`` is still escaped. Other lines have no tag."""

    text: str
    line: int = 0
    tag: str = ""
    value: str = ""
    qualifiers: Qualifiers = ()


@dataclass(slots=True, eq=False)
class Frame:
    """The header is the frame whose ``kind`` is empty."""

    kind: str
    opening: Clause | None = None
    clauses: list[Clause] = field(default_factory=list)

    def values(self, tag: str) -> list[str]:
        return [clause.value for clause in self.clauses if clause.tag == tag and clause.value]

    @property
    def id(self) -> str:
        return next((unescaped(c.value) for c in self.clauses if c.tag == "id"), "")


def frames(text: str) -> list[Frame]:
    """The header, then every frame."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
    found, place = [Frame("")], 0
    while text and place < len(lines):
        line, place = lines[place], place + 1
        if start := _TAG.match(line):
            first = place
            if line[-1] == "\\" or (start[1] in _OPENS_QUOTES and line.count('"') == 1):
                place = _end_of_clause(lines, place)
                line = "\n".join(lines[first - 1 : place])
            found[-1].clauses.append(_clause(line, first, start))
        elif line and (opening := _FRAME.match(line)):
            found.append(Frame(opening[1].capitalize(), Clause(line, place)))
        else:
            found[-1].clauses.append(Clause(line, place))
    return found


def _end_of_clause(lines: list[str], place: int) -> int:
    """A clause runs on after a backslash, or within quotes that close before the next tag."""
    for stop in range(place, min(place + 50, len(lines)) + 1):
        text = "\n".join(lines[place - 1 : stop])
        if _WHOLE_QUOTES.match(text):
            return stop
        if stop < len(lines) and re.match(r"[a-z_]+: |\[\w+\]", lines[stop]):
            break
    return place


def _clause(text: str, line: int, start: re.Match[str]) -> Clause:
    tag, value = start[1], text[start.end() :]
    qualifiers: Qualifiers = ()
    if "!" in value:
        value = _BEFORE_COMMENT.match(value)[0]  # type: ignore[index]
    value = value.rstrip()
    if value[-1:] == "}" and (block := _QUALIFIERS.search(value)):
        before = value[: block.start()]
        if tag not in _PLAIN_TEXT or (before[-1:].isspace() and "=" in block[0]):
            qualifiers = qualifiers_in(block[0])
            value = before.rstrip()
    return Clause(text, line, _OLD_TAGS.get(tag, tag), value, qualifiers)


def qualifiers_in(block: str) -> Qualifiers:
    pairs = _QUALIFIER.findall(block)
    return tuple((unescaped(key), unescaped(quoted) or bare.strip()) for key, quoted, bare in pairs)


def unescaped(text: str) -> str:
    return (
        _ESCAPED.sub(lambda found: _MEANT.get(found[1], found[1]), text) if "\\" in text else text
    )


def escaped(text: str, special: str) -> str:
    """Text on one line, with a backslash before each ``special`` character."""
    text = re.sub(f"[\\\\{re.escape(special)}]", r"\\\g<0>", text)
    return text.replace("\n", "\\n").replace("\r", "\\r")
