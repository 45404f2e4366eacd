"""The triple store: one term dictionary and three sorted integer columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.arguments import require
from workbench.core.results import Result
from workbench.ontology.terms import (
    OWL,
    RDF,
    Triple,
    datatype_of,
    is_iri,
    is_literal,
    language_of,
    lexical,
    n_triples,
)

if TYPE_CHECKING:
    import rdflib

Ids = NDArray[np.int32]
Derived = TypeVar("Derived")


class Problem(NamedTuple):
    """Something in a file that was skipped or repaired."""

    kind: str
    entity: str
    reason: str


@dataclass(frozen=True, eq=False, repr=False)
class Ontology(Result):
    """An immutable set of triples. Terms are strings, as :mod:`.terms` describes.

    ``terms[i]`` is the term with id ``i``. The columns ``s``, ``p`` and ``o`` hold ids, sorted by
    predicate, subject and object, without repeats. Methods that take and give strings suit
    schema-sized work; :meth:`pairs` and :mod:`.facts` suit the rest.

    >>> onto = Ontology.from_triples([("urn:x:Rex", RDF.type, "urn:x:Dog")])
    >>> len(onto), onto.subjects(RDF.type, "urn:x:Dog")
    (1, ['urn:x:Rex'])
    """

    terms: NDArray[np.object_]
    s: Ids
    p: Ids
    o: Ids
    name: str = "ontology"
    prefixes: Mapping[str, str] = field(default_factory=dict)
    reading_problems: tuple[Problem, ...] = ()
    checks: tuple[Callable[[Ontology], Iterable[Problem]], ...] = ()
    """How packages above this one, such as the Fuzzy OWL 2 reader, add to ``problems``."""
    _derived: dict[object, Any] = field(default_factory=dict, init=False)

    @classmethod
    def from_ids(cls, terms: Any, s: Any, p: Any, o: Any, **details: Any) -> Ontology:
        """Build from distinct terms and columns of indices into them, in any order."""
        s, p, o = (np.asarray(column, np.int32) for column in (s, p, o))
        order = np.argsort(s.astype(np.int64) << 32 | o)
        order = order[np.argsort(p[order], kind="stable")]
        s, p, o = s[order], p[order], o[order]
        first = np.ones(len(s), bool)
        first[1:] = (s[1:] != s[:-1]) | (p[1:] != p[:-1]) | (o[1:] != o[:-1])
        arrays = np.asarray(terms, object), s[first], p[first], o[first]
        for array in arrays:
            array.flags.writeable = False
        return cls(*arrays, **details)

    @classmethod
    def from_triples(cls, triples: Iterable[Triple], **details: Any) -> Ontology:
        return cls.from_ids([], [], [], [], **details).edit(add=triples)

    def edit(self, add: Iterable[Triple] = (), remove: Iterable[Triple] = ()) -> Ontology:
        """A new ontology without ``remove`` and with ``add``."""
        kept = np.ones(len(self), bool)
        for triple in remove:
            kept[self._rows(*triple)] = False
        index = dict(self._index)
        added = [index.setdefault(term, len(index)) for triple in add for term in triple]
        old = np.column_stack([self.s, self.p, self.o])[kept]
        rows = np.concatenate([old, np.array(added, np.int32).reshape(-1, 3)])
        used = np.bincount(rows.ravel(), minlength=len(index)) > 0
        terms = np.fromiter(index, object, len(index))[used]
        new = self.from_ids(terms, *(np.cumsum(used) - 1)[rows].T)
        return replace(self, terms=new.terms, s=new.s, p=new.p, o=new.o)

    def __len__(self) -> int:
        return len(self.s)

    def __contains__(self, triple: Triple) -> bool:
        return len(self._rows(*triple)) > 0

    def id(self, term: str) -> int:
        """The term's id, or -1 when no triple holds it."""
        return self._index.get(term, -1)

    def ids(self, terms: Iterable[str]) -> Ids:
        return np.array([self._index.get(term, -1) for term in terms], np.int32)

    def pairs(self, predicate: str | int) -> tuple[Ids, Ids]:
        """The subject and object ids of one predicate, given as IRI or id."""
        span = _span(self.p, self.id(predicate) if isinstance(predicate, str) else predicate)
        return self.s[span], self.o[span]

    def triples(
        self, s: str | None = None, p: str | None = None, o: str | None = None
    ) -> list[Triple]:
        """The triples that match; ``None`` matches anything."""
        rows = self._rows(s, p, o)
        return list(zip(*(self.terms[c[rows]] for c in (self.s, self.p, self.o)), strict=True))

    def objects(self, subject: str | None, predicate: str) -> list[str]:
        return self.terms[self.o[self._rows(subject, predicate, None)]].tolist()

    def subjects(self, predicate: str, value: str | None = None) -> list[str]:
        return self.terms[self.s[self._rows(None, predicate, value)]].tolist()

    def value(self, subject: str, predicate: str) -> str | None:
        """One object of the subject and predicate, if there is any."""
        return next(iter(self.objects(subject, predicate)), None)

    def items(self, head: str | None) -> list[str]:
        """The members of an RDF list. A broken or circular list ends where it breaks."""
        members: dict[str, str] = {}
        while head and head not in members and (first := self.value(head, RDF.first)):
            members[head] = first
            head = self.value(head, RDF.rest)
        return list(members.values())

    @cached_property
    def iri(self) -> str | None:
        """The IRI in the ontology's header; of several, one that no other imports."""
        headers = [term for term in self.subjects(RDF.type, OWL.Ontology) if is_iri(term)]
        imported = set(self.objects(None, OWL.imports))
        return min(headers, key=lambda header: header in imported, default=None)

    @cached_property
    def fingerprint(self) -> str:
        """A short hash of the triples, whatever their order."""
        hashes = pd.util.hash_array(self.terms, categorize=False)
        mixed = hashes[self.s]
        for column in (self.p, self.o):
            mixed = pd.util.hash_array(mixed) + hashes[column]
        return f"{int(pd.util.hash_array(mixed).sum()):016x}"

    @cached_property
    def problems(self) -> pd.DataFrame:
        """What was skipped or repaired: ``kind``, ``entity``, ``reason``."""
        found = [problem for check in self.checks for problem in check(self)]
        return pd.DataFrame([*self.reading_problems, *found], columns=Problem._fields)

    @property
    def graph(self) -> rdflib.Graph:
        """The triples as a new rdflib graph, which the caller may change."""
        import rdflib

        def node(term: str) -> rdflib.term.Identifier:
            if not is_literal(term):
                return rdflib.URIRef(term) if is_iri(term) else rdflib.BNode(term[2:])
            datatype = datatype_of(term) if term.endswith(">") else None
            return rdflib.Literal(lexical(term), language_of(term) or None, datatype)

        graph, nodes = rdflib.Graph(), np.fromiter(map(node, self.terms), object, len(self.terms))
        for triple in zip(nodes[self.s], nodes[self.p], nodes[self.o], strict=True):
            graph.add(triple)
        for prefix, namespace in self.prefixes.items():
            graph.bind(prefix, namespace, replace=True)
        return graph

    def to_n_triples(self) -> bytes:
        written = np.array([n_triples(term) for term in self.terms], object)
        rows = zip(written[self.s], written[self.p], written[self.o], strict=True)
        return "".join(f"{s} {p} {o} .\n" for s, p, o in rows).encode()

    @property
    def table(self) -> pd.DataFrame:
        columns = {"subject": self.s, "predicate": self.p, "object": self.o}
        return pd.DataFrame({name: self.terms[ids] for name, ids in columns.items()})

    @property
    def summary(self) -> str:
        return f"{self.name}, {len(self):,} triples"

    @cached_property
    def _index(self) -> dict[str, int]:
        return dict(zip(self.terms.tolist(), range(len(self.terms)), strict=True))

    @cached_property
    def _by_subject(self) -> tuple[NDArray[np.intp], Ids]:
        order = np.argsort(self.s, kind="stable")
        return order, self.s[order]

    @cached_property
    def _by_object(self) -> tuple[NDArray[np.intp], Ids]:
        order = np.argsort(self.o, kind="stable")
        return order, self.o[order]

    def _rows(self, s: str | None, p: str | None, o: str | None) -> NDArray[np.intp]:
        if p is not None:
            span = _span(self.p, self.id(p))
            if s is not None:
                inner = _span(self.s[span], self.id(s))
                span = slice(span.start + inner.start, span.start + inner.stop)
            if o is None:
                return np.arange(span.start, span.stop)
            if s is not None:
                return np.flatnonzero(self.o[span] == self.id(o)) + span.start
        if s is not None:
            order, keys = self._by_subject
            rows = order[_span(keys, self.id(s))]
            return rows if o is None else rows[self.o[rows] == self.id(o)]
        if o is not None:
            order, keys = self._by_object
            rows = order[_span(keys, self.id(o))]
            return rows if p is None else rows[self.p[rows] == self.id(p)]
        return np.arange(len(self))


def _span(keys: Ids, key: int) -> slice:
    wanted = np.int32(key)  # A Python int would make NumPy widen the whole column first.
    return slice(keys.searchsorted(wanted), keys.searchsorted(wanted, "right"))


def per_ontology(derive: Callable[[Ontology], Derived]) -> Callable[[Ontology], Derived]:
    """Compute something once for each ontology, and keep it for as long as the ontology lives."""

    @wraps(derive)
    def remembered(onto: Ontology) -> Derived:
        require(onto, Ontology)
        if derive not in onto._derived:
            onto._derived[derive] = derive(onto)
        return onto._derived[derive]

    return remembered
