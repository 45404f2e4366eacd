"""An axiom in Manchester syntax and in plain words."""

from functools import cache

from workbench.axioms.patterns.catalogue import Pattern
from workbench.core.words import with_article
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester import write_expression, write_property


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
        return pattern.manchester.format(*map(self._written, terms, pattern.kinds))

    def sentence(self, pattern: Pattern, terms: tuple[str, ...]) -> str:
        names = [
            _Noun(label(self._onto, term)) if kind == "c" else f"“{label(self._onto, term)}”"
            for term, kind in zip(terms, pattern.kinds, strict=True)
        ]
        if pattern.name == "P12" and terms[0] == terms[1]:
            return f"{names[0]} always holds both ways."
        return pattern.sentence.format(*names)

    def _write(self, term: str, kind: str) -> str:
        return (write_expression if kind == "c" else write_property)(self._onto, term)
