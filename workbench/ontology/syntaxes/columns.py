"""Triples in three columns, as rule miners and link predictors take them."""

import csv
import re
from functools import cache
from io import StringIO
from itertools import islice
from unicodedata import normalize
from urllib.parse import quote

from workbench.core.errors import UnreadableFile, listing
from workbench.core.reading import note
from workbench.core.words import counted
from workbench.ontology.interning import Interner
from workbench.ontology.terms import RDF, STANDARD_PREFIXES, XSD

NAMESPACE = "file:///triples#"
"""The same for every file, so that a training file and a test file share their names."""
_SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", " ": "spaces"}
_TITLES = re.compile(
    r"(s|h|subj(ect)?|head|source|from|node1|entity1)(.?(id|name|entity))? "
    r"(p|r|pred(icate)?|rel(ation(ship)?)?|property|label|type|edge)(.?(id|name|type))? "
    r"(o|t|obj(ect)?|tail|target|to|node2|entity2|value)(.?(id|name|entity))?",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_LITERAL = re.compile(r'"(.*)"(?:@([A-Za-z-]+)|\^\^(\S+))?', re.DOTALL)
_UNSAFE = re.compile(r"[^\w.~():,'!*+-]")
_SAMPLE, _YEAR_DIGITS = 200, 4


def separator(text: str) -> str | None:
    """What parts the text into three columns, if anything does and it is no Turtle."""
    lines = [line for line in text[: 2**16].splitlines() if line.strip() and line[0] != "#"]
    lines = lines[: -1 if len(text) > 2**16 else None][:_SAMPLE]
    for mark in _SEPARATORS:
        rows = [cells for _, cells in _rows("\n".join(lines), mark)]
        fitting = [cells for cells in rows if len(cells) == 3]
        in_turtle = any(cells[2].endswith((" .", ">.", '".', ";", ",")) for cells in fitting[:3])
        in_prose = mark == " " and len({cells[1] for cells in fitting}) == len(fitting)
        if (
            len(fitting) > (0.5 if mark == "\t" else 0.8) * len(rows)
            and not in_turtle
            and not in_prose
        ):
            return mark
    return None


def _rows(text: str, mark: str) -> list[tuple[int, list[str]]]:
    if mark in ",;":
        reader = csv.reader(StringIO(text, newline=""), delimiter=mark, skipinitialspace=True)
        try:
            split = [(reader.line_num, cells) for cells in reader]
        except csv.Error:
            return []
    else:
        lines = enumerate(re.split("\r\n?|\n", text) if "\r" in text else text.split("\n"), 1)
        split = [(number, line.split(mark.strip(" ") or None)) for number, line in lines]
    rows = []
    for number, cells in split:
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not cells[0].startswith(("# ", "##")) and cells[0] != "#":
            rows.append((number, cells))
    return rows


def read(text: str, mark: str, name: str, interner: Interner) -> dict[str, str]:
    rows, broken = [], []
    for number, cells in _rows(text, mark):
        rows.append(cells) if len(cells) == 3 and all(cells) else broken.append(number)
    titled = bool(rows and _TITLES.fullmatch(" ".join(rows[0])))
    if not titled and _is_a_table(rows):
        reason = "it is a table, and its columns are not subject, predicate and object."
        raise UnreadableFile(name, f"{reason} Open it as a table.")
    note("guessed", f"It was read as subject, predicate and object, parted by {_SEPARATORS[mark]}.")
    if titled:
        note("guessed", f"The row “{' '.join(rows.pop(0))}” was taken for the header.")
    if broken:
        what = f"Left out {counted(len(broken), 'line')} without exactly three cells."
        note("dropped", what, broken[0])
    subjects = {s for s, _, _ in rows}
    coded = _code_pattern(subjects).fullmatch
    linking = {p for _, p, o in rows if o in subjects or not _NUMBER.fullmatch(o) or coded(o)}
    if measured := sorted({p for _, p, _ in rows} - linking):
        note("guessed", f"The values of {listing(measured)} were read as numbers.")

    @cache
    def iri(cell: str) -> str:
        bracketed = cell[0] == "<" and cell[-1] == ">"
        cell = cell[1:-1] if bracketed else cell.strip('"')
        prefix, _, local = cell.partition(":")
        if prefix in STANDARD_PREFIXES:
            return interner.iri(STANDARD_PREFIXES[prefix] + local)[1:-1]
        if re.match(r"https?://|urn:", cell):
            return interner.iri(cell)[1:-1]
        return cell if re.fullmatch(r"_:\w+", cell) else _named(cell)

    def value(predicate: str, cell: str) -> str:
        if predicate not in linking:
            whole = cell.lstrip("+-").isdigit()
            return interner.literal(cell, XSD.integer if whole else XSD.double, None)
        if cell[0] == '"' and cell not in subjects and (text := _LITERAL.fullmatch(cell)):
            return interner.literal(text[1], text[3] and iri(text[3]), text[2])
        return iri(cell)

    interner.add_triples(
        (iri(s), RDF.type if p == "a" else iri(p), value(p, o)) for s, p, o in rows
    )
    return {"": NAMESPACE}


def _code_pattern(subjects: set[str]) -> re.Pattern[str]:
    """Digits that name something: padded with zeros, or as long as every subject, as in WordNet."""
    widths = {len(subject) if subject.isdigit() else 0 for subject in subjects}
    alike = len(widths) == 1 and max(widths) > _YEAR_DIGITS
    return re.compile(rf"0[0-9]{{{_YEAR_DIGITS},}}|[0-9]{{{max(widths) if alike else 0}}}")


def _named(cell: str) -> str:
    return NAMESPACE + _UNSAFE.sub(lambda found: quote(found[0], safe=""), normalize("NFC", cell))


def _is_a_table(rows: list[list[str]]) -> bool:
    """Predicates are never numbers, and a header's words do not come again below it."""
    if not rows or any(_NUMBER.fullmatch(p) or p[:2] == "_:" for _, p, _ in islice(rows, _SAMPLE)):
        return True
    below = {cell for row in rows[1:] for cell in row}
    repeating = len({p for _, p, _ in rows[1:]}) * 2 < len(rows)
    numbered = [bool(_NUMBER.fullmatch(s)) for s, _, _ in islice(rows, _SAMPLE)]
    # Many cases with few subjects or objects between them: a graph would reuse its predicates too.
    coded = any(len({row[end] for row in rows[1:]}) * 4 < len(rows) for end in (0, 2))
    headed = repeating or coded or (not numbered[0] and all(numbered[1:]))
    return len(rows) > 3 and headed and below.isdisjoint(rows[0])
