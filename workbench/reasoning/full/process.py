"""Asking rustdl under a time limit, in a subprocess that suits scripts, notebooks and pages."""

import atexit
import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

from workbench import limits
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, silent

_REPORT_SECONDS = 0.1
_LONGEST = 1e6
_SETTINGS = {"RUSTDL_CONSISTENCY_FALLBACK_MS": "1000000000"}
"""Out of time, rustdl would answer "consistent". It must go on until it is stopped instead."""


class Undecided(WorkbenchError):
    """The reasoner gave no answer."""


class OutOfTime(Undecided):
    def __init__(self, message: str = "The time limit was reached.") -> None:
        super().__init__(message)


class Clock:
    """The time left for a job, and who is told of it."""

    def __init__(self, seconds: float | None = None, progress: Progress = silent) -> None:
        self.seconds = min(limits.REASONING_SECONDS if seconds is None else seconds, _LONGEST)
        self.progress, self._end = progress, time.monotonic() + self.seconds

    @property
    def left(self) -> float:
        return self._end - time.monotonic()

    def part(self, share: float, most: float = _LONGEST) -> "Clock":
        """A clock for one step, which may take a share of what is left, up to ``most`` seconds."""
        return Clock(min(self.left * share, most), lambda _, step: self.report(step))

    def report(self, step: str) -> None:
        self.progress(min(1, 1 - self.left / self.seconds) if self.seconds > 0 else 1, step)


class _Worker:
    def __init__(self, tableau: bool) -> None:
        self.folder, self.owner = TemporaryDirectory(ignore_cleanup_errors=True), os.getpid()
        script, file = Path(__file__).with_name("worker.py"), Path(self.folder.name, "asked.ofn")
        self.process: Any = subprocess.Popen(
            [sys.executable, "-P", str(script), str(file)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _SETTINGS | {"RUSTDL_WEDGE_CONSISTENCY": str(int(not tableau))},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.replies: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        with self.process.stdout as lines:
            for line in lines:
                self.replies.put(line)
        self.replies.put(b"")

    def reply(self, request: list[Any], clock: Clock) -> dict[str, Any]:
        with suppress(OSError):  # A process that has ended is noticed below.
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
            self.process.stdin.flush()
        while clock.left > 0:
            with suppress(Empty):
                if line := self.replies.get(timeout=_REPORT_SECONDS):
                    return json.loads(line)
                raise Undecided("The reasoner ended without an answer, perhaps for lack of memory.")
            clock.report("Reasoning")
        raise OutOfTime

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()
        self.folder.cleanup()


_idle: dict[bool, list[_Worker]] = {False: [], True: []}


def ask(text: str, clock: Clock, question: str, *given: object, tableau: bool = False) -> Any:
    """The answer to one of ``worker.py``'s questions about an ontology in functional syntax.

    With ``tableau``, consistency is decided by rustdl's plain tableau and not its hypertableau.
    """
    clock.report("Reasoning")
    if clock.left <= 0:
        raise OutOfTime
    worker = _free_worker(tableau)
    try:
        reply = worker.reply([text, clock.left, question, *given], clock)
    except BaseException:
        worker.stop()
        raise
    _idle[tableau].append(worker)
    if "refusal" in reply:
        raise Undecided(f"The reasoner does not take this ontology: {reply['refusal']}")
    return reply["answer"]


def _free_worker(tableau: bool) -> _Worker:
    with suppress(IndexError):
        while True:
            if (worker := _idle[tableau].pop()).owner == os.getpid():
                if worker.process.poll() is None:
                    return worker
                worker.stop()
    return _Worker(tableau)


@atexit.register
def stop_workers() -> None:
    for workers in _idle.values():
        while workers:
            if (worker := workers.pop()).owner == os.getpid():
                worker.stop()
