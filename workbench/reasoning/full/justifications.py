"""The least set of axioms that gives a fault, and which faults are the causes of others."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.core.progress import Clock
from workbench.core.results import Result
from workbench.core.sparse import from_cells, transitive_closure
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.text import manchester, sentence
from workbench.ontology.expressions import And, Count, Expression, Some
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.reasoning.full.rustdl_calls import OutOfTime
from workbench.reasoning.full.theory import FACTS, Theory, signature
from workbench.reasoning.full.translation import Translation
from workbench.reasoning.full.verdicts import WHOLE, has_fault, plainly_empty

_FIRST_TRY, _MANY, _BRIEFLY = 24, 500, 2
_GROUPS = ax.DisjointClasses, ax.DifferentIndividuals


@dataclass(frozen=True, repr=False, eq=False)
class Justification(Result):
    """``axioms`` that together give a ``fault``, and do not without any one of them.

    The fault is the IRI of an empty class, or of owl:Thing for a contradiction.
    """

    ontology: Ontology
    fault: str
    axioms: tuple[ax.Axiom, ...]

    def __len__(self) -> int:
        return len(self.axioms)

    @property
    def summary(self) -> str:
        return fault_sentence(self.ontology, self.fault)

    @property
    def sentences(self) -> list[str]:
        """Each axiom in plain words. Of a long list, only the members that matter are named."""
        return [sentence(self.ontology, self.narrowed(axiom)) for axiom in self.axioms]

    @property
    def lines(self) -> list[tuple[str, str]]:
        """Each of the ``sentences``, with the same in Manchester syntax."""
        written = (manchester(self.ontology, self.narrowed(axiom)) for axiom in self.axioms)
        return list(zip(self.sentences, written, strict=True))

    @property
    def table(self) -> pd.DataFrame:
        """Each ``sentence``, and its ``axiom`` in Manchester syntax."""
        written = [manchester(self.ontology, axiom) for axiom in self.axioms]
        return pd.DataFrame({"sentence": self.sentences, "axiom": written})

    def narrowed(self, axiom: ax.Axiom) -> ax.Axiom:
        if not isinstance(axiom, _GROUPS):
            return axiom
        others = {self.fault, *signature(tuple(a for a in self.axioms if a is not axiom))}
        members = tuple(m for m in axiom.members if not isinstance(m, str) or m in others)
        return type(axiom)(members) if len(members) > 1 else axiom  # type: ignore[arg-type]

    def __str__(self) -> str:
        return "\n".join([self.summary, *(f"  {said}  [{axiom}]" for said, axiom in self.lines)])


def fault_sentence(onto: Ontology, fault: str) -> str:
    if fault == WHOLE:
        return "The ontology contradicts itself."
    return f"{label(onto, fault)} can have no members."


def justify(
    theory: Theory, fault: str, clock: Clock, *, certain: bool = False
) -> tuple[ax.Axiom, ...] | None:
    """One justification, nearest axioms first, or None if the fault is not shown.

    A fault that is ``certain`` is looked for by every means.
    """
    names = [fault]
    if fault == WHOLE:
        names = [name for a in theory.axioms if isinstance(a, FACTS) for name in signature(a)]
    near = theory.module(names, facts=fault == WHOLE).axioms

    def plainly(some: Sequence[ax.Axiom]) -> bool:
        return fault in plainly_empty(Translation(theory.of(some)), clock)

    if fault != WHOLE and _FIRST_TRY < len(near) < _MANY and plainly(near):
        near = _least([], near, plainly, tested=True)
    for thorough in (False, True)[: 1 + certain]:

        def fails(some: Sequence[ax.Axiom], thorough: bool = thorough) -> bool:
            return has_fault(theory.of(some), fault, clock, thorough)

        for size in _growing(len(near)) if certain else [len(near)]:
            if fails(near[:size]):
                some = near[:size]
                if size > _MANY:
                    some = _around_the_last(theory.of(some), fails)
                found = _least([], some, fails, tested=True)
                reordered = theory.of(found).module(names[:1]).axioms
                return tuple(dict.fromkeys([*reordered, *found]))
    return None


def justify_around(theory: Theory, individual: str, clock: Clock) -> tuple[ax.Axiom, ...] | None:
    """A justification of a contradiction, if the facts near an individual soon show one."""

    def fails(some: Sequence[ax.Axiom]) -> bool:
        try:
            return has_fault(theory.of(some), WHOLE, clock.part(1, _BRIEFLY))
        except OutOfTime:
            if clock.left <= 0:
                raise
            return False

    near = theory.module([individual], facts=False).axioms
    facts, schema = [a for a in near if isinstance(a, FACTS)], theory.of(near).schema.axioms
    for size in (12, 60, 300):
        if fails(facts[:size] + schema):
            return tuple(_least([], facts[:size] + schema, fails, tested=True))
    return None


def _around_the_last(theory: Theory, fails: Callable[[Sequence[ax.Axiom]], bool]) -> list[ax.Axiom]:
    """Few axioms that still fail: those near the one at which the list begins to fail."""
    axioms = sorted(theory.axioms, key=lambda axiom: isinstance(axiom, FACTS))
    end = bisect_left(range(len(axioms)), True, key=lambda last: fails(axioms[: last + 1]))
    near = theory.of(axioms[: end + 1]).module(signature(axioms[end]), facts=False).axioms
    near = list(dict.fromkeys([axioms[end], *near, *axioms[:end]]))
    return next(
        near[:size] for size in _growing(len(near)) if size == len(near) or fails(near[:size])
    )


def _growing(total: int) -> Iterator[int]:
    size = _FIRST_TRY
    while size < total:
        yield size
        size *= 3
    yield total


def _least(
    kept: list[ax.Axiom],
    doubtful: list[ax.Axiom],
    fails: Callable[[Sequence[ax.Axiom]], bool],
    tested: bool,
) -> list[ax.Axiom]:
    """What of ``doubtful`` is needed beside ``kept``, by halving (Junker's QuickXplain, 2004)."""
    if not tested and fails(kept):
        return []
    if len(doubtful) <= 1:
        return doubtful
    first, second = doubtful[: len(doubtful) // 2], doubtful[len(doubtful) // 2 :]
    second = _least(kept + first, second, fails, tested=False)
    return _least(kept + second, first, fails, tested=not second) + second


def causes(theory: Theory, empty: Sequence[str]) -> dict[str, list[str]]:
    """For each empty class, the root causes from which it inherits that. A root has none.

    A class inherits emptiness from a class that it is said to lie under, or to have a link to.
    """
    place = {iri: number for number, iri in enumerate(empty)}
    links = [(number, number) for number in place.values()]
    for axiom in theory.axioms if empty else ():
        if isinstance(axiom, ax.SubClassOf | ax.EquivalentClasses):
            for sub, sup in (axiom.parts, axiom.parts[::-1])[: 2 - (type(axiom) is ax.SubClassOf)]:
                if sub in place:
                    links += [(place[sub], place[iri]) for iri in _needed(sup) if iri in place]
    rows, columns = np.array(links, int).reshape(-1, 2).T
    reach = transitive_closure(from_cells(rows, columns, (len(place),) * 2))
    root = (reach > reach.T).sum(axis=1) == 0
    reached = np.split(reach.indices, reach.indptr[1:-1])
    found = {
        iri: [] if root[i] else [empty[j] for j in reached[i] if root[j]]
        for iri, i in place.items()
    }
    return dict(sorted(found.items(), key=lambda item: (bool(item[1]), item[0])))


def _needed(expression: Expression) -> list[str]:
    match expression:
        case str(iri):
            return [iri]
        case And(parts):
            return [iri for part in parts for iri in _needed(part)]
        case Some(_, filler):
            return _needed(filler)
        case Count(_, "min" | "exactly", count, kind) if count and kind:
            return _needed(kind)
    return []
