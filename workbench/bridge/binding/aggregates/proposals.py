"""The aggregates that are worth a try for some cases, the nearest and plainest first.

No target is looked at, so the same proposals serve every fold of a cross-validation. This is
propositionalisation by aggregation, as in Krogel and Wrobel's RELAGGS.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.bayes.model.network import Floats
from workbench.bridge.binding.aggregates.evaluation import Places, aggregated, reach
from workbench.bridge.binding.aggregates.syntax import COUNT, SHARE, SUM, Aggregate, Step
from workbench.bridge.binding.features.base import MOST_STATES
from workbench.bridge.storage.records import network_terms
from workbench.bridge.storage.vocabulary import TABLE
from workbench.core.errors import TooLarge
from workbench.core.progress import Progress, heed, silent
from workbench.core.sparse import Ints, Matrix, best_of_each, entries, from_cells, stacked
from workbench.fuzzy.states import number_type, property_memberships
from workbench.ontology.entities import entities
from workbench.ontology.expressions import Expression, Facets, Inverse, Some, Value, invert
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.store import Ontology
from workbench.ontology.terms import XSD, is_iri, literal, local_name
from workbench.reasoning.closed_world import class_degrees, data_values, link_degrees
from workbench.tables.columns import MEASUREMENT, column_kind

MOST_TRIED = 3_000
_MOST_CELLS = 30_000_000
_MOST_PATHS = 200
_RARE = 0.02
"""What holds of a smaller share of the cases, or of only one, singles out individuals."""
_COMMON = 0.25
"""The share of the cases that must reach a class, for its members to be measured by themselves."""
_LEVELS = 0.1, 0.25, 0.5, 0.75, 0.9
"""The quantiles at which a measurement without fuzzy datatypes is tried as a threshold."""

Steps = tuple[Step, ...]


class Proposals(NamedTuple):
    """Each aggregate's value for each case. ``complete`` is false if there were more to try."""

    numbers: dict[Aggregate, Floats]
    complete: bool


def proposed_aggregates(
    onto: Ontology, rows: Places, depth: int, progress: Progress = silent
) -> Proposals:
    """Those that vary among the cases, with at most ``depth`` properties. Of equals, the first."""
    found: dict[Aggregate, Floats] = {}
    seen: set[bytes] = set()
    proposer = Proposer(onto, rows, depth)
    for tried, aggregate in enumerate(proposer.aggregates()):
        if tried == MOST_TRIED or len(found) * len(rows) > _MOST_CELLS:
            return Proposals(found, False)
        if not tried % 25:
            progress(tried / MOST_TRIED, "Summing up what the cases are linked to")
        numbers = aggregated(onto, aggregate)[rows]
        known = numbers[np.isfinite(numbers)]
        key = aggregate.measure.encode() * (aggregate.measure == "most") + _digest(numbers.round(9))
        if len(known) and known.min() < known.max() and key not in seen:
            seen.add(key)
            found[aggregate] = numbers
    return Proposals(found, proposer.complete)


def least_cases(cases: int) -> float:
    """How many cases must share a class or a value for it to say something of new ones."""
    return max(2, _RARE * cases)


class Proposer:
    """Walks out from the cases, one property at a time."""

    def __init__(self, onto: Ontology, rows: Places, depth: int) -> None:
        self.onto, self.rows, self.depth, self.complete = onto, rows, depth, True
        found, self.hidden = entities(onto), network_terms(onto)
        self.reaches: set[bytes] = set()
        self.size = len(found.individuals)
        self.is_case = np.isin(np.arange(self.size), rows)
        skipped = {*self.hidden, *onto.subjects(TABLE.groupsCases)}
        self.data_roles, self.roles = (
            [iri for iri in onto.terms[ids] if iri not in skipped]
            for ids in (found.data_properties, found.object_properties)
        )

    def aggregates(self) -> Iterator[Aggregate]:
        for role in self.data_roles:
            if not _is_single(self.onto, role, self.rows) and self._is_measured(role, self.rows):
                yield from self._measures((), role)
                yield Aggregate(COUNT, (), role)
        paths: list[Steps] = [()]
        for _ in range(self.depth):
            paths = self._longer(paths)
            several = [path for path in paths if np.bincount(self._pairs(path)[0]).max() > 1]
            details = [self._along(path) for path in several]
            # Each path gets its plain measures before any gets its narrow ones.
            yield from (aggregate for plain, _ in details for aggregate in plain)
            yield from (aggregate for _, narrow in details for aggregate in narrow)
            for path, (plain, narrow) in zip(several, details, strict=True):
                yield from self._through_classes(path, [*plain, *narrow])

    def _through_classes(self, path: Steps, found: list[Aggregate]) -> Iterator[Aggregate]:
        """The counts and the whole measures again, through just one class of the first step."""
        if len(path) != 2:
            return
        first = path[0]
        counts = [each for each in found if each.measure == COUNT]
        measures = [each for each in found if each.value and each.steps == path]
        for kind, cases in self._kinds((first,)).items():
            if cases >= _COMMON * len(self.rows):
                for each in (*counts, *measures):
                    yield replace(each, steps=(Step(first.role, kind), each.steps[-1]))

    def _links(self, path: Steps) -> tuple[Matrix, Places]:
        """Case by individual at the end of a path, and those individuals."""
        starts, ends = self._pairs(path)
        return from_cells(starts, ends, (self.size, self.size)), np.unique(ends)

    def _kinds(self, path: Steps) -> dict[str, int]:
        """The classes that tell the ends of a path apart, with how many cases reach each."""
        (links, reached), iris = self._links(path), class_hierarchy(self.onto).iris
        classes = self._held(links, class_degrees(self.onto) > 0, reached)
        return {iris[place]: n for place, n in classes.items() if iris[place] not in self.hidden}

    def _pairs(self, path: Steps) -> tuple[Places, Places]:
        heed()
        starts, ends, _ = reach(self.onto, path)
        return starts[self.is_case[starts]], ends[self.is_case[starts]]

    def _longer(self, paths: list[Steps]) -> list[Steps]:
        """One step further. A step backwards is taken only where no property leads forwards."""
        found: list[Steps] = []
        for path in paths:
            ends = self._pairs(path)[1]
            shared = len(ends) > 1.1 * len(np.unique(ends))
            for role in (*self.roles, *map(Inverse, self.roles)):
                # Back from a drug lie all the others who take it, who say nothing of this case.
                if path and (role == invert(path[-1].role) or (shared and role not in self.roles)):
                    continue
                if not np.diff(link_degrees(self.onto, role).indptr)[ends].any():
                    continue
                if len(found) == _MOST_PATHS:
                    self.complete = False
                    break
                try:
                    pairs = self._pairs(longer := (*path, Step(role)))
                except TooLarge:
                    self.complete = False
                    continue
                back = shared and not self.is_case[ends].any() and self.is_case[pairs[1]].any()
                if not back and len(np.unique(pairs[0])) >= least_cases(len(self.rows)):
                    found += [longer] * ((key := _digest(np.array(pairs, int))) not in self.reaches)
                    self.reaches.add(key)
        return found

    def _along(self, path: Steps) -> tuple[list[Aggregate], list[Aggregate]]:
        plain, narrow = [Aggregate(COUNT, path)], list[Aggregate]()
        if len(path) > max(self.depth - 1, 1):
            return plain, narrow
        (links, reached), kinds = self._links(path), self._kinds(path)
        conditions: list[Expression] = [*kinds]
        thresholds: list[Expression] = []
        for role in self.data_roles if len(path) < self.depth else ():
            values, sample = data_values(self.onto, role)
            if not self._is_measured(role, reached):
                held = self._held(links, values > 0, reached)
                if len(np.unique(values[reached].indices)) <= MOST_STATES:
                    conditions += [Value(role, sample.terms[place]) for place in held]
                continue
            plain += self._measures(path, role)
            terms = [Some(role, m.iri) for m in property_memberships(self.onto, role) if m.iri]
            plain += [Aggregate("most", path, condition=term) for term in terms]
            conditions += terms
            thresholds += [] if terms else self._thresholds(role, reached)
            for kind in (kind for kind, n in kinds.items() if n >= _COMMON * len(self.rows)):
                narrow += self._measures(among(path, kind), role)[:-1]
        if len(path) < self.depth:
            conditions += self._shared_values(links, reached)
        for group, some in ((plain, conditions), (narrow, thresholds)):
            group += [Aggregate(COUNT, among(path, condition)) for condition in some]
            group += [Aggregate(SHARE, path, condition=condition) for condition in some]
        return plain, narrow

    def _shared_values(self, links: Matrix, reached: Places) -> list[Expression]:
        """For each property, the few named individuals that most cases come to through it."""
        marks, keys = self._named_links
        held = keys[list(self._held(links, marks, reached))]
        best = best_of_each(held // self.size, -np.arange(len(held)), MOST_STATES)
        roles, values = np.divmod(held[best], self.size)
        people = self.onto.terms[entities(self.onto).individuals[values]]
        return [Value(self.roles[role], value) for role, value in zip(roles, people, strict=True)]

    @cached_property
    def _named_links(self) -> tuple[Matrix, Ints]:
        """Individual by (property, named individual that is no case), and each column's key."""
        people = self.onto.terms[entities(self.onto).individuals]
        named = np.fromiter(map(is_iri, people), bool) & ~self.is_case
        cells = (entries(link_degrees(self.onto, role) > 0) for role in self.roles)
        holders, keys = stacked(
            (starts[named[ends]], number * self.size + ends[named[ends]].astype(np.int64))
            for number, (starts, ends, _) in enumerate(cells)
        )
        keys, columns = np.unique(keys, return_inverse=True)
        return from_cells(holders, columns, (self.size, len(keys))), keys

    def _held(self, links: Matrix, marks: Matrix, reached: Places) -> dict[int, int]:
        """By column of ``marks``, how many cases reach one who has it, the commonest first."""
        cases = np.bincount(entries(links @ marks)[1], minlength=marks.shape[1])
        holders = np.bincount(marks[reached].indices, minlength=marks.shape[1])
        useful = np.flatnonzero((cases >= least_cases(len(self.rows))) & (holders < len(reached)))
        return {int(i): int(cases[i]) for i in useful[np.argsort(-cases[useful], kind="stable")]}

    def _measures(self, path: Steps, role: str) -> list[Aggregate]:
        return [Aggregate(measure, path, role) for measure in ("maximum", "minimum", "mean", SUM)]

    def _numbers(self, role: str, owners: Places) -> Floats:
        values, sample = data_values(self.onto, role)
        return sample.numbers[values[owners].indices]

    def _is_measured(self, role: str, owners: Places) -> bool:
        """Whether the values are numbers that are neither a few codes nor identifiers."""
        numbers = self._numbers(role, owners)
        if 2 * np.isfinite(numbers).sum() <= len(numbers):
            return False
        if property_memberships(self.onto, role):
            return True
        return column_kind(pd.Series(numbers, name=local_name(role))).kind == MEASUREMENT

    def _thresholds(self, role: str, owners: Places) -> list[Expression]:
        numbers = self._numbers(role, owners)
        numbers = numbers[np.isfinite(numbers)]
        digits = 1 - int(np.floor(np.log10(numbers.std())))
        levels = np.quantile(numbers, _LEVELS, method="nearest").round(digits)
        kind = number_type(self.onto, role)
        facets = {
            (XSD.maxInclusive if share < 0.5 else XSD.minInclusive, _literal(level))
            for share, level in zip(_LEVELS, levels.tolist(), strict=True)
        }
        return [Some(role, Facets(kind, (facet,))) for facet in sorted(facets)]


def _is_single(onto: Ontology, role: str, owners: Places) -> bool:
    return np.diff(data_values(onto, role).degrees.indptr)[owners].max(initial=0) < 2


def among(path: Steps, condition: Expression) -> Steps:
    """The path to just those of its ends that are in a class."""
    return *path[:-1], Step(path[-1].role, condition)


def _literal(number: float) -> str:
    text = np.format_float_positional(number, trim="-")
    return literal(text, XSD.decimal if "." in text else XSD.integer)


def _digest(numbers: np.ndarray) -> bytes:
    return hashlib.blake2b(numbers.tobytes(), digest_size=12).digest()
