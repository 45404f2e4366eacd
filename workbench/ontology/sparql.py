"""SPARQL queries over one ontology. They read it and reach nothing else."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import count, islice, takewhile
from typing import Any

import pandas as pd
import pyoxigraph as ox

from workbench import limits
from workbench.core.arguments import checked
from workbench.core.errors import TooLarge, WorkbenchError
from workbench.ontology.files.writing import usable_prefixes
from workbench.ontology.stated_literals import exact_answer, respelled
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.syntaxes.nesting import check_nesting
from workbench.ontology.terms import SKOS, XSD

EXAMPLES = {
    "Classes and their parents": """\
SELECT ?class ?label ?parent WHERE {
  ?class a owl:Class . FILTER isIRI(?class)
  OPTIONAL { ?class rdfs:label ?label }
  OPTIONAL { ?class rdfs:subClassOf ?parent . FILTER isIRI(?parent) }
} LIMIT 200""",
    "Individuals in each class": """\
SELECT ?class (COUNT(DISTINCT ?individual) AS ?individuals) WHERE {
  ?individual a/rdfs:subClassOf* ?class .
  ?class a owl:Class . FILTER isIRI(?class)
} GROUP BY ?class ORDER BY DESC(?individuals)""",
    "Ranges of measured values": """\
SELECT ?property (COUNT(*) AS ?count) (MIN(?value) AS ?lowest) (MAX(?value) AS ?highest) WHERE {
  ?individual ?property ?value . FILTER (isIRI(?individual) && isNumeric(?value))
} GROUP BY ?property ORDER BY DESC(?count)""",
    "Fuzzy definitions": """\
SELECT ?entity ?definition WHERE {
  ?entity ?property ?definition .
  FILTER (isIRI(?entity) && STRENDS(STR(?property), "fuzzyLabel"))
}""",
}

_SERVICE = re.compile(
    "".join(rf"({c}|\\u0*(?:{ord(c):x}|{ord(c.upper()):x}))" for c in "service"), re.IGNORECASE
)
"""The word, with any of its letters escaped."""
_UPDATE = re.compile(
    r"(?<![\w?$:])(LOAD|INSERT|DELETE|CLEAR|DROP|CREATE|COPY|MOVE|ADD)\s", re.IGNORECASE
)
_QUOTED = re.compile(r"""<[^<>\s]*>|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|#.*""")
_OPERATORS = 1000
"""The engine recurses once for each, and some thousands overflow its stack."""
_SPELLING = re.compile(
    rf"{_QUOTED.pattern}|(?<![\w?$:.-])(STR|DATATYPE|sameTerm)(?=\s*\()", re.IGNORECASE
)
_WHOLE = (
    "integer long int short byte unsignedLong unsignedInt unsignedShort unsignedByte "
    "positiveInteger negativeInteger nonPositiveInteger nonNegativeInteger"
)
_VALUES: dict[str, Callable[[str], object]] = {
    **dict.fromkeys([XSD.double, XSD.float, XSD.decimal], float),
    **{XSD[name]: int for name in _WHOLE.split()},
    XSD.boolean: {"true": True, "false": False, "1": True, "0": False}.__getitem__,
}


@checked
def sparql(onto: Ontology, query: str) -> pd.DataFrame:
    """Answer a SPARQL query over the stated triples.

    - ``onto``: the ontology. Its prefixes are already declared.
    - ``query``: the text. FROM is ignored; SERVICE and updates are refused.

    Returns a DataFrame: for SELECT a column for each variable, for ASK one cell under ``answer``,
    and otherwise ``subject``, ``predicate`` and ``object``. Numbers and booleans come as such.

    >>> import workbench as wb
    >>> onto = wb.load_example("wine").ontology
    >>> wb.sparql(onto, "ASK { ?kind a owl:Class }")["answer"].tolist()
    [True]
    """
    prefixes = {"skos": str(SKOS)} | usable_prefixes(onto)
    _check_size(query)
    try:
        _rehearse(query, prefixes)
        answer = _store(onto).query(query, prefixes=prefixes, default_graph=ox.DefaultGraph())
        asked = isinstance(answer, ox.QueryBoolean)
        rows: list[Any] = [[]] * bool(answer) if asked else _first(answer)
        exact = _sees_respelled(onto, query, prefixes, rows)
    except (SyntaxError, RuntimeError, OSError, UnicodeError) as error:
        raise WorkbenchError(_explained(error, query)) from error
    if exact:
        rows = _first(exact_answer(onto, query, prefixes))
    if asked:
        return pd.DataFrame({"answer": [bool(rows)]})
    if len(rows) > limits.QUERY_ROWS:
        raise TooLarge(f"The query has over {limits.QUERY_ROWS:,} answers. Add a LIMIT to it.")
    names = ["subject", "predicate", "object"]
    if isinstance(answer, ox.QuerySolutions):
        names = [variable.value for variable in answer.variables]
        rows = [list(map(row.get, names)) for row in rows] if exact else rows
    columns = {name: [_value(row[place]) for row in rows] for place, name in enumerate(names)}
    return pd.DataFrame(columns)


def _first(rows: Any) -> list[Any]:
    return list(islice(rows, limits.QUERY_ROWS + 1))


def _sees_respelled(onto: Ontology, query: str, prefixes: dict[str, str], rows: list[Any]) -> bool:
    """Whether the query met the text or type of a literal that the store holds differently."""
    if not (changed := respelled(onto)):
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
        answer = _store(onto).query(
            probe, prefixes=prefixes, default_graph=ox.DefaultGraph(), custom_functions=functions
        )
        if not isinstance(answer, ox.QueryBoolean):
            _first(takewhile(lambda _: not met, answer))
    return bool(met)


@per_ontology
def _store(onto: Ontology) -> ox.Store:
    store = ox.Store()
    store.bulk_extend(ox.parse(onto.to_n_triples(), ox.RdfFormat.N_TRIPLES, lenient=True))
    return store


def _check_size(query: str) -> None:
    code = _QUOTED.sub("", query)
    check_nesting(code, "The query")
    if sum(map(code.count, "{+-*/|&!^")) > _OPERATORS:
        raise TooLarge(f"The query has over {_OPERATORS:,} operators. Put long lists in VALUES.")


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
    code = _QUOTED.sub(" ", query)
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
