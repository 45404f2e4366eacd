"""Context files: Burmeister's ``.cxt``, and any table."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.core import files
from workbench.core.arguments import checked
from workbench.core.errors import UnreadableFile, WorkbenchError
from workbench.fca.context import Context, Meaning, context_of
from workbench.fca.scaling import Scale, indexed_by
from workbench.tables import load_table
from workbench.tables.columns import naming_column

_BURMEISTER = (".cxt", ".ctx")
_CROSSES, _BLANKS = b"Xx1", b".0?"
_TO_BOOLEANS = bytes.maketrans(_CROSSES + _BLANKS, b"\1" * len(_CROSSES) + b"\0" * len(_BLANKS))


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
) -> Context:
    """Read a ``.cxt`` file, or a table in which one column may name the objects.

    - ``source``: a path or an open binary file.
    - ``scales``: how a table's many-valued columns become attributes, as in ``wb.Context``.
    - ``header``: whether a table's first row names its columns.
    - ``columns``, ``sheet``, ``missing``, ``text``, ``decimal``, ``encoding``: as in
      ``wb.load_table``.

    Returns a ``wb.Context``.

    >>> import workbench as wb
    >>> from pathlib import Path
    >>> _ = Path("pets.csv").write_text("name,barks,legs\\nRex,x,4\\nTweety,,2")
    >>> wb.load_context("pets.csv").intent("Rex")
    ['barks', 'legs = 4']
    """
    if files.suffix(source) in _BURMEISTER:
        return _read_cxt(files.read_text(source), files.file_name(source), files.stem(source))
    layout = {"columns": columns, "header": header, "sheet": sheet}
    table = context_table(
        source, text, missing=missing, decimal=decimal, encoding=encoding, **layout
    )
    return Context(table, scales, name=files.stem(source))


def context_table(source: files.Source, text: Collection[str] = (), **reading: Any) -> pd.DataFrame:
    """A context file as a table indexed by object, with many-valued columns not yet scaled."""
    if files.suffix(source) in _BURMEISTER:
        return load_context(source).table
    reading.setdefault("header", True)
    read = partial(load_table, source, **reading)
    written = read(text=True)
    place = naming_column(written)
    # Names stay as written, so that objects called 007 or NA survive.
    return indexed_by(read(text=text if place is None else [*text, written.columns[place]]), place)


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


def _read_cxt(text: str, file: str, name: str) -> Context:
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
                return context_of(names[:objects], names[objects:], Meaning(crosses), name)
    last, objects, attributes = readings[0]
    raise UnreadableFile(
        file,
        f"{objects:,} objects and {attributes:,} attributes need {2 * objects + attributes:,} "
        f"lines of names and crosses, but {sum(number > last for number, _ in filled):,} follow. "
        "Correct the counts, or restore the missing lines.",
        last,
    )


def _split(text: str) -> list[str]:
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _is_count(line: str) -> bool:
    return line.isdecimal() and len(line) < 19


def _read_rows(rows: list[tuple[int, str]], shape: tuple[int, int], file: str) -> sparse.csr_array:
    cells = bytearray()
    for number, line in rows:
        marks = line.encode()
        if len(marks) != shape[1] or marks.translate(None, _CROSSES + _BLANKS):
            reason = f"a row must be {shape[1]:,} marks, each X or a full stop, not {line[:40]!r}."
            raise UnreadableFile(file, reason, number)
        cells += marks.translate(_TO_BOOLEANS)
    return sparse.csr_array(np.frombuffer(cells, bool).reshape(shape))
