"""What a definition may say of an individual without following a link."""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import zip_longest

import numpy as np
import pandas as pd

from workbench.axioms.classes.search.dates import day_numbers, example_date
from workbench.axioms.classes.search.shapes import Measure, Shape, Test, Threshold
from workbench.axioms.classes.tuning import TUNING
from workbench.core.sparse import Ints, Mask, Matrix, column_counts, entries, widths
from workbench.fuzzy.states import property_memberships
from workbench.ontology.entities import blank_mask, entities
from workbench.ontology.expressions import Expression, Inverse, Property, Some, Value
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label
from workbench.ontology.store import Ontology, per_question
from workbench.ontology.terms import RDFS, XSD, local_name
from workbench.reasoning.closed_world import class_degrees, data_values, link_degrees, value_degrees
from workbench.tables.columns import MOST_CODES, numbers_identify

MEMBER = 0.5
"""The degree from which an individual counts as a member."""
_QUANTILES = np.array([50, 75, 25, 90, 10, 62, 38, 97, 3, 83, 17, 99, 1, 94, 6, 56, 44]) / 100
"""Where thresholds are first tried, coarse to fine. The tails matter under "some"."""
_CLASSES_A_TURN = 4


class Vocabulary:
    """The classes, properties and values of an ontology, less the ``hidden`` names.

    ``links`` holds each object property and its inverse, but only one of those that link the same
    pairs. ``backwards`` gives the one that leads the other way.
    """

    def __init__(self, onto: Ontology, hidden: Collection[str], examples: Ints) -> None:
        self.onto, found = onto, entities(onto)
        self._names = onto.terms[found.individuals]
        self.size, hierarchy = len(self._names), class_hierarchy(onto)
        # Of two classes with the same members here, the more general is the safer guess.
        order = np.argsort(widths(hierarchy.closure), kind="stable")
        kept = [place for place in order if hierarchy.iris[place] not in hidden]
        self._classes = [hierarchy.iris[place] for place in kept]
        self._types = (class_degrees(onto) >= MEMBER)[:, kept].tocsr()
        self._data = [
            iri
            for iri in onto.terms[found.data_properties]
            if iri not in hidden and data_values(onto, iri).degrees.nnz
        ]
        self._values = cache(lambda iri: data_values(onto, iri).degrees >= MEMBER)
        self._fewest = np.full(len(self._names), TUNING.shared_value)
        self._fewest[examples] = TUNING.shared_example
        self._fewest[blank_mask(onto)[found.individuals]] = len(self._names) + 1
        self._link([iri for iri in onto.terms[found.object_properties] if iri not in hidden])

    def _link(self, properties: list[str]) -> None:
        self.links: dict[Property, Matrix] = {}
        first: dict[tuple[bytes, bytes], Property] = {}
        stands_for: dict[Property, Property] = {}
        roles: list[Property] = [*properties, *map(Inverse, properties)]
        for role in roles:
            links = (link_degrees(self.onto, role) >= MEMBER).astype(np.int32).sorted_indices()
            rows, columns, _ = entries(links)
            key = rows.astype(np.int64).tobytes(), columns.astype(np.int64).tobytes()
            stands_for[role] = first.setdefault(key, role)
            if links.nnz and stands_for[role] == role:
                self.links[role] = links
        self.backwards = {stands_for[p]: stands_for[Inverse(p)] for p in properties}
        self.backwards |= {back: role for role, back in self.backwards.items()}

    def tests(
        self, rows: Ints, roles: list[Property], most: int, valued: int | None
    ) -> tuple[list[Shape], float]:
        """Up to ``most`` tests on these individuals, the most promising first.

        Only the first ``valued`` of the roles are tested for single values.
        Also gives the cost of picking one class or property among those that apply to them.
        """
        types = self._types[rows]
        classes = _telling(types, 1)
        data = {iri: own for iri in self._data if (own := self._values(iri)[rows]).nnz}
        pick = float(np.log(1 + len(classes) + len(data) + len(roles)))
        named = _tests(types, classes, [self._classes[place] for place in classes], pick)
        sources = [named] * _CLASSES_A_TURN
        sources += [self._on_values(iri, values, pick) for iri, values in data.items()]
        sources += [self._on_links(role, rows, pick) for role in roles[:valued]]
        found: list[Shape] = []
        for turn in zip_longest(*sources):
            found += filter(None, turn)
            if len(found) >= most:
                break
        return found[:most], pick

    def _on_links(self, role: Property, rows: Ints, pick: float) -> Iterator[Shape]:
        links = self.links[role][rows]
        shared = _telling(links, self._fewest)
        named: list[Expression] = [Value(role, name) for name in self._names[shared]]
        yield from _tests(links, shared, named, pick + np.log(1 + len(shared)))

    def _on_values(self, iri: str, values: Matrix, pick: float) -> Iterator[Shape]:
        sample, numeric = data_values(self.onto, iri).sample, _is_numeric(self.onto, iri)
        if numeric and _is_identifier(self.onto, iri):
            return
        if ordered := numeric or example_date(self.onto, iri):
            yield from self._on_numbers(iri, values, pick)
        if not ordered or np.count_nonzero(column_counts(values)) <= MOST_CODES:
            shared = _telling(values, TUNING.shared_value)
            named: list[Expression] = [Value(iri, sample.terms[place]) for place in shared]
            yield from _tests(values, shared, named, pick + np.log(1 + len(shared)))
        yield Test(Some(iri, RDFS.Literal), widths(values) > 0, pick + TUNING.threshold)

    def _on_numbers(self, iri: str, values: Matrix, pick: float) -> Iterator[Shape]:
        terms = [str(term.iri) for term in property_memberships(self.onto, iri)]
        for term in terms:
            inside = value_degrees(self.onto, iri, term) >= MEMBER
            yield Test(Some(iri, term), values @ inside, pick + np.log(len(terms)))
        owners, places, _ = entries(values)
        date, sample = example_date(self.onto, iri), data_values(self.onto, iri).sample
        numbers = (day_numbers(self.onto, iri) if date else sample.numbers)[places]
        owners, numbers = owners[np.isfinite(numbers)], numbers[np.isfinite(numbers)]
        lowest, highest = np.full((2, values.shape[0]), np.nan)
        np.fmin.at(lowest, owners, numbers)
        np.fmax.at(highest, owners, numbers)
        if len(distinct := np.unique(numbers)) < 2:
            return
        cost = pick + min(TUNING.threshold, np.log(2 * len(distinct) - 2))
        measure = Measure(iri, lowest, highest, distinct, cost, date)
        gaps = distinct.searchsorted(np.quantile(numbers, _QUANTILES)).clip(1, len(distinct) - 1)
        spread = 1 + (_QUANTILES * (len(distinct) - 1)).astype(int)
        for gap in list(dict.fromkeys([*gaps, *spread]))[: len(_QUANTILES)]:
            yield Threshold(measure, False, distinct[gap])
            yield Threshold(measure, True, distinct[gap - 1])


def _telling(table: Matrix, fewest: Ints | int) -> Ints:
    """The columns that enough rows have, but not all: those nearest to half of them first."""
    counts, rows = column_counts(table), table.shape[0]
    found = np.flatnonzero((counts >= fewest) & (counts < rows))
    return found[np.argsort(-np.minimum(counts[found], rows - counts[found]), kind="stable")]


def _tests(table: Matrix, columns: Ints, named: list[Expression], cost: float) -> Iterator[Shape]:
    holders = table[:, columns].tocsc()
    for place, expression in enumerate(named):
        holds: Mask = np.zeros(table.shape[0], bool)
        holds[holders.indices[holders.indptr[place] : holders.indptr[place + 1]]] = True
        yield Test(expression, holds, cost - TUNING.rarity * np.log(holds.mean()))


@per_question
def _is_numeric(onto: Ontology, iri: str) -> bool:
    sample = data_values(onto, iri).sample
    mostly = 2 * np.isfinite(sample.numbers).sum() > len(sample.terms)
    return bool(mostly and not sample.terms[0].endswith(f"<{XSD.boolean}>"))


@per_question
def _is_identifier(onto: Ontology, iri: str) -> bool:
    degrees, sample = data_values(onto, iri)
    counts = pd.Series(sample.numbers[degrees.indices]).value_counts().to_dict()
    return any(numbers_identify(name, counts) for name in {label(onto, iri), local_name(iri)})
