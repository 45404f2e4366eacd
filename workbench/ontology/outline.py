"""Finding one's way in an ontology: a search, and the part of the class tree around one class."""

from dataclasses import fields
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.ontology.entities import Entities, blank_mask, entities
from workbench.ontology.hierarchy import Hierarchy, class_hierarchy
from workbench.ontology.names import label
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import local_name

_LARGE = 25
"""A branch of so many classes comes before its siblings, which are in alphabetical order."""


class Branch(NamedTuple):
    """A class with ``size`` classes below it or, without an ``iri``, that many left out.

    ``inferred`` says that no stated links lead from it to the class that it is shown under.
    """

    depth: int
    iri: str | None
    size: int
    opened: bool = False
    inferred: bool = False


def outline(
    onto: Ontology, selected: str | None = None, most: int = 25, hierarchy: Hierarchy | None = None
) -> list[Branch]:
    """The top classes, opened along one path down to ``selected``, at most ``most`` to a level.

    The ``hierarchy`` is by default the stated one.
    """
    stated = class_hierarchy(onto)
    hierarchy = hierarchy or stated
    sizes = np.bincount(hierarchy.closure.indices, minlength=len(hierarchy)) - 1
    path = _path_to(hierarchy, selected) if selected and selected in hierarchy.position else []
    before: list[Branch] = []
    after: list[Branch] = []

    def order(iri: str) -> tuple[int, str, str]:
        large = sizes[hierarchy.position[iri]]
        return -large if large >= _LARGE else 0, label(onto, iri).casefold(), iri

    def branch(depth: int, iri: str) -> Branch:
        inferred = depth > 0 and path[depth - 1] not in stated.ancestors(iri)
        size = int(sizes[hierarchy.position[iri]])
        return Branch(depth, iri, size, iri in path, inferred)

    level = hierarchy.roots
    for depth, opened in enumerate([*path, None]):
        others = sorted(set(level) - set(path), key=order)
        shown = sorted([*others[:most], *filter(None, [opened])], key=order)
        lines = [branch(depth, iri) for iri in shown]
        if len(others) > most:
            lines.append(Branch(depth, None, len(others) - most))
        cut = shown.index(opened) + 1 if opened else len(lines)
        before, after = before + lines[:cut], lines[cut:] + after
        level = hierarchy.children(opened) if opened else []
    return before + after


def search(onto: Ontology, text: str) -> pd.DataFrame:
    """The entities whose names hold every word, shortest first: ``iri``, ``label``, ``kind``."""
    found = _catalogue(onto)
    for word in text.casefold().split():
        found = found[found["names"].str.contains(word, regex=False)]
    return found.drop(columns="names")


def _path_to(hierarchy: Hierarchy, iri: str) -> list[str]:
    """A shortest way down from a top class. Breadth first, since equivalences make circles."""
    roots, pending = set(hierarchy.roots), [iri]
    below: dict[str, str] = {}
    for current in pending:
        if current in roots:
            break
        new = [parent for parent in hierarchy.parents(current) if parent not in below]
        below |= dict.fromkeys(new, current)
        pending += new
    path = [current]
    while path[-1] != iri:
        path.append(below[path[-1]])
    return path


@per_ontology
def _catalogue(onto: Ontology) -> pd.DataFrame:
    rows = []
    for kind in fields(Entities):
        ids = getattr(entities(onto), kind.name)
        for iri in onto.terms[ids[~blank_mask(onto)[ids]]]:
            shown = label(onto, iri)
            rows.append((iri, shown, kind.name, f"{shown} {local_name(iri)}".casefold()))
    rows.sort(key=lambda row: len(row[1]))
    return pd.DataFrame(rows, columns=["iri", "label", "kind", "names"], dtype=str)
