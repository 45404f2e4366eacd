"""Weka's ARFF, dense or sparse. A nominal attribute keeps the order of its declared values.

SciPy's reader takes neither strings, sparse rows nor text outside ASCII.
"""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core import files
from workbench.core.errors import UnreadableFile, listing
from workbench.core.reading import note
from workbench.tables.grid import Column, check_cells, column_place

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,{{}}%]+")
"""Commas and spaces alike part the values."""
_ATTRIBUTE = re.compile(rf"(?i:@attribute)\s+({_QUOTED}|[^\s{{]+)\s*(.+)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC = ("numeric", "real", "integer")
_WEIGHT = "instance weight"


class Attribute(NamedTuple):
    name: str
    kind: str
    values: tuple[str, ...] = ()


def read(content: bytes, name: str, encoding: str | None) -> pd.DataFrame:
    lines = re.split(r"\r\n?|\n", files.decode(content, name, encoding))
    attributes, start = _header(lines, name)
    rows = [
        number
        for number, line in enumerate(lines[start:], start + 1)
        if line.lstrip(" \t,\x1a")[:1] not in "%"
    ]
    check_cells(name, len(rows), len(attributes))
    data = [lines[number - 1] for number in rows]
    cells, weights = _cells(data, rows, attributes, name)
    widths = np.asarray(pc.list_value_length(cells))
    for row in np.flatnonzero(widths != len(attributes))[:1]:
        reason = f"the row has {widths[row]} values where {len(attributes)} are declared."
        raise UnreadableFile(name, f"{reason} Quote values that hold a space or comma.", rows[row])
    flat, width = cells.flatten(), len(attributes)
    columns = [
        _typed(Column.of(flat.take(np.arange(place, len(flat), width))), attribute, rows, name)
        for place, attribute in enumerate(attributes)
    ]
    names = [attribute.name for attribute in attributes]
    if weights:
        note("changed", f"The weights in braces became the column {_WEIGHT!r}.")
        written = pa.array([weights.get(row, "1") for row in rows])
        columns.append(_typed(Column.of(written), Attribute(_WEIGHT, "numeric"), rows, name))
        names.append(_WEIGHT)
    return pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis="columns")


def _header(lines: list[str], name: str) -> tuple[list[Attribute], int]:
    """The attributes, and the number of the line that says ``@data``."""
    declarations: list[tuple[int, str]] = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.lower().startswith("@data") and declarations[1:]:
            return [_attribute(text, name, at) for at, text in declarations[1:]], number
        if line.startswith("@"):
            declarations.append((number, line))
        elif declarations and line[:1] not in "%":  # A long list of values runs on.
            declarations[-1] = declarations[-1][0], f"{declarations[-1][1]} {line}"
    raise UnreadableFile(name, "an ARFF file needs @attribute lines, and then @data.")


def _attribute(text: str, name: str, line: int) -> Attribute:
    found = _ATTRIBUTE.match(text)
    if not found or not (tokens := _tokens(found[2])):
        raise UnreadableFile(name, "expected @attribute, a name and a type.", line)
    title, kind = _unquoted(found[1]), re.split(r"[\[(]", tokens[0].lower())[0]
    if kind == "{" and tokens[-1] == "}":
        values = (_unquoted(token) for token in tokens[1:-1] if token != "?")
        return Attribute(title, "nominal", tuple(dict.fromkeys(values)))
    if kind not in (*_NUMERIC, "string", "date"):
        reason = f"{title!r} has the type {found[2][:40]!r}, which is not read."
        raise UnreadableFile(name, f"{reason} Use numeric, string, date or {{values}}.", line)
    return Attribute(title, kind)


def _cells(
    data: list[str], rows: list[int], attributes: list[Attribute], name: str
) -> tuple[pa.ListArray, dict[int, str]]:
    """Each row's values, and the weights of the rows that have one."""
    whole = "".join(data)
    if not any(sign in whole for sign in "'\"{%"):
        spaced = pc.replace_substring(pa.array(data, pa.string()), ",", " ")
        return pc.utf8_split_whitespace(pc.utf8_trim_whitespace(spaced)), {}
    # A sparse row leaves out zeros, and a nominal attribute's first value.
    omitted = [repr(attribute.values[0]) if attribute.values else "0" for attribute in attributes]
    cells, weights = [], {}
    for row, tokens in zip(rows, map(_tokens, data), strict=True):
        if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
            weights[row] = tokens[-2]
            del tokens[-3:]
        cells.append(_dense(tokens, omitted, name, row) if tokens[:1] == ["{"] else tokens)
    return pa.array(cells, pa.list_(pa.string())), weights


def _dense(tokens: list[str], omitted: list[str], name: str, line: int) -> list[str]:
    values, places = omitted.copy(), tokens[1:-1:2]
    sound = all(place.isdecimal() and int(place) < len(values) for place in places)
    if not sound or len(tokens) % 2 or tokens[-1] != "}":
        reason = "a sparse row must list, in braces, each attribute's number and its value."
        raise UnreadableFile(name, reason, line)
    for place, value in zip(places, tokens[2:-1:2], strict=True):
        values[int(place)] = value
    return values


def _typed(column: Column, attribute: Attribute, rows: list[int], name: str) -> Any:
    if attribute.kind in _NUMERIC:
        return _numbers(column, attribute.name, rows, name)
    words = [None if word == "?" else _unquoted(word) for word in column.words.to_pylist()]
    if attribute.kind != "nominal":
        return pd.array(words, "str")[column.ids]
    states = dict.fromkeys(attribute.values)
    if others := [word for word in dict.fromkeys(words) if word not in (None, *states)]:
        what = f"Values that are not declared were kept: {listing(others)}."
        note("guessed", what, column_place(attribute.name))
    return pd.Categorical(words, pd.Index([*states, *others], dtype="str"))[column.ids]


def _numbers(column: Column, title: str, rows: list[int], name: str) -> np.ndarray:
    words = pc.utf8_trim(column.words, "'\"")
    known = pc.if_else(pc.equal(words, "?"), None, words)
    try:
        values = known.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid as error:
        cells = known.to_pandas()
        row = (pd.to_numeric(cells, errors="coerce").isna() & cells.notna()).to_numpy()[column.ids]
        reason = f"{column.cells([row.argmax()])[0]!r} in {title} is not a number. Correct it."
        raise UnreadableFile(name, reason, rows[row.argmax()]) from error
    whole = pc.all(pc.match_substring_regex(words, r"^[+-]?\d{1,15}$")).as_py()
    return (values.astype(np.int64) if whole else values)[column.ids]


def _tokens(line: str) -> list[str]:
    tokens = _TOKEN.findall(line)
    return tokens[:-1] if tokens and tokens[-1][0] == "%" else tokens


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda sign: _ESCAPES.get(sign[1], sign[1]), token[1:-1]).strip()
