"""Answering a query with pyoxigraph. This runs in a worker, so it imports little."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import count, islice, takewhile
from typing import Any

import pyoxigraph as ox

from workbench.core.errors import TooLarge, WorkbenchError
from workbench.ontology.sparql.stated_literals import XSD, StatedLiterals

_SERVICE = re.compile(
    "".join(rf"({c}|\\u0*(?:{ord(c):x}|{ord(c.upper()):x}))" for c in "service"), re.IGNORECASE
)
"""The word, with any of its letters escaped."""
_UPDATE = re.compile(
    r"(?<![\w?$:])(LOAD|INSERT|DELETE|CLEAR|DROP|CREATE|COPY|MOVE|ADD)\s", re.IGNORECASE
)
QUOTED = re.compile(r"""<[^<>\s]*>|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|#.*""")
_SPELLING = re.compile(
    rf"{QUOTED.pattern}|(?<![\w?$:.-])(STR|DATATYPE|sameTerm)(?=\s*\()", re.IGNORECASE
)
_WHOLE = (
    "integer long int short byte unsignedLong unsignedInt unsignedShort unsignedByte "
    "positiveInteger negativeInteger nonPositiveInteger nonNegativeInteger"
)
_VALUES: dict[str, Callable[[str], object]] = {
    **dict.fromkeys([f"{XSD}double", f"{XSD}float", f"{XSD}decimal"], float),
    **{XSD + name: int for name in _WHOLE.split()},
    f"{XSD}boolean": {"true": True, "false": False, "1": True, "0": False}.__getitem__,
}


_held: dict[str, Any] = {}


def hold(n_triples: bytes, typed: list[str]) -> None:
    """Make these the triples that queries see. ``typed`` lists their literals that have a type."""
    _held.clear()
    store = ox.Store()
    store.bulk_extend(ox.parse(n_triples, ox.RdfFormat.N_TRIPLES, lenient=True))
    _held.update(store=store, stated=StatedLiterals(n_triples, typed))


def answer(query: str, prefixes: dict[str, str], most: int) -> dict[str, list[object]]:
    """The columns of the result, which may have ``most`` rows."""
    try:
        _rehearse(query, prefixes)
        found = _held["store"].query(query, prefixes=prefixes, default_graph=ox.DefaultGraph())
        asked = isinstance(found, ox.QueryBoolean)
        rows: list[Any] = [[]] * bool(found) if asked else list(islice(found, most + 1))
        exact = _sees_respelled(query, prefixes, rows, most)
    except (SyntaxError, RuntimeError, OSError, UnicodeError) as error:
        raise WorkbenchError(_explained(error, query)) from error
    if exact:
        rows = list(islice(_held["stated"].answer(query, prefixes), most + 1))
    if asked:
        return {"answer": [bool(rows)]}
    if len(rows) > most:
        raise TooLarge(f"The query has over {most:,} answers. Add a LIMIT to it.")
    names = ["subject", "predicate", "object"]
    if isinstance(found, ox.QuerySolutions):
        names = [variable.value for variable in found.variables]
        rows = [list(map(row.get, names)) for row in rows] if exact else rows
    return {name: [_value(row[place]) for row in rows] for place, name in enumerate(names)}


def _sees_respelled(query: str, prefixes: dict[str, str], rows: list[Any], most: int) -> bool:
    """Whether the query met the text or type of a literal that the store holds differently."""
    if not (changed := _held["stated"].respelled):
        return False
    dates = {term for term in changed if term.datatype.value not in _VALUES}
    if dates and any(not dates.isdisjoint(row) for row in rows):
        return True
    met: list[bool] = []

    def watched(work: Callable[..., Any]) -> Callable[..., Any]:
        def function(*terms: Any) -> Any:
            if not changed.isdisjoint(terms):
                met.append(True)
            with suppress(AttributeError):
                return work(*terms)
            return None

        return function

    functions = {
        ox.NamedNode("urn:x:str"): watched(lambda term: ox.Literal(term.value)),
        ox.NamedNode("urn:x:datatype"): watched(lambda term: term.datatype),
        ox.NamedNode("urn:x:sameterm"): watched(lambda a, b: ox.Literal(a == b)),
    }
    probe = _SPELLING.sub(
        lambda found: f" <urn:x:{found[1].lower()}>" if found[1] else found[0], query
    )
    if probe != query:
        found = _held["store"].query(
            probe, prefixes=prefixes, default_graph=ox.DefaultGraph(), custom_functions=functions
        )
        if not isinstance(found, ox.QueryBoolean):
            list(islice(takewhile(lambda _: not met, found), most + 1))
    return bool(met)


def _rehearse(query: str, prefixes: dict[str, str]) -> None:
    """Raise a syntax error if the query uses SERVICE, which would make the engine go online.

    The grammar lets a keyword hide in many ways, so the engine's own parser is asked: misspelling
    the word everywhere leaves a query valid only if it was never a keyword.
    """
    if not _SERVICE.search(query):
        return
    known = f"{query} {' '.join(prefixes)}"
    mark = next(new for number in count() if (new := f"z{number}z") not in known)

    def misspelled(text: str) -> str:
        return _SERVICE.sub(lambda found: mark.join(found.groups()), text)

    renamed = {misspelled(prefix): iri for prefix, iri in prefixes.items()}
    ox.Store().query(misspelled(query), prefixes=renamed)


def _explained(error: Exception, query: str) -> str:
    code = QUOTED.sub(" ", query)
    if re.search(r"(?<![\w?$:])SERVICE(?![\w:])", code, re.IGNORECASE):
        return "SERVICE is not available: queries see only the loaded ontology. Remove it."
    if not isinstance(error, SyntaxError):
        return f"The query failed: {error}."
    if update := _UPDATE.search(code):
        return f"{update[1].upper()} is not available: queries only read. Use SELECT."
    # What the parser says that it expected is seldom what is missing.
    message = re.sub(r"(?s)^error at (\d+):(\d+).*", r"near line \1, column \2", str(error))
    return f"The query is not valid SPARQL ({message[:200]}). Check its brackets and prefixes."


def _value(term: Any) -> object:
    if isinstance(term, ox.Literal):
        with suppress(KeyError, ValueError):
            return _VALUES[term.datatype.value](term.value)
    if isinstance(term, ox.Literal | ox.NamedNode):
        return term.value
    return None if term is None else str(term)
