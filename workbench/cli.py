"""The ``workbench`` command: it runs one of ``commands/``, and gives the exit code."""

import atexit
import gc
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from workbench.commands.arguments import COMMANDS, parser_for
from workbench.core.errors import WorkbenchError

BAD_INPUT, OUR_FAULT, INTERRUPTED = 3, 4, 130


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:  # Collecting amid the imports and at exit is a fifth of a short command.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    words = list(sys.argv[1:] if arguments is None else arguments)
    command = words.pop(0) if words and words[0] in COMMANDS else None
    options = parser_for(command).parse_intermixed_args(words)
    module = COMMANDS[command][0] if command else "projects"
    try:
        run = getattr(import_module(f"workbench.commands.{module}"), command or "launch")
        return run(options) or 0
    except (WorkbenchError, MemoryError) as error:
        print(f"workbench: {str(error) or 'There is not enough memory.'}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as head, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception:  # Python would exit with 1, which a build reads as a failed check.
        logging.getLogger("workbench").exception("The workbench failed. Please report this.")
        return OUR_FAULT
