"""LogMap's plain output: two IRIs, a relation, a score and a kind, parted by bars or tabs."""

import re

import pandas as pd

from workbench.core.errors import UnreadableFile
from workbench.matching.alignment import Alignment
from workbench.matching.formats.scores import as_probabilities

_IRI = r"([A-Za-z][\w+.-]*:[^|\t\n]+)"
LINE = re.compile(rf"\s*{_IRI}[|\t]{_IRI}[|\t]([=<>])[|\t]([^|\s]+)(?:[|\t](\w*))?\s*")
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
        elif line.strip():
            raise UnreadableFile(name, "expected IRI|IRI|relation|score, as LogMap writes.", number)
    table = pd.DataFrame(rows, columns=["source", "target", "relation", "probability", "kind"])
    return Alignment(
        table.assign(probability=as_probabilities(table.probability), kind=table.kind.map(_KINDS))
    )
