"""Calling a function in another process, under limits of time and memory.

A native library that runs out of memory aborts its process, and one that is busy ignores Ctrl-C.
Unlike ``multiprocessing``, a worker never imports the user's script again, so it suits scripts,
notebooks and pages alike.
"""

import atexit
import os
import pickle
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any, TypeVar

import psutil

from workbench import limits
from workbench.core.progress import UNLIMITED, heed

Value = TypeVar("Value")

_WATCH_SECONDS = 0.1


class Worker:
    """One process. It has a ``folder`` for files, and callers may note what it ``holds``."""

    def __init__(self, settings: dict[str, str]) -> None:
        self.holds = ""
        self.process: Any = psutil.Popen(
            [sys.executable, "-P", Path(__file__).with_name("serving.py"), *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | settings,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._replies: SimpleQueue[tuple[Any, Exception | None]] = SimpleQueue()
        Thread(target=self._listen, daemon=True).start()

    @cached_property
    def folder(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(ignore_cleanup_errors=True)

    def _listen(self) -> None:
        with self.process.stdout as replies, suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._replies.put(pickle.load(replies))
        self._replies.put((None, ChildProcessError()))

    def call(
        self,
        function: Callable[..., Value],
        *given: object,
        seconds: float,
        waiting: Callable[[float], None] = lambda _: None,
        bounded: bool = True,
    ) -> Value:
        """The function's value or error. It must be in a module that is quick to import.

        ``waiting`` hears the share of the time that is spent, and stops the call by raising.
        Raises TimeoutError after ``seconds``, ChildProcessError if the process dies, and if
        ``bounded``, MemoryError once the call has taken ``limits.WORKER_BYTES``.
        """
        most = self._bytes() + limits.WORKER_BYTES if bounded else float("inf")
        try:
            with suppress(OSError):  # A process that has ended is noticed by the listener.
                pickle.dump((function, given, min(seconds, UNLIMITED)), self.process.stdin)
                self.process.stdin.flush()
            value, error = self._reply(seconds, most, waiting)
            if isinstance(error, ChildProcessError | MemoryError):
                raise error  # A process that is still dying must not be lent again.
        except BaseException:
            self.stop()
            raise
        if error is not None:
            raise error
        return value

    def _reply(self, seconds: float, most: float, waiting: Callable[[float], None]) -> Any:
        start = time.monotonic()
        while (spent := time.monotonic() - start) < seconds:
            with suppress(Empty):
                return self._replies.get(timeout=_WATCH_SECONDS)
            if self._bytes() > most:
                raise MemoryError
            heed()
            waiting(spent / seconds)
        raise TimeoutError

    def _family(self) -> list[psutil.Process]:
        """On Windows, a virtual environment's Python only starts the real one."""
        return [*(self.process.children() if os.name == "nt" else ()), self.process]

    def _bytes(self) -> int:
        with suppress(psutil.NoSuchProcess):
            return sum(process.memory_info().rss for process in self._family())
        return 0

    def stop(self) -> None:
        with suppress(psutil.NoSuchProcess):
            for process in self._family():
                process.kill()
        self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()
        if "folder" in vars(self):
            self.folder.cleanup()


_idle: defaultdict[tuple[object, ...], list[Worker]] = defaultdict(list)


@contextmanager
def borrowed(job: str, **settings: str) -> Iterator[Worker]:
    """A free worker for a kind of ``job``, which has ``settings`` in its environment."""
    idle = _idle[os.getpid(), job, *settings.items()]
    worker = _alive(idle) or Worker(settings)
    try:
        yield worker
    finally:
        idle.append(worker)


def _alive(idle: list[Worker]) -> Worker | None:
    with suppress(IndexError):  # Another thread may take the last one.
        while (worker := idle.pop()).process.poll() is not None:
            worker.stop()
        return worker
    return None


@atexit.register
def stop_workers() -> None:
    for (owner, *_), idle in list(_idle.items()):
        while idle and owner == os.getpid():
            idle.pop().stop()
