"""The prefixes of an SSSOM table: those that it came with, and new ones as curators spell them."""

import re
from collections.abc import Iterable, Mapping

from workbench.core.errors import WorkbenchError
from workbench.ontology.terms import SKOS, STANDARD_PREFIXES

BUILT_IN = {
    **STANDARD_PREFIXES,
    "skos": str(SKOS),
    "semapv": "https://w3id.org/semapv/vocab/",
    "sssom": "https://w3id.org/sssom/",
}
_NUMBERED = re.compile(r".*[#/]([A-Za-z][A-Za-z0-9]*)_(?=[A-Z]{0,2}\d+\Z)")
_NAMESPACE = re.compile(r".*[#/:](?=.)", re.DOTALL)
_SAYS_NOTHING = {"http", "https", "urn", "www", "org", "com", "net", "edu", "owl", "rdf", "ttl"}


class Prefixes:
    """``declared`` is the table's ``curie_map``. Prefixes are coined for ``iris`` that it lacks."""

    def __init__(self, declared: Mapping[str, str], iris: Iterable[str] = ()) -> None:
        import curies  # It takes a fifth of a second.

        self.bases = BUILT_IN | dict(declared)
        known, covered = set(self.bases.values()), tuple(declared.values())
        for base, prefix in dict.fromkeys(_proposal(i) for i in iris if not i.startswith(covered)):
            if base not in known:
                numbered = (f"{prefix}{number or ''}" for number in range(len(self.bases) + 1))
                self.bases[next(new for new in numbered if new not in self.bases)] = base
                known.add(base)
        names: dict[str, list[str]] = {}
        for prefix, base in self.bases.items():
            names.setdefault(base, []).append(prefix)
        self._converter = curies.Converter(
            curies.Record(prefix=first, uri_prefix=base, prefix_synonyms=others)
            for base, (first, *others) in names.items()
        )

    def expand(self, curie: str, strict: bool = True) -> str:
        """The IRI of a prefixed name. An IRI stands for itself."""
        prefix, colon, rest = curie.partition(":")
        if colon and prefix in self.bases:
            return self.bases[prefix] + rest
        if strict and not (rest.startswith("//") or prefix == "urn"):
            raise WorkbenchError(
                f"{curie!r} has no prefix from the header's curie_map. Add it there."
            )
        return curie

    def compress(self, iri: str) -> str:
        return self._converter.compress(iri) or iri


def _proposal(iri: str) -> tuple[str, str]:
    """The base of an IRI and a prefix for it: DOID for .../DOID_4007, cmt for http://cmt#Paper."""
    if found := _NUMBERED.match(iri):
        return found[0], found[1]
    base = found[0] if (found := _NAMESPACE.match(iri)) else iri
    words = [
        word for word in re.findall(r"[A-Za-z][A-Za-z0-9]*", base) if word not in _SAYS_NOTHING
    ]
    return base, words[-1] if words else "ns"
