"""The tables of DeepOnto and OAEI's Bio-ML track: two IRIs and a score, under a header."""

from workbench.core import files
from workbench.core.errors import WorkbenchError, listing
from workbench.core.reading import note
from workbench.matching.alignment import Alignment
from workbench.matching.formats.scores import as_probabilities
from workbench.tables import load_table

_COLUMNS = {
    "srcentity": "source",
    "tgtentity": "target",
    "score": "probability",
    "relation": "relation",
}


def is_deeponto(text: str) -> bool:
    header = text.lstrip()[:2000].partition("\n")[0].lower()
    return "srcentity" in header and "tgtentity" in header


def read_deeponto(text: str, name: str) -> Alignment:
    table = load_table(files.named_bytes(name, text.encode()), text=True, header=True)
    known = {title: _COLUMNS[title.lower()] for title in table if title.lower() in _COLUMNS}
    if len(set(known.values())) < len(known):
        raise WorkbenchError("two of its columns have one name. Remove one.")
    if others := [title for title in table if title not in known]:
        note("dropped", f"What the file says under {listing(others)} is not kept.")
    rows = table[list(known)].rename(columns=known).reset_index(drop=True)
    if "relation" not in rows:
        note("guessed", "The table names no relation, so each row is read as an equality.")
    if "probability" in rows:
        rows["probability"] = as_probabilities(rows.probability)
    return Alignment(rows)
