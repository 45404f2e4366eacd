"""From what the user gives as examples to individuals, and to what the learner must not see."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from workbench.axioms.classes.search.vocabulary import MEMBER
from workbench.core.errors import UnknownName, WorkbenchError, listing
from workbench.core.sparse import Ints, Matrix, column_counts, positions, widths
from workbench.core.words import counted
from workbench.ontology.entities import entities
from workbench.ontology.expressions import Expression, named
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.names import label, resolve
from workbench.ontology.sparql.queries import sparql
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.syntaxes.manchester import parse_expression
from workbench.ontology.terms import RDF
from workbench.reasoning.closed_world import class_degrees, closed_degrees
from workbench.reasoning.crisp.properties import implying_roles
from workbench.reasoning.degrees.links import representatives
from workbench.reasoning.full.theory import signature
from workbench.reasoning.hiding import telltales

Given = str | Sequence[str]
"""Individuals, or one text: a class, a class expression or a SPARQL query."""

_QUERY = re.compile(r"(?is)\bSELECT\b.*[?$*].*\{")
_NEARLY_ALL = 0.9
"""A few positives may lack the type that the others have."""
_CROWD = 50
"""A class with more members than this for each positive is too broad to draw negatives from."""


@dataclass(frozen=True)
class Examples:
    """``positives`` and ``negatives`` are places in ``entities(onto).individuals``.

    ``target`` is the class that gave the positives, and ``scope`` the narrowest that holds every
    example; either may be empty. If ``unlabelled``, many of the negatives may well be positive.
    """

    positives: Ints
    negatives: Ints
    target: str
    scope: str
    hidden: frozenset[str]
    unlabelled: bool
    notes: tuple[str, ...]


def examples_of(
    onto: Ontology, positives: Given, negatives: Given | None, ignore: Iterable[str] = ()
) -> Examples:
    """Negatives that are described rather than listed leave out the positives.

    An individual with several names is one example.
    """
    if not len(entities(onto).individuals):
        raise WorkbenchError(f"{onto.name} has no individuals, so there are no examples in it.")
    yes, described = _chosen(onto, positives, "positive")
    secret, notes = set(signature(described)), []
    if negatives is None:
        no, population = _others(onto, yes, secret)
        among = f"members of {label(onto, population)}" if population else "individuals"
        notes.append(f"No negatives were given, so the {len(no):,} other {among} count as such.")
    else:
        no, denied = _chosen(onto, negatives, "negative")
        secret.update(signature(denied))
        if denied is None and not isinstance(negatives, str):
            _check_apart(onto, yes, no)
        no = _distinct(onto, no, but=yes)
    if not len(no):
        raise WorkbenchError("Every example is positive. Give some that are not, as negatives.")
    everyone = np.union1d(yes, no)
    shared = _shared(onto, everyone)
    known = ((name, RDF.type, kind) for name in names_of(onto, everyone) for kind in shared)
    if hidden := telltales(onto, secret - set(shared), known) - set(shared):
        shown = listing(sorted(label(onto, name) for name in hidden))
        notes.append(f"Not used, since it would give the examples away: {shown}.")
    kinds = "classes", "object_properties", "data_properties"
    hidden |= _ignored(onto, [resolve(onto, name, *kinds) for name in ignore])
    target = described if isinstance(described, str) else ""
    scope = next((kind for kind in shared if kind not in hidden), "")
    unlabelled = negatives is None and not isinstance(positives, str)
    return Examples(yes, no, target, scope, frozenset(hidden), unlabelled, tuple(notes))


def _ignored(onto: Ontology, names: Sequence[str]) -> set[str]:
    """The names, with the classes under each class and the properties that restate a property."""
    classes, properties = class_hierarchy(onto), property_hierarchy(onto)
    below = (
        kind for name in names if name in classes.position for kind in classes.descendants(name)
    )
    roles = (r for name in names if name in properties.position for r in implying_roles(onto, name))
    return {*below, *map(named, roles)}


def typed_examples(text: str) -> Given:
    """The examples in a box or a file: a query, one name or expression, or a name on each line."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return lines if len(lines) != 1 and not _QUERY.search(text) else text.strip()


def places_of(onto: Ontology, names: Iterable[str]) -> Ints:
    """Where individuals stand in ``entities(onto).individuals``, by IRI, name or label."""
    names, individuals = [str(name) for name in names], entities(onto).individuals
    ids = onto.ids(names)
    for place in np.flatnonzero(~np.isin(ids, individuals)):
        ids[place] = onto.id(resolve(onto, names[place], "individuals"))
    if (strangers := np.flatnonzero(~np.isin(ids, individuals))).size:
        raise UnknownName("individual", names[strangers[0]])
    return positions(individuals, ids)


def names_of(onto: Ontology, places: Ints) -> list[str]:
    return onto.terms[entities(onto).individuals[places]].tolist()


def _chosen(onto: Ontology, given: Given, side: str) -> tuple[Ints, Expression | None]:
    """The individuals, and the expression that describes them if one does."""
    expression = None
    if not isinstance(given, str) or not given.strip():
        found, why = places_of(onto, [] if isinstance(given, str) else given), "Give at least one."
    elif _QUERY.search(given):
        answers = sparql(onto, given).iloc[:, :1].dropna().to_numpy().ravel()
        if strays := [str(answer) for answer in answers if ":" not in str(answer)][:3]:
            raise WorkbenchError(
                f"The query's first column must hold individuals, and it has {listing(strays)}."
            )
        found, why = places_of(onto, answers), "The query has no answers."
    else:
        try:
            expression = parse_expression(onto, given)
        except WorkbenchError:
            with suppress(WorkbenchError):
                return places_of(onto, [given]), None
            raise
        found = np.flatnonzero(closed_degrees(onto, expression) >= MEMBER)
        why = f"No individual is known to be {given}."
    if not len(found):
        raise WorkbenchError(f"There are no {side} examples. {why}")
    return _distinct(onto, found), expression


def _distinct(onto: Ontology, places: Ints, but: Ints | None = None) -> Ints:
    """One name for each of these individuals, ``but`` for some that are left out by any name."""
    same, places = _identities(onto), np.unique(places)
    if but is not None:
        places = places[~np.isin(same[places], same[but])]
    return places[np.sort(np.unique(same[places], return_index=True)[1])]


def _identities(onto: Ontology) -> Ints:
    return representatives(onto)[entities(onto).individuals]


def _check_apart(onto: Ontology, yes: Ints, no: Ints) -> None:
    same = _identities(onto)
    if both := names_of(onto, yes[np.isin(same[yes], same[no])]):
        raise WorkbenchError(
            f"{counted(len(both), 'example is', 'examples are')} both positive and negative: "
            f"{listing(label(onto, name) for name in both)}. Keep each on one side."
        )


def _others(onto: Ontology, yes: Ints, secret: set[str]) -> tuple[Ints, str]:
    """The rest of the broadest class that holds the positives, short of a crowd; and that class."""
    hierarchy, members = class_hierarchy(onto), _members(onto)
    everyone = _distinct(onto, np.arange(members.shape[0]))
    sizes = dict(zip(hierarchy.iris, column_counts(members[everyone]), strict=True))
    roomy = [kind for kind in _shared(onto, yes, _NEARLY_ALL) if sizes[kind] > len(yes)]
    if not roomy:
        return _distinct(onto, everyone, but=yes), ""
    fitting = [kind for kind in roomy if kind in secret][:1]
    fitting = fitting or [kind for kind in roomy if sizes[kind] <= _CROWD * len(yes)]
    kind = fitting[-1] if fitting else roomy[0]
    return _distinct(onto, members[:, [hierarchy.position[kind]]].nonzero()[0], but=yes), kind


def _shared(onto: Ontology, rows: Ints, share: float = 1) -> list[str]:
    """The classes that hold this share of these individuals, the narrowest first."""
    hierarchy, members = class_hierarchy(onto), _members(onto)
    found = np.flatnonzero(column_counts(members[rows]) >= share * len(rows))
    order = np.lexsort((-widths(hierarchy.closure)[found], column_counts(members)[found]))
    return [hierarchy.iris[place] for place in found[order]]


@per_ontology
def _members(onto: Ontology) -> Matrix:
    return class_degrees(onto) >= MEMBER
