"""SPSS, Stata and SAS files, through pyreadstat. Value labels become the states."""

import re
from collections import Counter
from io import BytesIO
from typing import Any

import pandas as pd
import pyarrow as pa

from workbench.core import files
from workbench.core.errors import listing
from workbench.core.reading import note
from workbench.core.words import counted
from workbench.tables.cells import codes, number_text
from workbench.tables.columns import MOST_CODES
from workbench.tables.grid import check_cells, column_place

READERS = {"spss": "sav", "por": "por", "stata": "dta", "sas": "sas7bdat", "xport": "xport"}
_NO_ANSWER = re.compile(
    r"(?i)missing|unknown|refus|declined|no (answer|response|data)|(do not|don.?t) know|inapplic"
    r"|not (known|appl|avail|asked|answer|ascert|record|stated|measured|done)|^(n/?a|dk)$"
)


def read(
    content: bytes, name: str, key: str, encoding: str | None, unknown: set[str]
) -> pd.DataFrame:
    """``attrs["descriptions"]`` holds the labels of the variables."""
    import pyreadstat

    reader = getattr(pyreadstat, f"read_{READERS[key]}")
    options: dict[str, Any] = {"dates_as_pandas_datetime": True}
    if key in ("spss", "stata", "sas"):
        options["user_missing"] = True  # So that the report can name them.
    if encoding and key != "por":
        options["encoding"] = encoding
    with files.reading(name, "a sound SPSS, Stata or SAS file"):
        _, about = reader(BytesIO(content), metadataonly=True, **options)
        check_cells(name, about.number_rows or 0, about.number_columns)
        frame, about = reader(BytesIO(content), **options)
    for title in frame:
        column = _as_stored(frame[title], about.readstat_variable_types[title])
        column = _without_missing(column, about.missing_ranges.get(title, ()))
        column = column.mask(column.isin([*codes(unknown), *unknown]))
        if labels := about.variable_value_labels.get(title):
            column = _labelled(column, labels)
        whole = column.dtype.kind == "f" and ((column % 1 == 0) & (column.abs() < 2**53)).all()
        frame[title] = column.astype("int64") if whole else column
    if key == "sas":
        note("dropped", "SAS keeps value labels in a catalog of their own, which is not read.")
    if descriptions := {
        title: text for title, text in about.column_names_to_labels.items() if text
    }:
        frame.attrs["descriptions"] = descriptions
    return frame


def _as_stored(column: pd.Series, kind: str) -> pd.Series:
    """Numbers as they were entered. pyreadstat gives objects where some are missing, such as .a."""
    if kind != "string" and column.dtype.kind == "O":
        tagged = column.map(lambda cell: isinstance(cell, str)).astype(bool)
        column = column.astype(object).mask(tagged, "." + column[tagged].astype(str))
        column = _masked(column, tagged, "the file declares").infer_objects()
    if kind == "float" and column.dtype.kind == "f":  # In four bytes, 37.1 is 37.099998.
        digits = pa.array(column.to_numpy("float32")).cast(pa.string())
        column = pd.Series(digits.cast(pa.float64()).to_numpy(), name=column.name)
    return column


def _without_missing(column: pd.Series, ranges: Any) -> pd.Series:
    for span in ranges:
        column = _masked(column, column.between(span["lo"], span["hi"]), "the file declares")
    return column


def _masked(column: pd.Series, absent: pd.Series, why: str) -> pd.Series:
    if absent.any():
        found = listing(map(_text, sorted(column[absent].unique())), "or")
        what = f"Read as missing, as {why}: {counted(int(absent.sum()), 'cell')} with {found}."
        note("changed", what, column_place(column.name))
    return column.mask(absent)


def _labelled(column: pd.Series, labels: dict[Any, str]) -> pd.Series:
    """Codes become their labels. A measurement that labels a few values stays a measurement."""
    numeric = column.dtype.kind in "iuf"
    labels = {code: text for code, text in labels.items() if isinstance(code, str) != numeric}
    answers = [code for code, text in labels.items() if not _NO_ANSWER.search(text)]
    bare = column[column.notna() & ~column.isin([*labels, ""])]
    if numeric and not _are_codes(bare, column, answers):
        absent = column.isin(labels.keys() - answers)
        column = _masked(column, absent, "their labels say")
        if used := [
            f"{_text(code)} = {labels[code]}" for code in answers if (column == code).any()
        ]:
            what = f"It holds numbers, so the labels {listing(used)} were left out."
            note("dropped", what, column_place(column.name))
        return column
    seen, uses = set(column.dropna().unique()), Counter(labels.values())
    names = {
        code: text if text and uses[text] == 1 else f"{text} ({_text(code)})".strip()
        for code, text in labels.items()
        if code in seen or code in answers
    }
    if len(bare):
        unnamed = {code: _text(code) for code in sorted(bare.unique())}
        what = f"Codes without a label were kept as they are: {listing(unnamed.values())}."
        note("guessed", what, column_place(column.name))
        names |= unnamed
    states = list(dict.fromkeys(names[code] for code in sorted(names)))
    return column.map(names).astype(pd.CategoricalDtype(states))


def _are_codes(bare: pd.Series, column: pd.Series, answers: list[float]) -> bool:
    """Unlabelled numbers are codes if they are few, and rare or within a scale's labelled ends."""
    if bare.empty:
        return bool(answers)
    if len(answers) < 2 or bare.nunique() > MOST_CODES or (bare % 1).any():
        return False
    return 2 * len(bare) < column.count() or bool(bare.between(min(answers), max(answers)).all())


def _text(code: Any) -> str:
    return code if isinstance(code, str) else number_text(code)
