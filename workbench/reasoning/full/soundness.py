"""Whether an ontology holds together: the verdict, its faults, their reasons and their repairs."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property

import pandas as pd

from workbench.core.arguments import Amount, checked
from workbench.core.errors import WorkbenchError, listing
from workbench.core.progress import Clock, Progress, silent
from workbench.core.results import Result
from workbench.core.words import counted
from workbench.fuzzy.labels import axiom_degree, fuzzy_layer
from workbench.ontology.axioms.model import EquivalentClasses
from workbench.ontology.axioms.reading import axioms, unread
from workbench.ontology.axioms.text import manchester
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import Hierarchy, class_hierarchy, pairs_matrix
from workbench.ontology.names import label, resolve
from workbench.ontology.store import Ontology
from workbench.reasoning.full.justifications import Justification, causes, fault_sentence, justify
from workbench.reasoning.full.repairs import Repair, find_repairs
from workbench.reasoning.full.rustdl_calls import Undecided
from workbench.reasoning.full.theory import theory_of
from workbench.reasoning.full.verdicts import WHOLE, Verdict, decide

_NAMED = 5
_NO_REPAIR = "None was found within the limits."


class Soundness(Result):
    """What ``wb.check_logic`` found. Reasons and repairs are worked out when first asked for."""

    def __init__(self, onto: Ontology, verdict: Verdict, seconds: float) -> None:
        self.ontology, self._verdict, self._seconds = onto, verdict, seconds
        self.doubts = list(dict.fromkeys(verdict.doubts))
        self.consistent = verdict.consistent
        if self.consistent and unread(onto):
            self.consistent = None
            self.doubts.append("Some statements could not be used.")
        if self.consistent and _missing(onto):
            self.consistent = None
            self.doubts.append("What was loaded is consistent, but a part or an import is missing.")
        self.causes = causes(theory_of(onto), verdict.empty)
        self.unsatisfiable = list(self.causes)
        self.roots = [iri for iri, roots in self.causes.items() if not roots]
        self._reasons: dict[str, Justification] = {}
        self._repairs: dict[str, list[Repair]] = {}

    @property
    def faults(self) -> list[str]:
        """What to mend: owl:Thing if the ontology is inconsistent, and else the root causes."""
        return [WHOLE] if self.consistent is False else self.roots

    @property
    def verdict(self) -> str:
        """The result in a few words."""
        if self.consistent is False:
            return "Inconsistent"
        if self.unsatisfiable:
            return counted(len(self.unsatisfiable), "empty class", "empty classes")
        return "Not decided" if self.doubts else "Consistent"

    @property
    def summary(self) -> str:
        if self.consistent is False:
            return "The ontology is inconsistent: its statements cannot all be true."
        said = ["The ontology is consistent." if self.consistent else "Consistency is not decided."]
        if self.unsatisfiable:
            said = [said[0].replace(".", ", but" if self.consistent else ", and")]
            roots = [label(self.ontology, iri) for iri in self.roots]
            shown = roots[:_NAMED] + [f"{len(roots) - _NAMED:,} more"] * (len(roots) > _NAMED)
            said.append(
                f"{counted(len(self.unsatisfiable), 'class')} can have no members. "
                f"Start with {listing(shown)}."
            )
        elif not self.doubts:
            said.append("Every class can have members.")
        return " ".join([*said, *self.doubts])

    @property
    def meaning(self) -> str:
        """What the verdict says of a fuzzy ontology. Empty for a crisp one."""
        layer = fuzzy_layer(self.ontology)
        return (
            "The verdict is about the statements that hold in full, read as true or false. It "
            "assumes nothing about fuzzy terms. Clashes of degrees are listed beside it."
        ) * bool(layer.datatypes or layer.concepts or layer.roles or layer.degrees)

    @property
    def table(self) -> pd.DataFrame:
        """Each ``fault`` in words, its ``class``, and the root causes that it is ``caused_by``."""
        onto, found = self.ontology, {WHOLE: []} if self.consistent is False else self.causes
        rows = [
            (fault_sentence(onto, iri), iri, ", ".join(label(onto, root) for root in roots))
            for iri, roots in found.items()
        ]
        return pd.DataFrame(rows, columns=["fault", "class", "caused_by"])

    @checked
    def explain(self, name: str | None = None, *, progress: Progress = silent) -> Justification:
        """Returns the least set of axioms that leaves the class ``name`` without members.

        Without a name, or in an inconsistent ontology, it explains the first fault.
        ``progress``: as in ``wb.check_logic``.
        """
        if (fault := self._fault(name)) not in self._reasons:
            clock = Clock(self._seconds, progress)
            found = justify(theory_of(self.ontology), fault, clock, certain=True)
            if found is None:
                raise Undecided("The reasoner found the fault, but not the axioms behind it.")
            self._reasons[fault] = Justification(self.ontology, fault, found)
        return self._reasons[fault]

    @checked
    def repairs_for(self, name: str | None = None, *, progress: Progress = silent) -> list[Repair]:
        """Returns the smallest repairs of one fault, the least loss first.

        ``name``, ``progress``: as in ``explain``. If it finds none, a ``WorkbenchError`` says why.
        """
        if (fault := self._fault(name)) not in self._repairs:
            why = self.explain(fault, progress=progress)
            self._repairs[fault] = find_repairs(why, Clock(self._seconds, progress))
        return self._repairs[fault]

    @cached_property
    def repairs(self) -> list[Repair]:
        """The repairs of each of ``faults`` in turn, as far as the time limit allows."""
        found, clock = [], Clock(self._seconds)
        for fault in self.faults:
            with suppress(Undecided):
                found += self.repairs_for(fault) if clock.left > 0 else []
        return found

    @cached_property
    def findings(self) -> pd.DataFrame:
        """Each ``fault`` and clash of degrees, with ``why`` and its best ``repair``, in words."""
        onto, best = self.ontology, {repair.fault: repair.text for repair in self.repairs[::-1]}
        rows = []
        for fault, iri, roots in self.table.to_numpy():
            why = " ".join(self._reasons[iri].sentences) if iri in self._reasons else ""
            repair = f"Remove: {best[iri]}" if iri in best else "" if roots else _NO_REPAIR
            rows.append((fault, f"It depends on {roots}." if roots else why, repair))
        rows += [
            (f"The degrees of {label(onto, x)} clash.", why, "")
            for _, x, why in self.clashes.to_numpy()
        ]
        return pd.DataFrame(rows, columns=["fault", "why", "repair"])

    @cached_property
    def tree(self) -> Hierarchy:
        """The inferred hierarchy. Empty classes, and all if undecided, stay where stated."""
        stated, above = class_hierarchy(self.ontology), self._verdict.above
        pairs = [(sub, sup) for sub, sups in above.items() for sup in sups]
        pairs += [(c, sup) for c in stated.iris if c not in above for sup in stated.parents(c)]
        found = pairs_matrix(self.ontology, stated.ids, stated.ids, pairs)
        lacking = stated.direct > Hierarchy(self.ontology, stated.ids, found).closure
        return Hierarchy(self.ontology, stated.ids, found + lacking)

    @cached_property
    def hierarchy(self) -> pd.DataFrame:
        """Each satisfiable ``subclass`` with each ``superclass``, and whether that is ``inferred``.

        ``direct`` marks the nearest superclasses and the equivalents.
        """
        stated, tree = class_hierarchy(self.ontology), self.tree
        below, above = tree.closure.nonzero()
        iris = self.ontology.terms[tree.ids]
        table = pd.DataFrame({"subclass": iris[below], "superclass": iris[above]})
        table["direct"] = tree.direct[below, above] if len(below) else False
        table["inferred"] = ~stated.closure[below, above] if len(below) else False
        kept = (below != above) & ~table.subclass.isin(self.unsatisfiable)
        return table[kept & (self.consistent is not False)].reset_index(drop=True)

    @cached_property
    def equivalences(self) -> list[list[str]]:
        """Groups of classes that must have the same members, though no axiom says so outright."""
        declared: dict[object, set[object]] = {}
        for axiom in axioms(self.ontology):
            if isinstance(axiom, EquivalentClasses):
                group = set().union(*(declared.get(part, {part}) for part in axiom.parts))
                if all(isinstance(part, str) for part in axiom.parts):
                    declared |= dict.fromkeys(group, group)
        above = self._verdict.above
        groups = {
            frozenset([iri, *(other for other in sups if iri in above.get(other, ()))])
            for iri, sups in above.items()
        }
        return sorted(sorted(g) for g in groups if not g <= declared.get(min(g), {min(g)}))

    @cached_property
    def unused(self) -> pd.DataFrame:
        """Each ``axiom`` that the verdict does not rest on in full, and the ``reason``."""
        onto = self.ontology
        rows: list[tuple[str, str]] = [*unread(onto), *_missing(onto)]
        rows += [(manchester(onto, a), why) for a, why in self._verdict.partly_used.items()]
        rows += [
            (manchester(onto, axiom), f"It holds only to the degree {degree:g}.")
            for axiom in (axioms(onto) if fuzzy_layer(onto).degrees else ())
            if (degree := axiom_degree(onto, axiom)) < 1
        ]
        return pd.DataFrame(rows, columns=["axiom", "reason"])

    @cached_property
    def clashes(self) -> pd.DataFrame:
        """For a fuzzy ontology, the degrees that cannot all hold, as in ``wb.Reasoner``."""
        from workbench.reasoning.reasoner import reasoner_for  # Crisp checks start without numba.

        if not self.meaning:
            return pd.DataFrame(columns=["kind", "individual", "reason"])
        return reasoner_for(self.ontology).clashes

    def _fault(self, name: str | None) -> str:
        iri = name and (name if name in self.faults else resolve(self.ontology, name, "classes"))
        if self.faults and (not iri or self.consistent is False):
            return self.faults[0]
        if iri not in self.causes:
            what = f"{label(self.ontology, iri)} to be empty" if iri else "any fault"
            raise WorkbenchError(f"There is nothing to explain: the check did not find {what}.")
        return str(iri)


def _missing(onto: Ontology) -> list[tuple[str, str]]:
    """The imports that were not loaded, and the parts of a file that could not be read."""
    return [
        (f"Import {entity}" if kind == "import" else entity, reason)
        for kind, entity, reason in onto.reading_problems
        if kind in ("import", "dropped")
    ]


@checked
def check_logic(
    onto: Ontology, *, seconds: Amount | None = None, progress: Progress = silent
) -> Soundness:
    """Find out whether an ontology holds together, by the rules of OWL 2 DL.

    - ``onto``: the ontology. Of a fuzzy one, the statements that hold in full are checked.
    - ``seconds``: the time limit, by default ``workbench.limits.REASONING_SECONDS``.
    - ``progress``: called with the share of that time that is used. Raising stops the check.

    Returns a result with:

    - ``consistent``: True, False, or None if not decided; ``doubts`` and ``unused`` then say why.
    - ``unsatisfiable``: the IRIs of the classes that can have no members, the ``roots`` first.
    - ``explain(name)``: the least set of axioms behind a fault. Print it for plain sentences.
    - ``repairs``, ``repairs_for(name)``: the ways out, each with a ``text`` and an ``apply()``.
    - ``hierarchy``: a table of subclasses and superclasses; ``equivalences``: those not stated.
    - ``clashes``, ``meaning``: the clashes of degrees in a fuzzy ontology, and how it was read.

    >>> import workbench as wb
    >>> onto = wb.load_example("cancer").ontology
    >>> logic = wb.check_logic(onto)
    >>> logic.consistent, logic.unsatisfiable
    (True, [])
    """
    clock = Clock(seconds, progress)
    clock.report("Reading the axioms")
    verdict = decide(theory_of(onto), clock, onto.terms[entities(onto).classes].tolist())
    return Soundness(onto, verdict, clock.seconds)
