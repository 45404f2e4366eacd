"""LogMap's plain output: two IRIs, a relation, a score and a kind, with bars or tabs between."""

import re

import pandas as pd

from workbench.core.errors import UnreadableFile, WorkbenchError
from workbench.matching.alignment import Alignment
from workbench.matching.formats.scores import as_probabilities

_IRI = r"([A-Za-z][\w+.-]*:[^|\t\r\n]+?)"
_BAR = r" *[|\t] *"
LINE = re.compile(rf"\s*{_IRI}{_BAR}{_IRI}{_BAR}([=<>]){_BAR}([^|\s]+)(?:{_BAR}(\w*))?[\s|]*$")
_KINDS = {
    "CLS": "class",
    "OPROP": "object property",
    "DPROP": "data property",
    "INST": "individual",
}


def read_logmap(text: str, name: str) -> Alignment:
    rows = []
    for number, line in enumerate(text.splitlines(), 1):
        if found := LINE.fullmatch(line):
            rows.append(found.groups())
        elif line.strip(" \t|"):
            raise UnreadableFile(name, "expected IRI|IRI|relation|score, as LogMap writes.", number)
    table = pd.DataFrame(rows, columns=["source", "target", "relation", "probability", "kind"])
    return Alignment(
        table.assign(probability=as_probabilities(table.probability), kind=table.kind.map(_KINDS))
    )


def write_logmap(alignment: Alignment) -> bytes:
    """The format has no place for a review, so rejected pairs are left out."""
    codes = {kind: code for code, kind in _KINDS.items()}
    lines = []
    for row in alignment.table.to_dict("records"):
        cells = row["source"], row["target"], row["relation"], repr(row["probability"])
        lines.append("|".join([*cells, codes.get(row["kind"], "")]) + "\n")
        if not (found := LINE.fullmatch(lines[-1])) or found.groups()[:4] != cells:
            claim = " ".join((cells[0], cells[2], cells[1]))
            raise WorkbenchError(f"LogMap's text cannot hold {claim}. Save as '.rdf' instead.")
    return "".join(lines).encode()
