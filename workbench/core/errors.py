"""The errors that a user can cause. Each message names the culprit and the remedy."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any


class WorkbenchError(ValueError):
    """Something is wrong with the user's input."""

    def __reduce__(self) -> tuple[Any, ...]:
        # Subclasses build their message in __init__, so a copy sent from a worker must skip it.
        return ValueError.__new__, (type(self), *self.args), self.__dict__


class UnreadableFile(WorkbenchError):
    """A file is absent, or is not what its reader expects."""

    def __init__(self, file: str, reason: str, line: int | None = None) -> None:
        super().__init__(f"Cannot read {file}{f', line {line}' if line else ''}: {reason}")
        self.file, self.reason, self.line = file, reason, line


class UnknownName(WorkbenchError):
    """A name refers to nothing.

    >>> print(UnknownName("node", "smok", ["smoke", "lung"]))
    There is no node called 'smok'. Did you mean 'smoke'?
    """

    def __init__(self, kind: str, name: object, known: Iterable[str] = ()) -> None:
        choices = list(known)
        if close := get_close_matches(str(name), choices, n=3):
            remedy = f"Did you mean {listing(close, 'or')}?"
        else:
            remedy = f"Choose from {listing(choices, 'or')}." if choices else "Check the spelling."
        super().__init__(f"There is no {kind} called {name!r}. {remedy}")
        self.name = name


class AmbiguousName(WorkbenchError):
    """A name refers to several things."""

    def __init__(self, name: str, candidates: Sequence[str]) -> None:
        super().__init__(f"{name!r} could mean {listing(candidates, 'or')}. Use one of those.")
        self.name, self.candidates = name, tuple(candidates)


class InvalidNetwork(WorkbenchError):
    """A network breaks one or more rules; ``faults`` holds them all."""

    def __init__(self, faults: Sequence[str]) -> None:
        lines = "".join(f"\n- {fault}" for fault in faults)
        several = f"The network has {len(faults)} faults:{lines}"
        super().__init__(faults[0] if len(faults) == 1 else several)
        self.faults = tuple(faults)


class ImpossibleEvidence(WorkbenchError):
    """Findings cannot hold together; ``findings`` names their nodes."""

    def __init__(self, message: str, findings: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.findings = tuple(findings)


class NoConvergence(WorkbenchError):
    """An iterative fit cannot reach its targets."""


class EditConflict(WorkbenchError):
    """A save would overwrite what someone else saved meanwhile."""


class TooLarge(WorkbenchError):
    """A job is past one of the limits in :mod:`workbench.limits`."""


def listing(names: Iterable[object], joiner: str = "and", most: int = 10) -> str:
    """Quote names for a message.

    >>> listing(["a", "b", "c"])
    "'a', 'b' and 'c'"
    """
    quoted = [repr(str(name)) for name in names]
    if len(quoted) > most:
        quoted[most:] = [f"{len(quoted) - most:,} more"]
    if len(quoted) < 2:
        return "".join(quoted)
    return f"{', '.join(quoted[:-1])} {joiner} {quoted[-1]}"
