"""Any result as plain data, so that a new kind of result needs no code here.

A result is built of the library's dataclasses and named tuples, collections, arrays, tables,
networks and ontologies. Reading one back fills in fields, and runs no code from the data.
"""

import base64
import re
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from importlib import import_module
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from workbench.bayes.model.network import Network
from workbench.core.errors import WorkbenchError
from workbench.ontology.store import Ontology

_OURS = re.compile(r"workbench(?!\.ui\b)(\.[a-z]\w*)+")
_PLAIN = {bool, int, float, str, type(None)}
_LARGE_CELLS = 10_000
_COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}


def to_tree(item: Any, put: Callable[[object], int]) -> Any:
    """Data that JSON can hold. ``put`` stores something large, and gives its number.

    A class that is worked out from some of its attributes names them in ``made_from``. Only they
    are stored, and reading calls the class with them.
    """
    kind, tree = type(item), partial(to_tree, put=put)
    if kind in _PLAIN:
        return item
    if isinstance(item, Ontology | Network | bytes) or _is_large_and_plain(item):
        return ["part", put(item)]
    if _OURS.fullmatch(kind.__module__) and (names := _stored_fields(kind)) is not None:
        held = {name: tree(getattr(item, name)) for name in names}
        return ["object", kind.__module__, kind.__name__, held]
    if isinstance(item, Mapping):
        return ["dict", [[tree(key), tree(held)] for key, held in item.items()]]
    if kind in _COLLECTIONS.values():
        return [kind.__name__, [tree(member) for member in item]]
    return _data_tree(item, tree)


def _is_large_and_plain(item: object) -> bool:
    """Whether this is a table for Parquet, which may well be in the project already."""
    return (
        isinstance(item, pd.DataFrame)
        and item.size > _LARGE_CELLS
        and item.columns.dtype == "str"
        and not any(kind == np.object_ for kind in (*item.dtypes, item.index.dtype))
    )


def _data_tree(item: Any, tree: Callable[[Any], Any]) -> Any:
    def cells(listed: list[Any]) -> list[Any]:
        return [cell if type(cell) in _PLAIN else tree(cell) for cell in listed]

    match item:
        case pd.DataFrame():
            columns = [tree(column.array) for _, column in item.items()]
            return ["table", tree(item.index), tree(item.columns), columns, tree(item.attrs)]
        case pd.Series():
            return ["series", tree(item.index), tree(item.name), tree(item.array)]
        case pd.Index():
            levels = [tree(item.get_level_values(n).array) for n in range(item.nlevels)]
            return ["index", tree(list(item.names)), levels]
        case pd.Categorical():
            return ["categories", tree(item.codes), tree(item.categories), item.ordered]
        case _ if type(item) is pd.arrays.NumpyExtensionArray:
            return tree(item.to_numpy())
        case pd.api.extensions.ExtensionArray():
            return ["cells", str(item.dtype), cells(item.tolist())]
        case np.ndarray() if item.dtype == object:
            return ["objects", item.shape, cells(item.ravel().tolist())]
        case np.ndarray() | np.generic():
            np.save(content := BytesIO(), item, allow_pickle=False)
            scalar = isinstance(item, np.generic)
            return ["array", base64.b64encode(content.getvalue()).decode(), scalar]
        case datetime():
            return ["time", item.isoformat()]
        case _ if item is pd.NA:
            return ["blank"]
        case str() | date() | time() | timedelta() | Decimal():
            return str(item)
    raise WorkbenchError(f"A project cannot keep a result that holds a {type(item).__name__}.")


def from_tree(stored: Any, get: Callable[[int], object]) -> Any:
    """The value again. A ValueError means that its classes have changed since."""
    if not isinstance(stored, list):
        return stored
    value = partial(from_tree, get=get)
    match stored:
        case ["part", number]:
            return get(number)
        case ["object", module, name, held]:
            return _instance(module, name, {key: value(kept) for key, kept in held.items()})
        case ["dict", pairs]:
            return {value(key): value(held) for key, held in pairs}
        case [kind, members] if kind in _COLLECTIONS:
            return _COLLECTIONS[kind](map(value, members))
    return _data(stored, value)


def _data(stored: list[Any], value: Callable[[Any], Any]) -> Any:
    def series(cells: Any) -> pd.Series:
        return pd.Series(found := value(cells), dtype=found.dtype)

    match stored:
        case ["table", index, names, columns, attrs]:
            index = value(index)
            table = pd.DataFrame(dict(enumerate(map(series, columns))), range(len(index)))
            table.attrs = value(attrs)
            return table.set_axis(index).set_axis(value(names), axis=1)
        case ["series", index, name, cells]:
            return series(cells).set_axis(value(index)).rename(value(name))
        case ["index", names, [level]]:
            cells = series(level)
            return pd.Index(cells, cells.dtype, tupleize_cols=False).set_names(value(names))
        case ["index", names, levels]:
            return pd.MultiIndex.from_arrays(list(map(series, levels)), names=value(names))
        case ["categories", codes, categories, ordered]:
            return pd.Categorical.from_codes(value(codes), value(categories), ordered)
        case ["cells", dtype, cells]:
            return pd.array(list(map(value, cells)), dtype)
        case ["objects", shape, cells]:
            return np.fromiter(map(value, cells), object, len(cells)).reshape(shape)
        case ["array", content, scalar]:
            array = np.load(BytesIO(base64.b64decode(content)), allow_pickle=False)
            return array[()] if scalar else array
        case ["time", text]:
            return pd.Timestamp(text)
        case ["blank"]:
            return pd.NA
    raise ValueError(f"{stored[0]} is no kind of data")


def _stored_fields(kind: Any) -> list[str] | None:
    if hasattr(kind, "made_from"):
        return list(kind.made_from)
    if is_dataclass(kind):
        return [field.name for field in fields(kind)]
    return list(kind._fields) if hasattr(kind, "_fields") else None


def _defaults(kind: Any) -> dict[str, Any]:
    """These stand in for the fields that a class has gained since it was stored."""
    if hasattr(kind, "made_from"):
        return {}
    if is_dataclass(kind):
        return {f.name: f.default for f in fields(kind) if f.default is not MISSING}
    return getattr(kind, "_field_defaults", {})


def _instance(module: str, name: str, held: dict[str, Any]) -> object:
    try:
        kind: Any = getattr(import_module(module), name) if _OURS.fullmatch(module) else None
    except (ImportError, AttributeError):
        kind = None
    if not isinstance(kind, type) or kind.__module__ != module:
        raise ValueError(f"{name} is no longer there")
    names, held = _stored_fields(kind), _defaults(kind) | held
    if names is None or set(names) != held.keys():
        raise ValueError(f"{name} is no longer what it was")
    held = {field: held[field] for field in names}
    if hasattr(kind, "made_from") or issubclass(kind, tuple):
        return kind(*held.values())
    made: object = object.__new__(kind)
    for field, content in held.items():
        object.__setattr__(made, field, content)
    return made
