"""What rustdl is asked. This runs in a worker, so it imports little."""

import warnings
from itertools import product
from pathlib import Path
from typing import Any

_PAIR_MS = 1000


def _classify(
    rustdl: Any, path: str, shallow: bool, seconds: float, hierarchy: bool
) -> dict[str, Any]:
    found = rustdl.classify(
        path,
        per_pair_timeout_ms=_PAIR_MS,
        global_timeout_ms=max(1, int(1000 * seconds)),
        saturation_only=shallow,
    )
    empty = set(found.unsatisfiable)
    sound = (
        [] if found.inconsistent or not hierarchy else [c for c in found.classes if c not in empty]
    )
    return {
        "inconsistent": found.inconsistent,
        "empty": sorted(empty),
        "above": {c: [*found.direct_subsumers(c), *found.equivalent_classes(c)] for c in sound},
        "complete": found.complete and not shallow,
    }


def _one_by_one(
    rustdl: Any, path: str, names: list[str], pairs: bool, known: dict[str, Any]
) -> dict[str, Any]:
    """What :func:`_classify` found, with what single questions add about these classes."""
    empty = set(known["empty"])
    empty |= {c for c in names if c not in empty and not rustdl.is_class_satisfiable(path, c)}
    above = {c: {c, *sups} for c, sups in known["above"].items() if c not in empty}
    for middle, sub in product(above, repeat=2):
        if middle in above[sub]:
            above[sub] |= above[middle]
    for sub, sup in product([c for c in names if pairs and c in above], repeat=2):
        if sup not in above[sub] and rustdl.is_subclass_of(path, sub, sup):
            above[sub].add(sup)
    above = {c: sups.intersection(names) - empty for c, sups in above.items() if c in names}
    higher = {c: {sup for sup in sups if c not in above[sup]} for c, sups in above.items()}
    nearest = {c: sorted(above[c].difference(*(higher[h] for h in higher[c]))) for c in above}
    return known | {"empty": sorted(empty), "above": nearest}


def answer(path: Path, text: str, question: str, *given: Any) -> tuple[Any, str | None]:
    """The answer about an ontology in functional syntax, or else why rustdl refuses it."""
    import rustdl

    warnings.simplefilter("ignore")
    questions: dict[str, Any] = {
        "classify": lambda *given: _classify(rustdl, *given),
        "one by one": lambda *given: _one_by_one(rustdl, *given),
        "consistent": rustdl.is_consistent,
        "satisfiable": rustdl.is_class_satisfiable,
        "dropped": rustdl.dropped_axioms,
    }
    path.write_text(text, encoding="ascii")
    try:
        return questions[question](str(path), *given), None
    except rustdl.RustdlError as error:
        return None, str(error)
