"""Turtle as people write it, with restrictions in brackets and lists in parentheses.

rdflib's writer would turn ``"1.50"^^xsd:double`` into ``1.5e+00``, and pyoxigraph's nests nothing.
"""

import re
from collections.abc import Callable

import numpy as np

from workbench.ontology import terms
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, XSD

_DEPTH = 20
_BARE = re.compile(
    rf'"(-?\d+)"\^\^<{XSD.integer}>|"(-?\d+\.\d+)"\^\^<{XSD.decimal}>|"(true|false)"\^\^<{XSD.boolean}>',
    re.ASCII,
)


def turtle(onto: Ontology, prefixes: dict[str, str]) -> str:
    written = _written_terms(onto, prefixes)
    pending = by_subject(onto)
    kind, first, rest, nil = onto.ids([RDF.type, RDF.first, RDF.rest, RDF.nil]).tolist()
    once = np.flatnonzero(np.bincount(onto.o, minlength=len(written)) == 1).tolist()
    nested = {node for node in once if terms.is_blank(onto.terms[node])}

    def members(node: int) -> list[int]:
        """Take a well-formed list out of what is pending; leave anything else."""
        cells: dict[int, int] = {}
        while node != nil:
            pairs = pending.get(node, ())
            cell = dict(pairs) if len(pairs) == 2 else {}
            if node in cells or node not in nested or cell.keys() != {first, rest}:
                return []
            cells[node], node = cell[first], cell[rest]
        for taken in cells:
            del pending[taken]
        return list(cells.values())

    def value(node: int, depth: int) -> str:
        if node not in nested or node not in pending or depth > _DEPTH:
            return written[node]
        if items := members(node):
            return f"( {' '.join(value(item, depth + 1) for item in items)} )"
        return f"[ {statements(node, depth + 1)} ]"

    def statements(node: int, depth: int) -> str:
        parts: list[str] = []
        previous, indent = None, "\n" + "    " * depth
        for p, o in pending.pop(node):
            if p == previous:
                parts.append(f" ,{indent}    {value(o, depth + 1)}")
            else:
                verb = "a" if p == kind else written[p]
                parts.append(f"{f' ;{indent}' if parts else ''}{verb} {value(o, depth)}")
            previous = p
        return "".join(parts)

    blocks = ["".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in prefixes.items())]
    # What is still pending after the others lies too deep or on a cycle, and goes by its label.
    for node in sorted(pending, key=nested.__contains__):
        if node in pending:
            nested.discard(node)
            blocks.append(f"{written[node]} {statements(node, 1)} .\n")
    return "\n".join(blocks)


def shortener(prefixes: dict[str, str]) -> Callable[[str], str]:
    """A function that writes an IRI with a prefix where it can, and else in angle brackets."""
    prefix_of = {iri: prefix for prefix, iri in reversed(prefixes.items())}
    namespaces = "|".join(map(re.escape, sorted(prefix_of, key=len, reverse=True)))
    shortenable = re.compile(rf"({namespaces})(\w([\w.-]*[\w-])?)", re.ASCII)

    def iri(text: str) -> str:
        found = shortenable.fullmatch(text) if prefixes else None
        return f"{prefix_of[found[1]]}:{found[2]}" if found else f"<{text}>"

    return iri


def _written_terms(onto: Ontology, prefixes: dict[str, str]) -> list[str]:
    iri = shortener(prefixes)

    def write(term: str) -> str:
        if terms.is_iri(term):
            return iri(term)
        if not term.endswith(">"):
            return term
        if bare := _BARE.fullmatch(term):
            return bare[1] or bare[2] or bare[3]
        text, _, datatype = term[:-1].rpartition("^^<")
        return f"{text}^^{iri(datatype)}"

    return list(map(write, onto.terms))


def by_subject(onto: Ontology) -> dict[int, list[tuple[int, int]]]:
    """Each subject's (predicate, object) ids: the header before other subjects, types first."""
    headers = onto.ids(onto.subjects(RDF.type, OWL.Ontology))
    order = np.lexsort((onto.p != onto.id(RDF.type), onto.s, ~np.isin(onto.s, headers)))
    subjects = onto.s[order]
    pairs = list(zip(onto.p[order].tolist(), onto.o[order].tolist(), strict=True))
    starts = np.flatnonzero(np.diff(subjects, prepend=-1)).tolist()
    spans = zip(subjects[starts].tolist(), starts, [*starts[1:], len(pairs)], strict=False)
    return {subject: pairs[start:stop] for subject, start, stop in spans}
