"""The script that runs rustdl in a process of its own, so that it can be stopped.

It answers one line of JSON with another, and imports nothing of the workbench, to start quickly.
"""

import faulthandler
import json
import os
import sys
import warnings
from pathlib import Path
from typing import Any

_GRACE_SECONDS = 5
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


def _serve(path: str) -> None:
    import rustdl

    warnings.simplefilter("ignore")
    questions: dict[str, Any] = {
        "classify": lambda *given: _classify(rustdl, path, *given),
        "consistent": lambda: rustdl.is_consistent(path),
        "satisfiable": lambda name: rustdl.is_class_satisfiable(path, name),
        "dropped": lambda: rustdl.dropped_axioms(path),
    }
    with Path(os.devnull).open("w") as nowhere:
        for line in sys.stdin.buffer:
            text, seconds, question, *given = json.loads(line)
            # Should the caller die, this ends the search even while rustdl holds the GIL.
            faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, file=nowhere, exit=True)
            Path(path).write_text(text, encoding="ascii")
            try:
                reply = {"answer": questions[question](*given)}
            except rustdl.RustdlError as error:
                reply = {"refusal": str(error)}
            faulthandler.cancel_dump_traceback_later()
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    _serve(sys.argv[1])
