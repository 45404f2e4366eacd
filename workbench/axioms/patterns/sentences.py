"""An axiom in Manchester syntax and in plain words."""

from functools import cache

from workbench.axioms.patterns.pattern import Pattern
from workbench.core.words import with_article
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester import write_expression, write_property

_FORMS = {
    "P1": (
        "{0} SubClassOf {1}",
        "Every {0} is {1:a}.",
    ),
    "P2": (
        "{0} EquivalentTo {1}",
        "Every {0} is {1:a}, and every {1} is {0:a}.",
    ),
    "P3": (
        "{0} SubPropertyOf {1}",
        "Whatever is linked by {0} is also linked by {1}.",
    ),
    "P4": (
        "{0} EquivalentTo {1}",
        "{0} and {1} link the same pairs.",
    ),
    "P5": (
        "{0} Domain {1}",
        "Whatever has a value for {0} is {1:a}.",
    ),
    "P6": (
        "{0} Range {1}",
        "Every value of {0} is {1:a}.",
    ),
    "P7": (
        "{0} o {1} SubPropertyOf {2}",
        "Following {0} and then {1} leads to a value of {2}.",
    ),
    "P8": (
        "{0} some {1} SubClassOf {2}",
        "Whatever is linked by {0} to {1:a} is {2:a}.",
    ),
    "P9": (
        "{0} EquivalentTo {1} and {2}",
        "Something is {0:a} exactly when it is both {1:a} and {2:a}.",
    ),
    "P10": (
        "{0} EquivalentTo {1} and ({2} some {3})",
        "Something is {0:a} exactly when it is {1:a} that is linked by {2} to {3:a}.",
    ),
    "P11": (
        "{0} SubClassOf {1} some ({2} some {3})",
        "Every {0} is linked by {1} to something that is linked by {2} to {3:a}.",
    ),
    "P12": (
        "{0} InverseOf {1}",
        "{0} is {1} read backwards.",
    ),
}


class _Noun(str):
    """A name that takes its article under the format ``a``.

    >>> f"{_Noun('Artery'):a}, {_Noun('Vein'):a}"
    'an Artery, a Vein'
    """

    def __format__(self, spec: str) -> str:
        return with_article(str(self)) if spec else str(self)


class Wording:
    """Writes many axioms about one ontology, looking each name up once."""

    def __init__(self, onto: Ontology) -> None:
        self._onto = onto
        self._written = cache(self._write)

    def manchester(self, pattern: Pattern, terms: tuple[str, ...]) -> str:
        return _FORMS[pattern.name][0].format(*map(self._written, terms, pattern.kinds))

    def sentence(self, pattern: Pattern, terms: tuple[str, ...]) -> str:
        names = [
            _Noun(label(self._onto, term)) if kind == "c" else f"“{label(self._onto, term)}”"
            for term, kind in zip(terms, pattern.kinds, strict=True)
        ]
        if pattern.name == "P12" and terms[0] == terms[1]:
            return f"{names[0]} always holds both ways."
        return _FORMS[pattern.name][1].format(*names)

    def _write(self, term: str, kind: str) -> str:
        return (write_expression if kind == "c" else write_property)(self._onto, term)
