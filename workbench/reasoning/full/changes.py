"""Checking changes before they are made: which would empty a class or bring a contradiction."""

import warnings
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from workbench.core.errors import TooLarge
from workbench.core.progress import Clock
from workbench.core.words import counted
from workbench.ontology.axioms.model import Axiom, DatatypeDefinition, EquivalentClasses
from workbench.ontology.names import label
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import Triple
from workbench.reasoning.full.blind_spots import miscounted
from workbench.reasoning.full.justifications import Justification, causes, justify, justify_around
from workbench.reasoning.full.rustdl_calls import Undecided
from workbench.reasoning.full.theory import FACTS, Theory, is_simple, signature, theory_of
from workbench.reasoning.full.verdicts import (
    WHOLE,
    can_clash,
    faults_of,
    has_fault,
    is_sound_taxonomy,
    names_individuals,
)

_TOLD, _TRIED, _OFTEN = 5, 3, 3
_MANY_AXIOMS, _SECOND_TRY_SECONDS = 500, 5
Suspects = Callable[[Collection[int]], list[str]]
"""Given the changes that are held back, the individuals at whom the others seem to clash."""


class HeldBack(UserWarning):
    """Warns that some changes were not made, or could not be checked in time.

    ``message``: what is shown.
    ``reasons``: a justification for each change that was held back.

    >>> import workbench as wb
    >>> wb.HeldBack("One change was held back.").reasons
    ()
    """

    def __init__(self, message: str, reasons: Sequence[Justification] = ()) -> None:
        super().__init__(message)
        self.reasons = tuple(reasons)


@dataclass
class Vetting:
    """Why each change is ``held`` back, by its place. ``doubt`` says why the check is not whole."""

    held: dict[int, Justification] = field(default_factory=dict)
    doubt: str = ""

    def warn(self, stacklevel: int = 4) -> None:
        reasons = list(self.held.values())
        lines = [f"{counted(len(reasons), 'change was', 'changes were')} held back."] * bool(
            reasons
        )
        lines += [objection(why) for why in reasons[:_TOLD]]
        lines += [f"The changes could not be checked in full. {self.doubt}"] * bool(self.doubt)
        if lines:
            warnings.warn(HeldBack("\n".join(lines), reasons), stacklevel=stacklevel)


def objection(why: Justification, between: str = " ") -> str:
    """What a change would do, and by which axioms."""
    if not why.axioms:
        return "Harm was found, and time ran out before all its causes were. Apply fewer at once."
    harm = f"leave {label(why.ontology, why.fault)} without any possible member"
    harm = "bring a contradiction" if why.fault == WHOLE else harm
    return between.join([f"It would {harm}.", *why.sentences])


def vet(
    base: Theory,
    changes: Sequence[Sequence[Axiom]],
    names: Callable[[], Ontology],
    clock: Clock | None = None,
    before: Theory | None = None,
    strict: bool = True,
    suspects: Suspects | None = None,
) -> Vetting:
    """Find the changes that must not be added to ``base``. Of some that clash, one gives way.

    Faults of ``before``, by default ``base``, block nothing. ``names`` gives the labels.
    If time runs out while the causes of some harm are sought, ``strict`` holds back the rest.
    """
    check = _Check(base, changes, cache(names), clock or Clock(), strict)
    check.run(before or base, suspects)
    held = check.result.held
    if strict and check.left_unsolved and (held or _any_new(check.untraced, before or base)):
        unproven = Justification(check.names(), check.left_unsolved, ())
        for place in (place for places in check.owners.values() for place in places):
            held.setdefault(place, unproven)
    return check.result


def _any_new(faults: set[str], before: Theory) -> bool:
    """Classes that were empty are never among these, but a contradiction may be an old one."""
    if faults == {WHOLE}:
        with suppress(Undecided):
            return not has_fault(before, WHOLE, Clock(_SECOND_TRY_SECONDS))
    return bool(faults)


class _Check:
    def __init__(
        self,
        base: Theory,
        changes: Sequence[Sequence[Axiom]],
        names: Callable[[], Ontology],
        clock: Clock,
        strict: bool,
    ) -> None:
        self.base, self.names, self.clock, self.result = base, names, clock, Vetting()
        self.owners: dict[Axiom, list[int]] = {}
        self.unsolved: str | None = None
        self.left_unsolved: str | None = None
        self.untraced: set[str] = set()
        self._with_facts, self.strict, self._seen = True, strict, Counter[Axiom]()
        self._kept: tuple[object, Theory] = None, base
        old = set(base.axioms)
        for place, change in enumerate(changes):
            for axiom in (axiom for axiom in change if axiom not in old):
                self.owners.setdefault(axiom, []).append(place)

    def changed(self) -> Theory:
        held = self.result.held.keys()
        added = (axiom for axiom, places in self.owners.items() if not held >= set(places))
        if self._kept[0] != (state := (self.base, set(held))):
            self._kept = state, self.base.of([*self.base.axioms, *added])
        return self._kept[1] if self._with_facts else self._kept[1].schema

    def run(self, before: Theory, suspects: Suspects | None) -> None:
        if not self.owners or not can_clash(after := self.changed()) or is_sound_taxonomy(after):
            return
        # Through an individual that it names, a class depends on all that is said of individuals.
        tied = [a for a in after.schema.axioms if not is_simple(a) and names_individuals([a])]
        touched = after.touched_by([*self.owners, *tied])
        if touched is not None:
            touched.update(n for a in after.axioms if isinstance(a, FACTS) for n in signature(a))
            near = set(after.module(sorted(touched)).axioms)
            self.base = self.base.of(axiom for axiom in self.base.axioms if axiom in near)
        only_facts = all(isinstance(axiom, FACTS) for axiom in self.owners)
        old = cache(lambda: self._empty_before(before))
        facts = [axiom for axiom in self.changed().axioms if isinstance(axiom, FACTS)]
        if facts and not only_facts and not names_individuals(self.changed().schema.axioms):
            # Classes are far cheaper to test without the facts, and most harm shows there.
            self._with_facts = False
            self._step(0.4, lambda: self._clear(old, only_facts=False))
            self._with_facts = only_facts = True
        if facts and suspects:
            self._step(0.7, lambda: self._clear_around(suspects))
        self._step(1, lambda: self._clear(old, only_facts))
        if not self.result.doubt:
            self.clock = self.clock.part(1, _SECOND_TRY_SECONDS)
            with suppress(Undecided):
                self._readmit()
            if tied:
                self.result.doubt = next(iter(miscounted(self.changed()).values()), "")

    def _step(self, share: float, step: Callable[[], None]) -> None:
        """One that runs out of its share of the time does not keep the next from running."""
        whole, self.clock = self.clock, self.clock.part(share)
        try:
            step()
        except Undecided as error:
            self.result.doubt = str(error)
            self.left_unsolved = self.left_unsolved or self.unsolved
        self.clock, self.unsolved = whole, None

    def _clear_around(self, suspects: Suspects) -> None:
        """Look for contradictions among the few facts near each individual that is suspected."""
        tried: set[str] = set()
        while waiting := [x for x in suspects(self.result.held) if x not in tried][:_TRIED]:
            for individual in waiting:
                self.unsolved = WHOLE
                axioms = justify_around(self.changed(), individual, self.clock)
                if axioms and self._blame(WHOLE, axioms):
                    break
                tried.add(individual)
            else:
                break

    def _blame(self, fault: str, axioms: tuple[Axiom, ...]) -> bool:
        """Hold back a change in a justification: one that keeps turning up, or else the last."""
        if guilty := [axiom for axiom in axioms if axiom in self.owners]:
            self._seen.update(guilty * self.strict)
            often = [axiom for axiom in guilty if self._seen[axiom] >= _OFTEN]
            last = max(often or guilty, key=lambda axiom: min(self.owners[axiom]))
            why = Justification(self.names(), fault, axioms)
            self.result.held |= dict.fromkeys(self.owners[last], why)
        return bool(guilty)

    def _clear(self, old: Callable[[], set[str]], only_facts: bool) -> None:
        excused: set[str] = set()
        while faults := faults_of(self.changed(), self.clock, excused, only_facts):
            if faults != [WHOLE]:
                excused |= old()
            new = causes(self.changed(), [fault for fault in faults if fault not in excused])
            for place, fault in enumerate(f for f, roots in new.items() if not roots):
                self.unsolved = fault
                try:
                    if not self._end(fault, certain=not place) and not place:
                        excused.add(fault)
                except Undecided:  # The fault is shown, though not which change brings it.
                    self.untraced.add(fault)
                    raise
            self.unsolved = None

    def _empty_before(self, before: Theory) -> set[str]:
        """An old contradiction would make every class count as empty, so it is left aside."""
        names = {name for names in self.changed().signatures for name in names}
        near = before.module(sorted(names), facts=False)
        if (faults := faults_of(near, self.clock)) == [WHOLE]:
            faults = faults_of(near.schema, self.clock)
        return set(faults) - {WHOLE}

    def _end(self, fault: str, certain: bool) -> bool:
        """Hold changes back until a fault is gone. False if none of them is found to blame."""
        blamed = False
        while axioms := justify(self.changed(), fault, self.clock, certain=certain and not blamed):
            if not self._blame(fault, axioms):
                if fault != WHOLE:
                    return False
                # All follows from a contradiction, so an old one is set aside to see the new ones.
                aside = max(axioms, key=lambda axiom: isinstance(axiom, FACTS))
                self.base = self.base.of(a for a in self.base.axioms if a != aside)
            blamed = True
            if fault == WHOLE:
                break
        return blamed

    def _readmit(self) -> None:
        """A change that clashed only with another that was later held back gets a second try."""
        held = self.result.held
        for place, why in sorted(held.items()):
            others = {p for axiom in why.axioms for p in self.owners.get(axiom, ())} - {place}
            if not others.isdisjoint(held):
                known = faults_of(self.changed(), self.clock)
                del held[place]
                try:
                    if new := faults_of(self.changed(), self.clock, set(known)):
                        axioms = justify(self.changed(), new[0], self.clock, certain=True)
                        held[place] = Justification(why.ontology, new[0], axioms) if axioms else why
                except Undecided:
                    held[place] = why
                    raise


def vet_triples(
    onto: Ontology, changes: Sequence[Sequence[Triple]], clock: Clock | None = None
) -> Vetting:
    """:func:`vet`, for changes that are given as the triples to add."""
    if not changes:
        return Vetting()
    after = onto.edit(add=[triple for change in changes for triple in change])
    stating: dict[Triple | None, list[Axiom]] = {}
    for axiom in theory_of(after).axioms:
        stating.setdefault(axiom.origin, []).append(axiom)
    new = [[a for t in change if t not in onto for a in stating.get(t, ())] for change in changes]
    added = {axiom for change in new for axiom in change}
    base = theory_of(after).of(a for a in theory_of(after).axioms if a not in added)
    if _only_define(onto, added):
        base = base.schema

    def suspects(held: Collection[int]) -> list[str]:
        kept = [t for place, change in enumerate(changes) if place not in held for t in change]
        found = _clashing(onto.edit(add=kept) if held else after)
        old = set(_clashing(onto)) if found else set()
        return [individual for individual in found if individual not in old]

    many = len(base.axioms) > _MANY_AXIOMS
    return vet(base, new, lambda: after, clock, suspects=suspects if many else None)


def _only_define(onto: Ontology, added: Collection[Axiom]) -> bool:
    """Whether each axiom gives one new name to old ones, which no fact can then contradict."""
    types = {axiom.datatype for axiom in added if isinstance(axiom, DatatypeDefinition)}
    names = Counter(name for axiom in added for name in signature(axiom) if onto.id(name) < 0)
    defined = (axiom for axiom in added if not isinstance(axiom, DatatypeDefinition))
    return all(onto.id(name) < 0 for name in types) and all(
        isinstance(axiom, EquivalentClasses)
        and isinstance(axiom.first, str)
        and names[axiom.first] == 1
        for axiom in defined
    )


@per_ontology
def _clashing(onto: Ontology) -> list[str]:
    """Forward chaining finds most clashes among many facts much sooner than a tableau."""
    from workbench.reasoning.degrees.clashes import find_clashes  # These load numba.
    from workbench.reasoning.degrees.logic import Logic
    from workbench.reasoning.degrees.world import World

    try:
        found = find_clashes(World(onto, Logic("zadeh", strict=False), classified=False))
    except TooLarge:
        return []
    found.sort(key=lambda clash: clash.kind == "several values")
    return list(dict.fromkeys(clash.individual for clash in found))


def with_sound_changes(onto: Ontology, changes: Sequence[Sequence[Triple]]) -> Ontology:
    """The ontology with the changes that do no harm, and a warning about the others."""
    vetting = vet_triples(onto, changes)
    vetting.warn(5)
    kept = (change for place, change in enumerate(changes) if place not in vetting.held)
    return onto.edit(add=[triple for change in kept for triple in change])


def vet_edit(before: Ontology, after: Ontology, clock: Clock | None = None) -> Vetting:
    """:func:`vet`, for one edit that may also remove axioms."""
    old, new = theory_of(before), theory_of(after)
    known = set(old.axioms)
    base = new.of(axiom for axiom in new.axioms if axiom in known)
    return vet(base, [[a for a in new.axioms if a not in known]], lambda: after, clock, old)
