"""Short hashes that tell whether an input has changed."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pandas as pd

from workbench.bayes.model.network import Network
from workbench.core.errors import WorkbenchError
from workbench.core.results import Result
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import is_blank
from workbench.project.storage import codecs

_BLANK_ROUNDS = 4


def digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=8).hexdigest()


def fingerprint(value: object) -> str:
    """A hash of the content of an ontology, network, table, plain value or collection of them."""
    if isinstance(own := getattr(value, "fingerprint", None), str) and isinstance(value, Result):
        return own
    return _of_members(value, fingerprint)


def lasting_fingerprint(value: object) -> str:
    """A fingerprint that stays the same when the value is saved and read again."""
    match value:
        case Ontology():
            return _whatever_its_blank_nodes(value)
        case Network():
            placed = [node for node in value.diagram.values() if node.position]
            unplaced = value.with_nodes(*(replace(node, position=None) for node in placed))
            return digest(codecs.encode(unplaced)[1])  # Moving a node outdates nothing.
        case np.generic():
            return lasting_fingerprint(value.item())
    return _of_members(value, lasting_fingerprint)


@per_ontology
def _whatever_its_blank_nodes(onto: Ontology) -> str:
    """Each reading names blank nodes anew, so they are known here by their surroundings."""
    mix = pd.util.hash_array
    blank = np.fromiter(map(is_blank, onto.terms), bool, len(onto.terms))
    hashes = np.where(blank, np.uint64(0), mix(onto.terms, categorize=False))
    near = blank[onto.s] | blank[onto.o]
    s, p, o = onto.s[near], onto.p[near], onto.o[near]
    for _ in range(_BLANK_ROUNDS):
        around = hashes.copy()
        np.add.at(around, s, mix(mix(hashes[p]) + hashes[o]))
        np.add.at(around, o, mix(mix(hashes[s]) + hashes[p]))
        hashes = np.where(blank, around, hashes)
    return f"{int(mix(mix(mix(hashes[onto.s]) + hashes[onto.p]) + hashes[onto.o]).sum()):016x}"


def _of_members(value: object, each: Callable[[object], str]) -> str:
    match value:
        case bytes():
            return digest(value)
        case pd.DataFrame():
            columns = [value.index.to_series(), *(column for _, column in value.items())]
            return each(columns)
        case pd.Series():
            cells = value.map(repr) if value.dtype == object else value
            return each([value.name, pd.util.hash_pandas_object(cells, index=False).values])
        case np.ndarray():
            return each([value.shape, value.tolist() if value.dtype == object else value.tobytes()])
        case Mapping():
            return each(list(value.items()))
        case set() | frozenset():
            return each(sorted(map(each, value)))
        case list() | tuple():
            return digest(" ".join(map(each, value)).encode())
        case str() | int() | float() | np.generic() | None:
            return digest(repr(value).encode())
    if is_dataclass(value):
        return each([getattr(value, field.name) for field in fields(value)])
    raise WorkbenchError(f"A {type(value).__name__} cannot be an input: it has no fingerprint.")
