"""Checking changes before they are made: which would empty a class or bring a contradiction."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

from workbench.core.words import counted
from workbench.ontology.axioms.model import Axiom
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.terms import Triple
from workbench.reasoning.full.justifications import Justification, causes, justify
from workbench.reasoning.full.process import Clock, Undecided
from workbench.reasoning.full.theory import FACTS, Theory, signature, theory_of
from workbench.reasoning.full.verdicts import WHOLE, can_clash, faults_of, has_fault

_TOLD = 5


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
        lines = [f"{counted(len(reasons), 'change was', 'changes were')} held back."] * any(reasons)
        lines += [objection(why) for why in reasons[:_TOLD]]
        lines += [f"The changes could not be checked in full. {self.doubt}"] * bool(self.doubt)
        if lines:
            warnings.warn(HeldBack("\n".join(lines), reasons), stacklevel=stacklevel)


def objection(why: Justification, between: str = " ") -> str:
    """What a change would do, and by which axioms."""
    harm = f"leave {label(why.ontology, why.fault)} without any possible member"
    harm = "bring a contradiction" if why.fault == WHOLE else harm
    return between.join([f"It would {harm}.", *why.sentences])


def vet(
    base: Theory,
    changes: Sequence[Sequence[Axiom]],
    names: Callable[[], Ontology],
    clock: Clock | None = None,
    before: Theory | None = None,
) -> Vetting:
    """Find the changes that must not be added to ``base``. Of some that clash, the last gives way.

    Faults of ``before``, by default ``base``, block nothing. ``names`` gives the labels.
    """
    check = _Check(base, changes, cache(names), clock or Clock())
    try:
        check.run(before or base)
    except Undecided as error:
        check.result.doubt = str(error)
    return check.result


class _Check:
    def __init__(
        self,
        base: Theory,
        changes: Sequence[Sequence[Axiom]],
        names: Callable[[], Ontology],
        clock: Clock,
    ) -> None:
        self.base, self.names, self.clock, self.result = base, names, clock, Vetting()
        self.owners: dict[Axiom, list[int]] = {}
        old = set(base.axioms)
        for place, change in enumerate(changes):
            for axiom in (axiom for axiom in change if axiom not in old):
                self.owners.setdefault(axiom, []).append(place)

    def changed(self) -> Theory:
        held = self.result.held.keys()
        added = (axiom for axiom, places in self.owners.items() if not held >= set(places))
        return self.base.of([*self.base.axioms, *added])

    def run(self, before: Theory) -> None:
        if not self.owners or not can_clash(after := self.changed()):
            return
        touched = after.touched_by(self.owners)
        if touched is not None:
            touched.update(n for a in after.axioms if isinstance(a, FACTS) for n in signature(a))
            near = set(after.module(sorted(touched)).axioms)
            self.base = self.base.of(axiom for axiom in self.base.axioms if axiom in near)
        only_facts = all(isinstance(axiom, FACTS) for axiom in self.owners)
        excused: set[str] = set()
        while faults := faults_of(self.changed(), self.clock, excused, only_facts):
            for fault in causes(self.changed(), faults):
                if (fault != WHOLE and self._was_empty(before, fault)) or not self._end(fault):
                    excused.add(fault)
        self._readmit()

    def _was_empty(self, before: Theory, iri: str) -> bool:
        near = before.module([iri], facts=False)
        return has_fault(near, iri, self.clock) and not has_fault(near, WHOLE, self.clock)

    def _end(self, fault: str) -> bool:
        """Hold changes back until a fault is gone. False if none of them is found to blame."""
        blamed = False
        while axioms := justify(self.changed(), fault, self.clock, certain=not blamed):
            if guilty := [axiom for axiom in axioms if axiom in self.owners]:
                last = max(guilty, key=lambda axiom: min(self.owners[axiom]))
                why = Justification(self.names(), fault, axioms)
                self.result.held |= dict.fromkeys(self.owners[last], why)
            elif fault == WHOLE:
                # All follows from a contradiction, so an old one is set aside to see the new ones.
                aside = max(axioms, key=lambda axiom: isinstance(axiom, FACTS))
                self.base = self.base.of(a for a in self.base.axioms if a != aside)
            else:
                return False
            blamed = True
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
    return vet(base, new, lambda: after, clock)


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
