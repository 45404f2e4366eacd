"""SSSOM/TSV: a YAML header in comment lines, then a table of prefixed names."""

import csv
import hashlib
import re
from collections.abc import Mapping
from itertools import takewhile

import pandas as pd
import yaml

from workbench.core import files
from workbench.core.errors import WorkbenchError, listing
from workbench.matching.alignment import (
    ACCEPTED,
    REJECTED,
    UNREVIEWED,
    Alignment,
    predicate_of,
    sign_of,
)
from workbench.ontology.terms import SKOS, STANDARD_PREFIXES
from workbench.tables import MISSING_WORDS, load_table, table_bytes

_BUILT_IN = {
    **STANDARD_PREFIXES,
    "skos": str(SKOS),
    "semapv": "https://w3id.org/semapv/vocab/",
    "sssom": "https://w3id.org/sssom/",
}
_NOTHING_FOUND = _BUILT_IN["sssom"] + "NoTermFound"
_BY_HAND = "semapv:ManualMappingCuration"
_NEEDED = ("subject_id", "predicate_id", "object_id")
_TEXTS = {"source_label": "subject_label", "target_label": "object_label", "reasons": "comment"}
_TYPES = {
    "class": "owl class",
    "object property": "owl object property",
    "data property": "owl data property",
    "individual": "owl named individual",
}
_NAMESPACE = re.compile(r".*[#/:](?=.)|", re.DOTALL)
_FORMULA_GUARD = r"^'(?=\s*[=+\-@])"


def read_sssom(content: bytes, name: str) -> Alignment:
    lines = files.decode(content, name).splitlines(keepends=True)
    header = list(
        takewhile(
            lambda line: line.lstrip('"').startswith("#") or not line.strip(" \t\r\n,;"), lines
        )
    )
    metadata = _metadata(header)
    body = files.named_bytes(name, "".join(lines[len(header) :]).encode())
    table = load_table(body, text=True, header=True).rename(columns=str.lower)
    if absent := [column for column in _NEEDED if column not in table]:
        raise WorkbenchError(f"it is not Alignment XML, and as SSSOM it lacks {listing(absent)}.")
    table = table.loc[:, ~table.columns.duplicated()]

    def column(title: str) -> pd.Series:
        cells = table.get(title, pd.Series(index=table.index, dtype="str"))
        return (
            cells if title in _TEXTS.values() else cells.mask(cells.str.lower().isin(MISSING_WORDS))
        )

    if unknown := set(column("predicate_modifier").dropna().str.title()) - {"Not"}:
        raise WorkbenchError(f"predicate_modifier must be 'Not' or empty, not {listing(unknown)}.")

    prefixes = _BUILT_IN | _prefixes(metadata)
    source, predicate, target = (
        pd.Series(
            [_expanded(curie, prefixes) for curie in table[title].fillna("")], table.index, object
        )
        for title in _NEEDED
    )
    reviewed = column("mapping_justification").str.contains("ManualMappingCuration|MappingReview")
    reviewed |= column("reviewer_id").notna() | column("reviewer_label").notna()
    status = reviewed.map({True: ACCEPTED, False: UNREVIEWED})
    rows = {
        "source": source,
        "target": target,
        "relation": predicate.map(sign_of),
        "probability": column("confidence").str.replace(",", "."),
        "status": status.mask(column("predicate_modifier").notna(), REJECTED),
        "kind": column("subject_type").map({title: kind for kind, title in _TYPES.items()}),
        **{
            own: column(title).str.replace(_FORMULA_GUARD, "", regex=True)
            for own, title in _TEXTS.items()
        },
    }
    first, second = (metadata.get(f"{end}_source") for end in ("subject", "object"))
    return Alignment(
        pd.DataFrame(rows)[(source != _NOTHING_FOUND) & (target != _NOTHING_FOUND)],
        source_ontology=_expanded(first, prefixes, strict=False) if isinstance(first, str) else "",
        target_ontology=_expanded(second, prefixes, strict=False)
        if isinstance(second, str)
        else "",
    )


def _metadata(header: list[str]) -> dict[str, object]:
    """A spreadsheet pads these lines with separators, and quotes some."""
    trimmed = [line.rstrip(" \t\r\n,;") for line in header]
    try:
        plain = [
            next(csv.reader([line], delimiter="\t"))[0] if line.startswith('"') else line
            for line in trimmed
        ]
        metadata = yaml.load("\n".join(line[1:] for line in plain), yaml.BaseLoader)
    except (yaml.YAMLError, csv.Error, RecursionError) as error:
        raise WorkbenchError(f"its header of # lines is not valid YAML ({error}).") from error
    return metadata if isinstance(metadata, dict) else {}


def _prefixes(metadata: Mapping[str, object]) -> dict[str, str]:
    prefixes = metadata.get("curie_map") or {}
    if not isinstance(prefixes, dict) or not all(isinstance(iri, str) for iri in prefixes.values()):
        raise WorkbenchError("its curie_map must give one IRI for each prefix.")
    return prefixes


def _expanded(curie: str, prefixes: Mapping[str, str], strict: bool = True) -> str:
    prefix, colon, rest = curie.partition(":")
    if colon and prefix in prefixes:
        return prefixes[prefix] + rest
    if not curie:
        raise WorkbenchError(f"a row lacks one of {listing(_NEEDED)}.")
    if strict and not (rest.startswith("//") or prefix == "urn"):
        raise WorkbenchError(f"{curie!r} has no prefix from the header's curie_map. Add it there.")
    return curie


def write_sssom(alignment: Alignment) -> bytes:
    """Reviewed pairs are justified as manual curation; rejected ones carry the modifier Not."""
    rows, prefixes = alignment.records, {base: prefix for prefix, base in _BUILT_IN.items()}

    def compact(iri: str) -> str:
        base = next(_NAMESPACE.finditer(iri))[0] or iri
        prefix = prefixes.setdefault(base, f"ns{len(prefixes) - len(_BUILT_IN) + 1}")
        return f"{prefix}:{iri[len(base) :]}"

    reviewed, kinds = rows.status != UNREVIEWED, rows.kind.map(_TYPES)
    columns = {
        "subject_id": rows.source.map(compact),
        "subject_label": rows.source_label,
        "predicate_id": rows.relation.map(predicate_of).map(compact),
        "predicate_modifier": rows.status.map({REJECTED: "Not"}),
        "object_id": rows.target.map(compact),
        "object_label": rows.target_label,
        "mapping_justification": reviewed.map({True: _BY_HAND, False: "semapv:CompositeMatching"}),
        "subject_type": kinds,
        "object_type": kinds,
        # SSSOM's confidence is in the row as a whole, which for a rejected pair is the denial.
        "confidence": rows.probability.where(rows.status != REJECTED),
        "comment": rows.reasons.str.replace("\n", " "),
    }
    body = table_bytes(pd.DataFrame(columns), ".tsv").decode("utf-8-sig").encode()
    ontologies = {
        "subject_source": alignment.source_ontology,
        "object_source": alignment.target_ontology,
    }
    sources = {slot: compact(iri) for slot, iri in ontologies.items() if iri}
    metadata = {
        "curie_map": {prefix: base for base, prefix in prefixes.items()},
        "mapping_set_id": f"urn:pfo-workbench:alignment:{hashlib.sha256(body).hexdigest()[:16]}",
        "license": "https://w3id.org/sssom/license/unspecified",
        "mapping_tool": "pfo-workbench",
        **sources,
    }
    header = yaml.safe_dump(metadata, sort_keys=False, width=2**20).splitlines()
    return "".join(f"#{line}\n" for line in header).encode() + body
