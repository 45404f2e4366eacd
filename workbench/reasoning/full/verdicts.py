"""Whether a theory has a model, which of its classes are empty, and which lie under which."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from math import inf

from workbench.core.progress import Clock
from workbench.core.sparse import from_cells, row, transitive_closure
from workbench.ontology.axioms import model as ax
from workbench.ontology.expressions import And, Count, Not, OneOf, Only, Or, Some, Value, named
from workbench.ontology.terms import OWL, is_literal
from workbench.reasoning.full.blind_spots import miscounted
from workbench.reasoning.full.rustdl_calls import OutOfTime, Undecided, ask
from workbench.reasoning.full.theory import FACTS, Theory, is_empty, is_simple, parts_of
from workbench.reasoning.full.translation import Translation

WHOLE = OWL.Thing
"""The fault of an inconsistent ontology: even the class of everything is empty."""
_SMALL, _LARGE = 100, 3000
_FEW_CLASSES = 20
_UNIQUE = ax.Trait.FUNCTIONAL, ax.Trait.INVERSE_FUNCTIONAL


@dataclass
class Verdict:
    """``above`` has each class's nearest superclasses and its equivalents.

    ``doubts`` says why something may have been missed, and ``partly_used`` because of which axioms.
    """

    consistent: bool | None = None
    empty: list[str] = field(default_factory=list)
    above: dict[str, list[str]] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    partly_used: dict[ax.Axiom, str] = field(default_factory=dict)

    @property
    def faults(self) -> list[str]:
        return [WHOLE] if self.consistent is False else self.empty


def decide(theory: Theory, clock: Clock, classes: Collection[str] = ()) -> Verdict:
    """What is not settled in time is left open. ``classes`` need not occur in any axiom."""
    whole = Translation(theory, classes)
    verdict = Verdict(partly_used=whole.partly_used)
    try:
        asked = _open_part(whole)
        verdict.consistent = _consistent(asked, clock.part(0.7), confirm=True)
        if verdict.consistent and (dropped := ask(asked.text, clock, "dropped")):
            verdict.doubts += [f"The reasoner left out {n} of: {k}." for k, n in dropped.items()]
    except Undecided as error:
        verdict.doubts.append(str(error))
    if verdict.consistent is False:
        return Verdict(False)
    verdict.partly_used |= miscounted(theory)
    if verdict.partly_used:
        verdict.doubts.append("Some axioms could not be used in full.")
    if verdict.doubts:
        verdict.consistent = None
    if verdict.consistent and is_sound_taxonomy(theory.schema):
        return Verdict(True, above=_stated_above(theory, list(whole.classes)))
    # Of a consistent ontology, facts bear on classes only through individuals that classes name.
    facts = [axiom for axiom in theory.axioms if isinstance(axiom, FACTS)]
    if verdict.consistent and facts:
        schema = theory.schema
        if not names_individuals(schema.axioms):
            whole = Translation(schema, whole.classes)
    _classify(whole, clock, verdict)
    return Verdict(False) if WHOLE in verdict.faults else verdict


def _open_part(whole: Translation) -> Translation:
    """What could hold a contradiction: in a sound taxonomy, only what is said of no class."""
    theory, links = whole.theory, (ax.PropertyAssertion, ax.DifferentIndividuals)
    if not is_sound_taxonomy(theory.of(a for a in theory.axioms if not isinstance(a, links))):
        return whole
    of_classes = ax.SubClassOf, ax.EquivalentClasses, ax.DisjointClasses, ax.ClassAssertion
    return Translation(theory.of(a for a in theory.axioms if not isinstance(a, of_classes)))


def _consistent(said: Translation, clock: Clock, confirm: bool) -> bool:
    """Each of rustdl's two procedures ends on cases where the other does not.

    The hypertableau is the quicker, but misses some clashes of counts. To ``confirm`` its "yes" is
    to ask the tableau too: briefly, or to the end where such a miss is to be expected.
    """
    if (easier := said.theory.loosened()).axioms != said.theory.axioms:
        said = Translation(easier)
    answer, turns = None, [(False, 0.3, 2), (True, 0.4, inf), (False, 1, inf)]
    for tableau, share, most in turns if len(said.theory.axioms) < _LARGE // 2 else turns[-1:]:
        with suppress(OutOfTime):
            if answer is None:
                answer = ask(said.text, clock.part(share, most), "consistent", tableau=tableau)
                confirm &= not tableau
    if answer is None:
        raise OutOfTime
    if answer and confirm:
        if _bounds_the_world(said.theory):
            return ask(said.text, clock, "consistent", tableau=True)
        if len(said.theory.axioms) < _SMALL and (
            "Cardinality" in said.text or "Functional" in said.text
        ):
            with suppress(Undecided):
                return ask(said.text, clock.part(0.5, 2), "consistent", tableau=True)
    return answer


def classified(theory: Theory, clock: Clock) -> Verdict:
    """The hierarchy and the empty classes, without a verdict on consistency."""
    _classify(Translation(theory), clock, verdict := Verdict())
    return verdict


def _classify(whole: Translation, clock: Clock, verdict: Verdict, hierarchy: bool = True) -> None:
    iris = {name[1:-1]: iri for iri, name in whole.classes.items()}
    found = None
    for shallow in (False, True):
        with suppress(Undecided):
            step = clock.part(0.85)
            found = found or ask(whole.text, step, "classify", shallow, 0.8 * step.left, hierarchy)
    if not found or not found["complete"]:
        verdict.doubts.append("Time ran out before every class was tested.")
    if not found:
        return
    if found["inconsistent"]:
        verdict.consistent = False
    elif len(whole.theory.axioms) < _SMALL and names_individuals(whole.theory.schema.axioms):
        with suppress(Undecided):  # The classifier misses some of what follows from individuals.
            given = list(iris), hierarchy and len(iris) <= _FEW_CLASSES, found
            found = ask(whole.text, clock.part(0.5, 1), "one by one", *given)
    verdict.empty = [iris[name] for name in found["empty"] if name in iris]
    for name in iris.keys() & found["above"].keys():
        reached = list(found["above"][name])
        for other in reached:  # Look through the classes that the translation made up.
            if other not in iris:
                reached += [c for c in found["above"].get(other, ()) if c not in reached]
        verdict.above[iris[name]] = [iris[c] for c in reached if c in iris and c != name]


def faults_of(
    theory: Theory, clock: Clock, excused: Collection[str] = (), only_facts: bool = False
) -> list[str]:
    """The faults, and nothing else. If ``only_facts`` are new, classes are tested only at need."""
    schema = theory.schema
    whole, verdict, doubt = Translation(theory), Verdict(), None
    apart = len(schema.axioms) < len(theory.axioms) and not names_individuals(schema.axioms)
    share = 0.95 if apart and only_facts else 0.5  # The rest is for the classes.
    try:
        general = len(schema.axioms) < len(theory.axioms) or theory.module([]).axioms
        if (
            general
            and WHOLE not in excused
            and not _consistent(whole, clock.part(share), confirm=True)
        ):
            return [WHOLE]
    except Undecided as error:
        doubt = error
    if apart:
        whole = Translation(schema.of([]) if only_facts else schema)
    if _SMALL < len(whole.theory.axioms) < _LARGE and (
        faults := [iri for iri in plainly_empty(whole, clock) if iri not in excused]
    ):
        return faults
    _classify(whole, clock.part(0.7), verdict, hierarchy=False)
    faults = [fault for fault in verdict.faults if fault not in excused]
    if not faults and (doubt or verdict.doubts):
        raise doubt or Undecided(verdict.doubts[0])
    return faults


def plainly_empty(said: Translation, clock: Clock) -> list[str]:
    """The classes that are found empty without trying any alternatives, which is quick."""
    found = ask(said.text, clock, "classify", True, clock.left, False)
    empty = set() if found["inconsistent"] else set(found["empty"])
    return [iri for iri, name in said.classes.items() if name[1:-1] in empty]


def has_fault(theory: Theory, fault: str, clock: Clock, thorough: bool = False) -> bool:
    """Whether a class is shown to be empty. ``thorough`` tries rustdl's other procedure too."""
    said = Translation(theory, [fault])
    if fault == WHOLE:
        shown = not _consistent(said, clock, confirm=thorough)
    else:
        step = clock.part(0.3, 2) if len(theory.axioms) < _SMALL else clock
        try:
            shown = not ask(said.text, step, "satisfiable", said.classes[fault][1:-1])
        except Undecided:  # The classifier ends on some cases where the tableau does not.
            found = ask(said.text, clock, "classify", False, clock.left, False)
            shown = found["inconsistent"] or said.classes[fault][1:-1] in found["empty"]
            if not (shown or found["complete"]):
                raise
            return shown
    if shown or not thorough:
        return shown
    found = ask(said.text, clock, "classify", False, clock.left, False)
    return found["inconsistent"] or said.classes.get(fault, "")[1:-1] in found["empty"]


def can_clash(theory: Theory) -> bool:
    """False if one thing that is in every class and linked to itself satisfies every axiom."""

    def harmless(part: object) -> bool:
        match part:
            case str(name):
                return name not in OWL or name == OWL.Thing
            case And(parts) | Or(parts):
                return all(map(harmless, parts))
            case Some(role, filler) | Only(role, filler) | ax.Range(role, filler):
                return named(role) not in theory.data and harmless(named(role)) and harmless(filler)
            case ax.SubClassOf(_, kind) | ax.Domain(_, kind) | ax.ClassAssertion(_, kind):
                return harmless(kind)
            case ax.EquivalentClasses(a, b) | ax.SubPropertyOf(a, b) | ax.InverseProperties(a, b):
                return harmless(a) and harmless(b)
            case ax.EquivalentProperties(a, b):
                return harmless(a) and harmless(b)
            case ax.PropertyAssertion(_, role, _):
                return harmless(role)
            case ax.PropertyChain(steps, sup):
                return all(harmless(named(role)) for role in (*steps, sup))
            case ax.Characteristic(role, trait):
                loopless = trait in (ax.Trait.ASYMMETRIC, ax.Trait.IRREFLEXIVE)
                return not loopless and named(role) not in theory.data and harmless(named(role))
        return isinstance(part, ax.SameIndividual)

    return not all(map(harmless, theory.axioms))


def is_sound_taxonomy(theory: Theory) -> bool:
    """Whether nothing is under two disjoint classes, in a theory where no link bears on a class.

    A member for each class, in just the classes above it, is then a model: no tableau is needed.
    """
    below, rivals = defaultdict(list), []
    for axiom in theory.axioms:
        match axiom:
            case ax.SubClassOf(str(sub), str(sup)) | ax.ClassAssertion(sub, str(sup)):
                names: Iterable[object] = (sub,) if sup == OWL.Thing else (sub, sup)
                below[sup].append(sub)
            case ax.SubClassOf(str(sub), Some(str(role), str(filler))) if role not in theory.data:
                names = sub, role, filler
            case ax.EquivalentClasses(str(one), str(other)) | ax.SameIndividual(one, other):
                names = one, other
                below[one].append(other)
                below[other].append(one)
            case ax.DisjointClasses(members):
                rivals.append(names := members)
            case ax.Characteristic(role, ax.Trait.TRANSITIVE | ax.Trait.SYMMETRIC):
                names = (role,)
            case ax.SubPropertyOf() | ax.EquivalentProperties() | ax.InverseProperties():
                names = axiom.parts
            case _:
                return False
        if any(not isinstance(name, str) or name in OWL for name in names):
            return False

    @cache
    def inside(kind: str) -> set[str]:
        reached, seen = [kind], {kind}
        for name in reached:
            reached += (new := set(below.get(name, ())) - seen)
            seen |= new
        return seen

    groups = (list(map(inside, members)) for members in rivals)
    return all(len(set().union(*group)) == sum(map(len, group)) for group in groups)


def _stated_above(theory: Theory, classes: list[str]) -> dict[str, list[str]]:
    """The nearest superclasses and the equivalents in a taxonomy, where only chains add any."""
    places = {iri: place for place, iri in enumerate(classes) if iri not in OWL}
    pairs = [(iri, iri) for iri in places]
    for axiom in theory.axioms:
        match axiom:
            case ax.SubClassOf(str(sub), str(sup)) if sup in places:
                pairs.append((sub, sup))
            case ax.EquivalentClasses(str(one), str(other)):
                pairs += [(one, other), (other, one)]
    subs, sups = ([places[pair[end]] for pair in pairs] for end in (0, 1))
    links = from_cells(subs, sups, (len(classes),) * 2)
    closure = transitive_closure(links)
    same = closure.multiply(closure.T)
    steps = same @ links @ same > same
    near = (steps > steps @ (closure > same)) + same
    return {iri: [classes[j] for j in row(near, i) if j != i] for iri, i in places.items()}


def names_individuals(axioms: Iterable[object]) -> bool:
    return any(
        (isinstance(part, Value) and not is_literal(part.value))
        or (isinstance(part, OneOf) and not any(map(is_literal, part.members)))
        for axiom in axioms
        if not is_simple(axiom)
        for part in parts_of(axiom)
    )


def _bounds_the_world(theory: Theory) -> bool:
    """Whether everything is tied to some individual whose links are counted."""
    general = (
        axiom
        for axiom in theory.axioms
        if isinstance(axiom, ax.SubClassOf) and not is_empty(axiom.sub, ())
    )
    tied = (
        a for a in general if not isinstance(a.sub, OneOf) and not isinstance(a.sup, Not | Only)
    )
    return any(not isinstance(a.sup, OneOf) and names_individuals([a.sup]) for a in tied) and any(
        isinstance(part, Count) or getattr(part, "trait", None) in _UNIQUE
        for part in parts_of(tuple(theory.axioms))
    )
