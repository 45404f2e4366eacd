"""SSSOM/TSV: a YAML header in comment lines, then a table of prefixed names.

Each row's own cells, and the header, travel with the alignment. Writing gives them back, and
changes only what has changed.
"""

import csv
import hashlib
import json
import re
from collections.abc import Mapping
from itertools import takewhile
from typing import Any

import pandas as pd
import yaml

from workbench.core import files
from workbench.core.errors import WorkbenchError, listing
from workbench.core.reading import note
from workbench.core.words import counted
from workbench.matching.alignment import (
    ACCEPTED,
    AS_READ,
    NO_PAIRS,
    REJECTED,
    UNREVIEWED,
    Alignment,
    predicate_of,
    sign_of,
)
from workbench.matching.formats.prefixes import BUILT_IN, Prefixes
from workbench.matching.formats.scores import as_probabilities
from workbench.tables import MISSING_WORDS, load_table, table_bytes

_NOTHING_FOUND = BUILT_IN["sssom"] + "NoTermFound"
_JUSTIFIED = {True: "semapv:ManualMappingCuration", False: "semapv:CompositeMatching"}
_NEEDED = ("subject_id", "predicate_id", "object_id")
_TEXTS = {"source_label": "subject_label", "target_label": "object_label", "reasons": "comment"}
_TYPES = {
    "class": "owl class",
    "object property": "owl object property",
    "data property": "owl data property",
    "individual": "owl named individual",
}
_FIRST_COLUMNS = (
    *("subject_id", "subject_label", "predicate_id", "predicate_modifier"),
    *("object_id", "object_label", "mapping_justification"),
)
_HOW_FOUND = ("mapping_tool", "mapping_date", "mapping_provider", "curation_rule", "similarity_")
"""What a header may say of all its rows, and so must not say once others have joined them."""
_VERDICT = ("predicate_modifier", "confidence", "review", "author_", "mapping_date")
"""What a row says of a verdict, and so must not say once the verdict is another."""
_FORMULA_GUARD = r"^'(?=\s*[=+\-@])"
_SHARE = re.compile(r"(\d+\.?\d*|\.\d+)([eE]-?\d+)?")
_READ_AS = "read as"

Cells = dict[str, Any]


def read_sssom(text: str, name: str) -> Alignment:
    lines = text.splitlines(keepends=True)
    header = list(
        takewhile(
            lambda line: line.lstrip('"').startswith("#") or not line.strip(" \t\r\n,;"), lines
        )
    )
    metadata = _metadata(header)
    table = _table("".join(lines[len(header) :]), name)
    prefixes = Prefixes(_declared(metadata))
    rows = _rows(table, metadata, prefixes)
    claims = rows.pop("claims").to_numpy(bool)
    if others := json.loads(table[~claims].to_json(orient="records")):
        metadata[NO_PAIRS] = others
        which = counted(len(others), "row claims", "rows claim")
        note(
            "dropped", f"{which} nothing of a pair of entities. Only SSSOM exports keep such rows."
        )
    ontologies = {
        f"{end}_ontology": prefixes.expand(curie, strict=False)
        for end, slot in (("source", "subject_source"), ("target", "object_source"))
        if isinstance(curie := metadata.get(slot), str)
    }
    written = table.assign(**{_READ_AS: rows.status}).to_json(orient="records", lines=True)
    rows[AS_READ] = written.split("\n")[: len(rows)]
    return Alignment(rows[claims], metadata=metadata, **ontologies)


def _table(body: str, name: str) -> pd.DataFrame:
    table = load_table(files.named_bytes(name, body.encode()), text=True, header=True)
    table = table.rename(columns=str.lower).reset_index(drop=True)
    if absent := [column for column in _NEEDED if column not in table]:
        raise WorkbenchError(f"it is not Alignment XML, and as SSSOM it lacks {listing(absent)}.")
    if (twice := table.columns.duplicated()).any():
        note("dropped", f"Only the first column called {listing(table.columns[twice])} is read.")
    table = table.loc[:, ~twice]
    table.attrs = {}
    for title, cells in table.items():
        if not title.endswith(("_label", "comment", "match_string")):
            cells = cells.mask(cells.str.lower().isin(MISSING_WORDS))
        guarded = cells.str.startswith("'").any()
        table[title] = cells.str.replace(_FORMULA_GUARD, "", regex=True) if guarded else cells
    return table


def _rows(table: pd.DataFrame, metadata: Cells, prefixes: Prefixes) -> pd.DataFrame:
    """The table in an alignment's columns, and which rows ``claims`` anything of a pair."""

    def column(title: str) -> pd.Series:
        return table.get(title, pd.Series(index=table.index, dtype="str"))

    def expanded(title: str) -> pd.Series:
        codes, curies = table[title].factorize()
        iris = pd.array([*map(prefixes.expand, curies.tolist()), None], "str")
        return pd.Series(iris[codes], table.index)

    def kind_of(end: str) -> pd.Series:
        return column(f"{end}_type").fillna(str(metadata.get(f"{end}_type", "")))

    if unknown := set(column("predicate_modifier").dropna().str.title()) - {"Not"}:
        raise WorkbenchError(f"predicate_modifier must be 'Not' or empty, not {listing(unknown)}.")
    literal = (kind_of("subject") == "rdfs literal") | (kind_of("object") == "rdfs literal")
    if (table[list(_NEEDED)].isna().any(axis=1) & ~literal).any():
        raise WorkbenchError(f"a row lacks one of {listing(_NEEDED)}.")
    source, predicate, target = (expanded(title) for title in _NEEDED)
    agreement, denied = (
        _agreement(column("reviewer_agreement")),
        column("predicate_modifier").notna(),
    )
    reviewed = column("mapping_justification").str.contains("ManualMappingCuration|MappingReview")
    reviewed |= column("reviewer_id").notna() | column("reviewer_label").notna() | (agreement > 0)
    rows = pd.DataFrame(
        {
            "source": source,
            "target": target,
            "relation": predicate.map({iri: sign_of(iri) for iri in predicate.unique()}),
            "probability": as_probabilities(column("confidence")[~denied]),
            "status": (reviewed & (agreement != 0)).map({True: ACCEPTED, False: UNREVIEWED}),
            "kind": kind_of("subject").map({title: kind for kind, title in _TYPES.items()}),
            **{own: column(title) for own, title in _TEXTS.items()},
        }
    )
    disputed_denial = denied & (agreement < 0)
    rejected = denied ^ (agreement < 0)
    claim = source + "\t" + target + "\t" + rows.relation.astype("str")
    if (overruled := claim.isin(claim[rejected].dropna()) & ~rejected & ~reviewed & ~denied).any():
        which = counted(int(overruled.sum()), "unreviewed row")
        note("changed", f"Rejected {which}, since another row rejects the same mapping.")
    return rows.assign(
        status=rows.status.mask(rejected | overruled, REJECTED),
        claims=~literal
        & ~disputed_denial
        & (source != _NOTHING_FOUND)
        & (target != _NOTHING_FOUND),
    )


def _agreement(cells: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(cells.str.replace(",", ".").str.replace("−", "-"), errors="coerce")
    if len(wrong := cells[cells.notna() & ~numbers.between(-1, 1)]):
        raise WorkbenchError(f"reviewer_agreement must be from -1 to 1, not {wrong.iloc[0]!r}.")
    return numbers


def _metadata(header: list[str]) -> Cells:
    """A spreadsheet pads these lines with separators, and quotes some."""
    trimmed = [line.rstrip(" \t\r\n,;") for line in header]
    try:
        plain = [
            next(csv.reader([line], delimiter="\t"))[0] if line.startswith('"') else line
            for line in trimmed
        ]
        text = "\n".join(line[1:] for line in plain)
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
            raise WorkbenchError("its header uses a YAML alias, which SSSOM forbids. Write it out.")
        metadata = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, csv.Error, RecursionError) as error:
        raise WorkbenchError(f"its header of # lines is not valid YAML ({error}).") from error
    if metadata and not isinstance(metadata, dict):
        note("dropped", "The # lines are not SSSOM metadata, and are not kept.")
    return metadata if isinstance(metadata, dict) else {}


def _declared(metadata: Mapping[str, object]) -> dict[str, str]:
    prefixes = metadata.get("curie_map") or {}
    if not isinstance(prefixes, dict) or not all(
        isinstance(iri, str) and iri for iri in prefixes.values()
    ):
        raise WorkbenchError("its curie_map must give one IRI for each prefix.")
    return prefixes


def write_sssom(alignment: Alignment) -> bytes:
    """Reviewed pairs are justified as manual curation; rejected ones carry the modifier Not."""
    records, metadata = alignment.records, alignment.metadata
    others = metadata.pop(NO_PAIRS, [])
    ontologies = {
        "subject_source": alignment.source_ontology,
        "object_source": alignment.target_ontology,
    }
    sources = {slot: iri for slot, iri in ontologies.items() if iri and slot not in metadata}
    columns = {title: cells.tolist() for title, cells in records.items()}
    predicates = map(predicate_of, records.relation.unique())
    declared = _declared(metadata)
    prefixes = Prefixes(
        declared, [*columns["source"], *columns["target"], *predicates, *sources.values()]
    )
    texts = [text or "{}" for text in columns.get(AS_READ, [""] * len(records))]
    given = [
        {title: cell for title, cell in cells.items() if cell}
        for cells in json.loads(f"[{','.join(texts)}]")
    ]
    if not metadata:
        metadata["mapping_tool"] = "pfo-workbench"
    elif not all(given):
        shared = {key: metadata.pop(key) for key in list(metadata) if key.startswith(_HOW_FOUND)}
        joined = {
            key: "|".join(map(str, v)) if isinstance(v, list) else v for key, v in shared.items()
        }
        given = [joined | cells if cells else {"mapping_tool": "pfo-workbench"} for cells in given]
    rows = [
        _cells(dict(zip(columns, values, strict=True)), cells, prefixes)
        for cells, *values in zip(given, *columns.values(), strict=True)
    ]
    used = dict.fromkeys(title for row in rows + others for title, cell in row.items() if cell)
    first = [t for t in _FIRST_COLUMNS if t in used or t in (*_NEEDED, "mapping_justification")]
    table = pd.DataFrame(rows + others, columns=list(dict.fromkeys([*first, *used])), dtype=object)
    body = table_bytes(table, ".tsv").decode("utf-8-sig").encode()
    needed = {
        "curie_map": {},
        "mapping_set_id": f"urn:pfo-workbench:alignment:{hashlib.sha256(body).hexdigest()[:16]}",
        "license": "https://w3id.org/sssom/license/unspecified",
    }
    metadata = needed | metadata | {slot: prefixes.compress(iri) for slot, iri in sources.items()}
    metadata["curie_map"] = declared | prefixes.bases
    if isinstance(sure := metadata.get("mapping_set_confidence"), str):
        metadata["mapping_set_confidence"] = float(sure) if _SHARE.fullmatch(sure) else sure
    header = yaml.safe_dump(metadata, sort_keys=False, width=2**20, allow_unicode=True)
    return "".join(f"#{line}\n" for line in header.splitlines()).encode() + body


def _cells(record: Cells, cells: Cells, prefixes: Prefixes) -> Cells:
    """A row of the table, from a record and the cells that it was read from, if any."""
    status = cells.pop(_READ_AS, None)
    if status is None:
        cells["subject_type"] = cells["object_type"] = _TYPES.get(record["kind"], "")
    elif status != record["status"]:
        cells = {title: cell for title, cell in cells.items() if not title.startswith(_VERDICT)}
    if status != record["status"]:
        cells["mapping_justification"] = _JUSTIFIED[record["status"] != UNREVIEWED]
        cells["predicate_modifier"] = "Not" if record["status"] == REJECTED else ""
    cells.setdefault("mapping_justification", "semapv:UnspecifiedMatching")
    for title, iri in (("subject_id", record["source"]), ("object_id", record["target"])):
        if cells.get(title, iri) == iri or prefixes.expand(cells[title], strict=False) != iri:
            cells[title] = prefixes.compress(iri)
    stated = prefixes.expand(cells.get("predicate_id", ""), strict=False)
    if sign_of(stated) != record["relation"]:
        cells["predicate_id"] = prefixes.compress(predicate_of(record["relation"]))
        cells.pop("predicate_label", None)
    # SSSOM's confidence is in the row as a whole, which for a rejected pair is the denial.
    if record["status"] != REJECTED:
        sure = status == record["status"] and record["probability"] == 1
        if "confidence" in cells or not sure:
            taken_as_sure = sure and status == ACCEPTED
            cells["confidence"] = _confidence(cells, record["probability"], taken_as_sure)
    for own in ("source_label", "target_label"):
        cells[_TEXTS[own]] = record[own] or cells.get(_TEXTS[own], "")
    comment, reasons = cells.get("comment", ""), record["reasons"]
    cells["comment"] = (
        comment if reasons in comment else f"{comment} {reasons}".lstrip().replace("\n", " ")
    )
    return cells


def _confidence(cells: Cells, probability: float, taken_as_sure: bool) -> str:
    """The digits as they were written, unless the probability is now another."""
    written = cells.get("confidence", "").replace(",", ".")
    kept = _SHARE.fullmatch(written) and float(written) <= 1
    return (
        written if kept and (taken_as_sure or float(written) == probability) else repr(probability)
    )
