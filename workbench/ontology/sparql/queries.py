"""SPARQL queries over one ontology. They read it and reach nothing else."""

import pandas as pd

from workbench import limits
from workbench.core.arguments import checked
from workbench.core.errors import TooLarge
from workbench.core.progress import UNLIMITED, Progress, silent
from workbench.core.workers.calling import Worker, borrowed
from workbench.ontology.entities import literal_mask
from workbench.ontology.files.writing import usable_prefixes
from workbench.ontology.sparql.engine import QUOTED, answer, hold
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.nesting import check_nesting
from workbench.ontology.terms import SKOS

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

_OPERATORS = 1000
"""The engine recurses once for each, and some thousands overflow its stack."""
_NARROW = (
    "The usual cause is two patterns that share no variable: all their matches are paired, and "
    "ORDER BY holds every pair whatever the LIMIT. Join the patterns or add a FILTER"
)


@checked
def sparql(onto: Ontology, query: str, *, progress: Progress = silent) -> pd.DataFrame:
    """Answer a SPARQL query over the stated triples.

    - ``onto``: the ontology. Its prefixes are already declared.
    - ``query``: the text. FROM is ignored; SERVICE and updates are refused.
    - ``progress``: called with the share of the time limit spent. Raising stops the query.

    Returns a DataFrame: for SELECT a column for each variable, for ASK one cell under ``answer``,
    and otherwise ``subject``, ``predicate`` and ``object``. Numbers and booleans come as such.
    A query that passes a limit of time or memory is refused with ``wb.TooLarge``.

    >>> import workbench as wb
    >>> onto = wb.load_example("wine").ontology
    >>> wb.sparql(onto, "ASK { ?kind a owl:Class }")["answer"].tolist()
    [True]
    """
    _check_size(query)
    asked = query, {"skos": str(SKOS)} | usable_prefixes(onto), limits.QUERY_ROWS
    seconds, waiting = limits.QUERY_SECONDS, lambda share: progress(share, "Querying")
    with borrowed("sparql") as worker:
        try:
            _hand_over(onto, worker, progress)
            return pd.DataFrame(worker.call(answer, *asked, seconds=seconds, waiting=waiting))
        except TimeoutError:
            cause, limit = f"took over {seconds:g} seconds", "QUERY_SECONDS"
        except MemoryError:
            cause, limit = f"needs over {limits.WORKER_BYTES // 2**20:,} MiB", "WORKER_BYTES"
        except ChildProcessError:
            ended = "The query ended without an answer, probably for lack of memory."
            raise TooLarge(f"{ended} {_NARROW}.") from None
    raise TooLarge(f"The query {cause}. {_NARROW}, or raise workbench.limits.{limit}.")


def _hand_over(onto: Ontology, worker: Worker, progress: Progress) -> None:
    """The limits are on the query alone, however large the ontology is."""
    if worker.holds != onto.fingerprint:
        worker.holds = ""
        typed = [term for term in onto.terms[literal_mask(onto)] if term[-1] == ">"]
        worker.call(
            hold,
            onto.to_n_triples(),
            typed,
            seconds=UNLIMITED,
            waiting=lambda _: progress(0, "Indexing the triples"),
            bounded=False,
        )
        worker.holds = onto.fingerprint


def _check_size(query: str) -> None:
    code = QUOTED.sub("", query)
    check_nesting(code, "The query")
    if sum(map(code.count, "{+-*/|&!^")) > _OPERATORS:
        raise TooLarge(f"The query has over {_OPERATORS:,} operators. Put long lists in VALUES.")
