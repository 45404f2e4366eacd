"""The twelve axiom patterns of OWLearner (Zhang et al. 2018)."""

from collections.abc import Iterable

from workbench.axioms.patterns.classes import EquivalentClasses, Subclass
from workbench.axioms.patterns.descriptions import Definition, Intersection, NestedRestriction
from workbench.axioms.patterns.domains import Domain, QualifiedDomain, Range
from workbench.axioms.patterns.pattern import Pattern
from workbench.axioms.patterns.properties import (
    Chain,
    EquivalentProperties,
    InverseProperties,
    Subproperty,
)
from workbench.core.errors import UnknownName, WorkbenchError

_ALL = [
    *(Subclass(), EquivalentClasses(), Subproperty(), EquivalentProperties(), Domain(), Range()),
    *(Chain(), QualifiedDomain(), Intersection(), Definition(), NestedRestriction()),
    InverseProperties(),
]
PATTERNS: dict[str, Pattern] = {pattern.name: pattern for pattern in _ALL}


def chosen_patterns(names: Iterable[str] | None) -> list[Pattern]:
    """The named patterns in their usual order; all twelve for ``None``."""
    names = PATTERNS if names is None else names
    wanted = {name.strip().upper() for listed in names for name in listed.split(",")}
    if unknown := wanted - set(PATTERNS):
        raise UnknownName("pattern", min(unknown), PATTERNS)
    if not wanted:
        raise WorkbenchError("No pattern is chosen. Name at least one of P1 to P12.")
    return [pattern for name, pattern in PATTERNS.items() if name in wanted]
