"""A worker's own script: it runs each call that arrives, and sends back the outcome."""

import faulthandler
import os
import pickle
import signal
import sys
from contextlib import suppress
from pathlib import Path

_GRACE_SECONDS = 5


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The caller hears Ctrl-C too, and decides.
    with Path(os.devnull).open("w") as nowhere, os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(nowhere.fileno(), 1)
        while True:
            function, given, seconds = pickle.load(sys.stdin.buffer)
            # Should the caller die, this ends the work even while a library holds the GIL.
            faulthandler.dump_traceback_later(seconds + _GRACE_SECONDS, file=nowhere, exit=True)
            try:
                outcome: tuple[object, Exception | None] = function(*given), None
            except Exception as error:
                outcome = None, error
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(outcome, replies)
            replies.flush()
            del given, outcome


if __name__ == "__main__":
    sys.path[:] = sys.argv[1:]
    with suppress(EOFError):
        _serve()
