"""From streams of parsed triples to the store's term dictionary and id columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice
from typing import Any
from urllib.parse import quote, urljoin

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyoxigraph as ox

from workbench.ontology.store import Ontology, Problem, from_ids
from workbench.ontology.terms import RDF, XSD, Triple

_BATCH = 20_000
_SHARING = 16
_FORBIDDEN = r'\x00-\x20<>"{}|^`\\'
_SCHEME = "[A-Za-z][A-Za-z0-9+.-]*:"
_IRI = f"<{_SCHEME}[^{_FORBIDDEN}]*>"
_UNFIT, _ABSOLUTE = re.compile(f"[{_FORBIDDEN}]"), re.compile(_SCHEME)
_LANGUAGE = "[a-z]+(-[a-z0-9]+)*"
_PLAIN = rf"(?s)(.*)@((?i:{_LANGUAGE})?)"
_ESCAPE = r'\\(["\\nrtbf]|u00(0[0-7BEF]|1[0-9A-F]|7F))'
_QUOTED = rf'"([^"\\\x00-\x1f\x7f\x{{fffe}}\x{{ffff}}]|{_ESCAPE})*"'
_TERM = rf"^({_IRI}|_:[\w-]+|{_QUOTED}(@{_LANGUAGE}|\^\^{_IRI})?)$"
"""A term in canonical N-Triples, where each has one spelling."""
_PLAIN_LABEL = re.compile(r"_:(?![0-9a-f]{20,}$)[A-Za-z][A-Za-z0-9_-]*")
"""A blank node label that every syntax can write, and that no parser drew at random."""

RDF_12 = "it quotes triples or gives text a direction, which OWL cannot use. Save it as RDF 1.1."


class BadTerm(Exception):
    """A term that cannot be stored; ``text`` is how it begins in the file."""

    def __init__(self, reason: str, text: str) -> None:
        self.reason, self.text = reason, text


@dataclass
class Interner:
    """Collects one document's triples without making a Python string for each mention of a term.

    Whatever it lets through can be written in N-Triples and read back unchanged.
    """

    base: str
    _batches: list[pa.DictionaryArray] = field(default_factory=list)
    _problems: dict[Problem, None] = field(default_factory=dict)

    def add(self, quads: Iterable[ox.Quad]) -> None:
        stream = iter(quads)
        while batch := list(islice(stream, _BATCH)):
            if not self.add_canonical(self._serialised(batch), len(batch)):
                self.add_written(self._written(term) for quad in batch for term in quad.triple)

    def add_canonical(self, text: bytes, lines: int) -> bool:
        """Add so many lines of canonical N-Triples. If they are anything else, add nothing."""
        if not text.endswith(b" .\n"):
            return False
        try:
            block = pa.array([text[: -len(b" .\n")]], pa.large_string())
        except pa.ArrowInvalid:  # It is not UTF-8.
            return False
        rows = pc.split_pattern(block, " .\n").flatten()
        terms = pc.split_pattern(rows, " ", max_splits=2).flatten().dictionary_encode()
        canonical = len(rows) == lines and len(terms) == 3 * lines and _well_formed(terms)
        if canonical:
            self._keep(terms)
        return canonical

    def add_written(self, terms: Iterable[str]) -> None:
        """Add subjects, predicates and objects in turn, each in N-Triples form."""
        self._keep(pa.array(terms, pa.large_string()).dictionary_encode())

    def add_triples(self, triples: Iterable[Triple]) -> None:
        """Add triples of the store's own terms, which ``iri`` and ``literal`` have checked."""
        batch = pa.array(chain.from_iterable(triples), pa.large_string()).dictionary_encode()
        # Without its n, the label of a node from terms.blank is not plain, and so gets a number.
        terms = pc.replace_substring_regex(batch.dictionary, "^_:n([0-9a-f]{32})$", r"_:\1")
        terms = pc.replace_substring_regex(terms, '^([^"_].*)', r"<\1>")
        self._keep(pa.DictionaryArray.from_arrays(batch.indices, terms))

    def clear(self) -> None:
        self._batches.clear()
        self._problems.clear()

    def iri(self, text: str) -> str:
        """An IRI in N-Triples form: absolute, with what may not stand in one percent-encoded."""
        if "\n" in text.strip():
            start = text.strip().partition("\n")[0].strip()
            raise BadTerm(
                f"the IRI <{start[:80]} runs over the line's end. Close it with >.", start
            )
        clean = encoded_iri(text.strip(" \t\r\n"))
        if clean != text:
            reason = f"It was written {text!r}, with characters that an IRI may not hold."
            self._problems[Problem("repaired IRI", clean, reason)] = None
        return f"<{clean if is_absolute(clean) else resolved(clean, self.base)}>"

    def literal(self, text: str, datatype: str | None, language: str | None) -> str:
        """A literal in N-Triples form."""
        if datatype == RDF.PlainLiteral and (parts := re.fullmatch(_PLAIN, text)):
            text, language, datatype = parts[1], parts[2], None
        quoted = str(ox.Literal(text))
        if language:
            tag = language.strip().lower().replace("_", "-")
            if not re.fullmatch(_LANGUAGE, tag):
                raise BadTerm(f"{language!r} is not a language tag. Use one like 'en'.", language)
            if "_" in language:
                reason = f"It was written {language!r}, and a language tag takes a hyphen."
                self._problems[Problem("repaired language", tag, reason)] = None
            return f"{quoted}@{tag}"
        plain = datatype in (None, XSD.string)
        return quoted if plain else f"{quoted}^^{self.iri(str(datatype))}"

    def ontology(self, **details: Any) -> Ontology:
        """Everything added. One document always gives the same blank node labels."""
        if not any(len(batch) for batch in self._batches):
            return from_ids([], [], [], [], **details)
        unified = pa.chunked_array(self._batches).unify_dictionaries()
        self._batches.clear()
        ids = np.concatenate([chunk.indices.to_numpy() for chunk in unified.chunks]).reshape(-1, 3)
        written = unified.chunk(0).dictionary
        del unified
        pa.default_memory_pool().release_unused()
        terms = np.empty(len(written), object)
        for start in range(0, len(written), _BATCH):
            some = written.slice(start, _BATCH)
            bare = pc.if_else(pc.starts_with(some, "<"), pc.ascii_trim(some, "<>"), some)
            terms[start : start + _BATCH] = bare.to_numpy(zero_copy_only=False)
        _label_blanks(terms, pc.indices_nonzero(pc.starts_with(written, "_:")).to_numpy())
        return from_ids(terms, *ids.T, reading_problems=tuple(self._problems), **details)

    def _keep(self, batch: pa.DictionaryArray) -> None:
        """Batches repeat each other's terms, so a few at a time come to share one dictionary."""
        self._batches.append(batch)
        recent = self._batches[-_SHARING:]
        if len(recent) == _SHARING and all(len(one) <= 6 * _BATCH for one in recent):
            self._batches[-_SHARING:] = [pa.chunked_array(recent).combine_chunks()]

    def _serialised(self, batch: list[ox.Quad]) -> bytes:
        try:
            return ox.serialize(batch, format=ox.RdfFormat.N_TRIPLES) or b""
        except ValueError:  # N-Triples has no named graphs.
            reason = "The triples of all graphs were merged into one; graph names are not kept."
            self._problems[Problem("named graphs", "", reason)] = None
            return self._serialised([quad.triple for quad in batch])  # type: ignore[misc]

    def _written(self, term: object) -> str:
        if isinstance(term, ox.NamedNode):
            return self.iri(term.value)
        if isinstance(term, ox.Literal) and term.direction is None:
            return self.literal(term.value, term.datatype.value, term.language)
        if isinstance(term, ox.BlankNode):
            return str(term)
        raise BadTerm(RDF_12, "<<")


def encoded_iri(text: str) -> str:
    """The IRI with spaces and other forbidden characters percent-encoded."""
    return _UNFIT.sub(lambda found: quote(found[0]), text)


def is_absolute(iri: str) -> bool:
    return bool(_ABSOLUTE.match(iri))


def resolved(iri: str, base: str) -> str:
    """A relative IRI made absolute. Unlike ``urljoin`` alone, this keeps a final ``#``."""
    path, mark, fragment = iri.partition("#")
    document = base.partition("#")[0]
    try:
        return (urljoin(document, path) if path else document) + mark + fragment
    except ValueError as error:
        raise BadTerm(f"{iri!r} is not an IRI. Correct it.", iri) from error


def merge(parts: Sequence[Ontology]) -> Ontology:
    """Several documents as one ontology, named after the first. Their blank nodes stay apart.

    Only the RDF syntaxes can hold their several headers.
    """
    if len(parts) == 1:
        return parts[0]
    index: dict[str, int] = {}
    columns = []
    for number, part in enumerate(parts):
        own = (f"_:{number} {term}" if term.startswith("_:") else term for term in part.terms)
        ids = np.array([index.setdefault(term, len(index)) for term in own], np.int32)
        columns.append(ids[np.stack([part.s, part.p, part.o])])
    terms = np.fromiter(index, object, len(index))
    _label_blanks(terms, np.array([i for term, i in index.items() if term.startswith("_:")], int))
    return from_ids(
        terms,
        *np.concatenate(columns, axis=1),
        name=parts[0].name,
        syntax=".owl" if parts[0].syntax in (".obo", ".ofn") else parts[0].syntax,
        prefixes={key: iri for part in reversed(parts) for key, iri in part.prefixes.items()},
        reading=tuple(note for part in parts for note in part.reading),
        reading_problems=tuple(problem for part in parts for problem in part.reading_problems),
    )


def _well_formed(terms: pa.DictionaryArray) -> bool:
    """Whether subjects, predicates and objects, in turn, are canonical and fit their places."""
    distinct, ids = terms.dictionary, terms.indices.to_numpy()
    return bool(
        np.all(pc.match_substring_regex(distinct, _TERM))
        and not np.any(pc.ends_with(distinct, f"^^<{XSD.string}>"))
        and not np.asarray(pc.starts_with(distinct, '"'))[ids[0::3]].any()
        and np.asarray(pc.starts_with(distinct, "<"))[ids[1::3]].all()
    )


def _label_blanks(terms: np.ndarray, blanks: np.ndarray) -> None:
    """Number, in order of appearance, the blank nodes that have no plain label of their own."""
    taken = set(terms[blanks])
    free = (label for number in count() if (label := f"_:b{number}") not in taken)
    for blank in blanks.tolist():
        if not _PLAIN_LABEL.fullmatch(terms[blank]):
            terms[blank] = next(free)
