"""The triple store: one term dictionary and three sorted integer columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec, TypeVar, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.arguments import checked, taken
from workbench.core.reading import Note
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
Asked = ParamSpec("Asked")


class Problem(NamedTuple):
    """Something in a file that was skipped or repaired."""

    kind: str
    entity: str
    reason: str


@checked
@dataclass(frozen=True, eq=False, repr=False)
class Ontology(Result):
    """An immutable set of triples. ``wb.load_ontology`` and ``from_triples`` make one.

    A term is a string: an IRI as it is, a blank node starting with ``_:``, or a literal as
    N-Triples writes it. ``len`` counts the triples, and ``.table`` lists them.

    - ``terms``: an array of the distinct terms. A term's place in it is its id.
    - ``s``, ``p``, ``o``: columns of ids, sorted by predicate, subject and object, without repeats.
    - ``name``: what to call it in messages.
    - ``prefixes``: the IRI that each prefix stands for.
    - ``reading_problems``, ``checks``: what ``.problems`` lists, as rows and as functions that
      give more.
    - ``reading``: the notes that ``wb.reading_report`` shows.
    - ``syntax``: the ending, such as ``".obo"``, that saves it as it was opened.
    - ``layout``: the OBO file that it came from, packed, so that saving changes only edited lines.

    >>> import workbench as wb
    >>> onto = wb.Ontology.from_triples([("x:ann", "x:owns", "x:rex")], name="pets")
    >>> onto.objects("x:ann", "x:owns"), onto.subjects("x:owns", "x:rex")
    (['x:rex'], ['x:ann'])
    >>> onto.value("x:ann", "x:owns"), onto.items("x:ann")
    ('x:rex', [])
    >>> onto.edit(add=("x:bob", "x:owns", "x:tom")).triples(s="x:bob")
    [('x:bob', 'x:owns', 'x:tom')]
    >>> onto.id("x:rex"), onto.ids(["x:ann", "x:bob"]).tolist(), onto.pairs("x:owns")[1].tolist()
    (2, [0, -1], [2])
    >>> wb.Ontology(onto.terms, onto.s, onto.p, onto.o).to_n_triples()
    b'<x:ann> <x:owns> <x:rex> .\\n'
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
    reading: tuple[Note, ...] = ()
    syntax: str = ".ttl"
    layout: bytes = b""
    _derived: dict[object, Any] = field(default_factory=dict, init=False)

    @classmethod
    def from_triples(
        cls,
        triples: Iterable[Triple],
        *,
        name: str = "ontology",
        prefixes: Mapping[str, str] | None = None,
    ) -> Ontology:
        """Returns the ontology of these ``triples``, with a ``name`` and ``prefixes``."""
        return from_ids([], [], [], [], name=name, prefixes=prefixes or {}).edit(add=triples)

    def edit(self, add: Iterable[Triple] = (), remove: Iterable[Triple] = ()) -> Ontology:
        """Returns a new ontology without the triples in ``remove`` and with those in ``add``."""
        kept = np.ones(len(self), bool)
        for triple in remove:
            kept[self._rows(*triple)] = False
        index = dict(self._index)
        added = [index.setdefault(term, len(index)) for triple in add for term in triple]
        old = np.column_stack([self.s, self.p, self.o])[kept]
        rows = np.concatenate([old, np.array(added, np.int32).reshape(-1, 3)])
        used = np.bincount(rows.ravel(), minlength=len(index)) > 0
        terms = np.fromiter(index, object, len(index))[used]
        new = from_ids(terms, *(np.cumsum(used) - 1)[rows].T)
        return replace(self, terms=new.terms, s=new.s, p=new.p, o=new.o)

    def __len__(self) -> int:
        return len(self.s)

    def __contains__(self, triple: Triple) -> bool:
        return len(self._rows(*triple)) > 0

    def id(self, term: str) -> int:
        """Returns the id of a ``term``, or -1 when no triple holds it."""
        return self._index.get(term, -1)

    def ids(self, terms: Iterable[str]) -> Ids:
        """Returns the id of each of ``terms``, or -1."""
        return np.array([self._index.get(term, -1) for term in terms], np.int32)

    def pairs(self, predicate: str | int) -> tuple[Ids, Ids]:
        """Returns the subject ids and the object ids of a ``predicate``, given as IRI or id."""
        span = _span(self.p, self.id(predicate) if isinstance(predicate, str) else predicate)
        return self.s[span], self.o[span]

    def triples(
        self, s: str | None = None, p: str | None = None, o: str | None = None
    ) -> list[Triple]:
        """Returns the triples with subject ``s``, predicate ``p`` and object ``o``. None is any."""
        rows = self._rows(s, p, o)
        return list(zip(*(self.terms[c[rows]] for c in (self.s, self.p, self.o)), strict=True))

    def objects(self, subject: str | None, predicate: str) -> list[str]:
        """Returns the objects of a ``subject`` (None for any) and a ``predicate``."""
        return self.terms[self.o[self._rows(subject, predicate, None)]].tolist()

    def subjects(self, predicate: str, value: str | None = None) -> list[str]:
        """Returns the subjects of a ``predicate`` and a ``value`` (None for any)."""
        return self.terms[self.s[self._rows(None, predicate, value)]].tolist()

    def value(self, subject: str, predicate: str) -> str | None:
        """Returns one object of a ``subject`` and a ``predicate``, or None."""
        rows = self._rows(subject, predicate, None)
        return self.terms[self.o[rows[0]]] if len(rows) else None

    def items(self, head: str | None) -> list[str]:
        """Returns the members of the RDF list at ``head``, up to where it breaks or circles."""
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
        return rdflib_graph(self)

    def to_n_triples(self) -> bytes:
        """Returns the content of an N-Triples file."""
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
        number = self._index.get
        if p is not None:
            span = _span(self.p, number(p, -1))
            if s is not None:
                inner = _span(self.s[span], number(s, -1))
                span = slice(span.start + inner.start, span.start + inner.stop)
            if o is None:
                return np.arange(span.start, span.stop)
            if s is not None:
                return np.flatnonzero(self.o[span] == number(o, -1)) + span.start
        if s is not None:
            order, keys = self._by_subject
            rows = order[_span(keys, number(s, -1))]
            return rows if o is None else rows[self.o[rows] == number(o, -1)]
        if o is not None:
            order, keys = self._by_object
            rows = order[_span(keys, number(o, -1))]
            return rows if p is None else rows[self.p[rows] == number(p, -1)]
        return np.arange(len(self))


def rdflib_graph(onto: Ontology) -> rdflib.Graph:
    """A new graph, in which rdflib respells numbers and dates as its parsers do."""
    import rdflib

    def node(term: str) -> rdflib.term.Identifier:
        if not is_literal(term):
            return rdflib.URIRef(term) if is_iri(term) else rdflib.BNode(term[2:])
        datatype = datatype_of(term) if term.endswith(">") else None
        return rdflib.Literal(lexical(term), language_of(term) or None, datatype)

    graph, nodes = rdflib.Graph(), np.fromiter(map(node, onto.terms), object, len(onto.terms))
    for triple in zip(nodes[onto.s], nodes[onto.p], nodes[onto.o], strict=True):
        graph.add(triple)
    for prefix, namespace in onto.prefixes.items():
        graph.bind(prefix, namespace, replace=True)
    return graph


def from_ids(terms: Any, s: Any, p: Any, o: Any, **details: Any) -> Ontology:
    """An ontology of distinct terms and columns of indices into them, in any order."""
    s, p, o = (np.asarray(column, np.int32) for column in (s, p, o))
    order = np.argsort(s.astype(np.int64) << 32 | o)
    order = order[np.argsort(p[order], kind="stable")]
    s, p, o = s[order], p[order], o[order]
    first = np.ones(len(s), bool)
    first[1:] = (s[1:] != s[:-1]) | (p[1:] != p[:-1]) | (o[1:] != o[:-1])
    arrays = np.asarray(terms, object), s[first], p[first], o[first]
    for array in arrays:
        array.flags.writeable = False
    return Ontology(*arrays, **details)


def _span(keys: Ids, key: int) -> slice:
    wanted = np.int32(key)  # A Python int would make NumPy widen the whole column first.
    return slice(keys.searchsorted(wanted), keys.searchsorted(wanted, "right"))


def per_question(answer: Callable[Asked, Derived]) -> Callable[Asked, Derived]:
    """As :func:`per_ontology`, for a function of an ontology and further, hashable arguments."""

    @wraps(answer)
    def remembered(*args: Asked.args, **keywords: Asked.kwargs) -> Derived:
        kept, key = cast(Ontology, args[0])._derived, (answer, *args[1:], *keywords.items())
        if key not in kept:
            kept[key] = answer(*args, **keywords)
        return kept[key]

    return remembered


def per_ontology(derive: Callable[[Ontology], Derived]) -> Callable[[Ontology], Derived]:
    """Compute something once for each ontology, and keep it for as long as the ontology lives."""

    @wraps(derive)
    def remembered(onto: Ontology) -> Derived:
        if not isinstance(onto, Ontology):
            onto = taken("The ontology", onto, Ontology)
        if derive not in onto._derived:
            onto._derived[derive] = derive(onto)
        return onto._derived[derive]

    return remembered
