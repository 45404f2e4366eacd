"""The check of an answer against an ontology's degrees, under limits of time and memory."""

from collections.abc import Sequence
from dataclasses import replace

from workbench import limits
from workbench.core.errors import TooLarge
from workbench.core.progress import Progress
from workbench.core.workers.calling import borrowed
from workbench.ontology.axioms.model import Axiom
from workbench.ontology.axioms.triples import with_axioms
from workbench.ontology.store import Ontology
from workbench.reasoning.conflicts import conflicts
from workbench.reasoning.degrees.clashes import Clash
from workbench.reasoning.full.process import Undecided

_FEW_TRIPLES = 5_000
"""So few are checked sooner than a worker starts."""


def first_clash(
    onto: Ontology, earlier: Sequence[Axiom], axioms: Sequence[Axiom], progress: Progress
) -> Clash | None:
    """A clash that some axioms bring, and the ``earlier`` ones alone do not."""
    try:
        if len(onto) < _FEW_TRIPLES:
            return _first_clash(onto, earlier, axioms)
        with borrowed("degrees") as worker:
            return worker.call(
                _first_clash,
                replace(onto, checks=()),
                earlier,
                axioms,
                seconds=limits.REASONING_SECONDS,
                waiting=lambda share: progress(share, "Checking the degrees"),
            )
    except TimeoutError:
        excess = f"took over {limits.REASONING_SECONDS:g} seconds (limits.REASONING_SECONDS)"
    except (MemoryError, ChildProcessError, TooLarge):
        excess = "needed too much memory"
    raise Undecided(f"The check of the degrees {excess}.")


def _first_clash(onto: Ontology, earlier: Sequence[Axiom], axioms: Sequence[Axiom]) -> Clash | None:
    return next(iter(conflicts(with_axioms(onto, earlier) if earlier else onto, axioms)), None)
