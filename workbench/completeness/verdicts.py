"""What a reviewer's verdicts mean for the suggestions of every relation.

A verdict is on a fact, which several relations may suggest. Rejecting a fact also rules out each
suggestion from which it would follow through the hierarchies and inverse properties.
"""

from collections.abc import Hashable, Iterable, Iterator
from itertools import product
from typing import NamedTuple

import pandas as pd

from workbench.completeness.contexts.assertions import Assertions
from workbench.completeness.contexts.relations import KINDS, SUBCLASSES, TYPES, property_names
from workbench.completeness.overview import Overview
from workbench.completeness.report import Report
from workbench.ontology.expressions import Inverse, named
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import is_blank
from workbench.reasoning.crisp.properties import implying_roles

_IS_A = "is a"
_property_names = per_ontology(property_names)


class Fact(NamedTuple):
    """A suggestion, in terms that are the same in every relation and after every reading."""

    subject: str
    relation: str
    value: str


def facts_of(suggestions: pd.DataFrame) -> list[Fact]:
    """The fact of each row of an overview's suggestions."""
    if suggestions.empty:
        return []
    subjects, values = (
        _lasting(suggestions[axis], suggestions.get(f"{axis}_iri"))
        for axis in ("object", "attribute")
    )
    return list(map(Fact, subjects, map(_family, suggestions["relation"]), values))


def after_review(
    overview: Overview, accepted: list[Fact], rejected: list[Fact], top: int | None = None
) -> Overview:
    """The overview as the verdicts leave it, with ``top`` undecided suggestions a relation."""
    meaning = next((report.context.meaning for report in overview.reports.values()), None)
    if isinstance(meaning, Assertions):
        rejected = [other for fact in rejected for other in _implying(meaning.onto, fact)]
    return Overview(
        {
            name: report.after_review(
                cells_of(name, report, accepted), cells_of(name, report, rejected), top
            )
            for name, report in overview.reports.items()
        }
    )


def cells_of(relation: str, report: Report, facts: Iterable[Fact]) -> list[tuple[int, int]]:
    """The row and column of each of these facts that a relation's context has a cell for."""
    if not (own := [fact for fact in facts if fact.relation == _family(relation)]):
        return []
    context = report.context
    terms = context.meaning.terms() or (None, None)
    rows, columns = (
        {name: place for place, name in enumerate(_lasting(names, iris))}
        for names, iris in zip((context.objects, context.attributes), terms, strict=True)
    )
    return [(rows[s], columns[o]) for s, _, o in own if s in rows and o in columns]


def _family(relation: str) -> str:
    return _IS_A if relation in (TYPES, SUBCLASSES, KINDS) else relation


def _lasting(names: Iterable[Hashable], terms: Iterable[object] | None) -> list[str]:
    """IRIs where there are any. A blank node is named anew in each reading, so it goes by label."""
    if terms is None:
        return list(map(str, names))
    return [
        term if isinstance(term, str) and not is_blank(term) else str(name)
        for name, term in zip(names, terms, strict=True)
    ]


def _implying(onto: Ontology, fact: Fact) -> Iterator[Fact]:
    """The fact, and each that would bring it about."""
    yield fact
    subject, relation, value = fact
    if relation == _IS_A:
        classes = class_hierarchy(onto)
        ends = product(classes.ancestors(subject) or [subject], classes.descendants(value))
        yield from (Fact(wider, _IS_A, narrower) for wider, narrower in ends)
    elif iri := _property_names(onto).get(relation):
        titles = {other: name for name, other in _property_names(onto).items()}
        for role in implying_roles(onto, iri):
            one, other = (value, subject) if isinstance(role, Inverse) else (subject, value)
            yield Fact(one, titles.get(named(role), named(role)), other)
