"""Asking rustdl under limits of time and memory."""

from pathlib import Path
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Clock
from workbench.core.workers.calling import borrowed
from workbench.reasoning.full.rustdl_questions import answer

_SETTINGS = {"RUSTDL_CONSISTENCY_FALLBACK_MS": "1000000000"}
"""Out of time, rustdl would answer "consistent". It must go on until it is stopped instead."""


class Undecided(WorkbenchError):
    """The reasoner gave no answer."""


class OutOfTime(Undecided):
    def __init__(self, message: str = "The time limit was reached.") -> None:
        super().__init__(message)


def ask(text: str, clock: Clock, question: str, *given: object, tableau: bool = False) -> Any:
    """The answer to one of ``rustdl_questions.py`` about an ontology in functional syntax.

    With ``tableau``, consistency is decided by rustdl's plain tableau and not its hypertableau.
    """
    clock.report("Reasoning")
    if clock.left <= 0:
        raise OutOfTime
    wedge = str(int(not tableau))
    with borrowed("reasoning", **_SETTINGS, RUSTDL_WEDGE_CONSISTENCY=wedge) as worker:
        try:
            asked = Path(worker.folder.name, "asked.ofn"), text, question, *given
            found, refusal = worker.call(
                answer, *asked, seconds=clock.left, waiting=lambda _: clock.report("Reasoning")
            )
        except TimeoutError:
            raise OutOfTime from None
        except MemoryError:
            raise Undecided("The reasoner reached its limit of memory.") from None
        except ChildProcessError:
            ended = "The reasoner ended without an answer, perhaps for lack of memory."
            raise Undecided(ended) from None
        except OSError as error:
            raise Undecided(f"The reasoner cannot use a temporary file: {error}.") from None
    if refusal is not None:
        raise Undecided(f"The reasoner does not take this ontology: {refusal}")
    return found
