"""Context files: Burmeister's ``.cxt``, ConExp's ``.cex``, Galicia's ``.slf``, and any table."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from lxml import etree
from scipy import sparse

from workbench.core import files
from workbench.core.arguments import checked
from workbench.core.errors import UnreadableFile, WorkbenchError, listing
from workbench.core.formats import expect
from workbench.core.reading import note, notes_of, recording, with_notes
from workbench.core.sparse import from_cells
from workbench.core.words import counted
from workbench.fca.context import Context, Meaning, context_of
from workbench.fca.scaling import Scale, indexed_by
from workbench.tables import Separator, load_table
from workbench.tables.columns import naming_column

_BURMEISTER = (".cxt", ".ctx")
_CROSSES, _BLANKS = b"Xx1", b".0?"
_TO_BOOLEANS = bytes.maketrans(_CROSSES + _BLANKS, b"\1" * len(_CROSSES) + b"\0" * len(_BLANKS))
_CXT = re.compile(r"\s*B[ \t]*\r?\n.*\n[Xx.?]+\r?$", re.DOTALL | re.MULTILINE)
_SLF_SECTIONS = ("[lattice]", "[objects]", "[attributes]", "[relation]")

Parts = tuple[list[str], list[str], sparse.csr_array]
"""The objects, the attributes and the crosses."""


@checked
def load_context(
    source: files.Source,
    scales: Mapping[Any, Scale] | None = None,
    *,
    columns: Sequence[str] | None = None,
    header: bool | None = True,
    sheet: str | None = None,
    missing: Collection[object] = (),
    text: Collection[str] = (),
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
    separator: Separator | None = None,
) -> Context:
    """Read a ``.cxt``, ``.cex`` or ``.slf`` file, or a table of which a column may name objects.

    - ``source``: a path or an open binary file.
    - ``scales``: how a table's many-valued columns become attributes, as in ``wb.Context``.
    - ``header``: whether a table's first row names its columns.
    - ``columns``, ``sheet``, ``missing``, ``text``, ``decimal``, ``encoding``, ``separator``: as
      in ``wb.load_table``.

    Returns a ``wb.Context``.

    >>> import workbench as wb
    >>> from pathlib import Path
    >>> _ = Path("pets.csv").write_text("name,barks,legs\\nRex,x,4\\nTweety,,2")
    >>> wb.load_context("pets.csv").intent("Rex")
    ['barks', 'legs = 4']
    """
    if (context := _cross_table(source, encoding)) is not None:
        return context
    layout = {"columns": columns, "header": header, "sheet": sheet, "separator": separator}
    table = context_table(
        source, text, missing=missing, decimal=decimal, encoding=encoding, **layout
    )
    context = Context(table, scales, name=files.stem(source))
    if len(table) and not len(context.attributes):
        reason = (
            "no column gives an attribute. Lists of items, such as FIMI's, are not read here. "
            "Give each attribute a column, or save the context as .cxt."
        )
        raise UnreadableFile(files.file_name(source), reason)
    return with_notes(context, notes_of(table))


def _cross_table(source: files.Source, encoding: str | None) -> Context | None:
    """The context in a file of one of the theory's own formats; None for any other table."""
    file, content = files.file_name(source), files.read_bytes(source)
    key = expect("context", content, file)
    if not key and (files.suffix(file) in _BURMEISTER or _CXT.match(files.opening(content))):
        key = "cxt"
    if not key and files.suffix(file) == ".con":
        reason = "it is a ConImp or Colibri context (.con), which is not read here."
        raise UnreadableFile(file, f"{reason} Save it as .cxt.")
    if key not in ("cxt", "cex", "slf"):
        return None
    with recording(file) as notes:
        if key == "cex":
            parts = _read_cex(files.parse_xml(content, file), file)
        else:
            read = _read_cxt if key == "cxt" else _read_slf
            parts = read(files.decode(content, file, encoding), file)
        objects, attributes, crosses = parts
        for kind, names in (("objects", objects), ("attributes", attributes)):
            if repeated := [name for name, count in Counter(names).items() if count > 1]:
                note("changed", f"Several {kind} are called {listing(repeated)}, so are numbered.")
    return with_notes(context_of(objects, attributes, Meaning(crosses), files.stem(file)), notes)


def context_table(source: files.Source, text: Collection[str] = (), **reading: Any) -> pd.DataFrame:
    """A context file as a table indexed by object, with many-valued columns not yet scaled."""
    if (context := _cross_table(source, reading.get("encoding"))) is not None:
        return with_notes(context.table.copy(), notes_of(context))
    reading.setdefault("header", True)
    read = partial(load_table, source, **reading)
    written = read(text=True)
    place = naming_column(written)
    # Names stay as written, so that objects called 007 or NA survive.
    table = read(text=text if place is None else [*text, written.columns[place]])
    return with_notes(indexed_by(table, place), notes_of(table))


@checked
def save_context(context: Context, path: str | Path) -> None:
    """Write a ``context`` to a ``path`` that ends in ``.cxt``, the format that ConExp reads.

    >>> import workbench as wb
    >>> pets = wb.Context({"name": ["Rex", "Tom", "Nemo"], "barks": [1, 0, 0], "furry": [1, 1, 0]})
    >>> wb.save_context(pets, "pets.cxt")
    >>> wb.load_context("pets.cxt")
    <Context: 3 objects, 2 attributes, 3 crosses.>
    """
    if files.suffix(path) not in _BURMEISTER:
        raise WorkbenchError(f"Cannot tell a format from {files.file_name(path)}. End it in .cxt.")
    files.write_bytes(path, to_cxt(context))


def to_cxt(context: Context) -> bytes:
    """The content of a ``.cxt`` file. A line break within a name becomes a space."""
    names = [" ".join(str(name).splitlines()) for name in (*context.objects, *context.attributes)]
    head = "".join(f"{line}\n" for line in ["B", "", *context.shape, "", *names])
    grid = np.full(np.add(context.shape, (0, 1)), ord("."), np.uint8)
    grid[context.crosses.nonzero()] = ord("X")
    grid[:, -1] = ord("\n")
    return head.encode() + grid.tobytes()


def _read_cxt(text: str, file: str) -> Parts:
    """Read "B", perhaps a title, two counts, the objects, the attributes and a row an object."""
    lines = [(number, line.strip()) for number, line in enumerate(_split(text), 1)]
    filled = [entry for entry in lines if entry[1]]
    if not filled or filled[0][1].upper() != "B":
        raise UnreadableFile(file, "a .cxt file starts with a line that holds only B.", 1)
    readings = [
        (filled[at + 1][0], int(filled[at][1]), int(filled[at + 1][1]))
        for at in (1, 2)
        if len(filled) > at + 1 and _is_count(filled[at][1]) and _is_count(filled[at + 1][1])
    ]
    if not readings:
        reason = "B must be followed by the numbers of objects and attributes, each on its line."
        raise UnreadableFile(file, reason, filled[0][0] + 1)
    # A title may be a number and a name may be blank, so take the reading whose lines add up.
    for with_blanks in (False, True):
        for last, objects, attributes in readings:
            body = lines[last + 1 : filled[-1][0]] if with_blanks else filled
            body = [entry for entry in body if entry[0] > last]
            if len(body) == objects + attributes + (objects if attributes else 0):
                names = [line for _, line in body[: objects + attributes]]
                crosses = _read_rows(body[len(names) :], (objects, attributes), file)
                return names[:objects], names[objects:], crosses
    last, objects, attributes = readings[0]
    raise UnreadableFile(
        file,
        f"{objects:,} objects and {attributes:,} attributes need {2 * objects + attributes:,} "
        f"lines of names and crosses, but {sum(number > last for number, _ in filled):,} follow. "
        "Correct the counts, or restore the missing lines.",
        last,
    )


def _read_cex(root: etree._Element, file: str) -> Parts:
    """The first context. Each object lists the identifiers of its attributes."""
    first, *others = root.findall("Contexts/Context") or [None]
    if first is None or first.get("Type", "Binary") != "Binary":
        raise UnreadableFile(file, "it holds no binary context. In ConExp, export one as .cxt.")
    if others:
        note("dropped", f"Only the first of the file's {len(others) + 1} contexts is read.")
    if root.find("Lattices/*") is not None:
        note("dropped", "The file's drawings of lattices are not kept.")
    attributes, objects = first.findall("Attributes/Attribute"), first.findall("Objects/Object")
    place = {each.get("Identifier", str(at)): at for at, each in enumerate(attributes)}
    if len(place) < len(attributes):
        raise UnreadableFile(file, "two attributes share an Identifier. Give each its own.")
    rows, columns = [], []
    for row, element in enumerate(objects):
        for cross in element.iter("HasAttribute"):
            if (identifier := cross.get("AttributeIdentifier")) not in place:
                reason = f"no attribute has the identifier {identifier!r}."
                raise UnreadableFile(file, reason, cross.sourceline)
            rows.append(row)
            columns.append(place[identifier])
    names = ([each.findtext("Name", "").strip() for each in side] for side in (objects, attributes))
    return next(names), next(names), from_cells(rows, columns, (len(objects), len(attributes)))


def _read_slf(text: str, file: str) -> Parts:
    """Read [Lattice] with two counts, then [Objects], [Attributes] and a [relation] of 0 and 1."""
    sections: dict[str, list[tuple[int, str]]] = {title: [] for title in _SLF_SECTIONS}
    coming, lines = list(_SLF_SECTIONS), []
    for number, line in enumerate(map(str.strip, _split(text)), 1):
        if coming and line.lower() == coming[0]:
            lines = sections[coming.pop(0)]
        elif line:
            lines.append((number, line))
    counts, objects, attributes = ([line for _, line in sections[t]] for t in _SLF_SECTIONS[:3])
    rows = [(number, "".join(line.split())) for number, line in sections["[relation]"]]
    shape = len(objects), len(attributes)
    if coming:
        raise UnreadableFile(file, f"it has no {coming[0]} section. It may be cut short.")
    if " ".join(counts).split() != list(map(str, shape)) or len(rows) != shape[0] * bool(shape[1]):
        raise UnreadableFile(
            file,
            f"it announces {' by '.join(counts)[:40]}, but has {shape[0]:,} objects, {shape[1]:,} "
            f"attributes and {len(rows):,} rows. Correct the counts, or restore the missing lines.",
        )
    return objects, attributes, _read_rows(rows, shape, file)


def _split(text: str) -> list[str]:
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _is_count(line: str) -> bool:
    return line.isdecimal() and len(line) < 19


def _read_rows(rows: list[tuple[int, str]], shape: tuple[int, int], file: str) -> sparse.csr_array:
    cells = bytearray()
    for number, line in rows:
        marks = line.encode()
        if len(marks) != shape[1] or marks.translate(None, _CROSSES + _BLANKS):
            reason = (
                f"a row must be {shape[1]:,} marks, each X or 1, or else . or 0, not {line[:40]!r}."
            )
            raise UnreadableFile(file, reason, number)
        cells += marks.translate(_TO_BOOLEANS)
    if unknown := sum(line.count("?") for _, line in rows):
        note("changed", f"Took {counted(unknown, 'question mark')} for no cross.")
    return sparse.csr_array(np.frombuffer(cells, bool).reshape(shape))
