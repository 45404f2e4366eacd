"""The smallest sets of axioms whose removal ends a fault, and what each would lose."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from workbench.core.progress import Clock
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.text import sentence
from workbench.ontology.axioms.triples import with_axioms
from workbench.ontology.expressions import named
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import OWL, RDF
from workbench.reasoning.full.justifications import Justification, justify
from workbench.reasoning.full.rustdl_calls import Undecided
from workbench.reasoning.full.theory import FACTS, signature, theory_of
from workbench.reasoning.full.verdicts import WHOLE, has_fault

_MOST_REMOVED, _MOST_JUSTIFICATIONS, _ENOUGH = 6, 12, 3


@dataclass(frozen=True)
class Repair:
    """Axioms to ``remove``, and weaker ones to ``add``, after which a ``fault`` is gone.

    ``loses`` estimates how many statements about classes and individuals no longer follow.
    """

    ontology: Ontology = field(repr=False, compare=False)
    fault: str = field(repr=False)
    text: str
    loses: int
    remove: tuple[ax.Axiom, ...] = field(repr=False)
    add: tuple[ax.Axiom, ...] = field(default=(), repr=False)

    def apply(self) -> Ontology:
        """Returns the repaired ontology."""
        return with_axioms(self.ontology, self.add, self.remove)


def find_repairs(first: Justification, clock: Clock) -> list[Repair]:
    """Each is tested to end the fault (Reiter's hitting sets, 1987). The least loss comes first.

    Raises ``Undecided`` rather than give none.
    """
    onto, fault, whole = first.ontology, first.fault, theory_of(first.ontology)
    theory = whole if fault == WHOLE else whole.module([fault], facts=False)
    known, found = [first], list[frozenset[ax.Axiom]]()
    level: list[frozenset[ax.Axiom]] = [frozenset()]
    try:
        while level and len(found) < _ENOUGH and len(level[0]) <= _MOST_REMOVED:
            wider: dict[frozenset[ax.Axiom], None] = {}
            for removed in (r for r in level if not any(done <= r for done in found)):
                left = next((why for why in known if removed.isdisjoint(why.axioms)), None)
                if left is None:
                    rest = theory.of(a for a in theory.axioms if a not in removed)
                    if len(known) >= _MOST_JUSTIFICATIONS and found:
                        continue
                    if (axioms := justify(rest, fault, clock)) is None:
                        found.append(removed)
                        continue
                    known.append(left := Justification(onto, fault, axioms))
                wider |= dict.fromkeys(removed | {axiom} for axiom in left.axioms)
            level = sorted(wider, key=lambda some: sum(_loss(onto, a) for a in some))[:200]
    except Undecided as error:
        if not found:
            raise type(error)(f"No repair was found yet. {error}") from None
    if not found:
        raise Undecided(f"No repair was found that removes at most {_MOST_REMOVED} axioms.")
    repairs = []
    for removed in found:
        gone = tuple(axiom for axiom in theory.axioms if axiom in removed)
        narrow = [next(j for j in known if axiom in j.axioms).narrowed(axiom) for axiom in gone]
        kept = [rest for a, b in zip(gone, narrow, strict=True) for rest in _all_but(a, b)]
        weakened = theory.of([*(a for a in theory.axioms if a not in removed), *kept])
        try:
            enough = not kept or not has_fault(weakened, fault, clock)
        except Undecided:
            enough = False
        said, add = (narrow, tuple(kept)) if enough else (list(gone), ())
        said = list(
            {
                frozenset(signature(a)) if type(a) is ax.DisjointClasses else a: a for a in said
            }.values()
        )
        text = " ".join(sentence(onto, axiom) for axiom in said)
        repairs.append(Repair(onto, fault, text, sum(_loss(onto, a) for a in said), gone, add))
    return sorted(repairs, key=lambda repair: (repair.loses, len(repair.remove), repair.text))


def _all_but(group: Any, part: Any) -> list[ax.Axiom]:
    """Axioms that keep a group's members apart, except those of a part from each other."""
    if group is part or set(group.members) == set(part.members):
        return []
    others = tuple(member for member in group.members if member not in part.members)
    return [type(group)((*others, member)) for member in part.members]


def _loss(onto: Ontology, axiom: ax.Axiom) -> int:
    """The classes and individuals that an axiom speaks of, times what it says of each."""
    above = class_hierarchy(onto).ancestors
    match axiom:
        case ax.SubClassOf(sub, str(sup)):
            others = (p for p in class_hierarchy(onto).parents(str(sub)) if p != sup)
            still = {iri for parent in others for iri in above(parent)}
            return _size(onto, sub) * max(1, len(set(above(sup)) - still))
        case ax.SubClassOf(sub, _):
            return _size(onto, sub)
        case ax.EquivalentClasses(first, second):
            return _size(onto, first) + _size(onto, second)
        case ax.DisjointClasses(members) | ax.DisjointUnion(_, members):
            sizes = [_size(onto, member) for member in members]
            return (sum(sizes) ** 2 - sum(size**2 for size in sizes)) // 2
        case ax.Domain(role, _) | ax.Range(role, _):
            return _uses(onto)[named(role)]
    return 1 if isinstance(axiom, FACTS) else max(_uses(onto)[n] for n in signature(axiom) or [""])


def _size(onto: Ontology, kind: Any) -> int:
    if not isinstance(kind, str):
        return min((_uses(onto)[name] for name in signature(kind)), default=1)
    hierarchy = class_hierarchy(onto)
    below = hierarchy.iris if kind == OWL.Thing else hierarchy.descendants(kind)
    return max(1, sum(1 + _members(onto)[iri] for iri in below))


@per_ontology
def _members(onto: Ontology) -> Counter[str]:
    return Counter(onto.objects(None, RDF.type))


@per_ontology
def _uses(onto: Ontology) -> Counter[str]:
    return Counter(name for names in theory_of(onto).signatures for name in set(names))
