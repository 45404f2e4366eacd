"""SPARQL queries over one ontology. They read it and reach nothing else."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import count, islice
from typing import Any

import pandas as pd
import pyoxigraph as ox

from workbench import limits
from workbench.core.arguments import checked
from workbench.core.errors import TooLarge, WorkbenchError
from workbench.ontology.files.writing import usable_prefixes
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
_VALUES: dict[str, Callable[[str], object]] = {
    **dict.fromkeys([XSD.double, XSD.float, XSD.decimal], float),
    XSD.integer: int,  # The store reads xsd:int and its other subtypes as this.
    XSD.boolean: {"true": True, "false": False}.__getitem__,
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
        if isinstance(answer, ox.QueryBoolean):
            return pd.DataFrame({"answer": [bool(answer)]})
        rows = list(islice(answer, limits.QUERY_ROWS + 1))
    except (SyntaxError, RuntimeError, OSError, UnicodeError) as error:
        raise WorkbenchError(_explained(error, query)) from error
    if len(rows) > limits.QUERY_ROWS:
        raise TooLarge(f"The query has over {limits.QUERY_ROWS:,} answers. Add a LIMIT to it.")
    names = ["subject", "predicate", "object"]
    if isinstance(answer, ox.QuerySolutions):
        names = [variable.value for variable in answer.variables]
    columns = {name: [_value(row[place]) for row in rows] for place, name in enumerate(names)}
    return pd.DataFrame(columns)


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
