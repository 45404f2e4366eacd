"""How a long job reports to its caller, keeps to its time, and is stopped."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from workbench import limits
from workbench.core.errors import TooLarge

Progress = Callable[[float, str], None]
"""Called with the share that is done (0 to 1) and the step at hand. Raising stops the job."""

UNLIMITED = 1e6
"""Seconds that stand for no limit of time."""

_checks: ContextVar[tuple[Callable[[], object], ...]] = ContextVar("checks", default=())


def silent(share: float, step: str) -> None:
    """The default listener, which shows nothing."""


class Clock:
    """The time left for a job, by default ``limits.REASONING_SECONDS``, and who is told of it."""

    def __init__(self, seconds: float | None = None, progress: Progress = silent) -> None:
        self.seconds = min(limits.REASONING_SECONDS if seconds is None else seconds, UNLIMITED)
        self.progress, self._end = progress, time.monotonic() + self.seconds

    @property
    def left(self) -> float:
        return self._end - time.monotonic()

    def part(self, share: float, most: float = UNLIMITED) -> "Clock":
        """A clock for one step, which may take a share of what is left, up to ``most`` seconds."""
        return Clock(min(self.left * share, most), lambda _, step: self.report(step))

    def report(self, step: str) -> None:
        self.progress(min(1, 1 - self.left / self.seconds) if self.seconds > 0 else 1, step)


def heed() -> None:
    """A place in a long loop at which the job may end: by a page's Stop, or a limit of time."""
    for check in _checks.get():
        check()


@contextmanager
def heeding(*checks: Callable[[], object]) -> Iterator[None]:
    """Within this, ``heed`` calls just these checks, which stop the job by raising."""
    token = _checks.set(checks)
    try:
        yield
    finally:
        _checks.reset(token)


@contextmanager
def time_limit(job: str, advice: str) -> Iterator[None]:
    """Refuse the work within, which must call ``heed``, after ``limits.SOLVER_SECONDS``."""
    clock = Clock(limits.SOLVER_SECONDS)

    def check() -> None:
        if clock.left < 0:
            raise TooLarge(
                f"{job} did not end in the {clock.seconds:g} seconds that "
                f"workbench.limits.SOLVER_SECONDS allows. {advice}"
            )

    with heeding(*_checks.get(), check):
        yield
