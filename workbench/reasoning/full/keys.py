"""Who is stated to share the values of a key, and which values might be shared unstated."""

from collections import defaultdict
from itertools import product
from typing import Any

from workbench.ontology.axioms import model as ax
from workbench.ontology.expressions import Facets, named
from workbench.ontology.terms import OWL, XSD, is_iri, is_literal
from workbench.reasoning.full.theory import Theory, signature
from workbench.reasoning.full.values import datum, known, witnesses


def sharing(theory: Theory, key: ax.HasKey) -> list[list[str]]:
    """The groups of named individuals that are stated to agree on every part of the key."""
    stated: dict[str, list[set[object]]] = defaultdict(lambda: [set() for _ in key.keys])
    for axiom in theory.axioms:
        if _states(axiom, key) and isinstance(axiom, ax.PropertyAssertion):
            own = stated[axiom.individual][key.keys.index(axiom.role)]
            own.add(datum(axiom.value) or axiom.value)
    groups = defaultdict(list)
    for individual, values in stated.items():
        for combination in product(*values):
            groups[combination].append(individual)
    return sorted(group for group in groups.values() if len(group) > 1)


def _states(axiom: ax.Axiom, key: ax.HasKey) -> bool:
    return (
        isinstance(axiom, ax.PropertyAssertion)
        and axiom.role in key.keys
        and is_iri(axiom.individual)
        and not axiom.value.startswith("_:")
    )


def inferable(theory: Theory, key: ax.HasKey) -> bool:
    """Whether an axiom may give an individual a value of the key that is not stated."""
    roles = set(map(named, key.keys))
    unique = ax.Trait.FUNCTIONAL, ax.Trait.INVERSE_FUNCTIONAL
    for axiom, names in zip(theory.axioms, theory.signatures, strict=True):
        if roles.isdisjoint(names) or isinstance(axiom, ax.HasKey) or _states(axiom, key):
            continue
        if isinstance(axiom, ax.Domain | ax.Range):
            if not roles.isdisjoint(signature(axiom.expression)):
                return True
        elif getattr(axiom, "trait", None) not in unique:
            return True
    return False


def notable_literals(parts: list[Any]) -> list[str]:
    """Those that the axioms mention, and those that a narrow range may leave no way around."""
    found = {part for part in parts if isinstance(part, str) and is_literal(part)}
    found |= {f'"{truth}"^^<{XSD.boolean}>' for truth in ("true", "false")}
    ranges = [part for part in parts if isinstance(part, Facets) and known(part)]
    found |= {
        f'"{value.value}"^^<{XSD.integer}>'
        for value, count in witnesses(ranges).items()
        if count == 1 and value.space == OWL.real and value.value.denominator == 1
    }
    return sorted(found)
