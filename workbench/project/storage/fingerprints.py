"""Short hashes that tell whether an input has changed."""

import hashlib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass

import numpy as np
import pandas as pd

from workbench.core.results import Result


def digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=8).hexdigest()


def fingerprint(value: object) -> str:
    """A hash of the content of an ontology, network, table, plain value or collection of them."""
    if isinstance(own := getattr(value, "fingerprint", None), str) and isinstance(value, Result):
        return own
    match value:
        case bytes():
            return digest(value)
        case pd.DataFrame():
            columns = [value.index.to_series(), *(column for _, column in value.items())]
            return fingerprint(columns)
        case pd.Series():
            cells = value.map(repr) if value.dtype == object else value
            return fingerprint([value.name, pd.util.hash_pandas_object(cells, index=False).values])
        case np.ndarray():
            return fingerprint(
                [value.shape, value.tolist() if value.dtype == object else value.tobytes()]
            )
        case Mapping():
            return fingerprint(list(value.items()))
        case set() | frozenset():
            return fingerprint(sorted(map(fingerprint, value)))
        case list() | tuple():
            return digest(" ".join(map(fingerprint, value)).encode())
        case str() | int() | float() | np.generic() | None:
            return digest(repr(value).encode())
    if is_dataclass(value):
        return fingerprint([getattr(value, field.name) for field in fields(value)])
    raise TypeError(f"A {type(value).__name__} has no fingerprint.")
