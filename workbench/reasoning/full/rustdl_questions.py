"""What rustdl is asked. This runs in a worker, so it imports little."""

import warnings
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


def answer(path: Path, text: str, question: str, *given: Any) -> tuple[Any, str | None]:
    """The answer about an ontology in functional syntax, or else why rustdl refuses it."""
    import rustdl

    warnings.simplefilter("ignore")
    questions: dict[str, Any] = {
        "classify": lambda *given: _classify(rustdl, *given),
        "consistent": rustdl.is_consistent,
        "satisfiable": rustdl.is_class_satisfiable,
        "dropped": rustdl.dropped_axioms,
    }
    path.write_text(text, encoding="ascii")
    try:
        return questions[question](str(path), *given), None
    except rustdl.RustdlError as error:
        return None, str(error)
